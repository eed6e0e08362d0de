import { useEffect, useState } from "react";
import { mappingApi } from "../../api/mapping";
import type { CellProblem } from "../../api/types";
import { useEditor } from "../useEditor";

/** Quick typing asks once, so that its edit does not wait behind a question for each letter. */
const PAUSE = 60;
const MOST_SUGGESTIONS = 6;

interface Hints {
  suggestions: string[];
  problem: CellProblem | null;
}

const NONE: Hints = { suggestions: [], problem: null };

/**
 * Completions and validation for the text being typed in a cell. The last ones stay until the next come.
 * A cell that has only been opened is offered every other value.
 */
export function useHints(row: number, column: number, text: string | null, isUntouched = false): Hints {
  const editor = useEditor();
  const [answer, setAnswer] = useState<(Hints & { row: number; column: number }) | null>(null);
  if (text === null && answer) setAnswer(null);

  useEffect(() => {
    if (text === null) return;
    let wanted = true;
    const timer = setTimeout(() => {
      const asking = editor.ask(async (handle) => {
        if (!wanted) return;
        const [values, problem] = await Promise.all([
          mappingApi.complete(handle, row, column, isUntouched ? "" : text),
          mappingApi.checkCell(handle, row, column, text),
        ]);
        const suggestions = values.filter((value) => value !== text).slice(0, MOST_SUGGESTIONS);
        if (wanted) setAnswer({ row, column, suggestions, problem });
      });
      editor.attempt(asking);
    }, PAUSE);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [editor, row, column, text, isUntouched]);

  return answer?.row === row && answer.column === column ? answer : NONE;
}
