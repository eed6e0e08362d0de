// Generated from lakeshift-core. To refresh: UPDATE_TYPES=1 cargo test -p lakeshift-core

/**
 * A person's answer to a [`Confirmation`].
 */
export type Approval = { phrase: string | null, };

/**
 * What became of the files that a conversion parked.
 */
export type Backup = "kept" | "restored" | "deleted";

export type Confirmation = { question: string, reminder: string,
/**
 * The text to type, when the plan deletes something for good.
 */
phrase: string | null, };

/**
 * A folder of tables that the user has opened.
 */
export type Connection = { name: string, location: string, };

export type ConvertOptions = {
/**
 * Accepts lost rules and layouts. It never covers values.
 */
accept_loss: boolean,
/**
 * Makes Delta to Iceberg a cutover instead of `uniform`.
 */
iceberg_physical: boolean,
/**
 * Deletes the backup once the result is verified, which rules out undo.
 */
no_backup: boolean,
/**
 * Rewrites every data file, even those that could be kept.
 */
rewrite: boolean, verify: VerifyLevel,
/**
 * Corrects the partition columns inferred from a Parquet table's folders.
 */
partitions: Array<PartitionColumn>,
/**
 * The zone of timestamp partition values that state none. UTC if absent.
 */
time_zone: string | null,
/**
 * The name of an Iceberg table's current metadata file.
 */
iceberg_metadata: string | null,
/**
 * Where a copying strategy puts its result.
 */
location: string | null, };

export type ConvertRequest = {
/**
 * The connection in which table names are looked up. Paths need none.
 */
connection: string | null, targets: Array<ConvertTarget>, };

export type ConvertTarget = {
/**
 * A path, a `file:` URL, or a name within the connection.
 */
table: string, to: TableFormat, options: ConvertOptions, };

/**
 * What callers branch on. Messages may be reworded; codes stay.
 */
export type ErrorCode = "invalid_input" | "not_found" | "not_a_table" | "corrupt" | "unsupported" | "would_change_values" | "loss_not_accepted" | "needs_cutover" | "needs_partitions" | "needs_metadata_file" | "unsafe_location" | "confirmation_required" | "stale_plan" | "locked" | "unfinished" | "late_write" | "cannot_undo" | "verification_failed" | "permission_denied" | "disk_full" | "io" | "store" | "cancelled" | "internal";

export type ExportFormat = "csv" | "json";

export type Finding = { kind: FindingKind,
/**
 * Whole sentences.
 */
message: string, };

export type FindingKind = "loss" | "readers" | "warning" | "note";

export type HistoryFilter = { status?: Status | null, outcome?: Outcome | null,
/**
 * Text that the table's name or path contains, in any case.
 */
name?: string | null,
/**
 * The source or the destination format.
 */
format?: TableFormat | null, dry_run?: boolean | null,
/**
 * An operation id, or its beginning.
 */
operation_id?: string | null, kind?: OperationKind | null,
/**
 * Every match if absent.
 */
limit?: number | null, offset?: number | null, };

export type HistoryPage = {
/**
 * Newest operation first.
 */
rows: Array<Run>,
/**
 * The number of rows in this page.
 */
count: number,
/**
 * The number of rows that match the filter.
 */
total: number, };

/**
 * What a conversion does to a table's live data files.
 */
export type Impact = { rows: number, bytes: number, files_kept: number, files_moved: number, files_rewritten: number, bytes_to_rewrite: number, rewrites: Array<RewriteGroup>,
/**
 * The partition columns of the result.
 */
partitions: Array<PartitionColumn>,
/**
 * The partition columns read from folder names, which the user may correct.
 */
inferred_partitions: Array<PartitionColumn>,
/**
 * The zone in which zone-less timestamp partition values are read or written, if there are any.
 */
time_zone: string | null, };

/**
 * One batch, with its runs in the order of the plan.
 */
export type Operation = { operation_id: string, kind: OperationKind, runs: Array<RunDetail>, };

export type OperationKind = "convert" | "undo" | "cleanup";

export type Outcome = "waiting" | "running" | "converted" | "restored" | "cleaned" | "dry_run" | "already" | "refused" | "stale" | "cancelled" | "failed" | "interrupted";

export type PartitionColumn = { name: string,
/**
 * For example `string`, `date` or `decimal(10,2)`.
 */
data_type: string, };

export type Plan = { kind: OperationKind, created_at: string, created_by: string, tasks: Array<Task>, };

/**
 * An error as people see it: the object and cause, then what to do.
 */
export type Problem = { code: ErrorCode, message: string, next_step: string, };

/**
 * Progress within a step.
 */
export type Progress = { done: number, total: number, };

export type Review = {
/**
 * The SHA-256 of the plan and its report. It is also the handle by which the plan is run or saved.
 */
digest: string, plan: Plan,
/**
 * Absent when the plan would change nothing.
 */
confirmation: Confirmation | null, };

/**
 * The files that must be rewritten for one reason.
 */
export type RewriteGroup = { reason: string, files: number, bytes: number,
/**
 * The first [`Self::MAX_PATHS`] of them.
 */
paths: Array<string>, };

/**
 * One row of history: one table in one operation.
 */
export type Run = { run_id: string, operation_id: string, kind: OperationKind, fqn: string, name: string, source_format: TableFormat | null, destination_format: TableFormat | null, strategy_used: Strategy | null, status: Status, outcome: Outcome, dry_run: boolean, started_at: string, duration_ms: number,
/**
 * The failed step's label and the problem, as one text.
 */
error: string | null, problem: Problem | null, failed_step: string | null, verification: Verification | null, backup: Backup | null, can_undo: boolean, can_resume: boolean, can_clean_up: boolean, run_by: string, approved_by: string | null, note: string | null, plan_digest: string, };

export type RunDetail = { run: Run, task: Task, steps: Array<StepRecord>, };

/**
 * `task` is a position in the plan, and `step` one in that task.
 */
export type RunEvent = { "event": "started", operation_id: string, } | { "event": "step_started", task: number, step: number, label: string, } | { "event": "step_progress", task: number, progress: Progress, } | { "event": "rolling_back", task: number, } | { "event": "task_finished", task: number, run: Run, };

export type RunMode = "dry_run" | "apply";

export type RunRequest = {
/**
 * The digest of the [`Review`] that the person saw.
 */
digest: string, mode: RunMode, approval: Approval | null,
/**
 * A ticket or note for history.
 */
note: string | null,
/**
 * Who approved the plan, if not the person who runs it.
 */
approved_by: string | null, };

/**
 * The runs to undo or clean up.
 */
export type RunSelection = {
/**
 * An operation id, or its beginning. Cleanup takes every operation if it is absent.
 */
operation_id: string | null,
/**
 * Names or paths; every table if empty.
 */
tables: Array<string>, };

/**
 * The coarse result that scripts branch on. [`Outcome`] tells the cases apart.
 */
export type Status = "running" | "converted" | "restored" | "cleaned" | "skipped" | "failed";

export type Step = { label: string, sql: string | null, action: Versioned, };

export type StepRecord = { label: string, sql: string | null, state: StepState, duration_ms: number | null, };

export type StepState = "not_run" | "started" | "done" | "failed" | "rolled_back";

export type Strategy = "metadata" | "rewrite" | "uniform";

export type TableFormat = "DELTA" | "ICEBERG" | "HUDI" | "PARQUET";

export type TableListing = { connection: Connection, tables: Array<TableSummary>, };

export type TableSummary = { fqn: string,
/**
 * The name within the connection, such as `sales.orders`.
 */
name: string, format: TableFormat | null,
/**
 * Whether this is a Delta table with Iceberg metadata beside it.
 */
uniform: boolean,
/**
 * Live data files and their size; absent when unknown.
 */
files: number | null, bytes: number | null, partitioned_by: Array<string>,
/**
 * The formats that the table can be converted to, the suggested one first. Empty if it is ineligible.
 */
targets: Array<TableFormat>,
/**
 * Why it is ineligible.
 */
problem: Problem | null,
/**
 * Folders outside the table that hold some of its files.
 */
borrows_from: Array<string>, };

/**
 * Everything that will be done to one object.
 */
export type Task = {
/**
 * The object's full name; for a table in a folder, its absolute path.
 */
fqn: string,
/**
 * A short name to show.
 */
name: string, source_format: TableFormat | null, destination_format: TableFormat | null, strategy: Strategy | null, verdict: Verdict, impact: Impact | null, findings: Array<Finding>,
/**
 * Present for a refused task too, when the user can lift the refusal by accepting a loss.
 */
steps: Array<Step>,
/**
 * How to undo the task, or why that is impossible.
 */
way_back: string,
/**
 * Whether the task deletes something for good.
 */
destructive: boolean,
/**
 * The location under which data files are moved or deleted, which would break another table that reads them.
 */
disturbs: string | null,
/**
 * Folders outside the table that hold some of its files.
 */
borrows_from: Array<string>,
/**
 * The ids of the runs that this task undoes or cleans up.
 */
acts_on: Array<string>,
/**
 * The state that the plan assumed.
 */
assumes: Versioned | null, };

export type Verdict = { "state": "ready" } | { "state": "already", reason: string, } | { "state": "refused", problem: Problem, } | { "state": "failed", problem: Problem, };

export type Verification = {
/**
 * The library that reopened the result.
 */
reader: string, columns: number, files: number, rows: number,
/**
 * The rows that were also compared by checksum.
 */
rows_checksummed: number,
/**
 * The Iceberg metadata file to register in a catalog.
 */
metadata_location: string | null, };

export type VerifyLevel = "standard" | "full";

/**
 * A value that only the engine that made it reads.
 */
export type Versioned = { version: number, body: unknown, };
