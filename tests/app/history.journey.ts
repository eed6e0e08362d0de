import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { HistoryPage } from "../../ui/src/api/types";
import { answerFileDialog } from "./support/fileDialog";
import { fingerprint } from "./support/files";
import { journey } from "./support/journey";

journey("History filters and exports the command line's runs", async ({ app, desktop, root, lake, cli }) => {
  await app.click("History");
  await app.sees("No runs yet");
  cli("convert", join(lake, "sales/orders"), "--to", "delta", "--dry-run");
  cli("convert", join(lake, "sales/customers"), "--to", "delta", "--yes");
  cli("convert", join(lake, "web/searches"), "--to", "iceberg", "--yes");
  await app.click("Read history again");
  await app.sees("3 runs");

  async function onlyRunIs(table: string): Promise<void> {
    await expect.poll(() => app.rows("Runs")).toEqual([expect.stringContaining(table)]);
    await app.click("Clear filters");
    await app.sees("3 runs");
  }
  await app.choose("Dry runs", "Only dry runs");
  await onlyRunIs("orders");
  await app.choose("Format", "Iceberg");
  await onlyRunIs("searches");
  await app.type("Find by table", "CUSTOM");
  await onlyRunIs("customers");
  await app.type("Operation id", cli<HistoryPage>("history").rows[1].operation_id);
  await onlyRunIs("customers");
  await app.choose("Action", "Undo");
  await app.sees("No runs match");
  await app.click("Show all runs");
  await app.sees("3 runs");

  await app.choose("Status", "Converted");
  await app.click("Export");
  await app.click("2 runs as CSV…");
  await answerFileDialog(desktop, "Export history", join(root, "runs.csv"));
  await app.sees("Exported 2 runs");
  expect(readFileSync(join(root, "runs.csv"), "utf8").trim().split("\n")).toHaveLength(3);

  await app.click("Export");
  await app.click("2 runs as JSON…");
  await answerFileDialog(desktop, "Export history", join(root, "runs.json"));
  await expect.poll(() => JSON.parse(readFileSync(join(root, "runs.json"), "utf8")).rows).toHaveLength(2);
});

journey("cleanup needs a typed name and a press, and then rules out undo", async ({ app, lake, cli }) => {
  const table = join(lake, "sales/returns");
  cli("convert", table, "--to", "parquet", "--yes");
  const converted = fingerprint(table);
  await app.click("History");
  await app.clickRow("returns");
  await app.click("Clean up backup…");
  expect(await app.isEnabled("Clean up 1 table")).toBe(false);

  await app.type("This deletes data for good", "returns");
  await app.press("Enter");
  expect(await app.isEnabled("Clean up 1 table")).toBe(true);
  expect(fingerprint(table)).toEqual(converted);

  await app.click("Clean up 1 table");
  await app.sees("1 table cleaned up");
  await app.click("Done");
  await app.sees("can no longer be undone", "[aria-label=Run]");
  expect(await app.text()).not.toContain("Undo…");
  expect(Object.keys(fingerprint(table)).filter((path) => !path.endsWith(".parquet"))).toEqual([]);
});

journey("an undo that is impossible is explained", async ({ app, lake, cli }) => {
  const table = join(lake, "sales/customers");
  cli("convert", table, "--to", "delta", "--yes");
  cli("convert", table, "--to", "iceberg", "--iceberg-physical", "--yes");
  await app.click("History");
  await app.click("Runs");
  await app.sees("2 runs");
  await app.pressInTurn("End", "Enter");

  await app.click("Why can't this be undone?");

  await app.sees("Refused");
  expect(await app.text()).not.toContain("Undo 1 table");
});
