/** The app's Tauri commands. Each rejects with a `Problem`; one that opens a file dialog gives null if it is dismissed. */

import { Channel, invoke } from "@tauri-apps/api/core";
import type {
  Connection,
  ConvertRequest,
  ExportFormat,
  HistoryFilter,
  HistoryPage,
  Operation,
  Review,
  RunDetail,
  RunEvent,
  RunRequest,
  RunSelection,
  TableListing,
} from "./types";

export type RunListener = (event: RunEvent) => void;

export const api = {
  connections: (): Promise<Connection[]> => invoke("connections"),
  chooseFolder: (): Promise<string | null> => invoke("choose_folder"),
  openFolder: (path: string): Promise<Connection> => invoke("open_folder", { path }),
  forgetConnection: (name: string): Promise<null> => invoke("forget_connection", { name }),
  defaultSampleFolder: (): Promise<string> => invoke("default_sample_folder"),
  createSample: (path: string): Promise<Connection> => invoke("create_sample", { path }),
  listTables: (connection: string): Promise<TableListing> => invoke("list_tables", { connection }),

  planConvert: (request: ConvertRequest): Promise<Review> => invoke("plan_convert", { request }),
  planUndo: (selection: RunSelection): Promise<Review> => invoke("plan_undo", { selection }),
  planCleanup: (selection: RunSelection): Promise<Review> => invoke("plan_cleanup", { selection }),
  /** Gives the file's path. */
  savePlan: (digest: string): Promise<string | null> => invoke("save_plan", { digest }),
  loadPlan: (): Promise<Review | null> => invoke("load_plan"),

  run: (request: RunRequest, listener: RunListener): Promise<Operation> =>
    invoke("run", { request, events: new Channel(listener) }),
  resume: (operationId: string, listener: RunListener): Promise<Operation> =>
    invoke("resume", { operationId, events: new Channel(listener) }),
  cancel: (operationId: string): Promise<null> => invoke("cancel", { operationId }),

  history: (filter: HistoryFilter): Promise<HistoryPage> => invoke("history", { filter }),
  runDetail: (runId: string): Promise<RunDetail> => invoke("run_detail", { runId }),
  operation: (operationId: string): Promise<Operation> => invoke("operation", { operationId }),
  /** Gives the number of rows written. */
  exportHistory: (filter: HistoryFilter, format: ExportFormat): Promise<number | null> =>
    invoke("export_history", { filter, format }),
};
