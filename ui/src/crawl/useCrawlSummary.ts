import { useCallback } from "react";
import { inventoryApi } from "../api/inventory";
import type { CrawlSummary } from "../api/types";
import { type Query, useQuery } from "../api/useQuery";
import { EVERYTHING } from "../inventory/query";
import { useCrawls } from "./CrawlProvider";

/** Gives null before the first crawl. */
export function useCrawlSummary(connection: string): Query<CrawlSummary | null> {
  return useQuery(
    useCallback(async () => (await inventoryApi.page(connection, EVERYTHING, 0, 0)).crawl, [connection]),
    useCrawls().revision,
  );
}
