import type { ReactNode } from "react";
import type { Plan, Task } from "../api/types";
import { Fact, Facts } from "../components/Layout";
import { Message } from "../components/Message";
import { Notice, ProblemNotice } from "../components/Notices";
import { VERDICTS } from "./summaries";
import { TaskBrowser } from "./TaskBrowser";
import { FindingFacts, findingsOf, ImpactFacts, PlannedSteps } from "./TaskFacts";

interface PlanViewProps {
  plan: Plan;
  /** Controls that lift a task's refusal or correct what was inferred; they go above its facts. */
  remedies?: (task: Task) => ReactNode;
  /** Further facts, which follow the way back. */
  options?: (task: Task) => ReactNode;
}

export function PlanView({ plan, remedies, options }: PlanViewProps): ReactNode {
  return (
    <TaskBrowser items={plan.tasks} describe={(task) => ({ task, mark: VERDICTS[task.verdict.state] })}>
      {(task) => (
        <>
          <VerdictNotice task={task} />
          {remedies?.(task)}
          <Facts>
            <ImpactFacts task={task} />
            <FindingFacts task={task} except="loss" />
            {!task.site && <PlannedSteps task={task} />}
            {task.way_back && <Fact label="How to undo">{task.way_back}</Fact>}
            {options?.(task)}
            {/* With their SQL, the steps would push the way back and the options out of sight. */}
            {task.site && <PlannedSteps task={task} />}
          </Facts>
        </>
      )}
    </TaskBrowser>
  );
}

function VerdictNotice({ task }: { task: Task }): ReactNode {
  const { verdict } = task;
  const losses = findingsOf(task, "loss");
  const problem = "problem" in verdict ? verdict.problem : null;
  const unaccepted = problem?.code === "loss_not_accepted";
  return (
    <>
      {verdict.state === "already" && <Notice tone="neutral" title={verdict.reason} />}
      {problem && !unaccepted && <ProblemNotice problem={problem} tone={VERDICTS[verdict.state].tone} />}
      {losses.length > 0 && (
        <Notice tone="warning" title={unaccepted ? "Refused until you accept what is lost" : "What is lost"}>
          {losses.map((loss, index) => (
            <p key={index}>
              <Message text={loss} />
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}
