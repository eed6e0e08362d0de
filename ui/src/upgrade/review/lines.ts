/** A review's lists that gather from all of its tasks. */

import type { AccessChange, UpgradeReview } from "../../api/types";
import { type TableRef, taskTable } from "../../inspector/tableRefs";
import { verdictMark } from "../../operations/summaries";
import type { Mark } from "../../text/labels";

export interface AccessLine extends AccessChange {
  /** Absent for a grant that is on no one object. */
  on: string | null;
  table: TableRef | null;
  /** Its object does not run, so it is what a later run would do. */
  isHeld: boolean;
}

export function accessLines({ review, untranslated }: UpgradeReview): AccessLine[] {
  const onObjects = review.plan.tasks.flatMap((task) => {
    const where = { on: task.name, table: taskTable(task), isHeld: task.verdict.state !== "ready" };
    return task.upgrade?.access.map((change) => ({ ...change, ...where })) ?? [];
  });
  return [
    ...untranslated.map((change) => ({ ...change, on: null, table: null, isHeld: false })),
    ...onObjects,
  ];
}

export interface LeftOutLine {
  name: string;
  isTable: boolean;
  mark: Mark;
  reason: string;
}

/** The blocked objects, then those that are skipped or not mapped. */
export function leftOutLines({ review, left_out }: UpgradeReview): LeftOutLine[] {
  const blocked = review.plan.tasks.flatMap((task) =>
    "problem" in task.verdict
      ? {
          name: task.name,
          isTable: task.upgrade?.kind === "table",
          mark: verdictMark(task),
          reason: task.verdict.problem.message,
        }
      : [],
  );
  const passedOver = left_out.map(({ id, name, status, reason }): LeftOutLine => ({
    name,
    isTable: id.startsWith("table:"),
    reason,
    mark: { label: status === "unmapped" ? "Not mapped" : "Skipped", tone: "neutral" },
  }));
  return [...blocked, ...passedOver];
}
