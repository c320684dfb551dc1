import { expect, test } from "vitest";
import { formatAmount, formatDate, formatOrigin } from "./metadata";

test("a date shows no more than is known", () => {
  expect(formatDate("1960")).toBe("1960");
  expect(formatDate("1960-04")).not.toMatch(/\b0?1\b/);
  expect(formatDate("1960-04-23")).toMatch(/\b23\b/);
});

test("an amount keeps its cents", () => {
  expect(formatAmount({ amount: "84.20", currency: "EUR" })).toMatch(/^84[.,]20 EUR$/);
  expect(formatAmount({ amount: null, currency: "EUR" })).toBe("");
});

test("the issuer outranks the authors, who are shortened", () => {
  const authors = ["Ada", "Kurt", "Alan"];
  expect(formatOrigin({ issuer: "Water", authors })).toBe("Water");
  expect(formatOrigin({ issuer: null, authors })).toBe("Ada et al.");
});
