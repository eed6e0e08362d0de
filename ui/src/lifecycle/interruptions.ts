import { api } from "../api/commands";
import type { Run } from "../api/types";

export const INTERRUPTED = { outcome: "interrupted" } as const;

/** Newest operation first. */
export async function resumableRuns(): Promise<Run[]> {
  return (await api.history(INTERRUPTED)).rows.filter((run) => run.can_resume);
}

export type Unfinished = [first: Run, ...others: Run[]];

/** A dry run that was cut short left nothing behind. */
export function byOperation(runs: readonly Run[]): Unfinished[] {
  const operations = new Map<string, Unfinished>();
  for (const run of runs.filter(({ dry_run }) => !dry_run)) {
    const earlier = operations.get(run.operation_id);
    if (earlier) earlier.push(run);
    else operations.set(run.operation_id, [run]);
  }
  return [...operations.values()];
}
