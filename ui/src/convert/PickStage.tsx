import { ArrowRight, FileInput, FolderSearch, RefreshCw, SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { TableSummary } from "../api/types";
import { Button } from "../components/Button";
import { SearchInput, Select } from "../components/Fields";
import { Footer, Stage } from "../components/Layout";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { useFolders } from "../folders/FoldersProvider";
import { useShortcut } from "../shell/shortcuts";
import { CONVERTIBLE_FORMATS, FORMATS } from "../text/labels";
import { bytes, count, number, sum } from "../text/quantities";
import { pick } from "./picks";
import { RecentRuns } from "./RecentRuns";
import { inGroup, isEligible, searchTables, type TableGroup } from "./tableFilter";
import { TableList } from "./TableList";
import { useWizard } from "./WizardProvider";

const GROUPS: [TableGroup, string][] = [
  ["all", "All"],
  ...CONVERTIBLE_FORMATS.map((format): [TableGroup, string] => [format, FORMATS[format]]),
  ["ineligible", "Ineligible"],
  ["picked", "Selected"],
];

export function PickStage(): ReactNode {
  const { listing, search, group, picks, change, openSavedPlan } = useWizard();
  const tables = listing.data?.tables;
  const found = useMemo(() => searchTables(tables ?? [], search), [tables, search]);
  const shown = useMemo(() => inGroup(found, group, picks), [found, group, picks]);

  return (
    <Stage label="Pick">
      <div className="toolbar">
        <SearchInput label="Find tables" value={search} onChange={(text) => change({ search: text })} />
        <div className="segments" role="group" aria-label="Show">
          {GROUPS.map(([name, label]) => (
            <button key={name} aria-pressed={name === group} onClick={() => change({ group: name })}>
              {label} {tables && <small>{number(inGroup(found, name, picks).length)}</small>}
            </button>
          ))}
        </div>
        <span className="grow" />
        <Button
          icon={RefreshCw}
          aria-label="Read the folder again"
          isPending={listing.loading}
          onPress={listing.reload}
        />
        <Button icon={FileInput} onPress={openSavedPlan}>
          Open plan…
        </Button>
      </div>
      {listing.problem && (
        <ProblemNotice
          title="The folder could not be read"
          problem={listing.problem}
          onRetry={listing.reload}
        />
      )}
      {shown.length > 0 ? <TableList tables={shown} /> : <NoTables />}
      <RecentRuns limit={3} />
      <SelectionBar tables={tables ?? []} shown={shown} />
    </Stage>
  );
}

function NoTables(): ReactNode {
  const { listing, change } = useWizard();
  const { current, showDialog } = useFolders();
  if (!listing.data) {
    return listing.problem ? (
      <span className="grow" />
    ) : (
      <Loading>Looking for tables in {current?.name}…</Loading>
    );
  }
  const total = listing.data.tables.length;
  return total === 0 ? (
    <Empty
      icon={FolderSearch}
      title="No tables in this folder"
      action={<Button onPress={() => showDialog("open")}>Open another folder…</Button>}
    >
      Lakeshift found no Delta log, Iceberg metadata or Parquet files here.
    </Empty>
  ) : (
    <Empty
      icon={SearchX}
      title="No tables match"
      action={<Button onPress={() => change({ search: "", group: "all" })}>Show all tables</Button>}
    >
      The search or the filter hides the {count(total, "table")} in this folder.
    </Empty>
  );
}

function SelectionBar({ tables, shown }: { tables: TableSummary[]; shown: TableSummary[] }): ReactNode {
  const { picks, change } = useWizard();
  const picked = inGroup(tables, "picked", picks);
  const eligible = shown.filter(isEligible);
  const hidden = picks.size - inGroup(shown, "picked", picks).length;
  const review = (): void => change({ reviewing: picks.size > 0, picks });
  useShortcut({ key: "Enter", command: true }, review);

  const targets = CONVERTIBLE_FORMATS.flatMap((format) => {
    const able = picked.filter((table) => table.targets.includes(format)).length;
    const share = able < picked.length ? ` (${number(able)} of ${number(picked.length)} can)` : "";
    return able > 0 ? [[format, FORMATS[format] + share] as const] : [];
  });
  const sizeKnown = picked.every((table) => table.bytes !== null);
  const summary = (
    <>
      <strong role="status">
        {picks.size > 0 ? `${count(picks.size, "table")} selected` : "No tables selected"}
      </strong>
      {picks.size > 0 && (
        <span className="muted clip">
          {sizeKnown && bytes(sum(picked, (table) => table.bytes))}
          {hidden > 0 && ` (${number(hidden)} hidden by the filter)`}
        </span>
      )}
      {eligible.some((table) => !picks.has(table.fqn)) && (
        <Button variant="quiet" onPress={() => change({ picks: pick(picks, eligible), reviewing: false })}>
          {`Select all ${number(eligible.length)}`}
        </Button>
      )}
      {picks.size > 0 && (
        <Button variant="quiet" onPress={() => change({ picks: new Map() })}>
          Clear
        </Button>
      )}
    </>
  );
  return (
    <Footer start={summary}>
      <Select
        label="Target for the whole selection"
        value=""
        disabled={picks.size === 0}
        choices={[["", "Convert all to…"], ...targets]}
        onChange={(to) => to && change({ picks: pick(picks, picked, to) })}
      />
      <Button variant="primary" isDisabled={picks.size === 0} onPress={review}>
        Review plan <ArrowRight />
      </Button>
    </Footer>
  );
}
