import { type ReactNode, useState } from "react";
import type { HealthKind, TableHealth } from "../api/types";
import { Age } from "../components/Age";
import { FormatBadge, StatusMark } from "../components/Badges";
import { type Column, Grid } from "../components/Grid";
import { Message } from "../components/Message";
import { useWidth } from "../components/useWidth";
import { Amount } from "../inspector/Amount";
import { useInspector } from "../inspector/InspectorProvider";
import { RowLink } from "../inspector/TableLinks";
import { readTable } from "../inspector/tableRefs";
import { bytes } from "../text/quantities";
import { noFindingsMark, SEVERITIES, standingOf, STANDINGS } from "./standing";

interface HealthListProps {
  tables: TableHealth[];
  /** The finding that they were narrowed to, which each row then describes. */
  finding: HealthKind | undefined;
}

/** From this many pixels on there is room for the age. */
const WIDE = 1000;

/** Tables in the order of their need. A row opens its findings in the inspector. */
export function HealthList({ tables, finding }: HealthListProps): ReactNode {
  const { inspect } = useInspector();
  const [active, setActive] = useState(0);
  const [frame, width] = useWidth();
  const columns: (Column<TableHealth> | false)[] = [
    {
      header: "Table",
      width: "minmax(0, 3fr)",
      cell: (table) => (
        <div className="two-lines grow">
          <div className="row">
            <code className="clip" title={table.fqn}>
              {table.name}
            </code>
            <RowLink table={readTable(table)} name={table.name} />
          </div>
          <div className="row">
            <StatusMark mark={STANDINGS[standingOf(table)]} />
            {table.format && <FormatBadge format={table.format} />}
          </div>
        </div>
      ),
    },
    {
      header: "Findings",
      width: "minmax(0, 5fr)",
      cell: (table) => <Findings table={table} lead={finding} />,
    },
    { header: "Files", width: "84px", numeric: true, cell: ({ files }) => <Amount of={files} /> },
    { header: "Size", width: "92px", numeric: true, cell: (table) => <Amount of={table.bytes} as={bytes} /> },
    width >= WIDE && { header: "Checked", width: "124px", cell: ({ checked_at }) => <Age of={checked_at} /> },
  ];
  return (
    <div className="objects" ref={frame}>
      <Grid
        label="Checked tables"
        rows={tables}
        rowHeight={54}
        columns={columns.filter((column) => column !== false)}
        active={Math.min(active, tables.length - 1)}
        isSelected={() => false}
        onActivate={setActive}
        onPress={(table) => inspect(readTable(table), table.findings.length > 0 ? "health" : "overview")}
      />
    </div>
  );
}

function Findings({ table, lead }: { table: TableHealth; lead: HealthKind | undefined }): ReactNode {
  const { problem, gaps } = table;
  const findings = [...table.findings].sort((a, b) => Number(b.kind === lead) - Number(a.kind === lead));
  const detail = findings[0]?.summary ?? problem?.message ?? gaps[0];
  return (
    <div className="two-lines grow">
      <span className="clip" title={findings.map(({ title }) => title).join("\n")}>
        {findings.map(({ kind, severity, title }) => (
          <span key={kind} className={`finding-title ${SEVERITIES[severity].tone}`}>
            {title}
          </span>
        ))}
        {findings.length === 0 && (
          <span className="muted">{problem ? "Its health is unknown" : noFindingsMark(gaps).label}</span>
        )}
      </span>
      {detail && (
        <small className="clip" title={detail}>
          <Message text={detail} />
        </small>
      )}
    </div>
  );
}
