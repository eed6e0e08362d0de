/** The commands for crawling and the inventory. They reject and dismiss as those in `commands.ts` do. */

import { invoke } from "@tauri-apps/api/core";
import { batchesTo } from "./batches";
import type {
  CrawlProgress,
  CrawlRequest,
  CrawlSummary,
  ExportFormat,
  InventoryPage,
  InventoryQuery,
  LocationReport,
  ObjectDetail,
  ObjectSelection,
  SkipOutcome,
  SkipRequest,
} from "./types";

export type CrawlListener = (progress: CrawlProgress) => void;

export const inventoryApi = {
  /** Resolves when the crawl ends, also by being cancelled. The inventory can be read all the while. */
  crawl: (connection: string, request: CrawlRequest, listener: CrawlListener): Promise<CrawlSummary> =>
    invoke("crawl", { connection, request, events: batchesTo(listener) }),
  /** Reads grants and sizes now. It may run beside a crawl. */
  readDetails: (
    connection: string,
    selection: ObjectSelection,
    listener: CrawlListener,
  ): Promise<CrawlSummary> => invoke("read_details", { connection, selection, events: batchesTo(listener) }),
  /** Stops both of the above. */
  cancelCrawl: (connection: string): Promise<null> => invoke("cancel_crawl", { connection }),

  /** With `asLastRead`, the answer is as old as the last one without it, and waits for no reading. */
  page: (
    connection: string,
    query: InventoryQuery,
    offset: number,
    limit: number,
    asLastRead = false,
  ): Promise<InventoryPage> => invoke("inventory", { connection, query, offset, limit, asLastRead }),
  detail: (connection: string, id: string): Promise<ObjectDetail> =>
    invoke("object_detail", { connection, id }),
  /** Gives the number of rows written. */
  export: (connection: string, selection: ObjectSelection, format: ExportFormat): Promise<number | null> =>
    invoke("export_inventory", { connection, selection, format }),
  skip: (connection: string, request: SkipRequest): Promise<SkipOutcome> =>
    invoke("skip", { connection, request }),

  locations: (connection: string): Promise<LocationReport> => invoke("locations", { connection }),
  terraform: (connection: string): Promise<string> => invoke("terraform", { connection }),
  /** Gives the file's path. */
  exportTerraform: (connection: string): Promise<string | null> => invoke("export_terraform", { connection }),
  /** Both add to the imported mounts, and give how many the list held. */
  pasteMounts: (connection: string, text: string): Promise<number> =>
    invoke("paste_mounts", { connection, text }),
  importMounts: (connection: string): Promise<number | null> => invoke("import_mounts", { connection }),
  forgetImportedMounts: (connection: string): Promise<null> =>
    invoke("forget_imported_mounts", { connection }),
};
