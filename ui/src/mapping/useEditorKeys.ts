import { useKeys } from "../shell/shortcuts";
import { save, showNextProblem, step } from "./actions";
import { holdsCommand } from "./keyNames";
import { focusSheet } from "./sheet/Sheet";
import { useEditor } from "./useEditor";

/** The keys that work anywhere on the screen. */
export function useEditorKeys(onReplace: () => void): void {
  const editor = useEditor();

  function undoOrRedo(direction: "undo" | "redo"): void {
    // What is half typed goes first, as it does in a spreadsheet.
    if (editor.state.draft) editor.update({ draft: null });
    else editor.attempt(step(editor, direction));
  }

  function actionOf(event: KeyboardEvent): (() => void) | undefined {
    const key = event.key.toLowerCase();
    if (key === "f8") return () => editor.attempt(showNextProblem(editor).then(focusSheet));
    // macOS keeps Cmd+H for hiding the app, so this is Ctrl there too.
    if (key === "h" && event.ctrlKey && !event.altKey && editor.size.rows > 0) return onReplace;
    if (!holdsCommand(event)) return;
    if (key === "s") return () => editor.attempt(save(editor));
    if ((event.target as Element).matches("[role=searchbox]")) return;
    if (key === "z") return () => undoOrRedo(event.shiftKey ? "redo" : "undo");
    if (key === "y") return () => undoOrRedo("redo");
  }

  useKeys((event) => {
    const action = editor.state.view && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
