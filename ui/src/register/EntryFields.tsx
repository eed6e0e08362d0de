import { type ReactNode, useCallback } from "react";
import { api } from "../api/commands";
import type { CatalogName } from "../api/types";
import { useQuery } from "../api/useQuery";
import { CommitInput, Field, Select } from "../components/Fields";
import { type CatalogConnection, CATALOGS, isCatalog } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { inSchema, suggestedName } from "./entryNames";

/** The connections that a table can be registered in. The service says which formats each takes. */
export function useCatalogs(): CatalogConnection[] {
  return useConnections().all.filter(isCatalog);
}

export function entryIn(catalog: CatalogConnection, table: string): CatalogName {
  return { connection: catalog.name, name: suggestedName(catalog, table) };
}

interface EntryFieldsProps {
  entry: CatalogName;
  onChange: (entry: CatalogName) => void;
}

/** A catalog, and a table's name in it. */
export function EntryFields({ entry, onChange }: EntryFieldsProps): ReactNode {
  const catalogs = useCatalogs();
  const catalog = catalogs.find((one) => one.name === entry.connection);

  function choose(connection: string): void {
    const next = catalogs.find((one) => one.name === connection);
    if (next) onChange(entryIn(next, entry.name));
  }
  return (
    <div className="entry-fields">
      <Field label="Catalog">
        <Select
          label="Catalog"
          value={entry.connection}
          choices={catalogs.map(({ name }) => [name, name] as const)}
          onChange={choose}
        />
      </Field>
      {catalog && (
        <>
          <SchemaField
            key={catalog.name}
            catalog={catalog}
            name={entry.name}
            onChange={(name) => onChange({ ...entry, name })}
          />
          <Field label={`Name there, as ${CATALOGS[catalog.catalog.kind].naming}`}>
            <CommitInput
              className="mono"
              placeholder="Type a name, then press Enter"
              value={entry.name}
              onChange={(name) => onChange({ ...entry, name })}
            />
          </Field>
        </>
      )}
    </div>
  );
}

async function schemasOf(connection: string): Promise<string[]> {
  const { namespaces } = await api.listTables(connection);
  const listings = await Promise.all(namespaces.map((catalog) => api.listTables(connection, catalog)));
  return listings.flatMap((listing) => listing.namespaces);
}

interface SchemaFieldProps {
  catalog: CatalogConnection;
  name: string;
  onChange: (name: string) => void;
}

function SchemaField({ catalog, name, onChange }: SchemaFieldProps): ReactNode {
  const { data, problem } = useQuery(useCallback(() => schemasOf(catalog.name), [catalog.name]));
  // Each choice is the whole name that it leads to.
  const choices = (data ?? [])
    .map((schema) => inSchema(catalog, schema, name))
    .map((whole) => [whole, whole.slice(0, whole.lastIndexOf("."))] as const);
  const isListed = choices.some(([whole]) => whole === name);
  const prompt = problem ? "Could not be listed" : !data ? "Listing…" : data.length ? "Choose…" : "None yet";
  return (
    <Field label="Schema">
      <Select
        label="Schema"
        title={problem?.message}
        value={name}
        choices={isListed ? choices : [[name, prompt], ...choices]}
        onChange={onChange}
      />
    </Field>
  );
}
