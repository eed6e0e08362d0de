/** Dashboards with only the fields that the interface reads. */

import type {
  Amount,
  Dashboard,
  ObjectRow,
  RowPage,
  Stage,
  Tally,
  WorkspaceProgress,
} from "../src/api/types";

export function amount(objects: number, bytes = objects * 1000, unknown_sizes = 0): Amount {
  return { objects, bytes, unknown_sizes };
}

export function tally(counts: Partial<Record<Stage, number>>): Tally {
  const { verified = 0, unverified = 0, pending = 0, blocked = 0, failed = 0, skipped = 0 } = counts;
  return {
    total: amount(verified + unverified + pending + blocked + failed + skipped),
    upgraded: amount(verified + unverified),
    verified: amount(verified),
    unverified: amount(unverified),
    pending: amount(pending),
    blocked: amount(blocked),
    failed: amount(failed),
    skipped: amount(skipped),
  };
}

export function workspace(connection: string, parts: Partial<WorkspaceProgress> = {}): WorkspaceProgress {
  const crawl = { crawl_state: "finished", crawled_at: "2026-01-05T09:00:00Z" } as const;
  return { connection, group: null, has_catalog: true, progress: tally({ pending: 4 }), ...crawl, ...parts };
}

export function dashboard(parts: Partial<Dashboard> = {}): Dashboard {
  return {
    title: "production",
    made_at: "2026-01-06T09:00:00Z",
    is_live: false,
    workspaces: [workspace("production")],
    progress: tally({ verified: 1, pending: 3 }),
    next_steps: [],
    obstacles: [],
    breakdowns: [],
    timeline: [],
    left_to_copy: amount(0),
    copied: amount(0),
    drifted: 0,
    lacking_access: 0,
    grants: [],
    unknown_grants: 0,
    conversions: [],
    shared: { total: 0, unresolved: 0 },
    health: {
      findings: [],
      oldest_check: null,
      checked: 0,
      in_danger: 0,
      with_warnings: 0,
      unreadable: 0,
      healthy: 0,
    },
    ...parts,
  };
}

export function rowPage(names: string[], total = names.length, connection = "production"): RowPage {
  const common = { connection, kind: "table", stage: "pending", is_in_inventory: true, bytes: null };
  const rows = names.map((name) => ({ ...common, name, id: `table:${name}`, failures: [], grants: [] }));
  return { matches: amount(total), labels: {}, rows: rows as unknown as ObjectRow[] };
}
