import { ArrowRight, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { BucketSettings, CatalogSettings, Connection, DatabricksSettings } from "../api/types";
import { Button } from "../components/Button";
import { Copyable } from "../components/Copy";
import { Fact, Facts } from "../components/Layout";
import { useAnnounce } from "../components/Toasts";
import { BrowserSignIn } from "./BrowserSignIn";
import { CATALOGS, isUnity, TOKEN_PLACES } from "./catalogs";
import { cloudOf } from "./clouds";
import { ReadOnlySwitch } from "./ConnectionForm";
import { ConnectionIcon } from "./ConnectionMarks";
import { useConnections } from "./ConnectionsProvider";
import { ConnectionTest, DeepTest } from "./ConnectionTests";
import { editing } from "./formStarts";
import { describePlace, METHODS } from "./signInMethods";
import { TargetName } from "./UpgradeTarget";
import { WarehousePicker } from "./WarehousePicker";

export function ConnectionDetail({ connection }: { connection: Connection }): ReactNode {
  const { switchTo, amend, showDialog } = useConnections();
  const announce = useAnnounce();
  const { databricks: settings, bucket, catalog } = connection;
  const hasInventory = !bucket && !isUnity(connection);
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
          <Button
            variant={hasInventory ? "plain" : "primary"}
            onPress={() => switchTo(connection, "convert")}
          >
            Browse tables {!hasInventory && <ArrowRight />}
          </Button>
          {hasInventory && (
            <Button variant="primary" onPress={() => switchTo(connection, "inventory")}>
              Open inventory <ArrowRight />
            </Button>
          )}
        </div>
        <Copyable text={connection.location} what="the location" />
      </header>
      <Facts>
        {settings && <WorkspaceFacts connection={connection} settings={settings} />}
        {bucket && <BucketFacts location={connection.location} settings={bucket} />}
        {catalog && <CatalogFacts settings={catalog} />}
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

function BucketFacts({ location, settings }: { location: string; settings: BucketSettings }): ReactNode {
  const { tools, secret } = cloudOf(location);
  const stated = [
    ["Access key id", settings.key_id],
    ["AWS profile", settings.profile],
    ["Endpoint", settings.endpoint],
    ["Region", settings.region],
  ] as const;
  return (
    <>
      <Fact label="Sign-in">{settings.has_keys ? `${secret}, kept in the system keyring` : tools}</Fact>
      {stated.map(
        ([label, value]) =>
          value && (
            <Fact key={label} label={label}>
              <code>{value}</code>
            </Fact>
          ),
      )}
    </>
  );
}

function optional(value: string | null): ReactNode {
  return value ? <code>{value}</code> : <span className="muted">None</span>;
}

function CatalogFacts({ settings }: { settings: CatalogSettings }): ReactNode {
  const { kind, token, storage_root, profile, endpoint, target } = settings;
  return (
    <>
      <Fact label="Kind">{CATALOGS[kind].label}</Fact>
      {kind === "glue" && <Fact label="Sign-in">The AWS CLI’s sign-in</Fact>}
      {profile && <Fact label="AWS profile">{optional(profile)}</Fact>}
      {endpoint && <Fact label="Endpoint">{optional(endpoint)}</Fact>}
      {kind === "unity" ? (
        <>
          <Fact label="Sign-in">{TOKEN_PLACES[token === "memory" || !token ? "none" : token]}</Fact>
          <Fact label="Storage root">{optional(storage_root)}</Fact>
        </>
      ) : (
        <Fact label="Upgrade into">
          <p>
            <TargetName target={target} />
          </p>
        </Fact>
      )}
    </>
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
