import { FileInput, RefreshCw } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { api } from "../api/commands";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { SearchInput } from "../components/Fields";
import { Stage } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { hasNamespaces } from "../connections/catalogs";
import { placeOf } from "../connections/ConnectionMarks";
import { useConnections } from "../connections/ConnectionsProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { ALL_FORMATS, FORMATS } from "../text/labels";
import { number } from "../text/quantities";
import { CatalogTree } from "./CatalogTree";
import { NoTables } from "./NoTables";
import { RecentRuns } from "./RecentRuns";
import { RefreshNotice } from "./Refresh";
import { SelectionBar } from "./SelectionBar";
import { inGroup, searchTables, type TableGroup } from "./tableFilter";
import { TableList } from "./TableList";
import { useWizard } from "./WizardProvider";

const GROUPS: [TableGroup, string][] = [
  ["all", "All"],
  ...ALL_FORMATS.map((format): [TableGroup, string] => [format, FORMATS[format]]),
  ["ineligible", "Ineligible"],
  ["picked", "Selected"],
];

export function PickStage(): ReactNode {
  const { listing, seenTables, schema, search, group, picks, change, openSavedPlan } = useWizard();
  const { current } = useConnections();
  const workspace = hasNamespaces(current) ? current : null;
  const place = placeOf(current);
  const [rereads, setRereads] = useState(0);
  const catalogs = useQuery(
    useMemo(() => workspace && (() => api.listTables(workspace.name)), [workspace]),
    rereads,
  );
  const tables = listing.data;
  // The selection spans schemas; every other group is of the open one.
  const groups = useMemo(
    () =>
      new Map(
        GROUPS.map(([name]) => [
          name,
          inGroup(searchTables(name === "picked" ? seenTables : (tables ?? []), search), name, picks),
        ]),
      ),
    [tables, seenTables, search, picks],
  );
  const shown = groups.get(group) ?? [];

  // Hive and Glue name their tables without the catalog.
  const parent = current?.catalog && schema ? schema.replace(/^hive_metastore\./, "") : schema;

  function reread(): void {
    setRereads(rereads + 1);
    listing.reload();
  }

  return (
    <Stage label="Pick">
      <div className="toolbar">
        <SearchInput label="Find tables" value={search} onChange={(text) => change({ search: text })} />
        <div className="segments" role="group" aria-label="Show">
          {GROUPS.map(([name, label]) => (
            <button key={name} aria-pressed={name === group} onClick={() => change({ group: name })}>
              {label} {tables && <small>{number(groups.get(name)?.length ?? 0)}</small>}
            </button>
          ))}
        </div>
        <span className="grow" />
        <Button
          icon={RefreshCw}
          aria-label={workspace ? "Read the catalog again" : `Read the ${place} again`}
          isPending={listing.loading || catalogs.loading}
          onPress={reread}
        />
        <Button icon={FileInput} aria-label="Open plan…" onPress={openSavedPlan}>
          <span className="if-wide">Open plan…</span>
        </Button>
      </div>
      {catalogs.problem && (
        <ProblemNotice title="The catalogs could not be listed" problem={catalogs.problem} onRetry={reread}>
          <ShowConnection />
        </ProblemNotice>
      )}
      {listing.problem && !catalogs.problem && (
        <ProblemNotice
          title={`The ${workspace ? "schema" : place} could not be read`}
          problem={listing.problem}
          onRetry={listing.reload}
        >
          {current?.bucket && <ShowConnection />}
        </ProblemNotice>
      )}
      <RefreshNotice tables={shown} />
      <div className="browser">
        {workspace && catalogs.data && (
          <CatalogTree connection={workspace} catalogs={catalogs.data.namespaces} revision={rereads} />
        )}
        {workspace && !catalogs.data ? (
          catalogs.loading && <Loading>Listing the catalogs of {workspace.name}…</Loading>
        ) : (
          <div className="stage grow">
            {shown.length > 0 ? (
              <TableList
                tables={shown}
                inWorkspace={workspace !== null}
                parent={group === "picked" ? null : parent}
              />
            ) : (
              <NoTables />
            )}
          </div>
        )}
      </div>
      <RecentRuns limit={3} />
      <SelectionBar tables={seenTables} shown={shown} />
    </Stage>
  );
}

function ShowConnection(): ReactNode {
  const { current, show } = useConnections();
  const { goTo } = useNavigation();
  function showConnection(): void {
    if (current) show(current);
    goTo("connections");
  }
  return (
    <div className="row">
      <Button onPress={showConnection}>Show the connection</Button>
    </div>
  );
}
