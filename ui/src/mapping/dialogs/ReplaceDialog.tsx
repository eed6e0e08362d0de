import { type ReactNode, useMemo, useState } from "react";
import { mappingApi } from "../../api/mapping";
import type { MappingView, Replace } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { DialogForm } from "../../components/DialogForm";
import { Checkbox, type Choice, Field, Select, TextInput } from "../../components/Fields";
import { ProblemNotice } from "../../components/Notices";
import { count } from "../../text/quantities";
import { apply } from "../actions";
import { everything, height, rangeOf } from "../selection";
import { useEditor, useEditorState } from "../useEditor";
import { Differences, sizeOf } from "./Differences";
import { usePausedQuery } from "../../api/usePausedQuery";

export function ReplaceDialog({ view, onClose }: { view: MappingView; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const selection = useEditorState("selection");
  const selected = rangeOf(selection);
  const cells = height(selected) * (selected.right - selected.left + 1);
  const [find, setFind] = useState("");
  const [replacement, setReplacement] = useState("");
  const [wholeCell, setWholeCell] = useState(false);
  /** `selection`, `all`, or a column's number. */
  const [scope, setScope] = useState(cells > 1 ? "selection" : "all");

  const replace = useMemo((): Replace => {
    const all = everything({ rows: view.rows, columns: view.columns.length });
    const column = { ...all, left: Number(scope), right: Number(scope) };
    const range = { selection: rangeOf(selection), all }[scope] ?? column;
    return { range, find, with: replacement, whole_cell: wholeCell };
  }, [view, selection, scope, find, replacement, wholeCell]);
  const preview = usePausedQuery(
    useMemo(
      () => (replace.find ? () => editor.ask((handle) => mappingApi.previewReplace(handle, replace)) : null),
      [editor, replace],
    ),
  );

  const rows = preview.data && !preview.problem ? sizeOf(preview.data) : 0;
  const scopes: Choice<string>[] = [
    ["all", `All ${count(view.rows, "shown row")}`],
    ["selection", `The selection (${count(cells, "cell")})`],
    ...view.columns.flatMap(({ title, is_editable }, index): Choice<string>[] =>
      is_editable ? [[String(index), `Column ${title}`]] : [],
    ),
  ];
  return (
    <Dialog wide title="Find and replace" onClose={onClose}>
      <DialogForm
        submit={rows > 0 ? `Replace in ${count(rows, "row")}` : "Replace"}
        onSubmit={
          rows > 0 && !preview.loading ? () => apply(editor, "Replace", { do: "replace", replace }) : null
        }
        onClose={onClose}
      >
        <div className="replace-fields">
          <Field label="Find">
            <TextInput className="mono" autoFocus value={find} onChange={setFind} />
          </Field>
          <Field label="Replace with">
            <TextInput className="mono" value={replacement} onChange={setReplacement} />
          </Field>
          <Field label="In">
            <Select label="Where to replace" value={scope} choices={scopes} onChange={setScope} />
          </Field>
        </div>
        <Checkbox checked={wholeCell} onChange={setWholeCell}>
          Match whole cells only
        </Checkbox>
        {preview.problem && <ProblemNotice problem={preview.problem} onRetry={preview.reload} />}
        {preview.data && rows > 0 && <Differences title="Preview" diff={preview.data} />}
        {rows === 0 && !preview.problem && (
          <p className="empty muted" role="status">
            {preview.data
              ? "No cell would change."
              : "The changes appear here before they are made. Capitals do not matter, and sources never change."}
          </p>
        )}
      </DialogForm>
    </Dialog>
  );
}
