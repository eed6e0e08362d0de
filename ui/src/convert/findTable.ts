/** Finds an inspected table among those that the wizard can pick. */

import { api } from "../api/commands";
import type { Connection, Inspection, Problem, TableSummary } from "../api/types";
import { hasNamespaces } from "../connections/catalogs";
import type { TableRef } from "../inspector/tableRefs";

export interface Found {
  connection: Connection;
  /** The schema that lists it, in a workspace or a catalog. */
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
  const holders = all.filter((one) => {
    const root = one.location.replace(/[/\\]$/, "");
    return !hasNamespaces(one) && path.startsWith(root) && /^([/\\]|$)/.test(path.slice(root.length));
  });
  const [innermost] = holders.sort((a, b) => b.location.length - a.location.length);
  return holders.find((one) => one === current) ?? innermost;
}

/** The catalog server that a table was asked for in by name, if it was. */
export function catalogOf(ref: TableRef, all: readonly Connection[]): Connection | undefined {
  if (/[/\\]/.test(ref.table)) return undefined;
  return all.find((one) => one.catalog && (one.name === ref.connection || one.location === ref.workspace));
}

/** An inspection gives such a table's folder, but only a conversion by name switches its entry. */
export async function findByName(name: string, catalog: Connection): Promise<Found> {
  const parentOf = (dotted: string): string => dotted.slice(0, dotted.lastIndexOf("."));
  const { connection, tables } = await api.listTables(catalog.name, parentOf(name));
  const table = tables.find((one) => one.name === name);
  if (!table) throw new NotListed(`${name} is not among its connection’s tables`);
  return { connection, schema: parentOf(table.fqn), table };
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
