import { useCallback, useRef } from "react";
import { api } from "../api/commands";
import { useWindowEvent } from "../components/useWindowEvent";

async function newestInHistory(): Promise<string | null> {
  try {
    return JSON.stringify(await api.history({ limit: 1 }));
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
  const remember = useCallback(() => void (onLeaving.current = newestInHistory()), []);
  const compare = useCallback(() => {
    if (!onLeaving.current) return;
    void Promise.all([onLeaving.current, newestInHistory()]).then(([then, now]) => then !== now && onRuns());
    onLeaving.current = null;
  }, [onRuns]);
  useWindowEvent("blur", remember);
  useWindowEvent("focus", compare);
}
