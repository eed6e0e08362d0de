import { type ReactNode, useState } from "react";
import { useQuery } from "../api/useQuery";
import { isUnity } from "../connections/catalogs";
import { ConvertScreen } from "../convert/ConvertScreen";
import { ConnectionDialogs } from "../connections/ConnectionDialogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { ConnectionsScreen } from "../connections/ConnectionsScreen";
import { CrawlDialog } from "../crawl/CrawlDialog";
import { useDashboardView } from "../dashboard/DashboardProvider";
import { DashboardScreen } from "../dashboard/DashboardScreen";
import { HealthScreen } from "../health/HealthScreen";
import { HistoryScreen } from "../history/HistoryScreen";
import { InspectorHost } from "../inspector/InspectorHost";
import { InventoryScreen } from "../inventory/InventoryScreen";
import { InterruptionOffer } from "../lifecycle/InterruptionOffer";
import { resumableRuns } from "../lifecycle/interruptions";
import { LocationsScreen } from "../locations/LocationsScreen";
import { MappingScreen } from "../mapping/MappingScreen";
import { FollowUpDialog } from "../operations/FollowUpDialog";
import { useOperations } from "../operations/OperationsProvider";
import { SharedScreen } from "../shared/SharedScreen";
import { UpgradeScreen } from "../upgrade/UpgradeScreen";
import { WelcomeScreen } from "../welcome/WelcomeScreen";
import { WorkspacesScreen } from "../workspaces/WorkspacesScreen";
import { CommandPalette } from "./CommandPalette";
import { useNavigation } from "./NavigationProvider";
import { NotOffered } from "./NotOffered";
import { isOffered } from "./screens";
import { matches, useKeys, useShortcut } from "./shortcuts";
import { PALETTE_SHORTCUT, Sidebar } from "./Sidebar";
import { StatusBar } from "./StatusBar";
import { useCommands } from "./useCommands";
import { useFocusRescue } from "./useFocusRescue";

export function Shell(): ReactNode {
  const commands = useCommands();
  const resumable = useQuery(resumableRuns, useOperations().revision).data;
  const [paletteOpen, setPaletteOpen] = useState(false);

  useFocusRescue();
  useShortcut(PALETTE_SHORTCUT, () => setPaletteOpen(true));
  useKeys((event) => {
    const command = commands.find(({ shortcut }) => shortcut && matches(event, shortcut));
    if (!command) return;
    event.preventDefault();
    command.run();
  });

  return (
    <div className="shell" onContextMenu={(event) => isText(event.target) || event.preventDefault()}>
      <Sidebar onOpenPalette={() => setPaletteOpen(true)} />
      <main>
        <CurrentScreen />
      </main>
      <StatusBar resumable={resumable?.length ?? 0} />
      <ConnectionDialogs />
      <CrawlDialog />
      <FollowUpDialog />
      <InspectorHost />
      {resumable && <InterruptionOffer runs={resumable} />}
      {paletteOpen && <CommandPalette commands={commands} onClose={() => setPaletteOpen(false)} />}
    </div>
  );
}

function CurrentScreen(): ReactNode {
  const { screen, mappingSearch } = useNavigation();
  const { current } = useConnections();
  const { scope } = useDashboardView();
  if (screen === "convert") return <ConvertScreen />;
  if (screen === "history") return <HistoryScreen />;
  if (screen === "connections") return <ConnectionsScreen />;
  if (screen === "workspaces") return <WorkspacesScreen />;
  if (screen === "shared") return <SharedScreen />;
  if (!current) return <WelcomeScreen />;
  const isRollUp = screen === "dashboard" && scope.of !== "workspace";
  if (isUnity(current) && !isOffered(screen, current) && !isRollUp)
    return <NotOffered connection={current} />;
  if (screen === "dashboard") return <DashboardScreen connection={current} />;
  if (screen === "health") return <HealthScreen key={current.name} connection={current} />;
  if (screen === "mapping") return <MappingScreen search={mappingSearch} />;
  if (screen === "upgrade") return <UpgradeScreen key={current.name} connection={current} />;
  return screen === "inventory" ? (
    <InventoryScreen key={current.name} connection={current} />
  ) : (
    <LocationsScreen key={current.name} connection={current} />
  );
}

/** Away from text, the web view's own menu offers only Reload, which would lose sight of a run. */
function isText(target: EventTarget): boolean {
  return target instanceof HTMLInputElement || Boolean(getSelection()?.toString());
}
