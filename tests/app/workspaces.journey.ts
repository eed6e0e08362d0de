import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { answerFileDialog } from "./support/fileDialog";
import { filesHolding } from "./support/files";
import { journey } from "./support/journey";
import { confirm, review } from "./support/steps";

journey(
  "a token saved in the keyring outlasts a restart, converts, undoes and vacuums, and is written nowhere else",
  { timeout: 400_000 },
  async ({ warehouse, desktop, launch, root }) => {
    const catalog = await warehouse.newCatalog("sales", "web");
    const [orders, clicks] = [`${catalog}.sales.orders`, `${catalog}.web.clicks`];
    const leaver = { name: `leavers-${catalog}` };
    await warehouse.control("POST", "principals", leaver);
    await warehouse.sql(
      `CREATE TABLE ${orders} AS SELECT * FROM VALUES (1, 'a'), (2, NULL) AS given(id, note)`,
      `CREATE VIEW ${catalog}.sales.recent AS SELECT * FROM ${orders}`,
      `CREATE TABLE ${clicks} AS SELECT 1 AS id`,
      `INSERT OVERWRITE ${clicks} SELECT 2`,
      `GRANT SELECT ON TABLE ${orders} TO \`${leaver.name}\``,
    );
    await warehouse.control("DELETE", "principals", leaver);
    const sqlWarehouse = await warehouse.newSqlWarehouse();
    await desktop.startKeyring();

    let app = await launch();
    await app.click("Add a workspace…");
    await app.type("Name", "production");
    await app.click("Red");
    await app.type("Workspace URL", `${warehouse.address}/explore/data`);
    await app.choose("Sign in with", "Personal access token");
    await app.click("Save");
    await app.sees("The access token is missing", "[role=alert]");
    await app.type("Access token", warehouse.token);
    await app.click("Save");
    await app.choose("Default warehouse", sqlWarehouse);
    await app.click("Start");
    await app.sees("Running", "[aria-label='Warehouse state']");
    await app.click("Test connection");
    await app.sees(/Passed Reachability.*Passed Sign-in.*Passed Warehouse.*Passed Privileges/);
    await app.click("Edit…");
    expect(await app.browser.$("[type=password]").getValue()).toBe("");
    const held = await app.browser.execute(() =>
      JSON.stringify([document.body.outerHTML, localStorage, sessionStorage]),
    );
    expect(held).not.toContain(warehouse.token);

    app = await launch();
    await app.sees("production", ".status-bar[data-colour=red]");
    await app.click("Convert");
    await app.click(`Catalog ${catalog}`);
    await app.click(`Schema ${catalog}.web`);
    await app.click(`Select ${clicks}`);
    await app.click(`Schema ${catalog}.sales`);
    await app.clickRow("recent");
    await app.sees(/recent cannot be converted.*view/i);
    await app.choose(`Convert ${orders} to`, "Parquet");
    await review(app);
    await app.sees("Tables ready 1 of 2");
    await app.type("Location of the new table", await warehouse.newLocation());
    await app.press("Enter");
    await app.sees("Tables ready 2 of 2 Tables to copy 1");
    await app.click("Export .sql…");
    await answerFileDialog(desktop, "Export the statements", join(root, "plan.sql"));
    await app.sees("Exported the statements");
    expect(readFileSync(join(root, "plan.sql"), "utf8")).toMatch(/REORG TABLE.*USING PARQUET/s);

    await confirm(app, "2 tables");
    await app.sees("2 tables converted and verified");
    expect(await warehouse.formatOf(orders)).toBe("PARQUET");
    await app.sees(new RegExp(`Not carried over.*${leaver.name}`));
    await warehouse.control("POST", "principals", leaver);
    await app.click("Retry…");
    await app.click("Retry 1 table");
    await app.sees("1 table completed");
    await app.click("Done");
    await app.sees("2 tables converted and verified", ".notice.done");

    await app.click("Undo whole operation…");
    await app.click("Undo 2 tables");
    await app.sees("2 tables restored");
    expect(await warehouse.formatOf(orders)).toBe("DELTA");
    expect(await warehouse.sql(`SELECT * FROM ${orders} ORDER BY id`)).toEqual([
      ["1", "a"],
      ["2", null],
    ]);

    await app.click("Done");
    await app.click(`Inspect ${clicks}`);
    await app.click("Maintenance");
    await app.click("Delete old files…");
    await app.sees("Nothing to do");
    await app.type("Retention in hours", "0");
    await app.press("Enter");
    await app.click("Accept a retention under seven days");
    await app.click("Set the retention to 0 hours first…");
    await app.click("Maintain 1 table");
    await app.click("Go on to the vacuum…");
    await app.sees(/Would delete 1 file.*VACUUM.*Time travel/);
    expect(await app.isEnabled("Vacuum 1 table")).toBe(false);
    await app.type("This deletes data for good", await app.text(".phrase"));
    await app.click("Vacuum 1 table");
    await app.sees("1 table vacuumed");
    expect(await warehouse.sql(`SELECT * FROM ${clicks}`)).toEqual([["2"]]);

    expect(existsSync(join(root, "home/.local/share/keyrings/login.keyring"))).toBe(true);
    // The search can see into the store, where the connection's name is.
    expect(filesHolding(join(root, "state"), "production")).not.toEqual([]);
    expect(filesHolding(root, warehouse.token)).toEqual([]);
    expect(desktop.log).not.toContain(warehouse.token);
  },
);

journey(
  "with no keyring, an imported token and a browser sign-in are kept in memory",
  async ({ warehouse, launch, root }) => {
    const profiles = join(root, "home/.databrickscfg");
    writeFileSync(profiles, `[staging]\nhost = ${warehouse.address}\ntoken = ${warehouse.token}\n`);
    let app = await launch();
    await app.click("Import a profile…");
    await app.click("Import staging");
    await app.sees("No keyring is available");
    await app.click("Keep it in memory");
    await app.click("Read-only");
    await app.click("Save");
    await app.sees("staging Read-only", ".status-bar");
    await app.click("Test connection");
    await app.sees(`Signed in as ${warehouse.user}`);
    await app.sees("Failed Warehouse");
    expect(filesHolding(root, warehouse.token)).toEqual([profiles]);

    app = await launch();
    await app.click("Convert");
    await app.sees("The catalogs could not be listed", "[role=alert]");
    await app.click("Show the connection");
    await app.click("Edit…");
    await app.type("Name", "renamed");
    await app.type("Access token", warehouse.token);
    await app.click("Save");
    await app.click("Test connection");
    await app.sees(`Signed in as ${warehouse.user}`);
    await app.sees("renamed Read-only", ".status-bar");

    await app.click("Edit…");
    await app.choose("Sign in with", "Browser");
    await app.click("Save");
    await app.click("Sign in…");
    await app.click("Copy the link");
    await app.click("Scratch schema");
    await app.press("Control", "v");
    const pasted = () => app.browser.$("[aria-label='Scratch schema']").getValue();
    await expect.poll(pasted).toContain(`${warehouse.address}/oidc/`);
    await fetch(`${await pasted()}&login_hint=${warehouse.user}`);
    expect(await app.isEnabled("Default warehouse")).toBe(true);

    await app.click("Remove…");
    await app.click("Remove");
    await app.sees("No connections yet");
  },
);

journey(
  "a service principal signs in, and a saved plan that has no undo says so before it runs",
  async ({ warehouse, app, desktop, root }) => {
    const [principal, secret] = [`principal-${warehouse.user}`, `secret-${warehouse.token}`];
    await warehouse.control("POST", "principals", { name: principal, client_secret: secret });
    const catalog = await warehouse.newCatalog("sales");
    const [orders, plan] = [`${catalog}.sales.orders`, join(root, "plan.json")];
    const location = await warehouse.newLocation();
    await warehouse.sql(`CREATE TABLE ${orders} USING parquet LOCATION '${location}' AS SELECT 1 AS id`);

    await app.click("Add a workspace…");
    await app.type("Name", "jobs");
    await app.type("Workspace URL", warehouse.address);
    await app.choose("Sign in with", "Databricks service principal");
    await app.click("Keep it in memory");
    await app.type("Client id", principal);
    await app.type("Client secret", secret);
    await app.click("Save");
    await app.choose("Default warehouse", "Shared");
    await app.sees("Running", "[aria-label='Warehouse state']");
    await app.click("Browse tables");
    await app.click(`Catalog ${catalog}`);
    await app.click(`Schema ${catalog}.sales`);
    await review(app, orders);
    await app.click("Save plan…");
    await answerFileDialog(desktop, "Save the plan", plan);
    await app.sees("Saved the plan");

    await app.click("Back");
    await app.click("Open plan…");
    await answerFileDialog(desktop, "Open a saved plan", plan);
    await app.sees(/Saved plan, made by.*CONVERT TO DELTA/);
    await app.click("Continue");
    await app.sees("No undo");
    await app.click("Convert 1 table");

    await app.sees("1 table converted and verified");
    expect(await warehouse.formatOf(orders)).toBe("DELTA");
  },
);
