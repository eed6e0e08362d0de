//! The commands and flags. Their spellings are a promise to users' scripts.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

use crate::account::{AccountCommand, WorkspacesCommand};
use crate::change::args::{
    ApplyArgs, CleanupArgs, ConvertArgs, Format, RefreshArgs, RegisterArgs, ResumeArgs, UndoArgs,
};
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
