//! The commands and flags for upgrading, and for what follows it.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum, ValueHint};

use crate::change::args::{RunArgs, Verify};
use crate::estate::Filters;
use crate::scope::ScopeArgs;

#[derive(Subcommand)]
pub enum UpgradeCommand {
    /// Upgrade to Unity Catalog what can be, and explain the rest
    #[command(after_help = "\
Examples:
  lakeshift upgrade --dry-run
  lakeshift upgrade sales --managed-location s3://lake/unity --stop-at 06:00
  lakeshift upgrade finance.cash_outlook --with-dependencies --verify full
  lakeshift upgrade --class external_sync --save-plan upgrade.plan.json
  lakeshift upgrade --sync-again
  lakeshift upgrade --group emea")]
    Upgrade(Box<UpgradeArgs>),
    /// Compare upgraded objects with their sources, and find what has drifted
    #[command(after_help = "\
Examples:
  lakeshift verify
  lakeshift verify sales.orders --verify full")]
    Verify(Box<VerifyArgs>),
    /// Drop the targets of upgrades and unset their markers, dependants first
    #[command(after_help = "\
Examples:
  lakeshift revert --dry-run
  lakeshift revert sales.orders
  lakeshift revert hr --delete-managed")]
    Revert(Box<RevertArgs>),
    /// Move tables and views to another schema of Unity Catalog, with their grants
    #[command(after_help = "\
Examples:
  lakeshift move main.staging main.sales orders big_orders
  lakeshift move main.sales archive.sales --dry-run")]
    Move(MoveArgs),
    /// Create a view on tables and views in another schema of Unity Catalog
    #[command(after_help = "\
Example:
  lakeshift alias main.sales main.reporting orders")]
    Alias(MoveArgs),
    /// Say how far the upgrade has come, what is in the way, and what to do next
    #[command(after_help = "\
Examples:
  lakeshift status --json
  lakeshift status --all-workspaces")]
    Status(ScopeArgs),
    /// Map the workspace's groups to the account's, and list who reaches which storage
    #[command(
        subcommand,
        after_help = "\
Examples:
  lakeshift access group users 'account users'
  lakeshift access import storage profiles.csv"
    )]
    Access(AccessCommand),
    /// Supply the query with which a held view is upgraded
    #[command(after_help = "\
Examples:
  lakeshift view-sql sales.recent recent.sql
  lakeshift view-sql sales.recent --forget")]
    ViewSql {
        /// SCHEMA.NAME
        view: String,
        /// A file with one query, in Hive's or Unity Catalog's names; - is standard input
        #[arg(value_hint = ValueHint::FilePath, required_unless_present = "forget")]
        file: Option<PathBuf>,
        /// Go back to the view's own SQL
        #[arg(long, conflicts_with = "file")]
        forget: bool,
    },
}

#[derive(Args)]
pub struct Selection {
    /// Schemas, or SCHEMA.NAME [default: everything]
    #[arg(value_name = "NAME", conflicts_with_all = ["Filters", "except"])]
    pub names: Vec<String>,
    /// Not this schema or object; repeatable
    #[arg(long, value_name = "NAME")]
    pub except: Vec<String>,
    #[command(flatten)]
    pub filters: Filters,
}

#[derive(Args)]
pub struct UpgradeArgs {
    /// For a Hive Metastore or Glue: a Unity Catalog connection, or a folder for a local catalog; it is remembered
    #[arg(long, value_name = "NAME", conflicts_with_all = ["group", "all_workspaces"])]
    pub target: Option<String>,
    #[command(flatten)]
    pub workspaces: ScopeArgs,
    /// Also upgrade all that the selected views and functions use
    #[arg(long)]
    pub with_dependencies: bool,
    /// The folder under which new catalogs keep managed tables
    #[arg(long, value_name = "URL")]
    pub managed_location: Option<String>,
    /// Create the missing external locations with this storage credential
    #[arg(long, value_name = "CREDENTIAL")]
    pub create_locations: Option<String>,
    /// Accept every widening of access that the plan shows
    #[arg(long)]
    pub accept_widening: bool,
    /// Accept the widening for this object, or for all of this schema; repeatable
    #[arg(long, value_name = "NAME")]
    pub accept: Vec<String>,
    /// Apply the grants that are proposed for this principal; repeatable
    #[arg(long, value_name = "PRINCIPAL")]
    pub grant_proposed: Vec<String>,
    /// Grant BROWSE on the catalog to those who had READ_METADATA on anything in it
    #[arg(long)]
    pub grant_browse: bool,
    /// Also look for drift, and upgrade again what has drifted
    #[arg(long)]
    pub sync_again: bool,
    /// With --sync-again: replace a copy even if its source has fewer rows by now
    #[arg(long, requires = "sync_again")]
    pub accept_fewer_rows: bool,
    /// Do not check your privileges beforehand
    #[arg(long)]
    pub skip_privilege_check: bool,
    /// `standard` compares columns and row counts, and `full` also checksums
    #[arg(
        long,
        value_name = "LEVEL",
        ignore_case = true,
        default_value = "standard",
        hide_possible_values = true
    )]
    pub verify: Verify,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// `standard` compares columns and row counts, and `full` also checksums
    #[arg(
        long,
        value_name = "LEVEL",
        ignore_case = true,
        default_value = "standard",
        hide_possible_values = true
    )]
    pub verify: Verify,
    /// Has no effect, since nothing is changed
    #[arg(long, short, hide = true)]
    pub yes: bool,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct RevertArgs {
    /// Also delete managed copies, with their data
    #[arg(long)]
    pub delete_managed: bool,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct MoveArgs {
    /// CATALOG.SCHEMA
    pub from: String,
    /// CATALOG.SCHEMA; the schema is created if need be
    pub to: String,
    /// Tables and views in FROM [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Accept that those who may read TO gain access
    #[arg(long)]
    pub accept_widening: bool,
    /// Accept the loss of tags and keys; never covers values
    #[arg(long)]
    pub accept_loss: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Subcommand)]
pub enum AccessCommand {
    /// Show the group mapping and the storage access
    #[command(after_help = "\
Example:
  lakeshift access show")]
    Show,
    /// Give one workspace group's grants to an account group
    #[command(after_help = "\
Examples:
  lakeshift access group analysts emea-analysts
  lakeshift access group interns ''")]
    Group {
        /// Its name in the workspace
        workspace: String,
        /// Its name in the account; empty for no grants
        #[arg(required_unless_present = "forget")]
        account: Option<String>,
        /// Go back to the same name
        #[arg(long, conflicts_with = "account")]
        forget: bool,
    },
    /// Replace a list with that of a CSV or .xlsx file
    #[command(after_help = "\
Examples:
  lakeshift access import groups groups.csv
  lakeshift access import storage profiles.csv")]
    Import {
        #[arg(ignore_case = true)]
        list: List,
        /// - is standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Forget the storage access, and with it the proposals
    #[command(after_help = "\
Example:
  lakeshift access forget-storage")]
    ForgetStorage,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum List {
    /// Workspace group, account group
    Groups,
    /// Principal, instance profile or service principal, storage URL, read or write
    Storage,
}
