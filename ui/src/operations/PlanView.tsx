import type { ReactNode } from "react";
import type { Blocker, ErrorCode, Plan, Task } from "../api/types";
import { BlockerNotice } from "../components/BlockerNotice";
import { Fact, Facts } from "../components/Layout";
import { Notice, ProblemNotice } from "../components/Notices";
import { Explained } from "../glossary/Explained";
import { withoutOptions } from "../text/labels";
import { MaintenanceFacts } from "./MaintenanceFacts";
import { ActionFacts, ChangeFacts } from "./ObjectFacts";
import { verdictMark, VERDICTS } from "./summaries";
import { TaskBrowser, type TaskSearch } from "./TaskBrowser";
import { FindingFacts, findingsOf, ImpactFacts, PlannedSteps, WriterOptions } from "./TaskFacts";

interface PlanViewProps {
  plan: Plan;
  /** Controls that lift a task's refusal or correct what was inferred; they go above its facts. */
  remedies?: (task: Task) => ReactNode;
  /** Further facts, which follow the way back. */
  options?: (task: Task) => ReactNode;
  /** The control that lifts one blocker; it goes inside that blocker's notice. */
  fix?: (blocker: Blocker, task: Task) => ReactNode;
  /** Facts that follow an object's action. */
  reason?: (task: Task) => ReactNode;
  /** Facts that follow the data. */
  health?: (task: Task) => ReactNode;
  /** A mark beside its name in the list. */
  note?: (task: Task) => ReactNode;
  start?: TaskSearch;
}

export function PlanView({
  plan,
  remedies,
  options,
  fix,
  reason,
  health,
  note,
  start,
}: PlanViewProps): ReactNode {
  return (
    <TaskBrowser
      items={plan.tasks}
      describe={(task) => ({ task, mark: verdictMark(task), note: note?.(task) })}
      start={start}
    >
      {(task) => (
        <>
          <VerdictNotice task={task} fix={fix} />
          {remedies?.(task)}
          <Facts>
            <ActionFacts task={task} />
            {reason?.(task)}
            <MaintenanceFacts task={task} label="Would delete" />
            <ImpactFacts task={task} />
            {health?.(task)}
            <FindingFacts task={task} except="loss" />
            <ChangeFacts task={task} />
            {!hasSql(task) && <PlannedSteps task={task} />}
            {task.way_back && (
              <Fact label="How to undo">
                <Explained text={task.way_back} />
              </Fact>
            )}
            {options?.(task)}
            <WriterOptions task={task} />
            {/* With their SQL, the steps would push the way back and the options out of sight. */}
            {hasSql(task) && <PlannedSteps task={task} />}
          </Facts>
        </>
      )}
    </TaskBrowser>
  );
}

/** The refusals whose next step names an option that has a control here. */
const HAS_CONTROL: ErrorCode[] = ["needs_record_key", "short_retention", "needs_retention"];

function hasSql({ steps }: Task): boolean {
  return steps.some((step) => step.sql);
}

function VerdictNotice({ task, fix }: { task: Task; fix: PlanViewProps["fix"] }): ReactNode {
  const blockers = task.upgrade?.blockers ?? [];
  const { verdict } = task;
  const losses = findingsOf(task, "loss");
  const problem = "problem" in verdict ? verdict.problem : null;
  const unaccepted = problem?.code === "loss_not_accepted";
  return (
    <>
      {verdict.state === "already" && <Notice tone="neutral" title={verdict.reason} />}
      {blockers.map((blocker, index) => (
        <BlockerNotice key={index} tone="warning" blocker={blocker}>
          {fix?.(blocker, task)}
        </BlockerNotice>
      ))}
      {problem && !unaccepted && blockers.length === 0 && (
        <ProblemNotice
          problem={
            HAS_CONTROL.includes(problem.code)
              ? { ...problem, next_step: withoutOptions(problem.next_step) }
              : problem
          }
          tone={VERDICTS[verdict.state].tone}
        />
      )}
      {losses.length > 0 && (
        <Notice tone="warning" title={unaccepted ? "Refused until you accept what is lost" : "What is lost"}>
          {losses.map((loss, index) => (
            <p key={index}>
              <Explained text={loss} />
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}
