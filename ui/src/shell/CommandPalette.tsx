import type { ReactNode } from "react";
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

  function choose(command: Command): void {
    onClose();
    // Until the palette has gone, it keeps the focus that the command may want.
    setTimeout(command.run);
  }
  return (
    <ModalOverlay className="overlay top" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal palette">
        <Dialog className="dialog" aria-label="Commands">
          <Autocomplete filter={(label, typed) => filter.contains(label, typed)}>
            <TextField aria-label="Command" autoFocus>
              <Input placeholder="Type a command" spellCheck={false} />
            </TextField>
            <Menu className="menu" renderEmptyState={() => <p className="muted">No command matches.</p>}>
              {commands.map((command) => (
                <MenuEntry
                  key={command.label}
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
