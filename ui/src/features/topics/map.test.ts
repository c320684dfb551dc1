import { expect, test } from "vitest";
import { fitCamera, createProjection, toPixel, DEFAULT_CAMERA, zoomCamera } from "./camera";
import {
  positionLabels,
  computeTopicCentres,
  findNearestDocument,
  findDocumentsInRectangle,
} from "./geometry";

const size = { width: 900, height: 600 };
const projection = createProjection(DEFAULT_CAMERA, size);
const map = { ids: [7, 8, 9], x: [0.1, 0.2, 0.9], y: [0.1, 0.2, 0.9], topics: [2, 2, 3] };
const createTopic = (id: number, parent: number | null = null) => ({
  id,
  parent,
  name: "A topic",
  filter: "",
  documents: 1,
});

test("zooming keeps the point under the pointer fixed", () => {
  const point = { x: 0.3, y: 0.8 };
  const pointer = toPixel(projection, point);
  const pixelAfterZoom = toPixel(
    createProjection(zoomCamera(zoomCamera(DEFAULT_CAMERA, size, 5, pointer), size, 0.5, pointer), size),
    point,
  );
  expect(pixelAfterZoom.x).toBeCloseTo(pointer.x);
  expect(pixelAfterZoom.y).toBeCloseTo(pointer.y);
});

test("a rectangle selects the same documents from either corner, and hovering has a maximum distance", () => {
  const [a, b] = [toPixel(projection, { x: 0, y: 0.5 }), toPixel(projection, { x: 0.5, y: 0 })];
  expect([
    findDocumentsInRectangle(map, projection, a, b),
    findDocumentsInRectangle(map, projection, b, a),
  ]).toEqual([
    [7, 8],
    [7, 8],
  ]);
  expect(findNearestDocument(map, projection, toPixel(projection, { x: 0.905, y: 0.9 }))).toBe(2);
  expect(findNearestDocument(map, projection, a)).toBeUndefined();
});

test("a topic's centre is the median of its sub-topics' documents", () => {
  const [firstLabel] = computeTopicCentres(map, [createTopic(1), createTopic(2, 1), createTopic(3, 1)]);
  expect(firstLabel.topic.id).toBe(1);
  expect(firstLabel.x).toBeCloseTo(0.2);
});

test("labels with the same position do not overlap", () => {
  const labels = [1, 2, 3, 4, 5].map((id) => ({ topic: createTopic(id), x: 0.5, y: 0.5, width: 80 }));
  const labelYs = positionLabels(labels, projection, size, []).map(({ y }) => y);
  expect(labelYs.length).toBeGreaterThan(1);
  for (const y of labelYs) expect(labelYs.filter((other) => Math.abs(other - y) < 20)).toHaveLength(1);
});

test("a label is offset to avoid covering points", () => {
  const point = toPixel(projection, { x: 0.5, y: 0.5 });
  const [label] = positionLabels([{ topic: createTopic(1), x: 0.5, y: 0.5, width: 80 }], projection, size, [
    point,
    point,
    point,
  ]);
  expect(Math.abs(label.y - point.y)).toBeGreaterThan(15);
});

test("fitCamera ignores an outlier, and returns the default camera for no points", () => {
  const coordinates = [...Array(10).fill(0.2), ...Array(10).fill(0.4), 1];
  const { x, zoom } = fitCamera(coordinates, coordinates);
  expect([x, zoom]).toEqual([expect.closeTo(0.3), expect.closeTo(3)]);
  expect(fitCamera([], [])).toBe(DEFAULT_CAMERA);
});
