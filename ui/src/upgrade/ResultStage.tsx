import { ArrowLeft, ArrowRight, History, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Operation, Outcome } from "../api/types";
import { Button } from "../components/Button";
import { Footer, Stage } from "../components/Layout";
import { ProblemNotice } from "../components/Notices";
import { OperationResult } from "../operations/OperationResult";
import { useOperations } from "../operations/OperationsProvider";
import { RunActions } from "../operations/RunActions";
import { isDryRun } from "../operations/summaries";
import { useLatest } from "../operations/useLatest";
import { useNavigation } from "../shell/NavigationProvider";
import { useUpgrade } from "./UpgradeProvider";

export function ResultStage({ finished }: { finished: Operation }): ReactNode {
  const { show } = useUpgrade();
  const { openFollowUp } = useOperations();
  const { showHistory } = useNavigation();
  const { operation_id } = finished;
  const latest = useLatest(finished);
  const operation = latest.data;
  const runs = operation.runs.map(({ run }) => run);
  const has = (...outcomes: Outcome[]): boolean => runs.some(({ outcome }) => outcomes.includes(outcome));

  /** The same selection is planned again, and that leaves out what is done. */
  function again(): ReactNode {
    if (runs.some((run) => run.can_resume)) {
      return (
        <Button icon={Play} onPress={() => openFollowUp({ action: "resume", operationId: operation_id })}>
          Resume the run…
        </Button>
      );
    }
    if (has("failed", "stale", "cancelled")) {
      return (
        <Button icon={RotateCw} onPress={() => show("review")}>
          {has("cancelled") ? "Run the rest…" : "Run the failed ones again…"}
        </Button>
      );
    }
    return has("refused") && <Button onPress={() => show("check")}>See the blockers</Button>;
  }
  const history = (
    <Button icon={History} onPress={() => showHistory({ filter: { operation_id } })}>
      Show in History
    </Button>
  );
  return (
    <Stage label="Result">
      {latest.problem && <ProblemNotice problem={latest.problem} onRetry={latest.reload} />}
      <OperationResult operation={operation} actions={(run) => <RunActions run={run} />} />
      <Footer start={history}>
        {isDryRun(operation) ? (
          <Button variant="primary" icon={ArrowLeft} onPress={() => show("review")}>
            Back to the plan
          </Button>
        ) : (
          <>
            {runs.some((run) => run.can_retry) && (
              <Button
                icon={RotateCw}
                onPress={() => openFollowUp({ action: "retry", selection: { operation_id, tables: [] } })}
              >
                Retry all grants…
              </Button>
            )}
            {again()}
            <Button variant="primary" onPress={() => show("verify")}>
              Go on to Verify <ArrowRight />
            </Button>
          </>
        )}
      </Footer>
    </Stage>
  );
}
