import type { ReactNode } from "react";
import type { SharedPage } from "../api/types";
import { type Choice, SearchInput, Select } from "../components/Fields";
import { type Segment, Segments } from "../components/Segments";
import { number } from "../text/quantities";
import { isNarrowed, useSharedView } from "./SharedViewProvider";

export function SharedFilters({ page }: { page: SharedPage }): ReactNode {
  const { query, narrow, showOnly } = useSharedView();
  const states: Segment<boolean | null>[] = [
    [null, "All", page.total],
    [false, "Unresolved", page.unresolved],
    [true, "Resolved", page.total - page.unresolved],
  ];
  const workspaces = new Set(query.connection ? [...page.compared, query.connection] : page.compared);
  return (
    <div className="inventory-filters">
      <div className="row">
        <SearchInput
          label="Find by table or location"
          value={query.search}
          onChange={(search) => narrow({ search })}
        />
        <Segments
          label="State"
          segments={states}
          value={query.is_resolved}
          onChange={(is_resolved) => narrow({ is_resolved })}
        />
        <Select
          label="Workspace"
          className="workspace-choice"
          value={query.connection ?? ""}
          choices={[["", "Any workspace"], ...[...workspaces].map((name): Choice<string> => [name, name])]}
          onChange={(name) => narrow({ connection: name || null })}
        />
        {isNarrowed(query) && (
          <button className="link" onClick={() => showOnly({})}>
            Clear filters
          </button>
        )}
      </div>
      <div className="row wrap" role="group" aria-label="Kind">
        {page.kinds.map(({ kind, label, count }) => {
          const isChosen = kind === query.kind;
          return (
            <button
              key={kind}
              className={isChosen ? "chip counted chosen" : "chip counted"}
              aria-pressed={isChosen}
              onClick={() => narrow({ kind: isChosen ? null : kind })}
            >
              {label} <small>{number(count)}</small>
            </button>
          );
        })}
      </div>
    </div>
  );
}
