import { ArrowLeft, History } from "lucide-react";
import type { ReactNode } from "react";
import type { Operation } from "../api/types";
import { Button } from "../components/Button";
import { Footer, Stage } from "../components/Layout";
import { ProblemNotice } from "../components/Notices";
import { OperationResult } from "../operations/OperationResult";
import { RunActions, UndoBatchButton } from "../operations/RunActions";
import { isDryRun, needsAttention } from "../operations/summaries";
import { useLatest } from "../operations/useLatest";
import { useNavigation } from "../shell/NavigationProvider";
import { isRefresh, runMark } from "../text/labels";
import { count } from "../text/quantities";
import { pickKeys, unpick } from "./picks";
import { RecentRuns } from "./RecentRuns";
import { SqlActions } from "../operations/SqlActions";
import { useWizard } from "./WizardProvider";

export function ResultStage({ finished }: { finished: Operation }): ReactNode {
  const { picks, savedPlan, leaveRun, startOver } = useWizard();
  const { showHistory } = useNavigation();
  const { operation_id } = finished;
  const latest = useLatest(finished);
  const operation = latest.data;
  const runs = operation.runs.map((detail) => detail.run);
  const keys = pickKeys(picks, runs);
  const rest = unpick(
    picks,
    runs.filter((run) => !needsAttention(runMark(run))).map(({ fqn }) => ({ fqn: keys.get(fqn) ?? fqn })),
  );

  const start = (
    <>
      <Button icon={History} onPress={() => showHistory({ filter: { operation_id } })}>
        Show in History
      </Button>
      {runs.filter((run) => run.can_undo).length > 1 && <UndoBatchButton operationId={operation_id} />}
    </>
  );
  return (
    <Stage label="Result">
      {latest.problem && <ProblemNotice problem={latest.problem} onRetry={latest.reload} />}
      <OperationResult
        operation={operation}
        actions={(run) => <RunActions run={run} />}
        aside={<RecentRuns limit={5} except={operation} />}
      />
      <Footer start={start}>
        {isDryRun(operation) && runs[0] && (
          <SqlActions digest={runs[0].plan_digest} tasks={operation.runs.map(({ task }) => task)} />
        )}
        {isDryRun(operation) ? (
          <Button variant="primary" icon={ArrowLeft} onPress={() => leaveRun()}>
            Back to the plan
          </Button>
        ) : (
          <>
            {!savedPlan && rest.size > 0 && (
              <Button
                onPress={() => leaveRun({ picks: rest })}
              >{`Review the ${count(rest.size, "table")} left`}</Button>
            )}
            <Button variant="primary" onPress={startOver}>
              {operation.runs.every(({ task }) => isRefresh(task))
                ? "Back to the tables"
                : "Convert more tables"}
            </Button>
          </>
        )}
      </Footer>
    </Stage>
  );
}
