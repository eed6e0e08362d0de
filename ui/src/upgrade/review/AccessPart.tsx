import { KeyRound } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { AccessEffect } from "../../api/types";
import { StatusMark } from "../../components/Badges";
import { SearchInput } from "../../components/Fields";
import type { Column } from "../../components/Grid";
import { Empty } from "../../components/Notices";
import { type Segment, Segments } from "../../components/Segments";
import { RowLink } from "../../inspector/TableLinks";
import { ACCESS_EFFECTS } from "../../text/labels";
import type { AccessLine } from "./lines";
import { ReasonGrid } from "./ReasonGrid";

const EFFECTS = Object.keys(ACCESS_EFFECTS) as AccessEffect[];

const COLUMNS: Column<AccessLine>[] = [
  { header: "Access", width: "96px", cell: ({ effect }) => <StatusMark mark={ACCESS_EFFECTS[effect]} /> },
  {
    header: "Who",
    width: "minmax(0, 2fr)",
    cell: ({ principal }) => (
      <span className="clip" title={principal}>
        {principal}
      </span>
    ),
  },
  {
    header: "Privilege",
    width: "148px",
    cell: ({ privilege }) => <span className="badge other clip">{privilege}</span>,
  },
  {
    header: "On",
    width: "minmax(0, 3fr)",
    cell: ({ on, table, isHeld }) =>
      on === null ? (
        <span className="muted">No one object</span>
      ) : (
        <>
          <code className="clip" title={on}>
            {on}
          </code>
          <RowLink table={table} name={on} />
          {isHeld && <small>blocked</small>}
        </>
      ),
  },
];

/** Who gains and who loses access, and what is carried over. */
export function AccessPart({ lines }: { lines: AccessLine[] }): ReactNode {
  const [search, setSearch] = useState("");
  const [effect, setEffect] = useState<AccessEffect | null>(null);
  const byEffect = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    const found = lines.filter((line) => `${line.principal} ${line.on ?? ""}`.toLowerCase().includes(wanted));
    return new Map(EFFECTS.map((name) => [name, found.filter((line) => line.effect === name)]));
  }, [lines, search]);
  const all = useMemo(() => [...byEffect.values()].flat(), [byEffect]);
  const rows = effect ? (byEffect.get(effect) ?? []) : all;

  const segments: Segment<AccessEffect | null>[] = [
    [null, "All", all.length],
    ...EFFECTS.map((name) => [name, ACCESS_EFFECTS[name].label, byEffect.get(name)?.length] as const),
  ];
  return (
    <>
      <div className="toolbar">
        <SearchInput label="Find by principal or object" value={search} onChange={setSearch} />
        <Segments label="Effect" segments={segments} value={effect} onChange={setEffect} />
      </div>
      {rows.length > 0 ? (
        <ReasonGrid key={effect} label="Access" rows={rows} columns={COLUMNS} />
      ) : (
        <Empty icon={KeyRound} title={lines.length > 0 ? "No grant matches" : "No grant is affected"}>
          {lines.length > 0
            ? "Try another search or effect."
            : "This plan gives no access and takes none away."}
        </Empty>
      )}
    </>
  );
}
