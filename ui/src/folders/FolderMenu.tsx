import { Check, ChevronsUpDown, FlaskConical, Folder, FolderOpen, FolderX } from "lucide-react";
import type { ReactNode } from "react";
import { Separator } from "react-aria-components";
import { Button } from "../components/Button";
import { DropDown, MenuEntry } from "../components/Menu";
import { useFolders } from "./FoldersProvider";

export function FolderMenu(): ReactNode {
  const { all, current, switchTo, forget, showDialog } = useFolders();
  const name = current?.name ?? "No folder";
  const trigger = (
    <Button icon={Folder} aria-label={`Folder: ${name}`}>
      <span className="grow clip">{name}</span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <DropDown trigger={trigger}>
      {all.map((folder) => (
        <MenuEntry
          key={folder.name}
          label={folder.name}
          icon={folder === current ? Check : Folder}
          onAction={() => switchTo(folder)}
        />
      ))}
      {current && <Separator />}
      <MenuEntry label="Open a folder…" icon={FolderOpen} onAction={() => showDialog("open")} />
      <MenuEntry label="Create the sample…" icon={FlaskConical} onAction={() => showDialog("sample")} />
      {current && <MenuEntry label={`Forget ${name}`} icon={FolderX} onAction={() => forget(current)} />}
    </DropDown>
  );
}
