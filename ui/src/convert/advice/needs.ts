/** What a person says of their tables' users, and what the service's advice then does to the picks. */

import type { AdviceRequest, FormatAdvice, TableFormat, TableSummary } from "../../api/types";
import { pick, type Picks, unpick, withOptions } from "../picks";

export type Needs = Omit<AdviceRequest, "source" | "is_uniform" | "is_on_databricks">;

export const NO_NEEDS: Needs = {
  readers: [],
  writers: [],
  has_frequent_upserts: false,
  has_incremental_consumers: false,
  needs_physical_iceberg: false,
};

/** Tables that get the same advice. */
interface SourceGroup {
  source: TableFormat;
  is_uniform: boolean;
  tables: TableSummary[];
}

export interface Advised extends SourceGroup {
  advice: FormatAdvice;
}

export function sourceGroups(tables: readonly TableSummary[]): SourceGroup[] {
  const groups = new Map<string, SourceGroup>();
  for (const table of tables) {
    if (!table.format) continue;
    const key = `${table.format} ${table.uniform}`;
    const group = groups.get(key) ?? { source: table.format, is_uniform: table.uniform, tables: [] };
    group.tables.push(table);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** Those that have the advised format among their targets. */
export function ableTables({ advice: { to }, tables }: Advised): TableSummary[] {
  return tables.filter(({ targets }) => to !== null && targets.includes(to));
}

/** Tables that are best left as they are, or that cannot reach the advised format, leave the selection. */
export function withAdvice(picks: Picks, advised: readonly Advised[]): Picks {
  return advised.reduce((last, group) => {
    const { to, iceberg_physical } = group.advice;
    const able = ableTables(group);
    const staying = new Set(able);
    const rest = unpick(
      last,
      group.tables.filter((table) => !staying.has(table)),
    );
    if (to === null) return rest;
    const next = pick(rest, able, to);
    const changed = able.filter(({ fqn }) => next.get(fqn)?.options.iceberg_physical !== iceberg_physical);
    // A cutover loses other things than were accepted.
    return withOptions(
      next,
      changed.map(({ fqn }) => fqn),
      { iceberg_physical, accept_loss: false },
    );
  }, picks);
}
