import { useCallback, useRef } from "react";
import { api } from "../api/commands";
import { useWindowEvent } from "../components/useWindowEvent";

/** An operation's runs are all listed at its start, so those that have not ended are counted too. */
async function stateOfHistory(): Promise<string | null> {
  try {
    const pages = await Promise.all([
      api.history({ limit: 1 }),
      api.history({ status: "running", limit: 1 }),
    ]);
    return JSON.stringify(pages);
  } catch {
    // The History screen shows why.
    return null;
  }
}

/**
 * Calls `onRuns` when the user comes back and the history has moved on, as after a run of the command line.
 * Coming back is not enough by itself, since listing tables again can start a warehouse.
 */
export function useRunsElsewhere(onRuns: () => void): void {
  const onLeaving = useRef<Promise<string | null>>(null);
  const remember = useCallback(() => void (onLeaving.current = stateOfHistory()), []);
  const compare = useCallback(() => {
    if (!onLeaving.current) return;
    void Promise.all([onLeaving.current, stateOfHistory()]).then(([then, now]) => then !== now && onRuns());
    onLeaving.current = null;
  }, [onRuns]);
  useWindowEvent("blur", remember);
  useWindowEvent("focus", compare);
}
