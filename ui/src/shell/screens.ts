import {
  ArrowRightLeft,
  Boxes,
  CircleArrowUp,
  Combine,
  HardDrive,
  HeartPulse,
  History,
  LayoutDashboard,
  type LucideIcon,
  Network,
  Plug,
  Route,
} from "lucide-react";
import type { Connection } from "../api/types";
import { isUnity } from "../connections/catalogs";
import type { Shortcut } from "./shortcuts";

export type ScreenName =
  | "dashboard"
  | "inventory"
  | "mapping"
  | "locations"
  | "upgrade"
  | "workspaces"
  | "shared"
  | "convert"
  | "health"
  | "history"
  | "connections";

interface ScreenEntry {
  name: ScreenName;
  label: string;
  icon: LucideIcon;
  shortcut?: Shortcut;
  /** The heading of the group that it begins in the sidebar. */
  heading?: string;
}

const ENTRIES: Omit<ScreenEntry, "shortcut">[] = [
  { name: "dashboard", label: "Dashboard", icon: LayoutDashboard },
  { name: "inventory", label: "Inventory", icon: Boxes, heading: "Hive to Unity Catalog" },
  { name: "mapping", label: "Mapping", icon: Route },
  { name: "locations", label: "Locations", icon: HardDrive },
  { name: "upgrade", label: "Upgrade", icon: CircleArrowUp },
  { name: "workspaces", label: "Workspaces", icon: Network, heading: "Account" },
  { name: "shared", label: "Shared tables", icon: Combine },
  { name: "convert", label: "Convert", icon: ArrowRightLeft, heading: "Table formats" },
  { name: "health", label: "Health", icon: HeartPulse },
  { name: "history", label: "History", icon: History, heading: "General" },
  { name: "connections", label: "Connections", icon: Plug },
];

const NUMBERED = ENTRIES.filter(({ name }) => name !== "health");

/** The keys run along the keyboard, so the tenth is 0 and there is no eleventh. */
export const SCREENS: ScreenEntry[] = ENTRIES.map((entry) => {
  const position = NUMBERED.indexOf(entry) + 1;
  return position > 0 ? { ...entry, shortcut: { key: String(position % 10), command: true } } : entry;
});

export const UPGRADE_SCREENS: ScreenName[] = ["inventory", "mapping", "locations", "upgrade"];

/** A Unity Catalog server is only an upgrade's target, and no catalog server has external locations. */
export function isOffered(screen: ScreenName, connection: Connection | null): boolean {
  if (isUnity(connection)) return screen !== "dashboard" && !UPGRADE_SCREENS.includes(screen);
  return screen !== "locations" || !connection?.catalog;
}

/** The screens that work on the current connection. */
export const WORK_SCREENS: ScreenName[] = ["dashboard", ...UPGRADE_SCREENS, "convert", "health"];
