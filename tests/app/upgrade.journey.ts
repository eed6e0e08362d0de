import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { App } from "./support/app";
import { holdCatalog, inCatalog, unityObjects } from "./support/catalog";
import { answerFileDialog } from "./support/fileDialog";
import { fingerprint, withoutCatalog } from "./support/files";
import { builtBinary, journey } from "./support/journey";
import { confirm } from "./support/steps";

const FIND_TASK = "Find by name, action or status";
const FIND_OBJECT = "Find by name or location";

function crawled(cli: (...args: string[]) => unknown, root: string): string {
  const lake = join(root, "sample");
  cli("demo", lake);
  cli("crawl");
  return lake;
}

async function clicks(app: App, ...names: string[]): Promise<void> {
  for (const name of names) await app.click(name);
}

function definitionOf(lake: string, schema: string, name: string): string | undefined {
  const where = `catalog = 'sample' AND schema = '${schema}' AND name = '${name}'`;
  return inCatalog(
    lake,
    `SELECT format || ' ' || definition FROM (SELECT ifnull(format, '') AS format, definition FROM objects WHERE ${where})`,
  )[0];
}

function grantsOn(lake: string, id: string): string[] {
  return inCatalog(
    lake,
    `SELECT principal || ' ' || action FROM grants WHERE catalog = 'sample' AND securable = '${id}' ORDER BY 1`,
  );
}

journey(
  "the sample is upgraded around a blocked view, whose cause is fixed for a second run, and is then reverted",
  async ({ launch, desktop, root, cli }) => {
    const lake = crawled(cli, root);
    const before = withoutCatalog(fingerprint(lake));
    const app = await launch();
    await clicks(app, "Upgrade", "Run the checks");
    await app.sees("Ready 71 Blocked 10");
    await app.sees(
      /legacy.all_orders It waits for legacy.orders_2019/,
      "[aria-label='Waits for what it uses']",
    );
    await app.type("Account name of payroll", "hr-payroll");
    await app.press("Enter");
    await app.sees("Groups 1 mapped");

    await clicks(app, "Review plan", "Dependencies", "legacy.all_orders: Blocked", "Show its plan");
    await app.sees(/legacy.all_orders.*It is not known where \/mnt\/legacy leads/, "article");
    await app.type(FIND_TASK, "big_spenders");
    await app.sees(
      /SQL before.*FROM big_orders o.*SQL after.*FROM `sample`.`sales`.`big_orders` o/,
      "article",
    );
    await clicks(app, "Dry run", "Back to the plan", "Continue");
    expect(unityObjects(lake)).toEqual([]);
    await app.type("Stop time", "soon");
    await app.sees("soon", "[role=status].tone-failed");
    expect(await app.isEnabled("Upgrade 71 objects")).toBe(false);
    await app.type("Stop time", "+90m");
    await clicks(app, "Upgrade 71 objects", "History", "71 of 81 objects upgraded");
    await app.sees("71 upgraded, 10 blocked", ".headline .warning");
    expect(unityObjects(lake)).toHaveLength(71);
    expect(unityObjects(lake)).not.toContain("sample.legacy.all_orders");

    await clicks(app, "See the blockers", "Import mounts…");
    await answerFileDialog(desktop, "Import mounts", join(lake, "mounts.csv"));
    await app.sees("Ready 3 Blocked 7 Upgraded before 71");
    await app.choose("Storage credential", "Create with");
    await app.click("Accept wider access to hr.salaries");
    await app.sees("Ready 6 Blocked 4");
    await app.click("Review plan");
    await app.sees(/--create-locations.*--accept table:hr.salaries/);
    await clicks(app, "Continue", "Upgrade 6 objects", "Go on to Verify");
    await app.sees(/77 of 82 objects upgraded.*77 of 77 verified/);
    expect(definitionOf(lake, "legacy", "all_orders")).toMatch(
      /FROM `sample`.`legacy`.`orders_2019`.*FROM `sample`.`legacy`.`orders_2020`/,
    );
    expect(grantsOn(lake, "table:hr.salaries")).toContain("hr-payroll SELECT");

    await app.click("Revert…");
    await app.sees("Left out: 25 blocked");
    await clicks(app, "Delete the managed copies", "Continue");
    expect(await app.isEnabled("Revert 77 objects")).toBe(false);
    await app.type("This deletes data for good", "77 objects");
    await app.click("Revert 77 objects");
    await app.sees("77 objects reverted", ".headline .done");
    await app.click("Done");
    await app.sees("0 of 82 objects upgraded");
    expect(unityObjects(lake)).toEqual([]);
    expect(inCatalog(lake, "SELECT name FROM objects WHERE definition LIKE '%upgraded_to%'")).toEqual([]);
    expect(withoutCatalog(fingerprint(lake))).toEqual(before);
  },
);

journey(
  "a selection goes with what its view needs, is synced again after a drift, and is converted to Delta",
  async ({ launch, desktop, root, cli }) => {
    const lake = crawled(cli, root);
    const source = join(lake, "dbfs/user/hive/warehouse/finance.db/cost_centres");
    const extra = join(source, "extra.parquet");
    copyFileSync(join(source, readdirSync(source)[0] ?? ""), extra);
    cli("crawl");
    const storage = join(root, "storage.csv");
    writeFileSync(storage, "principal,identity,url,access\nana,etl,dbfs:/,read\nbo,etl,dbfs:/,read\n");
    const app = await launch();
    await app.click("Inventory");
    await app.type(FIND_OBJECT, "cost_centres");
    await app.click("Select finance.cost_centres");
    await app.type(FIND_OBJECT, "big_orders");
    await clicks(app, "Select sales.big_orders", "Upgrade…");
    await app.sees("Ready 1 Blocked 1");
    await clicks(app, "Back", "With all that their views need", "Run the checks");
    await app.sees("Ready 3 Blocked 0");
    await app.click("Import storage access…");
    await answerFileDialog(desktop, "Import storage access", storage);
    await clicks(app, "Dismiss", "Apply the grants proposed for ana", "Review plan", "Save plan…");
    await answerFileDialog(desktop, "Save the plan", join(root, "plan.json"));

    await clicks(app, "Dismiss", "Convert", "Open plan…");
    await answerFileDialog(desktop, "Open a saved plan", join(root, "plan.json"));
    await clicks(app, "Continue", "Upgrade 3 objects");
    await app.sees("3 objects upgraded", ".headline .done");
    expect(unityObjects(lake)).toEqual([
      "sample.finance.cost_centres",
      "sample.sales.big_orders",
      "sample.sales.orders",
    ]);
    expect(grantsOn(lake, "table:finance.cost_centres")).toContain("ana SELECT");
    expect(grantsOn(lake, "table:finance.cost_centres")).not.toContain("bo SELECT");

    rmSync(extra);
    await clicks(
      app,
      "Done",
      "Upgrade",
      "Step 5: Verify",
      "Verify again…",
      "Compare checksums",
      "Verify 3 objects",
    );
    await app.sees("1 drifted, 2 verified");
    await clicks(app, "Done", "Sync again…");
    await app.sees("Ready 0 Blocked 1");
    await clicks(app, "Replace copies that have more rows", "Review plan", "Continue");
    await app.type("This deletes data for good", "finance.cost_centres");
    await app.click("Upgrade 1 object");
    await app.sees("1 object upgraded", ".headline .done");
    await app.clickRow("finance.cost_centres");
    await app.sees("Rows 25", "article");
    await app.click("Go on to Verify");
    await app.sees("3 of 3 verified");

    await clicks(app, "Convert 1 to Delta…", "Verify every row");
    await confirm(app);
    await app.sees(/1 table converted and verified.*Rows checksummed/);
    expect(existsSync(join(lake, "sales/orders/_delta_log"))).toBe(true);
    expect(definitionOf(lake, "sales", "orders")).toMatch(/^DELTA/);
    await app.click("Upgrade");
    await app.sees("3 of 3 verified");
    expect(await app.text()).not.toContain("not in Delta");
  },
);

journey(
  "a table gets an alias, a schema is moved and moved back, and one table is reverted",
  async ({ launch, root, cli }) => {
    const lake = crawled(cli, root);
    cli("upgrade", "hr.headcount", "--with-dependencies", "--yes");
    const upgraded = ["sample.hr.employees", "sample.hr.headcount"];
    const app = await launch();
    await clicks(app, "Upgrade", "Move or alias", "Move tables and views…");
    await app.choose("From schema", "sample.hr");
    await app.type("To schema", "sample.people");
    await clicks(app, "Review plan", "Dry run", "Back to the plan", "Continue", "Move 2 objects");
    await app.sees("2 objects moved", ".headline .done");
    expect(unityObjects(lake)).toEqual(["sample.people.employees", "sample.people.headcount"]);
    expect(definitionOf(lake, "people", "headcount")).toContain("`sample`.`people`.`employees`");

    await clicks(app, "Done", "History");
    await app.choose("Status", "Moved");
    await app.clickRow("sample.hr.employees");
    await clicks(app, "Undo whole operation…", "Continue", "Move 2 objects", "Done");
    expect(unityObjects(lake)).toEqual(upgraded);

    await clicks(app, "Upgrade", "Move or alias", "Create aliases…");
    await app.choose("From schema", "sample.hr");
    await app.choose("Existing schemas", "sample.people");
    await clicks(app, "Select employees", "Review plan", "Continue", "Alias 1 object");
    await app.sees("1 object aliased", ".headline .done");
    expect(definitionOf(lake, "people", "employees")).toMatch(
      /SELECT \* FROM .?sample.?\..?hr.?\..?employees/,
    );

    await clicks(app, "Done", "Inventory");
    await app.type(FIND_OBJECT, "headcount");
    await app.clickRow("hr.headcount");
    await app.sees("Upgrade Verified", "[aria-label=Object]");
    await clicks(app, "Revert…", "Continue", "Revert 1 object", "Done");
    await app.sees("Ready", "[aria-label=Object] header");
    expect(unityObjects(lake)).toEqual(["sample.hr.employees", "sample.people.employees"]);
  },
);

journey(
  "a held view gets other SQL, groups are imported, and a move and an undo ask for their consents",
  async ({ launch, desktop, root, cli }) => {
    const lake = crawled(cli, root);
    writeFileSync(join(root, "groups.csv"), "workspace_group,account_group\nanalysts,bi\n");
    const app = await launch();
    await clicks(app, "Upgrade", "Run the checks", "Supply the SQL of legacy.all_orders");
    await app.type("Query", "SELECT order_id, amount FROM sales.orders");
    await app.click("Use this query");
    await app.sees("Ready 72 Blocked 9");
    await app.click("Import groups…");
    await answerFileDialog(desktop, "Import groups", join(root, "groups.csv"));
    await app.sees("Groups 1 mapped");
    await clicks(app, "Dismiss", "Grant BROWSE", "Review plan", "Continue", "Upgrade 72 objects");
    await app.sees("72 upgraded, 9 blocked");
    expect(definitionOf(lake, "legacy", "all_orders")).toContain("FROM `sample`.`sales`.`orders`");
    expect(grantsOn(lake, "catalog")).toContain("bi BROWSE");

    await clicks(app, "Go on to Verify", "Move or alias", "Move tables and views…");
    await app.choose("From schema", "sample.hr");
    await app.type("To schema", "sample.web");
    await clicks(app, "Select courses", "Review plan");
    await app.sees(/Blocked.*bi/, "article");
    await clicks(app, "Accept wider access", "Continue", "Move 1 object");
    await app.sees("1 object moved");
    expect(unityObjects(lake)).toContain("sample.web.courses");

    await clicks(app, "Done", "History");
    await app.choose("Status", "Upgraded");
    await app.type("Find by table", "web.clicks");
    await app.clickRow("web.clicks");
    await clicks(app, "Revert…", "Delete the managed copies", "Continue");
    await app.type("This deletes data for good", "web.clicks");
    await app.click("Revert 1 object");
    await app.sees("1 object reverted");
    expect(unityObjects(lake)).not.toContain("sample.web.clicks");
  },
);

journey("an upgrade that was killed is announced and resumed", async ({ launch, desktop, root, cli }) => {
  const lake = crawled(cli, root);
  // It is killed in its first step, which cannot end while the catalog is held.
  const release = await holdCatalog(lake, "writers");
  const doomed = spawn(builtBinary("LAKESHIFT_BIN"), ["upgrade", "--yes"], {
    env: desktop.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let progress = "";
  doomed.stderr.on("data", (more) => (progress += more).includes("[1/") && doomed.kill("SIGKILL"));
  await once(doomed, "exit");
  await release();
  expect(unityObjects(lake)).toEqual([]);
  const app = await launch();

  await app.sees(/An operation was interrupted.*Upgrade, started.*and \d+ more/);
  await app.click("Review in History");
  await app.type("Find by table", "web.visits");
  await app.clickRow("web.visits");
  await app.click("Resume…");
  await app.sees(/Resume \d+ objects/);
  await app.click(/Resume \d+ objects/.exec(await app.text())?.[0] ?? "");

  await app.sees("71 upgraded, 10 blocked");
  expect(unityObjects(lake)).toHaveLength(71);
});
