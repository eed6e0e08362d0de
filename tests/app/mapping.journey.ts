import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import type { App } from "./support/app";
import type { Desktop } from "./support/desktop";
import { answerFileDialog } from "./support/fileDialog";
import { journey as anyJourney } from "./support/journey";
import { Sheet } from "./support/mappingSheet";

const UCX_HEADER = "workspace_name,catalog_name,src_schema,dst_schema,src_table,dst_table";

const journey = anyJourney.extend<{ sample: string; saved: () => string[] }>({
  /** The sample's folder. It is the only connection, and has not been crawled. */
  sample: async ({ root, cli }, use) => {
    cli("demo", join(root, "sample"));
    await use(join(root, "sample"));
  },
  /** The lines of the saved mapping, as the command line exports it. */
  saved: ({ root, cli }, use) =>
    use(() => {
      cli("mapping", "export", join(root, "saved.csv"));
      return linesOf(join(root, "saved.csv"));
    }),
});

function linesOf(file: string): string[] {
  return readFileSync(file, "utf8").trimEnd().split("\r\n");
}

async function openMapping(app: App, desktop: Desktop): Promise<Sheet> {
  await app.click("Mapping");
  const sheet = new Sheet(app, desktop);
  await sheet.isAtRest();
  return sheet;
}

async function save(app: App): Promise<void> {
  await app.press("Control", "s");
  await app.sees("Saved No unsaved changes", "main footer");
}

async function importFile(app: App, desktop: Desktop, file: string): Promise<void> {
  await app.click("Import");
  await app.click("A CSV or Excel file…");
  await answerFileDialog(desktop, "Import a mapping", file);
}

journey(
  "a crawled estate is edited like a spreadsheet, and exported",
  async ({ sample, launch, desktop, saved }) => {
    const app = await launch();
    await app.click("Mapping");
    await app.sees("Not crawled yet");
    await app.click("Go to the Inventory");
    await app.click("Crawl the metastore");
    await app.sees("Crawled");
    const sheet = await openMapping(app, desktop);

    await app.choose("Source schema", "hr");
    await sheet.holds(
      "Source table",
      "courses",
      "employees",
      "headcount",
      "hours_worked",
      "leave",
      "openings",
    );
    await sheet.click(1, "Target catalog");
    // Enter goes on under the cell in which the Tabs began.
    await sheet.type("people\tlearning\npeople\tstaff\n");
    await sheet.holds("Target schema", "learning", "staff", "hr");
    await sheet.isAt("Target catalog of hr.headcount");

    await sheet.type("peo");
    await app.sees("people", "[role=listbox]");
    await app.pressInTurn("ArrowDown", "Enter");
    await sheet.holds("Target catalog", "people", "people", "people", "sample");
    await app.press("Control", "d");
    await sheet.holds("Target catalog", "people", "people", "people", "people", "sample");
    await sheet.dragFillHandleTo(6, "Target catalog");
    await app.sees("Fill: 2 rows changed");
    await app.press("Control", "z");
    await sheet.holds("Target catalog", "people", "people", "people", "people", "sample", "sample");
    await app.press("Control", "y");
    await app.sees("Redone: Fill");

    // Excel ends its last row with a line break, which must leave the row below alone.
    await sheet.click(5, "Target table");
    await sheet.type("absences\n");
    await sheet.click(3, "Target schema");
    await sheet.paste('reports\t"Head_Count"\r\nreports\thours\r\n');
    await sheet.holds("Target table", "courses", "employees", "head_count", "hours", "absences");
    await app.sees("2 rows × 2 columns");
    await app.press("Control", "x");
    await expect.poll(() => sheet.clipboard()).toMatch(/^reports\thead_count\r?\nreports\thours\s*$/);
    await sheet.holds("Target table", "courses", "employees", "headcount", "hours_worked");
    await app.press("Control", "v");
    await sheet.holds("Target schema", "learning", "staff", "reports", "reports", "hr");

    await sheet.click(6, "Target table");
    await sheet.type("absences");
    await app.sees("hr.leave", ".cell-hints [role=alert]");
    await app.press("Enter");
    await app.sees("2 errors");
    await app.press("F8");
    await sheet.isAt("Target table of hr.leave");
    await app.sees("hr.openings", "[aria-label='Active cell']");
    await app.press("F2");
    await sheet.type("_taken\n");
    await app.sees("No problems");
    await app.press("Delete");
    await sheet.holds(
      "Target table",
      "courses",
      "employees",
      "head_count",
      "hours",
      "absences_taken",
      "openings",
    );

    const file = join(sample, "exported.csv");
    await app.click("Export");
    await app.click("A row per table, as UCX has it…");
    await answerFileDialog(desktop, "Export the mapping", file);
    await app.sees("Exported 79 rows");
    expect(linesOf(file)[0]).toBe(UCX_HEADER);
    expect(
      linesOf(file)
        .filter((line) => !line.startsWith("sample,sample,"))
        .slice(1),
    ).toEqual([
      "sample,people,hr,learning,courses,courses",
      "sample,people,hr,staff,employees,employees",
      "sample,people,hr,reports,headcount,head_count",
      "sample,people,hr,reports,hours_worked,hours",
      "sample,people,hr,hr,leave,absences_taken",
      "sample,people,hr,hr,openings,openings",
    ]);
    expect(saved()).toContain("sample,sample,hr,hr,courses,courses");
    await save(app);
    expect(saved()).toEqual(linesOf(file));
  },
);

journey(
  "many rows change at once, and unsaved edits survive a restart",
  async ({ sample, cli, launch, desktop, saved }) => {
    cli("crawl", "--connection", basename(sample));
    let app = await launch();
    let sheet = await openMapping(app, desktop);

    await app.click("Defaults…");
    await app.type("Prefix", "Acme Ltd");
    await app.sees("A table goes to acme_ltd_sample.schema.table");
    await app.click("Apply");
    await sheet.holds("Target catalog", "acme_ltd_sample");

    await app.type("Find rows", "legacy.orders");
    await sheet.holds("Source table", "orders_2019", "orders_2020");
    await app.press("Control", "h");
    await app.type("Find", "ORDERS_");
    await app.type("Replace with", "archive_");
    await app.sees(
      "legacy.orders_2019 acme_ltd_sample.legacy.orders_2019 acme_ltd_sample.legacy.archive_2019",
    );
    await app.click("Replace in 2 rows");
    await sheet.holds("Target table", "archive_2019", "archive_2020");

    await app.type("Find rows", "web.visits");
    await sheet.holds("Source table", "visits", "visits_by_medium");
    await app.click("Bulk edit…");
    await app.click("Skip");
    await app.click("Skip 2 rows");
    await sheet.holds("Skip", "true", "true");

    // The list leads to a problem on the other sheet, past the search.
    await app.type("Find rows", "");
    await app.click("Schemas");
    await sheet.holds("Source schema", "finance", "hr");
    await sheet.click(2, "Target catalog");
    await sheet.type("human resources\n");
    await app.click("Tables");
    await app.type("Find rows", "no such table");
    await app.sees("No rows match");
    await app.click("Problem list");
    await app.clickRow("hr");
    await sheet.isAt("Target catalog of hr");
    await sheet.type("people\n");
    await app.sees("The mapping has no problems.");
    await app.sees("6 unsaved changes");

    app = await launch();
    sheet = await openMapping(app, desktop);
    await app.click("Edited 4");
    await sheet.holds("Target table", "archive_2019", "archive_2020", "visits", "visits_by_medium");
    await app.click("Discard");
    await sheet.holds("Target table", "orders_2019", "orders_2020");
    await app.press("Control", "z");
    await app.sees("6 unsaved changes");
    await save(app);
    expect(saved().filter((line) => /archive|,true|employees/.test(line))).toEqual([
      "sample,people,hr,hr,employees,employees,",
      "sample,acme_ltd_sample,legacy,legacy,orders_2019,archive_2019,",
      "sample,acme_ltd_sample,legacy,legacy,orders_2020,archive_2020,",
      "sample,acme_ltd_sample,web,web,visits,visits,true",
      "sample,acme_ltd_sample,web,web,visits_by_medium,visits_by_medium,true",
    ]);
  },
);

journey(
  "a file is shown before it is imported, and an upload merges a colleague's changes",
  async ({ sample, root, cli, launch, desktop, saved }) => {
    cli("crawl", "--quick");
    const app = await launch();
    const sheet = await openMapping(app, desktop);
    const file = join(root, "theirs.csv");
    const rows = ["w,main,hr,hr,leave,leave", "w,main,hr,hr,shifts,shifts", "w,main,hr,hr,courses,<b>x</b>"];

    writeFileSync(file, [UCX_HEADER, rows[0], "w,other,hr,hr,leave,leave"].join("\n"));
    await importFile(app, desktop, file);
    await app.sees(/This file cannot be imported.* Line 3 /);
    expect(await app.isEnabled("Import")).toBe(false);
    await app.click("Cancel");
    await app.sees("No unsaved changes");

    writeFileSync(file, [UCX_HEADER, ...rows].join("\n"));
    await importFile(app, desktop, file);
    await app.sees("hr.leave sample.hr.leave main.hr.leave");
    await app.sees("Line 4 ");
    await app.sees("sales.orders sample.sales.orders Not mapped");
    await app.click("Import");
    await sheet.holds("Target table", "leave", "shifts", "<b>x</b>", "");
    await app.sees("Unmapped 76");
    await sheet.click(3, "Target table");
    await app.press("Delete");

    async function startUpload(): Promise<void> {
      await app.click("Export");
      await app.click("Upload to the workspace…");
      await app.click("Save and continue");
    }
    const shared = join(sample, "mapping.csv");
    await startUpload();
    await app.sees("Going to the workspace 3 added");
    await app.click("Upload");
    await app.sees("Uploaded to");
    expect(linesOf(shared)).toEqual([UCX_HEADER, rows[0], rows[1], "w,main,hr,hr,courses,courses"]);

    const colleagues = [
      UCX_HEADER,
      "w,main,hr,hr,leave,time_off",
      "w,main,hr,hr,shifts,rota",
      linesOf(shared)[3],
    ];
    writeFileSync(shared, colleagues.join("\n"));
    await sheet.click(2, "Target table");
    await sheet.type("roster\ntraining\n");
    await startUpload();
    await app.sees("hr.shifts main.hr.roster main.hr.rota", "[aria-label=Conflicts]");
    await app.sees("hr.leave main.hr.leave main.hr.time_off", "[aria-label='Coming from colleagues']");
    expect(await app.isEnabled("Upload")).toBe(false);
    await app.click("Keep mine for hr.shifts");
    await app.sees("Going to the workspace 2 changed");
    await app.click("Upload");

    await sheet.holds("Target table", "time_off", "roster", "training");
    expect(linesOf(shared).slice(1)).toEqual([
      "w,main,hr,hr,leave,time_off",
      "w,main,hr,hr,shifts,roster",
      "w,main,hr,hr,courses,training",
    ]);
    expect(saved()).toEqual(linesOf(shared));

    // A change from the command line is noticed on the way back, and the cursor is where it was.
    await sheet.click(2, "Target schema");
    await app.click("History");
    cli("skip", "hr.leave");
    await app.click("Mapping");
    await sheet.holds("Skip", "true", "");
    await sheet.isAt("Target schema of hr.shifts");
  },
);

journey(
  "the workspace's file is downloaded, and rows that it left out are added in bulk",
  async ({ sample, cli, launch, desktop, saved }) => {
    cli("crawl", "--quick");
    const rows = ["w,main,hr,people,leave,leave,true", "w,main,hr,people,shifts,shifts,"];
    writeFileSync(join(sample, "mapping.csv"), [`${UCX_HEADER},skip`, ...rows].join("\r\n"));
    const app = await launch();
    const sheet = await openMapping(app, desktop);
    async function inBulk(search: string, tables: string[], change: string, submit: string): Promise<void> {
      await app.type("Find rows", search);
      await sheet.holds("Source table", ...tables);
      await app.click("Bulk edit…");
      await app.click(change);
      await app.click(submit);
    }

    await app.click("Import");
    await app.click("Download from the workspace…");
    await app.sees("hr.leave sample.hr.leave main.people.leave, skip");
    await app.click("Import");
    await sheet.holds("Skip", "true", "");
    await inBulk("hr.h", ["headcount", "hours_worked"], "Add to the mapping", "Add 2 rows");
    await sheet.holds("Target schema", "people", "people");
    await inBulk("hr.leave", ["leave"], "Unskip", "Unskip 1 row");
    await sheet.holds("Skip", "false");
    await inBulk("hr.shifts", ["shifts"], "Remove from the mapping", "Remove 1 row");
    await sheet.holds("Target table", "");
    await save(app);

    expect(saved().slice(1)).toEqual([
      "w,main,hr,people,leave,leave,false",
      "w,main,hr,people,headcount,headcount,",
      "w,main,hr,people,hours_worked,hours_worked,",
    ]);
  },
);
