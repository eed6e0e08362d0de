import type { TableFormat, TableSummary } from "../api/types";
import { goalsOf, type Picks } from "./picks";

export type TableGroup = "all" | TableFormat | "ineligible" | "picked";

export function isEligible(table: TableSummary): boolean {
  return goalsOf(table).length > 0;
}

/** The tables whose name holds every word, in any case. */
export function searchTables(tables: readonly TableSummary[], search: string): TableSummary[] {
  const words = search.toLowerCase().split(/\s+/);
  return tables.filter((table) => {
    const name = table.name.toLowerCase();
    return words.every((word) => name.includes(word));
  });
}

export function inGroup(tables: readonly TableSummary[], group: TableGroup, picks: Picks): TableSummary[] {
  return tables.filter((table) => {
    if (group === "ineligible") return !isEligible(table);
    if (group === "picked") return picks.has(table.fqn);
    return group === "all" || table.format === group;
  });
}

/** A full name without that of the catalog or schema which is already in view. */
export function nameWithin(name: string, parent: string | null): string {
  return parent !== null && name.startsWith(`${parent}.`) ? name.slice(parent.length + 1) : name;
}
