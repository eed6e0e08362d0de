/** What depends on timing, on sheer size or on a warehouse's answers, which the journeys cannot arrange cheaply. */

import { act, render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { deferred, FOLDER, operation, review, table, task } from "../../test/builders";
import { finding, health, inspection, scan, version } from "../../test/inspection";
import { api } from "../api/commands";
import { type Drag, watchDrags } from "../api/drops";
import { inspectApi } from "../api/inspect";
import type { ErrorCode, HealthScan, Inspection, MaintenanceOption, Review } from "../api/types";
import { App } from "../App";

vi.mock("../api/commands");
vi.mock("../api/drops");
vi.mock("../api/inspect");
const service = vi.mocked(inspectApi);

const click = async (name: string | RegExp, role = "button") =>
  user.click(await screen.findByRole(role, { name }));
const drag = (event: Drag) => act(() => vi.mocked(watchDrags).mock.lastCall?.[0](event));

beforeEach(() => {
  vi.resetAllMocks();
  localStorage.setItem("screen", "convert");
  vi.stubGlobal("matchMedia", () => new EventTarget());
  service.glossary.mockResolvedValue([]);
  vi.mocked(watchDrags).mockResolvedValue(() => {});
  vi.mocked(api.connections).mockResolvedValue([FOLDER]);
  vi.mocked(api.history).mockResolvedValue({ rows: [], count: 0, total: 0 });
  vi.mocked(api.listTables).mockResolvedValue({
    connection: FOLDER,
    namespaces: [],
    tables: [table("orders")],
  });
});

async function inspect(answer: Inspection): Promise<void> {
  service.inspect.mockResolvedValue(answer);
  render(<App />);
  await click("Inspect orders");
}

test("a dragged folder shows a target, and is inspected once it is dropped", async () => {
  service.inspect.mockResolvedValue(inspection());
  render(<App />);
  await screen.findByText("orders");
  await drag({ phase: "over", path: "/elsewhere/orders" });
  expect(screen.queryByText("Drop to inspect this table")).not.toBeNull();
  expect(service.inspect).not.toHaveBeenCalled();

  await drag({ phase: "dropped", path: "/elsewhere/orders" });
  expect(screen.queryByText("Drop to inspect this table")).toBeNull();
  expect(service.inspect).toHaveBeenCalledWith({ table: "/elsewhere/orders" });
});

test("five thousand versions draw a screenful, and what is not recorded is not zero", async () => {
  await inspect(
    inspection({ timeline: Array.from({ length: 5000 }, (_, id) => version(id, { files_added: 2 })) }),
  );
  await click(/Timeline/, "tab");
  const rows = screen.getByLabelText("Timeline", { selector: "[role=grid]" }).querySelectorAll("[role=row]");
  expect(rows.length).toBeLessThan(100);
  expect(rows[1]?.textContent).toBe("0WRITE+2 −?–");
});

test("data is read only when asked for, and another version is not measured or sampled unasked", async () => {
  service.sampleRows.mockResolvedValue({ columns: ["note"], rows: [["<b>bold</b>"]] });
  await inspect(inspection());
  await click("Rows", "tab");
  expect(service.sampleRows).not.toHaveBeenCalled();
  await click("Read 50 rows");
  await screen.findByText("<b>bold</b>");
  await click("Count them");

  service.inspect.mockResolvedValue(inspection({}, { version: "0", is_current: false }));
  await click(/Timeline/, "tab");
  await user.click(within(screen.getByRole("grid")).getByText("0"));
  await click("Rows", "tab");
  await screen.findByText("No rows have been read");
  expect(service.sampleRows).toHaveBeenCalledOnce();
  expect(service.inspect.mock.calls.map(([{ measure }]) => Boolean(measure))).toEqual([false, true, false]);
});

test("a short vacuum needs its consent, then the retention set, and then its phrase", async () => {
  let isRetentionSet = false;
  const planned = (code: ErrorCode | null, phrase: string | null = null): Review => {
    const problem = code && { code, message: code, next_step: "" };
    const { plan, ...rest } = review(
      [task("orders", problem ? { verdict: { state: "refused", problem } } : {})],
      phrase,
    );
    return { ...rest, plan: { ...plan, kind: "maintain" }, ...(problem && { confirmation: null }) };
  };
  service.planMaintenance.mockImplementation(async ({ action, retain_hours, accept_short_retention }) => {
    if (retain_hours !== null && !accept_short_retention) return planned("short_retention");
    if (action === "set_retention") return planned(null);
    return retain_hours === null || isRetentionSet ? planned(null, "orders") : planned("needs_retention");
  });
  vi.mocked(api.run).mockImplementation(async () => {
    isRetentionSet = true;
    return { ...operation([{ outcome: "maintained" }]), kind: "maintain" };
  });
  const vacuum = {
    action: "vacuum",
    label: "Delete old files",
    explanation: "",
    statement: "",
    cautions: [],
  };
  await inspect(inspection({ maintenance: [{ ...vacuum, can_run: true } as MaintenanceOption] }));
  await click("Maintenance", "tab");
  await click("Delete old files…");

  await user.type(await screen.findByLabelText("Retention in hours"), "2{Enter}");
  await click(/Accept a retention/, "checkbox");
  await user.type(screen.getByLabelText("Retention in hours"), "4{Enter}");
  expect(service.planMaintenance.mock.lastCall?.[0]).toMatchObject({
    retain_hours: 24,
    accept_short_retention: false,
  });
  await click(/Accept a retention/, "checkbox");
  await click("Set the retention to 24 hours first…");
  await click("Maintain 1 table");
  await click("Go on to the vacuum…");

  expect((await screen.findByRole<HTMLButtonElement>("button", { name: "Maintain 1 table" })).disabled).toBe(
    true,
  );
  expect(service.planMaintenance.mock.lastCall?.[0]).toMatchObject({ action: "vacuum", retain_hours: 24 });
});

test("the review can be used before its tables are checked, and then offers the cure", async () => {
  const checking = deferred<HealthScan>();
  service.scan.mockReturnValue(checking.promise);
  vi.mocked(api.planConvert).mockResolvedValue(review([task("orders")]));
  render(<App />);
  await click("Select all 1");
  await click("Review plan");
  await screen.findByText("Checking");
  expect(screen.getByRole<HTMLButtonElement>("button", { name: "Continue" }).disabled).toBe(false);

  const findings = [finding({ cures: [{ cure: "convert_compacting" }] })];
  await act(async () => checking.resolve(scan([health("orders", { findings })])));
  await click("Merge them in this conversion");
  expect(vi.mocked(api.planConvert).mock.lastCall?.[0].targets[0]?.options.compact).toBe(true);
  expect(service.scan).toHaveBeenCalledOnce();
});

test("a scan is followed from another screen, and says what its cancellation left out", async () => {
  const scanning = deferred<HealthScan>();
  service.scan.mockReturnValue(scanning.promise);
  service.cancelScan.mockResolvedValue(null);
  service.knownHealth.mockResolvedValue(scan([]));
  render(<App />);
  await click("Health");
  await click("Scan all of lake");
  await act(async () => service.scan.mock.lastCall?.[1]?.({ done: 1, total: 3 }));
  await click("Convert");
  await click("Checking lake: 1 of 3 tables");
  await click("Cancel scan");
  expect(service.cancelScan).toHaveBeenCalledOnce();

  service.knownHealth.mockResolvedValue(scan([health("orders")]));
  await act(async () => scanning.resolve(scan([health("orders")], 2)));
  await screen.findByText("It did not reach 2 more tables.");
  expect((await screen.findByRole("grid")).textContent).toContain("orders");
});
