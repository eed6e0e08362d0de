import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { HistoryPage } from "../../ui/src/api/types";
import { App } from "./support/app";
import { holdCatalog, unityObjects } from "./support/catalog";
import { answerFileDialog } from "./support/fileDialog";
import { builtBinary, journey } from "./support/journey";
import { AppWindow } from "./support/window";

function logIn(root: string): string {
  return readFileSync(join(root, "state/logs/lakeshift.log"), "utf8");
}

/** Starts the upgrade of one table, which then waits for the catalog until it is released. */
async function startHeldUpgrade(app: App, root: string): Promise<() => Promise<void>> {
  await app.click("Inventory");
  await app.type("Find by name or location", "hr.employees");
  for (const name of ["Select hr.employees", "Upgrade…", "Review plan", "Continue"]) await app.click(name);
  const release = await holdCatalog(join(root, "sample"), "writers");
  await app.click("Upgrade 1 object");
  await expect.poll(() => logIn(root)).toContain("step 1");
  return release;
}

journey(
  "the window closes at once when idle, keeps its place, and exports the log",
  async ({ launch, desktop, root }) => {
    let app = await launch();
    await app.type("Folder path", join(root, "nowhere"));
    await app.click("Open");
    await app.sees("nowhere", "[role=alert]");
    await app.browser.execute("setTimeout(() => __TAURI_INTERNALS__.invoke('no_such_command'))");
    const first = await AppWindow.of(desktop, app);
    first.put(30, 50, 1110, 720);
    await expect.poll(() => app.browser.execute(() => innerWidth)).toBe(1110);

    await first.endsAfter(() => first.pressClose());
    app = await launch();

    const second = await AppWindow.of(desktop, app);
    await expect.poll(() => second.place()).toBe("30,50 1110×720");
    expect(existsSync(join(root, "state/window.json"))).toBe(true);

    await app.click("Export log…");
    await answerFileDialog(desktop, "Export log", join(root, "log.txt"));
    await app.sees("Exported the log");
    expect(readFileSync(join(root, "log.txt"), "utf8")).toMatch(
      /Started `lakeshift-app`: version.*Problem \w+: [^\n]*nowhere.*The interface failed: [^\n]*no_such_command.*Ended.*Started/s,
    );
  },
);

journey(
  "closing during a run asks, and can keep it running or stop it safely",
  async ({ launch, desktop, root, cli }) => {
    const lake = join(root, "sample");
    cli("demo", lake);
    cli("crawl");
    const app = await launch();
    const release = await startHeldUpgrade(app, root);
    const window = await AppWindow.of(desktop, app);

    window.pressClose();
    await app.sees("A run is under way");
    await app.hasFocus("Keep running");
    await app.press("Enter");
    await app.sees("Upgrading", "footer.status-bar");

    window.pressClose();
    await app.click("Stop safely, then close");
    await app.sees("Stopping the run");
    await expect.poll(() => logIn(root)).toContain("Stopping all");
    await window.endsAfter(release);

    const outcomes = cli<HistoryPage>("history").rows.map(({ outcome }) => outcome);
    expect(outcomes).toContain("cancelled");
    expect(outcomes).not.toContain("interrupted");
    expect(unityObjects(lake)).toEqual([]);
  },
);

journey(
  "a run that is closed on is offered at each start, until it is resumed",
  async ({ launch, desktop, root, cli }) => {
    const lake = join(root, "sample");
    cli("demo", lake);
    cli("crawl");
    let app = await launch();
    const release = await startHeldUpgrade(app, root);
    const window = await AppWindow.of(desktop, app);
    window.pressClose();
    await app.sees("A run is under way");
    await window.endsAfter(() => app.pressInTurn("Tab", "Tab", "Enter"));
    await release();

    app = await launch();
    await app.sees(/An operation was interrupted.*Upgrade, started.*Unfinished:.*hr.employees/);
    await app.click("Later");
    await app.click("History");
    await app.sees("to resume or undo", "footer.status-bar");

    app = await launch();
    await app.click("Resume…");
    await app.click("Resume 1 object");
    await app.sees("1 object upgraded");
    expect(unityObjects(lake)).toEqual(["sample.hr.employees"]);
  },
);

journey("closing during a crawl asks too", async ({ launch, desktop, root, cli }) => {
  const lake = join(root, "sample");
  cli("demo", lake);
  const app = await launch();
  await app.sees("Crawl the metastore");
  const release = await holdCatalog(lake, "everyone");
  await app.click("Crawl the metastore");
  await expect.poll(() => logIn(root)).toContain("Crawl of sample begins");
  const window = await AppWindow.of(desktop, app);

  window.pressClose();
  await app.sees("A crawl is under way");
  await app.click("Stop safely, then close");
  await expect.poll(() => logIn(root)).toContain("Stopping all");
  await window.endsAfter(release);

  expect(logIn(root)).toMatch(/Crawl of sample (stopped: Problem cancelled|ended: unfinished)/);
});

journey(
  "started without a terminal, the app takes its tools from the login shell",
  async ({ desktop, root, cli }) => {
    mkdirSync(join(root, "tools"));
    const tool = '#!/bin/sh\necho "Nobody signed in to $DATABRICKS_TEAM$UNRELATED." >&2';
    writeFileSync(join(root, "tools/databricks"), tool, { mode: 0o755 });
    const variables = `PATH=${root}/tools:$PATH DATABRICKS_TEAM=acme UNRELATED=-and-more`;
    writeFileSync(join(root, "home/.profile"), `printf Welcome; export ${variables}`);
    cli("connection", "add", "ws", "--host", "http://127.0.0.1:9", "--auth", "databricks-cli");

    const app = await App.launch(desktop, "/usr/bin/env", ["SHELL=/bin/sh", builtBinary("LAKESHIFT_APP")]);
    await app.click("Connections");
    await app.click("Test connection");

    await app.sees("gave no token: Nobody signed in to acme.");
    await app.browser.deleteSession();
  },
);
