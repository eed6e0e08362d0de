/** Inventory answers with only the fields that the interface reads. */

import type { CrawlSummary, HiveObject, InventoryPage, InventoryRow, ObjectDetail } from "../src/api/types";

export function summary(parts: Partial<CrawlSummary> = {}): CrawlSummary {
  return {
    state: "finished",
    started_at: "2026-01-01T00:00:00Z",
    finished_at: "2026-01-01T00:01:00Z",
    schemas: { include: [], exclude: [] },
    counts: {},
    gaps: [],
    ...parts,
  } as CrawlSummary;
}

export function row(name: string, parts: Partial<InventoryRow> = {}): InventoryRow {
  const common = {
    kind: "table",
    status: "ready",
    status_label: "Ready",
    bytes: null,
    blockers: [],
    warnings: [],
  };
  return { ...common, id: `table:${name}`, name, ...parts } as InventoryRow;
}

export function page(rows: InventoryRow[], parts: Partial<InventoryPage> = {}): InventoryPage {
  const totals = { total: rows.length, matches: rows.length, bytes: 0, unknown_sizes: 0 };
  return { ...totals, crawl: summary(), facets: [], wide_grants: [], rows, ...parts };
}

export function detail(of: InventoryRow, object: Partial<HiveObject> = {}): ObjectDetail {
  const common = {
    kind: of.kind,
    columns: null,
    grants: null,
    partitioned_by: [],
    properties: {},
    options: {},
  };
  return {
    row: of,
    class_explanation: "",
    route_explanation: "",
    object: { ...common, ...object } as HiveObject,
    inherited_grants: [],
    differences: [],
    reads: [],
    read_by: [],
  };
}
