import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { FIRST_FILE } from "./support/files";
import { journey } from "./support/journey";
import { openFolder } from "./support/steps";

journey(
  "300 tables are planned at once, and the few with problems are found",
  async ({ app, root, lake }) => {
    const tenants = join(root, "tenants");
    for (let tenant = 100; tenant < 400; tenant++) {
      const table = join(tenants, `tenant_${tenant}`);
      mkdirSync(table, { recursive: true });
      if (tenant === 250 || tenant === 390) writeFileSync(join(table, FIRST_FILE), "not Parquet");
      else linkSync(join(lake, "sales/customers", FIRST_FILE), join(table, FIRST_FILE));
    }
    await openFolder(app, tenants);
    await app.click("Select all 300");
    await app.choose("Target for the whole selection", "Iceberg");
    await app.click("Review plan");
    await app.sees("Tables ready 298 of 300");

    await app.sees("tenant_250", "article h2");
    await app.click("Next problem F8");
    await app.sees("tenant_390", "article h2");
    await app.sees("tenant_389 Parquet Iceberg Ready", "[role=grid]");
    await app.press("F8");
    await app.sees("tenant_250", "article h2");

    await app.click("Dry run");
    await app.sees("298 would run, 2 failed.");
    await app.click("Show in History");
    await app.click("Older");
    await app.sees("101–200 of 300 runs");
    await app.choose("Status", "Failed");
    await expect.poll(() => app.rows("Runs")).toHaveLength(2);
  },
);
