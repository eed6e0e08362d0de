import type { ReactNode } from "react";
import type { CatalogName } from "../api/types";
import { CommitInput, Field, Select } from "../components/Fields";
import { type CatalogConnection, CATALOGS, isCatalog, suggestedName } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";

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
  const namingOf = (name: string): string | undefined => {
    const kind = catalogs.find((one) => one.name === name)?.catalog.kind;
    return kind && CATALOGS[kind].naming;
  };
  const naming = namingOf(entry.connection);

  function choose(connection: string): void {
    const next = catalogs.find((one) => one.name === connection);
    if (next)
      onChange(namingOf(connection) === naming ? { ...entry, connection } : entryIn(next, entry.name));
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
      <Field label={`Name there, as ${naming ?? "schema.table"}`}>
        <CommitInput
          className="mono"
          placeholder="Type a name, then press Enter"
          value={entry.name}
          onChange={(name) => onChange({ ...entry, name })}
        />
      </Field>
    </div>
  );
}
