import { type ReactNode, useCallback } from "react";
import type { Task } from "../api/types";
import { Screen } from "../components/Layout";
import { Stepper } from "../components/Stepper";
import { useConnections } from "../connections/ConnectionsProvider";
import { taskTable } from "../inspector/tableRefs";
import { TaskTables } from "../inspector/taskTables";
import { useOperations } from "../operations/OperationsProvider";
import { RunProgress } from "../operations/RunProgress";
import { isDryRun } from "../operations/summaries";
import { WelcomeScreen } from "../welcome/WelcomeScreen";
import { ConfirmStage } from "./ConfirmStage";
import { PickStage } from "./PickStage";
import { ResultStage } from "./ResultStage";
import { ReviewStage } from "./ReviewStage";
import { useWizard, type WizardStage } from "./WizardProvider";

const STAGES: Record<WizardStage, string> = {
  pick: "Pick",
  review: "Review",
  confirm: "Confirm",
  run: "Run",
  result: "Result",
};

export function ConvertScreen(): ReactNode {
  const { stage, confirming, picks, seenTables, savedPlan } = useWizard();
  const { current } = useConnections();
  const { state, cancel } = useOperations().wizardRunner;
  const catalog = current?.catalog && !savedPlan ? current.name : null;
  const tableOf = useCallback(
    (task: Task) =>
      catalog !== null && seenTables.some(({ name, fqn }) => name === task.name && picks.has(fqn))
        ? { table: task.name, connection: catalog }
        : taskTable(task),
    [catalog, seenTables, picks],
  );
  if (stage === "pick" && !current) return <WelcomeScreen />;
  const dryRun =
    state.phase === "running"
      ? state.dryRun
      : stage === "result" && state.phase === "finished" && isDryRun(state.operation);

  return (
    <Screen
      title="Convert"
      tools={<Stepper stages={STAGES} current={stage} passedOver={dryRun ? "confirm" : null} />}
    >
      <TaskTables value={tableOf}>
        {stage === "pick" && <PickStage key={current?.name} />}
        {stage === "review" && <ReviewStage />}
        {stage === "confirm" && confirming?.confirmation && (
          <ConfirmStage review={confirming} confirmation={confirming.confirmation} />
        )}
        {state.phase === "running" && <RunProgress running={state} onCancel={cancel} />}
        {stage === "result" && state.phase === "finished" && <ResultStage finished={state.operation} />}
      </TaskTables>
    </Screen>
  );
}
