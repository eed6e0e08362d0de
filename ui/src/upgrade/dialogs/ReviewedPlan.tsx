import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Review, Task } from "../../api/types";
import type { Query } from "../../api/useQuery";
import { Button } from "../../components/Button";
import { Footer } from "../../components/Layout";
import { Empty, Loading, ProblemNotice } from "../../components/Notices";
import { ConfirmPlan, NO_NOTES } from "../../operations/ConfirmPlan";
import { useOperations } from "../../operations/OperationsProvider";
import { PlanActions } from "../../operations/PlanActions";
import { PlanTotals } from "../../operations/PlanTotals";
import { PlanView } from "../../operations/PlanView";
import { Remarks } from "../../operations/Remarks";

interface ReviewedPlanProps {
  query: Omit<Query<Review>, "reload"> & { reload?: () => void };
  /** Why a plan without tasks has none. */
  nothing: string;
  /** The choices that the plan is made from. */
  options?: ReactNode;
  /** Stands in for the plan until those choices are complete. */
  unasked?: ReactNode;
  /** Controls that lift a task's refusal. */
  remedies?: (task: Task) => ReactNode;
  /** Takes the place of Cancel. */
  back?: ReactNode;
  /** Takes the place of the usual ways on, for a plan that needs no confirmation. */
  actions?: (usable: Review | undefined) => ReactNode;
  isSaved?: boolean;
}

/** The review and the confirmation of a plan, inside the follow-up's dialog. */
export function ReviewedPlan({
  query,
  nothing,
  options,
  unasked,
  remedies,
  back,
  actions,
  isSaved,
}: ReviewedPlanProps): ReactNode {
  const { followUpRunner: runner, closeFollowUp } = useOperations();
  const [confirming, setConfirming] = useState<Review | null>(null);
  const [notes, setNotes] = useState(NO_NOTES);
  const shown = query.data;
  // An earlier plan stays in view while the next is made, but cannot be used.
  const usable = query.loading || query.problem || !shown?.plan.tasks.length ? undefined : shown;

  if (confirming?.confirmation) {
    return (
      <ConfirmPlan
        review={confirming}
        confirmation={confirming.confirmation}
        isSaved={isSaved}
        notes={notes}
        onNotes={setNotes}
        onRun={runner.run}
        onBack={() => setConfirming(null)}
      />
    );
  }
  function content(): ReactNode {
    if (!shown || query.problem) {
      return query.loading ? (
        <Loading>Reading the catalog. Nothing is changed yet.</Loading>
      ) : (
        (!query.problem && unasked) || <span className="grow" />
      );
    }
    if (shown.plan.tasks.length === 0) {
      return (
        <Empty icon={CircleCheck} title="Nothing to do">
          {nothing}
        </Empty>
      );
    }
    return (
      <>
        <PlanTotals review={shown} usable={usable} replanning={query.loading} />
        <Remarks plan={shown.plan} />
        <PlanView plan={shown.plan} remedies={remedies} />
      </>
    );
  }
  const dryRun = (review: Review): void =>
    runner.run(review, { mode: "dry_run", approval: null, note: null, approved_by: null });
  return (
    <>
      {options}
      {query.problem && (
        <ProblemNotice title="No plan could be made" problem={query.problem} onRetry={query.reload} />
      )}
      {content()}
      <Footer start={back ?? <Button onPress={closeFollowUp}>Cancel</Button>}>
        {actions?.(usable) ?? <PlanActions review={usable} onDryRun={dryRun} onContinue={setConfirming} />}
      </Footer>
    </>
  );
}
