/** Service answers with only the fields that the interface reads. */

import type { Connection, Operation, Review, Run, TableSummary, Task } from "../src/api/types";

export const FOLDER: Connection = {
  name: "lake",
  location: "/lake",
  colour: null,
  read_only: false,
  databricks: null,
};

export const WORKSPACE: Connection = {
  ...FOLDER,
  name: "production",
  location: "https://workspace.example.com",
  databricks: {
    sign_in: { method: "token" },
    secrets: "keyring",
    workspace_id: null,
    warehouse_id: null,
    cluster_id: null,
    audit_catalog: "main",
    parquet_root: null,
    cannot_rename_iceberg: false,
  },
};

const NO_SETTINGS = { target: null, profile: null, endpoint: null, token: null, storage_root: null };

export const HIVE: Connection = {
  ...FOLDER,
  name: "hive",
  location: "thrift://metastore.example.com:9083",
  catalog: { ...NO_SETTINGS, kind: "hive" },
};

export const UNITY: Connection = {
  ...FOLDER,
  name: "unity",
  location: "https://unity.example.com",
  catalog: { ...NO_SETTINGS, kind: "unity" },
};

export function table(name: string, parts: Partial<TableSummary> = {}): TableSummary {
  const summary = {
    format: "PARQUET",
    files: 1,
    bytes: 100,
    partitioned_by: [],
    targets: ["DELTA", "ICEBERG"],
  };
  return { ...summary, name, fqn: `/lake/${name}`, ...parts } as TableSummary;
}

export function task(name: string, parts: Partial<Task> = {}): Task {
  const steps = ["Write", "Verify"].map((label) => ({ label, sql: null }));
  return {
    name,
    fqn: `/lake/${name}`,
    site: null,
    verdict: { state: "ready" },
    findings: [],
    steps,
    ...parts,
  } as Task;
}

export function review(tasks: Task[], phrase: string | null = null): Review {
  return {
    digest: "digest",
    plan: { kind: "convert", created_at: "2026-01-01T00:00:00Z", created_by: "user", tasks },
    confirmation: { question: "Convert?", reminder: "Stop writers.", without_undo: [], phrase },
  };
}

export function operation(runs: Partial<Run>[]): Operation {
  const common = {
    started_at: "2026-01-01T00:00:00Z",
    duration_ms: 1,
    operation_id: "op",
    plan_digest: "digest",
    unapplied: [],
  };
  return {
    operation_id: "op",
    kind: "convert",
    runs: runs.map((run, index) => ({
      run: { ...common, ...run } as Run,
      task: task(`t${index}`),
      steps: [],
    })),
  };
}

/** A promise that the test settles. */
export function deferred<T>() {
  const controls = {} as { resolve: (value: T) => void; reject: (error: unknown) => void };
  const promise = new Promise<T>((resolve, reject) => Object.assign(controls, { resolve, reject }));
  return { promise, ...controls };
}
