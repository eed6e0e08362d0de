import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Explained } from "./Explained";
import { GlossaryContext } from "./GlossaryProvider";
import { termFinder } from "./terms";

const finder = termFinder(
  [["manifest"], ["manifest list"], ["deletion vector", "deletionVectors"], ["retention"]].map(
    (spellings) => ({
      spellings,
      explanation: `About ${spellings[0]}.`,
    }),
  ),
);

function show(text: string, after?: string): HTMLElement {
  return render(
    <GlossaryContext value={finder}>
      <Explained text={text} after={after} />
    </GlossaryContext>,
  ).container;
}

test.each([
  {
    name: "the longest term wins",
    text: "A manifest list names manifests.",
    marked: ["manifest list", "manifests"],
  },
  {
    name: "only the first spelling of a term",
    text: "Deletion vectors: deletionVectors",
    marked: ["Deletion vectors"],
  },
  { name: "whole words only", text: "manifestly short_retention", marked: [] },
  { name: "not in a path or a name", text: "a/manifest delta.retention retention.ms", marked: [] },
  { name: "not in code", text: "`retention` is a retention", marked: ["retention"] },
  { name: "not after an earlier paragraph had it", text: "The retention.", after: "Retention", marked: [] },
])("terms: $name", ({ text, after, marked }) => {
  const shown = show(text, after);
  expect([...shown.querySelectorAll(".term")].map((term) => term.textContent)).toEqual(marked);
  expect(shown.textContent).toBe(text.replaceAll("`", ""));
});

test("Tab reaches a term, which then explains itself", async () => {
  show("It has a short retention.");
  await user.tab();
  expect((await screen.findByRole("tooltip")).textContent).toContain("About retention.");
});
