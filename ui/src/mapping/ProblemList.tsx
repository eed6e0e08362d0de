import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { mappingApi } from "../api/mapping";
import type { MappingProblem } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { type Column, Grid } from "../components/Grid";
import { Message } from "../components/Message";
import { ProblemNotice } from "../components/Notices";
import { number } from "../text/quantities";
import { showProblem } from "./actions";
import { ProblemIcon } from "./ProblemMark";
import { focusSheet } from "./sheet/Sheet";
import { useEditor, useEditorState } from "./useEditor";

const PAGE_SIZE = 100;

const COLUMNS: Column<MappingProblem>[] = [
  {
    header: "Source",
    width: "minmax(0, 280px)",
    cell: ({ source, sheet, problem }) => (
      <>
        <ProblemIcon isError={problem.is_error} />
        <code className="clip" title={source}>
          {source}
        </code>
        {sheet === "schemas" && <small>schema</small>}
      </>
    ),
  },
  {
    header: "Problem",
    width: "minmax(0, 1fr)",
    cell: ({ problem }) => (
      <span className="clip" title={problem.message}>
        <Message text={problem.message} />
      </span>
    ),
  },
];

/** The problems of both sheets, whatever the filter. Each line leads to its cell. */
export function ProblemList({ onClose }: { onClose: () => void }): ReactNode {
  const editor = useEditor();
  const summary = useEditorState("summary");
  const total = (summary?.errors ?? 0) + (summary?.warnings ?? 0);
  const [wantedPage, setPage] = useState(0);
  const [active, setActive] = useState(0);
  const page = Math.max(0, Math.min(wantedPage, Math.ceil(total / PAGE_SIZE) - 1));
  const offset = page * PAGE_SIZE;
  const { data, problem, reload } = useQuery(
    useCallback(
      () => editor.ask((handle) => mappingApi.problems(handle, offset, PAGE_SIZE)),
      [editor, offset],
    ),
    useEditorState("revision"),
  );

  const turnTo = (next: number) => () => {
    setPage(next);
    setActive(0);
  };
  return (
    <section className="problem-list" aria-label="Problems">
      <header className="row">
        <h2 className="minor">Problems</h2>
        <span className="grow caption">{total > 0 && "F8 goes to the next one"}</span>
        {total > PAGE_SIZE && (
          <>
            <span className="caption">
              {number(offset + 1)}–{number(Math.min(offset + PAGE_SIZE, total))} of {number(total)}
            </span>
            <Button
              variant="quiet"
              icon={ChevronLeft}
              aria-label="Earlier problems"
              isDisabled={page === 0}
              onPress={turnTo(page - 1)}
            />
            <Button
              variant="quiet"
              icon={ChevronRight}
              aria-label="Later problems"
              isDisabled={offset + PAGE_SIZE >= total}
              onPress={turnTo(page + 1)}
            />
          </>
        )}
        <Button variant="quiet" icon={X} aria-label="Close the problem list" onPress={onClose} />
      </header>
      {problem && <ProblemNotice problem={problem} onRetry={reload} />}
      {total === 0 && <p className="muted">The mapping has no problems.</p>}
      {data && total > 0 && !problem && (
        <Grid
          headless
          label="Problems"
          rows={data}
          columns={COLUMNS}
          active={Math.min(active, data.length - 1)}
          onActivate={setActive}
          onPress={(line) => editor.attempt(showProblem(editor, line).then(focusSheet))}
        />
      )}
    </section>
  );
}
