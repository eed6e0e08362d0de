/** Closing the app, and its log. */

import { invoke, isTauri } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { UnderWay } from "./types";

export const lifecycleApi = {
  /** Asking also shows the window that a wish to close was heard. */
  underWay: (): Promise<UnderWay | null> => invoke("under_way"),
  /** Answers once every run and crawl has ended. */
  stopEverything: (): Promise<null> => invoke("stop_everything"),
  quit: (): Promise<null> => invoke("quit"),
  /** Gives the file's path. */
  exportLog: (): Promise<string | null> => invoke("export_log"),
};

/** Hears of each attempt to close that was held up, and gives the way to stop. */
export async function watchClosing(hear: (work: UnderWay) => void): Promise<() => void> {
  if (!isTauri()) return () => {};
  return listen<UnderWay>("close-requested", ({ payload }) => hear(payload));
}

export function logFault(fault: unknown, where = ""): void {
  if (!isTauri()) return;
  const text = fault instanceof Error ? `${String(fault)}\n${fault.stack ?? ""}` : JSON.stringify(fault);
  // A failure here must not be reported in turn.
  invoke("log_fault", { text: `${text}${where}` }).catch(() => {});
}
