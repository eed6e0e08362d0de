import { HeartPulse, SearchX } from "lucide-react";
import { type ReactNode, useCallback, useMemo } from "react";
import { inspectApi } from "../api/inspect";
import type { Connection, HealthScan } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Age } from "../components/Age";
import { ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { SearchInput } from "../components/Fields";
import { Screen, Stage } from "../components/Layout";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { type Segment, Segments } from "../components/Segments";
import { number } from "../text/quantities";
import { HealthList } from "./HealthList";
import { useHealth } from "./HealthProvider";
import { ScanActivity } from "./ScanActivity";
import { ScanTools } from "./ScanTools";
import { filterTables, SEVERITIES, type Standing, STANDING_ORDER, STANDINGS } from "./standing";

export function HealthScreen({ connection }: { connection: Connection }): ReactNode {
  const { name } = connection;
  const { running, ended, scan, revision } = useHealth();
  const stored = useQuery(
    useCallback(() => inspectApi.knownHealth({ of: "workspace", connection: name }), [name]),
    revision,
  );
  const ofPart = ended?.place && ended.result?.tally.checked ? ended.result : null;
  const shown = ofPart ?? stored.data;
  const isEmpty = shown?.tables.length === 0;

  return (
    <Screen title="Health" tools={<ScanTools connection={connection} />}>
      <Stage label="Health">
        <ScanActivity />
        {stored.problem && (
          <ProblemNotice
            title="Earlier results could not be read"
            problem={stored.problem}
            onRetry={stored.reload}
          />
        )}
        {(!shown || isEmpty) && (stored.loading || running) && (
          <Loading>
            {running ? "The tables are ranked here when the scan ends." : "Reading earlier results…"}
          </Loading>
        )}
        {isEmpty && !stored.loading && !running && (
          <Empty
            icon={HeartPulse}
            title="No table has been checked"
            action={<Button onPress={() => scan(name, null)}>{`Scan all of ${name}`}</Button>}
          >
            A scan ranks the tables by what is wrong with them, such as small files, missing files or an
            unsafe retention. It reads only metadata{connection.databricks && ", through the SQL warehouse"}.
          </Empty>
        )}
        {shown && !isEmpty && <Results results={shown} />}
      </Stage>
    </Screen>
  );
}

function Results({ results: { tables, tally } }: { results: HealthScan }): ReactNode {
  const { filter, showOnly } = useHealth();
  const matches = useMemo(() => filterTables(tables, filter), [tables, filter]);
  const segments: Segment<Standing | undefined>[] = [
    [undefined, "All", tally.checked],
    ...STANDING_ORDER.map((standing) => [standing, STANDINGS[standing].label, tally[standing]] as const),
  ];
  return (
    <>
      <div className="toolbar">
        <SearchInput
          label="Find tables"
          value={filter.search ?? ""}
          onChange={(search) => showOnly({ ...filter, search })}
        />
        <Segments
          label="Show"
          segments={segments}
          value={filter.standing}
          onChange={(standing) => showOnly({ search: filter.search, standing })}
        />
        {tally.oldest_check && (
          <small className="grow clip oldest-check">
            Oldest check <Age of={tally.oldest_check} />
          </small>
        )}
      </div>
      {tally.findings.length > 0 && (
        <div className="toolbar wrap finding-chips" role="group" aria-label="Findings">
          {tally.findings.map(({ kind, label, severity, tables: found }) => (
            <button
              key={kind}
              className={kind === filter.finding ? "chip chosen" : "chip"}
              aria-label={label}
              aria-pressed={kind === filter.finding}
              onClick={() =>
                showOnly({ search: filter.search, finding: kind === filter.finding ? undefined : kind })
              }
            >
              <ToneIcon tone={SEVERITIES[severity].tone} />
              {label} <small>{number(found)}</small>
            </button>
          ))}
        </div>
      )}
      <div className="browser">
        {matches.length > 0 ? (
          <HealthList
            key={`${filter.standing} ${filter.finding}`}
            tables={matches}
            finding={filter.finding}
          />
        ) : (
          <Empty
            icon={SearchX}
            title="No tables match"
            action={<Button onPress={() => showOnly({})}>Show all tables</Button>}
          >
            None of those that were checked fits this search and this filter.
          </Empty>
        )}
      </div>
    </>
  );
}
