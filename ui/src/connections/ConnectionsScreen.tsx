import { Cloud, Cylinder, FolderOpen, Import, Library, Plug } from "lucide-react";
import type { ReactNode } from "react";
import type { Connection } from "../api/types";
import { Button } from "../components/Button";
import { type Column, Grid } from "../components/Grid";
import { Screen, Stage } from "../components/Layout";
import { Empty } from "../components/Notices";
import { shortenMiddle } from "../text/paths";
import { ConnectionDetail } from "./ConnectionDetail";
import { ConnectionIcon, ReadOnlyMark } from "./ConnectionMarks";
import { useConnections } from "./ConnectionsProvider";
import { ADD_BUCKET, ADD_CATALOG, ADD_WORKSPACE } from "./formStarts";

const COLUMN: Column<Connection> = {
  header: "Connection",
  width: "minmax(0, 1fr)",
  cell: (connection) => (
    <div className="task-line">
      <div className="row">
        <ConnectionIcon connection={connection} />
        <strong className="clip grow">{connection.name}</strong>
        <ReadOnlyMark connection={connection} />
      </div>
      <code className="clip muted" title={connection.location}>
        {shortenMiddle(connection.location.replace("https://", ""), 34)}
      </code>
    </div>
  ),
};

export function ConnectionsScreen(): ReactNode {
  const { all, shown, show, showDialog } = useConnections();
  const addWorkspace = (): void => showDialog(ADD_WORKSPACE);
  const tools = (
    <div className="row">
      <Button icon={FolderOpen} onPress={() => showDialog({ kind: "folder" })}>
        Open a folder…
      </Button>
      <Button icon={Cylinder} onPress={() => showDialog(ADD_BUCKET)}>
        Add a bucket…
      </Button>
      <Button icon={Library} onPress={() => showDialog(ADD_CATALOG)}>
        Add a catalog…
      </Button>
      <Button icon={Import} aria-label="Import a profile…" onPress={() => showDialog({ kind: "import" })}>
        <span className="if-wide">Import a profile…</span>
      </Button>
      <Button icon={Cloud} onPress={addWorkspace}>
        Add a workspace…
      </Button>
    </div>
  );
  return (
    <Screen title="Connections" tools={tools}>
      <Stage label="Connections">
        {shown ? (
          <div className="browser">
            <div className="browser-list">
              <Grid
                label="Folders, buckets, catalogs and workspaces"
                headless
                rowHeight={56}
                rows={all}
                columns={[COLUMN]}
                active={all.indexOf(shown)}
                onActivate={(index) => show(all[index] ?? shown)}
              />
            </div>
            <ConnectionDetail key={JSON.stringify([shown.name, shown.location])} connection={shown} />
          </div>
        ) : (
          <Empty
            icon={Plug}
            title="No connections yet"
            action={
              <Button variant="primary" onPress={addWorkspace}>
                Add a workspace…
              </Button>
            }
          >
            A connection is a Databricks workspace, a catalog such as a Hive Metastore or Glue, or a folder of
            tables on this machine or in a bucket.
          </Empty>
        )}
      </Stage>
    </Screen>
  );
}
