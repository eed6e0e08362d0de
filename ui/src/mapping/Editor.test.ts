/** What depends on the order in which answers come, which the journeys cannot arrange. */

import { beforeEach, expect, test, vi } from "vitest";
import { deferred } from "../../test/builders";
import { mappingApi } from "../api/mapping";
import type { EditOutcome, MappingSummary, MappingView } from "../api/types";
import { clear, commitDraft, goTo, select, startDraft } from "./actions";
import { copy, paste } from "./clipboard";
import { Editor } from "./Editor";
import { covering } from "./selection";

vi.mock("../api/mapping");
const service = vi.mocked(mappingApi);

const summary = {} as MappingSummary;
const DONE = { rows_changed: 1, is_view_outdated: false, summary } as EditOutcome;
const OUTDATED = { ...DONE, is_view_outdated: true };
const STALE = { code: "stale_plan", message: "The rows have moved", next_step: "" };

let sources: string[];
let editor: Editor;

beforeEach(async () => {
  vi.resetAllMocks();
  sources = Array.from({ length: 1000 }, (_, index) => `sales.t${index}`);
  let id = 0;
  const columns = [{ key: "catalog", title: "Target catalog", is_editable: true }];
  service.open.mockImplementation(async (): Promise<MappingView> => ({
    id: ++id,
    rows: sources.length,
    columns,
    schemas: [],
    summary,
  }));
  service.rows.mockImplementation(async (_, offset, limit) =>
    sources.slice(offset, offset + limit).map((source) => ({
      source,
      is_unmapped: false,
      skipped: null,
      cells: [{ text: "main", is_inherited: true, is_edited: false, problem: null }],
    })),
  );
  service.findRow.mockImplementation(async (_, source) =>
    sources.includes(source) ? sources.indexOf(source) : null,
  );
  service.edit.mockResolvedValue(DONE);
  service.status.mockResolvedValue(DONE);
  editor = new Editor("sample");
  editor.refresh();
  await editor.settled();
});

function type(row: number, text: string): void {
  goTo(editor, { row, column: 0 });
  startDraft(editor, text);
  commitDraft(editor);
}

/** Each edit that reached the service, as its view, first row and text. */
function sent(): unknown[] {
  return service.edit.mock.calls.map(
    ([{ view }, edit]) => "text" in edit && [view, edit.range.top, edit.text],
  );
}

test("edits wait for the one before, and show meanwhile", async () => {
  const slow = deferred<EditOutcome>();
  service.edit.mockReturnValueOnce(slow.promise);
  type(0, "a");
  type(1, "b");
  await vi.waitFor(() => expect(sent()).toEqual([[1, 0, "a"]]));
  expect(editor.state.typed.map(({ text }) => text)).toEqual(["a", "b"]);

  slow.resolve(DONE);
  await vi.waitFor(() => expect(editor.state.typed).toEqual([]));
  expect(sent()).toEqual([
    [1, 0, "a"],
    [1, 1, "b"],
  ]);
});

test("a refused edit is reported, and the next one is still made", async () => {
  service.edit.mockRejectedValueOnce({ code: "store", message: "The disk is full", next_step: "" });
  type(0, "a");
  type(1, "b");
  await editor.settled();
  expect(editor.state.problem?.message).toBe("The disk is full");
  expect(sent()).toHaveLength(2);
});

test("opening a cell and leaving it is no edit", async () => {
  startDraft(editor);
  expect(editor.state.draft?.text).toBe("main");
  goTo(editor, { row: 1, column: 0 });
  await editor.settled();
  expect(sent()).toEqual([]);
});

test("only the last of quickly typed searches is opened, but never across an edit", async () => {
  for (const search of ["o", "or", "ord"]) editor.show({ search });
  type(0, "a");
  editor.show({ search: "" });
  await editor.settled();
  expect(service.open.mock.calls.map(([, query]) => query.search)).toEqual(["", "ord", ""]);
  expect(sent()).toEqual([[2, 0, "a"]]);
  expect(editor.state.isOpening).toBe(false);
});

test("coming back to the window keeps the view unless something changed", async () => {
  goTo(editor, { row: 5, column: 0 });
  editor.refresh();
  await editor.settled();
  expect(editor.state.view?.id).toBe(1);

  sources.unshift("hr.new");
  service.status.mockResolvedValueOnce(OUTDATED);
  editor.refresh();
  await editor.settled();
  expect(editor.state.view?.id).toBe(2);
  expect(editor.state.rows.get(editor.state.selection.active.row)?.source).toBe("sales.t5");
});

test("an edit of one row follows it into a newer view", async () => {
  sources.unshift("hr.new");
  service.edit.mockRejectedValueOnce(STALE);
  type(5, "a");
  await editor.settled();
  expect(sent()).toEqual([
    [1, 5, "a"],
    [2, 6, "a"],
  ]);
});

test("an edit of several rows is refused once they have moved", async () => {
  service.status.mockResolvedValueOnce(OUTDATED);
  editor.refresh();
  select(editor, covering({ top: 2, bottom: 4, left: 0, right: 0 }));
  clear(editor);
  await vi.waitFor(() => expect(editor.state.problem?.message).toContain("it was not made"));
  expect(sent()).toEqual([]);
});

test("a draft is dropped when its row has gone, not entered in another", async () => {
  startDraft(editor, "a");
  sources.shift();
  service.status.mockResolvedValueOnce(OUTDATED);
  editor.refresh();
  await editor.settled();
  expect(editor.state.draft).toBeNull();
});

test("a fast scroll fetches only where it ends", async () => {
  service.rows.mockClear();
  for (let top = 100; top <= 800; top += 100) editor.lookAt(top, top + 20);
  await editor.settled();
  expect(service.rows).toHaveBeenCalledOnce();
  expect(editor.state.rows.get(810)?.source).toBe("sales.t810");
});

test("a paste that overtakes a copy takes the copied text", async () => {
  vi.stubGlobal("ClipboardItem", Object);
  vi.stubGlobal("navigator", { clipboard: { write: async () => undefined } });
  service.copy.mockResolvedValue("new");
  copy(editor);
  paste(editor, "old");
  await editor.settled();
  expect(sent()).toEqual([[1, 0, "new"]]);
});
