import { useCallback, useState } from "react";
import { sharedApi } from "../api/shared";
import type { Exception, Problem, SharedPage, SharedQuery } from "../api/types";
import { usePacedQuery } from "../api/usePacedQuery";
import { inBlocks } from "../components/blocks";
import type { Rows } from "../components/Grid";
import { useConnections } from "../connections/ConnectionsProvider";
import { useCrawls } from "../crawl/CrawlProvider";

export interface Exceptions {
  /** The latest answer. It stays while the next one loads. */
  page: SharedPage | undefined;
  /** Every match, of which those around the view have arrived. */
  rows: Rows<Exception>;
  /** The active row, wherever the list has been scrolled to. */
  open: Exception | undefined;
  /** Whether the answer is to an earlier search or filter. */
  isBehind: boolean;
  problem: Problem | null;
  reload: () => void;
  onView: (first: number) => void;
}

/** An exception brings all its facts, so these blocks are smaller than the inventory's. */
const BLOCKS = inBlocks(40);

export function useExceptions(query: SharedQuery, active: number): Exceptions {
  const [offset, setOffset] = useState(0);
  const connections = JSON.stringify(useConnections().all.map(({ name }) => name));
  const stray = active >= offset && active < offset + BLOCKS.limit ? null : active;
  const { data, problem, reload } = usePacedQuery(
    useCallback(async () => {
      const page = await sharedApi.page(query, offset, BLOCKS.limit);
      const index = stray === null ? -1 : Math.min(stray, page.matches - 1);
      const apart = index < 0 ? undefined : (await sharedApi.page(query, index, 1)).exceptions[0];
      return { query, connections, offset, page, index, apart };
    }, [query, connections, offset, stray]),
    useCrawls().revision,
  );

  const rows: Rows<Exception> = {
    length: data?.page.matches ?? 0,
    at: (index) => (index === data?.index ? data.apart : data?.page.exceptions[index - data.offset]),
  };
  return {
    page: data?.page,
    rows,
    open: rows.at(Math.min(active, rows.length - 1)),
    isBehind: data?.query !== query || data.connections !== connections,
    problem,
    reload,
    onView: (first) => setOffset(BLOCKS.offsetAt(first)),
  };
}
