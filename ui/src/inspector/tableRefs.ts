/** How each screen's rows name a table to the inspector. Null stands for what is no table. */

import type { InspectRequest, ObjectKind, Run, Securable, Task } from "../api/types";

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
export function runTable({ fqn, workspace, source_format }: Run, task?: Task): TableRef | null {
  const isTable = task ? taskTable(task) !== null : source_format !== null;
  return isTable ? { table: fqn, workspace } : null;
}

/** Whether text that was typed for a command could be a table's path or name instead. */
export function looksLikeTable(text: string): boolean {
  return /[/\\]|\S[._]\S/.test(text);
}
