import {
  type CSSProperties,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import type { CellRange, MappingView } from "../../api/types";
import { commitDraft } from "../actions";
import type { Editor } from "../Editor";
import { type Cell, rangeOf } from "../selection";
import { useEditor, useEditorState } from "../useEditor";
import { CellInput } from "./CellInput";
import { CellMenu, type Point } from "./CellMenu";
import { layOut, ROW_HEIGHT, scrollFor } from "./geometry";
import { SheetHeader } from "./SheetHeader";
import { SheetRow } from "./SheetRow";
import { usePointer } from "./usePointer";
import { useWidths } from "./useWidths";

const SPARE_ROWS = 6;
const HINTS_WIDTH = 320;

/** Where each editor's sheet was scrolled to, for when its screen is shown again. */
const scrolls = new WeakMap<Editor, ScrollToOptions>();

export function focusSheet(): void {
  document.querySelector<HTMLElement>(".sheet")?.focus({ preventScroll: true });
}

/** The spreadsheet. It draws only the rows in sight. */
export function Sheet({ view, label }: { view: MappingView; label: string }): ReactNode {
  const editor = useEditor();
  const rows = useEditorState("rows");
  const selection = useEditorState("selection");
  const spotlight = useEditorState("spotlight");
  const typed = useEditorState("typed");
  const isOpening = useEditorState("isOpening");
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const [{ top, page, right }, setSight] = useState({ top: 0, page: 30, right: 0 });
  const [menu, setMenu] = useState<Point | null>(null);
  const [widths, setWidth] = useWidths();
  const geometry = useMemo(() => layOut(view.columns, view.rows, widths), [view, widths]);
  const range = useMemo(() => rangeOf(selection), [selection]);
  const { filling, ...pointer } = usePointer(scroller, geometry);

  function measure(): void {
    if (!scroller.current) return;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = scroller.current;
    scrolls.set(editor, { top: scrollTop, left: scrollLeft });
    const next = {
      top: Math.floor(scrollTop / ROW_HEIGHT),
      page: Math.max(1, Math.floor(clientHeight / ROW_HEIGHT) - 1),
      right: scrollLeft + clientWidth,
    };
    setSight((last) =>
      last.top === next.top && last.page === next.page && last.right === next.right ? last : next,
    );
  }
  const remeasure = useEffectEvent(measure);
  const scrollTo = useEffectEvent((cell: Cell | null) => {
    const element = scroller.current;
    if (cell) element?.scrollTo(scrollFor(cell, geometry, element));
    if (cell) editor.update({ spotlight: null });
    measure();
  });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    element.scrollTo(scrolls.get(editor));
    // A search that finds rows again must keep the focus.
    if (!(document.activeElement instanceof HTMLInputElement)) focusSheet();
    const observer = new ResizeObserver(() => remeasure());
    observer.observe(element);
    return () => {
      observer.disconnect();
      commitDraft(editor);
    };
  }, [editor]);
  useLayoutEffect(() => scrollTo(spotlight), [spotlight]);
  useEffect(() => editor.lookAt(top, top + page + 1), [editor, top, page, view]);

  function onMouseDown(event: MouseEvent): void {
    if (!(event.target as Element).closest("[role=row]")) return;
    event.preventDefault();
    input.current?.focus({ preventScroll: true });
  }
  function openMenuAtCell(): void {
    const { left = 0, bottom = 0 } = input.current?.getBoundingClientRect() ?? {};
    setMenu({ x: left, y: bottom });
  }

  const first = Math.max(0, Math.min(top, view.rows - page) - SPARE_ROWS);
  const length = Math.min(view.rows - first, page + 2 * SPARE_ROWS);
  const { tracks, gutter, width } = geometry;
  const { active } = selection;
  const track = tracks[active.column];
  const touching = (cells: CellRange | null, row: number): CellRange | null =>
    cells && row >= cells.top && row <= cells.bottom ? cells : null;
  const columns = [gutter, ...tracks.map((one) => one.width)].map((pixels) => `${pixels}px`).join(" ");

  return (
    <>
      <div
        ref={scroller}
        className="sheet"
        tabIndex={-1}
        aria-busy={isOpening}
        style={{ "--columns": columns, "--width": `${width}px` } as CSSProperties}
        onFocus={(event) =>
          event.target.matches(".sheet, [role=grid]") && input.current?.focus({ preventScroll: true })
        }
        onMouseDown={onMouseDown}
        // Drawn before the next frame, which would otherwise show a gap.
        onScroll={() => flushSync(measure)}
      >
        <div
          id={id}
          role="grid"
          tabIndex={-1}
          aria-label={label}
          aria-rowcount={view.rows + 1}
          aria-colcount={tracks.length + 1}
          aria-multiselectable
        >
          <SheetHeader tracks={tracks} onResize={(column, pixels) => setWidth(column.id, pixels)} />
          <div
            role="rowgroup"
            style={{ height: view.rows * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}
            {...pointer}
            onContextMenu={(event) => {
              event.preventDefault();
              commitDraft(editor);
              setMenu({ x: event.clientX, y: event.clientY });
            }}
          >
            {Array.from({ length }, (_, offset) => first + offset).map((index) => (
              <SheetRow
                key={index}
                sheetId={id}
                index={index}
                row={rows.get(index)}
                tracks={tracks}
                range={touching(range, index)}
                filling={touching(filling, index)}
                activeColumn={index === active.row ? active.column : null}
                typed={typed.some(({ row }) => row === index) ? typed : null}
              />
            ))}
          </div>
        </div>
        {track && (
          <CellInput
            ref={input}
            sheetId={id}
            track={track}
            page={page}
            opensUp={active.row - top > page / 2}
            opensLeft={right - track.left < HINTS_WIDTH}
            onMenu={openMenuAtCell}
          />
        )}
      </div>
      {menu && <CellMenu at={menu} onClose={() => setMenu(null)} />}
    </>
  );
}
