//! The commands and flags. Their spellings are a promise to users' scripts.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use lakeshift_core::{PartitionColumn, TableFormat, VerifyLevel};
use lakeshift_service::stop_time;

use crate::account::{AccountCommand, WorkspacesCommand};
use crate::connection::ConnectionCommand;
use crate::estate::EstateCommand;
use crate::inspect::InspectCommand;
use crate::logs::LogsArgs;
use crate::report::ReportArgs;
use crate::shared::SharedArgs;
use crate::upgrade::UpgradeCommand;

/// Upgrade a Hive metastore to Unity Catalog, and convert tables in place between Delta, Iceberg, Hudi and Parquet.
#[derive(Parser)]
#[command(
    name = "lakeshift",
    version,
    after_help = "\
Examples:
  lakeshift demo ./sample
  lakeshift crawl
  lakeshift inventory --status blocked
  lakeshift upgrade --dry-run
  lakeshift inspect sales.orders
  lakeshift convert sales.orders --to delta
  lakeshift history

State is kept in the platform's data folder, or in LAKESHIFT_HOME.
Exit status: 0 all done or already so, 1 something failed or was refused, 2 wrong usage or input."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document on standard output
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    /// Look table names up in this connection; needless if there is only one
    #[arg(long, global = true, value_name = "NAME", help_heading = "Global options")]
    pub connection: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Estate(EstateCommand),
    #[command(flatten)]
    Upgrade(UpgradeCommand),
    /// List and resolve the tables that several workspaces share
    Shared(SharedArgs),
    /// Write the dashboard as one HTML file with charts, or as CSV or JSON
    #[command(after_help = "\
Examples:
  lakeshift report week-12.html
  lakeshift report objects.csv --group emea
  lakeshift report account.json --all-workspaces")]
    Report(ReportArgs),
    #[command(flatten)]
    Inspect(InspectCommand),
    /// Convert tables in place
    #[command(after_help = "\
Examples:
  lakeshift convert /data/orders --to delta --dry-run
  lakeshift convert /data/orders /data/returns --to iceberg --yes --note CHG-1042
  lakeshift convert /data/events --to delta --partition month:int --partition day:int
  lakeshift convert s3://lake/sales/orders --to hudi --record-key id --ordering-field updated_at
  lakeshift convert /data/orders --to parquet --save-plan orders.plan.json
  lakeshift convert main.sales.orders --to iceberg --connection prod --save-sql orders.sql")]
    Convert(ConvertArgs),
    /// Bring a uniform table's Iceberg metadata up to date, or adopt the files that a Parquet writer has added
    #[command(after_help = "\
Examples:
  lakeshift refresh /data/orders --dry-run
  lakeshift refresh s3://lake/sales/orders --yes")]
    Refresh(RefreshArgs),
    /// Enter a table's folder in a Hive Metastore, Glue or Unity Catalog connection, or bring its entry up to date
    #[command(after_help = "\
Examples:
  lakeshift register s3://lake/sales/orders sales.orders --connection glue
  lakeshift register /data/orders sales.orders_iceberg --format iceberg --connection hms")]
    Register(RegisterArgs),
    /// Run a saved plan, skipping the tables that have changed since
    #[command(after_help = "\
Examples:
  lakeshift apply orders.plan.json --dry-run
  lakeshift apply orders.plan.json --digest 9f2c… --approved-by data-platform --yes")]
    Apply(ApplyArgs),
    /// Undo a conversion, a registration, an upgrade, a move or an alias
    #[command(after_help = "\
Examples:
  lakeshift undo 3f2a9c1e
  lakeshift undo 3f2a9c1e --table /data/orders --yes")]
    Undo(UndoArgs),
    /// Finish an operation that was interrupted
    #[command(after_help = "\
Examples:
  lakeshift resume
  lakeshift resume 3f2a9c1e --yes")]
    Resume(ResumeArgs),
    /// Delete parked backups, after which their conversions cannot be undone
    #[command(after_help = "\
Examples:
  lakeshift cleanup --dry-run
  lakeshift cleanup 3f2a9c1e --yes")]
    Cleanup(CleanupArgs),
    /// Apply the grants, tags, keys or owner that an upgrade or a copy on Databricks could not take over
    #[command(after_help = "\
Example:
  lakeshift retry 3f2a9c1e")]
    Retry(CleanupArgs),
    /// List past runs, newest first
    #[command(after_help = "\
Examples:
  lakeshift history --status failed
  lakeshift history --operation 3f2a9c1e --steps
  lakeshift history --name orders --export orders.csv")]
    History(HistoryArgs),
    /// Print the log of the app and the command line, or export it for a bug report
    #[command(after_help = "\
Examples:
  lakeshift logs | tail
  lakeshift logs --export lakeshift-log.txt")]
    Logs(LogsArgs),
    /// List the tables of a connection or folder
    #[command(after_help = "\
Examples:
  lakeshift tables
  lakeshift tables /data
  lakeshift tables main.sales --connection prod")]
    Tables {
        /// A folder or a bucket's URL, which is remembered as a connection; on Databricks, a catalog or CATALOG.SCHEMA
        #[arg(value_hint = ValueHint::DirPath)]
        place: Option<PathBuf>,
    },
    /// Add, list, test and remove connections
    #[command(
        subcommand,
        after_help = "\
Examples:
  lakeshift connection add prod --host dbc-1234.cloud.databricks.com
  lakeshift connection test prod"
    )]
    Connection(ConnectionCommand),
    /// Sign in to a Databricks account, and add its workspaces
    #[command(
        subcommand,
        after_help = "\
Examples:
  lakeshift account add acme --host accounts.cloud.databricks.com --account-id 0d26daa6-…
  lakeshift account import --all --group production"
    )]
    Account(AccountCommand),
    /// List the workspaces with their groups and crawls, or group them
    #[command(after_help = "\
A workspace has its connection's name, which `connection set --rename` changes.

Examples:
  lakeshift workspaces
  lakeshift workspaces group emea sales finance
  lakeshift workspaces set-up")]
    Workspaces {
        #[command(subcommand)]
        command: Option<WorkspacesCommand>,
    },
    /// Serve the HTTP API on this machine's loopback address
    #[command(after_help = "\
The bearer token is LAKESHIFT_API_TOKEN, or else generated and printed.

Example:
  lakeshift serve --port 8080 --connection prod")]
    Serve {
        /// 0 takes any free one
        #[arg(long, value_name = "N", default_value = "8080")]
        port: u16,
    },
    /// Create a sample company with real tables and a catalog, and a connection named `sample`
    #[command(after_help = "\
Examples:
  lakeshift demo ./sample
  lakeshift demo ./sample --second-workspace")]
    Demo {
        /// A new or empty folder
        #[arg(value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        /// Also add a workspace, `sample-emea`, that shares the first's Unity Catalog and some of its tables
        #[arg(long)]
        second_workspace: bool,
    },
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  lakeshift completions bash > ~/.local/share/bash-completion/completions/lakeshift
  lakeshift completions zsh > ~/.zfunc/_lakeshift")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ConvertArgs {
    /// A path, a URL, or a name in the connection
    #[arg(required = true, value_name = "TABLE", value_hint = ValueHint::DirPath)]
    pub tables: Vec<String>,
    /// The format to convert to
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub to: Format,
    /// Convert even if a rule or layout is lost; never covers values
    #[arg(long)]
    pub accept_loss: bool,
    /// Cut a Delta table over to Iceberg, instead of adding Iceberg metadata beside it
    #[arg(long)]
    pub iceberg_physical: bool,
    /// Delete the backup once the result is verified, which rules out undo
    #[arg(long)]
    pub no_backup: bool,
    /// Rewrite every data file, even those that could be kept; on Databricks, make a copy
    #[arg(long)]
    pub rewrite: bool,
    /// Merge each partition's files of under 64 MB into files of up to 128 MB
    #[arg(long)]
    pub compact: bool,
    /// For old readers: rewrite the files that would need deletion vectors, delete files or column mapping
    #[arg(long)]
    pub basic: bool,
    /// Let Delta map columns by id, to keep files from before and after a rename; some readers then read null
    #[arg(long, conflicts_with = "basic")]
    pub map_by_id: bool,
    /// Let Delta keep files that hold a column in a narrower type; its readers then need Delta 4.0
    #[arg(long, conflicts_with = "basic")]
    pub widen_types: bool,
    /// Rewrite the files for Hudi with this column in their key, so that the table takes upserts; repeatable
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    pub record_key: Vec<String>,
    /// The column whose greater value wins when Hudi gets two rows with one key
    #[arg(long, value_name = "COLUMN", requires = "record_key")]
    pub ordering_field: Option<String>,
    /// The format version of an Iceberg result: 2 has position deletes, and 3 deletion vectors [default: 2]
    #[arg(long, value_name = "VERSION")]
    pub iceberg_version: Option<u8>,
    /// How closely to compare the result with the source
    #[arg(long, value_name = "LEVEL", ignore_case = true, default_value = "standard")]
    pub verify: Verify,
    /// Correct a Parquet table's partition type, or name its folder levels in order; repeatable
    #[arg(long = "partition", value_name = "NAME:TYPE")]
    pub partitions: Vec<PartitionColumn>,
    /// The zone of timestamp partition values that state none [default: UTC]
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<String>,
    /// An Iceberg table's current metadata file, as its catalog names it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub iceberg_metadata: Option<String>,
    /// Where to put a copy; refused for a table in a folder, which converts in place
    #[arg(long, value_name = "URL")]
    pub location: Option<String>,
    /// Also enter a table that is converted by path in the connection's catalog, under this name
    #[arg(long, value_name = "NAME")]
    pub register: Option<String>,
    /// Use this SQL warehouse instead of the connection's
    #[arg(long, value_name = "ID")]
    pub warehouse: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct RefreshArgs {
    /// A path, a URL, or a name in the connection
    #[arg(required = true, value_name = "TABLE", value_hint = ValueHint::DirPath)]
    pub tables: Vec<String>,
    /// Keep nothing for an undo
    #[arg(long)]
    pub no_backup: bool,
    /// How closely to compare the result with the source; `full` opens every file
    #[arg(long, value_name = "LEVEL", ignore_case = true, default_value = "standard")]
    pub verify: Verify,
    /// The zone of timestamp partition values that state none [default: the conversion's, or UTC]
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct RegisterArgs {
    /// A path or a URL
    #[arg(value_hint = ValueHint::DirPath)]
    pub table: String,
    /// SCHEMA.TABLE, or in Unity Catalog CATALOG.SCHEMA.TABLE
    pub name: String,
    /// `iceberg`, for that side of a uniform table [default: the format that owns the folder]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Replace an entry even if its bucketing is lost
    #[arg(long)]
    pub accept_loss: bool,
    /// Correct a Parquet table's partition type, or name its folder levels in order; repeatable
    #[arg(long = "partition", value_name = "NAME:TYPE")]
    pub partitions: Vec<PartitionColumn>,
    /// An Iceberg table's current metadata file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub iceberg_metadata: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct ApplyArgs {
    /// A file written by --save-plan
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// Run only if the plan has this digest: the one that was approved
    #[arg(long)]
    pub digest: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct UndoArgs {
    /// An operation id, or its beginning
    pub operation: String,
    /// Only this table of the operation; repeatable
    #[arg(long = "table", value_name = "TABLE", value_hint = ValueHint::DirPath)]
    pub tables: Vec<String>,
    /// For an upgrade: also delete managed copies, with their data
    #[arg(long)]
    pub delete_managed: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct CleanupArgs {
    /// An operation id, or its beginning [default: every operation]
    pub operation: Option<String>,
    /// Only this table; repeatable
    #[arg(long = "table", value_name = "TABLE", value_hint = ValueHint::DirPath)]
    pub tables: Vec<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct ResumeArgs {
    /// An operation id, or its beginning [default: the newest interrupted one]
    pub operation: Option<String>,
    /// Do not ask
    #[arg(long, short)]
    pub yes: bool,
    /// Show what is left to do, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Begin nothing after this time, and cancel the copies still running: 18:30, 2026-12-31 06:00 or +90m
    #[arg(long, value_name = "TIME", value_parser = stop_time)]
    pub stop_at: Option<DateTime<Utc>>,
}

/// What to do with a plan.
#[derive(Args, Default)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Do not ask
    #[arg(long, short)]
    pub yes: bool,
    /// Show the plan and record it in history, but change no table
    #[arg(long)]
    pub dry_run: bool,
    /// Write the plan to a file for `apply`, and run nothing
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub save_plan: Option<PathBuf>,
    /// Write the plan's statements to a .sql file, and run nothing
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub save_sql: Option<PathBuf>,
    /// A ticket or note for history
    #[arg(long, visible_alias = "ticket", value_name = "TEXT")]
    pub note: Option<String>,
    /// Who approved the plan, for history
    #[arg(long, value_name = "NAME")]
    pub approved_by: Option<String>,
    /// Begin nothing after this time, and cancel the copies still running: 18:30, 2026-12-31 06:00 or +90m
    #[arg(long, value_name = "TIME", value_parser = stop_time)]
    pub stop_at: Option<DateTime<Utc>>,
}

#[derive(Args)]
pub struct HistoryArgs {
    /// A status (converted, upgraded, verified, reverted, moved, aliased, restored, cleaned, retried, maintained, registered, skipped, failed, running), or a finer outcome such as refused or interrupted
    #[arg(long)]
    pub status: Option<String>,
    /// Text in the table's name or path
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// The source or the destination format
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Only dry runs, or with `false` none
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub dry_run: Option<bool>,
    /// An operation id, or its beginning
    #[arg(long, value_name = "ID")]
    pub operation: Option<String>,
    /// At most this many rows [default: 50, or all when exporting]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Exchange rows with the audit tables even if that starts a warehouse
    #[arg(long, conflicts_with = "offline")]
    pub refresh: bool,
    /// Show only what this machine already has
    #[arg(long)]
    pub offline: bool,
    /// Also show each run's steps
    #[arg(long)]
    pub steps: bool,
    /// Write the rows to a .csv or .json file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub export: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Delta,
    Iceberg,
    Hudi,
    Parquet,
}

impl From<Format> for TableFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Delta => Self::Delta,
            Format::Iceberg => Self::Iceberg,
            Format::Parquet => Self::Parquet,
            Format::Hudi => Self::Hudi,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Verify {
    /// Schema, files, row counts, and a checksum of rewritten rows
    Standard,
    /// Also a checksum of every row
    Full,
}

impl From<Verify> for VerifyLevel {
    fn from(level: Verify) -> Self {
        if level == Verify::Full { Self::Full } else { Self::Standard }
    }
}
