import { type ReactNode, useState } from "react";
import type { MappingView } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { DialogForm } from "../../components/DialogForm";
import { type Choice, Field, Select, TextInput } from "../../components/Fields";
import { count } from "../../text/quantities";
import { apply } from "../actions";
import { ProblemText } from "../ProblemMark";
import { rowActions, setColumn } from "../rowActions";
import { everything, height, rangeOf } from "../selection";
import { useHints } from "../sheet/useHints";
import { useEditor, useEditorState } from "../useEditor";
import { Options } from "./Options";

interface BulkDialogProps {
  view: MappingView;
  onlyListed: boolean;
  onClose: () => void;
}

export function BulkDialog({ view, onlyListed, onClose }: BulkDialogProps): ReactNode {
  const editor = useEditor();
  const selection = useEditorState("selection");
  const ranges = { selection: rangeOf(selection), all: everything(editor.size) };
  const columns = view.columns.flatMap(({ title, is_editable }, index): Choice<string>[] =>
    is_editable ? [[String(index), title]] : [],
  );
  const [scope, setScope] = useState<keyof typeof ranges>(height(ranges.selection) > 1 ? "selection" : "all");
  const [actionKey, setActionKey] = useState("set");
  const [column, chooseColumn] = useState(() => {
    const active = selection.active.column;
    return view.columns[active]?.is_editable ? active : Number(columns[0]?.[0]);
  });
  const [text, setText] = useState("");

  const range = ranges[scope];
  const rows = count(height(range), "row");
  const actions = rowActions(view.columns, onlyListed);
  const action = actions.find(({ key }) => key === actionKey);
  const { suggestions, problem } = useHints(range.top, column, actionKey === "set" ? text : null);
  const clears = actionKey === "clear";
  const verb = clears ? "Clear" : "Set";
  const edit = action?.edit(range) ?? setColumn(range, column, clears ? "" : text);

  return (
    <Dialog title="Bulk edit" onClose={onClose}>
      <DialogForm
        submit={action?.label(rows) ?? `${verb} ${view.columns[column]?.title} in ${rows}`}
        onSubmit={
          actionKey === "set" && text.trim() === "" ? null : () => apply(editor, action?.name ?? verb, edit)
        }
        onClose={onClose}
      >
        <Options
          label="Rows"
          value={scope}
          onChange={setScope}
          options={[
            { value: "selection", label: `The ${count(height(ranges.selection), "selected row")}` },
            {
              value: "all",
              label: `All ${count(view.rows, "shown row")}`,
              hint: "Rows that the filter hides stay as they are.",
            },
          ]}
        />
        <Options
          label="Change"
          value={actionKey}
          onChange={setActionKey}
          options={[
            { value: "set", label: "Set a column" },
            { value: "clear", label: "Clear a column", hint: "Its cells inherit their values again." },
            ...actions.map(({ key, name, hint }) => ({ value: key, label: name, hint })),
          ]}
        />
        <div className="bulk-value" inert={action !== undefined}>
          <Field label="Column">
            <Select
              label="Column"
              value={String(column)}
              choices={columns}
              onChange={(index) => chooseColumn(Number(index))}
            />
          </Field>
          <Field label="Value">
            <TextInput className="mono" autoFocus disabled={clears} value={text} onChange={setText} />
          </Field>
          <div className="bulk-hints">
            {problem && text ? (
              <ProblemText problem={problem} />
            ) : (
              suggestions.map((value) => (
                <button key={value} type="button" onClick={() => setText(value)}>
                  <code>{value}</code>
                </button>
              ))
            )}
          </div>
        </div>
      </DialogForm>
    </Dialog>
  );
}
