import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import type { MappingSummary } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Footer } from "../components/Layout";
import { count, number } from "../text/quantities";
import { discard, save } from "./actions";
import { focusSheet } from "./sheet/Sheet";
import { useEditor, useEditorState } from "./useEditor";

interface SaveBarProps {
  listsProblems: boolean;
  onListProblems: (lists: boolean) => void;
}

export function SaveBar({ listsProblems, onListProblems }: SaveBarProps): ReactNode {
  const editor = useEditor();
  const summary = useEditorState("summary");
  const shown = useEditorState("view")?.rows ?? 0;
  const note = useEditorState("note");
  const { sheet } = useEditorState("query");
  if (!summary) return null;
  const { unsaved } = summary;
  const total = summary[sheet].all;

  const start = (
    <>
      <span className="muted">
        {shown < total && `${number(shown)} of `}
        {count(total, "row")}
      </span>
      {summary.errors + summary.warnings > 0 || listsProblems ? (
        <Button
          aria-label="Problem list"
          aria-expanded={listsProblems}
          onPress={() => onListProblems(!listsProblems)}
        >
          <ProblemCounts summary={summary} />
          {listsProblems ? <ChevronDown /> : <ChevronUp />}
        </Button>
      ) : (
        total > 0 && <ProblemCounts summary={summary} />
      )}
      <span role="status" className="clip muted">
        {note}
      </span>
    </>
  );
  return (
    <div className="mapping-footer">
      <Footer start={start}>
        <span className={unsaved ? "tone-warning" : "muted"}>
          {unsaved ? count(unsaved, "unsaved change") : "No unsaved changes"}
        </span>
        <Button
          isDisabled={unsaved === 0}
          onPress={() => {
            editor.attempt(discard(editor));
            focusSheet();
          }}
        >
          Discard
        </Button>
        <Button
          variant="primary"
          isDisabled={unsaved === 0}
          onPress={() => {
            editor.attempt(save(editor));
            focusSheet();
          }}
        >
          Save
        </Button>
      </Footer>
    </div>
  );
}

function ProblemCounts({ summary: { errors, warnings } }: { summary: MappingSummary }): ReactNode {
  return (
    <>
      {errors > 0 && <StatusMark mark={{ tone: "failed", label: count(errors, "error") }} />}
      {warnings > 0 && <StatusMark mark={{ tone: "warning", label: count(warnings, "warning") }} />}
      {errors + warnings === 0 && <StatusMark mark={{ tone: "done", label: "No problems" }} />}
    </>
  );
}
