import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useRef,
  useState,
} from "react";
import { clear, commitDraft, fillSelectionDown, goTo, select, spreadDraft, startDraft } from "../actions";
import { copy, cut, paste } from "../clipboard";
import { holdsCommand } from "../keyNames";
import { ProblemText } from "../ProblemMark";
import { type Cell, clamp, only } from "../selection";
import { useEditor, useEditorState } from "../useEditor";
import { ROW_HEIGHT, type Track } from "./geometry";
import { move } from "./moves";
import { cellId, classes } from "./SheetRow";
import { useHints } from "./useHints";

interface CellInputProps {
  ref: RefObject<HTMLInputElement | null>;
  sheetId: string;
  track: Track;
  /** The number of rows in sight. */
  page: number;
  /** Where there is room for hints. */
  opensUp: boolean;
  opensLeft: boolean;
  onMenu: () => void;
}

/**
 * The field that has the sheet's focus at all times, unseen until something is typed.
 * No key can fall between cells, and the system's clipboard and input methods work as in any field.
 */
export function CellInput({
  ref,
  sheetId,
  track,
  page,
  opensUp,
  opensLeft,
  onMenu,
}: CellInputProps): ReactNode {
  const editor = useEditor();
  const draft = useEditorState("draft");
  const { row, column } = useEditorState("selection").active;
  const source = useEditorState("rows").get(row)?.source;
  const { suggestions, problem } = useHints(
    row,
    column,
    draft?.text ?? null,
    draft?.text === draft?.original,
  );
  const [highlight, setHighlight] = useState<string | null>(null);
  if (highlight !== null && !suggestions.includes(highlight)) setHighlight(null);
  /** Where a run of Tabs began and has come to. Enter goes on under its beginning. */
  const tabs = useRef<{ column: number; at: Cell } | null>(null);
  const lastKey = useRef("");

  useEffect(() => {
    // WebKit disables Copy and Cut in an empty field unless these are cancelled.
    const enable = (event: Event): unknown => editor.state.draft ?? event.preventDefault();
    const input = ref.current;
    for (const name of ["beforecopy", "beforecut"]) input?.addEventListener(name, enable);
    return () => {
      for (const name of ["beforecopy", "beforecut"]) input?.removeEventListener(name, enable);
    };
  }, [editor, ref]);

  function type(text: string): void {
    const { draft } = editor.state;
    setHighlight(null);
    if (draft) editor.update({ draft: { ...draft, text } });
    else startDraft(editor, text);
  }

  function navigate(event: KeyboardEvent): boolean {
    const { selection } = editor.state;
    const key = event.code === "Tab" ? "Tab" : event.key;
    const stroke = { key, shift: event.shiftKey, command: holdsCommand(event) };
    const next = event.altKey ? null : move(selection, stroke, editor.size, page);
    if (!next) return false;
    const start = tabs.current?.at === selection.active ? tabs.current.column : selection.active.column;
    tabs.current = key === "Tab" ? { column: start, at: next.selection.active } : null;
    select(editor, next.selection, next.spotlight);
    return true;
  }

  /** Both give whether they took the key. */
  function pressWhileTyping(event: KeyboardEvent, keepsArrows: boolean): boolean {
    const { key } = event;
    const { active } = editor.state.selection;
    if (key === "Escape") editor.update({ draft: null });
    else if (suggestions.length > 0 && (key === "ArrowDown" || (key === "ArrowUp" && highlight !== null))) {
      const index = highlight === null ? -1 : suggestions.indexOf(highlight);
      setHighlight(
        suggestions[Math.min(index + (key === "ArrowUp" ? -1 : 1), suggestions.length - 1)] ?? null,
      );
    } else if (key === "Enter" || event.code === "Tab") {
      if (highlight !== null) type(highlight);
      if (key !== "Enter") return navigate(event);
      if (holdsCommand(event)) spreadDraft(editor);
      else {
        const start = tabs.current?.at === active ? tabs.current.column : active.column;
        goTo(editor, clamp({ row: active.row + (event.shiftKey ? -1 : 1), column: start }, editor.size));
      }
    } else {
      const leaves = keepsArrows ? /^(Arrow|Page)(Up|Down)$/ : /^(Arrow|Page)/;
      return leaves.test(key) && navigate(event);
    }
    return true;
  }

  function pressAtRest(event: KeyboardEvent): boolean {
    const { key } = event;
    if (key === "Enter" || key === "F2" || (key === "ArrowDown" && event.altKey)) startDraft(editor);
    else if (key === "Delete" || key === "Backspace") clear(editor);
    else if (key === "Escape") select(editor, only(editor.state.selection.active));
    else if (key.toLowerCase() === "d" && holdsCommand(event)) fillSelectionDown(editor);
    else if (key === "ContextMenu" || (key === "F10" && event.shiftKey)) onMenu();
    // Tab moves among the cells, so Escape and then Tab is the way out.
    else return !(event.code === "Tab" && lastKey.current === "Escape") && navigate(event);
    return true;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.key === "Shift") return;
    const { draft } = editor.state;
    if (draft ? pressWhileTyping(event, draft.original !== null) : pressAtRest(event)) event.preventDefault();
    lastKey.current = draft ? "" : event.key;
  }

  /** While typing, the clipboard works on the text and not on the cells. */
  const onCells = (action: (event: ClipboardEvent) => void) => (event: ClipboardEvent) => {
    if (editor.state.draft) return;
    event.preventDefault();
    action(event);
  };

  const listId = `${sheetId}-suggestions`;
  const optionId = (value: string): string => `${listId}-${suggestions.indexOf(value)}`;
  const descendant = draft ? highlight !== null && optionId(highlight) : cellId(sheetId, row, column);
  return (
    <div
      className={draft ? "cell-editor typing" : "cell-editor"}
      // At rest it has no width, since even an unseen caret costs a frame for each blink.
      style={{ top: (row + 1) * ROW_HEIGHT, left: track.left, width: draft ? track.width : 0 }}
    >
      <input
        ref={ref}
        role="combobox"
        aria-label={`${track.title} of ${source ?? `row ${row + 1}`}`}
        aria-autocomplete="list"
        aria-expanded={suggestions.length > 0}
        aria-controls={draft ? listId : sheetId}
        aria-activedescendant={descendant || undefined}
        aria-invalid={problem?.is_error}
        spellCheck={false}
        autoComplete="off"
        autoCorrect="off"
        autoCapitalize="off"
        value={draft?.text ?? ""}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
        onCopy={onCells(() => copy(editor))}
        onCut={onCells(() => cut(editor))}
        onPaste={onCells((event) => paste(editor, event.clipboardData.getData("text/plain")))}
        onFocus={() => (lastKey.current = "")}
        // A look at another window leaves the cell open.
        onBlur={(event) => document.activeElement === event.target || commitDraft(editor)}
      />
      {(problem || suggestions.length > 0) && (
        <div
          className={classes({ "cell-hints": true, up: opensUp, leftward: opensLeft })}
          onMouseDown={(event) => event.preventDefault()}
        >
          {problem && (
            <p role="alert">
              <ProblemText problem={problem} />
            </p>
          )}
          <ul id={listId} role="listbox" aria-label="Suggestions" hidden={suggestions.length === 0}>
            {suggestions.map((value) => (
              <li
                key={value}
                id={optionId(value)}
                role="option"
                aria-selected={value === highlight}
                onClick={() => {
                  type(value);
                  commitDraft(editor);
                }}
              >
                {value}
              </li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}
