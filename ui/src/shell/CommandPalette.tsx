import { ScanEye } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Autocomplete,
  Dialog,
  Input,
  Menu,
  Modal,
  ModalOverlay,
  TextField,
  useFilter,
} from "react-aria-components";
import { MenuEntry } from "../components/Menu";
import { useConnections } from "../connections/ConnectionsProvider";
import { useInspector } from "../inspector/InspectorProvider";
import { looksLikeTable } from "../inspector/tableRefs";
import { shortcutLabel } from "./shortcuts";
import type { Command } from "./useCommands";

export function CommandPalette({
  commands,
  onClose,
}: {
  commands: Command[];
  onClose: () => void;
}): ReactNode {
  const filter = useFilter({ sensitivity: "base" });
  const { inspect } = useInspector();
  const connection = useConnections().current?.name ?? null;
  const [typed, setTyped] = useState("");
  const table = typed.trim();
  const inspecting: Command[] = looksLikeTable(table)
    ? [{ label: `Inspect ${table}`, icon: ScanEye, run: () => inspect({ table, connection }) }]
    : [];

  function choose(command: Command): void {
    onClose();
    // Until the palette has gone, it keeps the focus that the command may want.
    setTimeout(command.run);
  }
  return (
    <ModalOverlay className="overlay top" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal palette">
        <Dialog className="dialog" aria-label="Commands">
          <Autocomplete
            inputValue={typed}
            onInputChange={setTyped}
            filter={(label) => filter.contains(label, table)}
          >
            <TextField aria-label="Command" autoFocus>
              <Input
                role="combobox"
                aria-expanded
                aria-haspopup="menu"
                placeholder="Type a command, or a table’s path or name"
                spellCheck={false}
              />
            </TextField>
            <Menu className="menu" renderEmptyState={() => <p className="muted">No command matches.</p>}>
              {[...commands, ...inspecting].map((command) => (
                <MenuEntry
                  key={inspecting.includes(command) ? "typed" : command.label}
                  label={command.label}
                  icon={command.icon}
                  detail={command.shortcut && <kbd>{shortcutLabel(command.shortcut)}</kbd>}
                  onAction={() => choose(command)}
                />
              ))}
            </Menu>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
