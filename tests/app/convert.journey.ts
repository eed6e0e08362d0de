import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { HistoryPage } from "../../ui/src/api/types";
import { fingerprint, FIRST_FILE, withoutCatalog } from "./support/files";
import { journey } from "./support/journey";
import { confirm, openFolder, review } from "./support/steps";

const FIRST_COMMIT = "_delta_log/00000000000000000000.json";

journey("a first run converts a table, finds it in History and undoes it", async ({ app, lake, cli }) => {
  const before = fingerprint(lake);
  await app.sees("Welcome to Lakeshift");
  await openFolder(app, lake);
  await review(app, "sales.orders");
  await app.sees("Metadata only");
  await app.sees("How to undo");
  expect(fingerprint(lake)).toEqual(before);

  await app.type("Ticket or note (optional)", "LAKE-7");
  await confirm(app);
  await app.sees("1 table converted and verified");
  await app.sees("Rows 35,000 Files 14", "[aria-label=Verification]");
  expect(existsSync(join(lake, "sales/orders", FIRST_COMMIT))).toBe(true);

  await app.click("History");
  await app.clickRow("sales.orders");
  await app.sees("LAKE-7", "[aria-label=Run]");
  await app.click("Undo…");
  await app.sees("Undo the conversion of sales.orders?");
  await app.click("Undo 1 table");
  await app.sees("1 table restored");
  await app.click("Done");

  await app.sees(/Restored.*Undone/, "[role=grid]");
  expect(withoutCatalog(fingerprint(lake))).toEqual(withoutCatalog(before));
  expect(cli<HistoryPage>("history").rows.map((run) => run.outcome)).toEqual(["restored", "converted"]);
});

journey("on the sample, a review's remedies change what runs", async ({ app, root }) => {
  const sample = join(root, "sample");
  await app.type("Sample folder", sample);
  await app.click("Create sample");
  await app.sees("Not crawled yet");
  await app.click("Convert");
  await review(app, "finance.exchange_rates", "web.clicks");
  const before = fingerprint(sample);
  await app.sees("Refused until you accept what is lost");
  await app.sees("Left out: 1 refused");

  await app.click("Dry run");
  await app.sees("Dry run: no table was changed 1 would run, 1 refused.");
  expect(fingerprint(sample)).toEqual(before);

  await app.click("Back to the plan");
  await app.click("Accept the loss");
  await app.sees("Tables ready 2 of 2");
  await app.clickRow("finance.exchange_rates");
  await app.choose("Type of year", "short");
  await app.click("Back");
  await app.click("Review plan");
  await confirm(app, "2 tables");

  await app.sees("2 tables converted and verified");
  expect(readFileSync(join(sample, "finance/exchange_rates", FIRST_COMMIT), "utf8")).toMatch(
    /year\W+type\W+short/,
  );
  expect(existsSync(join(sample, "web/clicks", FIRST_COMMIT))).toBe(true);

  await app.click("Undo whole operation…");
  await app.click("Undo 2 tables");
  await app.sees("2 tables restored");
  expect(withoutCatalog(fingerprint(sample))).toEqual(withoutCatalog(before));
});

journey(
  "partition folders without a key are refused until their columns are named",
  async ({ app, lake }) => {
    const table = join(lake, "visits");
    mkdirSync(join(table, "2025"), { recursive: true });
    renameSync(join(lake, "sales/customers"), join(table, "2025/12"));
    await openFolder(app, lake);
    await review(app, "visits");
    await app.sees("Tables ready 0 of 1");

    await app.click("Add a level");
    await app.type("Name of level 1", "year");
    await app.type("Name of level 2", "month");
    await app.press("Enter");
    await app.sees("Partitioned by year, month");
    await app.choose("Type of month", "date");
    await app.sees("Tables ready 0 of 1");
    await app.choose("Type of month", "int");
    await confirm(app);

    await app.sees("1 table converted and verified");
    expect(readFileSync(join(table, FIRST_COMMIT), "utf8")).toMatch(/month\W+type\W+integer/);
  },
);

journey("a cutover without a backup needs the table's name typed", async ({ app, lake }) => {
  await openFolder(app, lake);
  await review(app, "sales.returns");
  await app.sees("Uniform");
  await app.click("Cut over to Iceberg");
  await app.sees("Metadata only");
  await app.click("Keep no backup");
  await app.click("Continue");

  await app.type("This deletes data for good", "sales.return");
  expect(await app.isEnabled("Convert 1 table")).toBe(false);
  await app.press("s");
  await app.click("Convert 1 table");

  await app.sees(".metadata.json", "[aria-label=Verification]");
  await app.sees("can no longer be undone");
  expect(existsSync(join(lake, "sales/returns", FIRST_COMMIT))).toBe(false);

  await app.click("Copy the metadata location");
  await app.click("Convert more tables");
  await app.click("Find tables");
  await app.press("Control", "v");
  await expect.poll(async () => existsSync(await app.browser.$("[role=searchbox]").getValue())).toBe(true);
});

journey("a table that changes after its review is skipped, and the batch says so", async ({ app, lake }) => {
  await openFolder(app, lake);
  await review(app, "sales.customers", "sales.orders");
  rmSync(join(lake, "sales/orders/order_date=2025-01-01"), { recursive: true });

  await confirm(app, "2 tables");
  await app.sees("1 of 2 tables converted 1 converted, 1 stale.", ".notice.warning");

  await app.click("Review the 1 table left");
  await app.sees("Tables ready 1 of 1 Rows 32,500");
});

journey("the keyboard alone converts a table", async ({ app, lake }) => {
  await app.sees("Welcome to Lakeshift");
  await app.pressInTurn(...lake, "Enter");
  await app.sees("sales.orders");

  await app.press("Control", "f");
  await app.pressInTurn(..."sales", "ArrowDown", "ArrowDown", "ArrowUp", "Space");
  await app.press("Control", "Enter");
  await app.sees("Tables ready 1 of 1");
  await app.press("Control", "Enter");
  await app.sees("Convert sales.customers?");

  await app.press("Enter");
  await app.tabTo("Convert 1 table");
  await app.press("Enter");
  await app.sees("1 table converted and verified");

  for (const command of ["dark", "history"]) {
    await app.press("Control", "k");
    await app.sees("Go to Convert");
    await app.pressInTurn(...command);
    await app.sees(new RegExp(command, "i"), "[role=menuitem][data-focused]");
    await app.press("Enter");
    await app.sees("Commands");
  }
  await app.tabTo("Runs");
  await app.press("Enter");
  await app.sees("Reopened and verified", "[aria-label=Run]");
  expect(await app.browser.$("html").getAttribute("data-theme")).toBe("dark");

  await app.tabTo("Undo…");
  await app.press("Enter");
  await app.sees("Undo the conversion of sales.customers?");
  await app.press("Escape");
  await app.hasFocus("Undo…");
  await app.press("Escape");
  await app.hasFocus("Runs");
});

journey("small files are merged on the way to Iceberg's version 3", async ({ app, lake }) => {
  await openFolder(app, lake);
  await app.choose("Convert sales.customers to", "Iceberg");
  await review(app);
  await app.click("Merge small files");
  await app.sees("2 small files become 1.");
  await app.click("Iceberg version 3");
  await app.sees("The result has format version 3");
  await confirm(app);
  await app.sees("1 table converted");

  const metadata = JSON.parse(readFileSync(join(lake, "sales/customers/metadata/v1.metadata.json"), "utf8"));
  expect([metadata["format-version"], metadata.snapshots[0].summary["total-data-files"]]).toEqual([3, "1"]);
});

journey(
  "a record key that repeats is corrected, and the Hudi table says how to write on",
  async ({ app, lake }) => {
    await openFolder(app, lake);
    await app.choose("Convert sales.orders to", "Hudi");
    await review(app);
    await app.sees('"bulk_insert"', ".writer-options");
    await app.click("Native, with a record key");
    await app.choose("Key column 1", "channel");
    await app.sees("in more than one row", ".notice.warning");
    expect(await app.isEnabled("Continue")).toBe(false);

    await app.click("Back");
    await app.click("Review plan");
    await app.choose("Add a column to the key", "order_id");
    await app.sees("Tables ready 1 of 1");
    await app.click("Remove channel from the key");
    await app.choose("Ordering field", "placed_at");
    await confirm(app);

    await app.sees("1 table converted and verified");
    expect(readFileSync(join(lake, "sales/orders/.hoodie/hoodie.properties"), "utf8")).toMatch(
      /^hoodie.table.recordkey.fields=order_id$/m,
    );
    await app.click("History");
    await app.clickRow("sales.orders");
    await app.sees('.option("hoodie.datasource.write.precombine.field", "placed_at")', "[aria-label=Run]");
    await app.click("Copy the writer options");
    await app.click("Operation id");
    await app.press("Control", "v");
    await expect
      .poll(() => app.browser.$("[aria-label='Operation id']").getValue())
      .toContain('.option("hoodie.datasource.write.recordkey.field", "order_id")');
  },
);

/** Commits a copy of a Delta table's first file, as its own writer would. */
function appendToDelta(table: string): void {
  const actions = readFileSync(join(table, FIRST_COMMIT), "utf8").trim().split("\n");
  const { add } = actions.map((line) => JSON.parse(line)).find((action) => action.add);
  copyFileSync(join(table, add.path), join(table, "later.parquet"));
  const version = readdirSync(join(table, "_delta_log")).filter((name) => name.endsWith(".json")).length;
  const commit = join(table, "_delta_log", `${String(version).padStart(20, "0")}.json`);
  writeFileSync(commit, JSON.stringify({ add: { ...add, path: "later.parquet" } }));
}

journey("tables that lag behind their old writers are marked, and refreshed", async ({ app, lake, cli }) => {
  const [returns, customers] = [join(lake, "sales/returns"), join(lake, "sales/customers")];
  cli("convert", returns, "--to", "iceberg", "--yes");
  cli("convert", customers, "--to", "delta", "--yes");
  appendToDelta(returns);
  copyFileSync(join(customers, FIRST_FILE), join(customers, "later.parquet"));

  await openFolder(app, lake);
  await app.type("Find tables", "sales.");
  await app.sees(/sales.customers New files.*sales.returns Iceberg is stale/, "[role=grid]");
  await app.sees("A Delta VACUUM can remove the Iceberg metadata");
  await app.click("Refresh 2 tables…");
  await app.sees("Appended: 4,000 rows in 1 file");
  await app.clickRow("sales.returns");
  await app.sees("The Iceberg metadata catches up");
  expect(await app.text(".detail")).not.toMatch(/Cut over|Rewrite all files|Merge small files/);
  await app.click("Continue");
  await app.sees("Refresh 2 tables?");
  await app.click("Refresh 2 tables");

  await app.sees("2 tables refreshed and verified");
  await app.clickRow("sales.returns");
  await app.sees("Rows 3,600", "[aria-label=Verification]");
  await app.click("Back to the tables");
  await app.type("Find tables", "sales.");
  await app.sees(/sales.customers Delta.*sales.returns Delta/, "[role=grid]");
  await app.click("History");
  await app.sees("sales.returns Refreshed Refresh", "[role=grid]");
  await app.clickRow("sales.customers");
  await app.click("Undo…");
  await app.sees("Undo the refresh of sales.customers?");
});
