/**
 * One connection's mapping as the screen holds it: the view, the rows in sight and the user's place.
 *
 * - Calls reach the service one at a time, in the order in which they were made.
 * - An edit never lands on another row than the one that it was made on.
 */

import { mappingApi, type ViewHandle } from "../api/mapping";
import { toProblem } from "../api/problem";
import type {
  EditOutcome,
  MappingEdit,
  MappingQuery,
  MappingRow,
  MappingSummary,
  MappingView,
  Problem,
} from "../api/types";
import { type Cell, only, type Selection, shifted, type Size } from "./selection";

export const ALL_ROWS: Omit<MappingQuery, "sheet" | "sort" | "descending"> = {
  search: "",
  show: "all",
  schema: null,
};
export const FILE_ORDER: Pick<MappingQuery, "sort" | "descending"> = { sort: null, descending: false };

/** Rows that are fetched beyond those in sight, on either side. */
const MARGIN = 50;

class RowsMoved extends Error implements Problem {
  readonly code = "invalid_input";
  override readonly message = "The rows changed just before this edit, so it was not made.";
  readonly next_step = "Check the selection, and make the edit again.";
}

/** What is being typed in the active cell. */
export interface Draft {
  text: string;
  /** The text that editing began with. Absent if typing replaced it, and then arrows leave the cell. */
  original: string | null;
}

export interface TypedCell extends Cell {
  text: string;
}

export interface EditorState {
  query: MappingQuery;
  /** The view still shows an earlier query. */
  isOpening: boolean;
  view: MappingView | null;
  summary: MappingSummary | null;
  /** Those around the ones in sight, and the active one. */
  rows: ReadonlyMap<number, MappingRow>;
  selection: Selection;
  /** Each new value is scrolled into sight. */
  spotlight: Cell | null;
  draft: Draft | null;
  /** Shown until the service has answered for them. */
  typed: readonly TypedCell[];
  /** What the last action did. */
  note: string;
  problem: Problem | null;
  /** Grows whenever the mapping or the view may have changed. */
  revision: number;
}

export class Editor {
  state: EditorState = {
    query: { sheet: "tables", ...ALL_ROWS, ...FILE_ORDER },
    isOpening: false,
    view: null,
    summary: null,
    rows: new Map(),
    selection: only({ row: 0, column: 0 }),
    spotlight: null,
    draft: null,
    typed: [],
    note: "",
    problem: null,
    revision: 0,
  };
  private readonly listeners = new Set<() => void>();
  private queue: Promise<unknown> = Promise.resolve();
  /** The last call in the queue, if it opens a view and has not begun. A newer query takes its place. */
  private waitingOpen: { query: MappingQuery } | null = null;
  private isFetchWaiting = false;
  private sight = { first: 0, last: 40 };
  private opened: MappingQuery | null = null;
  /** How often the rows were rearranged without the user asking. */
  private upheavals = 0;

  constructor(readonly connection: string) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  update(change: Partial<EditorState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  get size(): Size {
    return sizeOf(this.state.view);
  }

  /** Shows work's failure above the sheet. */
  attempt(work: Promise<unknown>): void {
    work.catch((error) => this.update({ problem: toProblem(error) }));
  }

  /** Resolves once the service has every edit that was made so far. */
  settled(): Promise<void> {
    return this.enqueue(() => Promise.resolve());
  }

  /** Shows other rows, from the first. */
  show(change: Partial<MappingQuery>): void {
    const query = { ...this.state.query, ...change };
    const start = { row: 0, column: this.state.selection.active.column };
    this.update({ query, isOpening: true, selection: only(start), note: "" });
    if (this.waitingOpen) {
      this.waitingOpen.query = query;
      return;
    }
    const waiting = { query };
    const opening = this.enqueue(() => {
      if (this.waitingOpen === waiting) this.waitingOpen = null;
      return this.open(waiting.query);
    });
    this.waitingOpen = waiting;
    this.attempt(opening);
  }

  /** Takes in changes from outside. The rows keep their places if there are none. */
  refresh(): void {
    if (this.opened !== this.state.query) {
      if (!this.state.isOpening) this.show({});
      return;
    }
    this.attempt(this.ask(async (handle) => this.absorb(await mappingApi.status(handle))));
  }

  /** Calls the service with the open view, after everything that was asked before. */
  ask<T>(call: (handle: ViewHandle) => Promise<T>): Promise<T> {
    return this.enqueue(async () => {
      try {
        return await call(this.handle());
      } catch (error) {
        if (toProblem(error).code !== "stale_plan") throw error;
        await this.reopen();
        return call(this.handle());
      }
    });
  }

  /** A promised edit keeps its place in the order. */
  edit(edit: MappingEdit | Promise<MappingEdit>): Promise<EditOutcome> {
    const { upheavals } = this;
    const { rows } = this.state;
    return this.ask(async (handle) => {
      const aimed = upheavals === this.upheavals ? await edit : await reaim(handle, await edit, rows);
      const outcome = await mappingApi.edit(handle, aimed);
      // Not thrown, since the edit has been made and must not be sent again.
      await this.absorb(outcome).catch((error) => this.update({ problem: toProblem(error) }));
      return outcome;
    });
  }

  /** Fetches these rows, unless they are here. */
  lookAt(first: number, last: number): void {
    this.sight = { first, last };
    if (this.isFetchWaiting || this.hasRowsInSight()) return;
    this.isFetchWaiting = true;
    const fetching = this.ask(async (handle) => {
      this.isFetchWaiting = false;
      if (this.hasRowsInSight()) return;
      const fetched = await this.fetch(handle, this.sight.first);
      const { row } = this.state.selection.active;
      const active = this.state.rows.get(row);
      this.update({ rows: active && !fetched.has(row) ? fetched.set(row, active) : fetched });
    });
    this.attempt(fetching);
  }

  private hasRowsInSight(): boolean {
    const first = Math.max(0, this.sight.first - MARGIN / 5);
    const last = Math.min(this.size.rows - 1, this.sight.last + MARGIN / 5);
    for (let row = first; row <= last; row++) if (!this.state.rows.has(row)) return false;
    return true;
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    this.waitingOpen = null;
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Without a view the service answers `stale_plan`, and one is opened. */
  private handle(view = this.state.view): ViewHandle {
    return { connection: this.connection, view: view?.id ?? 0 };
  }

  private async fetch(handle: ViewHandle, first: number): Promise<Map<number, MappingRow>> {
    const offset = Math.max(0, first - MARGIN);
    const limit = first - offset + (this.sight.last - this.sight.first + 1) + MARGIN;
    const rows = await mappingApi.rows(handle, offset, limit);
    return new Map(rows.map((row, index) => [offset + index, row]));
  }

  private async open(query: MappingQuery): Promise<void> {
    try {
      const view = await mappingApi.open(this.connection, query);
      const rows = await this.fetch(this.handle(view), 0);
      const firstEditable = view.columns.findIndex((column) => column.is_editable);
      const selection =
        query.sheet === this.opened?.sheet
          ? shifted(this.state.selection, 0, sizeOf(view))
          : only({ row: 0, column: Math.max(0, firstEditable) });
      this.opened = query;
      this.publish(view.summary, {
        view,
        rows,
        selection,
        spotlight: { ...selection.active },
        problem: null,
      });
    } catch (error) {
      // Edits that wait behind this were meant for rows that never came.
      this.upheavals++;
      throw error;
    } finally {
      if (query === this.state.query) this.update({ isOpening: false });
    }
  }

  /** Opens the same query again, and keeps the selection on its row. */
  private async reopen(): Promise<void> {
    const view = await mappingApi.open(this.connection, this.opened ?? this.state.query);
    const handle = this.handle(view);
    const { row } = this.state.selection.active;
    const source = this.state.rows.get(row)?.source;
    const found = source === undefined ? row : await mappingApi.findRow(handle, source);
    const shift = (found ?? row) - row;
    const rows = await this.fetch(handle, Math.max(0, Math.min(this.sight.first + shift, view.rows - 1)));
    const selection = shifted(this.state.selection, shift, sizeOf(view));
    this.upheavals++;
    this.publish(view.summary, {
      view,
      rows,
      selection,
      typed: [],
      ...(shift !== 0 && { spotlight: selection.active }),
      ...(found === null && { draft: null }),
    });
  }

  private async absorb({ is_view_outdated, summary }: EditOutcome): Promise<void> {
    if (is_view_outdated) return this.reopen();
    const handle = this.handle();
    const rows = await this.fetch(handle, this.sight.first);
    const { row } = this.state.selection.active;
    const [active] = rows.has(row) || row >= this.size.rows ? [] : await mappingApi.rows(handle, row, 1);
    this.publish(summary, { rows: active ? rows.set(row, active) : rows });
  }

  private publish(summary: MappingSummary, change: Partial<EditorState>): void {
    this.update({ ...change, summary, revision: this.state.revision + 1 });
  }
}

function sizeOf(view: MappingView | null): Size {
  return { rows: view?.rows ?? 0, columns: view?.columns.length ?? 0 };
}

/** Carries an edit over to a newer view. One row can be followed by its name; a block of them cannot. */
async function reaim(handle: ViewHandle, edit: MappingEdit, rows: EditorState["rows"]): Promise<MappingEdit> {
  if (edit.do === "fill" || edit.do === "replace") throw new RowsMoved();
  if (!("range" in edit)) return edit;
  const source = edit.range.top === edit.range.bottom ? rows.get(edit.range.top)?.source : undefined;
  const row = source === undefined ? null : await mappingApi.findRow(handle, source);
  if (row === null) throw new RowsMoved();
  return { ...edit, range: { ...edit.range, top: row, bottom: row } };
}
