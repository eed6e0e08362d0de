import { type ReactNode, useRef, useState } from "react";
import type { Colour, Connection, DatabricksSettings } from "../api/types";
import { DialogForm } from "../components/DialogForm";
import { Field, Switch, TextInput } from "../components/Fields";
import { useNavigation } from "../shell/NavigationProvider";
import { BucketFields } from "./BucketFields";
import { CatalogFields, KindField } from "./CatalogFields";
import { blankCatalog, CATALOGS } from "./catalogs";
import { cloudOf, withoutHiddenFields } from "./clouds";
import { type FormStart, useConnections } from "./ConnectionsProvider";
import { SignInFields } from "./SignInFields";

const COLOURS: Record<Colour, string> = {
  red: "Red",
  orange: "Orange",
  yellow: "Yellow",
  green: "Green",
  blue: "Blue",
  purple: "Purple",
};

const BUCKET_URLS =
  "s3://bucket/folder, gs://bucket/folder or abfss://container@account.dfs.core.windows.net";

export function ConnectionForm({ start, onClose }: { start: FormStart; onClose: () => void }): ReactNode {
  const { save } = useConnections();
  const { screen, goTo } = useNavigation();
  const [connection, setConnection] = useState(start.connection);
  const secretInput = useRef<HTMLInputElement>(null);
  const { databricks: settings, bucket, catalog } = connection;
  const server = catalog && CATALOGS[catalog.kind];
  const change = (parts: Partial<Connection>): void => setConnection({ ...connection, ...parts });
  const changeSettings = (parts: Partial<DatabricksSettings>): void =>
    change({ databricks: settings && { ...settings, ...parts } });

  async function submit(): Promise<void> {
    await save({
      ...start,
      connection: withoutHiddenFields(connection),
      secret: secretInput.current?.value || null,
    });
    if (screen !== "workspaces" || bucket || catalog) goTo("connections");
  }
  const secretSource = start.profile
    ? `Leave empty to take it from the profile ${start.profile}`
    : start.replaces && "Leave empty to keep the stored one";

  return (
    <DialogForm
      layout={bucket ? "field-grid of-bucket" : "field-grid"}
      draft={connection}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Name">
        <TextInput autoFocus value={connection.name} onChange={(name) => change({ name })} />
      </Field>
      <ColourPicker colour={connection.colour} onChange={(colour) => change({ colour })} />
      {catalog && (
        <KindField
          kind={catalog.kind}
          isFixed={start.replaces !== null}
          onChange={(kind) => change({ catalog: blankCatalog(kind) })}
        />
      )}
      <Field
        wide={!server}
        label={server?.address ?? (settings ? "Workspace URL" : bucket ? "Bucket URL" : "Folder path")}
        hint={server?.hint ?? (bucket && BUCKET_URLS)}
      >
        <TextInput
          className="mono"
          placeholder={settings ? "Paste any address from the workspace" : server?.example}
          value={connection.location}
          // The id came from the old address.
          onChange={(location) =>
            change({ location, databricks: settings && { ...settings, workspace_id: null } })
          }
        />
      </Field>
      {bucket && (
        <BucketFields
          cloud={cloudOf(connection.location)}
          settings={bucket}
          onChange={(parts) => change({ bucket: { ...bucket, ...parts } })}
          secretInput={secretInput}
          hasStoredSecret={start.connection.bucket?.has_keys ?? false}
        />
      )}
      {catalog && (
        <CatalogFields
          key={catalog.kind}
          settings={catalog}
          onChange={(parts) => change({ catalog: { ...catalog, ...parts } })}
          secretInput={secretInput}
          hasStoredSecret={start.connection.catalog?.token === "keyring"}
        />
      )}
      {settings && (
        <>
          <SignInFields
            settings={settings}
            onChange={changeSettings}
            secretInput={secretInput}
            secretPlaceholder={secretSource || undefined}
          />
          <Field label="Audit catalog (optional)" hint="Results also go to its logs schema.">
            <TextInput
              className="mono"
              value={settings.audit_catalog ?? ""}
              onChange={(audit_catalog) => changeSettings({ audit_catalog })}
            />
          </Field>
          <Field label="Parquet root (optional)" hint="Parquet copies go under this URL.">
            <TextInput
              className="mono"
              value={settings.parquet_root ?? ""}
              onChange={(parquet_root) => changeSettings({ parquet_root })}
            />
          </Field>
          <Field label="All-purpose cluster id (optional)" hint="A crawl lists the mounts through it.">
            <TextInput
              className="mono"
              value={settings.cluster_id ?? ""}
              onChange={(cluster_id) => changeSettings({ cluster_id })}
            />
          </Field>
        </>
      )}
      <ReadOnlySwitch checked={connection.read_only} onChange={(read_only) => change({ read_only })} />
    </DialogForm>
  );
}

export function ReadOnlySwitch(props: { checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  return (
    <Switch {...props} hint="Allows plans and dry runs, and nothing else.">
      Read-only
    </Switch>
  );
}

interface ColourPickerProps {
  colour: Colour | null;
  onChange: (colour: Colour | null) => void;
}

function ColourPicker({ colour, onChange }: ColourPickerProps): ReactNode {
  return (
    <div className="field" role="radiogroup" aria-label="Colour">
      <span>Colour</span>
      <div className="row swatches">
        {[null, ...(Object.keys(COLOURS) as Colour[])].map((choice) => {
          const label = choice ? COLOURS[choice] : "No colour";
          return (
            <input
              key={label}
              type="radio"
              name="colour"
              className="swatch"
              data-colour={choice}
              aria-label={label}
              title={label}
              checked={choice === colour}
              onChange={() => onChange(choice)}
            />
          );
        })}
      </div>
    </div>
  );
}
