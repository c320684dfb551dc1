import { expect, test } from "vitest";
import { createRequestSequencer } from "./request-sequencer";

const listPermutations = (items: number[]): number[][] =>
  items.length
    ? items.flatMap((item) =>
        listPermutations(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
      )
    : [[]];

test("in any order of responses, stale ones are discarded and only the latest is flagged", () => {
  for (const order of listPermutations([0, 1, 2, 3])) {
    const beginRequest = createRequestSequencer();
    const requests = order.map(() => beginRequest());
    const applied: [number, boolean][] = [];
    for (const index of order) requests[index]((isLatest) => applied.push([index, isLatest]));
    expect(applied).toEqual(applied.toSorted(([a], [b]) => a - b));
    expect(applied.filter(([, isLatest]) => isLatest)).toEqual([[3, true]]);
  }
});
