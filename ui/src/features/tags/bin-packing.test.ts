import { expect, test } from "vitest";
import { packFirstFit } from "./bin-packing";

const getWidth = (width: number) => width;

test("a narrow item fills the remaining width of an earlier line", () => {
  expect(packFirstFit([6, 7, 3, 2], getWidth, 10, 2)).toEqual([6, 3, 7, 2]);
});

test("the last line keeps its reserved width, and an oversized item takes a whole line", () => {
  expect(packFirstFit([25, 5, 4], getWidth, 10, 2, 3)).toEqual([25, 5]);
});

test("packing stops after three items that do not fit", () => {
  expect(packFirstFit([9, 8, 8, 8, 1], getWidth, 10, 1)).toEqual([9]);
});
