import { expect, test } from "vitest";
import { formatDuration, getFileName, formatSentence } from "./format";

test("formatSentence capitalizes a message, unless it starts with a name", () => {
  expect(formatSentence("the file is empty")).toBe("The file is empty.");
  expect(formatSentence("notes.txt is gone.")).toBe("notes.txt is gone.");
  expect(formatSentence("all-MiniLM is missing")).toBe("all-MiniLM is missing.");
});

test("a backslash is a separator only in a Windows path", () => {
  expect(getFileName("C:\\Letters\\a.pdf")).toBe("a.pdf");
  expect(getFileName("/letters/a\\b.pdf")).toBe("a\\b.pdf");
});

test("formatDuration rounds to 5 seconds or to a minute", () => {
  expect([0, 12, 59, 3590, 4000].map(formatDuration)).toEqual([
    "5 s",
    "15 s",
    "1 min",
    "1 h 0 min",
    "1 h 7 min",
  ]);
});
