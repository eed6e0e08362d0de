import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, mkdirSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { fingerprint, FIRST_FILE } from "./support/files";
import { builtBinary, journey } from "./support/journey";
import { confirm, openFolder, review } from "./support/steps";

/** A table whose every file must be rewritten, with enough of them to be caught in the act. */
function slowTable(lake: string, copies: number): string {
  const table = join(lake, "web/searches");
  for (let copy = 0; copy < copies; copy++)
    linkSync(join(table, FIRST_FILE), join(table, `copy-${copy}.parquet`));
  return table;
}

journey("a missing folder and an unreadable table each name their cause", async ({ app, root, lake }) => {
  await openFolder(app, join(root, "nowhere"));
  await app.sees("nowhere", "[role=alert]");

  writeFileSync(join(lake, "sales/returns/_delta_log/00000000000000000000.json"), '{"protocol":');
  truncateSync(join(lake, "sales/customers", FIRST_FILE), 100);
  await openFolder(app, lake);
  await app.clickRow("sales.returns");
  await app.sees("sales.returns cannot be converted");
  expect(await app.isEnabled("Select sales.returns")).toBe(false);

  await review(app, "sales.customers");
  await app.sees(FIRST_FILE, "[role=alert]");
  expect(await app.isEnabled("Continue")).toBe(false);

  await app.click("Back");
  renameSync(lake, `${lake}-moved`);
  await app.click("Read the folder again");
  await app.sees("The folder could not be read", "[role=alert]");
});

journey("a history that cannot be opened is reported, and can be tried again", async ({ launch, root }) => {
  const store = join(root, "state/lakeshift.db");
  mkdirSync(dirname(store));
  writeFileSync(store, "This is not a database, and it is long enough to have a header.".repeat(10));
  const app = await launch();
  await app.sees(/Lakeshift cannot open its history.*lakeshift\.db/);

  rmSync(store);
  await app.click("Try again");
  await app.sees("Welcome to Lakeshift");
});

journey("cancelling a run leaves the table as it was", async ({ app, lake }) => {
  const table = slowTable(lake, 600);
  const before = fingerprint(table);
  await openFolder(app, lake);
  await review(app, "web.searches");
  await confirm(app);

  await app.click("Cancel run");

  await app.sees("0 of 1 table converted 1 cancelled.");
  expect(fingerprint(table)).toEqual(before);
});

journey("a run that was killed is announced and resumed", async ({ launch, desktop, lake }) => {
  const table = slowTable(lake, 60);
  const args = ["convert", table, "--to", "delta", "--yes"];
  const doomed = spawn(builtBinary("LAKESHIFT_BIN"), args, { env: desktop.env, stdio: "ignore" });
  await expect.poll(() => existsSync(join(table, ".lakeshift")), { interval: 10 }).toBe(true);
  doomed.kill("SIGKILL");
  await once(doomed, "exit");
  const app = await launch();

  await app.click("Undo…");
  await app.sees("Undo 1 table");
  await app.click("Close");
  await app.click("1 interrupted run to resume or undo");
  await app.clickRow("searches");
  await app.click("Resume…");
  await app.click("Resume 1 table");

  await app.sees("1 table converted and verified");
  expect(existsSync(join(table, "_delta_log"))).toBe(true);
});
