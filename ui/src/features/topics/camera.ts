// The map's camera and projection. Map coordinates range from 0 to 1 on both axes.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The map coordinates at the centre of the viewport, and the zoom factor. */
export interface Camera extends Point {
  zoom: number;
}

/** On each axis, a pixel position is `offset + scale * coordinate`. */
export interface Projection {
  scale: Point;
  offset: Point;
}

export const DEFAULT_CAMERA: Camera = { x: 0.5, y: 0.5, zoom: 1 };
const MARGIN_PX = 64;
const MAX_ZOOM = 200;
const MAX_FIT_ZOOM = 8;
/** The maximum ratio of the two axes' scales. Map distances are approximate, so distortion is harmless. */
const MAX_STRETCH = 1.7;

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

export function createProjection(camera: Camera, { width, height }: Size): Projection {
  const [contentWidth, contentHeight] = [
    Math.max(1, width - 2 * MARGIN_PX),
    Math.max(1, height - 2 * MARGIN_PX),
  ];
  const scale = {
    x: camera.zoom * Math.min(contentWidth, contentHeight * MAX_STRETCH),
    y: camera.zoom * Math.min(contentHeight, contentWidth * MAX_STRETCH),
  };
  return { scale, offset: { x: width / 2 - camera.x * scale.x, y: height / 2 - camera.y * scale.y } };
}

export const toPixel = ({ scale, offset }: Projection, { x, y }: Point) => ({
  x: offset.x + x * scale.x,
  y: offset.y + y * scale.y,
});

/** Moves the map by `delta` pixels. The camera's centre is clamped to the map. */
export function panCamera(camera: Camera, size: Size, delta: Point): Camera {
  const { scale } = createProjection(camera, size);
  return {
    ...camera,
    x: clamp(camera.x - delta.x / scale.x, 0, 1),
    y: clamp(camera.y - delta.y / scale.y, 0, 1),
  };
}

/** Multiplies the zoom by `factor`, keeping the map point under the pixel `anchor` fixed. */
export function zoomCamera(
  camera: Camera,
  size: Size,
  factor: number,
  anchor = { x: size.width / 2, y: size.height / 2 },
) {
  const nextZoom = clamp(camera.zoom * factor, 1, MAX_ZOOM);
  if (nextZoom === 1) return DEFAULT_CAMERA;
  const shift = 1 - nextZoom / camera.zoom;
  const delta = { x: (anchor.x - size.width / 2) * shift, y: (anchor.y - size.height / 2) * shift };
  return panCamera({ ...camera, zoom: nextZoom }, size, delta);
}

/** Returns a camera that fits the points (`xs`, `ys`) with padding, ignoring 5% at each end of each axis. */
export function fitCamera(xs: number[], ys: number[]): Camera {
  const getTrimmedRange = (values: number[]) => {
    const sorted = Float32Array.from(values).sort();
    const outlierCount = Math.floor(sorted.length / 20);
    const [min = 0, max = 1] = [sorted[outlierCount], sorted.at(-1 - outlierCount)];
    return { centre: (min + max) / 2, length: max - min };
  };
  const [xRange, yRange] = [getTrimmedRange(xs), getTrimmedRange(ys)];
  const zoom = Math.min(MAX_FIT_ZOOM, 0.6 / Math.max(xRange.length, yRange.length));
  return zoom > 1 ? { x: xRange.centre, y: yRange.centre, zoom } : DEFAULT_CAMERA;
}
