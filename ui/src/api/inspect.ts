/** The commands that inspect tables, check their health and advise on formats. They reject as those in `commands.ts` do. */

import { invoke } from "@tauri-apps/api/core";
import { batchesTo } from "./batches";
import type {
  AdviceRequest,
  EngineChoice,
  FormatAdvice,
  HealthScan,
  Inspection,
  InspectRequest,
  MaintenanceRequest,
  Progress,
  Review,
  RowSample,
  ScanRequest,
  Term,
  WorkspaceScope,
} from "./types";

export const inspectApi = {
  inspect: (request: InspectRequest): Promise<Inspection> => invoke("inspect_table", { request }),
  sampleRows: (request: InspectRequest, limit: number): Promise<RowSample> =>
    invoke("sample_rows", { request, limit }),
  scan: async (request: ScanRequest, report: (progress: Progress) => void = () => {}): Promise<HealthScan> =>
    invoke("scan_health", { request, events: batchesTo(report) }),
  /** The scan then gives what it has. One of named tables goes on. */
  cancelScan: (): Promise<null> => invoke("cancel_health_scan"),
  /** Reads only what is kept on this machine. */
  knownHealth: (scope: WorkspaceScope): Promise<HealthScan> => invoke("known_health", { scope }),
  planMaintenance: (request: MaintenanceRequest): Promise<Review> => invoke("plan_maintenance", { request }),
  advise: (request: AdviceRequest): Promise<FormatAdvice> => invoke("advise_format", { request }),
  engines: (): Promise<EngineChoice[]> => invoke("engine_choices"),
  glossary: (): Promise<Term[]> => invoke("glossary"),
};
