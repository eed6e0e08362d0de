// Generated from lakeshift-core. To refresh: UPDATE_TYPES=1 cargo test -p lakeshift-core

export type AccessChange = { effect: AccessEffect, principal: string,
/**
 * Such as `SELECT` or `OWN`.
 */
privilege: string,
/**
 * A sentence. It is empty for a grant that is carried over as it is.
 */
reason: string, };

export type AccessEffect = "gained" | "lost" | "added" | "kept";

/**
 * A list that a person can hand over as a file.
 */
export type AccessList = "groups" | "storage_access";

/**
 * It holds no secret. It is stored as JSON, so its fields are a file format.
 */
export type AccountConsole = { name: string,
/**
 * Such as `https://accounts.cloud.databricks.com`.
 */
host: string,
/**
 * It is taken from a pasted URL if it is empty.
 */
account_id: string, sign_in: SignIn, secrets: SecretPlace, };

/**
 * An account to add, or to put in another's place.
 */
export type AccountDraft = { account: AccountConsole, replaces: string | null,
/**
 * Absent to keep the stored one, which only works while the host and the sign-in stay the same.
 */
secret: Secret | null,
/**
 * Takes the secret from this profile of `~/.databrickscfg` instead.
 */
profile: string | null, };

export type AdviceRequest = { source: TableFormat,
/**
 * Whether it already has Iceberg metadata beside its Delta log.
 */
is_uniform: boolean,
/**
 * Whether a SQL warehouse would convert it.
 */
is_on_databricks: boolean, readers: Array<QueryEngine>, writers: Array<QueryEngine>, has_frequent_upserts: boolean,
/**
 * Whether some job reads only what changed since its last run.
 */
has_incremental_consumers: boolean,
/**
 * Whether some reader will not take UniForm for Iceberg.
 */
needs_physical_iceberg: boolean, };

export type Amount = { objects: number,
/**
 * Of the tables among them whose size is known, and how many have none: `flag` is `unknown_size`.
 */
bytes: number, unknown_sizes: number, };

/**
 * A person's answer to a [`Confirmation`].
 */
export type Approval = { phrase: string | null, };

/**
 * What became of the files or the table that a conversion set aside.
 */
export type Backup = "kept" | "needless" | "restored" | "deleted";

export type Blocker = { cause: BlockerCause, message: string, remedy: string, };

/**
 * Why an object cannot be upgraded as things stand.
 */
export type BlockerCause = "unreadable" | "dataset" | "jdbc" | "jar_function" | "cluster_mode" | "unknown_mount" | "no_external_location" | "shared_location" | "empty_column_name" | "denial" | "mapping" | "sql" | "duplicate" | "dependency" | "widening" | "managed_location" | "privilege" | "cluster" | "partitions" | "target_taken" | "master" | "unfinished" | "target_written" | "source_gone" | "consent" | "in_use" | "unmovable" | "loss";

/**
 * Filter by its dimension, with a slice's key.
 */
export type Breakdown = { dimension: Dimension, label: string,
/**
 * The most objects first. Formats and storage count only tables.
 */
slices: Array<Slice>, };

/**
 * What is absent comes from where the cloud's own tools keep it.
 */
export type BucketSettings = {
/**
 * Whether it signs in with a secret in the keyring, and not as the cloud's own tools do.
 */
has_keys: boolean,
/**
 * The id that goes with an S3 secret.
 */
key_id: string | null,
/**
 * An AWS profile.
 */
profile: string | null,
/**
 * The URL of a store other than the cloud's own, such as MinIO.
 */
endpoint: string | null, region: string | null, };

export type Bucketing = { buckets: number, columns: Array<string>, sorted_by: Array<string>, };

/**
 * Their addresses are `thrift://HOST:PORT`, `glue://REGION` or `glue://REGION/ACCOUNT`, and an http or https URL.
 */
export type CatalogKind = "hive" | "glue" | "unity";

/**
 * A name in a Hive Metastore, Glue or Unity Catalog connection.
 */
export type CatalogName = { connection: string,
/**
 * `schema.table`, or in Unity Catalog `catalog.schema.table`.
 */
name: string, };

export type CatalogSettings = { kind: CatalogKind,
/**
 * Hive and Glue: what it is upgraded into. It is given as a Unity Catalog connection's name or a folder, and kept
 * as that address or path. If absent, a local catalog in Lakeshift's own folder.
 */
target: string | null,
/**
 * Glue: an AWS profile, and a URL in place of AWS's own.
 */
profile: string | null, endpoint: string | null,
/**
 * Unity: where its token is, in the keyring or in `LAKESHIFT_UNITY_TOKEN`. Absent if the server asks for none.
 */
token: SecretPlace | null,
/**
 * Unity: the folder or URL under which copies go that have no location of their own.
 */
storage_root: string | null, };

export type CellProblem = { kind: MappingProblemKind,
/**
 * An error blocks the object. Anything else is a warning.
 */
is_error: boolean, message: string, };

/**
 * Both ends are included.
 */
export type CellRange = { top: number, left: number, bottom: number, right: number, };

export type Change = "added" | "changed" | "removed";

/**
 * One line of a connection's test.
 */
export type Check = { name: string, state: CheckState,
/**
 * What was found, or what went wrong.
 */
detail: string, remedy: string | null, };

export type CheckState = "passed" | "failed" | "not_run";

export type ClusterDefinition = { label: string,
/**
 * The access mode as Databricks spells it.
 */
mode: string, uses_passthrough: boolean, runtime: string | null, };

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
 * A folder or a bucket of tables, a Databricks workspace, or a catalog on a server. It holds no secret.
 */
export type Connection = { name: string,
/**
 * The folder's path, the bucket's or workspace's URL, or the catalog's address.
 */
location: string, colour: Colour | null,
/**
 * Plans and dry runs are allowed, and nothing else.
 */
read_only: boolean,
/**
 * Absent for a folder.
 */
databricks: DatabricksSettings | null,
/**
 * Present for a folder in an object store.
 */
bucket?: BucketSettings,
/**
 * Present for a Hive Metastore, Glue or open-source Unity Catalog.
 */
catalog?: CatalogSettings, };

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

export type ConversionCount = { kind: ConversionKind, conversions: number, };

export type ConversionKind = { from: TableFormat, to: TableFormat, strategy: Strategy, };

export type ConversionRow = { connection: string, name: string, kind: ConversionKind, converted_at: string,
/**
 * History's.
 */
run_id: string, operation_id: string, };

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
rewrite: boolean,
/**
 * Merges each partition's small files.
 */
compact: boolean,
/**
 * Rewrites the files that would need deletion vectors, delete files or column mapping, which old readers lack.
 */
basic: boolean,
/**
 * Lets a Delta result find its columns by id, which keeps more files, and which some readers ignore.
 */
map_by_id: boolean,
/**
 * Lets a Delta result keep files that hold a column in a narrower type, which Spark 3 cannot read.
 */
widen_types: boolean,
/**
 * The columns by which a Hudi result finds a row. With none, it adopts the files and takes only appends.
 */
record_key: Array<string>,
/**
 * The column whose greater value wins when a Hudi result gets two rows with one key.
 */
ordering_field: string | null,
/**
 * Brings a converted table up to date, in the format that it has, instead of converting it.
 */
refresh: boolean,
/**
 * The format version of an Iceberg result: 2 or 3. If absent, 2.
 */
iceberg_version: number | null, verify: VerifyLevel,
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
source_format?: TableFormat,
/**
 * Also enters the result of a conversion by path in this catalog.
 */
register?: CatalogName, };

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

export type CrawlEstimate = { workspaces: Array<WorkspaceEstimate>,
/**
 * Of those that have an estimate.
 */
statements: number,
/**
 * What counting sent, to make this estimate.
 */
counting_statements: number, headline: string,
/**
 * What is exact, and what is a guess.
 */
notes: Array<string>, };

export type CrawlOutcome = "crawled" | "already_finished" | "cancelled" | "failed";

export type CrawlPhase = "schemas" | "tables" | "surroundings" | "details";

export type CrawlProgress = { phase: CrawlPhase, done: number, total: number, };

export type CrawlRequest = { schemas: SchemaFilter,
/**
 * Leaves out the details: grants, sizes and Delta logs, which cost statements for each object.
 */
quick: boolean,
/**
 * Goes on with the unfinished crawl, under that crawl's own filter.
 */
resume: boolean, };

export type CrawlState = "running" | "unfinished" | "finished";

/**
 * The newest crawl, and the inventory as it stands.
 */
export type CrawlSummary = { state: CrawlState, started_at: string, finished_at: string | null, schemas: SchemaFilter, counts: InventoryCounts,
/**
 * The SQL statements sent for names and definitions, and for details.
 */
listing_statements: number, detail_statements: number, gaps: Array<Gap>, };

export type Cure = { "cure": "convert_compacting" } | { "cure": "convert_rewriting" } | { "cure": "refresh" } | { "cure": "resume" } | { "cure": "maintain", action: MaintenanceAction, };

/**
 * Objects are tables, views, functions and clusters.
 */
export type Dashboard = {
/**
 * The name of the workspace or the group, or "All workspaces".
 */
title: string, made_at: string,
/**
 * Whether a crawl or a run is at work, in any process, so that the figures are moving.
 */
is_live: boolean, workspaces: Array<WorkspaceProgress>,
/**
 * Filter by `stages`.
 */
progress: Tally,
/**
 * The most pressing first.
 */
next_steps: Array<NextStep>,
/**
 * Those that hold back the most first.
 */
obstacles: Array<Obstacle>,
/**
 * One for each of [`Dimension::BREAKDOWNS`].
 */
breakdowns: Array<Breakdown>,
/**
 * Oldest first. The last is the present.
 */
timeline: Array<Moment>,
/**
 * The tables whose route copies data: `copy` is `left` or `done`.
 */
left_to_copy: Amount, copied: Amount,
/**
 * Among the upgraded: `flag` is `drifted` or `lacking`.
 */
drifted: number, lacking_access: number,
/**
 * One for each fate.
 */
grants: Array<GrantCount>,
/**
 * The schemas and objects whose grants have not been read: `flag` is `unknown_grants`.
 */
unknown_grants: number,
/**
 * Those that stand: an undone conversion is not counted. The most frequent first.
 */
conversions: Array<ConversionCount>,
/**
 * The folders that these workspaces share with each other or with any other.
 */
shared: SharedCount,
/**
 * Of the tables that have been scanned or inspected, as they were then.
 */
health: HealthTally, };

export type DatabricksSettings = { sign_in: SignIn, secrets: SecretPlace,
/**
 * Needed where one host serves several workspaces. It is taken from a pasted URL.
 */
workspace_id: string | null, warehouse_id: string | null,
/**
 * An all-purpose cluster, for what a SQL warehouse cannot do, such as listing mounts.
 */
cluster_id: string | null,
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

export type Dependency = { name: string,
/**
 * Absent for what the inventory does not have.
 */
id: string | null,
/**
 * It is upgraded already, so no task has its id.
 */
is_upgraded: boolean, };

export type Difference = {
/**
 * Such as `Location` or `Column amount`.
 */
what: string,
/**
 * Empty for what was not there.
 */
before: string, after: string, };

/**
 * What objects are counted and filtered by.
 */
export type Dimension = "workspace" | "schema" | "owner" | "kind" | "format" | "storage" | "route" | "cause" | "own_cause" | "inherited_cause" | "copy" | "flag" | "grants";

export type EditOutcome = { rows_changed: number,
/**
 * Around the view's cells that changed.
 */
range: CellRange | null,
/**
 * Rows or columns came or went, so a new view should be opened.
 */
is_view_outdated: boolean, summary: MappingSummary, };

export type EngineChoice = { engine: QueryEngine, label: string, reads: Array<TableFormat>, writes: Array<TableFormat>, };

export type EngineStatement = { engine: string, statement: string,
/**
 * What has to be put in, as a whole sentence.
 */
note: string, };

/**
 * What callers branch on. Messages may be reworded; codes stay.
 */
export type ErrorCode = "invalid_input" | "not_found" | "not_a_table" | "corrupt" | "unsupported" | "would_change_values" | "loss_not_accepted" | "needs_cutover" | "needs_partitions" | "needs_metadata_file" | "needs_record_key" | "needs_location" | "wrong_format" | "protected_by_policy" | "short_retention" | "needs_retention" | "read_only" | "unsafe_location" | "blocked" | "drifted" | "nothing_to_compare" | "confirmation_required" | "stale_plan" | "locked" | "unfinished" | "late_write" | "cannot_undo" | "verification_failed" | "permission_denied" | "needs_secret" | "not_signed_in" | "no_keyring" | "unreachable" | "outcome_unknown" | "rejected" | "disk_full" | "io" | "store" | "cancelled" | "internal";

export type EstimateBasis = "inventory" | "count" | "unknown" | "nothing_to_send";

/**
 * Tables of several workspaces in one folder, or in a folder and in one inside it.
 */
export type Exception = {
/**
 * Twelve characters that stay the same as long as its locations do.
 */
id: string, url: string,
/**
 * The folder inside, if it is nested.
 */
inner_url: string | null, kinds: Array<SharedKind>, is_resolved: boolean,
/**
 * The resolution to offer first.
 */
suggested: Resolution, tables: Array<SharedTable>,
/**
 * Side by side, those that differ first.
 */
facts: Array<SharedFact>, };

export type ExpectedStatements = {
/**
 * For names and definitions.
 */
listing: number,
/**
 * For grants and sizes.
 */
details: number, };

export type ExportFormat = "csv" | "json";

export type ExternalLocation = { name: string, url: string, };

/**
 * What the inventory can be filtered and counted by.
 */
export type Facet = "status" | "kind" | "class" | "route" | "blocker" | "format" | "storage" | "schema" | "owner" | "change" | "upgrade";

export type FacetCounts = { facet: Facet, label: string,
/**
 * Counted under the search and every other facet's filter. A chosen value is listed even at zero.
 */
values: Array<FacetValue>, };

export type FacetValue = { value: string, label: string, count: number, };

export type Failure = { message: string, remedy: string, };

export type Figure = {
/**
 * For scripts, such as `small_files`. One that ends in `bytes` is a size.
 */
key: string, label: string, value: number,
/**
 * The value as people read it.
 */
text: string, };

export type FileLayout = {
/**
 * Every bucket, the smallest files first.
 */
histogram: Array<SizeBucket>, median_file_bytes: number,
/**
 * Files under 32 MB, and how many fewer files the table would have with those of each partition merged.
 */
small_files: number, spare_files: number,
/**
 * The largest, in order. Empty without partitions.
 */
partitions: Array<PartitionSize>, partition_count: number, median_partition_bytes: number, };

export type FileRole = "data" | "deletion_vector" | "position_deletes" | "equality_deletes" | "log";

export type Finding = { kind: FindingKind,
/**
 * Whole sentences.
 */
message: string, };

export type FindingKind = "loss" | "readers" | "warning" | "note";

export type FormatAdvice = {
/**
 * Such as "Stay Delta, and add UniForm".
 */
headline: string,
/**
 * What to convert to, with the option `iceberg_physical`. Absent if the table is best left as it is.
 */
to: TableFormat | null, iceberg_physical: boolean,
/**
 * The conversion needs the option `record_key`.
 */
needs_record_key: boolean,
/**
 * The cheapest that there is; planning may still find files to rewrite.
 */
strategy: Strategy | null,
/**
 * What that costs. This and the rest are whole sentences.
 */
cost: string | null, reasons: Array<string>, cautions: Array<string>,
/**
 * Why not to convert in place yet, and what to do instead. `to` is then absent.
 */
not_in_place: string | null, };

export type FunctionDefinition = {
/**
 * Set for a function in a JAR, which has nothing else.
 */
class: string | null, returns_table: boolean, inputs: Array<string>,
/**
 * One type, or a table's columns.
 */
returns: Array<string>, body: string | null, is_deterministic: boolean | null, data_access: string | null, };

/**
 * Something that a crawl could not read, and went on without.
 */
export type Gap = {
/**
 * Such as `Mounts` or `Grants`.
 */
subject: string, problem: Problem, };

export type Grant = { principal: string,
/**
 * Such as `SELECT`, `USAGE` or `OWN`.
 */
action: string, is_denial: boolean, };

/**
 * Hive's grants on schemas and objects, without ownership. Filter by `grants`, with the fate.
 */
export type GrantCount = { fate: GrantFate, label: string, grants: number,
/**
 * The schemas and objects that they are on.
 */
securables: number, };

/**
 * What became of one of Hive's grants.
 */
export type GrantFate = "carried" | "waiting" | "missing" | "no_equivalent" | "skipped" | "untracked";

export type GrantRow = {
/**
 * Such as `SELECT to analysts`.
 */
grant: string, fate: GrantFate, };

export type GroupReview = {
/**
 * Each task's site names its workspace, and so does its name, as in `emea: sales.orders`.
 */
review: Review, workspaces: Array<WorkspacePlan>,
/**
 * Those that any of the workspaces can create external locations with.
 */
storage_credentials: Array<string>,
/**
 * The command line that plans the same.
 */
command: string, };

export type HealthCount = { kind: HealthKind, label: string, severity: Severity, tables: number, };

export type HealthFinding = { kind: HealthKind, severity: Severity, title: string,
/**
 * What was found, with its numbers. This and the next two are whole sentences.
 */
summary: string, why: string, remedy: string, figures: Array<Figure>,
/**
 * The first few files or partitions that it concerns.
 */
examples: Array<string>,
/**
 * What Lakeshift itself can do about it.
 */
cures: Array<Cure>,
/**
 * The Spark statements of the remedy, for a table that is not on Databricks, and what to know before running them.
 */
statement: string | null, cautions: Array<string>, };

/**
 * The gravest first.
 */
export type HealthKind = "missing_files" | "two_formats" | "unknown_files" | "short_retention" | "unfinished_writes" | "small_files" | "over_partitioned" | "delete_build_up" | "log_build_up" | "snapshot_build_up" | "skew";

export type HealthScan = {
/**
 * Those in danger, the unreadable, those with warnings, then the healthy. Among equals, the most files first.
 */
tables: Array<TableHealth>, tally: HealthTally,
/**
 * The tables that a cancelled scan did not reach.
 */
not_reached: number, };

/**
 * The last four add up to `checked`.
 */
export type HealthTally = {
/**
 * The kinds that were found, the gravest first.
 */
findings: Array<HealthCount>,
/**
 * When the table that was checked longest ago was checked.
 */
oldest_check: string | null, checked: number, in_danger: number, with_warnings: number, unreadable: number, healthy: number, };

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

export type HiveColumn = { name: string,
/**
 * As SQL in lower case, and never shortened.
 */
data_type: string, };

export type HiveObject = { kind: ObjectKind, source: Source, owner: string | null, comment: string | null, is_managed: boolean,
/**
 * The provider in upper case, such as `DELTA`, `CSV` or `HIVE`.
 */
format: string | null, serde: SerdeClasses | null, location: string | null,
/**
 * Absent while unknown.
 */
columns: Array<HiveColumn> | null, partitioned_by: Array<string>,
/**
 * How many its catalog lists, where that has been read.
 */
partitions?: number, bucketing: Bucketing | null, properties: { [key in string]: string },
/**
 * Storage and SerDe options.
 */
options: { [key in string]: string },
/**
 * The properties come from a bulk listing, which can miss or misread some. Reading details settles them.
 */
is_sketch: boolean,
/**
 * Tells a later crawl whether the listing's properties are still the same.
 */
listing_digest: string | null, view: ViewDefinition | null, function: FunctionDefinition | null, cluster: ClusterDefinition | null,
/**
 * Absent while unknown.
 */
bytes: number | null, why_no_size: string | null,
/**
 * The grants on the object itself. Absent while unknown.
 */
grants: Array<Grant> | null, why_no_grants: string | null,
/**
 * Why it could not be read.
 */
error: Problem | null, };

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
time_zone: string | null,
/**
 * For a Hudi result, the top-level columns, and the names of those that its record key could have.
 */
columns?: Array<PartitionColumn>, key_columns?: Array<string>,
/**
 * The options with which Spark goes on writing a Hudi result.
 */
writer_options?: { [key in string]: string }, is_refresh?: boolean, };

export type ImportPreview = {
/**
 * The file's path.
 */
origin: string,
/**
 * Absent if the file cannot be imported; `problems` then says why.
 */
digest: string | null, layout: Layout | null, rows: number, diff: MappingDiff,
/**
 * With a digest, these are illegal names and the like, which the editor can fix. The first 500.
 */
problems: Array<LineProblem>, notes: Array<string>, };

export type InheritedGrants = { from: string,
/**
 * Absent if unknown.
 */
grants: Array<Grant> | null, };

export type InspectRequest = {
/**
 * A path, a URL, or a name within the connection.
 */
table: string, connection?: string | null,
/**
 * Finds the connection by the workspace that history records, if none is named.
 */
workspace?: string | null,
/**
 * The id of a [`TableVersion`]. The current one if absent.
 */
version?: string | null,
/**
 * Which to read, in a folder that holds the metadata of two formats.
 */
format?: TableFormat | null,
/**
 * The name of an Iceberg table's current metadata file.
 */
iceberg_metadata?: string | null,
/**
 * Also reads the data files: for an exact row count, and on Databricks for each file's size.
 */
measure?: boolean | null,
/**
 * How many files and partitions to list. 200 if absent.
 */
list_limit?: number | null, };

export type InspectedColumn = { name: string,
/**
 * For a nested column just `struct`, `list` or `map`, if its parts are in `children`.
 */
data_type: string, nullable: boolean, comment: string | null, children: Array<InspectedColumn>, };

export type Inspection = {
/**
 * For a table in a folder, its absolute path.
 */
fqn: string, name: string,
/**
 * The Databricks connection that read it; absent for a table in a folder.
 */
connection: string | null, location: string | null, format: TableFormat,
/**
 * Whether this is a Delta table with Iceberg metadata beside it.
 */
uniform: boolean,
/**
 * Other formats whose metadata competes for the folder. A request can ask for one of them.
 */
other_formats: Array<TableFormat>,
/**
 * The version that was asked for.
 */
state: TableState,
/**
 * Newest first. Empty for plain Parquet, which has no versions.
 */
timeline: Array<TableVersion>,
/**
 * What this format calls a version: "commit", "snapshot" or "instant".
 */
version_word: string,
/**
 * Why the timeline does not reach back to the table's creation, if it does not.
 */
timeline_note: string | null,
/**
 * From the entry point down to the data files, for the version that was asked for. Empty on Databricks.
 */
tracking: Array<TrackingLayer>,
/**
 * Of the current version, the gravest first.
 */
health: Array<HealthFinding>,
/**
 * What could not be read or checked, and why, in whole sentences.
 */
gaps: Array<string>, maintenance: Array<MaintenanceOption>, inspected_at: string, };

export type InventoryCounts = { schemas: number, tables: number, views: number, functions: number, clusters: number,
/**
 * Objects that could not be read.
 */
failed: number,
/**
 * Objects whose grants and size have never been asked for.
 */
without_details: number,
/**
 * Since the crawl before.
 */
added: number, changed: number, removed: number, };

export type InventoryPage = {
/**
 * Absent before the first crawl.
 */
crawl: CrawlSummary | null,
/**
 * All objects, and those that match.
 */
total: number, matches: number,
/**
 * The known size of the matching tables, and how many of them have none.
 */
bytes: number, unknown_sizes: number, facets: Array<FacetCounts>, wide_grants: Array<WideGrants>, rows: Array<InventoryRow>, };

export type InventoryQuery = {
/**
 * Words that must all be in the name, the location or the target.
 */
search: string,
/**
 * An object matches if it has one of the values of each facet. Removed ones match only `change: removed`.
 */
filters: { [key in Facet]?: Array<string> }, sort: InventorySort, descending: boolean, };

export type InventoryRow = { id: string, kind: ObjectKind,
/**
 * Such as `sales.orders`; a cluster's label.
 */
name: string, status: Readiness, status_label: string, class: ObjectClass, class_label: string, route: Route, route_label: string,
/**
 * One sentence on its status: the first blocker, why it is skipped, or what its route does.
 */
reason: string, blockers: Array<Blocker>,
/**
 * What does not stop the upgrade, but should be known before it.
 */
warnings: Array<string>, format: string | null, is_managed: boolean, storage: StorageKind | null, storage_label: string | null, location: string | null,
/**
 * The location with its mount resolved, in Unity Catalog's spelling.
 */
url: string | null,
/**
 * Absent if unknown, and for anything but a table.
 */
bytes: number | null,
/**
 * How many there are on the object itself; absent if unknown.
 */
grants: number | null, owner: string | null, target: string | null, change: Change | null,
/**
 * Why it could not be read.
 */
error?: Problem,
/**
 * Absent until a run from this machine has worked on it.
 */
upgrade?: UpgradeState, };

export type InventorySort = "name" | "kind" | "status" | "class" | "route" | "format" | "storage" | "location" | "owner" | "size";

export type KindCount = { kind: SharedKind, label: string, count: number, };

export type KnownWorkspace = {
/**
 * It stands for the workspace, and gives it its name.
 */
connection: Connection,
/**
 * The names of the other connections that lead there.
 */
other_connections: Array<string>,
/**
 * Databricks' id, once its address or a crawl has told it.
 */
workspace_id: string | null, group: string | null, crawl: LastCrawl | null,
/**
 * It cannot be crawled until it has a SQL warehouse.
 */
needs_warehouse: boolean, };

export type LastCrawl = { state: CrawlState, started_at: string, finished_at: string | null,
/**
 * Tables and views.
 */
tables: number, };

/**
 * The two layouts of a mapping file, which are also the editor's two sheets.
 */
export type Layout = "tables" | "schemas";

export type LeftOut = { id: string, name: string, status: Readiness, reason: string, };

export type LineProblem = {
/**
 * 0 stands for the whole file.
 */
line: number, message: string, };

export type ListedFile = {
/**
 * Within the table's folder, unless it lies outside.
 */
path: string, role: FileRole, bytes: number,
/**
 * Those that a data file stores, or that a change file deletes.
 */
rows: number | null,
/**
 * Such as `day=2026-01-31`; empty without partitions.
 */
partition: string, is_missing: boolean, };

export type ListedWorkspace = { id: string, name: string,
/**
 * Absent if the account names no usable deployment.
 */
url: string | null, region: string | null,
/**
 * As Databricks spells it: `RUNNING`, `PROVISIONING`, `FAILED` and others.
 */
status: string,
/**
 * The connection that already leads there.
 */
connection: string | null,
/**
 * A name that no other connection has.
 */
suggested_name: string,
/**
 * Why it cannot be added.
 */
problem: Problem | null, };

export type LocationReport = {
/**
 * The missing ones first.
 */
locations: Array<NeededLocation>,
/**
 * False if Unity Catalog's own could not be listed, so that a "missing" one may exist.
 */
existing_are_known: boolean,
/**
 * Crawled and imported ones together.
 */
mounts: Array<MountUse>,
/**
 * Mount points that tables use and no list holds. Their tables are in no location above.
 */
unknown_mounts: Array<TableCount>,
/**
 * The addresses of JDBC tables, which need a connection and not a location.
 */
databases: Array<TableCount>, };

export type MaintenanceAction = "optimize" | "purge" | "vacuum" | "set_retention";

export type MaintenanceFacts = { action: MaintenanceAction, label: string,
/**
 * What a vacuum would delete, as the warehouse lists it.
 */
to_delete: Array<string>,
/**
 * The warehouse lists only the first 1,000.
 */
deletes_more: boolean, };

export type MaintenanceOption = { action: MaintenanceAction, label: string,
/**
 * Whole sentences.
 */
explanation: string,
/**
 * One or more statements, each ending in a semicolon.
 */
statement: string,
/**
 * Whether Lakeshift can plan and run it, which it can on Databricks.
 */
can_run: boolean,
/**
 * What to know before running it, in whole sentences.
 */
cautions: Array<string>, };

export type MaintenanceRequest = { connection: string | null, tables: Array<string>, action: MaintenanceAction,
/**
 * For a vacuum, the table's own retention if absent. For `set_retention`, seven days if absent.
 */
retain_hours: number | null,
/**
 * The further consent that a retention under seven days needs. Without it the refusal is `short_retention`.
 */
accept_short_retention: boolean, };

export type MappingCell = { text: string,
/**
 * The text comes from the schema's row or the defaults. Emptying a cell brings it back.
 */
is_inherited: boolean,
/**
 * It differs from the saved mapping.
 */
is_edited: boolean, problem: CellProblem | null, };

export type MappingColumn = {
/**
 * `source_schema`, `source_table`, `class`, `tables`, `catalog`, `schema`, `table`, `skip`, `location`,
 * `method`, or `extra` for a column of the user's own.
 */
key: string, title: string, is_editable: boolean, };

/**
 * What applies where no row says otherwise. It is stored as JSON, so its fields are a file format.
 */
export type MappingDefaults = {
/**
 * Empty for the name of the workspace's first connection.
 */
workspace_name: string, prefix: string,
/**
 * Empty for `<prefix>_<workspace name>`.
 */
catalog: string,
/**
 * A size such as `500 GB`, above which copies are skipped. Empty for none.
 */
max_copy_size: string,
/**
 * Tables and views without a row are left out, as they are after importing a UCX file.
 */
only_listed: boolean, };

/**
 * What a replacement, an import or a merge would change.
 */
export type MappingDiff = {
/**
 * Counted in rows.
 */
added: number, changed: number, removed: number,
/**
 * The first 500: changed ones, then added, then removed.
 */
rows: Array<RowDiff>, };

/**
 * Each is one step of undo. Cells that cannot be edited are passed over.
 */
export type MappingEdit = { "do": "set", range: CellRange, text: string, } | { "do": "paste", range: CellRange, text: string, } | { "do": "fill", from: CellRange, to: CellRange, } | { "do": "replace", replace: Replace, } | { "do": "add", range: CellRange, } | { "do": "remove", range: CellRange, } | { "do": "defaults", defaults: MappingDefaults, } | { "do": "import", digest: string, } | { "do": "undo" } | { "do": "redo" } | { "do": "discard" } | { "do": "save" };

export type MappingExport = { file: string, rows: number, notes: Array<string>, };

/**
 * One line of the problem list. Errors come first.
 */
export type MappingProblem = { sheet: Layout, source: string,
/**
 * Absent if the view does not hold that row.
 */
row: number | null,
/**
 * Within `sheet`.
 */
column: number, problem: CellProblem, };

export type MappingProblemKind = "illegal_name" | "duplicate_target" | "target_taken" | "bad_value" | "unknown_source" | "unmapped";

export type MappingQuery = { sheet: Layout,
/**
 * Words that must all be somewhere in the row.
 */
search: string, show: RowFilter,
/**
 * Only this source schema.
 */
schema: string | null,
/**
 * A column's number. Absent for the file's order, followed by the rows that no file had.
 */
sort: number | null, descending: boolean, };

export type MappingRow = { source: string, is_unmapped: boolean,
/**
 * Why it is skipped, if it is.
 */
skipped: string | null, cells: Array<MappingCell>, };

export type MappingSummary = { is_crawled: boolean, defaults: MappingDefaults,
/**
 * What the defaults come to.
 */
workspace_name: string, default_catalog: string,
/**
 * Rows that differ from the saved mapping; changed defaults count as one.
 */
unsaved: number, errors: number, warnings: number, tables: SheetCounts, schemas: SheetCounts,
/**
 * What undo and redo would do, such as `Paste`.
 */
undo: string | null, redo: string | null, };

/**
 * The rows that matched a query. They keep their places through edits, until the next view is opened.
 */
export type MappingView = {
/**
 * Only the newest view of a connection is valid. Any other gives `stale_plan`.
 */
id: number, rows: number, columns: Array<MappingColumn>,
/**
 * Every source schema, for the filter.
 */
schemas: Array<string>, summary: MappingSummary, };

/**
 * How things stood after a crawl or a run. Filter by `at` and `stages`.
 */
export type Moment = { at: string,
/**
 * Such as "Crawl", "Upgrade" or "Now".
 */
event: string, progress: Tally, };

export type Mount = {
/**
 * Such as `/mnt/raw`.
 */
name: string, source: string, };

export type MountUse = { mount: Mount, is_imported: boolean, tables: number, };

/**
 * Between two schemas of Unity Catalog.
 */
export type MoveRequest = {
/**
 * Both are `catalog.schema`.
 */
from: string, to: string,
/**
 * Every table and view if empty.
 */
names: Array<string>,
/**
 * Leaves them where they are, and creates a view on each.
 */
as_alias: boolean,
/**
 * Accepts that those who may read the new schema gain access.
 */
accept_widening: boolean,
/**
 * Accepts the loss of what a new definition cannot hold, such as tags.
 */
accept_loss: boolean, };

export type NeededLocation = {
/**
 * Its name in Unity Catalog, or the proposed one.
 */
name: string, url: string, exists: boolean, tables: number, };

export type NextStep = {
/**
 * Such as "Upgrade 71 pending objects".
 */
title: string, detail: string, place: Place,
/**
 * The workspace in which to take it first.
 */
connection: string | null,
/**
 * The objects that it concerns, if it concerns some.
 */
filter: ObjectFilter | null, };

export type NotDelta = {
/**
 * Its name in Unity Catalog.
 */
table: string,
/**
 * In upper case.
 */
format: string,
/**
 * Absent if that format cannot be converted in place.
 */
converts_from: TableFormat | null, };

/**
 * What an object is, as far as its upgrade goes.
 */
export type ObjectClass = "external_sync" | "external_serde" | "external_other" | "dbfs_root_delta" | "dbfs_root_other" | "managed_outside_root" | "bucketed" | "unsupported_storage" | "databricks_dataset" | "jdbc" | "view" | "function" | "schema" | "cluster" | "unknown";

/**
 * The other five add up to `total`.
 */
export type ObjectCounts = { total: number, upgraded: number, failed: number, blocked: number,
/**
 * Or not mapped.
 */
skipped: number, pending: number, };

export type ObjectDetail = { row: InventoryRow, class_explanation: string, route_explanation: string, object: HiveObject,
/**
 * From its schema, then from the catalog.
 */
inherited_grants: Array<InheritedGrants>,
/**
 * Since the crawl before.
 */
differences: Array<Difference>,
/**
 * What its SQL uses, and the views and functions that use it.
 */
reads: Array<ObjectLink>, read_by: Array<ObjectLink>, };

/**
 * A row matches if it meets every part.
 */
export type ObjectFilter = {
/**
 * Words that must all be in the name, the location or the target.
 */
search: string,
/**
 * Any of them. None means all.
 */
stages: Array<Stage>,
/**
 * Schemas are rows only under `grants`, and under the flag `unknown_grants`.
 */
by: { [key in Dimension]?: string },
/**
 * Takes the objects, their stages and their sizes from this moment of the timeline.
 */
at: string | null, };

export type ObjectKind = "schema" | "table" | "view" | "function" | "cluster";

export type ObjectLink = { name: string,
/**
 * Both are absent for what the inventory does not have.
 */
id: string | null, status_label: string | null, };

export type ObjectRow = { connection: string,
/**
 * The inventory's, such as `table:sales.orders`.
 */
id: string, kind: ObjectKind, name: string,
/**
 * False once the metastore has lost it, after which the inventory has no page for it.
 */
is_in_inventory: boolean, stage: Stage, stage_label: string, is_migrated: boolean, target: string | null, owner: string | null, format: string | null, route_label: string,
/**
 * Absent if unknown, and for anything but a table.
 */
bytes: number | null,
/**
 * What blocks it, why it failed, how it has drifted, and what it lacks.
 */
failures: Array<Failure>, grants: Array<GrantRow>, };

export type ObjectSelection = { "by": "ids", ids: Array<string>, } | { "by": "query", query: InventoryQuery, except: Array<string>, };

/**
 * A cause of failures or blockers. Filter by `cause` for all that it holds back, or by `own_cause` or `inherited_cause`.
 */
export type Obstacle = {
/**
 * `blocked:` and a [`crate::assessment::BlockerCause`], or `failed:` and a [`crate::ErrorCode`].
 */
cause: string, label: string, is_failure: boolean,
/**
 * `objects` have the cause themselves, and `dependants` use one of those, directly or not.
 */
holds_back: Amount, objects: number, dependants: number,
/**
 * One of its objects, and what is said of it.
 */
example: string,
/**
 * The most frequent among its objects.
 */
remedy: string, place: Place,
/**
 * The workspace in which it holds back the most.
 */
connection: string, };

/**
 * One batch, with its runs in the order of the plan.
 */
export type Operation = { operation_id: string, kind: OperationKind, runs: Array<RunDetail>, };

export type OperationKind = "convert" | "undo" | "cleanup" | "retry" | "upgrade" | "verify" | "revert" | "move" | "alias" | "maintain" | "register";

export type Outcome = "waiting" | "running" | "converted" | "restored" | "cleaned" | "retried" | "upgraded" | "verified" | "reverted" | "moved" | "aliased" | "maintained" | "registered" | "dry_run" | "already" | "refused" | "stale" | "cancelled" | "failed" | "interrupted";

export type PartitionColumn = { name: string,
/**
 * For example `string`, `date` or `decimal(10,2)`.
 */
data_type: string, };

export type PartitionField = { column: string,
/**
 * How the partition's value is derived from the column, such as `day` or `bucket[16]`. Absent if it is the column's own.
 */
transform: string | null, };

export type PartitionSize = { name: string, files: number, bytes: number,
/**
 * Those that its files store, deleted or not.
 */
rows: number | null, };

/**
 * The screen on which something is done. Its label is the button's.
 */
export type Place = "inventory" | "mapping" | "locations" | "upgrade" | "shared" | "history" | "connections" | "health";

export type Plan = { kind: OperationKind, created_at: string, created_by: string, tasks: Array<Task>,
/**
 * What concerns no one task, in whole sentences.
 */
remarks?: Array<string>, };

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

/**
 * The grants that would keep what one principal can reach through storage.
 */
export type Proposal = { principal: string, identities: Array<string>,
/**
 * The tables that would get `SELECT`, and those that would get `SELECT` and `MODIFY`.
 */
reads: Array<string>, writes: Array<string>, };

export type QueryEngine = "databricks" | "spark" | "trino" | "athena" | "snowflake" | "bigquery" | "redshift" | "flink" | "duckdb" | "hive" | "legacy";

export type Readiness = "ready" | "blocked" | "skipped" | "unmapped" | "upgraded" | "removed";

/**
 * What a converted table lacks until it is refreshed.
 */
export type Refresh = "iceberg_metadata" | "new_files";

export type RegisterRequest = {
/**
 * A path or a URL.
 */
table: string, entry: CatalogName,
/**
 * Iceberg, for that side of a uniform table. The format that owns the folder if absent.
 */
format: TableFormat | null,
/**
 * Only `partitions`, `iceberg_metadata` and `accept_loss` are read.
 */
options: ConvertOptions, };

export type Replace = { range: CellRange,
/**
 * Plain text, in any case.
 */
find: string, with: string, whole_cell: boolean, };

export type ReportFormat = "html" | "csv" | "json";

/**
 * What becomes of the tables outside the master's workspace.
 */
export type Resolution = "view" | "skip" | "copy";

export type ResolveOutcome = {
/**
 * One for each selected exception.
 */
exceptions: Array<Resolved>, };

export type ResolveRequest = { selection: SharedSelection,
/**
 * Absent to take an earlier choice back.
 */
resolution: Resolution | null,
/**
 * The workspace whose table is the master. It may be left out where one is upgraded or chosen already.
 */
master: string | null,
/**
 * Changes nothing, and only says what would be done.
 */
dry_run: boolean, };

export type Resolved = { id: string, url: string,
/**
 * A sentence for each row of a mapping that changes. None if it already is as asked.
 */
changes: Array<string>,
/**
 * What follows from the choice, such as writes that a view cannot take.
 */
warnings: Array<string>,
/**
 * Why it stays as it is.
 */
problem: Problem | null, };

export type RevertRequest = { selection: ObjectSelection | null,
/**
 * The consent to delete managed copies, with their data.
 */
delete_managed: boolean, };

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
 * How an object gets into Unity Catalog. A table's route is also its mapping's `method`.
 */
export type Route = "sync" | "in_place" | "as_external" | "clone" | "copy" | "view" | "recreate" | "none";

export type RowDiff = { source: string,
/**
 * The row in short, such as `main.sales.orders, skip`. Absent where the source is not mapped.
 */
before: string | null, after: string | null, };

export type RowFilter = "all" | "problems" | "edited" | "unmapped" | "skipped";

export type RowPage = { matches: Amount,
/**
 * Each part of the filter's `by`, in words, such as "Owner: growth".
 */
labels: { [key in Dimension]?: string },
/**
 * In order of workspace and name.
 */
rows: Array<ObjectRow>, };

export type RowSample = { columns: Array<string>,
/**
 * Each value as text, cut after 1,000 characters; null stays null.
 */
rows: Array<Array<string | null>>, };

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
 * For an Iceberg result that stands, how other engines register it.
 */
register_with?: Array<EngineStatement>,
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
is_pulled: boolean,
/**
 * Whether it brought a converted table up to date.
 */
is_refresh?: boolean, run_by: string, approved_by: string | null, note: string | null, plan_digest: string, };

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

export type ScanRequest = { connection: string | null,
/**
 * A folder, a bucket's URL, a schema, or on Databricks a catalog. The whole connection if absent.
 */
place: string | null,
/**
 * Checks only these, if there are any.
 */
tables: Array<string>, };

/**
 * Which schemas a crawl refreshes. The others stay in the inventory as they were.
 */
export type SchemaFilter = {
/**
 * Names, in which `*` stands for any text. One entry may hold several, with commas. None means all.
 */
include: Array<string>, exclude: Array<string>, };

export type SchemaTally = { schema: string, ready: number, blocked: number,
/**
 * By an earlier run.
 */
upgraded: number, skipped: number,
/**
 * Of the ready tables, and how many of their copies have no known size.
 */
bytes_to_copy: number, unknown_sizes: number, };

export type ScopeCrawlEvent = { "event": "queued", workspaces: Array<string>, } | { "event": "started", workspace: string, } | { "event": "progress", workspace: string, progress: CrawlProgress, } | { "event": "ended", crawl: WorkspaceCrawl, };

/**
 * It can be received, but neither serialised nor printed.
 */
export type Secret = string;

export type SecretPlace = "keyring" | "memory" | "environment";

/**
 * What can be created, owned and granted on. An external location's name is a [`FullName`]'s first part.
 */
export type Securable = "location" | "catalog" | "schema" | "table" | "view" | "function";

export type SerdeClasses = { library: string, input_format: string, output_format: string, };

/**
 * One change to the [`UpgradeSettings`]. `None` removes the entry.
 */
export type SettingsEdit = { "edit": "group", workspace: string, account: string | null, } | { "edit": "view_sql", id: string, sql: string | null, } | { "edit": "forget_storage_access" };

/**
 * `danger` means wrong results or lost data; `warning` means time or money.
 */
export type Severity = "danger" | "warning";

export type SharedCount = { total: number, unresolved: number, };

export type SharedFact = {
/**
 * Such as "Location", "Column amount" or "Grants to analysts".
 */
what: string,
/**
 * The kind of difference that it makes. Absent if the values agree, or if their difference is none of the kinds.
 */
difference: SharedKind | null,
/**
 * One for each table: empty where it has no such thing, and absent where that is unknown.
 */
values: Array<string | null>, };

/**
 * An exception is of one of the first two kinds. One at the same location can be of the others as well.
 */
export type SharedKind = "same_location" | "nested" | "metadata" | "grants" | "metastore";

export type SharedPage = {
/**
 * The workspaces that were compared, and those that have not been crawled.
 */
compared: Array<string>, not_crawled: Array<string>,
/**
 * Tables behind an unknown mount, which could not be compared.
 */
unlocated: number,
/**
 * Whatever the query.
 */
total: number, unresolved: number,
/**
 * One for each kind, under the rest of the query.
 */
kinds: Array<KindCount>, matches: number,
/**
 * The workspaces that have a table in any match, and so could be their master.
 */
workspaces: Array<string>,
/**
 * The resolution to offer first for several at once.
 */
suggested: Resolution,
/**
 * In order of location.
 */
exceptions: Array<Exception>, };

export type SharedQuery = {
/**
 * Words that must all be in a location, a workspace or a table's name.
 */
search: string, kind: SharedKind | null, is_resolved: boolean | null,
/**
 * Only those that have a table in this workspace.
 */
connection: string | null, };

/**
 * What the mappings make of one table in an exception.
 */
export type SharedRole = "undecided" | "master" | "view" | "copy" | "skipped";

export type SharedSelection = { "by": "ids", ids: Array<string>, } | { "by": "query", query: SharedQuery, except: Array<string>, };

export type SharedTable = {
/**
 * The connection's name. For an earlier upgrade whose source this machine does not know, such as "workspace 123".
 */
workspace: string,
/**
 * The inventory's. Absent for such an earlier upgrade.
 */
id: string | null, name: string, target: string, is_upgraded: boolean, role: SharedRole, role_label: string, };

/**
 * How many rows each [`RowFilter`] has.
 */
export type SheetCounts = { all: number, problems: number, edited: number, unmapped: number, skipped: number, };

export type Side = "ours" | "theirs";

export type SignIn = { "method": "browser", client_id: string | null, } | { "method": "token" } | { "method": "service_principal", client_id: string, } | { "method": "entra", tenant_id: string, client_id: string, } | { "method": "azure_cli", tenant_id: string | null, } | { "method": "databricks_cli", profile: string | null, };

/**
 * The workspace that a task runs in. Another machine finds its own connection by the host.
 */
export type Site = { connection: string, host: string, workspace_id: string | null,
/**
 * Overrides the connection's warehouse.
 */
warehouse_id: string | null,
/**
 * What a Hive Metastore or Glue is upgraded into, unless that is its default.
 */
target?: string, };

export type SizeBucket = { label: string, from_bytes: number, is_small: boolean, files: number, bytes: number, };

export type SkipOutcome = { objects: Array<SkippedObject>,
/**
 * Functions and clusters in the selection, which cannot be skipped by themselves.
 */
ignored: number, };

/**
 * Skipping or unskipping tables, views and schemas.
 */
export type SkipRequest = { selection: ObjectSelection, skip: boolean,
/**
 * Also sets or clears UCX's marker in the metastore.
 */
write_marker: boolean,
/**
 * Changes nothing, and only says what would be done.
 */
dry_run: boolean, };

export type SkippedObject = { name: string,
/**
 * The statement that writes the marker.
 */
sql: string | null,
/**
 * The marker could not be written, or the object is still skipped for another reason.
 */
problem: Problem | null, };

export type Slice = {
/**
 * Empty for the objects that have no value.
 */
key: string, label: string, progress: Tally, };

/**
 * A name in the Hive metastore, in lower case.
 */
export type Source = {
/**
 * Empty for a cluster.
 */
schema: string,
/**
 * Empty for a schema; a cluster's id.
 */
name: string, };

export type SqlWarehouse = { id: string, name: string, size: string | null,
/**
 * As Databricks spells it: `RUNNING`, `STARTING`, `STOPPING`, `STOPPED` and others.
 */
state: string, };

/**
 * Every object is at exactly one.
 */
export type Stage = "verified" | "unverified" | "pending" | "blocked" | "failed" | "skipped";

/**
 * The coarse result that scripts branch on. [`Outcome`] tells the cases apart.
 */
export type Status = "running" | "converted" | "restored" | "cleaned" | "retried" | "upgraded" | "verified" | "reverted" | "moved" | "aliased" | "maintained" | "registered" | "skipped" | "failed";

export type Step = { label: string, sql: string | null, action: Versioned, };

export type StepRecord = { label: string, sql: string | null, state: StepState, duration_ms: number | null, };

export type StepState = "not_run" | "started" | "done" | "failed" | "rolled_back";

/**
 * Someone can use an instance profile or a service principal, which reaches some storage.
 */
export type StorageAccess = { principal: string, identity: string,
/**
 * Canonical, or `dbfs:/` for DBFS root.
 */
url: string, can_write: boolean, };

export type StorageKind = "external" | "mount" | "dbfs_root" | "dataset" | "unsupported";

export type Strategy = "metadata" | "rewrite" | "uniform" | "append" | "convert_to_delta" | "ctas_delta" | "ctas_iceberg" | "ctas_parquet";

export type TableCount = { name: string, tables: number, };

export type TableFormat = "DELTA" | "ICEBERG" | "HUDI" | "PARQUET";

export type TableHealth = { fqn: string, name: string,
/**
 * The Databricks connection that read it; absent for a table in a folder.
 */
connection: string | null, format: TableFormat | null, files: number | null, bytes: number | null,
/**
 * The gravest first.
 */
findings: Array<HealthFinding>,
/**
 * What could not be checked.
 */
gaps: Array<string>,
/**
 * Why it could not be read, which leaves its health unknown.
 */
problem: Problem | null, checked_at: string, };

export type TableListing = { connection: Connection,
/**
 * On Databricks, the full names of the catalogs, or of the schemas in the catalog that was asked for.
 */
namespaces: Array<string>, tables: Array<TableSummary>, };

/**
 * A table at one version.
 */
export type TableState = {
/**
 * Absent for plain Parquet, and for a table that nothing was committed to.
 */
version: string | null, is_current: boolean, columns: Array<InspectedColumn>, partitioning: Array<PartitionField>,
/**
 * Secrets are redacted.
 */
properties: { [key in string]: string },
/**
 * Such as "Reader 3, writer 7" or "Format version 2".
 */
protocol: string | null,
/**
 * What a reader or writer has to support, as the format names it.
 */
features: Array<string>,
/**
 * Absent for plain Parquet, whose rows cannot be changed.
 */
write_mode: WriteMode | null,
/**
 * Data files. A figure that is absent is unknown.
 */
files: number | null, bytes: number | null,
/**
 * Absent where metadata does not tell; `measure` then counts them.
 */
rows: number | null,
/**
 * Delete files, deletion vectors and Hudi logs.
 */
change_files: number | null,
/**
 * Files of this version that are gone, so that its rows cannot be read.
 */
missing_files: number | null,
/**
 * Absent on Databricks without `measure`.
 */
layout: FileLayout | null,
/**
 * Data files and change files: the missing first, then by path.
 */
listed_files: Array<ListedFile>,
/**
 * Whole sentences.
 */
notes: Array<string>, };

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
 * Present if it lags behind a writer of its old format.
 */
due_refresh?: Refresh,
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
 * A Delta commit, an Iceberg snapshot or a Hudi instant. A figure that is absent is not recorded.
 */
export type TableVersion = { id: string, at: string | null,
/**
 * As its writer named it.
 */
operation: string, writer: string | null, files_added: number | null, files_removed: number | null,
/**
 * A row that is copied into a new file counts in both. One that is marked as deleted counts as removed.
 */
rows_added: number | null, rows_removed: number | null, change_files_added: number | null,
/**
 * The table's data files and rows at this version.
 */
files: number | null, rows: number | null, missing_files: number | null, is_current: boolean,
/**
 * False if the metadata from which it would be rebuilt is gone.
 */
can_open: boolean,
/**
 * Branches and tags that point at it, and remarks such as "checkpoint".
 */
marks: Array<string>, };

/**
 * The last six are the [`Stage`]s, which add up to `total`.
 */
export type Tally = { total: Amount,
/**
 * The verified and the unverified.
 */
upgraded: Amount, verified: Amount, unverified: Amount, pending: Amount, blocked: Amount, failed: Amount, skipped: Amount, };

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
assumes: Versioned | null,
/**
 * The positions of earlier tasks that must succeed first.
 */
waits_for?: Array<number>,
/**
 * Present in an operation that [`OperationKind::is_of_catalogs`].
 */
upgrade?: UpgradeFacts,
/**
 * Present in [`OperationKind::Maintain`].
 */
maintenance?: MaintenanceFacts,
/**
 * The entry on a catalog server that it switches or creates.
 */
entry?: CatalogName,
/**
 * Whether the run that it undoes was a refresh.
 */
undoes_refresh?: boolean, };

export type Term = {
/**
 * Whole words in any case, each of which may also end in `s`. The first is its name.
 */
spellings: Array<string>, explanation: string, };

/**
 * One kind of file in the chain from a table's entry point to its data.
 */
export type TrackingLayer = { title: string,
/**
 * One line.
 */
explanation: string,
/**
 * A few of them.
 */
nodes: Array<TrackingNode>,
/**
 * How many are not drawn.
 */
more: number, };

export type TrackingNode = {
/**
 * Unique in the drawing: a path, where it is a file.
 */
id: string, label: string,
/**
 * Such as "4 files, 1.2 MB".
 */
detail: string,
/**
 * Whether a reader of this version uses it.
 */
is_used: boolean, is_missing: boolean,
/**
 * The drawn nodes of later layers that it points at.
 */
links: Array<string>, };

/**
 * What a process would cut short by ending now.
 */
export type UnderWay = { run: boolean, crawl: boolean, };

/**
 * What a task of an upgrade, a verification, a revert, a move or an alias is about.
 */
export type UpgradeFacts = {
/**
 * The inventory's id of the source. For what has none, its kind and name in Unity Catalog, as in `catalog:main`.
 */
id: string, kind: Securable, target: string,
/**
 * Absent unless the task creates a table, view or function.
 */
route: Route | null,
/**
 * A few words on what is done, such as "Deep clone" or "Grant what is missing".
 */
action: string,
/**
 * Absent if it copies nothing, or if the size is unknown.
 */
bytes_to_copy: number | null,
/**
 * A view's query or a function's body.
 */
sql_before: string | null, sql_after: string | null,
/**
 * What that SQL uses directly.
 */
uses: Array<Dependency>, access: Array<AccessChange>,
/**
 * Every reason for a refusal. The verdict holds them as one problem.
 */
blockers: Array<Blocker>, };

export type UpgradeRequest = {
/**
 * Everything if absent. A schema that is named by its id stands for all that it holds, here and below.
 */
selection: ObjectSelection | null,
/**
 * Also takes all that the selected views and functions use.
 */
with_dependencies: boolean,
/**
 * The folder under which new catalogs and schemas keep managed tables. Each gets a folder of its name.
 */
managed_location: string | null,
/**
 * Creates the missing external locations with this storage credential.
 */
storage_credential: string | null,
/**
 * Accepts every widening of access.
 */
accept_widening: boolean,
/**
 * Accepts it for the tasks with these [`super::UpgradeFacts::id`]s.
 */
accepted: Array<string>,
/**
 * Applies the grants that are proposed for these principals.
 */
grant_proposed: Array<string>,
/**
 * Grants `BROWSE` on the whole catalog to those who had `READ_METADATA` on anything in it.
 */
grant_browse: boolean,
/**
 * Upgrades again what has drifted.
 */
sync_again: boolean,
/**
 * The consent to replace a copy whose source has fewer rows by now.
 */
accept_fewer_rows: boolean,
/**
 * For privileges that come by a way that the check cannot see.
 */
skip_privilege_check: boolean, verify: VerifyLevel, };

export type UpgradeReview = {
/**
 * Its plan has no tasks if there is nothing to do.
 */
review: Review,
/**
 * Catalogs and schemas, external locations, privileges and the cluster.
 */
checks: Array<Check>,
/**
 * The selected objects, by their schema in Hive.
 */
schemas: Array<SchemaTally>,
/**
 * The first [`Self::MAX_LEFT_OUT`] that are skipped or not mapped.
 */
left_out: Array<LeftOut>,
/**
 * Grants on no one object that have no translation.
 */
untranslated: Array<AccessChange>, proposals: Array<Proposal>,
/**
 * Every principal in the selection's grants, as the workspace names it.
 */
principals: Array<string>,
/**
 * Those that the selection needs and Unity Catalog lacks, and the credentials that they can be created with.
 */
missing_locations: Array<ExternalLocation>, storage_credentials: Array<string>, needs_managed_location: boolean,
/**
 * Those of the plan's remarks that the other fields do not repeat.
 */
cautions: Array<string>,
/**
 * The command line that plans the same.
 */
command: string, };

/**
 * What holds for every upgrade of one estate. It is stored as JSON, so its fields are a file format.
 */
export type UpgradeSettings = {
/**
 * The account's principal for each of the workspace's. An empty one gets no grants.
 */
groups: { [key in string]: string },
/**
 * The query to use instead of a view's own, by the view's id.
 */
view_sql: { [key in string]: string }, storage_access: Array<StorageAccess>, };

/**
 * What became of one object's upgrade.
 */
export type UpgradeState = { verified_at: string | null,
/**
 * How the source and the target differed when they were last compared.
 */
drift: string | null,
/**
 * The marker, grants or owner that could not be applied, each with the cause.
 */
lacks: Array<string>,
/**
 * Why the last attempt failed.
 */
failure: Problem | null, };

export type UpgradeStatus = {
/**
 * Tables, views, functions and clusters.
 */
objects: ObjectCounts,
/**
 * These three are among the upgraded.
 */
verified: number, drifted: number, lacking_access: number,
/**
 * The upgraded tables that are not Delta.
 */
not_delta: Array<NotDelta>, };

export type UploadOutcome = {
/**
 * The file in the workspace.
 */
file: string,
/**
 * Stands for both mappings as they were read.
 */
digest: string, is_uploaded: boolean,
/**
 * What changes in the workspace's file, and what a colleague's changes do to this mapping.
 */
outgoing: MappingDiff, incoming: MappingDiff,
/**
 * Rows that both changed, for which the request has no choice: `before` is ours, and `after` theirs.
 */
conflicts: Array<RowDiff>, notes: Array<string>, };

export type UploadRequest = {
/**
 * Absent for a preview, which writes nothing. Otherwise the preview's digest.
 */
digest: string | null,
/**
 * Whose row wins in a conflict, by source.
 */
choices: { [key in string]: Side },
/**
 * Whose row wins in the other conflicts.
 */
prefer: Side | null, };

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
metadata_location: string | null,
/**
 * For a view, a function or an unreadable table, whose rows were not counted.
 */
is_definition_only?: boolean, };

export type VerifyLevel = "standard" | "full";

export type VerifyRequest = { selection: ObjectSelection | null, verify: VerifyLevel, };

/**
 * A value that only the engine that made it reads.
 */
export type Versioned = { version: number, body: unknown, };

export type ViewDefinition = { text: string,
/**
 * The `catalog.schema` in which its unqualified names are looked up. Absent if the metastore does not say.
 */
binds_in: string | null,
/**
 * The query's own column names when the view was created.
 */
query_columns: Array<string>, };

export type WideGrants = { on: WideSecurable,
/**
 * Absent while unknown.
 */
grants: Array<Grant> | null, };

/**
 * What grants can be on, besides one object.
 */
export type WideSecurable = "catalog" | "any_file" | "anonymous_function";

export type WorkspaceChoice = { id: string,
/**
 * As the user saw it. The account's secret goes to no other address.
 */
url: string, name: string, };

export type WorkspaceCrawl = { workspace: string, outcome: CrawlOutcome,
/**
 * Absent if it failed, or was cancelled before it began.
 */
summary: CrawlSummary | null,
/**
 * The objects that could not be read, and are not skipped.
 */
unreadable: number, problem: Problem | null, };

export type WorkspaceEstimate = { workspace: string, basis: EstimateBasis,
/**
 * Absent if the basis is unknown.
 */
expected: ExpectedStatements | null,
/**
 * Why it could not be counted, or cannot be crawled yet.
 */
problem: Problem | null, };

export type WorkspaceImport = {
/**
 * It may be left out when there is only one.
 */
account: string | null, workspaces: Array<WorkspaceChoice>, group: string | null,
/**
 * The name of the SQL warehouse to use in each. Without it, one is picked.
 */
warehouse: string | null, read_only: boolean, };

export type WorkspaceList = {
/**
 * In order of name, as the groups are.
 */
workspaces: Array<KnownWorkspace>, groups: Array<string>, };

export type WorkspacePlan = { connection: string,
/**
 * Why it could not be planned. The plan then holds one failed task for it, and the others go on.
 */
problem: Problem | null, checks: Array<Check>,
/**
 * The sum of its schemas, without a name.
 */
tally: SchemaTally, };

/**
 * Filter by `workspace`, with its connection.
 */
export type WorkspaceProgress = { connection: string, group: string | null,
/**
 * False for a folder of tables, which has only conversions.
 */
has_catalog: boolean,
/**
 * Both are absent before the first crawl. The time is its end, or its start while it has none.
 */
crawl_state: CrawlState | null, crawled_at: string | null, progress: Tally, };

/**
 * The workspaces that a request is about. A workspace is a connection that leads to a catalog.
 */
export type WorkspaceScope = { "of": "workspace", connection: string | null, } | { "of": "group", name: string, } | { "of": "account" };

/**
 * What came of making a workspace ready for a crawl.
 */
export type WorkspaceSetup = { name: string, location: string,
/**
 * Its connection was made just now.
 */
is_new: boolean,
/**
 * The one that it will use.
 */
warehouse: SqlWarehouse | null,
/**
 * What is still missing.
 */
problem: Problem | null, };

export type WriteMode = "copy_on_write" | "merge_on_read";
