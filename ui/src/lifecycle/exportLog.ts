import { lifecycleApi } from "../api/lifecycle";

/** Asks where to save the log, and gives what to say of it. */
export async function exportLog(): Promise<string | null> {
  const path = await lifecycleApi.exportLog();
  return (
    path && `Exported the log to ${path}. It names tables, folders and hosts: read it before you share it.`
  );
}
