/** What keys, menus and buttons do to the editor. */

import { mappingApi } from "../api/mapping";
import type { CellRange, EditOutcome, MappingEdit, MappingProblem } from "../api/types";
import { count } from "../text/quantities";
import { ALL_ROWS, type Editor, FILE_ORDER } from "./Editor";
import {
  type Cell,
  contains,
  covering,
  type Fill,
  fillDown,
  only,
  rangeOf,
  type Selection,
  union,
} from "./selection";

export function selectedRange(editor: Editor): CellRange {
  return rangeOf(editor.state.selection);
}

/** Leaving a cell enters what was typed in it. */
export function select(editor: Editor, selection: Selection, spotlight?: Cell): void {
  commitDraft(editor);
  editor.update({ selection, note: "", ...(spotlight && { spotlight: { ...spotlight } }) });
}

export function goTo(editor: Editor, cell: Cell): void {
  select(editor, only(cell), cell);
}

/** The selections that show what an edit did. Any other is the user's, and a late answer leaves it alone. */
const showings = new WeakSet<Selection>();

/** Selects the cells that an edit changed, with `kept` if that is given. */
function showChanged(editor: Editor, outcome: EditOutcome, before: Selection, kept?: CellRange): void {
  const { selection: now, draft } = editor.state;
  if (!outcome.range || outcome.is_view_outdated || draft || (now !== before && !showings.has(now))) return;
  const range = union(outcome.range, kept ?? outcome.range);
  const selection = covering(range, contains(range, now.active) ? now.active : undefined);
  showings.add(selection);
  editor.update({ selection, spotlight: selection.active });
}

/** `note` shows meanwhile, since an edit of every row can take seconds. */
function send(editor: Editor, edit: MappingEdit | Promise<MappingEdit>, note: string): Promise<EditOutcome> {
  commitDraft(editor);
  editor.update({ problem: null, note });
  return editor.edit(edit).finally(() => editor.update({ note: "" }));
}

/** Makes the edit, and says how many rows it changed. */
export async function apply(
  editor: Editor,
  name: string,
  edit: MappingEdit | Promise<MappingEdit>,
): Promise<EditOutcome> {
  const outcome = await send(editor, edit, `${name}…`);
  const rows = outcome.rows_changed;
  editor.update({ note: `${name}: ${rows === 0 ? "no rows" : count(rows, "row")} changed` });
  return outcome;
}

/** The selection grows to show how far the text reached. */
export async function pasteText(editor: Editor, text: Promise<string>): Promise<void> {
  const { selection } = editor.state;
  const range = rangeOf(selection);
  const edit = text.then((text): MappingEdit => ({ do: "paste", range, text }));
  showChanged(editor, await apply(editor, "Paste", edit), selection, range);
}

export function perform(editor: Editor, name: string, edit: MappingEdit | Promise<MappingEdit>): void {
  editor.attempt(apply(editor, name, edit));
}

/** Without `text`, editing begins from what the cell holds. */
export function startDraft(editor: Editor, text?: string): void {
  const { view, rows, typed, selection } = editor.state;
  const { row, column } = selection.active;
  const heading = view?.columns[column];
  if (!heading?.is_editable) return editor.update({ note: `${heading?.title} cannot be edited` });
  const cell = typed.findLast((one) => one.row === row && one.column === column);
  const held = (cell ?? rows.get(row)?.cells[column])?.text ?? "";
  const draft = text === undefined ? { text: held, original: held } : { text, original: null };
  editor.update({ draft, note: "", spotlight: { row, column } });
}

export function commitDraft(editor: Editor): void {
  const { draft, selection, typed } = editor.state;
  if (!draft) return;
  // Opening an inherited cell and leaving it must not make the value the row's own.
  if (draft.text === draft.original) return editor.update({ draft: null });
  const cell = { ...selection.active, text: draft.text };
  editor.update({ draft: null, typed: [...typed, cell], problem: null });
  const editing = editor.edit({ do: "set", range: rangeOf(only(cell)), text: cell.text });
  editor.attempt(
    editing.finally(() => editor.update({ typed: editor.state.typed.filter((other) => other !== cell) })),
  );
}

export function spreadDraft(editor: Editor): void {
  const text = editor.state.draft?.text ?? "";
  editor.update({ draft: null });
  perform(editor, "Set", { do: "set", range: selectedRange(editor), text });
}

export function clear(editor: Editor): void {
  perform(editor, "Clear", { do: "set", range: selectedRange(editor), text: "" });
}

export function fillSelectionDown(editor: Editor): void {
  const fill = fillDown(selectedRange(editor));
  if (fill) perform(editor, "Fill down", { do: "fill", ...fill });
}

export function fillAndSelect(editor: Editor, { from, to }: Fill): void {
  perform(editor, "Fill", { do: "fill", from, to });
  select(editor, covering(union(from, to), editor.state.selection.active));
}

export async function step(editor: Editor, direction: "undo" | "redo"): Promise<void> {
  const { selection } = editor.state;
  // Read in the queue, where the edits before this one have been counted.
  const name = editor.settled().then(() => editor.state.summary?.[direction]);
  showChanged(
    editor,
    await send(editor, { do: direction }, direction === "undo" ? "Undoing…" : "Redoing…"),
    selection,
  );
  const done = await name;
  editor.update({
    note: done ? `${direction === "undo" ? "Undone" : "Redone"}: ${done}` : `Nothing to ${direction}`,
  });
}

export async function discard(editor: Editor): Promise<void> {
  await send(editor, { do: "discard" }, "Discarding…");
  editor.update({ note: "Discarded. Undo brings the edits back" });
}

export async function save(editor: Editor): Promise<void> {
  await send(editor, { do: "save" }, "Saving…");
  editor.update({ note: "Saved" });
}

/** Goes to a problem's cell, on the other sheet or past the filter if need be. */
export async function showProblem(editor: Editor, { sheet, source, column }: MappingProblem): Promise<void> {
  commitDraft(editor);
  const find = (): Promise<number | null> => editor.ask((handle) => mappingApi.findRow(handle, source));
  const isOnSheet = sheet === editor.state.query.sheet;
  let row = isOnSheet ? await find() : null;
  if (row === null) {
    editor.show({ sheet, ...ALL_ROWS, ...(!isOnSheet && FILE_ORDER) });
    row = await find();
  }
  if (row !== null) goTo(editor, { row, column });
}

/** When the view has none left, the next is the first of the whole mapping. */
export async function showNextProblem(editor: Editor): Promise<void> {
  commitDraft(editor);
  const problem = await editor.ask(async (handle) => {
    const { row, column } = editor.state.selection.active;
    const next = await mappingApi.nextProblem(handle, row, column);
    // Moved here, so that a second F8 in the queue starts from this cell.
    if (next && next.row !== null) return goTo(editor, { row: next.row, column: next.column });
    const [first] = await mappingApi.problems(handle, 0, 1);
    return first ?? editor.update({ note: "No problems" });
  });
  if (problem) await showProblem(editor, problem);
}
