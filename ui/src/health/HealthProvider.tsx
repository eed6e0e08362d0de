import { type ReactNode, useState } from "react";
import { inspectApi } from "../api/inspect";
import { toProblem } from "../api/problem";
import type { HealthScan, Problem, Progress } from "../api/types";
import { requiredContext } from "../components/context";
import { useAnnounce } from "../components/Toasts";
import { useConnections } from "../connections/ConnectionsProvider";
import { useInspector } from "../inspector/InspectorProvider";
import { useOperations } from "../operations/OperationsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import type { HealthFilter } from "./standing";

interface Target {
  connection: string;
  /** Null for the whole connection. */
  place: string | null;
}

export interface RunningScan extends Target {
  /** Null while the tables are listed. */
  progress: Progress | null;
  cancelling: boolean;
}

interface EndedScan extends Target {
  result: HealthScan | null;
  problem: Problem | null;
  wasCancelled: boolean;
}

interface Health {
  /** There is one at a time, whichever connection is the current one. */
  running: RunningScan | null;
  /** The current connection's last scan, until it is dismissed or a run may have outdated it. */
  ended: EndedScan | null;
  scan: (connection: string, place: string | null) => void;
  cancel: () => void;
  dismiss: () => void;
  filter: HealthFilter;
  /** Goes to the Health screen. */
  showOnly: (filter: HealthFilter) => void;
  /** Grows whenever the stored results may have changed. */
  revision: number;
}

const [HealthContext, useHealth] = requiredContext<Health>("useHealth");
export { useHealth };

/** Lives above the screens, so that a scan continues whichever is shown. */
export function HealthProvider({ children }: { children: ReactNode }): ReactNode {
  const name = useConnections().current?.name;
  const runs = useOperations().revision;
  const inspections = useInspector().revision;
  const { goTo } = useNavigation();
  const announce = useAnnounce();
  const [state, setState] = useState<{ running: RunningScan | null; ended: EndedScan | null; scans: number }>(
    {
      running: null,
      ended: null,
      scans: 0,
    },
  );
  const [filter, setFilter] = useState<HealthFilter>({});
  const [seen, setSeen] = useState({ name, runs });
  if (seen.name !== name || seen.runs !== runs) {
    setSeen({ name, runs });
    if (seen.name !== name) setFilter({});
    if (seen.runs !== runs) dismiss();
  }

  function dismiss(): void {
    setState((last) => ({ ...last, ended: null }));
  }
  function update(change: Partial<RunningScan>): void {
    setState((last) => (last.running ? { ...last, running: { ...last.running, ...change } } : last));
  }
  function scan(connection: string, place: string | null): void {
    if (state.running) return;
    const running = { connection, place, progress: null, cancelling: false };
    setState((last) => ({ ...last, running, ended: null }));
    const end = (result: HealthScan | null, problem: Problem | null): void =>
      setState((last) => ({
        running: null,
        ended: { connection, place, result, problem, wasCancelled: last.running?.cancelling ?? false },
        scans: last.scans + 1,
      }));
    inspectApi
      .scan({ connection, place, tables: [] }, (progress) => update({ progress }))
      .then(
        (result) => end(result, null),
        (error) => end(null, toProblem(error)),
      );
  }

  const health: Health = {
    running: state.running,
    ended: state.ended?.connection === name ? state.ended : null,
    scan,
    cancel: () => {
      update({ cancelling: true });
      announce(inspectApi.cancelScan());
    },
    dismiss,
    filter,
    showOnly: (next) => {
      setFilter(next);
      goTo("health");
    },
    revision: runs + inspections + state.scans,
  };
  return <HealthContext value={health}>{children}</HealthContext>;
}
