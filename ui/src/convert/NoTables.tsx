import { Database, FolderSearch, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Empty, Loading } from "../components/Notices";
import { hasNamespaces } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { editing } from "../connections/formStarts";
import { count } from "../text/quantities";
import { useWizard } from "./WizardProvider";

/** Says why the list is empty. */
export function NoTables(): ReactNode {
  const { listing, schema, change } = useWizard();
  const { current, showDialog } = useConnections();
  if (hasNamespaces(current) && schema === null) {
    return (
      <Empty icon={Database} title="Choose a schema">
        Open a catalog to see its schemas. Browsing only reads
        {current?.databricks && ", and starts no warehouse"}.
      </Empty>
    );
  }
  if (!listing.data) {
    return listing.problem ? (
      <span className="grow" />
    ) : (
      <Loading>Looking for tables in {schema ?? current?.name}…</Loading>
    );
  }
  const total = listing.data.length;
  if (total > 0) {
    return (
      <Empty
        icon={SearchX}
        title="No tables match"
        action={<Button onPress={() => change({ search: "", group: "all" })}>Show all tables</Button>}
      >
        The search or the filter hides the {count(total, "table")} in this {schema ? "schema" : "folder"}.
      </Empty>
    );
  }
  return schema ? (
    <Empty icon={Database} title="No tables in this schema">
      It is empty, or its tables are hidden from you.
    </Empty>
  ) : (
    <Empty
      icon={FolderSearch}
      title="No tables in this folder"
      action={
        current?.bucket ? (
          <Button onPress={() => showDialog(editing(current))}>Edit the connection…</Button>
        ) : (
          <Button onPress={() => showDialog({ kind: "folder" })}>Open another folder…</Button>
        )
      }
    >
      Lakeshift found no Delta, Iceberg, Hudi or Parquet table here.
    </Empty>
  );
}
