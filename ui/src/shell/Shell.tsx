import { type ReactNode, useState } from "react";
import { ConvertScreen } from "../convert/ConvertScreen";
import { ConnectionDialogs } from "../connections/ConnectionDialogs";
import { ConnectionsScreen } from "../connections/ConnectionsScreen";
import { HistoryScreen } from "../history/HistoryScreen";
import { FollowUpDialog } from "../operations/FollowUpDialog";
import { CommandPalette } from "./CommandPalette";
import { useNavigation } from "./NavigationProvider";
import { matches, useKeys, useShortcut } from "./shortcuts";
import { PALETTE_SHORTCUT, Sidebar } from "./Sidebar";
import { StatusBar } from "./StatusBar";
import { useCommands } from "./useCommands";
import { useFocusRescue } from "./useFocusRescue";

export function Shell(): ReactNode {
  const { screen } = useNavigation();
  const commands = useCommands();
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
        {screen === "convert" && <ConvertScreen />}
        {screen === "history" && <HistoryScreen />}
        {screen === "connections" && <ConnectionsScreen />}
      </main>
      <StatusBar />
      <ConnectionDialogs />
      <FollowUpDialog />
      {paletteOpen && <CommandPalette commands={commands} onClose={() => setPaletteOpen(false)} />}
    </div>
  );
}

/** Away from text, the web view's own menu offers only Reload, which would lose sight of a run. */
function isText(target: EventTarget): boolean {
  return target instanceof HTMLInputElement || Boolean(getSelection()?.toString());
}
