import { useMemo } from "react";
import { api } from "../api/commands";
import type { Connection, TableSummary } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { hasNamespaces } from "../connections/catalogs";

/** A folder's tables, or those of a schema. Another place's answer is never passed off as this one's. */
export function useListing(
  connection: Connection | null,
  schema: string | null,
  revision: number,
): Query<TableSummary[]> {
  const place = JSON.stringify([connection?.name, connection?.location, schema]);
  const load = useMemo(() => {
    if (!connection || (hasNamespaces(connection) && schema === null)) return null;
    return async () => ({ place, tables: (await api.listTables(connection.name, schema)).tables });
  }, [connection, schema, place]);
  const listed = useQuery(load, revision);
  return { ...listed, data: listed.data?.place === place ? listed.data.tables : undefined };
}
