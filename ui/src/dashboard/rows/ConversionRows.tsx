import { type ReactNode, useCallback, useState } from "react";
import { dashboardApi } from "../../api/dashboard";
import type { ConversionKind, ConversionRow } from "../../api/types";
import { usePacedQuery } from "../../api/usePacedQuery";
import { Route } from "../../components/Badges";
import { type Column, Grid } from "../../components/Grid";
import { ProblemNotice } from "../../components/Notices";
import { RowLink } from "../../inspector/TableLinks";
import { useNavigation } from "../../shell/NavigationProvider";
import { FORMATS, STRATEGIES } from "../../text/labels";
import { count, dateTime } from "../../text/quantities";
import { useDashboardView } from "../DashboardProvider";
import type { Answer } from "../useFigures";
import { Chip } from "./Chips";
import { clipped } from "./columns";
import { RowsHeader } from "./RowsHeader";

interface ConversionRowsProps {
  answer: Answer;
  kind: ConversionKind | null;
  onClose: () => void;
}

const WORKSPACE: Column<ConversionRow> = {
  header: "Workspace",
  width: "140px",
  cell: ({ connection }) => clipped(connection),
};

const COLUMNS: Column<ConversionRow>[] = [
  {
    header: "Table",
    width: "minmax(0, 1fr)",
    cell: ({ name, connection }) => (
      <>
        <code className="clip">{name}</code>
        <RowLink table={{ table: name, connection }} name={name} />
      </>
    ),
  },
  {
    header: "Formats",
    width: "180px",
    cell: ({ kind }) => <Route of={{ source_format: kind.from, destination_format: kind.to }} />,
  },
  { header: "Strategy", width: "140px", cell: ({ kind }) => STRATEGIES[kind.strategy].label },
  { header: "Converted", width: "180px", cell: ({ converted_at: at }) => <time>{dateTime(at)}</time> },
];

export function ConversionRows({
  answer: { scope, figures },
  kind,
  onClose,
}: ConversionRowsProps): ReactNode {
  const { open } = useDashboardView();
  const { showHistory } = useNavigation();
  const [active, setActive] = useState(0);
  const {
    data: rows,
    problem,
    reload,
  } = usePacedQuery(
    useCallback(() => dashboardApi.conversions(scope, kind), [scope, kind]),
    Date.parse(figures.made_at),
  );
  return (
    <>
      <RowsHeader
        start={<h2 className="minor">Conversions</h2>}
        chips={
          kind && (
            <Chip
              label={`${FORMATS[kind.from]} to ${FORMATS[kind.to]}: ${STRATEGIES[kind.strategy].label}`}
              onRemove={() => open({ of: "conversions", kind: null })}
            />
          )
        }
        tally={rows && !problem && count(rows.length, "conversion")}
        onClose={onClose}
      />
      {problem ? (
        <ProblemNotice title="The conversions could not be read" problem={problem} onRetry={reload} />
      ) : (
        <Grid
          label="Converted tables"
          rows={rows ?? []}
          columns={scope.of === "workspace" ? COLUMNS : [WORKSPACE, ...COLUMNS]}
          active={Math.min(active, (rows?.length ?? 0) - 1)}
          onActivate={setActive}
          onPress={({ run_id, operation_id }) => showHistory({ filter: { operation_id }, openRunId: run_id })}
        />
      )}
    </>
  );
}
