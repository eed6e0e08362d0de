//! The commands that look at tables, and keep them in shape.

use clap::{ArgGroup, Args, Subcommand, ValueHint};
use lakeshift_core::inspect::QueryEngine;

use crate::change::args::{Format, RunArgs};

#[derive(Subcommand)]
pub enum InspectCommand {
    /// Show a table's schema, versions, files and health
    #[command(after_help = "\
Examples:
  lakeshift inspect /data/orders
  lakeshift inspect sales.orders --version 3 --rows 20
  lakeshift inspect s3://lake/sales/orders --files --maintenance
  lakeshift inspect main.sales.orders --connection prod --measure")]
    Inspect(InspectArgs),
    /// Check every table of a folder, a bucket or a schema, and rank them
    #[command(after_help = "\
Examples:
  lakeshift health /data
  lakeshift health main.sales --connection prod --fail-on danger")]
    Health(HealthArgs),
    /// Compact or vacuum Delta tables on Databricks, or set their retention
    #[command(after_help = "\
Examples:
  lakeshift maintain main.sales.orders --optimize
  lakeshift maintain main.sales.orders --vacuum --dry-run
  lakeshift maintain main.sales.orders --set-retention --retain-hours 720")]
    Maintain(MaintainArgs),
    /// Recommend a format for a table, given the engines that use it
    #[command(after_help = "\
Engines: databricks, spark, trino, athena, snowflake, bigquery, redshift, flink, duckdb, hive, and legacy for a tool that knows only Parquet.

Example:
  lakeshift advise sales.orders --written-by databricks --read-by snowflake,trino")]
    Advise(AdviseArgs),
}

#[derive(Args)]
pub struct InspectArgs {
    /// A path, a URL, or a name in the connection
    #[arg(value_hint = ValueHint::DirPath)]
    pub table: String,
    /// Show this commit, snapshot or instant instead of the current one
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub version: Option<String>,
    /// Also read this many rows [default: 20]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "20")]
    pub rows: Option<u32>,
    /// Read the data files, for an exact row count; on Databricks, scan the table for its files' sizes
    #[arg(long)]
    pub measure: bool,
    /// Also print the files, and how the table tracks them
    #[arg(long)]
    pub files: bool,
    /// Also print every maintenance statement
    #[arg(long)]
    pub maintenance: bool,
    /// How many versions, files and partitions to list [default: 10; in JSON, every version and 200 of the others]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Which format to read, in a folder that has two
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// An Iceberg table's current metadata file, as its catalog names it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub iceberg_metadata: Option<String>,
}

#[derive(Args)]
pub struct HealthArgs {
    /// A folder, a bucket's URL or a schema; on Databricks also a catalog [default: the whole connection]
    #[arg(value_hint = ValueHint::DirPath)]
    pub place: Option<String>,
    /// Exit with status 1 on a finding that is at least this grave
    #[arg(long, value_name = "SEVERITY", ignore_case = true)]
    pub fail_on: Option<FailOn>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FailOn {
    Danger,
    Warning,
}

#[derive(Args)]
#[command(group = ArgGroup::new("action").required(true))]
pub struct MaintainArgs {
    /// A name or a URL in a Databricks connection
    #[arg(required = true, value_name = "TABLE")]
    pub tables: Vec<String>,
    /// Merge small files, with OPTIMIZE
    #[arg(long, group = "action")]
    pub optimize: bool,
    /// Fold deletion vectors into the data files, with REORG
    #[arg(long, visible_alias = "reorg", group = "action")]
    pub purge: bool,
    /// Delete the files that no version within the retention uses, which ends time travel there
    #[arg(long, group = "action")]
    pub vacuum: bool,
    /// Set how long the files of earlier versions are kept
    #[arg(long, group = "action")]
    pub set_retention: bool,
    /// The retention [default: the table's own for a vacuum, and otherwise 168]
    #[arg(long, value_name = "HOURS")]
    pub retain_hours: Option<u32>,
    /// Accept a retention under seven days, which can delete the files of running jobs
    #[arg(long)]
    pub accept_short_retention: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct AdviseArgs {
    /// A path, a URL, or a name in the connection
    #[arg(value_hint = ValueHint::DirPath)]
    pub table: String,
    /// The engines that read it
    #[arg(long, value_name = "ENGINE", value_delimiter = ',', required_unless_present = "written_by")]
    pub read_by: Vec<QueryEngine>,
    /// The engines that write it
    #[arg(long, value_name = "ENGINE", value_delimiter = ',')]
    pub written_by: Vec<QueryEngine>,
    /// It takes frequent upserts
    #[arg(long)]
    pub upserts: bool,
    /// Some job reads only what changed since its last run
    #[arg(long)]
    pub incremental: bool,
    /// Some reader will not take UniForm for Iceberg
    #[arg(long)]
    pub needs_physical_iceberg: bool,
}
