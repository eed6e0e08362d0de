import { PencilLine } from "lucide-react";
import type { ReactNode } from "react";
import type { RowFilter } from "../api/types";
import { Button } from "../components/Button";
import { type Choice, SearchInput, Select } from "../components/Fields";
import { number } from "../text/quantities";
import type { MappingDialog } from "./dialogs/MappingDialogs";
import { focusSheet } from "./sheet/Sheet";
import { useEditor, useEditorState } from "./useEditor";

const FILTERS: Choice<RowFilter>[] = [
  ["all", "All"],
  ["problems", "Problems"],
  ["edited", "Edited"],
  ["unmapped", "Unmapped"],
  ["skipped", "Skipped"],
];

interface FilterBarProps {
  schemas: string[];
  onDialog: (dialog: MappingDialog) => void;
}

export function FilterBar({ schemas, onDialog }: FilterBarProps): ReactNode {
  const editor = useEditor();
  const query = useEditorState("query");
  const view = useEditorState("view");
  const counts = useEditorState("summary")?.[query.sheet];
  // The chosen schema may have left with the last crawl.
  const names =
    query.schema === null || schemas.includes(query.schema) ? schemas : [query.schema, ...schemas];

  if (!counts?.all) return null;

  function filter(show: RowFilter): void {
    editor.show({ show });
    focusSheet();
  }
  return (
    <div
      className="toolbar mapping-filters"
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
        event.preventDefault();
        focusSheet();
      }}
    >
      <SearchInput label="Find rows" value={query.search} onChange={(search) => editor.show({ search })} />
      <div className="segments" role="group" aria-label="Show">
        {FILTERS.map(([name, label]) => (
          <button key={name} aria-pressed={name === query.show} onClick={() => filter(name)}>
            {label} <small>{number(counts[name])}</small>
          </button>
        ))}
      </div>
      <Select
        label="Source schema"
        value={query.schema ?? ""}
        choices={[["", "All schemas"], ...names.map((name): Choice<string> => [name, name])]}
        onChange={(schema) => editor.show({ schema: schema || null })}
      />
      <span className="grow" />
      <Button icon={PencilLine} isDisabled={!view?.rows} onPress={() => onDialog({ kind: "bulk" })}>
        Bulk edit…
      </Button>
    </div>
  );
}
