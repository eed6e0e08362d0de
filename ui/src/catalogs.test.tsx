/** Hive Metastore, Glue and Unity Catalog connections, and registering tables in them. */

import { render, screen, waitFor, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { FOLDER, HIVE, operation, review, table, task, UNITY } from "../test/builders";
import { finding, health, inspection, scan } from "../test/inspection";
import { api } from "./api/commands";
import { watchDrags } from "./api/drops";
import { inspectApi } from "./api/inspect";
import type { Connection, Run, Verification } from "./api/types";
import { App } from "./App";
import type { CatalogConnection } from "./connections/catalogs";
import { entryTable, isOnDatabricks, readTable } from "./inspector/tableRefs";
import { RunOutcome } from "./operations/RunView";
import { suggestedName } from "./register/entryNames";

vi.mock("./api/commands");
vi.mock("./api/drops");
vi.mock("./api/inspect");
const [service, inspector] = [vi.mocked(api), vi.mocked(inspectApi)];

const click = async (name: string | RegExp, role = "button") =>
  user.click(await screen.findByRole(role, { name }));
const choose = async (name: string, option: string) =>
  user.selectOptions(await screen.findByRole("combobox", { name }), option);
async function type(name: RegExp, text: string): Promise<void> {
  const input = await screen.findByLabelText(name);
  await user.clear(input);
  await user.type(input, text);
}
const lastTargets = () => service.planConvert.mock.lastCall?.[0].targets;

const named = (name: string) => table(`sales.${name}`, { fqn: `hive_metastore.sales.${name}` });
const planned = (name: string) => task(`sales.${name}`, { fqn: `/warehouse/${name}` });

/** The first is the current one. */
function start(...connections: Connection[]): void {
  service.connections.mockResolvedValue(connections);
  service.listTables.mockImplementation(async (name, place) => {
    if (name === FOLDER.name) return { connection: FOLDER, namespaces: [], tables: [table("orders")] };
    if (name === UNITY.name)
      return { connection: UNITY, namespaces: [place ? "unity.sales" : "unity"], tables: [] };
    if (place?.endsWith("sales"))
      return { connection: HIVE, namespaces: [], tables: [named("orders"), named("returns")] };
    return { connection: HIVE, namespaces: [place ? "hive_metastore.sales" : "hive_metastore"], tables: [] };
  });
  render(<App />);
}

beforeEach(() => {
  vi.resetAllMocks();
  localStorage.clear();
  localStorage.setItem("screen", "convert");
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.mocked(watchDrags).mockResolvedValue(() => {});
  inspector.glossary.mockResolvedValue([]);
  inspector.scan.mockResolvedValue(scan([]));
  service.history.mockResolvedValue({ rows: [], count: 0, total: 0 });
  service.checkKeyring.mockResolvedValue(null);
  service.saveConnection.mockImplementation(async ({ connection }) => connection);
});

test.each([
  { catalog: HIVE, table: "orders", name: "orders" },
  { catalog: HIVE, table: "main.sales.orders", name: "sales.orders" },
  { catalog: HIVE, table: "Q1 web-logs", name: "q1_web_logs" },
  { catalog: UNITY, table: "main.sales.orders", name: "main.sales.orders" },
])("$table is first offered to $catalog.name as $name", ({ catalog, table, name }) => {
  expect(suggestedName(catalog as CatalogConnection, table)).toBe(name);
});

test("the form sends only the settings of the kind that was chosen last, and the token apart", async () => {
  start(FOLDER);
  await click("Connections");
  await click("Add a catalog…");
  await choose("Kind", "glue");
  await type(/^AWS profile/, "analytics");
  await choose("Kind", "unity");
  await choose("Sign in with", "keyring");
  await type(/^Token/, "secret");
  await click("Save");
  const { connection, secret } = service.saveConnection.mock.lastCall?.[0] ?? {};
  expect([connection?.catalog, secret]).toEqual([{ ...UNITY.catalog, token: "keyring" }, "secret"]);
});

test("a target is a Unity Catalog connection, a folder or the default", async () => {
  start(HIVE, UNITY);
  await click("Connections");
  const saved = async (arrange: () => Promise<void>) => {
    await click("Edit…");
    await arrange();
    await click("Save");
    return service.saveConnection.mock.lastCall?.[0].connection.catalog?.target;
  };
  expect(await saved(() => choose("Upgrade into", "The Unity Catalog server unity"))).toBe(UNITY.location);
  expect(await saved(() => choose("Upgrade into", "folder").then(() => type(/^Folder of/, "/t")))).toBe("/t");
  expect(await saved(() => choose("Upgrade into", "folder").then(() => choose("Upgrade into", "own")))).toBe(
    null,
  );
});

test.each([
  { connection: FOLDER, closed: [] },
  { connection: HIVE, closed: ["Locations"] },
  { connection: UNITY, closed: ["Dashboard", "Inventory", "Mapping", "Locations", "Upgrade"] },
])("the screens that $connection.name lacks are closed", async ({ connection, closed }) => {
  start(connection);
  const buttons = within(await screen.findByRole("navigation", { name: "Screens" })).getAllByRole("button");
  expect(buttons.filter((one) => one.hasAttribute("disabled")).map((one) => one.textContent)).toEqual(closed);
});

test("an upgrade's screen leads from a Unity Catalog server to its source, which is no folder to open", async () => {
  localStorage.setItem("screen", "inventory");
  start(UNITY, { ...HIVE, catalog: HIVE.catalog && { ...HIVE.catalog, target: UNITY.location } });
  await click("Switch to hive");
  await screen.findByRole("button", { name: "Connection: hive" });
  expect(service.openFolder).not.toHaveBeenCalled();
});

test("tables that are picked by name and planned by folder keep their own options and health", async () => {
  service.planConvert.mockResolvedValue(review([planned("orders"), planned("returns")]));
  inspector.scan.mockResolvedValue(
    scan([health("sales.returns", { fqn: "/warehouse/returns", findings: [finding()] })]),
  );
  start(HIVE);
  await click("Schema hive_metastore.sales");
  await click(/^Select all 2/, "checkbox");
  await click(/^Review plan/);
  await user.click(await screen.findByRole("img", { name: "Small files" }));
  await click(/^Merge small files/, "checkbox");

  expect(inspector.scan.mock.lastCall?.[0]).toEqual({
    connection: "hive",
    place: null,
    tables: ["sales.orders", "sales.returns"],
  });
  expect(lastTargets()?.map(({ table, options }) => [table, options.compact])).toEqual([
    ["hive_metastore.sales.orders", false],
    ["hive_metastore.sales.returns", true],
  ]);
  expect(screen.queryByText("Enter the result in a catalog")).toBeNull();
});

test("a table that was inspected by name is converted by name, not by its folder", async () => {
  inspector.inspect.mockResolvedValue(
    inspection({ fqn: "/warehouse/orders", name: "sales.orders", connection: "hive" }),
  );
  service.planConvert.mockResolvedValue(review([planned("orders")]));
  start(HIVE);
  await click("Schema hive_metastore.sales");
  await click("Inspect sales.orders");
  await click("Convert…");
  await click(/^Review plan/);
  expect(lastTargets()?.map(({ table }) => table)).toEqual(["hive_metastore.sales.orders"]);
  expect(service.openFolder).not.toHaveBeenCalled();
});

async function reviewOrders(): Promise<void> {
  service.planConvert.mockResolvedValue(review([task("orders")]));
  await click("Select orders", "checkbox");
  await click(/^Review plan/);
  await screen.findByText("Options");
}

test("a conversion by path offers no registration while there is no catalog", async () => {
  start(FOLDER);
  await reviewOrders();
  expect(screen.queryByText("Enter the result in a catalog")).toBeNull();
});

test("a conversion by path can register its result, and the name follows the catalog's kind", async () => {
  start(FOLDER, HIVE, UNITY);
  await reviewOrders();
  await click(/^Enter the result/, "checkbox");
  await screen.findByText("It is entered only once you choose a schema.");
  expect(lastTargets()?.[0]?.options.register).toBeUndefined();
  await type(/^Name there/, "sales.orders{Enter}");
  expect(lastTargets()?.[0]?.options.register).toEqual({ connection: "hive", name: "sales.orders" });
  await choose("Catalog", "unity");
  expect(lastTargets()?.[0]?.options.register).toBeUndefined();
  await screen.findByRole("option", { name: "unity.sales" });
  await choose("Schema", "unity.sales");
  expect(lastTargets()?.[0]?.options.register).toEqual({ connection: "unity", name: "unity.sales.orders" });
  await click(/^Enter the result/, "checkbox");
  expect(lastTargets()?.[0]?.options.register).toBeUndefined();
});

test("the inspector registers either side of a uniform table, through a reviewed plan", async () => {
  const { plan, ...rest } = review([task("sales.orders")]);
  service.planRegister.mockResolvedValue({ ...rest, plan: { ...plan, kind: "register" } });
  service.run.mockResolvedValue({ ...operation([{ outcome: "registered" }]), kind: "register" });
  inspector.inspect.mockResolvedValue(inspection({ uniform: true }));
  start(FOLDER, HIVE);
  await click("Inspect orders");
  await click("Register…");
  await screen.findByText("Choose a schema");
  expect(service.planRegister).not.toHaveBeenCalled();
  await screen.findByRole("option", { name: "sales" });
  await choose("Schema", "sales");
  await choose("Format", "ICEBERG");
  await waitFor(() =>
    expect(service.planRegister.mock.lastCall?.[0]).toMatchObject({
      table: "/lake/orders",
      entry: { connection: "hive", name: "sales.orders" },
      format: "ICEBERG",
    }),
  );
  await click(/^Continue/);
  await click("Register 1 table");
  await screen.findByText("1 table registered");
});

test.each([
  { name: "a folder's", fqn: "/lake/orders", connection: null, table: "/lake/orders", isRemote: false },
  {
    name: "a catalog server's",
    fqn: "s3://lake/orders",
    connection: "hive",
    table: "orders",
    isRemote: false,
  },
  { name: "a workspace's", fqn: "a.b.orders", connection: "production", table: "a.b.orders", isRemote: true },
])("$name table is asked for again as $table", ({ fqn, connection, table, isRemote }) => {
  const read = { fqn, name: "orders", connection };
  expect([readTable(read), isOnDatabricks(read)]).toEqual([{ table, connection }, isRemote]);
});

test.each<{ run: Partial<Run>; stands: boolean }>([
  { run: { outcome: "registered", backup: "needless" }, stands: true },
  { run: { outcome: "converted", backup: "restored" }, stands: false },
  { run: { outcome: "dry_run" }, stands: false },
])("a run is inspected by its entry only while that stands: $run", ({ run, stands }) => {
  const entered = task("orders", { entry: { connection: "hive", name: "sales.orders" } });
  expect(entryTable(run as Run, entered)?.table).toBe(stands ? "sales.orders" : undefined);
});

test.each(["Convert", "History"])("a run that %s lists is inspected by its entry", async (place) => {
  const [made] = operation([
    { kind: "convert", outcome: "converted", backup: "kept", source_format: "PARQUET", name: "earlier" },
  ]).runs;
  if (!made) throw new Error("The operation has no run");
  const entry = { connection: "hive", name: "sales.orders" };
  service.history.mockImplementation(async ({ kind = "convert", outcome }) => {
    const rows = kind === "convert" && !outcome ? [made.run] : [];
    return { rows, count: rows.length, total: rows.length };
  });
  service.runDetail.mockResolvedValue({ ...made, task: { ...made.task, entry } });
  inspector.inspect.mockResolvedValue(inspection({}));
  start(FOLDER, HIVE);
  await click(place);
  await click("Inspect earlier");
  await waitFor(() =>
    expect(inspector.inspect.mock.lastCall?.[0]).toMatchObject({ table: "sales.orders", connection: "hive" }),
  );
});

test("an Iceberg result gives each engine's statement to copy", async () => {
  const person = user.setup();
  const verification = { rows: 1, files: 1, columns: 1, metadata_location: "/t/metadata/v1.metadata.json" };
  const register_with = ["Spark", "Trino"].map((engine) => ({
    engine,
    statement: `CALL ${engine}`,
    note: "",
  }));
  const [detail] = operation([{ verification: verification as Verification, register_with }]).runs;
  render(<RunOutcome run={detail?.run as Run} />);
  screen.getByText(verification.metadata_location);
  await person.click(screen.getByRole("button", { name: "Trino" }));
  await person.click(screen.getByRole("button", { name: "Copy the statement: Trino" }));
  expect(await navigator.clipboard.readText()).toBe("CALL Trino");
});
