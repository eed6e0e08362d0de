import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { App } from "./support/app";
import { inCatalog } from "./support/catalog";
import { answerFileDialog } from "./support/fileDialog";
import { journey } from "./support/journey";

const FIND = "Find by table or location";
const SIDE_BY_SIDE = "[aria-label='Side by side']";

interface Listed {
  exceptions: { tables: { workspace: string; name: string; role: string; is_upgraded: boolean }[] }[];
}

async function clicks(app: App, ...names: string[]): Promise<void> {
  for (const name of names) await app.click(name);
}

async function open(app: App, table: string): Promise<void> {
  await app.type(FIND, table);
  await app.sees("1 of 7 exceptions");
  await app.sees(table, "article h2");
}

journey(
  "the tables that two workspaces share are resolved in each way, and both workspaces are upgraded in one run",
  async ({ launch, desktop, root, cli }) => {
    const lake = join(root, "sample");
    cli("demo", lake);
    cli("crawl");
    const app = await launch();
    await clicks(app, "Shared tables", "Add the sample’s second workspace");
    await app.sees(/Same location 6 Nested location 1 Different metadata 2 Different grants 2/);
    await app.sees("2 tables behind an unknown mount could not be compared.");

    await app.click("Different grants");
    await app.sees(/Grants to emea-accountants None MODIFY, SELECT/, SIDE_BY_SIDE);
    await app.click("treasury.payments in the Inventory of sample-emea");
    await app.sees(/treasury.payments.*Blocked/, "article");
    await app.click("Open shared tables");
    await app.sees("1 of 7 exceptions");
    await clicks(app, "Resolve…", "Resolve 1 exception");
    await app.sees("Role Master View on the master", SIDE_BY_SIDE);
    await app.click("treasury.payments in the Inventory of sample-emea");
    await app.sees(/treasury.payments.*Ready.*Route View/, "article");

    await clicks(app, "Shared tables", "Clear filters");
    await open(app, "carrier_rates");
    await app.sees("Column price decimal(12,2) double", SIDE_BY_SIDE);
    await app.click("Resolve…");
    await app.sees("price is double, and decimal(12,2) in the master");
    expect(await app.isEnabled("Resolve")).toBe(false);
    await clicks(app, "Flag and skip", "Resolve 1 exception");
    await app.sees("Role Master Skipped", SIDE_BY_SIDE);

    await open(app, "june_rates");
    await clicks(app, "Resolve…", "Flag and skip", "Resolve 1 exception");
    await clicks(app, "Take the choice back…", "Reopen 1 exception");
    await app.sees("Role Undecided Undecided", SIDE_BY_SIDE);
    await clicks(app, "Resolve…", "Copy the data", "Resolve 1 exception");
    await app.sees("Role Master Copy", SIDE_BY_SIDE);

    await clicks(app, "Clear filters", "Unresolved", "Select all 4", "Resolve 4…");
    await app.sees("4 changes, 4 warnings");
    await clicks(app, "Resolve 4 exceptions", "Show all exceptions", "Export", "7 exceptions as CSV…");
    const file = join(root, "exceptions.csv");
    await answerFileDialog(desktop, "Export exceptions", file);
    await app.sees("Exported 7 exceptions");
    expect(readFileSync(file, "utf8").match(/^\w{12},resolved,/gm)).toHaveLength(14);

    await clicks(app, "Workspaces", "Upgrade all…");
    await app.sees(/sample .* sample-emea .* Total 89/);
    await clicks(app, "Review plan", "Continue", "Upgrade 89 objects");
    await app.sees("89 of 99 objects upgraded", ".headline");

    const tables = cli<Listed>("shared").exceptions.flatMap((exception) => exception.tables);
    expect(tables.filter((table) => !table.is_upgraded)).toMatchObject([
      { workspace: "sample-emea", name: "supply.carrier_rates", role: "skipped" },
    ]);
    const created = "SELECT name || ' ' || kind FROM objects WHERE catalog = 'sample_emea'";
    expect(
      inCatalog(
        lake,
        `${created} AND name IN ('payments', 'returns', 'june_rates', 'carrier_rates') ORDER BY 1`,
      ),
    ).toEqual(["june_rates table", "payments view", "returns view"]);
  },
);
