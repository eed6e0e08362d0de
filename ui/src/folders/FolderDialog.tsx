import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { shortenMiddle } from "../text/paths";
import { OpenFolderForm, SampleForm } from "./FolderForms";
import { useFolders } from "./FoldersProvider";

export function FolderDialog(): ReactNode {
  const { dialog, showDialog } = useFolders();
  if (!dialog) return null;
  return (
    <Dialog
      title={dialog === "open" ? "Open a folder" : "Create the sample"}
      onClose={() => showDialog(null)}
    >
      <div className="dialog-body stack">
        {dialog === "open" ? <OpenFolderForm /> : <SampleForm primary />}
        {dialog === "open" && <OpenedFolders />}
      </div>
    </Dialog>
  );
}

function OpenedFolders(): ReactNode {
  const { all, switchTo, forget } = useFolders();
  if (all.length === 0) return null;
  return (
    <section className="opened-folders">
      <h3 className="caption">Opened before</h3>
      {all.map((folder) => (
        <div key={folder.name} className="row">
          <Button variant="quiet" onPress={() => switchTo(folder)}>
            <strong className="clip">{folder.name}</strong>
            <code className="clip muted" title={folder.location}>
              {shortenMiddle(folder.location, 48)}
            </code>
          </Button>
          <Button variant="quiet" aria-label={`Forget ${folder.name}`} onPress={() => forget(folder)}>
            Forget
          </Button>
        </div>
      ))}
    </section>
  );
}
