import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { InventoryPage, ObjectDetail } from "../../ui/src/api/types";
import type { App } from "./support/app";
import { answerFileDialog } from "./support/fileDialog";
import { fingerprint } from "./support/files";
import { journey } from "./support/journey";
import { openFolder } from "./support/steps";

const SEARCH = "Find by name or location";
const PANEL = "[aria-label=Object]";
const MARKER = "databricks.labs.ucx.skip";

async function lists(app: App, ...names: string[]): Promise<void> {
  const drawn = () =>
    app.browser.execute(() => [...document.querySelectorAll(".object-name")].map((name) => name.textContent));
  await expect.poll(drawn).toEqual(names);
}

async function crawlSample(app: App, lake: string): Promise<void> {
  await openFolder(app, lake);
  await app.sees("sales.orders");
  await app.click("Inventory");
  await app.click("Crawl the metastore");
  await app.sees("Crawled just now");
}

async function filter(app: App, facet: string, value: string): Promise<void> {
  await app.click(facet);
  await app.click(value);
  await app.press("Escape");
}

journey(
  "the sample is crawled, searched, skipped in part and exported",
  async ({ app, desktop, root, lake, cli }) => {
    const before = fingerprint(lake);
    await crawlSample(app, lake);
    await app.sees("7 schemas 55 tables 24 views 3 functions");
    expect(fingerprint(lake)).toEqual(before);

    await app.click("Blocked 10");
    await app.click("Blocker");
    await app.sees("Unknown mount 2 No external location 2");
    await app.click("No external location");
    await app.press("Escape");
    await app.click("Sort by size");
    await lists(app, "sales.partner_orders", "supply.partner_stock");
    await app.click("Sort by size");
    await lists(app, "supply.partner_stock", "sales.partner_orders");
    await app.type(SEARCH, "nothing");
    await app.click("Show all objects");
    await app.sees("Select all 89");

    await app.press("Control", "f");
    await app.pressInTurn(..."salaries");
    await lists(app, "hr.salaries");
    await app.pressInTurn("ArrowDown", "Enter");
    await app.sees(/has no DENY.*Deep clone.*managers DENY SELECT.*From hr.*salary decimal/, PANEL);
    await app.tabTo("Edit in mapping");
    await app.press("Enter");
    await app.sees("Mapping", "h1");
    await expect.poll(() => app.browser.$("[role=searchbox]").getValue()).toBe("hr.salaries");
    await app.press("Control", "2");
    await app.click("Close the panel");

    await app.click("55 tables");
    await filter(app, "Schema", "supply");
    await app.click("Select all 9");
    await app.click("Select supply.forecasts");
    await app.click("Export");
    await app.click("8 objects as CSV…");
    await answerFileDialog(desktop, "Export inventory", join(root, "supply.csv"));
    await app.sees("Exported 8 objects");
    const exported = readFileSync(join(root, "supply.csv"), "utf8");
    expect(exported.trim().split("\n")).toHaveLength(9);
    expect(exported).not.toContain("forecasts");

    await app.click("Skip…");
    await app.click("Also write UCX’s skip marker");
    await app.click("Skip 8 objects");
    await app.sees("All 9 Ready 1 Skipped 8");
    cli("crawl");
    expect(cli<ObjectDetail>("inventory", "supply.products").object.properties[MARKER]).toBe("true");

    await app.clickRow("supply.products");
    await app.click("Unskip this table…");
    await app.sees("supply.products is still skipped");
    await app.click("Also clear UCX’s skip marker");
    await app.click("Unskip 1 object");
    await app.sees("All 9 Ready 2 Skipped 7");
  },
);

journey(
  "mounts unblock tables, and a second crawl shows what changed",
  async ({ app, desktop, root, lake, cli }) => {
    await crawlSample(app, lake);
    await app.type(SEARCH, "all_orders");
    await app.clickRow("legacy.all_orders");
    await app.sees("It waits for legacy.orders_2019", PANEL);
    await app.click("Open legacy.orders_2019");
    await app.sees(/It is not known where \/mnt\/legacy leads.*Size Unknown/, PANEL);
    await app.click("Open locations");
    await app.click("Paste mounts…");
    await app.type("Mounts", "no list");
    await app.click("Add mounts");
    await app.sees("The list holds no mount", "[role=alert]");
    await app.type(
      "Mounts",
      `[MountInfo(mountPoint='/mnt/legacy', source='file://${lake}/legacy', encryptionType='')]`,
    );
    await app.click("Add mounts");
    await app.click(`Find the 2 tables at file://${lake}/legacy/`);
    await lists(app, "legacy.orders_2019", "legacy.orders_2020");
    await app.sees("All 2 Ready 2");

    await app.click("Locations");
    await app.click("Forget imported…");
    await app.click("Forget");
    await app.sees("Mounts 1 unknown");
    writeFileSync(join(root, "mounts.csv"), "mountPoint,source\n/mnt/legacy,s3a://archive/legacy\n");
    await app.click("Import a file…");
    await answerFileDialog(desktop, "Import mounts", join(root, "mounts.csv"));
    await app.sees("External locations 2 of 9 missing");
    await app.click("Terraform…");
    await app.sees('"s3://archive/legacy"');
    const preview = await app.browser.execute(() => document.querySelector(".terraform")?.textContent);
    await app.click("Export .tf…");
    await answerFileDialog(desktop, "Export Terraform", join(root, "locations.tf"));
    await app.sees("Exported the Terraform");
    expect(readFileSync(join(root, "locations.tf"), "utf8")).toBe(preview);

    cli("convert", join(lake, "sales/orders"), "--to", "delta", "--yes");
    rmSync(join(lake, "finance/payments"), { recursive: true });
    await app.click("Inventory");
    await app.click("Crawl again…");
    await app.click("Start crawl");
    await app.sees("1 unreadable");
    // The link moves up when the progress above it goes.
    await expect.poll(() => app.text("[aria-label=Progress]")).toBe("");
    await app.click("1 unreadable");
    await lists(app, "finance.payments");
    await app.click("1 changed");
    await app.clickRow("sales.orders");
    await app.sees("Changed Format PARQUET DELTA", PANEL);

    mkdirSync(join(root, "plain"));
    await app.press("Control", "o");
    await openFolder(app, join(root, "plain"));
    await app.sees("No tables in this folder");
    await app.click("Inventory");
    await app.click("Crawl the metastore");
    await app.sees(/Nothing to crawl here.*has no catalog/);
  },
);

journey(
  "a workspace's filtered crawl is cancelled, resumed after a restart, and goes past a broken table",
  async ({ warehouse, desktop, launch, cli }) => {
    const team = warehouse.newHiveName();
    const [sales, web, scratch] = [`${team}_sales`, `${team}_web`, `${team}_tmp`];
    await warehouse.sql(
      ...[sales, web, scratch].map((schema) => `CREATE SCHEMA hive_metastore.${schema}`),
      ...[`${sales}.orders`, `${web}.clicks`, `${web}.broken`].map(
        (table) => `CREATE TABLE hive_metastore.${table} (id int) USING parquet`,
      ),
      `GRANT SELECT ON TABLE hive_metastore.${sales}.orders TO analysts`,
    );
    await warehouse.control("POST", "hive-tables/corrupt", { schema: web, table: "broken" });
    const cluster = await warehouse.newCluster({ data_security_mode: "LEGACY_PASSTHROUGH" });
    await warehouse.control("POST", "mounts", {
      user: warehouse.user,
      key: `/mnt/${team}`,
      source: `s3a://${team}`,
    });
    const held = await warehouse.hold(`SHOW TABLE.*${web}`);
    await desktop.startKeyring();

    let app = await launch();
    await app.click("Add a workspace…");
    await app.type("Name", "production");
    await app.type("Workspace URL", warehouse.address);
    await app.choose("Sign in with", "Personal access token");
    await app.type("Access token", warehouse.token);
    await app.type("All-purpose cluster id", cluster);
    await app.click("Save");
    await app.sees(`Cluster ${cluster}`);
    await app.choose("Default warehouse", "Shared");
    await app.sees("Running", "[aria-label='Warehouse state']");
    await app.click("Open inventory");
    await app.click("Choose schemas…");
    await app.type("Only these schemas", `${team}_*`);
    await app.type("Except these", "*_tmp");
    await app.click("Quick crawl");
    await app.click("Start crawl");
    await app.click("History");
    await app.click("Crawling · Listing schemas: 1 of 2 schemas");
    await lists(app, sales, `${sales}.orders`);
    await app.click("Cancel");
    await app.sees("The last crawl did not finish");
    await held.release();

    app = await launch();
    await app.click("Resume");
    await app.sees("Crawled just now");
    await app.sees("2 schemas 3 tables 1 cluster 1 unreadable");
    await app.click("1 unreadable");
    await app.clickRow(`${web}.broken`);
    await app.sees("It could not be read", PANEL);

    await app.click("3 tables");
    await app.clickRow(`${sales}.orders`);
    await app.sees(/Size Unknown.*Grants Unknown/, PANEL);
    await app.click(`Select ${sales}.orders`);
    await app.click("More actions");
    await app.click("Read grants and sizes");
    await app.sees("analysts SELECT", PANEL);
    await app.click("Skip…");
    await app.click("Also write UCX’s skip marker");
    await app.sees(/ALTER TABLE.*orders.*SET TBLPROPERTIES/);
    const properties = () => warehouse.sql(`SHOW TBLPROPERTIES hive_metastore.${sales}.orders`);
    expect(await properties()).not.toContainEqual([MARKER, "true"]);
    await app.click("Skip 1 object");
    await app.sees("Skipped 1 object");
    expect(await properties()).toContainEqual([MARKER, "true"]);
    expect(cli<InventoryPage>("inventory", "--status", "skipped").rows).toMatchObject([
      { name: `${sales}.orders` },
    ]);

    await app.click("Locations");
    await app.sees(new RegExp(`Crawled /mnt ?/${team} s3a:`));
  },
);
