import { type ReactNode, useState } from "react";
import { api } from "../api/commands";
import type { Connection } from "../api/types";
import { useQuery } from "../api/useQuery";
import { requiredContext } from "../components/context";
import { ProblemNotice } from "../components/Notices";
import { useAnnounce } from "../components/Toasts";
import { useNavigation } from "../shell/NavigationProvider";

type FolderDialogName = "open" | "sample";

interface Folders {
  /** Most recently opened first. */
  all: Connection[];
  current: Connection | null;
  open: (path: string) => Promise<void>;
  createSample: (path: string) => Promise<void>;
  switchTo: (folder: Connection) => void;
  forget: (folder: Connection) => void;
  dialog: FolderDialogName | null;
  showDialog: (dialog: FolderDialogName | null) => void;
}

const [FoldersContext, useFolders] = requiredContext<Folders>("useFolders");
export { useFolders };

/** Makes the app's first call, and so also shows why the service could not start. */
export function FoldersProvider({ children }: { children: ReactNode }): ReactNode {
  const { data: all, problem, reload } = useQuery(api.connections);
  const [dialog, showDialog] = useState<FolderDialogName | null>(null);
  const { goTo } = useNavigation();
  const announce = useAnnounce();

  if (problem) {
    return (
      <div className="centered">
        <ProblemNotice title="Lakeshift cannot open its history" problem={problem} onRetry={reload} />
      </div>
    );
  }
  if (!all) return null;

  function showOpened(): void {
    reload();
    showDialog(null);
    goTo("convert");
  }
  const open = (path: string): Promise<void> => api.openFolder(path).then(showOpened);
  const folders: Folders = {
    all,
    current: all[0] ?? null,
    open,
    createSample: (path) => api.createSample(path).then(showOpened),
    switchTo: (folder) => announce(open(folder.location).then(() => null)),
    forget: ({ name }) =>
      announce(
        api.forgetConnection(name).then(() => {
          reload();
          return `Forgot ${name}. Its tables and their history are untouched.`;
        }),
      ),
    dialog,
    showDialog,
  };
  return <FoldersContext value={folders}>{children}</FoldersContext>;
}
