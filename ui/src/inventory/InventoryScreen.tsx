import { Database } from "lucide-react";
import type { ReactNode } from "react";
import type { Connection } from "../api/types";
import { Screen, Stage } from "../components/Layout";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { hasNamespaces } from "../connections/catalogs";
import { CrawlActivity } from "../crawl/CrawlActivity";
import { CrawlDigest } from "../crawl/CrawlDigest";
import { useCrawls } from "../crawl/CrawlProvider";
import { CrawlTools } from "../crawl/CrawlTools";
import { NoMetastore, NotCrawled } from "../crawl/NotCrawled";
import { useInventoryView } from "./InventoryViewProvider";
import { ObjectBrowser } from "./ObjectBrowser";
import { isNarrowed } from "./query";
import { SelectionBar } from "./SelectionBar";
import { useInventoryRows } from "./useInventoryRows";

export function InventoryScreen({ connection }: { connection: Connection }): ReactNode {
  const { name } = connection;
  const { query } = useInventoryView();
  const { workOf } = useCrawls();
  const inventory = useInventoryRows(name, query);
  const { page, problem, isFromCrawl } = inventory;
  const { crawl: job, failure } = workOf(name);
  const summary = page?.crawl ?? null;

  if (!summary && !hasNamespaces(connection) && failure?.problem.code === "unsupported") {
    return (
      <Screen title="Inventory">
        <Stage label="Inventory">
          <NoMetastore problem={failure.problem} />
        </Stage>
      </Screen>
    );
  }

  const tools = page?.crawl && (
    <CrawlTools summary={page.crawl} wideGrants={page.wide_grants} isCrawling={job !== null} />
  );
  function content(): ReactNode {
    if (!page) return !problem && <Loading>Reading the inventory…</Loading>;
    const hasRows = page.total > 0 || isNarrowed(query);
    if (summary && hasRows) {
      return (
        <ObjectBrowser connection={name} page={page} inventory={inventory}>
          {(onSkip) => <SelectionBar connection={name} page={page} onSkip={onSkip} />}
        </ObjectBrowser>
      );
    }
    if (job || (isFromCrawl && !problem) || summary?.state === "running")
      return <Loading>Objects appear here as they are read.</Loading>;
    if (summary) return <NoObjects />;
    return (
      <NotCrawled connection={name}>
        A crawl lists the schemas, tables, views, functions and grants of the Hive metastore, and finds what
        is in the way of an upgrade.
      </NotCrawled>
    );
  }
  return (
    <Screen title="Inventory" tools={tools}>
      <Stage label="Inventory">
        <CrawlActivity connection={name} summary={summary} isSettling={isFromCrawl} />
        {summary && <CrawlDigest counts={summary.counts} />}
        {problem && (
          <ProblemNotice
            title="The inventory could not be read"
            problem={problem}
            onRetry={inventory.reload}
          />
        )}
        {content()}
      </Stage>
    </Screen>
  );
}

function NoObjects(): ReactNode {
  return (
    <Empty icon={Database} title="No objects were found">
      The crawl ended early, its filter matched no schema, or you may not see any. Its report says more.
    </Empty>
  );
}
