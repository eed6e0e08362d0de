import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** The first data file of each sample table. */
export const FIRST_FILE = "part-00000.snappy.parquet";

/** Every file's hash and every folder, by relative path. Equal values mean byte-for-byte equal trees. */
export function fingerprint(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const path = join(folder, name);
    return [
      name,
      statSync(path).isDirectory() ? "folder" : createHash("sha256").update(readFileSync(path)).digest("hex"),
    ];
  });
  return Object.fromEntries(entries);
}

/** The sample's catalog follows each conversion and undo, so its bytes never return to what they were. */
export function withoutCatalog(files: Record<string, string>): Record<string, string> {
  return { ...files, "lakeshift-catalog.db": "changes" };
}

/** The files under a folder that hold the text, in UTF-8 or, as a web view stores it, in UTF-16. */
export function filesHolding(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .filter((path) => {
      const bytes = readFileSync(path);
      return bytes.includes(text) || bytes.includes(text, 0, "utf16le");
    });
}
