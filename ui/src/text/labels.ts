/** The words and tones that stand for the service's codes. */

import type {
  AccessEffect,
  Backup,
  BlockerCause,
  OperationKind,
  Outcome,
  Run,
  Status,
  StepState,
  Strategy,
  TableFormat,
  Task,
} from "../api/types";

export type Tone = "done" | "warning" | "failed" | "running" | "waiting" | "neutral";

export interface Mark {
  label: string;
  tone: Tone;
}

export const FORMATS: Record<TableFormat, string> = {
  DELTA: "Delta",
  ICEBERG: "Iceberg",
  HUDI: "Hudi",
  PARQUET: "Parquet",
};

export const ALL_FORMATS = Object.keys(FORMATS) as TableFormat[];

interface StrategyText {
  label: string;
  meaning: string;
}

function copyAs(format: TableFormat): StrategyText {
  return {
    label: "Copy",
    meaning: `The warehouse copies every row into a new ${FORMATS[format]} table, which is verified and takes over the name.`,
  };
}

export const STRATEGIES: Record<Strategy, StrategyText> = {
  metadata: { label: "Metadata only", meaning: "New metadata over the same data files." },
  rewrite: { label: "Rewrite", meaning: "New metadata, and the files below are written again." },
  uniform: { label: "Uniform", meaning: "The table stays Delta, and Iceberg readers can read it too." },
  append: {
    label: "Append",
    meaning: "One new commit takes in the files that a Parquet writer added.",
  },
  convert_to_delta: {
    label: "In place",
    meaning: "CONVERT TO DELTA writes a Delta log over the same data files.",
  },
  ctas_delta: copyAs("DELTA"),
  ctas_iceberg: copyAs("ICEBERG"),
  ctas_parquet: copyAs("PARQUET"),
};

const WORKSPACE_UNIFORM: StrategyText = {
  label: "UniForm",
  meaning: "The table stays Delta, and Databricks keeps Iceberg metadata beside it for other readers.",
};

const REFRESHED_UNIFORM: StrategyText = {
  label: "Uniform",
  meaning: "The Iceberg metadata catches up with Delta's commits. The Delta table stays as it is.",
};

export function isRefresh({ impact }: Task): boolean {
  return impact?.is_refresh === true;
}

export function strategyOf(task: Task): StrategyText | null {
  const { strategy, site } = task;
  if (strategy === "uniform" && isRefresh(task)) return REFRESHED_UNIFORM;
  return site && strategy === "uniform" ? WORKSPACE_UNIFORM : strategy && STRATEGIES[strategy];
}

interface KindText {
  verb: string;
  ongoing: string;
  done: string;
}

export const KINDS: Record<OperationKind, KindText> = {
  convert: { verb: "Convert", ongoing: "Converting", done: "converted" },
  undo: { verb: "Undo", ongoing: "Restoring", done: "restored" },
  cleanup: { verb: "Clean up", ongoing: "Cleaning up", done: "cleaned up" },
  retry: { verb: "Retry", ongoing: "Retrying", done: "completed" },
  upgrade: { verb: "Upgrade", ongoing: "Upgrading", done: "upgraded" },
  verify: { verb: "Verify", ongoing: "Verifying", done: "verified" },
  revert: { verb: "Revert", ongoing: "Reverting", done: "reverted" },
  move: { verb: "Move", ongoing: "Moving", done: "moved" },
  alias: { verb: "Alias", ongoing: "Creating aliases", done: "aliased" },
  maintain: { verb: "Maintain", ongoing: "Maintaining", done: "maintained" },
  register: { verb: "Register", ongoing: "Registering", done: "registered" },
};

const REFRESH: KindText = { verb: "Refresh", ongoing: "Refreshing", done: "refreshed" };
const VACUUM: KindText = { verb: "Vacuum", ongoing: "Vacuuming", done: "vacuumed" };

/** To the service a refresh is a conversion. A batch reads as a refresh if every table that would run is one. */
export function kindOf(kind: OperationKind, tasks: readonly Task[]): KindText {
  if (kind === "maintain" && tasks[0]?.maintenance?.action === "vacuum") return VACUUM;
  const ready = tasks.filter(({ verdict }) => verdict.state === "ready");
  const telling = ready.length > 0 ? ready : tasks;
  return kind === "convert" && telling.length > 0 && telling.every(isRefresh) ? REFRESH : KINDS[kind];
}

export function verbOf({ kind, is_refresh }: Run): string {
  return (kind === "convert" && is_refresh ? REFRESH : KINDS[kind]).verb;
}

/** What an operation counts: tables alone, or also views and functions. */
export function nounOf(tasks: readonly Task[]): "table" | "object" {
  return tasks.some((task) => task.upgrade) ? "object" : "table";
}

export const OUTCOMES: Record<Outcome, Mark> = {
  waiting: { label: "Waiting", tone: "waiting" },
  running: { label: "Running", tone: "running" },
  converted: { label: "Converted", tone: "done" },
  restored: { label: "Restored", tone: "done" },
  cleaned: { label: "Cleaned up", tone: "done" },
  retried: { label: "Retried", tone: "done" },
  upgraded: { label: "Upgraded", tone: "done" },
  verified: { label: "Verified", tone: "done" },
  reverted: { label: "Reverted", tone: "done" },
  moved: { label: "Moved", tone: "done" },
  aliased: { label: "Aliased", tone: "done" },
  maintained: { label: "Maintained", tone: "done" },
  registered: { label: "Registered", tone: "done" },
  dry_run: { label: "Dry run", tone: "neutral" },
  already: { label: "Nothing to do", tone: "neutral" },
  refused: { label: "Refused", tone: "warning" },
  stale: { label: "Stale", tone: "warning" },
  cancelled: { label: "Cancelled", tone: "warning" },
  failed: { label: "Failed", tone: "failed" },
  interrupted: { label: "Interrupted", tone: "failed" },
};

export const STATUSES: Record<Status, string> = {
  running: "Running",
  converted: "Converted",
  restored: "Restored",
  cleaned: "Cleaned up",
  retried: "Retried",
  upgraded: "Upgraded",
  verified: "Verified",
  reverted: "Reverted",
  moved: "Moved",
  aliased: "Aliased",
  maintained: "Maintained",
  registered: "Registered",
  skipped: "Skipped",
  failed: "Failed",
};

export const BLOCKED: Mark = { label: "Blocked", tone: "warning" };

export const BLOCKER_CAUSES: Record<BlockerCause, string> = {
  unreadable: "Could not be read",
  dataset: "Databricks dataset",
  jdbc: "Reads another database",
  jar_function: "Function in a JAR",
  cluster_mode: "Cluster's access mode",
  unknown_mount: "Unknown mount",
  no_external_location: "No external location",
  shared_location: "Shares its folder",
  empty_column_name: "Column without a name",
  denial: "DENY has no equivalent",
  mapping: "Problem in the mapping",
  sql: "SQL cannot be followed",
  duplicate: "Shared with another workspace",
  master: "Its master is not ready",
  dependency: "Waits for what it uses",
  widening: "Widens access",
  managed_location: "No managed location",
  privilege: "Privilege missing",
  cluster: "Needs a cluster",
  partitions: "Stray partitions",
  target_taken: "Target belongs to something else",
  unfinished: "Unfinished run",
  target_written: "Target was written to",
  source_gone: "Source is gone",
  consent: "Needs consent to delete",
  in_use: "Something still uses it",
  loss: "Something would be lost",
  unmovable: "Cannot be moved",
};

/** A remedy names the command line's option in brackets, and the app shows a control in its place. */
export function withoutOptions(remedy: string): string {
  return remedy.replace(/ \((?:lakeshift |(?:[a-z]+ )?--)[^)]*\)/g, "");
}

export const ACCESS_EFFECTS: Record<AccessEffect, Mark> = {
  gained: { label: "Gained", tone: "warning" },
  lost: { label: "Lost", tone: "failed" },
  added: { label: "Added", tone: "done" },
  kept: { label: "Kept", tone: "neutral" },
};

export const STEP_STATES: Record<StepState, Mark> = {
  not_run: { label: "Not run", tone: "waiting" },
  started: { label: "Started", tone: "running" },
  done: { label: "Done", tone: "done" },
  failed: { label: "Failed", tone: "failed" },
  rolled_back: { label: "Rolled back", tone: "warning" },
};

const BACKUPS: Record<Backup, string> = {
  kept: "Kept in the table's folder.",
  needless: "None is needed to undo this conversion.",
  restored: "Put back: this conversion was undone.",
  deleted: "Deleted: this conversion can no longer be undone.",
};

export function describeBackup(backup: Backup, run: Run): string {
  if (backup === "kept" && run.workspace) return "Kept in the same schema, under another name.";
  const work = run.is_refresh ? "refresh" : run.kind === "convert" ? "conversion" : "run";
  return BACKUPS[backup].replace("conversion", work);
}

/** Also warns of a run that left something behind, which still counts as done. */
export function attentionMark(run: Run): Mark {
  const mark = runMark(run);
  if (mark.tone !== "done" || run.unapplied.length === 0) return mark;
  return { tone: "warning", label: run.outcome === "converted" ? mark.label : `${mark.label} in part` };
}

/** A conversion that was later undone must not read as if the table were still converted. */
export function runMark(run: Run): Mark {
  if (run.outcome === "refused" && run.problem?.code === "blocked") return BLOCKED;
  if (run.problem?.code === "drifted") return { label: "Drifted", tone: "warning" };
  if (run.backup === "restored") return { label: "Undone", tone: "neutral" };
  if (run.outcome === "converted" && run.is_refresh) return { label: "Refreshed", tone: "done" };
  return OUTCOMES[run.outcome];
}
