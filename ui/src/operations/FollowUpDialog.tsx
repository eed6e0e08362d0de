import { ArrowLeft, ArrowRight, CircleCheck } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { api } from "../api/commands";
import type { MaintenanceAction, Operation, RunSelection } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { DoneFooter, Footer, Stage } from "../components/Layout";
import { Empty, Loading, Notice, ProblemNotice } from "../components/Notices";
import { RegisterPreview } from "../register/RegisterPreview";
import { nounOf, runMark } from "../text/labels";
import { isBlockedBy } from "../upgrade/blockers";
import { MoveForm } from "../upgrade/dialogs/MoveForm";
import {
  DeleteConsent,
  MovePreview,
  RevertPreview,
  SavedPreview,
  VerifyPreview,
} from "../upgrade/dialogs/previews";
import { ReviewedPlan } from "../upgrade/dialogs/ReviewedPlan";
import { groupTitle } from "../workspaces/upgrade/followUp";
import { GroupUpgrade } from "../workspaces/upgrade/GroupUpgrade";
import { Approve } from "./Approve";
import { MaintenancePreview } from "./MaintenancePreview";
import { OperationResult } from "./OperationResult";
import { type FollowUp, type PlannedFollowUp, useOperations } from "./OperationsProvider";
import { PlanView } from "./PlanView";
import { RunProgress } from "./RunProgress";
import { RunView } from "./RunView";
import { StopTimeInput, useStopTime } from "./StopTime";
import { countTasks, isDryRun } from "./summaries";
import { TaskBrowser } from "./TaskBrowser";

const TITLES = {
  undo: "Undo",
  cleanup: "Clean up backups",
  retry: "Retry",
  resume: "Resume",
  saved: "Saved plan",
  verify: "Verify",
  revert: "Revert",
  register: "Register in a catalog",
};

const MAINTENANCE_TITLES: Record<MaintenanceAction, string> = {
  optimize: "Optimize",
  purge: "Purge deleted rows",
  vacuum: "Vacuum",
  set_retention: "Set the retention",
};

function titleOf(followUp: FollowUp): string {
  if (followUp.action === "maintain") return MAINTENANCE_TITLES[followUp.request.action];
  if (followUp.action === "group") return groupTitle(followUp);
  if (followUp.action !== "move") return TITLES[followUp.action];
  return followUp.request.as_alias ? "Create aliases" : "Move tables and views";
}

const NOTHING_TO_DO = {
  undo: "Nothing here is left to undo.",
  cleanup: "Nothing here still has a backup.",
  retry: "No table here still lacks anything.",
};

const PLANNERS = { undo: api.planUndo, cleanup: api.planCleanup, retry: api.planRetry };

/** Previews an operation that has no screen of its own, then follows it to its result. */
export function FollowUpDialog(): ReactNode {
  const { followUp, followUpRunner, closeFollowUp } = useOperations();
  if (!followUp) return null;
  const { state, cancel } = followUpRunner;
  return (
    <Dialog wide title={titleOf(followUp)} onClose={closeFollowUp}>
      {state.phase === "idle" && (
        <Stage label="Preview">
          {state.problem && <ProblemNotice problem={state.problem} title="The run could not go on" />}
          <Preview followUp={followUp} />
        </Stage>
      )}
      {state.phase === "running" && <RunProgress running={state} onCancel={cancel} />}
      {state.phase === "finished" && (
        <Stage label="Result">
          <OperationResult operation={state.operation} />
          <CloseFooter start={<WayOn followUp={followUp} operation={state.operation} />} />
        </Stage>
      )}
    </Dialog>
  );
}

function Preview({ followUp }: { followUp: FollowUp }): ReactNode {
  switch (followUp.action) {
    case "resume":
      return <ResumePreview {...followUp} />;
    case "saved":
      return <SavedPreview review={followUp.review} />;
    case "verify":
      return <VerifyPreview followUp={followUp} />;
    case "revert":
      return <RevertPreview followUp={followUp} />;
    case "move":
      return followUp.reviewing ? <MovePreview followUp={followUp} /> : <MoveForm followUp={followUp} />;
    case "group":
      return <GroupUpgrade followUp={followUp} />;
    case "maintain":
      return <MaintenancePreview key={followUp.request.action} followUp={followUp} />;
    case "register":
      return <RegisterPreview followUp={followUp} />;
    case "undo":
    case "cleanup":
    case "retry":
      return <PlanPreview {...followUp} />;
  }
}

function WayOn({ followUp, operation }: { followUp: FollowUp; operation: Operation }): ReactNode {
  const { followUpRunner, openFollowUp } = useOperations();
  if (isDryRun(operation)) {
    return (
      <Button icon={ArrowLeft} onPress={followUpRunner.reset}>
        Back to the plan
      </Button>
    );
  }
  const vacuum = followUp.action === "maintain" && followUp.afterwards;
  if (!vacuum || operation.runs.some(({ run }) => run.outcome !== "maintained")) return null;
  return (
    <Button icon={ArrowRight} onPress={() => openFollowUp(vacuum)}>
      Go on to the vacuum…
    </Button>
  );
}

function CloseFooter({ start }: { start?: ReactNode }): ReactNode {
  const { closeFollowUp } = useOperations();
  return <DoneFooter start={start} onDone={closeFollowUp} />;
}

function Unanswered({ query: { problem, reload } }: { query: Query<unknown> }): ReactNode {
  if (!problem) return <Loading>Checking the tables. Nothing is changed yet.</Loading>;
  return (
    <>
      <ProblemNotice problem={problem} onRetry={reload} />
      <span className="grow" />
      <CloseFooter />
    </>
  );
}

function PlanPreview({ action, selection }: { action: PlannedFollowUp; selection: RunSelection }): ReactNode {
  const [deleteManaged, setDeleteManaged] = useState(false);
  const query = useQuery(
    useCallback(() => PLANNERS[action](selection, deleteManaged), [action, selection, deleteManaged]),
  );
  const review = query.data;
  if (!review) return <Unanswered query={query} />;
  if (nounOf(review.plan.tasks) === "object") {
    const consent = (deleteManaged || isBlockedBy(review, "consent")) && (
      <div className="toolbar">
        <DeleteConsent isGiven={deleteManaged} onChange={setDeleteManaged} />
      </div>
    );
    return <ReviewedPlan query={query} nothing={NOTHING_TO_DO[action]} options={consent} />;
  }
  return (
    <>
      {review.plan.tasks.length > 0 ? (
        <PlanView plan={review.plan} />
      ) : (
        <Empty icon={CircleCheck} title="Nothing to do">
          {NOTHING_TO_DO[action]}
        </Empty>
      )}
      {review.confirmation ? <Approve review={review} confirmation={review.confirmation} /> : <CloseFooter />}
    </>
  );
}

function ResumePreview({ operationId }: { operationId: string }): ReactNode {
  const { followUpRunner, closeFollowUp } = useOperations();
  const query = useQuery(useCallback(() => api.operation(operationId), [operationId]));
  const [stopText, setStopText] = useState("");
  const stop = useStopTime(stopText, setStopText);
  const operation = query.data;
  if (!operation) return <Unanswered query={query} />;
  const unfinished = operation.runs.filter(({ run }) => run.can_resume);
  return (
    <>
      <TaskBrowser items={unfinished} describe={({ run, task }) => ({ task, mark: runMark(run) })}>
        {(detail) => <RunView detail={detail} />}
      </TaskBrowser>
      <div className="approval">
        <Notice tone="warning" title="Keep every job that writes to these tables stopped.">
          <p>The plan that was confirmed before carries on from where it stopped.</p>
        </Notice>
      </div>
      <Footer start={operation.kind === "upgrade" && <StopTimeInput stop={stop} />}>
        <Button onPress={closeFollowUp}>Cancel</Button>
        <Button
          variant="primary"
          isDisabled={unfinished.length === 0 || !stop.isUsable}
          onPress={() => followUpRunner.resume(operation, stop.at)}
        >
          {`Resume ${countTasks(unfinished.map(({ task }) => task))}`}
        </Button>
      </Footer>
    </>
  );
}
