// Generated from lakeshift-core. To refresh: UPDATE_TYPES=1 cargo test -p lakeshift-core

/**
 * A person's answer to a [`Confirmation`].
 */
export type Approval = { phrase: string | null, };

/**
 * What became of the files or the table that a conversion set aside.
 */
export type Backup = "kept" | "needless" | "restored" | "deleted";

/**
 * One line of a connection's test.
 */
export type Check = { name: string, state: CheckState,
/**
 * What was found, or what went wrong.
 */
detail: string, remedy: string | null, };

export type CheckState = "passed" | "failed" | "not_run";

export type Colour = "red" | "orange" | "yellow" | "green" | "blue" | "purple";

export type Confirmation = { question: string, reminder: string,
/**
 * The text to type, when the plan deletes something for good.
 */
phrase: string | null,
/**
 * The full names of the tables whose conversion cannot be undone.
 */
without_undo: Array<string>, };

/**
 * A folder of tables, or a Databricks workspace. It holds no secret.
 */
export type Connection = { name: string,
/**
 * The folder's path, or the workspace's URL.
 */
location: string, colour: Colour | null,
/**
 * Plans and dry runs are allowed, and nothing else.
 */
read_only: boolean,
/**
 * Absent for a folder.
 */
databricks: DatabricksSettings | null, };

/**
 * A connection to add, or to put in another's place.
 */
export type ConnectionDraft = { connection: Connection,
/**
 * The name of the connection that is being edited.
 */
replaces: string | null,
/**
 * Absent to keep the stored one, which only works while the host and the sign-in stay the same.
 */
secret: Secret | null,
/**
 * Takes the secret from this [`Profile`] instead.
 */
profile: string | null, };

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
location: string | null,
/**
 * Skips the table unless it has this format.
 */
source_format?: TableFormat, };

export type ConvertRequest = {
/**
 * The connection in which table names are looked up. Paths need none.
 */
connection: string | null,
/**
 * Overrides a Databricks connection's warehouse.
 */
warehouse_id?: string, targets: Array<ConvertTarget>, };

export type ConvertTarget = {
/**
 * A path, a URL, or a name within the connection.
 */
table: string, to: TableFormat, options: ConvertOptions, };

export type DatabricksSettings = { sign_in: SignIn, secrets: SecretPlace,
/**
 * Needed where one host serves several workspaces. It is taken from a pasted URL.
 */
workspace_id: string | null, warehouse_id: string | null,
/**
 * Results are also appended to tables in this catalog's `logs` schema.
 */
audit_catalog: string | null,
/**
 * The URL under which Parquet copies go, unless a location is given.
 */
parquet_root: string | null,
/**
 * Set by a deep test. An Iceberg copy is then built under its final name.
 */
cannot_rename_iceberg: boolean, };

/**
 * What callers branch on. Messages may be reworded; codes stay.
 */
export type ErrorCode = "invalid_input" | "not_found" | "not_a_table" | "corrupt" | "unsupported" | "would_change_values" | "loss_not_accepted" | "needs_cutover" | "needs_partitions" | "needs_metadata_file" | "needs_location" | "wrong_format" | "protected_by_policy" | "read_only" | "unsafe_location" | "confirmation_required" | "stale_plan" | "locked" | "unfinished" | "late_write" | "cannot_undo" | "verification_failed" | "permission_denied" | "needs_secret" | "not_signed_in" | "no_keyring" | "unreachable" | "outcome_unknown" | "rejected" | "disk_full" | "io" | "store" | "cancelled" | "internal";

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
 * A SQL `LIKE` pattern for the full name.
 */
fqn_like?: string | null,
/**
 * The source or the destination format.
 */
format?: TableFormat | null, destination_format?: TableFormat | null, dry_run?: boolean | null,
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
 * The result of exchanging rows with the audit tables.
 */
export type HistorySync = {
/**
 * The connections that have an audit catalog.
 */
connections: Array<string>,
/**
 * Those of them that were passed over because their warehouse is not running.
 */
asleep: Array<string>, pulled: number,
/**
 * Rows that have yet to be sent.
 */
queued: number, problems: Array<Problem>, };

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

export type OperationKind = "convert" | "undo" | "cleanup" | "retry";

export type Outcome = "waiting" | "running" | "converted" | "restored" | "cleaned" | "retried" | "dry_run" | "already" | "refused" | "stale" | "cancelled" | "failed" | "interrupted";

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
 * A profile of `~/.databrickscfg`, or the `DATABRICKS_*` variables, as a connection that could be added.
 */
export type Profile = { name: string,
/**
 * The one that Databricks' own tools would use.
 */
is_default: boolean, connection: Connection | null,
/**
 * Why it cannot be imported.
 */
problem: Problem | null, };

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
export type Run = { run_id: string, operation_id: string, kind: OperationKind, fqn: string, name: string,
/**
 * The URL of the workspace; absent for a table in a folder.
 */
workspace: string | null, source_format: TableFormat | null, destination_format: TableFormat | null, strategy_used: Strategy | null, status: Status, outcome: Outcome, dry_run: boolean, started_at: string, duration_ms: number,
/**
 * The failed step's label and the problem, as one text.
 */
error: string | null, problem: Problem | null, failed_step: string | null, verification: Verification | null,
/**
 * The grants, tags, constraints or owner that a copy could not take over, each with the cause.
 */
unapplied: Array<string>, backup: Backup | null, can_undo: boolean, can_resume: boolean, can_clean_up: boolean, can_retry: boolean,
/**
 * Whether this row has yet to reach the workspace's audit table.
 */
is_audit_queued: boolean,
/**
 * Whether this row came from the audit table, and was run on another machine.
 */
is_pulled: boolean, run_by: string, approved_by: string | null, note: string | null, plan_digest: string, };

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
 * The runs to undo, clean up or retry.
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
 * It can be received, but neither serialised nor printed.
 */
export type Secret = string;

export type SecretPlace = "keyring" | "memory" | "environment";

export type SignIn = { "method": "browser", client_id: string | null, } | { "method": "token" } | { "method": "service_principal", client_id: string, } | { "method": "entra", tenant_id: string, client_id: string, } | { "method": "azure_cli", tenant_id: string | null, } | { "method": "databricks_cli", profile: string | null, };

/**
 * The workspace that a task runs in. Another machine finds its own connection by the host.
 */
export type Site = { connection: string, host: string, workspace_id: string | null,
/**
 * Overrides the connection's warehouse.
 */
warehouse_id: string | null, };

export type SqlWarehouse = { id: string, name: string, size: string | null,
/**
 * As Databricks spells it: `RUNNING`, `STARTING`, `STOPPING`, `STOPPED` and others.
 */
state: string, };

/**
 * The coarse result that scripts branch on. [`Outcome`] tells the cases apart.
 */
export type Status = "running" | "converted" | "restored" | "cleaned" | "retried" | "skipped" | "failed";

export type Step = { label: string, sql: string | null, action: Versioned, };

export type StepRecord = { label: string, sql: string | null, state: StepState, duration_ms: number | null, };

export type StepState = "not_run" | "started" | "done" | "failed" | "rolled_back";

export type Strategy = "metadata" | "rewrite" | "uniform" | "convert_to_delta" | "ctas_delta" | "ctas_iceberg" | "ctas_parquet";

export type TableFormat = "DELTA" | "ICEBERG" | "HUDI" | "PARQUET";

export type TableListing = { connection: Connection,
/**
 * On Databricks, the full names of the catalogs, or of the schemas in the catalog that was asked for.
 */
namespaces: Array<string>, tables: Array<TableSummary>, };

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
name: string,
/**
 * Absent for a table in a folder.
 */
site: Site | null, source_format: TableFormat | null, destination_format: TableFormat | null, strategy: Strategy | null, verdict: Verdict, impact: Impact | null, findings: Array<Finding>,
/**
 * Present for a refused task too, when the user can lift the refusal by accepting a loss.
 */
steps: Array<Step>,
/**
 * How to undo the task, or why that is impossible.
 */
way_back: string,
/**
 * What a conversion leaves for its undo; absent if it has none to give up.
 */
backup: Backup | null,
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
 * The library or warehouse that reopened the result.
 */
reader: string, columns: number,
/**
 * Absent where a warehouse did the reading.
 */
files: number | null, rows: number,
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
