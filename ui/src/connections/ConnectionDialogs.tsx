import type { ReactNode } from "react";
import type { Connection } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Footer } from "../components/Layout";
import { ProblemNotice } from "../components/Notices";
import { ConnectionForm } from "./ConnectionForm";
import { placeOf } from "./ConnectionMarks";
import { useConnections } from "./ConnectionsProvider";
import { OpenFolderForm, SampleForm } from "./FolderForms";
import { ProfileList } from "./ProfileList";

export function ConnectionDialogs(): ReactNode {
  const { dialog, showDialog } = useConnections();
  if (!dialog) return null;
  const close = (): void => showDialog(null);
  const framed = (title: string, content: ReactNode): ReactNode => (
    <Dialog key={dialog.kind} title={title} onClose={close}>
      {content}
    </Dialog>
  );
  const body = (content: ReactNode): ReactNode => <div className="dialog-body stack">{content}</div>;

  switch (dialog.kind) {
    case "folder":
      return framed("Open a folder", body(<OpenFolderForm />));
    case "sample":
      return framed("Create the sample", body(<SampleForm primary />));
    case "import":
      return framed("Import a profile", body(<ProfileList />));
    case "form": {
      const { replaces, connection } = dialog.start;
      return framed(
        replaces ? `Edit ${replaces}` : `Add a ${placeOf(connection)}`,
        <ConnectionForm start={dialog.start} onClose={close} />,
      );
    }
    case "remove":
      return framed(
        `Remove ${dialog.connection.name}?`,
        <Removal connection={dialog.connection} onClose={close} />,
      );
  }
}

function Removal({ connection, onClose }: { connection: Connection; onClose: () => void }): ReactNode {
  const { remove } = useConnections();
  const { databricks, bucket, catalog } = connection;
  const hasSecret = databricks !== null || bucket?.has_keys || catalog?.token === "keyring";
  const { busy, problem, perform } = useAction();
  return (
    <>
      <div className="dialog-body stack">
        <p>
          Lakeshift forgets this {placeOf(connection)}
          {hasSecret && " and any secret it kept for it"}. Its tables and their history stay as they are.
        </p>
        {problem && <ProblemNotice problem={problem} />}
      </div>
      <Footer>
        <Button onPress={onClose}>Cancel</Button>
        <Button
          variant="danger"
          isPending={busy}
          onPress={() => perform(() => remove(connection).then(onClose))}
        >
          Remove
        </Button>
      </Footer>
    </>
  );
}
