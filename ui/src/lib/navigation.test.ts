import { expect, test, vi } from "vitest";
import { NavigationHistory } from "./navigation.svelte";

vi.mock("./api", () => ({}));

const tag = { name: "rye", filter: "tag:rye" };
const createTopicFilter = (name: string, id: number) => ({ name, filter: `topic:"${name}#${id}"` });

test("a filter is added, negated and removed", () => {
  const navigation = new NavigationHistory();
  const queries = [false, true, true].map(
    (negated) => (navigation.toggleFilter(tag, { negated }), navigation.query),
  );
  expect(queries).toEqual(["tag:rye ", "-tag:rye ", ""]);
});

test("a topic filter still matches after the topic is renamed", () => {
  const navigation = new NavigationHistory();
  navigation.toggleFilter(createTopicFilter("Old name", 7));
  expect(
    [createTopicFilter("New #1", 7), createTopicFilter("Old name", 17)].map(({ filter }) =>
      navigation.hasFilter(filter),
    ),
  ).toEqual([true, false]);
});

test("consecutive keystrokes share one history entry", () => {
  const navigation = new NavigationHistory();
  navigation.toggleFilter(tag);
  ["l", "lo", "loaf"].forEach((text) => navigation.setTypedText(text));
  navigation.goBack();
  expect(navigation.query).toBe("tag:rye ");
  navigation.goForward();
  expect(navigation.query).toBe("tag:rye loaf");
});
