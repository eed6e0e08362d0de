/** What a workspace does slowly or seldom, which the journeys cannot arrange with the test warehouse. */

import { act, render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { deferred, FOLDER, operation, table, WORKSPACE } from "../test/builders";
import { api } from "./api/commands";
import type { Check, HistorySync, Run, TableListing } from "./api/types";
import { App } from "./App";

vi.mock("./api/commands");
const service = vi.mocked(api);

const listing = (parts: Partial<TableListing>): TableListing => ({
  connection: WORKSPACE,
  namespaces: [],
  tables: [],
  ...parts,
});
const click = async (name: string | RegExp) => user.click(await screen.findByRole("button", { name }));

beforeEach(() => {
  vi.resetAllMocks();
  localStorage.clear();
  localStorage.setItem("screen", "convert");
  vi.stubGlobal("matchMedia", () => new EventTarget());
  service.connections.mockResolvedValue([WORKSPACE, FOLDER]);
  service.history.mockResolvedValue({ rows: [], count: 0, total: 0 });
  service.listTables.mockResolvedValue(listing({}));
  service.warehouses.mockResolvedValue([]);
});

function withHistory(run: Partial<Run>): void {
  const { runs } = operation([
    { run_id: "1", name: "orders", kind: "convert", outcome: "converted", ...run },
  ]);
  service.history.mockResolvedValue({ rows: runs.map((detail) => detail.run), count: 1, total: 1 });
}

test("one schema's tables are not shown for the next, and an unknown size is not zero", async () => {
  const slow = deferred<TableListing>();
  const answers: Record<string, TableListing> = {
    "": listing({ namespaces: ["main"] }),
    main: listing({ namespaces: ["main.sales", "main.web"] }),
    "main.sales": listing({ tables: [table("main.sales.orders", { bytes: null })] }),
  };
  service.listTables.mockImplementation(async (_, parent) => answers[parent ?? ""] ?? slow.promise);
  render(<App />);
  await click("Schema main.sales");
  await user.click(await screen.findByText("orders"));
  expect(document.body.textContent).not.toContain("0 B");

  await click("Schema main.web");

  expect(screen.queryByRole("grid")).toBeNull();
  expect(screen.getByText("1 table selected")).toBeTruthy();
});

test("saving another connection leaves Convert on the one it had", async () => {
  render(<App />);
  await click("Connections");
  await user.click(await screen.findByText("lake"));
  const saved = { ...FOLDER, read_only: true };
  service.saveConnection.mockResolvedValue(saved);
  service.connections.mockResolvedValue([saved, WORKSPACE]);

  await user.click(screen.getByRole("switch"));

  await screen.findByRole("switch", { checked: true });
  expect(document.querySelector(".status-bar strong")?.textContent).toBe(WORKSPACE.name);
});

test("a deep test shows each check as it arrives, even after a look at another screen", async () => {
  const ending = deferred<Check[]>();
  const check: Check = {
    name: "Delta to Iceberg",
    state: "failed",
    detail: "Denied",
    remedy: "Ask the owner.",
  };
  service.deepTestConnection.mockReturnValue(ending.promise);
  render(<App />);
  await click("Connections");
  await user.type(screen.getByLabelText("Scratch schema"), "main.scratch");
  await click("Run deep test");
  await click("Convert");

  act(() => service.deepTestConnection.mock.lastCall?.[2](check));
  await click("Connections");

  expect(screen.getByLabelText("Deep checks").textContent).toMatch(/Failed.*Denied.*Ask the owner/);
  expect(screen.getByText(/^Testing/)).toBeTruthy();
});

test("History lists its runs while the audit tables are slow or away, and only Refresh may start a warehouse", async () => {
  const sync = deferred<HistorySync>();
  service.syncHistory.mockReturnValue(sync.promise);
  withHistory({ is_audit_queued: true });
  render(<App />);
  await click("History");
  await within(await screen.findByRole("grid")).findByLabelText("Queued for the audit table");

  await act(async () => sync.reject({ code: "unreachable", message: "No route", next_step: "Try later." }));
  expect(screen.getByLabelText("Audit tables").textContent).toContain("No route");
  expect(screen.queryByRole("alert")).toBeNull();

  await click("Refresh");
  expect(service.syncHistory.mock.calls).toEqual([[false], [true]]);
});
