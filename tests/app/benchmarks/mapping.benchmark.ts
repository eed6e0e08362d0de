/** Prints how quickly the built app opens and edits the mapping of 100,000 tables. No time makes it fail. */

import type { App } from "../support/app";
import { journey } from "../support/journey";
import { Sheet } from "../support/mappingSheet";
import { createEstate, OBJECTS } from "./estate";
import { AT_REST, gridOf } from "./lists";
import { timeUntil, Timings } from "./stopwatch";

const STARTS = 5;
const EDITS = 25;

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
  // The first row has scrolled out of the page.
  await app.press("Control", "Home");
}

journey("100,000 rows", async ({ root, cli, launch, desktop }) => {
  createEstate(root, cli);
  const timings = new Timings();

  let app = await launch();
  for (let start = 0; start < STARTS; start++) {
    // The app starts on its last screen, and this one reads neither the inventory nor the mapping.
    await app.click("Convert");
    await app.sees("sales.orders");
    app = await launch();
    await app.sees("sales.orders");
    const drawn = `${gridOf(OBJECTS)} .column-catalog.inherited`;
    timings.add("Open the editor after a start", await timeUntil(app, drawn, () => app.click("Mapping")));
  }

  const sheet = new Sheet(app, desktop);
  await timeEdits(app, sheet, timings, "");

  // As after importing a UCX file, every table now has a row of its own.
  await sheet.click(1, "Target catalog");
  await app.press("Control", " ");
  await sheet.type("main");
  const filled = `${AT_REST} [aria-rowindex="10"] .column-catalog.edited`;
  timings.add("Set a column in every row", await timeUntil(app, filled, () => app.press("Control", "Enter")));
  await app.press("Control", "s");
  await app.sees("No unsaved changes", "main footer");
  await timeEdits(app, sheet, timings, ", once every table has its own row");

  console.log(String(timings));
});
