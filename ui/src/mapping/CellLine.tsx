import type { ReactNode } from "react";
import type { MappingCell, MappingColumn, MappingRow } from "../api/types";
import { Message } from "../components/Message";
import { count } from "../text/quantities";
import { ProblemText } from "./ProblemMark";
import { height, rangeOf } from "./selection";
import { useEditorState } from "./useEditor";

/** Spells out what the active cell shows only by its look. */
export function CellLine({ columns }: { columns: MappingColumn[] }): ReactNode {
  const selection = useEditorState("selection");
  const row = useEditorState("rows").get(selection.active.row);
  const cell = row?.cells[selection.active.column];
  // A sound cell gives way to a problem elsewhere in its row, under that column's title.
  const flawed = cell?.problem ? -1 : (row?.cells.findIndex((other) => other.problem) ?? -1);
  const column = flawed < 0 ? selection.active.column : flawed;
  const problem = row?.cells[column]?.problem;
  const range = rangeOf(selection);
  const width = range.right - range.left + 1;
  return (
    <div className="cell-line">
      <div className="row grow" role="status" aria-label="Active cell">
        <code className="clip">{row?.source}</code>
        <span className="muted">{columns[column]?.title}</span>
        {problem ? <ProblemText problem={problem} /> : row && cell && <Remark row={row} cell={cell} />}
      </div>
      {height(range) * width > 1 && (
        <span className="muted">
          {count(height(range), "row")} × {count(width, "column")}
        </span>
      )}
    </div>
  );
}

function Remark({ row, cell }: { row: MappingRow; cell: MappingCell }): ReactNode {
  const remarks = [
    cell.is_inherited && cell.text !== "" && "Inherited",
    cell.is_edited && "Not saved",
    row.is_unmapped && "Unmapped",
    row.skipped && `Skipped: ${row.skipped}`,
  ];
  return (
    <span className="clip grow muted">
      <Message text={remarks.filter(Boolean).join(" · ")} />
    </span>
  );
}
