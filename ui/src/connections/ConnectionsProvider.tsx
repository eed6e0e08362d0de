import { type ReactNode, useEffect, useState } from "react";
import { api } from "../api/commands";
import type { Connection, ConnectionDraft } from "../api/types";
import { useQuery } from "../api/useQuery";
import { requiredContext } from "../components/context";
import { ProblemNotice } from "../components/Notices";
import { useAnnounce } from "../components/Toasts";
import { useNavigation } from "../shell/NavigationProvider";
import { isOffered, type ScreenName } from "../shell/screens";
import { hasNamespaces } from "./catalogs";
import { type DeepTests, useDeepTests } from "./useDeepTests";

/** A draft as a form begins it. The secret is never part of any state. */
export type FormStart = Omit<ConnectionDraft, "secret">;

export type ConnectionDialog =
  | { kind: "folder" | "sample" | "import" }
  | { kind: "form"; start: FormStart }
  | { kind: "remove"; connection: Connection };

interface Connections {
  /** By name. */
  all: Connection[];
  /** The one that Dashboard, Inventory, Mapping, Locations, Upgrade and Convert work on. */
  current: Connection | null;
  /** The one that the Connections screen shows. */
  shown: Connection | null;
  show: (connection: Connection) => void;
  /** Without a screen, the work that was under way goes on in that connection. */
  switchTo: (connection: Connection, screen?: ScreenName) => void;
  openFolder: (path: string) => Promise<void>;
  /** The second workspace shares some of the first one's tables. */
  createSample: (path: string, withSecond: boolean) => Promise<void>;
  save: (draft: ConnectionDraft) => Promise<void>;
  /** Saves a change that needs no secret. */
  amend: (connection: Connection) => Promise<void>;
  remove: (connection: Connection) => Promise<void>;
  /** Reads them again, and so also whatever was read through them. */
  refresh: () => Promise<void>;
  /** Grows each time that they are read. */
  revision: number;
  deepTests: DeepTests;
  dialog: ConnectionDialog | null;
  showDialog: (dialog: ConnectionDialog | null) => void;
}

const STORAGE_KEY = "connection";

const [ConnectionsContext, useConnections] = requiredContext<Connections>("useConnections");
export { useConnections };

/** Makes the app's first call, and so also shows why the service could not start. */
export function ConnectionsProvider({ children }: { children: ReactNode }): ReactNode {
  const { data: first, problem, reload } = useQuery(api.connections);
  if (problem) {
    return (
      <div className="centered">
        <ProblemNotice title="Lakeshift cannot open its history" problem={problem} onRetry={reload} />
      </div>
    );
  }
  return first && <Loaded first={first}>{children}</Loaded>;
}

function Loaded({ first, children }: { first: Connection[]; children: ReactNode }): ReactNode {
  const [{ byRecency, revision }, setRead] = useState({ byRecency: first, revision: 0 });
  const setByRecency = (byRecency: Connection[]): void =>
    setRead((last) => ({ byRecency, revision: last.revision + 1 }));
  const [currentName, setCurrentName] = useState(() => localStorage.getItem(STORAGE_KEY));
  const [shownName, setShownName] = useState<string | null>(null);
  const [dialog, showDialog] = useState<ConnectionDialog | null>(null);
  const { goTo, workScreen } = useNavigation();
  const announce = useAnnounce();
  const refresh = (): Promise<void> => api.connections().then(setByRecency);
  // A deep test may change the connection's settings.
  const deepTests = useDeepTests(refresh);

  const named = (name: string | null): Connection | undefined => byRecency.find((one) => one.name === name);
  const current = named(currentName) ?? byRecency[0] ?? null;
  // Held by name, because saving another connection makes that one the most recent.
  if (current && current.name !== currentName) setCurrentName(current.name);
  useEffect(() => localStorage.setItem(STORAGE_KEY, currentName ?? ""), [currentName]);

  function workIn({ name }: Connection, screen: ScreenName): void {
    setCurrentName(name);
    showDialog(null);
    goTo(screen);
  }
  async function enter(opening: Promise<Connection>, screen: ScreenName): Promise<void> {
    const folder = await opening;
    setByRecency(await api.connections());
    workIn(folder, screen);
  }
  async function save(draft: ConnectionDraft): Promise<void> {
    const { name } = await api.saveConnection(draft);
    setByRecency(await api.connections());
    setCurrentName((last) => (last === draft.replaces ? name : last));
    setShownName(name);
  }

  const connections: Connections = {
    all: [...byRecency].sort((a, b) => a.name.localeCompare(b.name)),
    current,
    shown: named(shownName) ?? current,
    show: ({ name }) => setShownName(name),
    // Tables are named after the folder that was opened last.
    switchTo: (connection, screen = isOffered(workScreen, connection) ? workScreen : "convert") =>
      hasNamespaces(connection)
        ? workIn(connection, screen)
        : announce(enter(api.openFolder(connection.location), screen).then(() => null)),
    openFolder: (path) => enter(api.openFolder(path), "convert"),
    createSample: (path, withSecond) =>
      enter(
        withSecond ? api.addSecondSample(path).then(() => api.openFolder(path)) : api.createSample(path),
        "dashboard",
      ),
    save,
    amend: (connection) => save({ connection, replaces: connection.name, secret: null, profile: null }),
    remove: ({ name }) => api.forgetConnection(name).then(refresh),
    refresh,
    revision,
    deepTests,
    dialog,
    showDialog,
  };
  return <ConnectionsContext value={connections}>{children}</ConnectionsContext>;
}
