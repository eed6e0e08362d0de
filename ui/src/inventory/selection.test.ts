import { expect, test } from "vitest";
import { EVERYTHING, sortedBy, withFilter } from "./query";
import {
  afterQueryChange,
  ALL_MATCHES,
  isSelected,
  NOTHING,
  selectedCount,
  toRequest,
  withSelected,
} from "./selection";

test("all matches with an exception are counted and sent without their rows", () => {
  const selection = withSelected(withSelected(ALL_MATCHES, ["a", "b"], false), ["b"], true);

  expect(["a", "b", "unseen"].map((id) => isSelected(selection, id))).toEqual([false, true, true]);
  expect(selectedCount(selection, 100_000)).toBe(99_999);
  expect(toRequest(selection, EVERYTHING)).toEqual({ by: "query", query: EVERYTHING, except: ["a"] });
});

test.each([
  { name: "a new order keeps", query: sortedBy(EVERYTHING, "size"), left: ALL_MATCHES },
  { name: "a new search drops", query: { ...EVERYTHING, search: "x" }, left: NOTHING },
  { name: "a new filter drops", query: withFilter(EVERYTHING, "kind", ["view"]), left: NOTHING },
])("$name a selection of all matches, and keeps single picks", ({ query, left }) => {
  const picks = withSelected(NOTHING, ["a"], true);

  expect(afterQueryChange(ALL_MATCHES, EVERYTHING, query)).toBe(left);
  expect(toRequest(afterQueryChange(picks, EVERYTHING, query), query)).toEqual({ by: "ids", ids: ["a"] });
});

test("a facet without values is no filter", () => {
  const both = withFilter(withFilter(EVERYTHING, "kind", ["view"]), "schema", ["hr"]);

  expect(withFilter(both, "kind", []).filters).toEqual({ schema: ["hr"] });
});
