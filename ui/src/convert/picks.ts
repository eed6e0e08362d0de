/** The tables chosen for conversion. Which targets a table has is the service's word alone. */

import type { ConvertOptions, ConvertTarget, NotDelta, TableFormat, TableSummary } from "../api/types";

/** By `fqn`. */
export type Picks = ReadonlyMap<string, ConvertTarget>;

/** What can be done with a table. */
type Goal = TableFormat | "refresh";

export const DEFAULT_OPTIONS: ConvertOptions = {
  accept_loss: false,
  iceberg_physical: false,
  no_backup: false,
  rewrite: false,
  compact: false,
  basic: false,
  map_by_id: false,
  widen_types: false,
  record_key: [],
  ordering_field: null,
  refresh: false,
  iceberg_version: null,
  verify: "standard",
  partitions: [],
  time_zone: null,
  iceberg_metadata: null,
  location: null,
};

/** The suggested one first. */
export function goalsOf({ due_refresh, targets }: TableSummary): Goal[] {
  return due_refresh ? ["refresh", ...targets] : targets;
}

export function goalOf(target: ConvertTarget): Goal {
  return target.options.refresh ? "refresh" : target.to;
}

/** Picks the tables that can reach `wanted`. Without it, new picks take their suggested goal. */
export function pick(picks: Picks, tables: readonly TableSummary[], wanted?: Goal): Picks {
  const next = new Map(picks);
  for (const table of tables) {
    const [goals, picked] = [goalsOf(table), picks.get(table.fqn)];
    const earlier = picked && goalOf(picked);
    const goal = wanted ?? earlier ?? goals[0];
    const refresh = goal === "refresh";
    // A refresh ignores its target.
    const to = refresh ? table.format : goal;
    // Options were chosen for one goal, so another starts afresh, but for those that cure the table's own files.
    const { compact, rewrite } = picked && !refresh ? picked.options : DEFAULT_OPTIONS;
    if (goal && to && goal !== earlier && goals.includes(goal)) {
      next.set(table.fqn, {
        table: table.fqn,
        to,
        options: { ...DEFAULT_OPTIONS, refresh, compact, rewrite },
      });
    }
  }
  return next;
}

export function unpick(picks: Picks, tables: readonly { fqn: string }[]): Picks {
  const next = new Map(picks);
  for (const { fqn } of tables) next.delete(fqn);
  return next;
}

export function withOptions(picks: Picks, fqns: Iterable<string>, change: Partial<ConvertOptions>): Picks {
  const next = new Map(picks);
  for (const fqn of fqns) {
    const target = picks.get(fqn);
    if (target) next.set(fqn, { ...target, options: { ...target.options, ...change } });
  }
  return next;
}

/** The options of one table that make sense for another. A key names columns, and a refresh takes only two. */
export function sharedOptions(from: ConvertOptions, to: ConvertOptions): Partial<ConvertOptions> {
  const { verify, no_backup, rewrite, compact, basic, map_by_id, widen_types, iceberg_version } = from;
  if (from.refresh || to.refresh) return { verify, no_backup };
  return { verify, no_backup, rewrite, compact, basic, map_by_id, widen_types, iceberg_version };
}

export function withSharedOptions(picks: Picks, from: ConvertOptions): Picks {
  return new Map(
    [...picks].map(([fqn, target]) => [
      fqn,
      { ...target, options: { ...target.options, ...sharedOptions(from, target.options) } },
    ]),
  );
}

/** Those that the service says can become Delta, under their names in Unity Catalog. */
export function upgradedTables(tables: readonly NotDelta[]): TableSummary[] {
  const unlisted = {
    uniform: false,
    files: null,
    bytes: null,
    partitioned_by: [],
    borrows_from: [],
    problem: null,
  };
  return tables.flatMap(({ table, converts_from: format }): TableSummary[] =>
    format ? [{ ...unlisted, fqn: table, name: table, format, targets: ["DELTA"] }] : [],
  );
}

/**
 * The key of each task's pick, by the task's `fqn`. A table that was picked by name, in a folder or a catalog,
 * is planned under its path, and tasks keep the order of the picks.
 */
export function pickKeys(picks: Picks, tasks: readonly { fqn: string }[]): ReadonlyMap<string, string> {
  const keys = tasks.length === picks.size ? [...picks.keys()] : [];
  return new Map(tasks.map(({ fqn }, index) => [fqn, picks.has(fqn) ? fqn : (keys[index] ?? fqn)]));
}

/** The picks that the listing still offers, in its order. */
export function stillOffered(picks: Picks, tables: readonly TableSummary[]): Picks {
  const offered = new Map<string, ConvertTarget>();
  for (const table of tables) {
    const target = picks.get(table.fqn);
    if (target && goalsOf(table).includes(goalOf(target))) offered.set(table.fqn, target);
  }
  return offered;
}
