/** Finds an inspected table among those that the wizard can pick. */

import { api } from "../api/commands";
import type { Connection, Inspection, Problem, TableSummary } from "../api/types";

export interface Found {
  connection: Connection;
  /** The schema that lists it, in a workspace. */
  schema: string | null;
  table: TableSummary;
}

class NotListed extends Error implements Problem {
  readonly code = "not_found";
  readonly next_step = "Check that it is still there, and pick it in Convert.";
}

/** The folder or bucket to work in: the current one if it holds the path, or else the innermost that does. */
export function connectionAround(
  path: string,
  all: readonly Connection[],
  current: Connection | null,
): Connection | undefined {
  const holders = all.filter(({ location, databricks }) => {
    const root = location.replace(/[/\\]$/, "");
    return !databricks && path.startsWith(root) && /^([/\\]|$)/.test(path.slice(root.length));
  });
  const [innermost] = holders.sort((a, b) => b.location.length - a.location.length);
  return holders.find((one) => one === current) ?? innermost;
}

/** A table in a folder that no connection lists becomes a connection of its own. */
export async function findTable(
  { fqn, connection: workspace }: Pick<Inspection, "fqn" | "connection">,
  all: readonly Connection[],
  current: Connection | null,
): Promise<Found> {
  async function within(name: string, schema: string | null): Promise<Found | undefined> {
    const { connection, tables } = await api.listTables(name, schema);
    const table = tables.find((one) => one.fqn === fqn);
    return table && { connection, schema, table };
  }
  const around = workspace === null ? connectionAround(fqn, all, current) : undefined;
  const found =
    workspace === null
      ? ((around && (await within(around.name, null))) ??
        (await within((await api.openFolder(fqn)).name, null)))
      : await within(workspace, fqn.slice(0, fqn.lastIndexOf(".")));
  if (!found) throw new NotListed(`${fqn} is not among its connection’s tables`);
  return found;
}
