/** Prints how quick the built app is with 100,000 tables. No time makes it fail. */

import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import type { App } from "../support/app";
import { journey } from "../support/journey";
import { Sheet } from "../support/mappingSheet";
import { timeUntil, Timings } from "./stopwatch";

const ROWS = 100_000;
const STARTS = 5;
const EDITS = 25;
const QUERIES = 6;
const AT_REST = "main:not(:has([aria-busy=true]))";

const gridOf = (rows: number): string => `${AT_REST} [role=grid][aria-rowcount="${rows + 1}"]`;

/** The last key of the search leaves one row of ten. */
async function timeSearch(app: App, round: number): Promise<number> {
  const field = await app.browser.$("[role=searchbox]").getAttribute("aria-label");
  await app.type(field ?? "", `table_01${round}23`);
  await app.browser.$(gridOf(10)).waitForExist({ timeout: 60_000 });
  return timeUntil(app, gridOf(1), () => app.press("4"));
}

/** The header is one of two that take turns, so that each click sorts ascending. */
async function timeSort(app: App, header: string): Promise<number> {
  const sorted = `${AT_REST} [aria-sort=ascending] ${header}`;
  const button = await app.browser.$(header).getElement();
  return timeUntil(app, sorted, () => button.click());
}

/** A cell shows its text at once, and is busy until the edit is stored and every row is checked again. */
async function timeEdits(app: App, sheet: Sheet, timings: Timings, when: string): Promise<void> {
  await sheet.click(1, "Target table");
  for (let row = 0; row < 2 * EDITS; row++) {
    await sheet.type(`t${Date.now()}`);
    const cell = `[aria-rowindex="${row + 2}"] .column-table.edited`;
    const [name, selector] =
      row % 2 ? ["An edit shows", cell] : ["An edit is stored and checked", `${cell}:not([aria-busy])`];
    timings.add(name + when, await timeUntil(app, selector, () => app.press("Enter")));
    await sheet.isAtRest();
  }
}

journey("100,000 rows", async ({ root, cli, launch, desktop }) => {
  const sample = join(root, "sample");
  cli("demo", sample);
  const grow = join(import.meta.dirname, "grow.py");
  execFileSync("python3", [grow, join(sample, "lakeshift-catalog.db"), String(ROWS)]);
  cli("crawl", "--quick");
  const timings = new Timings();
  const loads = [loadavg()[0]];

  let app = await launch();
  for (let start = 0; start < STARTS; start++) {
    // The app starts on its last screen, and this one reads neither the inventory nor the mapping.
    await app.click("Convert");
    await app.sees("sales.orders");
    app = await launch();
    await app.sees("sales.orders");
    const drawn = `${gridOf(ROWS)} .column-catalog.inherited`;
    timings.add("Open the editor after a start", await timeUntil(app, drawn, () => app.click("Mapping")));
  }

  const sheet = new Sheet(app, desktop);
  await timeEdits(app, sheet, timings, "");
  for (let round = 0; round < QUERIES; round++) {
    const header = `[title="Sort by ${round % 2 ? "Target" : "Source"} table"]`;
    timings.add("Sort in the editor", await timeSort(app, header));
  }
  for (let round = 0; round < QUERIES; round++) {
    timings.add("Search in the editor", await timeSearch(app, round));
  }

  // As after importing a UCX file, every table now has a row of its own.
  await app.type("Find rows", "");
  await sheet.click(1, "Target catalog");
  await app.press("Control", " ");
  await sheet.type("main");
  const filled = `${AT_REST} [aria-rowindex="10"] .column-catalog.edited`;
  timings.add("Set a column in every row", await timeUntil(app, filled, () => app.press("Control", "Enter")));
  await app.press("Control", "s");
  await app.sees("No unsaved changes", "main footer");
  await timeEdits(app, sheet, timings, ", once every table has its own row");

  await app.click("Inventory");
  await app.browser.$(`${AT_REST} [role=gridcell]`).waitForExist({ timeout: 60_000 });
  for (let round = 0; round < QUERIES; round++) {
    const header = `[aria-label="Sort by ${round % 2 ? "name" : "status"}"]`;
    timings.add("Sort in the Inventory", await timeSort(app, header));
  }
  for (let round = 0; round < QUERIES; round++) {
    timings.add("Search in the Inventory", await timeSearch(app, round));
  }

  loads.push(loadavg()[0]);
  const load = loads.map((one) => one.toFixed(1)).join(" before and ");
  console.log(`${timings}\n\n${cpus().length} cores of ${cpus()[0].model}; load ${load} after.`);
});
