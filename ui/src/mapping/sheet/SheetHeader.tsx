import { ArrowDown, ArrowUp } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { commitDraft, select } from "../actions";
import { covering, everything, rangeOf } from "../selection";
import { sortBy } from "../sorting";
import { useEditor, useEditorState } from "../useEditor";
import { drag } from "./drag";
import type { Track } from "./geometry";
import { classes } from "./SheetRow";

interface SheetHeaderProps {
  tracks: Track[];
  onResize: (track: Track, width: number) => void;
}

export function SheetHeader({ tracks, onResize }: SheetHeaderProps): ReactNode {
  const editor = useEditor();
  const query = useEditorState("query");
  const selection = useEditorState("selection");
  const { left, right } = rangeOf(selection);
  const order = query.descending ? "descending" : "ascending";

  function resize(start: MouseEvent, track: Track): void {
    drag((event) => onResize(track, track.width + event.clientX - start.clientX));
  }
  function sort(column: number): void {
    commitDraft(editor);
    editor.show(sortBy(query, column));
  }
  return (
    <div role="row" aria-rowindex={1} className="head">
      <div role="columnheader" aria-colindex={1} className="frozen">
        <button
          tabIndex={-1}
          aria-label="Select all cells"
          title="Select all cells"
          onClick={() => select(editor, covering(everything(editor.size), selection.active))}
        />
      </div>
      {tracks.map((track, column) => (
        <div
          key={column}
          role="columnheader"
          aria-colindex={column + 2}
          aria-sort={query.sort === column ? order : undefined}
          style={track.isFrozen ? { left: track.left } : undefined}
          className={classes({ frozen: track.isFrozen, lit: column >= left && column <= right })}
        >
          <button tabIndex={-1} title={`Sort by ${track.title}`} onClick={() => sort(column)}>
            <span className="clip">{track.title}</span>
            {query.sort === column && (query.descending ? <ArrowDown /> : <ArrowUp />)}
          </button>
          <span className="resizer" onMouseDown={(event) => resize(event, track)} />
        </div>
      ))}
    </div>
  );
}
