import { Cloud, Cylinder, Folder, Library, Lock, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Connection } from "../api/types";

const ICONS = { workspace: Cloud, catalog: Library, bucket: Cylinder, folder: Folder };

export function placeOf(connection: Connection | null): keyof typeof ICONS {
  if (connection?.catalog) return "catalog";
  return connection?.databricks ? "workspace" : connection?.bucket ? "bucket" : "folder";
}

export function iconOf(connection: Connection | null): LucideIcon {
  return ICONS[placeOf(connection)];
}

/** A folder, a bucket, a catalog or a workspace, in the connection's colour. */
export function ConnectionIcon({ connection }: { connection: Connection | null }): ReactNode {
  const Icon = ICONS[placeOf(connection)];
  return (
    <span className="connection-icon" data-colour={connection?.colour}>
      <Icon />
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
