import { Ban } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ConvertTarget, TableSummary } from "../api/types";
import { FormatBadge } from "../components/Badges";
import { Checkbox, Select } from "../components/Fields";
import { type Column, Grid } from "../components/Grid";
import { ProblemNotice } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { RowLink } from "../inspector/TableLinks";
import { FORMATS } from "../text/labels";
import { bytes, count, number } from "../text/quantities";
import { goalOf, goalsOf, pick, type Picks, unpick } from "./picks";
import { RefreshMark, UniformNotice } from "./Refresh";
import { isEligible, nameWithin } from "./tableFilter";
import { useWizard } from "./WizardProvider";

const UNKNOWN = <span title="Unknown">–</span>;

/** Left out beside a catalog, which seldom knows the number and needs the room. */
const FILES: Column<TableSummary> = {
  header: "Files",
  width: "68px",
  numeric: true,
  cell: ({ files }) => (files === null ? UNKNOWN : number(files)),
};

/** A row has no room for the table's path, with which many messages begin. */
function shortReason({ problem, fqn, name }: TableSummary, parent: string | null): string {
  const message = problem?.message.replace(`${fqn}/`, "") ?? "Ineligible";
  return message.replace(message.includes(fqn) ? fqn : name, () => nameWithin(name, parent));
}

/** The options that a finding or the advice can turn on before the review shows them. */
function OptionMarks({ target }: { target: ConvertTarget | undefined }): ReactNode {
  const { compact, rewrite, iceberg_physical } = target?.options ?? {};
  const marks = [compact && "Merges small files", rewrite && "Rewrites", iceberg_physical && "Cuts over"];
  return marks.map(
    (mark) =>
      mark && (
        <span key={mark} className="badge other clip">
          {mark}
        </span>
      ),
  );
}

interface TableListProps {
  tables: TableSummary[];
  inWorkspace: boolean;
  /** The schema that all of them are in, which the rows then leave out. */
  parent: string | null;
}

export function TableList({ tables, inWorkspace, parent }: TableListProps): ReactNode {
  const { picks, change } = useWizard();
  const connection = useConnections().current?.name ?? null;
  const [activeFqn, setActiveFqn] = useState<string | null>(null);
  const active = Math.max(
    0,
    tables.findIndex((table) => table.fqn === activeFqn),
  );
  const activeTable = tables[active];
  const eligible = tables.filter(isEligible);
  const pickedCount = eligible.filter((table) => picks.has(table.fqn)).length;

  const setPicks = (next: Picks): void => change({ picks: next, reviewing: false });
  const setPicked = (some: TableSummary[], picked: boolean): void =>
    setPicks((picked ? pick : unpick)(picks, some));

  const columns: Column<TableSummary>[] = [
    {
      width: "40px",
      header: (
        <Checkbox
          aria-label={`Select all ${count(eligible.length, "eligible table")}`}
          tabIndex={-1}
          disabled={eligible.length === 0}
          checked={pickedCount > 0 && (pickedCount === eligible.length || "mixed")}
          onChange={(picked) => setPicked(eligible, picked)}
        />
      ),
      cell: (table) => (
        <Checkbox
          aria-label={`Select ${table.name}`}
          tabIndex={-1}
          disabled={!isEligible(table)}
          checked={picks.has(table.fqn)}
          onChange={(picked) => setPicked([table], picked)}
        />
      ),
    },
    {
      header: "Table",
      width: "minmax(0, 2fr)",
      cell: (table) => (
        <>
          <code className={isEligible(table) ? "clip" : "clip muted"} title={table.fqn}>
            {nameWithin(table.name, parent)}
          </code>
          {(table.format || !inWorkspace) && (
            <RowLink table={{ table: table.fqn, connection }} name={table.name} />
          )}
          <OptionMarks target={picks.get(table.fqn)} />
          {table.due_refresh && <RefreshMark due={table.due_refresh} />}
        </>
      ),
    },
    {
      header: "Format",
      width: "128px",
      cell: ({ format, uniform }) => (
        <>
          {format ? <FormatBadge format={format} /> : UNKNOWN}
          {uniform && <small title="Iceberg readers can read this Delta table">+ Iceberg</small>}
        </>
      ),
    },
    ...(inWorkspace ? [] : [FILES]),
    {
      header: "Size",
      width: "88px",
      numeric: true,
      cell: (table) => (table.bytes === null ? UNKNOWN : bytes(table.bytes)),
    },
    {
      header: "Partitioned by",
      width: "minmax(100px, 1fr)",
      cell: (table) =>
        isEligible(table) ? (
          <code className="clip muted" title={table.partitioned_by.join(", ")}>
            {table.partitioned_by.join(", ")}
          </code>
        ) : (
          <>
            <Ban className="tone-warning" />
            <span className="reason clip muted" title={table.problem?.message}>
              {shortReason(table, parent)}
            </span>
          </>
        ),
    },
    {
      header: "Convert to",
      width: "128px",
      cell: (table, isActive) => {
        const [goals, picked] = [goalsOf(table), picks.get(table.fqn)];
        const goal = picked ? goalOf(picked) : goals[0];
        return (
          goal && (
            <Select
              label={`Convert ${table.name} to`}
              tabIndex={isActive ? 0 : -1}
              value={goal}
              choices={goals.map((one) => [one, one === "refresh" ? "Refresh" : FORMATS[one]] as const)}
              onChange={(to) => setPicks(pick(picks, [table], to))}
            />
          )
        );
      },
    },
  ];

  return (
    <>
      <Grid
        label="Tables"
        rows={tables}
        columns={columns}
        active={active}
        onActivate={(index) => setActiveFqn(tables[index]?.fqn ?? null)}
        onPress={(table) => setPicked([table], !picks.has(table.fqn))}
        isSelected={(table) => picks.has(table.fqn)}
      />
      {activeTable?.problem && (
        <ProblemNotice
          tone="warning"
          title={`${activeTable.name} cannot be converted`}
          problem={activeTable.problem}
        />
      )}
      {!inWorkspace &&
        activeTable?.uniform &&
        !activeTable.problem &&
        activeTable.due_refresh !== "iceberg_metadata" && <UniformNotice table={activeTable} />}
    </>
  );
}
