import { expect, test } from "vitest";
import { withoutOptions } from "./labels";
import { commonFolder, shortenMiddle } from "./paths";
import { age, bytes, count, duration } from "./quantities";

test("sizes round into the next unit", () => {
  expect([999, 1000, 999_950, 3e15].map(bytes)).toEqual(["999 B", "1.0 kB", "1.0 MB", "3.0 PB"]);
});

test("durations never show sixty of a unit", () => {
  const texts = [999, 59_949, 59_950, 3_599_600].map(duration);
  expect(texts).toEqual(["999 ms", "59.9 s", "1 min 0 s", "1 h 0 min"]);
});

test("counts are grouped and plural", () => {
  expect([0, 1, 12_000].map((value) => count(value, "row"))).toEqual(["0 rows", "1 row", "12,000 rows"]);
});

test("an age is in its largest whole unit, and a fast clock does not make it negative", () => {
  const then = "2026-01-01T00:00:00Z";
  const ages = [-5, 0.9, 1, 59, 60, 47 * 60, 48 * 60].map((minutes) =>
    age(then, Date.parse(then) + minutes * 60_000),
  );
  expect(ages).toEqual([
    "just now",
    "just now",
    "1 minute ago",
    "59 minutes ago",
    "1 hour ago",
    "47 hours ago",
    "2 days ago",
  ]);
});

test.each([
  { name: "one that fits is whole", path: "/lake/abcd", short: "/lake/abcd" },
  { name: "a long one keeps both ends", path: "/lake/sales/orders", short: "/la…orders" },
  { name: "no character is cut in half", path: "🌊".repeat(11), short: "🌊🌊🌊…🌊🌊🌊🌊🌊🌊" },
])("path: $name", ({ path, short }) => {
  expect(shortenMiddle(path, 10)).toBe(short);
});

test.each([
  ["Narrow the grants, or accept that (--accept-widening).", "Narrow the grants, or accept that."],
  ["Sync it again (upgrade --sync-again).", "Sync it again."],
  ["Ask its owner (data-platform).", "Ask its owner (data-platform)."],
])("the remedy %s is shown without options", (remedy, shown) => {
  expect(withoutOptions(remedy)).toBe(shown);
});

test.each([
  { name: "one file", paths: ["s3://lake/t/a"], folder: "s3://lake/t/" },
  { name: "whole names only", paths: ["/t/day=1/a", "/t/day=10/b"], folder: "/t/" },
  { name: "nothing shared", paths: ["s3://lake/a", "b"], folder: "" },
  { name: "on Windows", paths: ["C:\\t\\a=1\\f", "C:\\t\\a=2/g"], folder: "C:\\t\\" },
  { name: "no files", paths: [], folder: "" },
])("common folder: $name", ({ paths, folder }) => {
  expect(commonFolder(paths)).toBe(folder);
});
