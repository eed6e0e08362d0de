/** What a Hive Metastore or Glue is upgraded into: a Unity Catalog connection's address, a folder, or null for the default. */

import { type ReactNode, useState } from "react";
import { api } from "../api/commands";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { DialogForm } from "../components/DialogForm";
import { type Choice, Field, Select, TextInput } from "../components/Fields";
import { useAnnounce } from "../components/Toasts";
import { shortenMiddle } from "../text/paths";
import { type CatalogConnection, isUnity, OWN_TARGET } from "./catalogs";
import { useConnections } from "./ConnectionsProvider";

const isAddress = (target: string): boolean => /^https?:\/\//.test(target);

export function TargetName({ target }: { target: string | null }): ReactNode {
  const server = useConnections().all.find((one) => isUnity(one) && one.location === target);
  if (target === null) return OWN_TARGET;
  const place = <code title={target}>{shortenMiddle(target, 48)}</code>;
  if (!isAddress(target)) return <>A local catalog in {place}</>;
  return server ? (
    <>
      The Unity Catalog server <strong>{server.name}</strong>, at {place}
    </>
  ) : (
    <>The Unity Catalog server at {place}, which no connection leads to</>
  );
}

interface TargetFieldsProps {
  target: string | null;
  onChange: (target: string | null) => void;
}

export function TargetFields({ target, onChange }: TargetFieldsProps): ReactNode {
  const servers = useConnections().all.filter(isUnity);
  const announce = useAnnounce();
  // Held apart from the text, so that the field stays whatever is typed into it.
  const [isFolder, setIsFolder] = useState(target !== null && !isAddress(target));
  const choices: Choice<string>[] = [
    ["own", OWN_TARGET],
    ["folder", "A local catalog in another folder"],
    ...servers.map(({ location, name }): Choice<string> => [location, `The Unity Catalog server ${name}`]),
  ];
  const chosen = isFolder ? "folder" : (target ?? "own");
  if (!choices.some(([value]) => value === chosen)) choices.push([chosen, `${chosen} (no connection)`]);

  function choose(next: string): void {
    setIsFolder(next === "folder");
    onChange(next === "own" ? null : next === "folder" ? "" : next);
  }
  async function browse(): Promise<null> {
    const folder = await api.chooseFolder();
    if (folder !== null) onChange(folder);
    return null;
  }
  return (
    <>
      <Field
        wide
        label="Upgrade into"
        hint={servers.length === 0 ? "To upgrade into a Unity Catalog server, add it first." : undefined}
      >
        <Select label="Upgrade into" value={chosen} choices={choices} onChange={choose} />
      </Field>
      {isFolder && (
        <div className="row wide">
          <TextInput
            required
            className="mono grow"
            aria-label="Folder of the local catalog"
            placeholder="Type or paste a path"
            value={target ?? ""}
            onChange={onChange}
          />
          <Button onPress={() => announce(browse())}>Browse…</Button>
        </div>
      )}
    </>
  );
}

/** Says where an upgrade goes, with a way to change that. */
export function TargetBar({ connection }: { connection: CatalogConnection }): ReactNode {
  const [isChanging, setIsChanging] = useState(false);
  return (
    <section className="toolbar" aria-label="Target">
      <span className="muted">Target</span>
      <span className="clip">
        <TargetName target={connection.catalog.target} />
      </span>
      <button className="link" aria-label="Change the target…" onClick={() => setIsChanging(true)}>
        Change…
      </button>
      {isChanging && <TargetDialog connection={connection} onClose={() => setIsChanging(false)} />}
    </section>
  );
}

function TargetDialog({
  connection,
  onClose,
}: {
  connection: CatalogConnection;
  onClose: () => void;
}): ReactNode {
  const { amend } = useConnections();
  const [target, setTarget] = useState(connection.catalog.target);
  return (
    <Dialog title={`The target of ${connection.name}`} onClose={onClose}>
      <DialogForm
        layout="field-grid"
        onSubmit={() => amend({ ...connection, catalog: { ...connection.catalog, target } })}
        onClose={onClose}
      >
        <TargetFields target={target} onChange={setTarget} />
      </DialogForm>
    </Dialog>
  );
}
