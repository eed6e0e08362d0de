/** Orders of events, and a crash, which the journeys cannot arrange. */

import { act, render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { deferred } from "../../test/builders";
import { api } from "../api/commands";
import { lifecycleApi, logFault, watchClosing } from "../api/lifecycle";
import type { Run } from "../api/types";
import { App } from "../App";
import { CrashBoundary } from "../shell/CrashBoundary";
import { CloseDialog } from "./CloseDialog";

vi.mock("../api/commands");
vi.mock("../api/lifecycle");
const app = vi.mocked(lifecycleApi);
const RUNNING = { run: true, crawl: false };

const click = async (name: string) => user.click(await screen.findByRole("button", { name }));
const tryToClose = () => act(() => vi.mocked(watchClosing).mock.lastCall?.[0](RUNNING));

beforeEach(() => {
  vi.resetAllMocks();
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.mocked(watchClosing).mockResolvedValue(() => {});
  app.underWay.mockResolvedValue(RUNNING);
});

test("a change of mind during a stop keeps the window open", async () => {
  const stopped = deferred<null>();
  app.stopEverything.mockReturnValue(stopped.promise);
  render(<CloseDialog />);
  tryToClose();

  await click("Stop safely, then close");
  await click("Stay open afterwards");
  await act(async () => stopped.resolve(null));

  expect(app.quit).not.toHaveBeenCalled();
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("a run that ends during the question closes nothing by itself", async () => {
  render(<CloseDialog />);
  tryToClose();

  app.underWay.mockResolvedValue(null);
  await screen.findByText("The run has ended");
  expect(app.quit).not.toHaveBeenCalled();

  await click("Close Lakeshift");
  expect(app.quit).toHaveBeenCalled();
});

test("a crash is logged, and its screen exports the log", async () => {
  const fault = new Error("No such row");
  function Broken(): never {
    throw fault;
  }
  app.exportLog.mockResolvedValue("/reports/log.txt");
  render(
    <CrashBoundary>
      <Broken />
    </CrashBoundary>,
    { onCaughtError: () => {} },
  );

  await click("Export log…");

  await screen.findByText(/Exported the log to \/reports\/log.txt/);
  expect(logFault).toHaveBeenCalledWith(fault, expect.stringContaining("Broken"));
});

test("each interrupted operation is offered with what can be done about it, and a dry run is not", async () => {
  const common = { can_resume: true, can_undo: true, kind: "convert", started_at: "2026-01-01T00:00:00Z" };
  const rows = [
    ...["a", "b", "c", "d"].map((name) => ({ operation_id: "1", name, kind: "upgrade" })),
    { operation_id: "2", name: "e", dry_run: true },
    { operation_id: "3", name: "f", kind: "cleanup", can_undo: false },
  ].map((run) => ({ ...common, ...run }) as Run);
  vi.mocked(api.defaultSampleFolder).mockResolvedValue("/sample");
  vi.mocked(api.profiles).mockResolvedValue([]);
  vi.mocked(api.connections).mockResolvedValue([]);
  vi.mocked(api.history).mockResolvedValue({ rows, count: 6, total: 6 });
  render(<App />);

  const offer = await screen.findByRole("dialog", { name: "2 operations were interrupted" });

  const items = within(offer).getAllByRole("listitem");
  expect(items.map((item) => item.textContent.replace(/started.*?(?=Unfinished)/, ""))).toEqual([
    "Upgrade, Unfinished: a, b, c and 1 moreUndo…Resume…",
    "Clean up, Unfinished: fResume…",
  ]);
});
