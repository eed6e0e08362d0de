import { FileCode } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { inventoryApi } from "../api/inventory";
import type { Connection, LocationReport } from "../api/types";
import { usePacedQuery } from "../api/usePacedQuery";
import { Age } from "../components/Age";
import { StatusMark } from "../components/Badges";
import { Button } from "../components/Button";
import { Screen, Stage } from "../components/Layout";
import { Loading, Notice, ProblemNotice } from "../components/Notices";
import { Section, Table } from "../components/Section";
import { useCrawls } from "../crawl/CrawlProvider";
import { NotCrawled } from "../crawl/NotCrawled";
import { useCrawlSummary } from "../crawl/useCrawlSummary";
import { count, number, sum } from "../text/quantities";
import { Mounts } from "./Mounts";
import { Address, TablesLink, within } from "./parts";
import { TerraformDialog } from "./TerraformDialog";

export function LocationsScreen({ connection: { name, catalog } }: { connection: Connection }): ReactNode {
  const { revision } = useCrawls();
  const summary = useCrawlSummary(name);
  const report = usePacedQuery(
    useCallback(() => inventoryApi.locations(name), [name]),
    revision,
  );
  const failed = summary.data === null ? null : [summary, report].find(({ problem }) => problem);
  const tools = summary.data?.finished_at && (
    <small>
      Crawled <Age of={summary.data.finished_at} />
    </small>
  );
  return (
    <Screen title="Locations" tools={tools}>
      <Stage label="Locations">
        {failed?.problem && (
          <ProblemNotice
            title="The locations could not be worked out"
            problem={failed.problem}
            onRetry={failed.reload}
          />
        )}
        {summary.data === null ? (
          <NotCrawled connection={name}>
            A crawl finds where the tables lie, and so which external locations Unity Catalog needs.
          </NotCrawled>
        ) : summary.data && report.data ? (
          <div className="sections locations">
            {summary.data.state !== "finished" && (
              <Notice tone="waiting" title="The crawl has not finished, so these lists may be incomplete." />
            )}
            {!catalog && <ExternalLocations connection={name} report={report.data} />}
            <Mounts connection={name} report={report.data} />
            <Databases report={report.data} />
          </div>
        ) : (
          !failed && <Loading>Working out the locations…</Loading>
        )}
      </Stage>
    </Screen>
  );
}

function ExternalLocations({
  connection,
  report,
}: {
  connection: string;
  report: LocationReport;
}): ReactNode {
  const [terraformShown, showTerraform] = useState(false);
  const { locations, existing_are_known: isKnown, unknown_mounts: unknownMounts } = report;
  const missing = locations.filter(({ exists }) => !exists).length;
  const unplaced = sum(unknownMounts, ({ tables }) => tables);
  const tools = missing > 0 && (
    <Button variant="primary" icon={FileCode} onPress={() => showTerraform(true)}>
      Terraform…
    </Button>
  );
  return (
    <Section
      title="External locations"
      tally={
        missing > 0 &&
        `${number(missing)} of ${number(locations.length)} ${isKnown ? "missing" : "may be missing"}`
      }
      purpose="Unity Catalog reaches a table’s files only through an external location."
      tools={tools}
    >
      {!isKnown && locations.length > 0 && (
        <Notice
          tone="waiting"
          title="Unity Catalog’s own locations could not be listed, so some of these may exist."
        >
          <p className="muted">The crawl’s report, on the Inventory screen, says why.</p>
        </Notice>
      )}
      <Table
        headers={["Status", "URL", "Name", "Tables"]}
        rows={locations}
        empty="No table needs an external location."
        cells={({ exists, url, name, tables }) => [
          <StatusMark
            mark={
              exists
                ? { tone: "done", label: "Exists" }
                : isKnown
                  ? { tone: "warning", label: "Missing" }
                  : { tone: "waiting", label: "Unknown" }
            }
          />,
          <Address text={url} />,
          <code className={exists ? "clip" : "clip muted"} title={exists ? name : `Proposed: ${name}`}>
            {name}
          </code>,
          <TablesLink tables={tables} at={within(url)} />,
        ]}
      />
      {unplaced > 0 && <small>Not counted: {count(unplaced, "table")} under the unknown mounts below.</small>}
      {terraformShown && (
        <TerraformDialog connection={connection} missing={missing} onClose={() => showTerraform(false)} />
      )}
    </Section>
  );
}

function Databases({ report: { databases } }: { report: LocationReport }): ReactNode {
  if (databases.length === 0) return null;
  return (
    <Section
      title="JDBC addresses"
      purpose="These tables read another database, so they need a connection in Unity Catalog, not a location."
    >
      <Table
        headers={["Address", "Tables"]}
        rows={databases}
        cells={({ name, tables }) => [<Address text={name} />, <TablesLink tables={tables} at={name} />]}
      />
    </Section>
  );
}
