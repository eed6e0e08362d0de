import { useState } from "react";
import { toProblem } from "./problem";
import type { Problem } from "./types";

export interface Action {
  busy: boolean;
  problem: Problem | null;
  /** Does nothing while earlier work is still under way. */
  perform: (work: () => Promise<unknown>) => void;
}

/** Tracks work that a person starts, so that its failure can be shown where they started it. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);

  function perform(work: () => Promise<unknown>): void {
    if (busy) return;
    setBusy(true);
    setProblem(null);
    work()
      .catch((error) => setProblem(toProblem(error)))
      .finally(() => setBusy(false));
  }
  return { busy, problem, perform };
}
