import { useCallback } from "react";
import { api } from "../api/commands";
import type { Operation } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { useOperations } from "./OperationsProvider";

/** A later run, such as an undo or a retry, changes what can be done with a finished operation's runs. */
export function useLatest(finished: Operation): Query<Operation> & { data: Operation } {
  const { operation_id } = finished;
  const latest = useQuery(
    useCallback(() => api.operation(operation_id), [operation_id]),
    useOperations().revision,
  );
  return { ...latest, data: latest.data ?? finished };
}
