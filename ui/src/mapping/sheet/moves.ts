/** The keys that move or extend the selection, as a spreadsheet has them. */

import {
  type Cell,
  clamp,
  covering,
  everything,
  only,
  rangeOf,
  type Selection,
  type Size,
} from "../selection";

interface Stroke {
  key: string;
  shift: boolean;
  command: boolean;
}

export interface Move {
  selection: Selection;
  /** The cell to scroll to. */
  spotlight?: Cell;
}

function destination({ row, column }: Cell, { key, command }: Stroke, page: number): Cell | undefined {
  const stride = command ? Infinity : 1;
  const destinations: Record<string, Cell> = {
    ArrowUp: { row: row - stride, column },
    ArrowDown: { row: row + stride, column },
    ArrowLeft: { row, column: column - stride },
    ArrowRight: { row, column: column + stride },
    PageUp: { row: row - page, column },
    PageDown: { row: row + page, column },
    Home: { row: command ? 0 : row, column: 0 },
    End: { row: command ? Infinity : row, column: Infinity },
  };
  return destinations[key];
}

/** Null if the key moves nothing. `page` is the number of rows in sight. */
export function move(selection: Selection, stroke: Stroke, size: Size, page: number): Move | null {
  const { key, shift, command } = stroke;
  const { active } = selection;
  const all = everything(size);
  const range = rangeOf(selection);
  if (command && key.toLowerCase() === "a") return { selection: covering(all, active) };
  if (command && key === " ")
    return { selection: covering({ ...range, top: 0, bottom: all.bottom }, active) };
  if (shift && key === " ") return { selection: covering({ ...range, left: 0, right: all.right }, active) };

  if (key === "Tab") {
    const index = active.row * size.columns + active.column + (shift ? -1 : 1);
    if (command || index < 0 || index >= size.rows * size.columns) return null;
    const cell = { row: Math.floor(index / size.columns), column: index % size.columns };
    return { selection: only(cell), spotlight: cell };
  }

  const target = destination(shift ? selection.to : active, stroke, page);
  if (!target) return null;
  const to = clamp(target, size);
  return { selection: shift ? { active, from: selection.from, to } : only(to), spotlight: to };
}
