/** What depends on timing or on sheer size, which the journeys cannot arrange with the real service. */

import { act, render, screen, waitFor, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { deferred, FOLDER, WORKSPACE } from "../../test/builders";
import { detail, page, row, summary } from "../../test/inventory";
import { api } from "../api/commands";
import { inventoryApi } from "../api/inventory";
import type { CrawlSummary, InventoryPage, SkipOutcome } from "../api/types";
import { App } from "../App";
import { columnsFitting } from "./columns";

vi.mock("../api/commands");
vi.mock("../api/inventory");
const service = vi.mocked(inventoryApi);

const ORDERS = row("sales.orders");
const AWAY = { code: "unreachable", message: "No route to the workspace", next_step: "Try later." } as const;

const button = (name: string | RegExp) => screen.findByRole<HTMLButtonElement>("button", { name });
const click = async (name: string | RegExp) => user.click(await button(name));

beforeEach(() => {
  vi.resetAllMocks();
  localStorage.clear();
  localStorage.setItem("screen", "inventory");
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.mocked(api.connections).mockResolvedValue([WORKSPACE, FOLDER]);
  vi.mocked(api.history).mockResolvedValue({ rows: [], count: 0, total: 0 });
  vi.mocked(api.listTables).mockResolvedValue({ connection: FOLDER, namespaces: [], tables: [] });
  service.page.mockResolvedValue(page([ORDERS]));
  service.detail.mockImplementation(async (_, id) => detail(row(id.replace("table:", ""))));
});

function withRows(total: number): void {
  service.page.mockImplementation(async (_, __, offset, limit) => {
    const rows = Array.from({ length: Math.min(limit, total - offset) }, (_, step) =>
      row(`t${offset + step}`),
    );
    return page(rows, { total, matches: total });
  });
}

test("of 100,000 rows only those near the view are read, and the panel follows the keyboard to the last", async () => {
  withRows(100_000);
  render(<App />);
  await user.click(await screen.findByText("t1"));
  await screen.findByRole("article", { name: "t1" });

  await user.keyboard("{End}");

  await screen.findByRole("article", { name: "t99999" });
  expect(document.querySelectorAll("[role=row]").length).toBeLessThan(100);
  expect(Math.max(...service.page.mock.calls.map(([, , , limit]) => limit))).toBe(240);
});

test("during a crawl, a search does not wait for the inventory to be read again", async () => {
  const crawl = summary({ state: "running" });
  service.page.mockResolvedValueOnce(page([ORDERS], { crawl }));
  service.page.mockImplementation((_, { search }, __, ___, asLastRead) =>
    asLastRead
      ? Promise.resolve(page([search ? row("hr.staff") : ORDERS], { crawl }))
      : deferred<InventoryPage>().promise,
  );
  render(<App />);

  await user.type(await screen.findByRole("searchbox"), "staff");

  await screen.findByText("staff");
});

test("select all covers the rows that were never read, apart from an exception", async () => {
  withRows(100_000);
  service.export.mockResolvedValue(99_999);
  render(<App />);

  await user.click(await screen.findByText("Select all 100,000"));
  await user.click(screen.getByLabelText("Select t2"));
  await click("Export");
  await user.click(await screen.findByText("99,999 objects as CSV…"));

  expect(service.export.mock.lastCall?.[1]).toMatchObject({ by: "query", except: ["table:t2"] });
});

test("Shift extends a selection over the rows between", async () => {
  withRows(10);
  const person = user.setup();
  render(<App />);
  await person.click(await screen.findByLabelText("Select t2"));

  await person.keyboard("{Shift>}");
  await person.click(screen.getByLabelText("Select t6"));

  expect(await screen.findByText("5 selected")).toBeTruthy();
});

test("typing during a slow answer sends only the last search, and a failure keeps the rows", async () => {
  render(<App />);
  const search = await screen.findByRole("searchbox");
  const slow = deferred<InventoryPage>();
  service.page.mockClear().mockReturnValue(slow.promise);

  await user.type(search, "ord");
  await act(async () => slow.reject(AWAY));

  expect((await screen.findByRole("alert")).textContent).toContain(AWAY.message);
  expect(service.page.mock.calls.map(([, query]) => query.search)).toEqual(["o", "ord"]);
  expect(screen.getByText("orders")).toBeTruthy();
});

test("one owner is found among five thousand", async () => {
  const values = Array.from({ length: 5000 }, (_, index) => ({
    value: `u${index}`,
    label: `u${index}`,
    count: 1,
  }));
  service.page.mockResolvedValue(page([ORDERS], { facets: [{ facet: "owner", label: "Owner", values }] }));
  render(<App />);
  await click("Owner");
  expect(within(await screen.findByRole("dialog")).getAllByRole("row").length).toBeLessThan(100);

  await user.type(screen.getByLabelText("Find a value"), "U4321{Enter}");

  await waitFor(() => expect(service.page.mock.lastCall?.[1].filters).toEqual({ owner: ["u4321"] }));
});

test("unknown grants and sizes are not shown as none or zero", async () => {
  const inherited_grants = [{ from: "sales", grants: [] }];
  service.detail.mockResolvedValue({ ...detail(ORDERS, { why_no_grants: "Denied" }), inherited_grants });
  render(<App />);

  await user.click(await screen.findByText("orders"));

  const facts = (await screen.findByRole("article")).textContent;
  expect(facts).toMatch(/SizeUnknown.*GrantsUnknown: Denied.*From salesNone.*ColumnsUnknown/);
});

test("a crawl goes on in another connection's view, and its failure waits there to be read", async () => {
  const ending = deferred<CrawlSummary>();
  service.page.mockResolvedValue(page([], { crawl: null }));
  service.crawl.mockImplementation((_, __, listener) => {
    listener({ phase: "schemas", done: 2, total: 7 });
    return ending.promise;
  });
  vi.mocked(api.openFolder).mockResolvedValue(FOLDER);
  render(<App />);
  await click("Crawl the metastore");
  await click("Connection: production");
  await user.click(await screen.findByRole("menuitem", { name: "lake" }));
  await button("production: Crawling · Listing schemas: 2 of 7 schemas");
  await screen.findByText("Not crawled yet");

  service.page.mockResolvedValue(page([ORDERS], { crawl: summary({ state: "unfinished" }) }));
  await act(async () => ending.reject(AWAY));
  await click("production: The crawl could not go on");

  expect((await screen.findByRole("alert")).textContent).toContain(AWAY.message);
  await click("Resume");
  expect(service.crawl.mock.lastCall?.slice(0, 2)).toMatchObject(["production", { resume: true }]);
});

test("a marker is not written before its statements were shown, and each object's problem is told", async () => {
  const plain = { name: "sales.orders", sql: null, problem: null };
  const dryRun = deferred<SkipOutcome>();
  service.skip
    .mockResolvedValueOnce({ objects: [plain], ignored: 0 })
    .mockReturnValueOnce(dryRun.promise)
    .mockResolvedValueOnce({ objects: [{ ...plain, problem: AWAY }], ignored: 0 });
  render(<App />);
  await click("Select all 1");
  await click("Skip…");
  await button("Skip 1 object");

  await user.click(screen.getByLabelText(/Also write/));
  expect((await button("Skip 1 object")).disabled).toBe(true);
  await act(async () => dryRun.resolve({ objects: [{ ...plain, sql: "ALTER TABLE" }], ignored: 0 }));
  await screen.findByText("ALTER TABLE");
  await click("Skip 1 object");

  await screen.findByText("1 of 1 object had a problem");
  expect(screen.getByRole("dialog").textContent).toContain(AWAY.message);
  expect(service.skip.mock.lastCall?.[1]).toMatchObject({ skip: true, write_marker: true, dry_run: false });
});

test.each([
  { name: "beside the panel", width: 400, columns: "name status" },
  { name: "in a small window", width: 868, columns: "name status class route format size" },
  {
    name: "in a large one",
    width: 1600,
    columns: "name kind status class route format storage location owner size",
  },
])("the columns $name", ({ width, columns }) => {
  expect(columnsFitting(width).map(({ sort }) => sort)).toEqual(columns.split(" "));
});
