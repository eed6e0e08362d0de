import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Menu, MenuItem, MenuTrigger, Popover } from "react-aria-components";

export function DropDown({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <MenuTrigger>
      {trigger}
      <Popover className="popover" offset={4}>
        <Menu className="menu">{children}</Menu>
      </Popover>
    </MenuTrigger>
  );
}

interface MenuEntryProps {
  label: string;
  icon: LucideIcon;
  /** Shown at the end of the line. */
  detail?: ReactNode;
  onAction: () => void;
}

export function MenuEntry({ label, icon: Icon, detail, onAction }: MenuEntryProps): ReactNode {
  return (
    <MenuItem className="menu-item" textValue={label} onAction={onAction}>
      <Icon />
      <span className="grow clip">{label}</span>
      {detail}
    </MenuItem>
  );
}
