import { type ReactNode, useCallback } from "react";
import { inspectApi } from "../../api/inspect";
import { usePacedQuery } from "../../api/usePacedQuery";
import { ProblemNotice } from "../../components/Notices";
import { HealthList } from "../../health/HealthList";
import { filterTables, findingLabel, type HealthFilter, STANDINGS } from "../../health/standing";
import { count } from "../../text/quantities";
import { useDashboardView } from "../DashboardProvider";
import type { Answer } from "../useFigures";
import { Chip } from "./Chips";
import { RowsHeader } from "./RowsHeader";

interface HealthRowsProps {
  answer: Answer;
  filter: HealthFilter;
  onClose: () => void;
}

export function HealthRows({ answer: { scope, figures }, filter, onClose }: HealthRowsProps): ReactNode {
  const { open } = useDashboardView();
  const { data, problem, reload } = usePacedQuery(
    useCallback(() => inspectApi.knownHealth(scope), [scope]),
    Date.parse(figures.made_at),
  );
  const tables = filterTables(data?.tables ?? [], filter);
  const { standing, finding } = filter;
  const label = finding ? findingLabel(figures.health, finding) : standing && STANDINGS[standing].label;
  return (
    <>
      <RowsHeader
        start={<h2 className="minor">Table health</h2>}
        chips={label && <Chip label={label} onRemove={() => open({ of: "health", filter: {} })} />}
        tally={data && !problem && count(tables.length, "table")}
        onClose={onClose}
      />
      {problem ? (
        <ProblemNotice title="The tables’ health could not be read" problem={problem} onRetry={reload} />
      ) : (
        <div className="browser">
          <HealthList tables={tables} finding={finding} />
        </div>
      )}
    </>
  );
}
