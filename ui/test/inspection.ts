/** Inspections and health with only the fields that the interface reads. */

import type {
  HealthFinding,
  HealthScan,
  Inspection,
  TableHealth,
  TableState,
  TableVersion,
} from "../src/api/types";

export function version(id: number, parts: Partial<TableVersion> = {}): TableVersion {
  const unknown = { files_added: null, files_removed: null, rows_added: null, rows_removed: null };
  const totals = { files: null, rows: null, missing_files: null, change_files_added: null };
  const about = { at: null, operation: "WRITE", writer: null, is_current: false, can_open: true, marks: [] };
  return { id: String(id), ...unknown, ...totals, ...about, ...parts };
}

export function inspection(parts: Partial<Inspection> = {}, state: Partial<TableState> = {}): Inspection {
  const lists = { columns: [], partitioning: [], features: [], listed_files: [], notes: [], properties: {} };
  const figures = { files: 1, bytes: 100, rows: null, layout: null };
  return {
    fqn: "/lake/orders",
    name: "orders",
    connection: null,
    location: null,
    format: "DELTA",
    uniform: false,
    other_formats: [],
    state: { version: "1", is_current: true, ...lists, ...figures, ...state } as TableState,
    timeline: [version(1, { is_current: true }), version(0)],
    version_word: "commit",
    timeline_note: null,
    tracking: [],
    health: [],
    gaps: [],
    maintenance: [],
    inspected_at: "2026-01-01T00:00:00Z",
    ...parts,
  };
}

export function finding(parts: Partial<HealthFinding> = {}): HealthFinding {
  const words = { title: "Small files", summary: "Many are small.", why: "Slow.", remedy: "Merge them." };
  const extras = { figures: [], examples: [], cures: [], statement: null, cautions: [] };
  return { kind: "small_files", severity: "warning", ...words, ...extras, ...parts };
}

export function health(name: string, parts: Partial<TableHealth> = {}): TableHealth {
  const about = {
    connection: null,
    format: null,
    files: null,
    bytes: null,
    checked_at: "2026-01-01T00:00:00Z",
  };
  return { fqn: `/lake/${name}`, name, findings: [], gaps: [], problem: null, ...about, ...parts };
}

export function scan(tables: TableHealth[], not_reached = 0): HealthScan {
  const troubled = { in_danger: 0, with_warnings: 0, unreadable: 0, findings: [], oldest_check: null };
  return { tables, not_reached, tally: { checked: tables.length, healthy: tables.length, ...troubled } };
}
