/** Where cells are, in pixels from the corner of the sheet's content. */

import type { MappingColumn } from "../../api/types";
import { type Cell, clamp } from "../selection";

export const ROW_HEIGHT = 28;
const NARROWEST = 56;
/** Frozen columns do not scroll, so wide ones would leave no room for the rest. */
const WIDEST_FROZEN = 300;
const WIDEST = 800;

const WIDTHS: Record<string, number> = {
  source_schema: 124,
  source_table: 172,
  class: 152,
  tables: 76,
  catalog: 140,
  schema: 124,
  table: 172,
  skip: 68,
  location: 280,
  method: 104,
};

export interface Track extends MappingColumn {
  /** Tells a column from the others, on either sheet. */
  id: string;
  left: number;
  width: number;
  isFrozen: boolean;
}

export interface Geometry {
  tracks: Track[];
  /** The width of the row numbers. */
  gutter: number;
  /** The width of what stays put when the sheet scrolls sideways. */
  frozen: number;
  width: number;
}

interface Viewport {
  scrollTop: number;
  scrollLeft: number;
  clientWidth: number;
  clientHeight: number;
}

export function layOut(columns: MappingColumn[], rows: number, widths: Record<string, number>): Geometry {
  const gutter = 34 + 7 * Math.max(2, String(rows).length);
  const geometry: Geometry = { tracks: [], gutter, frozen: gutter, width: gutter };
  for (const column of columns) {
    const id = column.key === "extra" ? `extra ${column.title}` : column.key;
    const isFrozen = geometry.frozen === geometry.width && column.key.startsWith("source_");
    const wanted = widths[id] ?? WIDTHS[column.key] ?? 140;
    const width = Math.max(NARROWEST, Math.min(wanted, isFrozen ? WIDEST_FROZEN : WIDEST));
    geometry.tracks.push({ ...column, id, left: geometry.width, width, isFrozen });
    geometry.width += width;
    if (isFrozen) geometry.frozen = geometry.width;
  }
  return geometry;
}

/** The cell nearest to a point of the viewport, which may lie outside it. */
export function cellAt(x: number, y: number, geometry: Geometry, rows: number, view: Viewport): Cell {
  const left = x < geometry.frozen ? x : x + view.scrollLeft;
  const column = geometry.tracks.findLastIndex((track) => track.left <= left);
  const row = Math.floor((y + view.scrollTop) / ROW_HEIGHT) - 1;
  return clamp({ row, column }, { rows, columns: geometry.tracks.length });
}

/** The least scrolling that shows a cell. One that is far away comes to the middle, with its neighbours. */
export function scrollFor({ row, column }: Cell, geometry: Geometry, view: Viewport): ScrollToOptions {
  const highest = row * ROW_HEIGHT;
  const lowest = highest + 2 * ROW_HEIGHT - view.clientHeight;
  const nearest = Math.min(highest, Math.max(view.scrollTop, lowest));
  const top = Math.abs(nearest - view.scrollTop) > view.clientHeight ? (highest + lowest) / 2 : nearest;

  const track = geometry.tracks[column];
  if (!track || track.isFrozen) return { top, left: view.scrollLeft };
  const flushRight = track.left + track.width - view.clientWidth;
  // Whole columns go out of sight, so that none is left as a sliver.
  const stops = geometry.tracks.map(({ left }) => left - geometry.frozen);
  const least = view.scrollLeft >= flushRight ? view.scrollLeft : stops.find((stop) => stop >= flushRight);
  return { top, left: Math.min(track.left - geometry.frozen, least ?? Infinity) };
}
