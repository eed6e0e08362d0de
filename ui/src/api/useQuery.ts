import { useCallback, useEffect, useMemo, useState } from "react";
import { toProblem } from "./problem";
import type { Problem } from "./types";

export interface Query<T> {
  /** The latest answer. It stays while the next one loads, and after that one fails. */
  data: T | undefined;
  problem: Problem | null;
  loading: boolean;
  reload: () => void;
}

interface Settled<T> {
  request: object;
  data: T | undefined;
  problem: Problem | null;
}

/**
 * Calls `load` whenever it or `revision` changes, and ignores answers that were overtaken.
 * A null `load` asks nothing and forgets the last answer.
 */
export function useQuery<T>(load: (() => Promise<T>) | null, revision = 0): Query<T> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<Settled<T> | null>(null);
  const request = useMemo(() => ({ load, revision, attempt }), [load, revision, attempt]);
  if (!load && settled) setSettled(null);

  useEffect(() => {
    let wanted = true;
    request.load?.().then(
      (data) => wanted && setSettled({ request, data, problem: null }),
      (error) => wanted && setSettled((last) => ({ request, data: last?.data, problem: toProblem(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [request]);

  const current = settled?.request === request;
  return {
    data: settled?.data,
    problem: current ? settled.problem : null,
    loading: load !== null && !current,
    reload: useCallback(() => setAttempt((count) => count + 1), []),
  };
}
