import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const OBJECTS = 100_000;

/** The sample, grown to that many tables and views, and crawled. */
export function createEstate(root: string, cli: (...args: string[]) => unknown): void {
  const sample = join(root, "sample");
  cli("demo", sample);
  const grow = join(import.meta.dirname, "grow.py");
  execFileSync("python3", [grow, join(sample, "lakeshift-catalog.db"), String(OBJECTS)]);
  cli("crawl", "--quick");
}
