import { Check, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { Screen } from "../components/Layout";
import { useConnections } from "../connections/ConnectionsProvider";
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
  const { stage, confirming } = useWizard();
  const { current } = useConnections();
  const { state, cancel } = useOperations().wizardRunner;
  if (stage === "pick" && !current) return <WelcomeScreen />;
  const dryRun =
    state.phase === "running"
      ? state.dryRun
      : stage === "result" && state.phase === "finished" && isDryRun(state.operation);

  return (
    <Screen title="Convert" tools={<Stepper current={stage} dryRun={dryRun} />}>
      {stage === "pick" && <PickStage key={current?.name} />}
      {stage === "review" && <ReviewStage />}
      {stage === "confirm" && confirming?.confirmation && (
        <ConfirmStage review={confirming} confirmation={confirming.confirmation} />
      )}
      {state.phase === "running" && <RunProgress running={state} onCancel={cancel} />}
      {stage === "result" && state.phase === "finished" && <ResultStage finished={state.operation} />}
    </Screen>
  );
}

/** A dry run is not confirmed. */
function Stepper({ current, dryRun }: { current: WizardStage; dryRun: boolean }): ReactNode {
  const position = Object.keys(STAGES).indexOf(current);
  const passed = (label: string): ReactNode => (dryRun && label === STAGES.confirm ? <Minus /> : <Check />);
  return (
    <ol className="stepper" aria-label="Progress through the wizard">
      {Object.values(STAGES).map((label, index) => (
        <li key={label} aria-current={index === position ? "step" : undefined}>
          <span>{index < position ? passed(label) : index + 1}</span>
          {label}
        </li>
      ))}
    </ol>
  );
}
