/** The app's Tauri commands. Each rejects with a `Problem`; one that opens a file dialog gives null if it is dismissed. */

import { Channel, invoke } from "@tauri-apps/api/core";
import { batchesTo } from "./batches";
import type {
  Check,
  Connection,
  ConnectionDraft,
  ConvertRequest,
  ExportFormat,
  HistoryFilter,
  HistoryPage,
  HistorySync,
  Operation,
  Profile,
  RegisterRequest,
  Review,
  RunDetail,
  RunEvent,
  RunRequest,
  RunSelection,
  SqlWarehouse,
  TableListing,
} from "./types";

export type RunListener = (event: RunEvent) => void;

export const api = {
  connections: (): Promise<Connection[]> => invoke("connections"),
  chooseFolder: (): Promise<string | null> => invoke("choose_folder"),
  openFolder: (path: string): Promise<Connection> => invoke("open_folder", { path }),
  saveConnection: (draft: ConnectionDraft): Promise<Connection> => invoke("save_connection", { draft }),
  forgetConnection: (name: string): Promise<null> => invoke("forget_connection", { name }),
  defaultSampleFolder: (): Promise<string> => invoke("default_sample_folder"),
  createSample: (path: string): Promise<Connection> => invoke("create_sample", { path }),
  /** `path` is the first sample's folder. */
  addSecondSample: (path: string): Promise<Connection> => invoke("add_second_sample", { path }),
  /** In a workspace or a catalog, `within` is nothing for the catalogs, a catalog for its schemas, or a schema for its tables. */
  listTables: (connection: string, within: string | null = null): Promise<TableListing> =>
    invoke("list_tables", { connection, within }),

  profiles: (): Promise<Profile[]> => invoke("profiles"),
  checkKeyring: (): Promise<null> => invoke("check_keyring"),
  /** Opens the browser. `show` gets the address, in case none opens. */
  signIn: (name: string, show: (address: string) => void): Promise<null> =>
    invoke("sign_in", { name, address: new Channel(show) }),
  cancelSignIn: (): Promise<null> => invoke("cancel_sign_in"),
  warehouses: (connection: string): Promise<SqlWarehouse[]> => invoke("warehouses", { connection }),
  startWarehouse: (connection: string): Promise<null> => invoke("start_warehouse", { connection }),
  testConnection: (connection: string, schema: string | null): Promise<Check[]> =>
    invoke("test_connection", { connection, schema }),
  deepTestConnection: (
    connection: string,
    schema: string,
    report: (check: Check) => void,
  ): Promise<Check[]> => invoke("deep_test_connection", { connection, schema, checks: new Channel(report) }),

  planConvert: (request: ConvertRequest): Promise<Review> => invoke("plan_convert", { request }),
  planRegister: (request: RegisterRequest): Promise<Review> => invoke("plan_register", { request }),
  /** `deleteManaged` is the consent to delete the managed copies that an upgrade made. */
  planUndo: (selection: RunSelection, deleteManaged: boolean): Promise<Review> =>
    invoke("plan_undo", { selection, deleteManaged }),
  planCleanup: (selection: RunSelection): Promise<Review> => invoke("plan_cleanup", { selection }),
  planRetry: (selection: RunSelection): Promise<Review> => invoke("plan_retry", { selection }),
  planSql: (digest: string): Promise<string> => invoke("plan_sql", { digest }),
  /** Gives the file's path. */
  saveSql: (digest: string): Promise<string | null> => invoke("save_sql", { digest }),
  /** Gives the file's path. */
  savePlan: (digest: string): Promise<string | null> => invoke("save_plan", { digest }),
  loadPlan: (): Promise<Review | null> => invoke("load_plan"),

  /** Reads a stop time as a person types it, and gives the timestamp that `run` and `resume` take. */
  stopTime: (text: string): Promise<string> => invoke("stop_time", { text }),
  run: (request: RunRequest, listener: RunListener, stopAt: string | null): Promise<Operation> =>
    invoke("run", { request, stopAt, events: batchesTo(listener) }),
  resume: (operationId: string, listener: RunListener, stopAt: string | null): Promise<Operation> =>
    invoke("resume", { operationId, stopAt, events: batchesTo(listener) }),
  cancel: (operationId: string): Promise<null> => invoke("cancel", { operationId }),

  history: (filter: HistoryFilter): Promise<HistoryPage> => invoke("history", { filter }),
  syncHistory: (mayStart: boolean): Promise<HistorySync> => invoke("sync_history", { mayStart }),
  runDetail: (runId: string): Promise<RunDetail> => invoke("run_detail", { runId }),
  operation: (operationId: string): Promise<Operation> => invoke("operation", { operationId }),
  /** Gives the number of rows written. */
  exportHistory: (filter: HistoryFilter, format: ExportFormat): Promise<number | null> =>
    invoke("export_history", { filter, format }),
};
