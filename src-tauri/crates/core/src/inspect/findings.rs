//! What can be wrong with a table.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::MaintenanceAction;
use crate::terms::terms;

terms! {
    /// The gravest first.
    HealthKind {
        MissingFiles "missing_files" "Missing files",
        TwoFormats "two_formats" "Two formats in one folder",
        UnknownFiles "unknown_files" "Files that the table does not know",
        ShortRetention "short_retention" "Dangerously short retention",
        UnfinishedWrites "unfinished_writes" "Unfinished writes",
        SmallFiles "small_files" "Small files",
        OverPartitioned "over_partitioned" "Too many partitions",
        DeleteBuildUp "delete_build_up" "Deletes have built up",
        LogBuildUp "log_build_up" "Hudi logs have built up",
        SnapshotBuildUp "snapshot_build_up" "Old versions have built up",
        Skew "skew" "Skewed partitions",
    }
}

terms! {
    /// `danger` means wrong results or lost data; `warning` means time or money.
    Severity {
        Danger "danger" "Danger",
        Warning "warning" "Warning",
    }
}

impl HealthKind {
    pub fn severity(self) -> Severity {
        if self <= Self::ShortRetention { Severity::Danger } else { Severity::Warning }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct HealthFinding {
    pub kind: HealthKind,
    pub severity: Severity,
    pub title: String,
    /// What was found, with its numbers. This and the next two are whole sentences.
    pub summary: String,
    pub why: String,
    pub remedy: String,
    pub figures: Vec<Figure>,
    /// The first few files or partitions that it concerns.
    pub examples: Vec<String>,
    /// What Lakeshift itself can do about it.
    pub cures: Vec<Cure>,
    /// The Spark statements of the remedy, for a table that is not on Databricks, and what to know before running them.
    pub statement: Option<String>,
    pub cautions: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Figure {
    /// For scripts, such as `small_files`. One that ends in `bytes` is a size.
    pub key: String,
    pub label: String,
    pub value: u64,
    /// The value as people read it.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "cure", rename_all = "snake_case")]
pub enum Cure {
    /// A conversion with the option `compact`.
    ConvertCompacting,
    /// A conversion with the option `rewrite`, which leaves no deletes or logs.
    ConvertRewriting,
    Refresh,
    /// Resuming or undoing a run, in history.
    Resume,
    Maintain {
        action: MaintenanceAction,
    },
}
