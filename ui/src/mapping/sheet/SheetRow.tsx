import { CircleDashed, CircleMinus } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { CellRange, MappingCell, MappingRow } from "../../api/types";
import type { TypedCell } from "../Editor";
import { ProblemIcon } from "../ProblemMark";
import { contains } from "../selection";
import type { Track } from "./geometry";

interface SheetRowProps {
  sheetId: string;
  index: number;
  /** Absent until it has been fetched. */
  row: MappingRow | undefined;
  tracks: Track[];
  /** These four are null unless they touch this row, so that other rows are not drawn again. */
  range: CellRange | null;
  filling: CellRange | null;
  activeColumn: number | null;
  typed: readonly TypedCell[] | null;
}

export function cellId(sheetId: string, row: number, column: number): string {
  return `${sheetId}-${row}-${column}`;
}

export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

export const SheetRow = memo(function SheetRow(props: SheetRowProps): ReactNode {
  const { sheetId, index, row, tracks, range, filling, activeColumn, typed } = props;
  return (
    <div role="row" aria-rowindex={index + 2} className={classes({ skipped: row?.skipped, waiting: !row })}>
      <div role="rowheader" aria-colindex={1} className={classes({ frozen: true, lit: range })}>
        <RowMark row={row} tracks={tracks} />
        {index + 1}
      </div>
      {tracks.map((track, column) => {
        const text = typed?.findLast((one) => one.row === index && one.column === column)?.text;
        const cell: MappingCell | undefined =
          text === undefined
            ? row?.cells[column]
            : { text, is_inherited: false, is_edited: true, problem: null };
        const selected = range && contains(range, { row: index, column }) ? range : null;
        return (
          <div
            key={column}
            id={cellId(sheetId, index, column)}
            role="gridcell"
            aria-colindex={column + 2}
            aria-selected={selected !== null}
            aria-readonly={!track.is_editable}
            aria-invalid={cell?.problem?.is_error}
            aria-busy={text === undefined ? undefined : true}
            title={
              cell?.problem?.message ??
              (cell && cell.text.length * 7.2 > track.width - 16 ? cell.text : undefined)
            }
            style={track.isFrozen ? { left: track.left } : undefined}
            className={classes({
              [`column-${track.key}`]: true,
              frozen: track.isFrozen,
              inherited: cell?.is_inherited,
              edited: cell?.is_edited,
              active: column === activeColumn,
              filling: filling && contains(filling, { row: index, column }),
              top: selected?.top === index,
              bottom: selected?.bottom === index,
              left: selected?.left === column,
              right: selected?.right === column,
            })}
          >
            <span className="clip">{cell?.text}</span>
            {cell?.problem && <ProblemIcon isError={cell.problem.is_error} />}
            {selected?.bottom === index && selected.right === column && track.is_editable && (
              <span className="fill-handle" />
            )}
          </div>
        );
      })}
    </div>
  );
});

/** A row's problem may be in a column that is out of sight. */
function RowMark({ row, tracks }: Pick<SheetRowProps, "row" | "tracks">): ReactNode {
  const problems = tracks.flatMap(({ isFrozen }, column) =>
    isFrozen ? [] : (row?.cells[column]?.problem ?? []),
  );
  if (problems.length > 0) return <ProblemIcon isError={problems.some((problem) => problem.is_error)} />;
  if (!row?.skipped && !row?.is_unmapped) return null;
  const label = row.skipped ? `Skipped: ${row.skipped}` : "Unmapped";
  return (
    <span className="mapping-icon" role="img" aria-label={label} title={label}>
      {row.skipped ? <CircleMinus /> : <CircleDashed />}
    </span>
  );
}
