/** Prints how quickly the built app draws the dashboard of 100,000 objects. No time makes it fail. */

import { expect } from "vitest";
import type { App } from "../support/app";
import { journey } from "../support/journey";
import { createEstate } from "./estate";
import { timeUntil, Timings } from "./stopwatch";

const ROUNDS = 5;
const FIGURES = ".board .breakdown";
const COUNTED = `.dashboard[aria-busy=false] ${FIGURES}`;

/** The milliseconds since the page began to load. The stopwatch cannot be set that early, so the app marks it. */
async function timeFromLoad(app: App): Promise<number> {
  const marked = () =>
    app.browser.execute(() => performance.getEntriesByName("dashboard")[0]?.startTime ?? 0);
  await expect.poll(marked, { interval: 500 }).toBeGreaterThan(0);
  return marked();
}

/** The part of a drawing that is spent waiting for the service. */
function timeService(app: App): Promise<number> {
  return app.browser.executeAsync((done: (milliseconds: number) => void) => {
    type Tauri = { invoke: (command: string, parts: object) => Promise<unknown> };
    const { invoke } = Reflect.get(window, "__TAURI_INTERNALS__") as Tauri;
    const start = performance.now();
    const scope = { of: "workspace", connection: null };
    void invoke("dashboard", { scope }).then(() => done(performance.now() - start));
  });
}

journey("100,000 objects", async ({ root, cli, launch }) => {
  createEstate(root, cli);
  const timings = new Timings();

  let app = await launch();
  await timeFromLoad(app);
  for (let round = 0; round < ROUNDS; round++) {
    app = await launch();
    timings.add("Draw as the first screen, from the page's first byte", await timeFromLoad(app));
  }
  for (let round = 0; round < ROUNDS; round++) {
    // The app starts on its last screen, and this one does not read the inventory.
    await app.click("Convert");
    await app.sees("sales.orders");
    app = await launch();
    await app.sees("sales.orders");
    timings.add("Open after a start", await timeUntil(app, FIGURES, () => app.click("Dashboard")));
  }
  for (let round = 0; round < ROUNDS; round++) {
    await app.click("Convert");
    await app.sees("sales.orders");
    app = await launch();
    await app.sees("sales.orders");
    const counted = await timeUntil(app, COUNTED, () => app.click("Dashboard"));
    timings.add("Open after a start, until all is counted again", counted);
  }
  for (let round = 0; round < ROUNDS; round++) {
    await app.click("Connections");
    timings.add("Open again", await timeUntil(app, COUNTED, () => app.click("Dashboard")));
    timings.add("Of that, the service's answer", await timeService(app));
    const piece = await app.browser.$(".overall .piece.fill-blocked").getElement();
    timings.add("Open the rows behind a bar", await timeUntil(app, "[role=gridcell]", () => piece.click()));
    await app.click("Close the rows");
  }

  console.log(String(timings));
});
