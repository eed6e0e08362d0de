import { useState } from "react";
import { api, type RunListener } from "../api/commands";
import { toProblem } from "../api/problem";
import type { Operation, OperationKind, Problem, Review, RunEvent, RunRequest } from "../api/types";
import { advance, type TaskProgress, waiting } from "./progress";

export interface Running {
  phase: "running";
  kind: OperationKind;
  dryRun: boolean;
  /** Known once the service has started. */
  operationId: string | null;
  tasks: TaskProgress[];
  cancelling: boolean;
  /** The time after which no further task is started. */
  stopAt: string | null;
}

export type RunState =
  { phase: "idle"; problem: Problem | null } | Running | { phase: "finished"; operation: Operation };

export interface Runner {
  state: RunState;
  run: (review: Review, request: Omit<RunRequest, "digest">, stopAt?: string | null) => void;
  resume: (operation: Operation, stopAt: string | null) => void;
  cancel: () => Promise<null>;
  /** Forgets a run that has ended. */
  reset: () => void;
}

const IDLE: RunState = { phase: "idle", problem: null };

/** Each drawing goes through every task, so a large batch is drawn less often. */
function redrawMilliseconds(tasks: number): number {
  return Math.min(Math.max(60, tasks / 100), 1000);
}

/** Follows one run at a time. `onEnd` is called however it ends. */
export function useRunner(onEnd: () => void): Runner {
  const [state, setState] = useState(IDLE);

  function update(change: (running: Running) => Partial<Running>): void {
    setState((now) => (now.phase === "running" ? { ...now, ...change(now) } : now));
  }

  function follow(
    start: Pick<Running, "kind" | "dryRun" | "tasks" | "stopAt">,
    launch: (listener: RunListener) => Promise<Operation>,
  ): void {
    if (state.phase === "running") return;
    setState({ ...start, phase: "running", operationId: null, cancelling: false });
    const pending: RunEvent[] = [];
    const redraw = setInterval(() => {
      const events = pending.splice(0);
      if (events.length === 0) return;
      update((running) => ({ tasks: advance(running.tasks, events) }));
    }, redrawMilliseconds(start.tasks.length));
    launch((event) => {
      if (event.event === "started") update(() => ({ operationId: event.operation_id }));
      else pending.push(event);
    })
      .then(
        (operation) => setState({ phase: "finished", operation }),
        (error) => setState({ phase: "idle", problem: toProblem(error) }),
      )
      .finally(() => {
        clearInterval(redraw);
        onEnd();
      });
  }

  return {
    state,
    run: ({ digest, plan }, request, stopAt = null) =>
      follow(
        { kind: plan.kind, dryRun: request.mode === "dry_run", tasks: plan.tasks.map(waiting), stopAt },
        (listener) => api.run({ ...request, digest }, listener, stopAt),
      ),
    resume: ({ operation_id, kind, runs }, stopAt) => {
      const tasks = runs.map(({ run, task }) => ({
        ...waiting(task),
        finished: run.can_resume ? null : run,
      }));
      follow({ kind, dryRun: false, tasks, stopAt }, (listener) =>
        api.resume(operation_id, listener, stopAt),
      );
    },
    cancel: async () => {
      if (state.phase !== "running" || state.operationId === null) return null;
      update(() => ({ cancelling: true }));
      return api.cancel(state.operationId);
    },
    reset: () => setState((now) => (now.phase === "running" ? now : IDLE)),
  };
}
