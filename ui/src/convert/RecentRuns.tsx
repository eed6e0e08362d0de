import { type ReactNode, useCallback } from "react";
import { api } from "../api/commands";
import type { Operation, Run } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Route, StatusMark } from "../components/Badges";
import { ProblemNotice } from "../components/Notices";
import { RunLink } from "../history/RunLink";
import { useOperations } from "../operations/OperationsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { attentionMark } from "../text/labels";
import { shortDateTime } from "../text/quantities";

/** One upgrade has so many runs that they would hide every conversion. */
async function newestRuns(limit: number): Promise<Run[]> {
  const kinds = ["convert", "register", "undo", "cleanup", "retry"] as const;
  const pages = await Promise.all(kinds.map((kind) => api.history({ kind, limit })));
  return pages
    .flatMap(({ rows }) => rows)
    .sort((a, b) => Date.parse(b.started_at) - Date.parse(a.started_at));
}

/** `except` is an operation that is already in view. */
export function RecentRuns({ limit, except }: { limit: number; except?: Operation }): ReactNode {
  const wanted = limit + (except?.runs.length ?? 0);
  const { revision } = useOperations();
  const { showHistory } = useNavigation();
  const { data, problem, reload } = useQuery(
    useCallback(() => newestRuns(wanted), [wanted]),
    revision,
  );
  if (problem)
    return <ProblemNotice title="Recent runs could not be read" problem={problem} onRetry={reload} />;
  const runs = data?.filter((run) => run.operation_id !== except?.operation_id).slice(0, limit);
  if (!runs?.length) return null;

  return (
    <section className="recent-runs" aria-label="Recent runs">
      <h2 className="caption">Recent runs</h2>
      <ul>
        {runs.map((run) => (
          <li key={run.run_id}>
            <button className="run" onClick={() => showHistory({ openRunId: run.run_id })}>
              <code className="clip grow">{run.name}</code>
              <Route of={run} />
              <StatusMark mark={attentionMark(run)} />
              <time dateTime={run.started_at}>{shortDateTime(run.started_at)}</time>
            </button>
            <RunLink run={run} standsAlone />
          </li>
        ))}
      </ul>
    </section>
  );
}
