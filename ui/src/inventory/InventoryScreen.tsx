import { Database, SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Connection, InventoryPage } from "../api/types";
import { Button } from "../components/Button";
import { Screen, Stage } from "../components/Layout";
import { Empty, Loading, ProblemNotice } from "../components/Notices";
import { CrawlActivity } from "../crawl/CrawlActivity";
import { CrawlDigest } from "../crawl/CrawlDigest";
import { useCrawls } from "../crawl/CrawlProvider";
import { CrawlTools } from "../crawl/CrawlTools";
import { NoMetastore, NotCrawled } from "../crawl/NotCrawled";
import { count } from "../text/quantities";
import { Filters } from "./Filters";
import { useInventoryView } from "./InventoryViewProvider";
import { ObjectPanel } from "./ObjectPanel";
import { ObjectTable } from "./ObjectTable";
import { isNarrowed } from "./query";
import { NOTHING } from "./selection";
import { SelectionBar } from "./SelectionBar";
import { SkipDialog, type Skipping } from "./SkipDialog";
import { type InventoryRows, useInventoryRows } from "./useInventoryRows";

export function InventoryScreen({ connection }: { connection: Connection }): ReactNode {
  const { name } = connection;
  const { query } = useInventoryView();
  const { workOf } = useCrawls();
  const inventory = useInventoryRows(name, query);
  const { page, problem, isFromCrawl } = inventory;
  const { crawl: job, failure } = workOf(name);
  const summary = page?.crawl ?? null;

  if (!summary && !connection.databricks && failure?.problem.code === "unsupported") {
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
    if (summary && hasRows) return <Objects connection={name} page={page} inventory={inventory} />;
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

interface ObjectsProps {
  connection: string;
  page: InventoryPage;
  inventory: InventoryRows;
}

function Objects({ connection, page, inventory }: ObjectsProps): ReactNode {
  const { openId, change, showOnly } = useInventoryView();
  const [skipping, setSkipping] = useState<Skipping | null>(null);
  const closePanel = (): void => change({ openId: null });
  const onKeyDown = ({ key }: KeyboardEvent): void => void (key === "Escape" && closePanel());
  return (
    <>
      <Filters facets={page.facets} />
      <div className="browser" aria-busy={inventory.isBehind && !inventory.problem} onKeyDown={onKeyDown}>
        {page.matches > 0 ? (
          <ObjectTable inventory={inventory} />
        ) : (
          <Empty
            icon={SearchX}
            title="No objects match"
            action={<Button onPress={() => showOnly({})}>Show all objects</Button>}
          >
            None of the {count(page.total, "object")} in the inventory fits this search and these filters.
          </Empty>
        )}
        {openId && (
          <ObjectPanel
            connection={connection}
            id={openId}
            onSkip={setSkipping}
            onOpen={(id) => change({ openId: id })}
            onClose={closePanel}
          />
        )}
      </div>
      <SelectionBar connection={connection} page={page} onSkip={setSkipping} />
      {skipping && (
        <SkipDialog
          connection={connection}
          skipping={skipping}
          onDone={() => change({ selection: NOTHING })}
          onClose={() => setSkipping(null)}
        />
      )}
    </>
  );
}

function NoObjects(): ReactNode {
  return (
    <Empty icon={Database} title="No objects were found">
      The crawl ended early, its filter matched no schema, or you may not see any. Its report says more.
    </Empty>
  );
}
