import { useMemo, useState } from "react";
import { inspectApi } from "../api/inspect";
import type { Inspection, InspectRequest, RowSample } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";

export interface Sample extends Query<RowSample> {
  /** Null until a person asks for rows. */
  limit: number | null;
  ask: (limit: number) => void;
}

/** The rows of the version in view. Each version's are read only when they are asked for. */
export function useSample(request: InspectRequest, { format, state }: Inspection): Sample {
  const key = JSON.stringify([format, state.version, request.iceberg_metadata]);
  const [asked, setAsked] = useState<{ key: string; request: InspectRequest; limit: number } | null>(null);
  if (asked && asked.key !== key) setAsked(null);
  const query = useQuery(
    useMemo(() => asked && (() => inspectApi.sampleRows(asked.request, asked.limit)), [asked]),
  );
  return {
    ...query,
    limit: asked?.limit ?? null,
    ask: (limit) => setAsked({ key, limit, request: { ...request, measure: false } }),
  };
}
