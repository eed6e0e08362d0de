/** Finds an inspected table among those that the wizard can pick. */

import { api } from "../api/commands";
import type { Connection, Inspection, Problem, TableSummary } from "../api/types";
import { hasNamespaces } from "../connections/catalogs";
import { readTable } from "../inspector/tableRefs";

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

const parentOf = (dotted: string): string => dotted.slice(0, dotted.lastIndexOf("."));

/** A table in a folder that no connection lists becomes a connection of its own. */
export async function findTable(
  inspection: Pick<Inspection, "fqn" | "name" | "connection">,
  all: readonly Connection[],
  current: Connection | null,
): Promise<Found> {
  // Only a conversion by name switches a catalog's entry.
  const { table: wanted, connection: catalog } = readTable(inspection);
  async function within(name: string, schema: string | null): Promise<Found | undefined> {
    const { connection, tables } = await api.listTables(name, schema);
    const table = tables.find((one) => one.fqn === wanted || (schema !== null && one.name === wanted));
    return table && { connection, schema: schema && parentOf(table.fqn), table };
  }
  const around = catalog ? undefined : connectionAround(wanted, all, current);
  const found = catalog
    ? await within(catalog, parentOf(wanted))
    : ((around && (await within(around.name, null))) ??
      (await within((await api.openFolder(wanted)).name, null)));
  if (!found) throw new NotListed(`${wanted} is not among its connection’s tables`);
  return found;
}
