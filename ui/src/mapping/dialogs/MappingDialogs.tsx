import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import type { ImportPreview, MappingExport } from "../../api/types";
import { Button } from "../../components/Button";
import { Copyable } from "../../components/Copy";
import { Dialog } from "../../components/Dialog";
import { Footer } from "../../components/Layout";
import { count } from "../../text/quantities";
import { focusSheet } from "../sheet/Sheet";
import { useEditorState } from "../useEditor";
import { BulkDialog } from "./BulkDialog";
import { DefaultsDialog } from "./DefaultsDialog";
import { Notes } from "./Differences";
import { DownloadDialog, ImportDialog } from "./ImportDialog";
import { ReplaceDialog } from "./ReplaceDialog";
import { UploadDialog } from "./UploadDialog";
import "./dialogs.css";

export type MappingDialog =
  | { kind: "replace" | "bulk" | "defaults" | "download" | "upload" }
  | { kind: "import"; preview: ImportPreview }
  | { kind: "exported"; exported: MappingExport };

export function MappingDialogs({
  dialog,
  onClose,
}: {
  dialog: MappingDialog;
  onClose: () => void;
}): ReactNode {
  const view = useEditorState("view");
  const summary = useEditorState("summary");
  if (!view || !summary) return null;

  function close(): void {
    // Work goes on in the cells, not at the button that opened the dialog.
    flushSync(onClose);
    focusSheet();
  }
  switch (dialog.kind) {
    case "replace":
      return <ReplaceDialog view={view} onClose={close} />;
    case "bulk":
      return <BulkDialog view={view} onlyListed={summary.defaults.only_listed} onClose={close} />;
    case "defaults":
      return <DefaultsDialog summary={summary} onClose={close} />;
    case "import":
      return <ImportDialog preview={dialog.preview} onClose={close} />;
    case "download":
      return <DownloadDialog onClose={close} />;
    case "upload":
      return <UploadDialog unsaved={summary.unsaved} onClose={close} />;
    case "exported":
      return (
        <Dialog title={`Exported ${count(dialog.exported.rows, "row")}`} onClose={close}>
          <div className="dialog-body stack">
            <Copyable text={dialog.exported.file} what="the path" />
            <Notes notes={dialog.exported.notes} />
          </div>
          <Footer>
            <Button variant="primary" autoFocus onPress={close}>
              Done
            </Button>
          </Footer>
        </Dialog>
      );
  }
}
