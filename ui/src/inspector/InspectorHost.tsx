import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { useConnections } from "../connections/ConnectionsProvider";
import { PathForm } from "../connections/FolderForms";
import { useShortcut } from "../shell/shortcuts";
import { DropTarget } from "./DropTarget";
import { Inspector } from "./Inspector";
import { useInspector } from "./InspectorProvider";
import { activeRowLink, INSPECT_SHORTCUT } from "./TableLinks";

/** The inspector, with the ways into it that belong to no screen. */
export function InspectorHost(): ReactNode {
  const { subject, ask } = useInspector();
  useShortcut(INSPECT_SHORTCUT, () => {
    const link = activeRowLink();
    if (link) link.click();
    else ask();
  });
  return (
    <>
      {subject === "asking" ? (
        <AskDialog />
      ) : (
        subject && <Inspector key={subject.opening} subject={subject} />
      )}
      <DropTarget />
    </>
  );
}

function AskDialog(): ReactNode {
  const { inspect, close } = useInspector();
  const { current } = useConnections();
  return (
    <Dialog title="Inspect a table" onClose={close}>
      <div className="dialog-body">
        <PathForm
          label="Table"
          verb="Inspect"
          placeholder={current ? "A path, a URL or a name" : "A path or a URL"}
          primary
          submitOnChoice
          onSubmit={(table) => Promise.resolve(inspect({ table, connection: current?.name ?? null }))}
        >
          Give a table’s folder
          {current && (
            <>
              , or its name in <strong>{current.name}</strong>
            </>
          )}
          . You can also drop the folder on this window. Only metadata is read.
        </PathForm>
      </div>
    </Dialog>
  );
}
