import { type ReactNode, useCallback, useState } from "react";
import { mappingApi } from "../../api/mapping";
import type { MappingDefaults, MappingSummary } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { DialogForm } from "../../components/DialogForm";
import { Checkbox, Field, TextInput } from "../../components/Fields";
import { Message } from "../../components/Message";
import { Notice } from "../../components/Notices";
import { useEditor } from "../useEditor";
import { usePausedQuery } from "../../api/usePausedQuery";

export function DefaultsDialog({
  summary,
  onClose,
}: {
  summary: MappingSummary;
  onClose: () => void;
}): ReactNode {
  const editor = useEditor();
  const [defaults, setDefaults] = useState(summary.defaults);
  const {
    data: catalog,
    problem,
    loading,
  } = usePausedQuery(
    useCallback(() => mappingApi.previewDefaults(editor.connection, defaults), [editor, defaults]),
  );
  const change = (part: Partial<MappingDefaults>): void => setDefaults({ ...defaults, ...part });

  return (
    <Dialog title="Defaults" onClose={onClose}>
      <DialogForm
        submit="Apply"
        onSubmit={problem && !loading ? null : () => editor.edit({ do: "defaults", defaults })}
        onClose={onClose}
      >
        <p className="muted">
          They apply wherever neither a table&apos;s row nor its schema&apos;s says otherwise.
        </p>
        <div className="defaults-fields">
          <Field label="Prefix" hint="Optional. It begins the catalog's name.">
            <TextInput
              className="mono"
              autoFocus
              value={defaults.prefix}
              onChange={(prefix) => change({ prefix })}
            />
          </Field>
          <Field label="Workspace name" hint="Also written in exported files.">
            <TextInput
              className="mono"
              placeholder={summary.defaults.workspace_name ? "The connection's name" : summary.workspace_name}
              value={defaults.workspace_name}
              onChange={(workspace_name) => change({ workspace_name })}
            />
          </Field>
          <Field label="Default catalog" hint="Replaces the prefix and the workspace name.">
            <TextInput
              className="mono"
              value={defaults.catalog}
              onChange={(catalog) => change({ catalog })}
            />
          </Field>
          <Field label="Skip copies larger than" hint="Such as 500 GB.">
            <TextInput
              placeholder="No limit"
              value={defaults.max_copy_size}
              onChange={(max_copy_size) => change({ max_copy_size })}
            />
          </Field>
        </div>
        <Checkbox
          checked={defaults.only_listed}
          onChange={(only_listed) => change({ only_listed })}
          hint="Tables and views without a row of their own are left out, as after importing a UCX file."
        >
          Only listed objects
        </Checkbox>
        {problem ? (
          <Notice tone="failed" title={<Message text={problem.message} />}>
            <p className="muted">
              <Message text={problem.next_step} />
            </p>
          </Notice>
        ) : (
          <p className="defaults-preview" role="status">
            <span className="muted">A table goes to</span>{" "}
            <code>
              <strong>{catalog ?? summary.default_catalog}</strong>
              <span className="muted">.schema.table</span>
            </code>
          </p>
        )}
      </DialogForm>
    </Dialog>
  );
}
