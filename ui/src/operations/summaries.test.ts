import { expect, test } from "vitest";
import { operation, review, task } from "../../test/builders";
import { blocker, objectTask, upgradeOperation } from "../../test/upgrade";
import type { Impact, Outcome, Problem } from "../api/types";
import { actionCounts, headline, leftOut, planFigures } from "./summaries";

test.each<[Outcome[], string, string]>([
  [["converted", "converted"], "done", "2 tables converted and verified"],
  [["converted", "already"], "done", "1 table converted and verified"],
  [["already"], "neutral", "There was nothing to do"],
  [["converted", "refused"], "warning", "1 of 2 tables converted"],
  [["converted", "stale"], "warning", "1 of 2 tables converted"],
  [["converted", "cancelled"], "warning", "1 of 2 tables converted"],
  [["refused", "converted", "failed"], "failed", "1 of 3 tables converted"],
  [["interrupted"], "failed", "0 of 1 table converted"],
])("a batch of %j is headed %s: %s", (outcomes, tone, title) => {
  expect(headline(operation(outcomes.map((outcome) => ({ outcome }))))).toMatchObject({ tone, title });
});

test("a dry run says that nothing changed, and what would be refused", () => {
  const runs = (["dry_run", "refused"] as const).map((outcome) => ({ outcome, dry_run: true }));
  expect(headline(operation(runs))).toEqual({
    tone: "warning",
    title: "Dry run: no table was changed",
    detail: "1 would run, 1 refused.",
  });
});

test("a conversion that was undone no longer reads as converted", () => {
  expect(headline(operation([{ outcome: "converted", backup: "restored" }])).title).toBe(
    "This conversion was undone",
  );
});

test.each([
  { refreshes: [true, true], title: "2 tables refreshed and verified" },
  { refreshes: [true, false], title: "2 tables converted and verified" },
])("a batch reads as a refresh only if all of it is one: $title", ({ refreshes, title }) => {
  const batch = operation(refreshes.map(() => ({ kind: "convert", outcome: "converted" })));
  batch.runs.forEach(({ task }, index) => (task.impact = { is_refresh: refreshes[index] } as Impact));
  expect(headline(batch).title).toBe(title);
});

test("a copy that lacks a grant counts as converted, with a warning", () => {
  expect(headline(operation([{ outcome: "converted", unapplied: ["SELECT for analysts"] }]))).toMatchObject({
    tone: "warning",
    title: "1 table converted and verified",
  });
});

test("a plan's totals count only the tables that will run", () => {
  const impact = { rows: 10, bytes: 5000, files_rewritten: 1, bytes_to_rewrite: 2000 } as Impact;
  const refused = task("b", { impact, verdict: { state: "refused", problem: {} as Problem } });
  const { plan } = review([task("a", { impact }), refused]);

  expect(planFigures(plan).map(([, value]) => value)).toEqual(["1 of 2", "10", "5.0 kB", "1", "2.0 kB"]);
  expect(leftOut(plan)).toEqual({ tone: "warning", label: "Left out: 1 refused" });
});

test("an upgrade counts objects, and a schema that failed still sets the tone", () => {
  const batch = upgradeOperation(
    [objectTask("schema:sales"), { outcome: "failed" }],
    [objectTask("table:sales.orders"), { outcome: "upgraded" }],
  );
  expect(headline(batch)).toEqual({
    tone: "failed",
    title: "1 of 1 object upgraded",
    detail: "1 upgraded. Of the locations, catalogs and schemas, 1 failed.",
  });
});

test("a grant that failed is told even when other objects are blocked", () => {
  const batch = upgradeOperation(
    [objectTask("table:a"), { outcome: "upgraded", unapplied: ["SELECT for analysts"] }],
    [objectTask("view:b"), { outcome: "refused", problem: { code: "blocked" } as Problem }],
  );
  expect(headline(batch).detail).toBe("1 upgraded, 1 blocked. Something was not carried over to 1 object.");
});

test("an upgrade's actions say what they work on, and leave out what is blocked", () => {
  const { plan } = review([
    objectTask("schema:s", { action: "Create" }),
    objectTask("function:s.f"),
    objectTask("view:s.a"),
    objectTask("view:s.b"),
    objectTask("view:s.held", { blockers: [blocker("sql")] }),
  ]);
  expect(actionCounts(plan)).toEqual([
    ["Recreate", "2 views, 1 function"],
    ["Create", "1 schema"],
  ]);
});
