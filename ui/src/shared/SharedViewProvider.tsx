import { type ReactNode, useState } from "react";
import type { SharedQuery } from "../api/types";
import { requiredContext } from "../components/context";
import { NOTHING, type Selection } from "../inventory/selection";
import { useNavigation } from "../shell/NavigationProvider";

const ALL_SHARED: SharedQuery = { search: "", kind: null, is_resolved: null, connection: null };

interface View {
  query: SharedQuery;
  selection: Selection;
  /** The row whose tables are shown side by side. */
  active: number;
}

interface SharedView extends View {
  change: (parts: Partial<Omit<View, "query">>) => void;
  narrow: (parts: Partial<SharedQuery>) => void;
  /** Goes to the screen with this search and these filters, and no others. */
  showOnly: (parts: Partial<SharedQuery>) => void;
}

const BLANK: View = { query: ALL_SHARED, selection: NOTHING, active: 0 };

const [SharedViewContext, useSharedView] = requiredContext<SharedView>("useSharedView");
export { useSharedView };

/** Lives above the screens, so that they can link to an exception, and following a link loses nothing. */
export function SharedViewProvider({ children }: { children: ReactNode }): ReactNode {
  const { goTo } = useNavigation();
  const [view, setView] = useState(BLANK);
  const shared: SharedView = {
    ...view,
    change: (parts) => setView((last) => ({ ...last, ...parts })),
    narrow: (parts) =>
      setView(({ query, selection }) => ({
        query: { ...query, ...parts },
        // "Every match" must not come to mean other exceptions than it did when it was chosen.
        selection: selection.allMatches ? NOTHING : selection,
        active: 0,
      })),
    showOnly: (parts) => {
      setView({ ...BLANK, query: { ...ALL_SHARED, ...parts } });
      goTo("shared");
    },
  };
  return <SharedViewContext value={shared}>{children}</SharedViewContext>;
}

export function isNarrowed({ search, kind, is_resolved, connection }: SharedQuery): boolean {
  return search.trim() !== "" || kind !== null || is_resolved !== null || connection !== null;
}
