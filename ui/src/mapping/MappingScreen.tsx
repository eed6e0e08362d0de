import { Plug } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { mappingApi } from "../api/mapping";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Screen, Stage } from "../components/Layout";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { useConnections } from "../connections/ConnectionsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { count } from "../text/quantities";

/** `search` is a source name to show at first. */
export function MappingScreen({ search }: { search?: string }): ReactNode {
  const { current } = useConnections();
  const { goTo } = useNavigation();
  return (
    <Screen title="Mapping">
      <Stage label="Mapping">
        {current ? (
          <Summary connection={current.name} search={search ?? ""} />
        ) : (
          <Empty
            icon={Plug}
            title="No connection"
            action={<Button onPress={() => goTo("connections")}>Go to Connections</Button>}
          >
            A mapping says where each table of a workspace goes in Unity Catalog.
          </Empty>
        )}
      </Stage>
    </Screen>
  );
}

function Summary({ connection, search }: { connection: string; search: string }): ReactNode {
  const { data, problem, reload } = useQuery(
    useCallback(
      () =>
        mappingApi.open(connection, {
          sheet: "tables",
          search,
          show: "all",
          schema: null,
          sort: null,
          descending: false,
        }),
      [connection, search],
    ),
  );
  if (problem)
    return <ProblemNotice title="The mapping could not be read" problem={problem} onRetry={reload} />;
  return data ? <p className="band">{count(data.rows, "row")}</p> : <Loading>Reading the mapping…</Loading>;
}
