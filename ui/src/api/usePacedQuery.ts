import { useState } from "react";
import { type Query, useQuery } from "./useQuery";

/**
 * As `useQuery`, with one request at a time: of those that come up meanwhile, only the last is sent.
 * Typing or scrolling then cannot queue up work, and answers keep arriving however slow they are.
 */
export function usePacedQuery<T>(load: () => Promise<T>, revision = 0): Query<T> {
  const [asked, setAsked] = useState({ load, revision });
  const query = useQuery(asked.load, asked.revision);
  const overtaken = asked.load !== load || asked.revision !== revision;
  if (overtaken && !query.loading) setAsked({ load, revision });
  return query;
}
