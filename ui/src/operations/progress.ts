/** Folds a run's events into the state of each of its tables. */

import type { Progress, Run, RunEvent, StepRecord, Task } from "../api/types";
import { attentionMark, type Mark, OUTCOMES } from "../text/labels";

export interface TaskProgress {
  task: Task;
  /** The position of the step under way, once one has started. */
  step: number | null;
  withinStep: Progress | null;
  rollingBack: boolean;
  finished: Run | null;
}

export function waiting(task: Task): TaskProgress {
  return { task, step: null, withinStep: null, rollingBack: false, finished: null };
}

export function advance(tasks: readonly TaskProgress[], events: readonly RunEvent[]): TaskProgress[] {
  const next = [...tasks];
  for (const event of events) {
    if (event.event === "started") continue;
    const before = next[event.task];
    if (before) next[event.task] = { ...before, ...changeFrom(event) };
  }
  return next;
}

function changeFrom(event: Exclude<RunEvent, { event: "started" }>): Partial<TaskProgress> {
  switch (event.event) {
    case "step_started":
      return { step: event.step, withinStep: null, finished: null };
    case "step_progress":
      return { withinStep: event.progress };
    case "rolling_back":
      return { rollingBack: true, withinStep: null };
    case "task_finished":
      return { finished: event.run, rollingBack: false, withinStep: null };
  }
}

/** From 0 to 1, counting every step alike. */
export function fractionDone({ task, step, withinStep, finished }: TaskProgress): number {
  if (finished) return 1;
  if (step === null) return 0;
  const within = withinStep?.total ? withinStep.done / withinStep.total : 0;
  return Math.min(1, (step + within) / task.steps.length);
}

export function progressMark({ step, rollingBack, finished }: TaskProgress): Mark {
  if (finished) return attentionMark(finished);
  if (rollingBack) return { label: "Rolling back", tone: "running" };
  return step === null ? OUTCOMES.waiting : OUTCOMES.running;
}

export function liveSteps({ task, step, rollingBack }: TaskProgress): StepRecord[] {
  return task.steps.map(({ label, sql }, index) => {
    const reached = step !== null && index <= step;
    const state = !reached ? "not_run" : rollingBack ? "rolled_back" : index === step ? "started" : "done";
    return { label, sql, state, duration_ms: null };
  });
}
