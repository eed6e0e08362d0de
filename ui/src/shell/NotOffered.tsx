import { Library } from "lucide-react";
import type { ReactNode } from "react";
import type { Connection } from "../api/types";
import { Button } from "../components/Button";
import { Screen, Stage } from "../components/Layout";
import { Empty } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { useNavigation } from "./NavigationProvider";
import { SCREENS } from "./screens";

/** Stands in for the upgrade's screens while the connection is a Unity Catalog server. */
export function NotOffered({ connection }: { connection: Connection }): ReactNode {
  const { screen, goTo } = useNavigation();
  const { all, switchTo } = useConnections();
  const title = SCREENS.find(({ name }) => name === screen)?.label ?? "";
  const source = all.find(({ catalog }) => catalog?.target === connection.location);
  const actions = (
    <div className="row">
      {source && <Button onPress={() => switchTo(source, screen)}>{`Switch to ${source.name}`}</Button>}
      <Button variant="primary" onPress={() => goTo("convert")}>
        Browse its tables
      </Button>
    </div>
  );
  return (
    <Screen title={title}>
      <Stage label={title}>
        <Empty icon={Library} title="This is where an upgrade ends" action={actions}>
          A Unity Catalog server has nothing to crawl or upgrade. Make it the target of a Hive Metastore or
          Glue connection, and work there.
        </Empty>
      </Stage>
    </Screen>
  );
}
