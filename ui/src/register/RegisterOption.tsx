import { type ReactNode, useState } from "react";
import type { CatalogName, Task } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Checkbox } from "../components/Fields";
import { Fact } from "../components/Layout";
import { hasNamespaces } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { useTableOptions } from "../convert/useTableOptions";
import { EntryFields, entryIn, useCatalogs } from "./EntryFields";
import { lacksSchema } from "./entryNames";

/** For a conversion by path. One by name already has its entry, which it switches. */
export function RegisterOption({ task }: { task: Task }): ReactNode {
  const [{ register, refresh }, set] = useTableOptions(task);
  const { current } = useConnections();
  const catalogs = useCatalogs();
  // No plan can be made from a name that lacks its schema, so such a name waits here.
  const [unplaced, setUnplaced] = useState<CatalogName>();
  const [first] = catalogs;
  if (!first || task.site || refresh || hasNamespaces(current)) return null;

  function change(next: CatalogName | undefined): void {
    const isUnplaced = next !== undefined && lacksSchema(next, catalogs);
    setUnplaced(isUnplaced ? next : undefined);
    if (!isUnplaced || register) set({ register: isUnplaced ? undefined : next });
  }
  const entry = unplaced ?? register;
  return (
    <Fact label="Register">
      <Checkbox
        checked={entry !== undefined}
        onChange={(on) => change(on ? entryIn(first, task.name) : undefined)}
        hint="Athena and Trino find a table only through a catalog."
      >
        Enter the result in a catalog
      </Checkbox>
      {entry && <EntryFields entry={entry} onChange={change} />}
      {unplaced && (
        <StatusMark mark={{ tone: "warning", label: "It is entered only once you choose a schema." }} />
      )}
    </Fact>
  );
}
