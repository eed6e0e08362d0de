import {
  ChevronDown,
  CloudDownload,
  CloudUpload,
  Download,
  FileInput,
  FileSpreadsheet,
  Import,
  type LucideIcon,
  Redo2,
  Replace,
  SlidersHorizontal,
  Undo2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Separator } from "react-aria-components";
import { mappingApi } from "../api/mapping";
import type { Layout } from "../api/types";
import { Button } from "../components/Button";
import { DropDown, MenuEntry } from "../components/Menu";
import { useAnnounce } from "../components/Toasts";
import { count, number } from "../text/quantities";
import { step } from "./actions";
import type { MappingDialog } from "./dialogs/MappingDialogs";
import { FILE_ORDER } from "./Editor";
import { withCommand } from "./keyNames";
import { focusSheet } from "./sheet/Sheet";
import { useEditor, useEditorState } from "./useEditor";

export const SHEETS: Record<Layout, string> = { tables: "Tables", schemas: "Schemas" };

/** The sheets, and what acts on the whole mapping. */
export function Tools({ onDialog }: { onDialog: (dialog: MappingDialog) => void }): ReactNode {
  const editor = useEditor();
  const announce = useAnnounce();
  const summary = useEditorState("summary");
  const view = useEditorState("view");
  const { sheet } = useEditorState("query");
  const [busy, setBusy] = useState<string | null>(null);
  const { connection } = editor;

  async function importFile(): Promise<void> {
    await editor.settled();
    const preview = await mappingApi.previewFile(connection);
    if (preview) onDialog({ kind: "import", preview });
  }
  async function exportAs(layout: Layout): Promise<void> {
    await editor.settled();
    const exported = await mappingApi.export(connection, layout);
    if (exported?.notes.length) onDialog({ kind: "exported", exported });
    else if (exported)
      announce(Promise.resolve(`Exported ${count(exported.rows, "row")} to ${exported.file}`));
  }
  function busyWith(menu: string, work: Promise<void>): void {
    setBusy(menu);
    editor.attempt(work.finally(() => setBusy(null)));
  }
  function turnTo(next: Layout): void {
    editor.show({ sheet: next, ...FILE_ORDER });
    focusSheet();
  }
  function go(direction: "undo" | "redo"): void {
    editor.attempt(step(editor, direction));
    focusSheet();
  }
  const menuButton = (label: string, icon: LucideIcon): ReactNode => (
    <Button icon={icon} isPending={busy === label}>
      {label} <ChevronDown />
    </Button>
  );

  return (
    <div className="row grow mapping-tools">
      <div className="segments" role="group" aria-label="Sheet">
        {(["tables", "schemas"] as const).map((name) => (
          <button key={name} aria-pressed={name === sheet} onClick={() => turnTo(name)}>
            {SHEETS[name]} <small>{number(summary?.[name].all ?? 0)}</small>
          </button>
        ))}
      </div>
      <span className="grow" />
      <div className="row icons">
        <Tool
          label="Undo"
          detail={summary?.undo}
          keys={withCommand("z")}
          icon={Undo2}
          onPress={summary?.undo ? () => go("undo") : undefined}
        />
        <Tool
          label="Redo"
          detail={summary?.redo}
          keys={withCommand("y")}
          icon={Redo2}
          onPress={summary?.redo ? () => go("redo") : undefined}
        />
      </div>
      <span className="row" title="Find and replace (Ctrl+H)">
        <Button icon={Replace} isDisabled={!view?.rows} onPress={() => onDialog({ kind: "replace" })}>
          Replace…
        </Button>
      </span>
      <Button icon={SlidersHorizontal} onPress={() => onDialog({ kind: "defaults" })}>
        Defaults…
      </Button>
      <DropDown trigger={menuButton("Import", Import)}>
        <MenuEntry
          label="A CSV or Excel file…"
          icon={FileInput}
          onAction={() => busyWith("Import", importFile())}
        />
        <MenuEntry
          label="Download from the workspace…"
          icon={CloudDownload}
          onAction={() => onDialog({ kind: "download" })}
        />
      </DropDown>
      <DropDown trigger={menuButton("Export", Download)}>
        <MenuEntry
          label="A row per table, as UCX has it…"
          icon={FileSpreadsheet}
          onAction={() => busyWith("Export", exportAs("tables"))}
        />
        <MenuEntry
          label="A row per schema…"
          icon={FileSpreadsheet}
          onAction={() => busyWith("Export", exportAs("schemas"))}
        />
        <Separator />
        <MenuEntry
          label="Upload to the workspace…"
          icon={CloudUpload}
          onAction={() => onDialog({ kind: "upload" })}
        />
      </DropDown>
    </div>
  );
}

interface ToolProps {
  label: string;
  detail: string | null | undefined;
  keys: string;
  icon: LucideIcon;
  /** Absent while there is nothing to do. */
  onPress: (() => void) | undefined;
}

function Tool({ label, detail, keys, icon, onPress }: ToolProps): ReactNode {
  return (
    <span className="row" title={`${label}${detail ? `: ${detail}` : ""} (${keys})`}>
      <Button variant="quiet" icon={icon} aria-label={label} isDisabled={!onPress} onPress={onPress} />
    </span>
  );
}
