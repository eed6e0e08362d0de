/** What a plan or a finished batch comes to, in a line. */

import type { Operation, Plan, Task, UpgradeFacts, Verdict } from "../api/types";
import type { Figure } from "../components/Layout";
import { BLOCKED, kindOf, KINDS, type Mark, nounOf, OUTCOMES, runMark, type Tone } from "../text/labels";
import { bytes, count, number, sum } from "../text/quantities";

export const VERDICTS: Record<Verdict["state"], Mark> = {
  ready: { label: "Ready", tone: "done" },
  already: OUTCOMES.already,
  refused: OUTCOMES.refused,
  failed: { label: "Unreadable", tone: "failed" },
};

export function verdictMark({ verdict, upgrade }: Task): Mark {
  return verdict.state === "refused" && upgrade ? BLOCKED : VERDICTS[verdict.state];
}

/** An external location, a catalog or a schema, which is there for the sake of the objects. */
function isContainer({ upgrade }: Task): boolean {
  return upgrade?.kind === "location" || upgrade?.kind === "catalog" || upgrade?.kind === "schema";
}

/** The items that a total counts, as the service's own question does: containers only if there is nothing else. */
export function counted<T>(items: readonly T[], taskOf: (item: T) => Task): readonly T[] {
  const objects = items.filter((item) => !isContainer(taskOf(item)));
  return objects.length > 0 ? objects : items;
}

export function countTasks(tasks: readonly Task[]): string {
  return count(counted(tasks, (task) => task).length, nounOf(tasks));
}

export function needsAttention({ tone }: Mark): boolean {
  return tone === "warning" || tone === "failed";
}

export function readyTasks(plan: Plan): Task[] {
  return plan.tasks.filter((task) => task.verdict.state === "ready");
}

export function isDryRun({ runs }: Operation): boolean {
  return runs.some(({ run }) => run.dry_run);
}

/** The totals of the tables that would run. */
export function planFigures(plan: Plan): Figure[] {
  const ready = readyTasks(plan);
  if (nounOf(plan.tasks) === "object") return objectFigures(plan);
  const tables: Figure = ["Tables ready", `${number(ready.length)} of ${number(plan.tasks.length)}`];
  if (plan.kind !== "convert") return [tables];
  // A warehouse's tables are not read for a plan, so their rows and bytes are unknown.
  if (plan.tasks.some((task) => task.site)) {
    const copies = ready.filter((task) => task.strategy?.startsWith("ctas_")).length;
    const statements = sum(ready, (task) => task.steps.filter((step) => step.sql).length);
    return [tables, ["Tables to copy", number(copies)], ["Statements", number(statements)]];
  }
  const impacts = ready.flatMap((task) => task.impact ?? []);
  return [
    tables,
    ["Rows", number(sum(impacts, (impact) => impact.rows))],
    ["Data", bytes(sum(impacts, (impact) => impact.bytes))],
    ["Files to rewrite", number(sum(impacts, (impact) => impact.files_rewritten))],
    ["Bytes to rewrite", bytes(sum(impacts, (impact) => impact.bytes_to_rewrite))],
  ];
}

function objectFigures(plan: Plan): Figure[] {
  const objects = counted(plan.tasks, (task) => task);
  const ready = objects.filter((task) => task.verdict.state === "ready");
  const figures: Figure[] = [["Objects ready", `${number(ready.length)} of ${number(objects.length)}`]];
  const toCopy = sum(ready, (task) => task.upgrade?.bytes_to_copy);
  if (toCopy > 0) figures.push(["Bytes to copy", bytes(toCopy)]);
  const statements = sum(readyTasks(plan), (task) => task.steps.filter((step) => step.sql).length);
  if (statements > 0) figures.push(["Statements", number(statements)]);
  return figures;
}

function grouped<K>(tasks: readonly Task[], keyOf: (facts: UpgradeFacts) => K): [K, Task[]][] {
  const groups = new Map<K, Task[]>();
  for (const task of tasks) {
    if (!task.upgrade) continue;
    const key = keyOf(task.upgrade);
    const group = groups.get(key) ?? [];
    group.push(task);
    groups.set(key, group);
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** What the tasks that would run do and to what, the commonest first: `Recreate` on `23 views, 2 functions`. */
export function actionCounts(plan: Plan): [action: string, subjects: string][] {
  return grouped(readyTasks(plan), ({ action }) => action).map(([action, tasks]) => [
    action,
    grouped(tasks, ({ kind }) => kind)
      .map(([kind, some]) => count(some.length, kind))
      .join(", "),
  ]);
}

/** The objects that would run, by kind, and how many of them lose data for good. */
export function kindFigures(plan: Plan): Figure[] {
  const ready = readyTasks(plan).filter((task) => !isContainer(task));
  const figures = grouped(ready, ({ kind }) => kind).map(([kind, tasks]): Figure => [
    `${kind.charAt(0).toUpperCase()}${kind.slice(1)}s`,
    number(tasks.length),
  ]);
  const deleted = ready.filter((task) => task.destructive).length;
  return figures.length > 0 && deleted > 0 ? [...figures, ["Deleted with data", number(deleted)]] : figures;
}

/** The labels that do not read well after a number. */
const PHRASES = { [OUTCOMES.dry_run.label]: "would run", [OUTCOMES.already.label]: "with nothing to do" };

/** Such as `2 converted, 1 refused`. */
function tally(marks: readonly Mark[]): string {
  const counts = new Map<string, number>();
  for (const { label } of marks) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts]
    .map(([label, times]) => `${number(times)} ${PHRASES[label] ?? label.toLowerCase()}`)
    .join(", ");
}

interface Headline {
  tone: Tone;
  title: string;
  detail: string;
}

/** The worst run sets the tone, so that a batch with failures or refusals never looks like a success. */
export function headline(operation: Operation): Headline {
  const { kind } = operation;
  const noun = nounOf(operation.runs.slice(0, 1).map(({ task }) => task));
  const all = operation.runs.map(({ run }) => run);
  const details = counted(operation.runs, ({ task }) => task);
  const runs = details.map(({ run }) => run);
  const words = kindOf(
    kind,
    details.map(({ task }) => task),
  );
  const tones = all.map((run) => runMark(run).tone);
  const worst = (["failed", "warning", "running", "waiting"] as const).find((tone) => tones.includes(tone));
  const done = runs.filter((run) => runMark(run).tone === "done").length;
  const lacking = all.filter((run) => run.unapplied.length > 0).length;
  const shortfall = lacking > 0 && `Something was not carried over to ${count(lacking, noun)}.`;
  const containers = operation.runs.flatMap(({ run, task }) =>
    isContainer(task) && runs.length < all.length && needsAttention(runMark(run)) ? runMark(run) : [],
  );
  const detail = [
    `${tally(runs.map(runMark))}.`,
    containers.length > 0 && `Of the locations, catalogs and schemas, ${tally(containers)}.`,
    shortfall,
  ]
    .filter(Boolean)
    .join(" ");

  if (isDryRun(operation)) {
    return { tone: worst ?? "neutral", title: `Dry run: no ${noun} was changed`, detail };
  }
  if (worst) {
    const title = `${number(done)} of ${count(runs.length, noun)} ${words.done}`;
    return { tone: worst, title, detail };
  }
  if (done === 0) {
    const undone = runs.some((run) => run.backup === "restored");
    const work = kind === "register" ? "registration" : words === KINDS[kind] ? "conversion" : "refresh";
    return {
      tone: "neutral",
      title: undone ? `This ${work} was undone` : "There was nothing to do",
      detail,
    };
  }
  const title = `${count(done, noun)} ${words.done}${kind === "convert" ? " and verified" : ""}`;
  if (shortfall) return { tone: "warning", title, detail: shortfall };
  return { tone: "done", title, detail: done === runs.length ? "" : detail };
}

/** The tables of a plan that will not run, if there are any. */
export function leftOut(plan: Plan): Mark | null {
  const marks = counted(plan.tasks, (task) => task).flatMap((task) =>
    task.verdict.state === "ready" ? [] : verdictMark(task),
  );
  if (marks.length === 0) return null;
  return { tone: marks.some(needsAttention) ? "warning" : "neutral", label: `Left out: ${tally(marks)}` };
}
