import { Cloud, Folder, Lock, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Connection } from "../api/types";

export function iconOf(connection: Connection | null): LucideIcon {
  return connection?.databricks ? Cloud : Folder;
}

/** A folder or a workspace, in the connection's colour. */
export function ConnectionIcon({ connection }: { connection: Connection | null }): ReactNode {
  return (
    <span className="connection-icon" data-colour={connection?.colour}>
      {connection?.databricks ? <Cloud /> : <Folder />}
    </span>
  );
}

export function ReadOnlyMark({ connection }: { connection: Connection }): ReactNode {
  if (!connection.read_only) return null;
  return (
    <span className="status muted">
      <Lock /> Read-only
    </span>
  );
}
