import { join } from "node:path";
import { expect } from "vitest";
import { journey } from "./support/journey";
import { confirm, openFolder, review } from "./support/steps";
import { readDelta, writeSmallFiles, writeThreeCommits } from "./support/tables";

journey("a scan's small files are merged by a conversion, and the finding goes", async ({ app, root }) => {
  const events = join(root, "lake/events");
  writeSmallFiles(events);
  writeThreeCommits(join(root, "lake/cities"));
  await openFolder(app, join(root, "lake"));
  await app.sees("Partitioned by");
  await app.click("Health");
  await app.click("Scan");
  await app.sees(/events Warnings Parquet Small files.*cities Healthy/, "[role=grid]");

  await app.click("Dashboard");
  await app.sees("1 of 2 checked tables is healthy");
  await app.click("Small files: 1 table");
  await app.clickRow("events");
  await app.sees("24 of 24 files are under 32 MB");
  await app.click("Convert and merge small files…");
  await app.sees("events Merges small files", "[role=grid]");
  await app.choose("Convert events to", "Delta");
  await review(app);
  await app.sees(/Health Small files 24 of 24.*Merge small files is on/);
  await confirm(app);
  await app.sees("1 table converted and verified");
  expect(readDelta(events)).toEqual({ files: 1, ids: Array.from({ length: 240 }, (_, id) => id) });

  await app.click("Inspect events");
  await app.sees(/Rows 240 Data files 1 .*No findings/);
  await app.press("Escape");
  await app.click("Health");
  await app.sees("All 2 In danger 0 Unreadable 0 Warnings 0 Healthy 2");
});

journey("a table in no connection shows its earlier version, and takes the advice", async ({ app, root }) => {
  const cities = join(root, "cities");
  writeThreeCommits(cities);
  await app.sees("Welcome to Lakeshift");
  await app.press("Control", "k");
  await app.type("Command", cities);
  await app.click(`Inspect ${cities}`);
  await app.sees(/Rows 4 .*Columns 2 Commit 2/, "[aria-label=Figures]");

  await app.click("Timeline 3");
  await app.click("Timeline");
  await app.pressInTurn("End", "Enter");
  await app.sees("As of commit 0");
  await app.sees(/Rows 3 .*Columns 1/, "[aria-label=Figures]");
  await app.click("Rows");
  await app.click("Read 50 rows");
  await app.sees("city 1 Oslo 2 Lima 3 Pune", "[aria-label='Sample of rows']");
  await app.click("File tracking");
  await app.sees("00000.json");
  await app.click("Back to the current commit");

  await app.click("Convert…");
  await app.click("Which format?");
  await app.click("Spark writes");
  await app.click("Snowflake reads");
  await app.sees("Stay Delta, and add UniForm");
  await app.click("A tool that knows only Parquet reads");
  await app.click("Rows change often");
  await app.sees("Do not convert in place yet");
  await app.click("A tool that knows only Parquet reads");
  await app.click("Snowflake writes");
  await app.sees("Convert to physical Iceberg");
  await app.click("Apply the advice");
  await review(app);
  await app.sees(/Delta Iceberg.*Delta readers and writers stop working/, "article");

  await app.click("Back");
  await app.click("Tables");
  await app.press("Control", "i");
  await app.sees("Commit 2", "[aria-label=Figures]");
  await app.press("Escape");
  await app.hasFocus("Tables");
});
