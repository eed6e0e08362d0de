import { createContext, type ReactNode, useMemo } from "react";
import { inspectApi } from "../api/inspect";
import { useQuery } from "../api/useQuery";
import { type TermFinder, termFinder } from "./terms";

/** Every text reads as it is until the glossary has come. */
export const GlossaryContext = createContext<TermFinder | null>(null);

export function GlossaryProvider({ children }: { children: ReactNode }): ReactNode {
  const terms = useQuery(inspectApi.glossary).data;
  const finder = useMemo(() => (terms ? termFinder(terms) : null), [terms]);
  return <GlossaryContext value={finder}>{children}</GlossaryContext>;
}
