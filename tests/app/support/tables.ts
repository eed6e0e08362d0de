/** Tables as outside engines write and read them, through the tests' Python. */

import { execFileSync } from "node:child_process";

function python(script: string, folder: string): string {
  // Arrow's threads can abort the interpreter as it exits, after the work is done.
  const whole = `import os, sys\nfolder = sys.argv[1]\n${script}\nsys.stdout.flush()\nos._exit(0)`;
  return execFileSync("python", ["-c", whole, folder], { encoding: "utf8" });
}

/** Plain Parquet, in 24 files of 10 rows. */
export function writeSmallFiles(folder: string): void {
  python(
    `import pyarrow as pa, pyarrow.parquet as pq
os.makedirs(folder)
for part in range(24):
    pq.write_table(pa.table({"id": range(part * 10, part * 10 + 10)}), f"{folder}/part-{part}.parquet")`,
    folder,
  );
}

/** Delta: three rows, then two more with a new column, then one deleted. */
export function writeThreeCommits(folder: string): void {
  python(
    `import pyarrow as pa
from deltalake import DeltaTable, write_deltalake
write_deltalake(folder, pa.table({"city": ["Oslo", "Lima", "Pune"]}))
write_deltalake(folder, pa.table({"city": ["Graz", "Cork"], "rank": [4, 5]}), mode="append", schema_mode="merge")
DeltaTable(folder).delete("city = 'Lima'")`,
    folder,
  );
}

export function readDelta(folder: string): { files: number; ids: number[] } {
  const script = `import json
from deltalake import DeltaTable
table = DeltaTable(folder)
print(json.dumps({"files": len(table.file_uris()), "ids": sorted(table.to_pyarrow_table()["id"].to_pylist())}))`;
  return JSON.parse(python(script, folder));
}
