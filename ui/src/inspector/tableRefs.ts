/** How each screen's rows name a table to the inspector. Null stands for what is no table. */

import type {
  Connection,
  Inspection,
  InspectRequest,
  ObjectKind,
  Run,
  RunDetail,
  Securable,
  Task,
} from "../api/types";

export type TableRef = Pick<InspectRequest, "table" | "connection" | "workspace">;

/** `name` is the inventory's, such as `sales.orders`. */
export function hiveTable(connection: string, kind: ObjectKind | Securable, name: string): TableRef | null {
  return kind === "table" ? { connection, table: `hive_metastore.${name}` } : null;
}

export function taskTable({ fqn, site, upgrade }: Task): TableRef | null {
  if (upgrade && upgrade.kind !== "table") return null;
  return { table: fqn, connection: site?.connection ?? null };
}

/** By its workspace, since its connection may have been renamed since. Without its task, only a format tells a table. */
export function runTable({ fqn, workspace, kind, source_format }: Run, task?: Task): TableRef | null {
  const isTable = task ? taskTable(task) !== null : source_format !== null || kind === "register";
  return isTable ? { table: fqn, workspace } : null;
}

/** A table that has been inspected or checked. */
type Read = Pick<Inspection, "fqn" | "name" | "connection">;

/** A catalog server's table has a connection too, but is read from its folder, which is its `fqn`. */
export function isOnDatabricks({ fqn, connection }: Pick<Read, "fqn" | "connection">): boolean {
  return connection !== null && !/[/\\]/.test(fqn);
}

/** A catalog server's table goes by its name, since its entry is the truth about it. */
export function readTable(read: Read): TableRef {
  const { fqn, name, connection } = read;
  return { table: connection === null || isOnDatabricks(read) ? fqn : name, connection };
}

/** The entry that a run switched or created, while that stands. */
export function entryTable({ outcome, backup }: Run, { entry }: Task): TableRef | null {
  const stands = (outcome === "converted" || outcome === "registered") && backup !== "restored";
  return entry && stands ? { table: entry.name, connection: entry.connection } : null;
}

/** By its entry if that stands, unless the entry's connection has been renamed or removed since. */
export function detailTable({ run, task }: RunDetail, connections: readonly Connection[]): TableRef | null {
  const entry = entryTable(run, task);
  return connections.some(({ name }) => name === entry?.connection) ? entry : runTable(run, task);
}

/** `id` is such as `table:sales.orders`. Only a name in Unity Catalog has three parts. */
export function objectTable(connection: string, id: string | null, name: string): TableRef | null {
  if (!id?.startsWith("table:")) return null;
  return name.split(".").length === 3 ? { connection, table: name } : hiveTable(connection, "table", name);
}

/** Whether text that was typed for a command could be a table's path or name instead. */
export function looksLikeTable(text: string): boolean {
  return /[/\\]|\S[._]\S/.test(text);
}
