import { type ReactNode, useRef, useState } from "react";
import { requiredContext } from "../components/context";
import type { TableRef } from "./tableRefs";

export type InspectorTab =
  "overview" | "health" | "schema" | "rows" | "timeline" | "files" | "tracking" | "maintenance";

export interface Subject {
  table: TableRef;
  tab: InspectorTab;
  /** New with each opening, so that even the same table comes to the top of a dialog that covers it. */
  opening: number;
}

interface InspectorView {
  /** What the inspector was opened on, or "asking" while a person names a table. */
  subject: Subject | "asking" | null;
  inspect: (table: TableRef, tab?: InspectorTab) => void;
  ask: () => void;
  close: () => void;
  /** Grows when the inspector closes, since it has stored the table's health. */
  revision: number;
}

const [InspectorContext, useInspector] = requiredContext<InspectorView>("useInspector");
export { useInspector };

export function InspectorProvider({ children }: { children: ReactNode }): ReactNode {
  const [subject, setSubject] = useState<InspectorView["subject"]>(null);
  const [revision, setRevision] = useState(0);
  const openings = useRef(0);
  const view: InspectorView = {
    subject,
    revision,
    inspect: (table, tab = "overview") => setSubject({ table, tab, opening: ++openings.current }),
    ask: () => setSubject("asking"),
    close: () => {
      setSubject(null);
      setRevision((last) => last + 1);
    },
  };
  return <InspectorContext value={view}>{children}</InspectorContext>;
}
