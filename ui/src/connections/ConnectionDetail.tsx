import { ArrowRight, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Connection, DatabricksSettings } from "../api/types";
import { Button } from "../components/Button";
import { Copyable } from "../components/Copy";
import { Fact, Facts } from "../components/Layout";
import { useAnnounce } from "../components/Toasts";
import { BrowserSignIn } from "./BrowserSignIn";
import { ReadOnlySwitch } from "./ConnectionForm";
import { ConnectionIcon } from "./ConnectionMarks";
import { useConnections } from "./ConnectionsProvider";
import { ConnectionTest, DeepTest } from "./ConnectionTests";
import { editing } from "./formStarts";
import { describePlace, METHODS } from "./signInMethods";
import { WarehousePicker } from "./WarehousePicker";

export function ConnectionDetail({ connection }: { connection: Connection }): ReactNode {
  const { switchTo, amend, showDialog } = useConnections();
  const announce = useAnnounce();
  const settings = connection.databricks;
  return (
    <article className="detail connection" aria-label={connection.name}>
      <header>
        <div className="row">
          <ConnectionIcon connection={connection} />
          <h2 className="clip grow">{connection.name}</h2>
          <Button
            icon={Trash2}
            aria-label="Remove…"
            onPress={() => showDialog({ kind: "remove", connection })}
          />
          <Button icon={Pencil} onPress={() => showDialog(editing(connection))}>
            Edit…
          </Button>
          <Button onPress={() => switchTo(connection, "convert")}>Browse tables</Button>
          <Button variant="primary" onPress={() => switchTo(connection, "inventory")}>
            Open inventory <ArrowRight />
          </Button>
        </div>
        <Copyable text={connection.location} what="the location" />
      </header>
      <Facts>
        {settings && <WorkspaceFacts connection={connection} settings={settings} />}
        <Fact label="Access">
          <ReadOnlySwitch
            checked={connection.read_only}
            onChange={(read_only) => announce(amend({ ...connection, read_only }).then(() => null))}
          />
        </Fact>
        <Fact label="Test">
          <ConnectionTest connection={connection} />
        </Fact>
        {settings && (
          <Fact label="Deep test">
            <DeepTest connection={connection} />
          </Fact>
        )}
      </Facts>
    </article>
  );
}

interface WorkspaceFactsProps {
  connection: Connection;
  settings: DatabricksSettings;
}

function WorkspaceFacts({ connection, settings }: WorkspaceFactsProps): ReactNode {
  const { refresh } = useConnections();
  const { method } = settings.sign_in;
  const { label, places } = METHODS[method];
  const optional = (value: string | null): ReactNode =>
    value ? <code>{value}</code> : <span className="muted">None</span>;
  return (
    <>
      <Fact label="Sign-in">
        {label}
        {method === "browser" && <BrowserSignIn name={connection.name} onSignedIn={refresh} />}
      </Fact>
      {places.length > 0 && <Fact label="Secret kept in">{describePlace(settings.secrets, method)}</Fact>}
      <Fact label="Warehouse">
        <WarehousePicker connection={connection} settings={settings} />
      </Fact>
      <Fact label="Cluster">{optional(settings.cluster_id)}</Fact>
      <Fact label="Audit catalog">{optional(settings.audit_catalog)}</Fact>
      <Fact label="Parquet root">{optional(settings.parquet_root)}</Fact>
    </>
  );
}
