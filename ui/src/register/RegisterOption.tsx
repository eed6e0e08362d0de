import type { ReactNode } from "react";
import type { Task } from "../api/types";
import { Checkbox } from "../components/Fields";
import { Fact } from "../components/Layout";
import { hasNamespaces } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { useTableOptions } from "../convert/useTableOptions";
import { EntryFields, entryIn, useCatalogs } from "./EntryFields";

/** For a conversion by path. One by name already has its entry, which it switches. */
export function RegisterOption({ task }: { task: Task }): ReactNode {
  const [{ register, refresh }, set] = useTableOptions(task);
  const { current } = useConnections();
  const [first] = useCatalogs();
  if (!first || task.site || refresh || hasNamespaces(current)) return null;
  return (
    <Fact label="Register">
      <Checkbox
        checked={register !== undefined}
        onChange={(on) => set({ register: on ? entryIn(first, task.name) : undefined })}
        hint="Athena and Trino find a table only through a catalog."
      >
        Enter the result in a catalog
      </Checkbox>
      {register && <EntryFields entry={register} onChange={(entry) => set({ register: entry })} />}
    </Fact>
  );
}
