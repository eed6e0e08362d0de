/** Reads and writes a local catalog's file with Python's SQLite, and so without any of our own code. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const SCRIPT = `
import json, sqlite3, sys
print(json.dumps([row[0] for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2])]))`;

/** The first column of each row. */
export function inCatalog(lake: string, query: string): string[] {
  const file = join(lake, "lakeshift-catalog.db");
  return JSON.parse(execFileSync("python3", ["-c", SCRIPT, file, query], { encoding: "utf8" }));
}

/** Every table, view and function in the catalog that the sample is upgraded to, as `catalog.schema.name`. */
export function unityObjects(lake: string): string[] {
  return inCatalog(
    lake,
    "SELECT catalog || '.' || schema || '.' || name FROM objects WHERE catalog = 'sample' AND name != '' ORDER BY 1",
  );
}

const WRITE_SCRIPT = `
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    for statement, *values in json.load(sys.stdin):
        db.execute(statement, values)`;

/** Each is a statement, and then its values. */
export function addToCatalog(lake: string, statements: string[][]): void {
  const file = join(lake, "lakeshift-catalog.db");
  execFileSync("python3", ["-c", WRITE_SCRIPT, file], { input: JSON.stringify(statements) });
}

const HOLD_SCRIPT = `
import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute(sys.argv[2])
print(flush=True)
sys.stdin.read()`;

/** Makes a run or a crawl wait at a known point, for 30 seconds at most. It gives the way to let it go on. */
export async function holdCatalog(
  lake: string,
  against: "writers" | "everyone",
): Promise<() => Promise<void>> {
  const begin = against === "writers" ? "BEGIN IMMEDIATE" : "BEGIN EXCLUSIVE";
  const holder = spawn("python3", ["-c", HOLD_SCRIPT, join(lake, "lakeshift-catalog.db"), begin]);
  const ended = once(holder, "exit");
  async function release(): Promise<void> {
    holder.stdin.end();
    await ended;
  }
  onTestFinished(release);
  await once(holder.stdout, "data");
  return release;
}
