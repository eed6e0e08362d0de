import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";

export interface Column<T> {
  header: ReactNode;
  /** A CSS grid track. */
  width: string;
  numeric?: boolean;
  sorted?: "ascending" | "descending";
  cell: (row: T, active: boolean, index: number) => ReactNode;
}

/** An array, or a list of which only some rows have arrived. */
export interface Rows<T> {
  length: number;
  at: (index: number) => T | undefined;
}

interface GridProps<T> {
  label: string;
  rows: Rows<T>;
  columns: Column<T>[];
  /** The row that the keyboard is on, or -1. */
  active: number;
  onActivate: (index: number) => void;
  /** A click on the row, Space or Enter. */
  onPress?: (row: T) => void;
  /** Takes Space from `onPress`. */
  onToggle?: (row: T) => void;
  isSelected?: (row: T) => boolean;
  /** Hears the index of the first row that is drawn. */
  onView?: (first: number) => void;
  /** When this changes, the active row comes back into view. */
  scrollKey?: unknown;
  rowHeight?: number;
  headless?: boolean;
}

const HEADER_HEIGHT = 28;
const SPARE_ROWS = 8;

/** A table that draws only the rows in view, so that its cost does not grow with its length. */
export function Grid<T>(props: GridProps<T>): ReactNode {
  const { label, rows, columns, active, onActivate, onPress, isSelected, headless, rowHeight = 28 } = props;
  const { onToggle = onPress, onView, scrollKey } = props;
  const activeRow = active < 0 ? undefined : rows.at(active);
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const headerHeight = headless ? 0 : HEADER_HEIGHT;

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || active < 0) return;
    const top = active * rowHeight;
    const lowest = top + rowHeight + headerHeight - view.clientHeight;
    view.scrollTop = Math.min(top, Math.max(view.scrollTop, lowest));
  }, [active, rowHeight, headerHeight, scrollKey]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget) return;
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 1;
    const moves: Record<string, number> = {
      ArrowDown: active + 1,
      ArrowUp: active - 1,
      PageDown: active + page,
      PageUp: active - page,
      Home: 0,
      End: rows.length - 1,
    };
    const move = moves[event.key];
    if (move !== undefined) onActivate(Math.max(0, Math.min(move, rows.length - 1)));
    else if (activeRow && event.key === " ") onToggle?.(activeRow);
    else if (activeRow && event.key === "Enter") onPress?.(activeRow);
    else return;
    event.preventDefault();
  }

  // No grid is taller than the screen, which saves measuring it.
  const windowSize = Math.ceil(Math.max(screen.height, innerHeight) / rowHeight) + 2 * SPARE_ROWS;
  const first = Math.max(
    0,
    Math.min(Math.floor(scrollTop / rowHeight) - SPARE_ROWS, rows.length - windowSize),
  );
  const reportView = useEffectEvent((index: number) => onView?.(index));
  useEffect(() => reportView(first), [first]);

  const gridTemplateColumns = columns.map((column) => column.width).join(" ");
  const cells = (role: string, content: (column: Column<T>) => ReactNode): ReactNode =>
    columns.map((column, index) => (
      <div
        key={index}
        role={role}
        aria-sort={role === "columnheader" ? column.sorted : undefined}
        className={column.numeric ? "numeric" : undefined}
      >
        {content(column)}
      </div>
    ));

  return (
    <div
      ref={scroller}
      className="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + (headless ? 0 : 1)}
      aria-multiselectable={isSelected !== undefined}
      aria-activedescendant={activeRow && `${id}-${active}`}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      {!headless && (
        <div
          role="row"
          aria-rowindex={1}
          className="head"
          style={{ gridTemplateColumns, height: headerHeight }}
        >
          {cells("columnheader", (column) => column.header)}
        </div>
      )}
      <div role="rowgroup" style={{ height: rows.length * rowHeight, paddingTop: first * rowHeight }}>
        {Array.from({ length: Math.min(windowSize, rows.length - first) }, (_, offset) => {
          const index = first + offset;
          const row = rows.at(index);
          if (row === undefined) return <div key={index} className="awaited" style={{ height: rowHeight }} />;
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="row"
              aria-rowindex={index + (headless ? 1 : 2)}
              aria-selected={isSelected ? isSelected(row) : index === active}
              className={index === active ? "active" : undefined}
              style={{ gridTemplateColumns, height: rowHeight }}
              onClick={(event) => {
                onActivate(index);
                if (!(event.target as Element).closest("label, select, button")) onPress?.(row);
              }}
            >
              {cells("gridcell", (column) => column.cell(row, index === active, index))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
