import {
  CircleArrowUp,
  Cloud,
  Cylinder,
  FileInput,
  FlaskConical,
  FolderInput,
  FolderOpen,
  HeartPulse,
  Import,
  Library,
  Link2,
  type LucideIcon,
  ScanEye,
  ScanSearch,
  ScrollText,
  Search,
  ShieldCheck,
  Trash2,
  Undo2,
} from "lucide-react";
import { focusSearch } from "../components/Fields";
import { useAnnounce } from "../components/Toasts";
import { useWizard } from "../convert/WizardProvider";
import { iconOf } from "../connections/ConnectionMarks";
import { ADD_BUCKET, ADD_CATALOG, ADD_WORKSPACE } from "../connections/formStarts";
import { useConnections } from "../connections/ConnectionsProvider";
import { useCrawls } from "../crawl/CrawlProvider";
import { useDashboardCommands } from "../dashboard/useDashboardCommands";
import { useHealth } from "../health/HealthProvider";
import { useInspector } from "../inspector/InspectorProvider";
import { exportLog } from "../lifecycle/exportLog";
import {
  CLEAN_UP_ALL,
  moveIn,
  revertOf,
  useOperations,
  verificationOf,
} from "../operations/OperationsProvider";
import { useUpgrade } from "../upgrade/UpgradeProvider";
import { useNavigation } from "./NavigationProvider";
import { isOffered, SCREENS } from "./screens";
import type { Shortcut } from "./shortcuts";
import { THEMES, useTheme } from "./ThemeProvider";

export interface Command {
  label: string;
  icon: LucideIcon;
  shortcut?: Shortcut;
  run: () => void;
}

/** What the palette lists and the shortcuts reach: only commands that would do something now. */
export function useCommands(): Command[] {
  const { screen, goTo } = useNavigation();
  const { all, current, switchTo, showDialog } = useConnections();
  const wizard = useWizard();
  const upgrade = useUpgrade();
  const { openFollowUp } = useOperations();
  const { workOf, showOptions } = useCrawls();
  const { ask } = useInspector();
  const health = useHealth();
  const announce = useAnnounce();
  const [, setTheme] = useTheme();
  const dashboardCommands = useDashboardCommands();
  const source = isOffered("upgrade", current) ? current : null;
  const searchable =
    screen === "history" ||
    (current !== null &&
      (screen === "inventory" ||
        screen === "mapping" ||
        screen === "health" ||
        (screen === "upgrade" && upgrade.stage !== "check") ||
        (screen === "convert" && wizard.stage === "pick")));

  const commands: (Command | false)[] = [
    ...SCREENS.filter(({ name }) => isOffered(name, current)).map(({ name, label, icon, shortcut }) => ({
      icon,
      shortcut,
      label: `Go to ${label}`,
      run: () => goTo(name),
    })),
    searchable && { label: "Find", icon: Search, shortcut: { key: "f", command: true }, run: focusSearch },
    ...dashboardCommands,
    { label: "Inspect a table…", icon: ScanEye, run: ask },
    current !== null &&
      !health.running && {
        label: "Scan the tables’ health",
        icon: HeartPulse,
        run: () => {
          health.showOnly({});
          health.scan(current.name, null);
        },
      },
    source !== null &&
      !workOf(source.name).crawl && {
        label: "Crawl the metastore…",
        icon: ScanSearch,
        run: () => showOptions(true),
      },
    ...(source
      ? [
          { label: "Upgrade to Unity Catalog…", icon: CircleArrowUp, run: () => upgrade.show("select") },
          {
            label: "Verify the upgrade…",
            icon: ShieldCheck,
            run: () => openFollowUp(verificationOf(source.name)),
          },
          { label: "Revert the upgrade…", icon: Undo2, run: () => openFollowUp(revertOf(source.name)) },
          {
            label: "Move tables and views…",
            icon: FolderInput,
            run: () => openFollowUp(moveIn(source.name, false)),
          },
          { label: "Create aliases…", icon: Link2, run: () => openFollowUp(moveIn(source.name, true)) },
        ]
      : []),
    {
      label: "Open a folder…",
      icon: FolderOpen,
      shortcut: { key: "o", command: true },
      run: () => showDialog({ kind: "folder" }),
    },
    { label: "Add a workspace…", icon: Cloud, run: () => showDialog(ADD_WORKSPACE) },
    { label: "Add a catalog…", icon: Library, run: () => showDialog(ADD_CATALOG) },
    { label: "Add a bucket…", icon: Cylinder, run: () => showDialog(ADD_BUCKET) },
    { label: "Import a profile…", icon: Import, run: () => showDialog({ kind: "import" }) },
    ...all
      .filter((connection) => connection !== current)
      .map((connection) => ({
        label: `Switch to ${connection.name}`,
        icon: iconOf(connection),
        run: () => switchTo(connection),
      })),
    { label: "Create the sample…", icon: FlaskConical, run: () => showDialog({ kind: "sample" }) },
    wizard.stage !== "run" && { label: "Open a saved plan…", icon: FileInput, run: wizard.openSavedPlan },
    { label: "Clean up all backups…", icon: Trash2, run: () => openFollowUp(CLEAN_UP_ALL) },
    { label: "Export the log for a bug report…", icon: ScrollText, run: () => announce(exportLog()) },
    ...THEMES.map(({ theme, label, icon }) => ({ label, icon, run: () => setTheme(theme) })),
  ];
  return commands.filter((command) => command !== false);
}
