/** Which cells are selected, and how that moves. */

import type { CellRange } from "../api/types";

export interface Cell {
  row: number;
  column: number;
}

export interface Size {
  rows: number;
  columns: number;
}

export interface Selection {
  /** The cell that typing goes to. */
  active: Cell;
  /** Opposite corners. Extending moves `to`. */
  from: Cell;
  to: Cell;
}

export function only(cell: Cell): Selection {
  return { active: cell, from: cell, to: cell };
}

export function rangeOf({ from, to }: Selection): CellRange {
  return {
    top: Math.min(from.row, to.row),
    left: Math.min(from.column, to.column),
    bottom: Math.max(from.row, to.row),
    right: Math.max(from.column, to.column),
  };
}

export function covering({ top, left, bottom, right }: CellRange, active?: Cell): Selection {
  const from = { row: top, column: left };
  return { active: active ?? from, from, to: { row: bottom, column: right } };
}

export function everything({ rows, columns }: Size): CellRange {
  return { top: 0, left: 0, bottom: rows - 1, right: columns - 1 };
}

export function height({ top, bottom }: CellRange): number {
  return bottom - top + 1;
}

export function contains({ top, left, bottom, right }: CellRange, { row, column }: Cell): boolean {
  return row >= top && row <= bottom && column >= left && column <= right;
}

/** The smallest range that holds both. */
export function union(a: CellRange, b: CellRange): CellRange {
  return {
    top: Math.min(a.top, b.top),
    left: Math.min(a.left, b.left),
    bottom: Math.max(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
  };
}

export function clamp({ row, column }: Cell, size: Size): Cell {
  return {
    row: Math.max(0, Math.min(row, size.rows - 1)),
    column: Math.max(0, Math.min(column, size.columns - 1)),
  };
}

/** The selection, so many rows further down and cut to the sheet. */
export function shifted({ active, from, to }: Selection, rows: number, size: Size): Selection {
  const shift = ({ row, column }: Cell): Cell => clamp({ row: row + rows, column }, size);
  return { active: shift(active), from: shift(from), to: shift(to) };
}

export interface Fill {
  from: CellRange;
  to: CellRange;
}

/** Repeats a range's first row. A range of one row takes the row above it. */
export function fillDown(range: CellRange): Fill | null {
  const top = height(range) > 1 ? range.top : range.top - 1;
  return top < 0 ? null : { from: { ...range, top, bottom: top }, to: { ...range, top } };
}

/** Repeats a range as far as the row that its handle was dragged to. */
export function fillAsFarAs(from: CellRange, row: number): Fill | null {
  if (row > from.bottom) return { from, to: { ...from, top: from.bottom + 1, bottom: row } };
  return row < from.top ? { from, to: { ...from, top: row, bottom: from.top - 1 } } : null;
}
