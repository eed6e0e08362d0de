import { expect, test } from "vitest";
import { table } from "../../test/builders";
import {
  DEFAULT_OPTIONS,
  goalOf,
  pick,
  pickKeys,
  type Picks,
  stillOffered,
  upgradedTables,
  withOptions,
  withSharedOptions,
} from "./picks";
import { inGroup, searchTables } from "./tableFilter";

const orders = table("sales.orders");
const clicks = table("web.clicks", { format: "DELTA", targets: ["ICEBERG", "PARQUET"] });
const broken = table("web.broken", { targets: [] });
const stale = table("web.stale", { ...clicks, fqn: "/lake/web.stale", due_refresh: "iceberg_metadata" });
const all = [orders, clicks, broken];
const picked = pick(new Map(), all);

const targets = (picks: Picks) => [...picks.values()].map((target) => target.to);

test("picking takes each suggested target and passes over ineligible tables", () => {
  expect(targets(picked)).toEqual(["DELTA", "ICEBERG"]);
});

test("a target for the whole selection leaves alone the tables that cannot take it", () => {
  expect(targets(pick(picked, all, "PARQUET"))).toEqual(["DELTA", "PARQUET"]);
});

test("an accepted loss survives picking again, but not another target", () => {
  const accepted = withOptions(picked, [orders.fqn], { accept_loss: true });
  expect(pick(accepted, all).get(orders.fqn)?.options.accept_loss).toBe(true);
  expect(pick(accepted, all, "ICEBERG").get(orders.fqn)?.options.accept_loss).toBe(false);
  expect(accepted.get(clicks.fqn)?.options.accept_loss).toBe(false);
});

test("a table that was converted meanwhile is no longer picked", () => {
  const converted = { ...orders, targets: clicks.targets };
  expect([...stillOffered(picked, [converted, clicks]).keys()]).toEqual([clicks.fqn]);
});

test("a table that lags is picked for a refresh, until it no longer does", () => {
  const picks = pick(new Map(), [clicks, stale]);
  expect([...picks.values()].map(goalOf)).toEqual(["ICEBERG", "refresh"]);
  expect([...pick(picks, [stale], "ICEBERG").values()].map(goalOf)).toEqual(["ICEBERG", "ICEBERG"]);
  expect(pick(new Map(), [clicks], "refresh").size).toBe(0);
  expect(stillOffered(picks, [{ ...stale, due_refresh: undefined }]).size).toBe(0);
});

test("options for all tables carry no key, and a refresh takes and gives only its own", () => {
  const chosen = { ...DEFAULT_OPTIONS, verify: "full" as const, rewrite: true, record_key: ["id"] };
  const shared = withSharedOptions(pick(new Map(), [orders, stale]), chosen);
  expect(shared.get(orders.fqn)?.options).toEqual({ ...chosen, record_key: [] });
  expect(shared.get(stale.fqn)?.options).toEqual({ ...DEFAULT_OPTIONS, verify: "full", refresh: true });

  const fromRefresh = withSharedOptions(shared, { ...DEFAULT_OPTIONS, refresh: true });
  expect(fromRefresh.get(orders.fqn)?.options).toEqual({ ...DEFAULT_OPTIONS, rewrite: true });
});

test("a search needs every word, in any case and order", () => {
  expect(searchTables(all, " CLICK web")).toEqual([clicks]);
});

test("groups split tables by format, eligibility and selection", () => {
  expect(inGroup(all, "DELTA", picked)).toEqual([clicks]);
  expect(inGroup(all, "ineligible", picked)).toEqual([broken]);
  expect(inGroup(all, "picked", picked)).toEqual([orders, clicks]);
});

test("upgraded tables are picked by their Unity names, and found again under their paths", () => {
  const tables = upgradedTables([
    { table: "main.s.text", format: "CSV", converts_from: null },
    { table: "main.s.orders", format: "PARQUET", converts_from: "PARQUET" },
  ]);
  const picks = pick(new Map(), tables, "DELTA");
  expect([...pickKeys(picks, [{ fqn: "/lake/orders" }])]).toEqual([["/lake/orders", "main.s.orders"]]);
});
