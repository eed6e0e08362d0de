import { Command } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import { Button } from "../components/Button";
import { ConnectionMenu } from "../connections/ConnectionMenu";
import { useConnections } from "../connections/ConnectionsProvider";
import { useNavigation } from "./NavigationProvider";
import { isOffered, SCREENS } from "./screens";
import { type Shortcut, shortcutLabel } from "./shortcuts";
import { THEMES, useTheme } from "./ThemeProvider";

export const PALETTE_SHORTCUT: Shortcut = { key: "k", command: true };

export function Sidebar({ onOpenPalette }: { onOpenPalette: () => void }): ReactNode {
  const { screen, goTo } = useNavigation();
  const connection = useConnections().current;
  const [current, setTheme] = useTheme();
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src={logo} alt="" />
        Lakeshift
      </div>
      <ConnectionMenu />
      <nav aria-label="Screens">
        {SCREENS.map(({ name, label, icon, heading }) => (
          <Fragment key={name}>
            {heading && <h2 className="caption">{heading}</h2>}
            <Button
              variant="quiet"
              icon={icon}
              aria-current={name === screen ? "page" : undefined}
              isDisabled={name !== screen && !isOffered(name, connection)}
              onPress={() => goTo(name)}
            >
              {label}
            </Button>
          </Fragment>
        ))}
      </nav>
      <Button variant="quiet" icon={Command} onPress={onOpenPalette}>
        <span className="grow">Commands</span>
        <kbd>{shortcutLabel(PALETTE_SHORTCUT)}</kbd>
      </Button>
      <div className="segments" role="group" aria-label="Theme">
        {THEMES.map(({ theme, label, icon: Icon }) => (
          <button
            key={theme}
            title={label}
            aria-label={label}
            aria-pressed={theme === current}
            onClick={() => setTheme(theme)}
          >
            <Icon />
          </button>
        ))}
      </div>
    </aside>
  );
}
