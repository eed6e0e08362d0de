import { ArrowRightLeft, History, type LucideIcon, Plug } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { HistoryFilter } from "../api/types";
import { requiredContext } from "../components/context";
import type { Shortcut } from "./shortcuts";

export type ScreenName = "convert" | "history" | "connections";

export const SCREENS: { name: ScreenName; label: string; icon: LucideIcon; shortcut: Shortcut }[] = [
  { name: "convert", label: "Convert", icon: ArrowRightLeft, shortcut: { key: "1", command: true } },
  { name: "history", label: "History", icon: History, shortcut: { key: "2", command: true } },
  { name: "connections", label: "Connections", icon: Plug, shortcut: { key: "3", command: true } },
];

/** What History shows. It is kept here so that other screens can link to it, and leaving loses nothing. */
export interface HistoryView {
  filter: HistoryFilter;
  page: number;
  openRunId: string | null;
}

interface Navigation {
  screen: ScreenName;
  goTo: (screen: ScreenName) => void;
  historyView: HistoryView;
  /** Parts that are left out start afresh. */
  showHistory: (view: Partial<HistoryView>) => void;
}

const ALL_HISTORY: HistoryView = { filter: {}, page: 0, openRunId: null };

const [NavigationContext, useNavigation] = requiredContext<Navigation>("useNavigation");
export { useNavigation };

export function NavigationProvider({ children }: { children: ReactNode }): ReactNode {
  const [screen, goTo] = useState<ScreenName>("convert");
  const [historyView, setHistoryView] = useState(ALL_HISTORY);

  function showHistory(view: Partial<HistoryView>): void {
    setHistoryView({ ...ALL_HISTORY, ...view });
    goTo("history");
  }
  return <NavigationContext value={{ screen, goTo, historyView, showHistory }}>{children}</NavigationContext>;
}
