import { type ReactNode, useCallback } from "react";
import { mappingApi } from "../../api/mapping";
import type { ImportPreview, LineProblem } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { Copyable } from "../../components/Copy";
import { Dialog } from "../../components/Dialog";
import { DialogForm } from "../../components/DialogForm";
import { Message } from "../../components/Message";
import { Loading, Notice, ProblemNotice } from "../../components/Notices";
import { count } from "../../text/quantities";
import { ALL_ROWS, FILE_ORDER } from "../Editor";
import { useEditor } from "../useEditor";
import { Differences, Notes } from "./Differences";

const LAYOUTS = { tables: "one per table", schemas: "one per schema" };

export function ImportDialog({
  preview,
  onClose,
}: {
  preview: ImportPreview;
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog wide={preview.digest !== null} title="Import a mapping" onClose={onClose}>
      <Preview preview={preview} onClose={onClose} />
    </Dialog>
  );
}

export function DownloadDialog({ onClose }: { onClose: () => void }): ReactNode {
  const editor = useEditor();
  const { data, problem, reload } = useQuery(
    useCallback(() => editor.settled().then(() => mappingApi.previewDownload(editor.connection)), [editor]),
  );
  return (
    <Dialog wide={Boolean(data?.digest)} title="Download from the workspace" onClose={onClose}>
      {data ? (
        <Preview preview={data} onClose={onClose} />
      ) : (
        <DialogForm submit="Import" onSubmit={null} onClose={onClose}>
          {problem ? (
            <ProblemNotice title="The mapping could not be downloaded" problem={problem} onRetry={reload} />
          ) : (
            <Loading>Reading the workspace&apos;s mapping…</Loading>
          )}
        </DialogForm>
      )}
    </Dialog>
  );
}

function Preview({ preview, onClose }: { preview: ImportPreview; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const { origin, digest, layout, rows, diff, problems, notes } = preview;

  async function take(digest: string): Promise<void> {
    await editor.edit({ do: "import", digest });
    editor.show({ sheet: layout ?? "tables", ...ALL_ROWS, ...FILE_ORDER });
    editor.update({ note: `Imported ${count(rows, "row")}` });
  }
  return (
    <DialogForm submit="Import" onSubmit={digest === null ? null : () => take(digest)} onClose={onClose}>
      <div className="row spread">
        <Copyable text={origin} what="the path" limit={80} />
        {digest !== null && layout && (
          <span className="muted">
            {count(rows, "row")}, {LAYOUTS[layout]}
          </span>
        )}
      </div>
      {digest === null && (
        <Notice tone="failed" title="This file cannot be imported. The mapping stays as it is.">
          <Lines problems={problems} />
        </Notice>
      )}
      {digest !== null && problems.length > 0 && (
        <Notice tone="warning" title="These can be fixed in the editor after importing.">
          <Lines problems={problems} />
        </Notice>
      )}
      <Notes notes={notes} />
      {digest !== null && <Differences title="Differences" diff={diff} />}
    </DialogForm>
  );
}

function Lines({ problems }: { problems: LineProblem[] }): ReactNode {
  return (
    <ul className="line-problems" aria-label="Problems in the file" tabIndex={0}>
      {problems.map(({ line, message }, index) => (
        <li key={index}>
          {line > 0 && <span className="muted">Line {line}</span>} <Message text={message} />
        </li>
      ))}
    </ul>
  );
}
