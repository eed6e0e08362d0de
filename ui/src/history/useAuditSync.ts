import { useMemo, useState } from "react";
import { api } from "../api/commands";
import type { HistorySync } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { useConnections } from "../connections/ConnectionsProvider";

/**
 * Exchanges rows with the audit tables; null if no connection has any.
 * Only `reload`, which a person asks for, may start a warehouse.
 */
export function useAuditSync(onSynced: () => void): Query<HistorySync> | null {
  const isAudited = useConnections().all.some((connection) => connection.databricks?.audit_catalog);
  const [requests, setRequests] = useState(0);
  const sync = useQuery(
    useMemo(
      () => (isAudited ? () => api.syncHistory(requests > 0).finally(onSynced) : null),
      [isAudited, requests, onSynced],
    ),
  );
  return isAudited ? { ...sync, reload: () => setRequests((last) => last + 1) } : null;
}
