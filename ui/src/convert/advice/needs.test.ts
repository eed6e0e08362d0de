import { expect, test } from "vitest";
import { table } from "../../../test/builders";
import type { FormatAdvice } from "../../api/types";
import { pick, withOptions } from "../picks";
import { sourceGroups, withAdvice } from "./needs";

const orders = table("orders");
const logs = table("logs", { targets: ["DELTA"] });
const clicks = table("clicks", { format: "DELTA", targets: ["ICEBERG", "PARQUET"] });
const views = table("views", { format: "DELTA", uniform: true, targets: ["PARQUET"] });
const ALL = [orders, logs, clicks, views];

test("tables are advised by their format, and uniform ones apart", () => {
  expect(sourceGroups(ALL).map(({ tables }) => tables)).toEqual([[orders, logs], [clicks], [views]]);
});

test("advice sets targets, keeps a cure, takes back an accepted loss and drops what should or must stay", () => {
  const picks = withOptions(pick(new Map(), ALL), [orders.fqn, clicks.fqn], {
    compact: true,
    accept_loss: true,
  });
  const advice = [
    { to: "ICEBERG", iceberg_physical: false },
    { to: "ICEBERG", iceberg_physical: true },
    { to: null, iceberg_physical: false },
  ];
  const advised = sourceGroups(ALL).map((group, index) => ({
    ...group,
    advice: advice[index] as FormatAdvice,
  }));

  const options = { compact: true, accept_loss: false };
  expect([...withAdvice(picks, advised).values()]).toMatchObject([
    { table: orders.fqn, to: "ICEBERG", options: { ...options, iceberg_physical: false } },
    { table: clicks.fqn, to: "ICEBERG", options: { ...options, iceberg_physical: true } },
  ]);
});
