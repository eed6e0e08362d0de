import { ChevronDown, Download, FileBraces, FileSpreadsheet } from "lucide-react";
import type { ReactNode } from "react";
import type { ExportFormat } from "../api/types";
import { count } from "../text/quantities";
import { Button } from "./Button";
import { DropDown, MenuEntry } from "./Menu";
import { useAnnounce } from "./Toasts";

interface ExportMenuProps {
  noun: string;
  /** All that would be written, not only the page in view. */
  total: number;
  /** Gives the number of rows written, or null if no file was chosen. */
  onExport: (format: ExportFormat) => Promise<number | null>;
}

export function ExportMenu({ noun, total, onExport }: ExportMenuProps): ReactNode {
  const announce = useAnnounce();
  const exportAs = (format: ExportFormat) => () =>
    announce(onExport(format).then((rows) => (rows === null ? null : `Exported ${count(rows, noun)}`)));
  const trigger = (
    <Button icon={Download} isDisabled={total === 0}>
      Export <ChevronDown />
    </Button>
  );
  return (
    <DropDown trigger={trigger}>
      <MenuEntry label={`${count(total, noun)} as CSV…`} icon={FileSpreadsheet} onAction={exportAs("csv")} />
      <MenuEntry label={`${count(total, noun)} as JSON…`} icon={FileBraces} onAction={exportAs("json")} />
    </DropDown>
  );
}
