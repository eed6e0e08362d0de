import { type MouseEvent as ReactMouseEvent, type RefObject, useState } from "react";
import type { CellRange } from "../../api/types";
import { fillAndSelect, goTo, select, selectedRange, startDraft } from "../actions";
import { type Cell, contains, type Fill, fillAsFarAs, only } from "../selection";
import { useEditor } from "../useEditor";
import { drag } from "./drag";
import { cellAt, type Geometry } from "./geometry";

interface Pointer {
  /** The cells that the fill handle has been dragged over. */
  filling: CellRange | null;
  onMouseDown: (event: ReactMouseEvent) => void;
  onDoubleClick: (event: ReactMouseEvent) => void;
}

/** Selecting and filling with the mouse. */
export function usePointer(scroller: RefObject<HTMLElement | null>, geometry: Geometry): Pointer {
  const editor = useEditor();
  const [filling, setFilling] = useState<CellRange | null>(null);

  function cellUnder({ clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">): Cell {
    const view = scroller.current;
    if (!view) return editor.state.selection.active;
    const { left, top } = view.getBoundingClientRect();
    return cellAt(clientX - left, clientY - top, geometry, editor.size.rows, view);
  }

  function dragHandle(): void {
    const from = selectedRange(editor);
    let fill: Fill | null = null;
    drag(
      (event) => {
        const { row } = cellUnder(event);
        fill = fillAsFarAs(from, row);
        setFilling(fill?.to ?? null);
        editor.update({ spotlight: { row, column: from.right } });
      },
      () => {
        setFilling(null);
        if (fill) fillAndSelect(editor, fill);
      },
    );
  }

  function dragRange(start: ReactMouseEvent, wholeRows: boolean): void {
    const { active } = start.shiftKey ? editor.state.selection : only(cellUnder(start));
    const from = wholeRows ? { ...active, column: 0 } : active;
    let reached: Cell | null = null;
    function reach(cell: Cell): void {
      if (cell.row === reached?.row && cell.column === reached.column) return;
      const to = wholeRows ? { ...cell, column: editor.size.columns - 1 } : cell;
      // Scrolling under a button that has only been pressed would turn a click into a drag.
      select(editor, { active, from, to }, reached ? cell : undefined);
      reached = cell;
    }
    reach(cellUnder(start));
    drag(
      (event) => reach(cellUnder(event)),
      () => editor.update({ spotlight: reached && { ...reached } }),
    );
  }

  function onMouseDown(event: ReactMouseEvent): void {
    const target = event.target as Element;
    if (event.button !== 0) {
      if (!contains(selectedRange(editor), cellUnder(event))) goTo(editor, cellUnder(event));
    } else if (target.closest(".fill-handle")) dragHandle();
    // The first click of two may have scrolled another cell under the pointer.
    else if (event.detail < 2 || event.shiftKey)
      dragRange(event, target.closest("[role=rowheader]") !== null);
  }

  function onDoubleClick(event: ReactMouseEvent): void {
    const target = event.target as Element;
    if (target.closest(".fill-handle")) {
      const fill = fillAsFarAs(selectedRange(editor), editor.size.rows - 1);
      if (fill) fillAndSelect(editor, fill);
    } else if (target.closest("[role=gridcell]")) startDraft(editor);
  }
  return { filling, onMouseDown, onDoubleClick };
}
