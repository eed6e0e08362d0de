import { join } from "node:path";
import { expect } from "vitest";
import { Glue } from "./support/glue";
import { journey } from "./support/journey";
import { confirm, openFolder, review } from "./support/steps";
import { readDelta, writeSmallFiles } from "./support/tables";

journey(
  "a folder's table is converted into Glue, converted again by its name there, and registered under a second",
  async ({ desktop, launch, root, onTestFinished }) => {
    const starting = Glue.start(desktop.env);
    onTestFinished(async () => (await starting).stop());
    const folder = join(root, "lake", "events");
    writeSmallFiles(folder);
    const app = await launch();
    const glue = await starting;
    await glue.call("CreateDatabase", { DatabaseInput: { Name: "sales" } });

    await openFolder(app, join(root, "lake"));
    await app.click("Connections");
    await app.click("Add a catalog…");
    await app.type("Name", "glue");
    await app.choose("Kind", "AWS Glue");
    await app.type("Region", Glue.region);
    await app.type("Endpoint", glue.endpoint);
    await app.click("Save");
    await app.click("Test connection");
    await app.sees("1 schema", "[aria-label=Checks]");

    await app.click("Convert");
    await app.choose("Convert events to", "Iceberg");
    await review(app);
    await app.click("Enter the result in a catalog");
    await app.type("Name there", "sales.events");
    await app.press("Enter");
    await app.sees("sales.events", ".steps");
    await confirm(app);
    await app.click("Trino");
    await app.sees("CALL iceberg.system.register_table(", "[aria-label=Verification]");
    expect((await glue.tables("sales")).events?.metadata_location).toContain(`${folder}/metadata/`);

    await app.click("Connections");
    await app.click("Browse tables");
    await app.click("Schema hive_metastore.sales");
    await app.click("Inspect sales.events");
    await app.click("Convert…");
    await review(app);
    await app.click("Merge them in this conversion");
    await app.sees("Merge small files is on");
    await confirm(app);
    await app.sees("1 table converted and verified");
    expect((await glue.tables("sales")).events?.["spark.sql.sources.provider"]).toBe("delta");
    expect(readDelta(folder).files).toBe(1);

    await app.click("Register…");
    await app.sees("already registered there as Delta");
    await app.type("Name there", "sales.clicks");
    await app.press("Enter");
    await app.click("Continue");
    await app.click("Register 1 table");
    await app.sees("1 table registered");
    expect(Object.keys(await glue.tables("sales"))).toContain("clicks");
  },
);
