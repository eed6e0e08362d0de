/** Prints the figures that the app's targets are about: launch, search, filter, sort, and use during a run. */

import type { App } from "../support/app";
import { journey } from "../support/journey";
import { createEstate } from "./estate";
import { AT_REST, timeFilter, timeSearch, timeSort, waitFor } from "./lists";
import { timeFromLaunch, Timings, watchFrames } from "./stopwatch";

const LAUNCHES = 3;
const QUERIES = 6;
const SEARCHES_IN_A_RUN = 10;
/** The places of a filter of the Inventory, and of one of the mapping editor. */
const [READY, SKIPPED] = [2, 5];

/** Each screen that the app can open on, with what shows that it is usable. */
const FIRST_SCREENS = {
  Dashboard: ".board .breakdown",
  Inventory: "[role=gridcell]",
  Mapping: ".column-catalog.inherited",
  Locations: ".sections td",
  Upgrade: "[role=gridcell]",
  Convert: "[role=gridcell]",
  Health: "main :is(.empty:not(.loading), [role=gridcell])",
};

async function timeQueries(
  app: App,
  timings: Timings,
  screen: string,
  headers: string[],
  filter: number,
): Promise<void> {
  await app.click(screen);
  await waitFor(app, `${AT_REST} [role=gridcell]`);
  for (let round = 0; round < QUERIES; round++) {
    timings.add(`${screen}: sort`, await timeSort(app, headers[round % headers.length]));
  }
  for (let round = 0; round < QUERIES; round++) {
    timings.add(`${screen}: filter`, await timeFilter(app, round % 2 ? 1 : filter));
  }
  for (let round = 0; round < QUERIES; round++)
    timings.add(`${screen}: search`, await timeSearch(app, round));
}

/** Only searches that end while the status bar still shows the work are counted. */
async function timeDuring(app: App, timings: Timings, work: string): Promise<void> {
  const goesOn = () => app.browser.$(".status-bar .tone-running").isExisting();
  const endWatch = await watchFrames(app);
  for (let round = 0; round < SEARCHES_IN_A_RUN; round++) {
    const took = await timeSearch(app, round);
    if (!(await goesOn())) break;
    timings.add(`During ${work}: search in the Inventory`, took);
  }
  for (const gap of await endWatch()) timings.add(`During ${work}: from one frame to the next`, gap);
}

journey("the targets with 100,000 objects", async ({ root, cli, launch }) => {
  createEstate(root, cli);
  const timings = new Timings();

  let app = await launch();
  for (const [screen, usable] of Object.entries(FIRST_SCREENS)) {
    await app.click(screen);
    for (let round = 0; round < LAUNCHES; round++) {
      await waitFor(app, usable);
      app = await launch();
      timings.add(`Launch on ${screen}`, await timeFromLaunch(app, usable));
    }
  }

  const tables = ["Source", "Target"].map((side) => `[title="Sort by ${side} table"]`);
  await timeQueries(app, timings, "Mapping", tables, SKIPPED);
  const columns = ["status", "class", "name"].map((column) => `[aria-label="Sort by ${column}"]`);
  await timeQueries(app, timings, "Inventory", columns, READY);

  await app.click("Crawl again…");
  await app.click("Start crawl");
  await timeDuring(app, timings, "a crawl");
  // It may have ended by itself.
  await app.browser.execute(() =>
    document.querySelector<HTMLElement>("[aria-label=Progress] button")?.click(),
  );
  await waitFor(app, ".status-bar:not(:has(.tone-running))");

  for (const control of ["Upgrade", "Run the checks"]) await app.click(control);
  await waitFor(app, `${AT_REST} .sections`);
  for (const control of ["Review plan", "Continue"]) await app.click(control);
  await app.sees(/Upgrade [\d,]+ objects/, ".confirm > .row");
  await app.click(/Upgrade [\d,]+ objects/.exec(await app.text(".confirm > .row"))?.[0] ?? "");
  await waitFor(app, "[aria-label='Whole batch']:not([value='0'])");
  await app.click("Inventory");
  await timeDuring(app, timings, "an upgrade of them all");

  console.log(String(timings));
});
