import { ChevronDown, Download, FileBraces, FileSpreadsheet } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/commands";
import type { ExportFormat, HistoryFilter } from "../api/types";
import { Button } from "../components/Button";
import { DropDown, MenuEntry } from "../components/Menu";
import { useAnnounce } from "../components/Toasts";
import { count } from "../text/quantities";

/** Exports every run that matches the filter, not only the page in view. */
export function ExportMenu({ filter, total }: { filter: HistoryFilter; total: number }): ReactNode {
  const announce = useAnnounce();
  const exportAs = (format: ExportFormat) => () =>
    announce(
      api
        .exportHistory(filter, format)
        .then((rows) => (rows === null ? null : `Exported ${count(rows, "run")}`)),
    );
  const trigger = (
    <Button icon={Download} isDisabled={total === 0}>
      Export <ChevronDown />
    </Button>
  );
  return (
    <DropDown trigger={trigger}>
      <MenuEntry label={`${count(total, "run")} as CSV…`} icon={FileSpreadsheet} onAction={exportAs("csv")} />
      <MenuEntry label={`${count(total, "run")} as JSON…`} icon={FileBraces} onAction={exportAs("json")} />
    </DropDown>
  );
}
