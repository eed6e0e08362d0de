import { join } from "node:path";
import { expect } from "vitest";
import { violations } from "./support/accessibility";
import { journey } from "./support/journey";

journey("axe-core finds nothing on any screen, stage or main dialog", async ({ app, root, cli }) => {
  /** Presses the controls in turn, and checks the view in which the words then appear. */
  async function visit(words: string | RegExp, ...controls: string[]): Promise<void> {
    for (const control of controls) await app.click(control);
    await app.sees(words);
    expect.soft(await violations(app), `The view with "${words}"`).toEqual([]);
  }
  async function peek(words: string | RegExp, ...controls: string[]): Promise<void> {
    await visit(words, ...controls);
    await app.press("Escape");
  }

  await visit("Welcome to Lakeshift");
  await app.type("Sample folder", join(root, "sample"));
  await visit("Not crawled yet", "Add a second workspace", "Create sample");
  for (const name of ["sample", "sample-emea"]) cli("crawl", "--connection", name);

  await visit("All workspaces", "Workspaces");
  await peek("Quick crawl", "Crawl all…");
  await peek("Account console", "Add from an account…");
  await peek("Total", "Upgrade all…");
  await visit("7 exceptions", "Shared tables");
  await peek("Views on the master", "Resolve…");

  await app.click("Inventory");
  await app.type("Find by name or location", "legacy");
  await app.clickRow("legacy.all_orders");
  await visit("Uses");
  await peek("PARQUET", "Format");
  await peek("Skip objects", "Skip this view…");
  await visit("Target catalog", "Mapping");
  await peek("Find and replace", "Replace…");
  await peek("Bulk edit", "Bulk edit…");
  await visit("Mount point", "Locations");

  await visit("Everything is selected", "Upgrade");
  await visit("Unknown mount", "Run the checks");
  await visit("Compare checksums", "Review plan");
  await visit("Next problem", "Objects");
  await visit("all_orders", "Dependencies");
  await visit("Privilege", "Access");
  await visit("Stop time", "Continue");
  await app.click("Back");
  await visit("Dry run: no object was changed", "Dry run");
  cli("upgrade", "--connection", "sample", "--schema", "hr", "--except", "hr.salaries", "--yes");
  await visit("verified", "Back to the plan", "Step 5: Verify");
  await peek("Delete the managed copies", "Revert…");

  await visit("Partitioned by", "Convert", "Select sales.orders");
  await peek("Snowflake", "Which format?");
  await visit("How to undo", "Review plan");
  await visit("Stop every job", "Continue");
  await visit("1 table converted and verified", "Convert 1 table");
  await visit("Data files", "Inspect sales.orders");
  await visit("order_id", "Schema");
  await visit("Commit", "Timeline 1");
  await visit("Partition", "Files");
  await peek("00000.json", "File tracking");
  await visit("Healthy", "Health", "Scan");

  await app.click("History");
  await app.clickRow("sales.orders");
  await visit("Plan digest");
  await peek("Undo the conversion of", "Undo…");
  await visit("objects upgraded", "Dashboard");
  await app.press("Control", "f");
  await visit("finance.");
  await visit("Read-only", "Connections");
  await peek("Workspace URL", "Add a workspace…");
  await peek("Manage connections", "Connection: sample");
  await app.press("Control", "k");
  await visit("Inventory");
});

journey("a violation would be noticed, in either theme", async ({ app }) => {
  await app.sees("Welcome to Lakeshift");
  await app.browser.execute(() => {
    document.querySelector("main")?.append(document.createElement("button"));
    document.querySelector("h1")?.style.setProperty("color", "black");
  });

  expect(await violations(app)).toEqual([
    expect.stringMatching(/^button-name, light/),
    expect.stringMatching(/^color-contrast, dark/),
  ]);
});
