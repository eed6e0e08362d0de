import { type ReactNode, useMemo, useState } from "react";
import type { InventoryQuery, InventoryRow } from "../api/types";
import { Age } from "../components/Age";
import { StatusMark } from "../components/Badges";
import { SearchInput } from "../components/Fields";
import { type Column, Grid } from "../components/Grid";
import { Message } from "../components/Message";
import { ProblemNotice } from "../components/Notices";
import { type Segment, Segments } from "../components/Segments";
import { ObjectName } from "../inventory/columns";
import { useInventoryView } from "../inventory/InventoryViewProvider";
import { upgradeTrouble, verificationMark } from "../inventory/marks";
import { EVERYTHING } from "../inventory/query";
import { useInventoryRows } from "../inventory/useInventoryRows";

const COLUMNS: Column<InventoryRow>[] = [
  { header: "Upgraded object", width: "minmax(0, 1fr)", cell: (row) => <ObjectName object={row} /> },
  { header: "Verification", width: "112px", cell: (row) => <StatusMark mark={verificationMark(row)} /> },
  { header: "Details", width: "minmax(0, 1fr)", cell: details },
];

function details(row: InventoryRow): ReactNode {
  const trouble = upgradeTrouble(row);
  if (!trouble) return row.upgrade?.verified_at && <Age of={row.upgrade.verified_at} />;
  return (
    <span className="clip tone-warning" title={trouble}>
      <Message text={trouble} />
    </span>
  );
}

/** A row opens in the Inventory, whose panel verifies or reverts one object. */
export function UpgradedList({ connection }: { connection: string }): ReactNode {
  const { showOnly, change } = useInventoryView();
  const [search, setSearch] = useState("");
  const [state, setState] = useState<string | null>(null);
  const [active, setActive] = useState(0);
  const query = useMemo((): InventoryQuery => {
    const filters = { status: ["upgraded"], kind: ["table", "view", "function"] };
    return { ...EVERYTHING, search, filters: state ? { ...filters, upgrade: [state] } : filters };
  }, [search, state]);
  const { page, rows, problem, reload, onView } = useInventoryRows(connection, query);
  const states = page?.facets.find(({ facet }) => facet === "upgrade")?.values ?? [];
  const segments: Segment<string | null>[] = [
    [null, "All"],
    ...states
      .filter(({ value }) => value !== "verified")
      .map(({ value, label, count }) => [value, label, count] as const),
  ];
  function open({ id, name }: InventoryRow): void {
    showOnly({ search: name });
    change({ openId: id });
  }

  return (
    <div className="stage grow">
      <div className="toolbar wrap">
        <SearchInput label="Find an upgraded object" value={search} onChange={setSearch} />
        {segments.length > 1 && (
          <Segments label="State" segments={segments} value={state} onChange={setState} />
        )}
      </div>
      {problem && <ProblemNotice problem={problem} onRetry={reload} />}
      {page?.matches === 0 ? (
        <p className="empty muted">No upgraded object matches.</p>
      ) : (
        <Grid
          label="Upgraded objects"
          rows={rows}
          columns={COLUMNS}
          active={Math.min(active, rows.length - 1)}
          scrollKey={query}
          isSelected={() => false}
          onActivate={setActive}
          onView={onView}
          onPress={open}
        />
      )}
    </div>
  );
}
