/** What depends on timing, size or failure, which the journey cannot arrange with the real service. */

import { act, render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test, vi } from "vitest";
import { deferred, FOLDER, WORKSPACE } from "../../test/builders";
import { api } from "../api/commands";
import { sharedApi } from "../api/shared";
import type { Exception, ResolveOutcome, Resolved, SharedFact, SharedPage } from "../api/types";
import { App } from "../App";

vi.mock("../api/commands");
vi.mock("../api/shared");
const service = vi.mocked(sharedApi);

const WORKSPACES = [FOLDER.name, WORKSPACE.name];
const TAKEN = { code: "blocked", message: "Another table is upgraded", next_step: "Revert it." } as const;

const button = (name: string | RegExp) => screen.findByRole<HTMLButtonElement>("button", { name });
const click = async (name: string | RegExp) => user.click(await button(name));

function exception(name: string, facts: SharedFact[] = []): Exception {
  const table = {
    id: name,
    name,
    target: name,
    is_upgraded: false,
    role: "undecided",
    role_label: "Undecided",
  } as const;
  const tables = WORKSPACES.map((workspace) => ({ ...table, workspace }));
  return {
    id: name,
    url: `s3://lake/${name}`,
    inner_url: null,
    kinds: ["same_location"],
    is_resolved: false,
    suggested: "view",
    tables,
    facts,
  };
}

function page(exceptions: Exception[], total = exceptions.length): SharedPage {
  const counts = {
    total,
    unresolved: total,
    matches: total,
    unlocated: 0,
    kinds: [],
    suggested: "view" as const,
  };
  return { ...counts, compared: WORKSPACES, workspaces: WORKSPACES, not_crawled: [], exceptions };
}

function resolved(id: string, parts: Partial<Resolved> = {}): Resolved {
  return { id, url: `s3://lake/${id}`, changes: [`${id} changes.`], warnings: [], problem: null, ...parts };
}

async function open(): Promise<void> {
  render(<App />);
  await click("Shared tables");
}

beforeEach(() => {
  vi.resetAllMocks();
  localStorage.setItem("screen", "convert");
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.mocked(api.connections).mockResolvedValue([FOLDER, WORKSPACE]);
  vi.mocked(api.history).mockResolvedValue({ rows: [], count: 0, total: 0 });
  vi.mocked(api.listTables).mockResolvedValue({ connection: FOLDER, namespaces: [], tables: [] });
  service.page.mockResolvedValue(page([exception("a"), exception("b")]));
});

test("of 50,000 exceptions only those near the view are read, and select all covers the others", async () => {
  service.page.mockImplementation(async (_, offset, limit) => {
    const length = Math.min(limit, 50_000 - offset);
    return page(
      Array.from({ length }, (_, step) => exception(`t${offset + step}`)),
      50_000,
    );
  });
  service.resolve.mockResolvedValue({ exceptions: [] });
  await open();
  await user.click(await screen.findByText("Select all 50,000"));
  await user.click(screen.getByLabelText("Select t1"));
  act(() => screen.getByLabelText("Exceptions").focus());

  await user.keyboard("{End}");
  await screen.findByRole("article", { name: "t49999" });
  await user.click(screen.getByText("Resolve 49,999…"));

  expect(service.resolve.mock.lastCall?.[0].selection).toMatchObject({ by: "query", except: ["t1"] });
  expect(Math.max(...service.page.mock.calls.map(([, , limit]) => limit))).toBe(160);
});

test("what is unknown is neither empty nor folded away as agreeing", async () => {
  const facts: SharedFact[] = [
    { what: "Column tier", difference: "metadata", values: ["<b>int</b>", ""] },
    { what: "Grants", difference: null, values: [null, null] },
    { what: "Format", difference: null, values: ["DELTA", "DELTA"] },
  ];
  service.page.mockResolvedValue(page([exception("a", facts)]));
  await open();

  const table = await screen.findByRole<HTMLTableElement>("table", { name: "Side by side" });
  const rows = () => [...table.rows].slice(3).map((row) => [...row.cells].map((cell) => cell.textContent));
  expect(rows()).toEqual([
    ["Column tier", "<b>int</b>", "None"],
    ["Grants", "Unknown", "Unknown"],
    ["1 fact in common"],
  ]);
  expect(within(table).getAllByRole("img", { name: "Different metadata" })).toHaveLength(1);
  await click("1 fact in common");
  expect(rows().at(-1)).toEqual(["Format", "DELTA", "DELTA"]);
});

test("only a choice whose preview has arrived is carried out, and its problems stay in view", async () => {
  const second = deferred<ResolveOutcome>();
  const both = { exceptions: [resolved("a"), resolved("b")] };
  service.resolve
    .mockResolvedValueOnce(both)
    .mockReturnValueOnce(second.promise)
    .mockResolvedValueOnce({ exceptions: [resolved("a"), resolved("b", { changes: [], problem: TAKEN })] });
  await open();
  await click("Select all 2");
  await click("Resolve 2…");
  await screen.findByText("a changes.");

  await user.click(screen.getByRole("radio", { name: /^Copy the data/ }));
  expect((await button("Resolve 2 exceptions")).disabled).toBe(true);
  await act(async () => second.resolve(both));
  await click("Resolve 2 exceptions");

  await screen.findByText("1 of 2 exceptions had a problem");
  screen.getByText(TAKEN.message);
  expect(service.resolve).toHaveBeenLastCalledWith({
    selection: { by: "ids", ids: ["a", "b"] },
    resolution: "copy",
    master: FOLDER.name,
    dry_run: false,
  });
});

test("the dialog opens on the resolution that is suggested, for one exception or for several", async () => {
  const exceptions: Exception[] = [{ ...exception("a"), suggested: "skip" }, exception("b")];
  service.page.mockResolvedValue({ ...page(exceptions), suggested: "copy" });
  service.resolve.mockResolvedValue({ exceptions: [resolved("a")] });
  await open();

  await click("Resolve…");
  await screen.findByRole("radio", { name: /^Flag and skip/, checked: true });
  await click("Cancel");
  await click("Select all 2");
  await click("Resolve 2…");
  await screen.findByRole("radio", { name: /^Copy the data/, checked: true });
});

test("a comparison that failed does not read as nothing being shared", async () => {
  service.page.mockRejectedValueOnce(TAKEN).mockResolvedValue({ ...page([]), unlocated: 3 });
  await open();

  await screen.findByText("The workspaces could not be compared");
  expect(screen.queryByText("Nothing is shared")).toBeNull();
  await click("Try again");

  await screen.findByText("Nothing is shared");
  screen.getByText("3 tables behind an unknown mount could not be compared.");
});
