import {
  Check,
  ChevronsUpDown,
  Cloud,
  Cylinder,
  FlaskConical,
  FolderOpen,
  Library,
  Plug,
} from "lucide-react";
import type { ReactNode } from "react";
import { Separator } from "react-aria-components";
import { Button } from "../components/Button";
import { DropDown, MenuEntry } from "../components/Menu";
import { useNavigation } from "../shell/NavigationProvider";
import { ConnectionIcon, iconOf } from "./ConnectionMarks";
import { useConnections } from "./ConnectionsProvider";
import { ADD_BUCKET, ADD_CATALOG, ADD_WORKSPACE } from "./formStarts";

export function ConnectionMenu(): ReactNode {
  const { all, current, switchTo, showDialog } = useConnections();
  const { goTo } = useNavigation();
  const trigger = (
    <Button aria-label={current ? `Connection: ${current.name}` : undefined}>
      <ConnectionIcon connection={current} />
      <span className="grow clip">{current?.name ?? "No connection"}</span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <DropDown trigger={trigger}>
      {all.map((connection) => (
        <MenuEntry
          key={connection.name}
          label={connection.name}
          icon={connection === current ? Check : iconOf(connection)}
          detail={connection.colour && <span className="swatch" data-colour={connection.colour} />}
          onAction={() => switchTo(connection)}
        />
      ))}
      {current && <Separator />}
      <MenuEntry label="Add a workspace…" icon={Cloud} onAction={() => showDialog(ADD_WORKSPACE)} />
      <MenuEntry label="Add a catalog…" icon={Library} onAction={() => showDialog(ADD_CATALOG)} />
      <MenuEntry label="Add a bucket…" icon={Cylinder} onAction={() => showDialog(ADD_BUCKET)} />
      <MenuEntry label="Open a folder…" icon={FolderOpen} onAction={() => showDialog({ kind: "folder" })} />
      <MenuEntry
        label="Create the sample…"
        icon={FlaskConical}
        onAction={() => showDialog({ kind: "sample" })}
      />
      <MenuEntry label="Manage connections" icon={Plug} onAction={() => goTo("connections")} />
    </DropDown>
  );
}
