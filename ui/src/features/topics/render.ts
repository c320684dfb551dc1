// Renders the map's documents: as circles with halos if there are few, and as raw pixels if there are many.

import type { TopicMap } from "$lib/api";
import { parseRgb } from "$lib/colours";
import type { Projection, Size } from "./camera";

/** The number of circles that a software-rendered canvas draws in one frame. */
const MAX_CIRCLE_COUNT = 2500;
const MAX_HALO_COUNT = 600;
const FADED_COLOUR = "#8a8c9c";

export interface Scene {
  map: TopicMap;
  colours: string[];
  /** For each document, an index into `colours`, or -1 if it does not match the query. */
  colourIndices: Int16Array;
}

export function renderMap(canvas: HTMLCanvasElement, scene: Scene, projection: Projection, size: Size) {
  const context = canvas.getContext("2d", { willReadFrequently: true });
  const [width, height] = [
    Math.round(size.width * devicePixelRatio),
    Math.round(size.height * devicePixelRatio),
  ];
  if (!context || !width || !height) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const points = projectVisiblePoints(scene, projection, width, height);
  const pointCount = points.length / 3;
  const spacing = Math.sqrt((size.width * size.height) / pointCount);
  const radius = devicePixelRatio * Math.min(5.5, Math.max(0.7, spacing / 9));
  if (pointCount > MAX_CIRCLE_COUNT)
    return context.putImageData(rasterizePoints(points, scene.colours, radius, width, height), 0, 0);

  context.clearRect(0, 0, width, height);
  const drawCircles = (shouldDraw: (colourIndex: number) => boolean, radius: number, alpha: number) => {
    context.globalAlpha = alpha;
    forEachPoint(points, (x, y, colourIndex) => {
      if (!shouldDraw(colourIndex)) return;
      context.fillStyle = scene.colours[colourIndex] ?? FADED_COLOUR;
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    });
  };
  if (pointCount <= MAX_HALO_COUNT)
    drawCircles((colourIndex) => colourIndex >= 0, devicePixelRatio * Math.min(46, spacing / 3), 0.05);
  drawCircles((colourIndex) => colourIndex < 0, radius * 0.8, 0.25);
  drawCircles((colourIndex) => colourIndex >= 0, radius, 0.9);
}

/** Returns three numbers per visible point: x and y in canvas pixels, and the colour index. */
function projectVisiblePoints(
  { map, colourIndices }: Scene,
  { scale, offset }: Projection,
  width: number,
  height: number,
) {
  const points = new Float32Array(3 * colourIndices.length);
  const ratio = devicePixelRatio;
  let end = 0;
  for (let index = 0; index < colourIndices.length; index++) {
    const x = ratio * (offset.x + (map.x[index] ?? 0) * scale.x);
    const y = ratio * (offset.y + (map.y[index] ?? 0) * scale.y);
    if (x < 0 || y < 0 || x >= width || y >= height) continue;
    points[end++] = x;
    points[end++] = y;
    points[end++] = colourIndices[index] ?? -1;
  }
  return points.subarray(0, end);
}

function forEachPoint(points: Float32Array, visit: (x: number, y: number, colourIndex: number) => void) {
  for (let offset = 0; offset < points.length; offset += 3)
    visit(points[offset] ?? 0, points[offset + 1] ?? 0, points[offset + 2] ?? -1);
}

let cachedImage: ImageData | undefined;

function rasterizePoints(
  points: Float32Array,
  colours: string[],
  radius: number,
  width: number,
  height: number,
) {
  if (cachedImage?.width !== width || cachedImage.height !== height)
    cachedImage = new ImageData(width, height);
  const pixels = new Uint32Array(cachedImage.data.buffer).fill(0);
  const sideLength = Math.round(2 * radius);
  const pixelColours = colours.map((colour) => encodePixel(colour, 0xe8));
  const fadedPixel = encodePixel(FADED_COLOUR, 0x38);
  forEachPoint(points, (x, y, colourIndex) => {
    const [left, top] = [Math.max(0, Math.round(x - radius)), Math.max(0, Math.round(y - radius))];
    const [right, bottom] = [Math.min(width, left + sideLength), Math.min(height, top + sideLength)];
    for (let row = top; row < bottom; row++) {
      for (let offset = row * width + left; offset < row * width + right; offset++) {
        if (colourIndex >= 0) pixels[offset] = pixelColours[colourIndex] ?? fadedPixel;
        else pixels[offset] ||= fadedPixel;
      }
    }
  });
  return cachedImage;
}

/** Encodes `colour` (`#rrggbb`) and `alpha` as one `ImageData` pixel. */
function encodePixel(colour: string, alpha: number) {
  return new Uint32Array(Uint8Array.of(...parseRgb(colour), alpha).buffer)[0] ?? 0;
}
