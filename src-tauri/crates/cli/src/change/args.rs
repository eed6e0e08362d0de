//! The arguments of the commands that change tables.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use clap::{Args, ValueEnum, ValueHint};
use lakeshift_core::{PartitionColumn, TableFormat, VerifyLevel};
use lakeshift_service::stop_time;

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
