import { Calculator } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { accountApi } from "../api/account";
import type { CrawlEstimate, CrawlRequest, WorkspaceEstimate, WorkspaceScope } from "../api/types";
import { useAction } from "../api/useAction";
import { usePausedQuery } from "../api/usePausedQuery";
import { ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { Message } from "../components/Message";
import { ProblemNotice } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { number } from "../text/quantities";

interface EstimateProps {
  scope: WorkspaceScope;
  request: CrawlRequest;
}

/** The statements that a crawl would send. Only Databricks is sent any, so other connections show nothing. */
export function Estimate(props: EstimateProps): ReactNode {
  const { scope } = props;
  const { all } = useConnections();
  const candidates = scope.of === "workspace" ? all.filter((one) => one.name === scope.connection) : all;
  return candidates.some((one) => one.databricks) && <Statements {...props} />;
}

function Statements({ scope, request }: EstimateProps): ReactNode {
  const asked = JSON.stringify([scope, request]);
  const load = useCallback(
    (mayCount = false) =>
      accountApi.estimateCrawl(...(JSON.parse(asked) as [WorkspaceScope, CrawlRequest]), mayCount),
    [asked],
  );
  const query = usePausedQuery(load);
  const [counted, setCounted] = useState<{ asked: string; estimate: CrawlEstimate } | null>(null);
  const counting = useAction();
  const estimate = counted?.asked === asked ? counted.estimate : query.data;

  if (query.problem) {
    return (
      <p className="muted">
        The statements could not be estimated: <Message text={query.problem.message} />
      </p>
    );
  }
  if (!estimate) {
    return (
      <p className="estimate muted" aria-busy>
        Estimating the statements…
      </p>
    );
  }
  const canCount = estimate.workspaces.some((one) => one.basis === "unknown");
  const isSingle = scope.of === "workspace";
  return (
    <section className="estimate" aria-label="Expected statements" aria-busy={query.loading}>
      <div className="row">
        <strong className="grow">{estimate.headline}</strong>
        {canCount && (
          <Button
            icon={Calculator}
            isPending={counting.busy}
            onPress={() => counting.perform(async () => setCounted({ asked, estimate: await load(true) }))}
          >
            Count the tables
          </Button>
        )}
      </div>
      {!isSingle && (
        <ul>
          {estimate.workspaces.map((one) => (
            <li key={one.workspace}>
              <div className="row">
                <span className="grow clip">{one.workspace}</span>
                <span className="muted">{figure(one)}</span>
              </div>
              <Obstacle of={one} />
            </li>
          ))}
        </ul>
      )}
      <small>
        {estimate.notes.join(" ")}
        {canCount &&
          estimate.counting_statements === 0 &&
          " Counting takes 1 statement a workspace and 1 a schema, and starts a stopped warehouse."}
      </small>
      {isSingle && estimate.workspaces.map((one) => <Obstacle key={one.workspace} of={one} />)}
      {counting.problem && <ProblemNotice problem={counting.problem} />}
    </section>
  );
}

function figure({ expected }: WorkspaceEstimate): string {
  if (!expected) return "unknown";
  const total = expected.listing + expected.details;
  return total === 0 ? "none" : number(total);
}

function Obstacle({ of: { problem } }: { of: WorkspaceEstimate }): ReactNode {
  if (!problem) return null;
  return (
    <small className="row obstacle">
      <ToneIcon tone="warning" />
      <Message text={problem.message} />
    </small>
  );
}
