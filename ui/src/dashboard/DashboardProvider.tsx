import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { ConversionKind, ObjectFilter, WorkspaceScope } from "../api/types";
import { requiredContext } from "../components/context";
import { useConnections } from "../connections/ConnectionsProvider";
import type { HealthFilter } from "../health/standing";
import { useNavigation } from "../shell/NavigationProvider";
import { type Destination, useArrival } from "./destinations";
import type { Measure } from "./measures";

/** The rows behind a figure. */
type Opened =
  | { of: "objects"; filter: ObjectFilter }
  | { of: "conversions"; kind: ConversionKind | null }
  | { of: "health"; filter: HealthFilter };

interface DashboardView {
  scope: WorkspaceScope;
  /** Goes to the dashboard. That of another workspace makes it the current connection. */
  showScope: (scope: WorkspaceScope) => void;
  measure: Measure;
  setMeasure: (measure: Measure) => void;
  opened: Opened | null;
  open: (opened: Opened | null) => void;
  openRows: (filter: ObjectFilter) => void;
  /** Goes to another screen, in that connection or else in the current one. */
  leadTo: (connection: string | null, destination: Destination) => void;
}

interface Trip {
  connection: string | undefined;
  destination: Destination;
}

const [DashboardContext, useDashboardView] = requiredContext<DashboardView>("useDashboardView");
export { useDashboardView };

/** Lives above the screens, so that following a link and coming back loses nothing. */
export function DashboardProvider({ children }: { children: ReactNode }): ReactNode {
  const { all, current, switchTo } = useConnections();
  const { goTo } = useNavigation();
  const name = current?.name;
  const [rollUp, setRollUp] = useState<WorkspaceScope | null>(null);
  const [measure, setMeasure] = useState<Measure>("objects");
  const [opened, open] = useState<Opened | null>(null);
  const [trip, setTrip] = useState<Trip | null>(null);
  const scope = useMemo<WorkspaceScope>(
    () => rollUp ?? { of: "workspace", connection: name ?? null },
    [rollUp, name],
  );

  // A person who chooses another connection wants its dashboard. A link from a roll-up keeps the roll-up.
  const [connection, setConnection] = useState(name);
  if (connection !== name) {
    setConnection(name);
    if (trip?.connection !== name) {
      setTrip(null);
      setRollUp(null);
      open(null);
    }
  }

  // The other screens forget their filters when the connection changes, so these are set after it has.
  const arrive = useEffectEvent(useArrival());
  const ended = trip?.connection === name ? trip : null;
  useEffect(() => {
    if (ended) arrive(ended.destination);
  }, [ended]);

  function enter(wanted: string | null): boolean {
    const other = all.find((one) => one !== current && one.name === wanted);
    if (other) switchTo(other, "dashboard");
    return other !== undefined;
  }
  const view: DashboardView = {
    scope,
    showScope: (next) => {
      setTrip(null);
      if (next.of === "workspace" && enter(next.connection)) return;
      setRollUp(next.of === "workspace" ? null : next);
      open(null);
      goTo("dashboard");
    },
    measure,
    setMeasure,
    opened,
    open,
    openRows: (filter) => open({ of: "objects", filter }),
    leadTo: (wanted, destination) => {
      // The Health screen shows one connection, and a roll-up's tables may be in any.
      if (destination.place === "health" && rollUp)
        return open({ of: "health", filter: { standing: "in_danger" } });
      enter(wanted);
      setTrip({ connection: wanted ?? name, destination });
    },
  };
  return <DashboardContext value={view}>{children}</DashboardContext>;
}
