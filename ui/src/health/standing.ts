/** How a table's health reads, and how a list of tables is narrowed by it. */

import type { HealthKind, HealthTally, Severity, TableHealth } from "../api/types";
import type { Mark } from "../text/labels";

/** The four counts of a tally that add up to the tables checked. */
export type Standing = "in_danger" | "unreadable" | "with_warnings" | "healthy";

export const STANDINGS: Record<Standing, Mark> = {
  in_danger: { label: "In danger", tone: "failed" },
  unreadable: { label: "Unreadable", tone: "neutral" },
  with_warnings: { label: "Warnings", tone: "warning" },
  healthy: { label: "Healthy", tone: "done" },
};

export const STANDING_ORDER = Object.keys(STANDINGS) as Standing[];

export const SEVERITIES: Record<Severity, Mark> = {
  danger: { label: "Danger", tone: "failed" },
  warning: { label: "Warning", tone: "warning" },
};

export function standingOf({ findings, problem }: TableHealth): Standing {
  if (findings.some(({ severity }) => severity === "danger")) return "in_danger";
  if (problem) return "unreadable";
  return findings.length > 0 ? "with_warnings" : "healthy";
}

/** A table that was checked only in part must not read as wholly healthy. */
export function noFindingsMark(gaps: readonly string[]): Mark {
  return { tone: "done", label: gaps.length > 0 ? "No findings in what was checked" : "No findings" };
}

export interface HealthFilter {
  standing?: Standing;
  finding?: HealthKind;
  search?: string;
}

/** Keeps the service's ranking. */
export function filterTables(tables: readonly TableHealth[], filter: HealthFilter): TableHealth[] {
  const { standing, finding, search = "" } = filter;
  const words = search.toLowerCase().split(/\s+/);
  return tables.filter(
    (table) =>
      (!standing || standingOf(table) === standing) &&
      (!finding || table.findings.some(({ kind }) => kind === finding)) &&
      words.every((word) => table.name.toLowerCase().includes(word)),
  );
}

export function findingLabel(tally: HealthTally, kind: HealthKind): string {
  return tally.findings.find((found) => found.kind === kind)?.label ?? kind.replaceAll("_", " ");
}
