import { useCallback, useEffect, useState } from "react";
import { inventoryApi } from "../api/inventory";
import type { InventoryPage, InventoryQuery, InventoryRow, Problem } from "../api/types";
import { usePacedQuery } from "../api/usePacedQuery";
import { inBlocks } from "../components/blocks";
import type { Rows } from "../components/Grid";
import { useCrawls } from "../crawl/CrawlProvider";
import { useOperations } from "../operations/OperationsProvider";
import { EVERYTHING } from "./query";

export interface InventoryRows {
  /** The latest answer. It stays while the next one loads. */
  page: InventoryPage | undefined;
  /** Every match, of which those around the view have arrived. */
  rows: Rows<InventoryRow>;
  /** Whether the answer is to an earlier search, filter or order. */
  isBehind: boolean;
  /** Whether it was asked for while this window crawled. It outlasts the crawl for a moment. */
  isFromCrawl: boolean;
  problem: Problem | null;
  reload: () => void;
  onView: (first: number) => void;
  /** Both ends count. It asks for rows that have not arrived. */
  idsBetween: (from: number, to: number) => Promise<string[]>;
}

const BLOCKS = inBlocks(60);
const REFRESH_MILLISECONDS = 2000;

export function useInventoryRows(connection: string, query: InventoryQuery): InventoryRows {
  const { revision, refresh, workOf } = useCrawls();
  const { crawl, details } = workOf(connection);
  const isFromCrawl = crawl !== null;
  const { upgradeRunner, followUpRunner } = useOperations();
  // The command line may be crawling, which only an answer shows.
  const [wasBeingCrawled, setBeingCrawled] = useState(false);
  const isRunning = [upgradeRunner, followUpRunner].some(({ state }) => state.phase === "running");
  const isChanging = Boolean(crawl ?? details) || wasBeingCrawled || isRunning;
  const [offset, setOffset] = useState(0);
  const { data, problem, reload } = usePacedQuery(
    useCallback(
      async () => ({
        query,
        offset,
        isFromCrawl,
        page: await inventoryApi.page(connection, query, offset, BLOCKS.limit, isChanging),
      }),
      [connection, query, offset, isFromCrawl, isChanging],
    ),
    revision,
  );
  const isBeingCrawled = data?.page.crawl?.state === "running";
  if (isBeingCrawled !== wasBeingCrawled) setBeingCrawled(isBeingCrawled);
  useRereading(isChanging ? connection : null, refresh);

  const rows: Rows<InventoryRow> = {
    length: data?.page.matches ?? 0,
    at: (index) => data?.page.rows[index - data.offset],
  };
  async function idsBetween(from: number, to: number): Promise<string[]> {
    const [first, length] = [Math.min(from, to), Math.abs(to - from) + 1];
    const held = Array.from({ length }, (_, step) => rows.at(first + step)).filter(
      (row) => row !== undefined,
    );
    const found =
      held.length === length
        ? held
        : (await inventoryApi.page(connection, data?.query ?? query, first, length, isChanging)).rows;
    return found.map((row) => row.id);
  }
  return {
    page: data?.page,
    rows,
    isBehind: data?.query !== query,
    isFromCrawl: data?.isFromCrawl ?? false,
    problem,
    reload,
    onView: (first) => setOffset(BLOCKS.offsetAt(first)),
    idsBetween,
  };
}

/** Reading a large inventory again takes a second. While it keeps changing, that is done here, and no search waits. */
function useRereading(connection: string | null, onRead: () => void): void {
  useEffect(() => {
    if (connection === null) return;
    let [timer, isWanted] = [0, true];
    const again = (): void => {
      if (!isWanted) return;
      onRead();
      timer = window.setTimeout(read, REFRESH_MILLISECONDS);
    };
    // A failure is shown once the changes end, when the rows are read afresh.
    const read = (): void => void inventoryApi.page(connection, EVERYTHING, 0, 0).then(again, again);
    read();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [connection, onRead]);
}
