// Hit testing of documents, and positioning of topic labels, on the map.

import type { TopicMap, Topic } from "$lib/api";
import { toPixel, type Point, type Projection, type Size } from "./camera";

function forEachPixel(
  map: TopicMap,
  { scale, offset }: Projection,
  visit: (index: number, x: number, y: number) => void,
) {
  map.x.forEach((x, index) => visit(index, offset.x + x * scale.x, offset.y + (map.y[index] ?? 0) * scale.y));
}

/** Returns the index of the document nearest to the pixel `target`, if one is within `maxDistance` pixels. */
export function findNearestDocument(map: TopicMap, projection: Projection, target: Point, maxDistance = 12) {
  let [nearestIndex, minSquaredDistance]: [number | undefined, number] = [undefined, maxDistance ** 2];
  forEachPixel(map, projection, (index, x, y) => {
    const squaredDistance = (x - target.x) ** 2 + (y - target.y) ** 2;
    if (squaredDistance < minSquaredDistance) [nearestIndex, minSquaredDistance] = [index, squaredDistance];
  });
  return nearestIndex;
}

/** Returns the ids of the documents in the rectangle with the opposite corners `a` and `b`, in pixels. */
export function findDocumentsInRectangle(map: TopicMap, projection: Projection, a: Point, b: Point) {
  const ids: number[] = [];
  forEachPixel(map, projection, (index, x, y) => {
    if ((x - a.x) * (x - b.x) <= 0 && (y - a.y) * (y - b.y) <= 0) ids.push(map.ids[index] ?? 0);
  });
  return ids;
}

export interface Label extends Point {
  topic: Topic;
}

const computeMedian = (values: number[]) => Float32Array.from(values).sort()[values.length >> 1] ?? 0;

/** Returns each topic's median position, which is robust to outliers. Sorted by depth, then largest first. */
export function computeTopicCentres(map: TopicMap, topics: Topic[]): Label[] {
  const members = new Map(
    topics.map((topic) => [topic.id, { topic, xs: [] as number[], ys: [] as number[] }]),
  );
  map.topics.forEach((id, index) => {
    for (let ancestor = members.get(id); ancestor; ancestor = members.get(ancestor.topic.parent ?? -1)) {
      ancestor.xs.push(map.x[index] ?? 0);
      ancestor.ys.push(map.y[index] ?? 0);
    }
  });
  const getDepth = ({ topic }: Label) => Number(topic.parent !== null);
  return [...members.values()]
    .filter(({ topic, xs }) => topic.id !== 0 && xs.length)
    .map(({ topic, xs, ys }) => ({ topic, x: computeMedian(xs), y: computeMedian(ys) }))
    .sort((a, b) => getDepth(a) - getDepth(b) || b.topic.documents - a.topic.documents);
}

/** A rectangle, given by its centre and size. */
export type Box = Point & Size;

export const boxesOverlap = (a: Box, b: Box) =>
  2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

const LABEL_HEIGHT_PX = 22;
const POINT_RADIUS_PX = 5;
export const MAX_LABEL_WIDTH_PX = 210;
/** The candidate vertical offsets of a label, smallest first. */
const LABEL_OFFSETS_PX = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6].map(
  (steps) => (steps * LABEL_HEIGHT_PX) / 2,
);

/** Positions the labels that fit, in pixels. Each avoids earlier labels and, if possible, `points`. */
export function positionLabels(
  labels: (Label & { width: number })[],
  projection: Projection,
  size: Size,
  points: Point[],
) {
  const positioned: (Label & Box)[] = [];
  for (const { topic, width, ...centre } of labels) {
    const { x: preferredX, y: preferredY } = toPixel(projection, centre);
    if (preferredX < 0 || preferredX > size.width || preferredY < 0 || preferredY > size.height) continue;
    const halfWidth = Math.min(MAX_LABEL_WIDTH_PX, width) / 2;
    const x = Math.max(halfWidth, Math.min(size.width - halfWidth, preferredX));
    const isFree = (y: number) =>
      y > LABEL_HEIGHT_PX / 2 &&
      !positioned.some((other) =>
        boxesOverlap(other, { x, y, width: 2 * halfWidth, height: LABEL_HEIGHT_PX }),
      );
    const pointsInColumn = points.filter((point) => Math.abs(point.x - x) < halfWidth);
    const computeCost = (y: number) =>
      2 *
        pointsInColumn.filter((point) => Math.abs(point.y - y) < LABEL_HEIGHT_PX / 2 + POINT_RADIUS_PX)
          .length +
      ((y - preferredY) / LABEL_HEIGHT_PX) ** 2;
    const [y] = LABEL_OFFSETS_PX.map((offset) => preferredY + offset)
      .filter(isFree)
      .sort((a, b) => computeCost(a) - computeCost(b));
    if (y !== undefined) positioned.push({ topic, x, y, width: 2 * halfWidth, height: LABEL_HEIGHT_PX });
  }
  return positioned;
}
