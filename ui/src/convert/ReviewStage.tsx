import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Footer, Stage } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { NoteInput } from "../operations/Approval";
import { useOperations } from "../operations/OperationsProvider";
import { PlanActions } from "../operations/PlanActions";
import { PlanTotals, Provenance } from "../operations/PlanTotals";
import { PlanView } from "../operations/PlanView";
import { RegisterOption } from "../register/RegisterOption";
import { count } from "../text/quantities";
import { Remedies } from "./Remedies";
import { HealthFact, HealthNote } from "./TableHealth";
import { TableOptions } from "./TableOptions";
import { useHealthChecks } from "./useHealthChecks";
import { useWizard } from "./WizardProvider";

export function ReviewStage(): ReactNode {
  const { plan, savedPlan, picks, note, change, leaveRun, run } = useWizard();
  const { state } = useOperations().wizardRunner;
  const shown = savedPlan ?? plan.data;
  // An earlier plan stays in view while the next is made, but cannot be used.
  const usable = plan.loading || plan.problem ? undefined : shown;
  const checks = useHealthChecks(shown?.plan.kind === "convert" ? shown.plan.tasks : undefined);

  const start = (
    <>
      <Button icon={ArrowLeft} onPress={() => leaveRun({ reviewing: false, savedPlan: null })}>
        Back
      </Button>
      <NoteInput note={note} onChange={(text) => change({ note: text })} />
    </>
  );
  return (
    <Stage label="Review">
      {shown && <PlanTotals review={shown} usable={usable} replanning={plan.loading} />}
      {savedPlan && <Provenance review={savedPlan} />}
      {state.phase === "idle" && state.problem && (
        <ProblemNotice title="The run could not go on" problem={state.problem} />
      )}
      {plan.problem && (
        <ProblemNotice title="No plan could be made" problem={plan.problem} onRetry={plan.reload} />
      )}
      {shown ? (
        <PlanView
          plan={shown.plan}
          health={
            shown.plan.kind === "convert"
              ? (task) => (
                  <>
                    <HealthFact task={task} checks={checks} />
                    {!savedPlan && <RegisterOption task={task} />}
                  </>
                )
              : undefined
          }
          note={({ fqn }) => <HealthNote check={checks.done.get(fqn)} />}
          remedies={savedPlan ? undefined : (task) => <Remedies task={task} />}
          options={savedPlan ? undefined : (task) => <TableOptions task={task} />}
        />
      ) : plan.loading ? (
        <Loading>Reading {count(picks.size, "table")}. Nothing is written.</Loading>
      ) : (
        <span className="grow" />
      )}
      <Footer start={start}>
        <PlanActions
          review={usable}
          onDryRun={(review) => run(review, "dry_run", null)}
          onContinue={(confirming) => change({ confirming })}
        />
      </Footer>
    </Stage>
  );
}
