/** What depends on timing or on sheer size, which the journeys cannot arrange with the real service. */

import { act, render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { deferred, FOLDER, operation, review, table, task } from "../test/builders";
import { api } from "./api/commands";
import type { Operation, Review, TableSummary } from "./api/types";
import { App } from "./App";

vi.mock("./api/commands");
const service = vi.mocked(api);

beforeEach(() => {
  vi.resetAllMocks();
  localStorage.setItem("screen", "convert");
  vi.stubGlobal("matchMedia", () => new EventTarget());
  service.connections.mockResolvedValue([FOLDER]);
  service.history.mockResolvedValue({ rows: [], count: 0, total: 0 });
  service.planConvert.mockResolvedValue(review([task("orders")]));
  service.cancel.mockResolvedValue(null);
});

const button = (name: string | RegExp) => screen.findByRole<HTMLButtonElement>("button", { name });
const click = async (name: string | RegExp) => user.click(await button(name));

function open(tables: TableSummary[]): void {
  service.listTables.mockResolvedValue({ connection: FOLDER, namespaces: [], tables });
  render(<App />);
}

async function reviewOrders(): Promise<void> {
  open([table("orders")]);
  await click("Select all 1");
  await click("Review plan");
  await screen.findByText("Tables ready");
}

test("ten thousand tables draw a screenful of rows, and select all covers every one", async () => {
  open(Array.from({ length: 10_000 }, (_, index) => table(`t${index}`)));

  await user.click(await screen.findByText("Select all 10,000"));
  await user.click(screen.getByText("Review plan"));
  await user.click(await screen.findByText("Back"));

  expect(service.planConvert.mock.lastCall?.[0].targets).toHaveLength(10_000);
  expect(document.querySelectorAll("[role=row]").length).toBeLessThan(100);
});

test.each([
  ["a new run", undefined],
  ["the end of one that was listed already", "running"],
])("coming back to the window lists the tables again only after %s", async (_, counted) => {
  const happen = (event: string) => act(async () => void dispatchEvent(new Event(event)));
  const answerWith = (total: number) =>
    service.history.mockImplementation(async ({ status }) => ({
      rows: [],
      count: 0,
      total: status === counted ? total : 0,
    }));
  open([table("orders")]);
  await button("Select all 1");
  answerWith(1);
  service.listTables.mockClear();

  await happen("blur");
  await happen("focus");
  expect(service.listTables).not.toHaveBeenCalled();

  await happen("blur");
  answerWith(counted ? 0 : 2);
  service.listTables.mockResolvedValue({
    connection: FOLDER,
    namespaces: [],
    tables: [table("a"), table("b")],
  });
  await happen("focus");
  await button("Select all 2");
});

test("a plan cannot be used while its replacement is being made, or after that failed", async () => {
  await reviewOrders();
  const replacement = deferred<Review>();
  service.planConvert.mockReturnValue(replacement.promise);

  await user.click(screen.getByLabelText(/Rewrite all files/));
  expect((await button("Continue")).disabled).toBe(true);

  await act(async () => replacement.reject({ code: "io", message: "The disk went away", next_step: "" }));
  expect(screen.getByRole("alert").textContent).toContain("The disk went away");
  expect((await button("Continue")).disabled).toBe(true);
});

test("types can be widened from Iceberg to Delta, unless old readers must be suited", async () => {
  const route = { source_format: "ICEBERG", destination_format: "DELTA" } as const;
  service.planConvert.mockResolvedValue(review([task("orders", route)]));
  await reviewOrders();

  await user.click(screen.getByLabelText(/Widen types/));
  expect(service.planConvert.mock.lastCall?.[0].targets[0]?.options.widen_types).toBe(true);

  await user.click(screen.getByLabelText(/Suit old readers/));
  expect(screen.queryByLabelText(/Widen types/)).toBeNull();
});

test("a run continues across screens, can be cancelled, and then does not look like a success", async () => {
  const ending = deferred<Operation>();
  const cancelled = operation([{ outcome: "cancelled" }]);
  service.operation.mockResolvedValue(cancelled);
  service.run.mockImplementation((_, listener) => {
    listener({ event: "started", operation_id: "op" });
    listener({ event: "step_started", task: 0, step: 0, label: "Write" });
    return ending.promise;
  });
  await reviewOrders();
  await click("Continue");
  await click("Convert 1 table");
  await screen.findByText("Started");

  await click("History");
  await click("Converting: 0 of 1 table finished");
  await click("Cancel run");
  expect(service.cancel).toHaveBeenCalledExactlyOnceWith("op");

  await act(async () => ending.resolve(cancelled));
  expect(screen.getByText("0 of 1 table converted").closest(".notice.warning")).not.toBeNull();
});

test("History turns pages, and a new filter returns to the first", async () => {
  const rows = operation([{ run_id: "1", kind: "convert", outcome: "converted" }]).runs.map(({ run }) => run);
  service.history.mockResolvedValue({ rows, count: 1, total: 250 });
  open([]);
  await click("History");

  await click("Older");
  await screen.findByText("101–200 of 250 runs");
  expect(service.history).toHaveBeenLastCalledWith({ limit: 100, offset: 100 });

  await user.selectOptions(screen.getByLabelText("Status"), "Refused");
  expect(service.history).toHaveBeenLastCalledWith({
    status: null,
    outcome: "refused",
    limit: 100,
    offset: 0,
  });
});

test("a name that looks like markup stays text", async () => {
  const name = "<img src=x>";
  open([table(name)]);

  const grid = await screen.findByRole("grid");

  expect(within(grid).getByText(name).children).toHaveLength(0);
});
