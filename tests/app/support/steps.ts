/** Stretches of the way that several journeys share. */

import type { App } from "./app";

export async function openFolder(app: App, path: string): Promise<void> {
  await app.type("Folder path", path);
  await app.click("Open");
}

export async function review(app: App, ...tables: string[]): Promise<void> {
  for (const table of tables) await app.click(`Select ${table}`);
  await app.click("Review plan");
  await app.sees("Tables ready");
}

export async function confirm(app: App, tables = "1 table"): Promise<void> {
  await app.click("Continue");
  await app.sees("Stop every job that writes to these tables first.");
  await app.click(`Convert ${tables}`);
}
