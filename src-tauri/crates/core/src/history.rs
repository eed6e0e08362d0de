//! What a run leaves behind, and what it reports on its way.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{OperationKind, Problem, Strategy, TableFormat, Task};

/// The coarse result that scripts branch on. [`Outcome`] tells the cases apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Converted,
    Restored,
    Cleaned,
    Retried,
    Upgraded,
    Verified,
    Reverted,
    Moved,
    Aliased,
    Maintained,
    Registered,
    Skipped,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Waiting,
    Running,
    Converted,
    /// An undo put the old table back.
    Restored,
    /// A cleanup deleted the backup.
    Cleaned,
    /// A retry applied what a copy had lacked.
    Retried,
    Upgraded,
    Verified,
    Reverted,
    Moved,
    Aliased,
    Maintained,
    Registered,
    DryRun,
    /// The table already was as asked.
    Already,
    Refused,
    /// The table changed after the plan was made.
    Stale,
    Cancelled,
    Failed,
    /// The run stopped partway, and can be resumed or undone.
    Interrupted,
}

impl Outcome {
    pub const ALL: [Self; 20] = [
        Self::Waiting,
        Self::Running,
        Self::Converted,
        Self::Restored,
        Self::Cleaned,
        Self::Retried,
        Self::Upgraded,
        Self::Verified,
        Self::Reverted,
        Self::Moved,
        Self::Aliased,
        Self::Maintained,
        Self::Registered,
        Self::DryRun,
        Self::Already,
        Self::Refused,
        Self::Stale,
        Self::Cancelled,
        Self::Failed,
        Self::Interrupted,
    ];

    pub fn status(self) -> Status {
        match self {
            Self::Waiting | Self::Running => Status::Running,
            Self::Converted => Status::Converted,
            Self::Restored => Status::Restored,
            Self::Cleaned => Status::Cleaned,
            Self::Retried => Status::Retried,
            Self::Upgraded => Status::Upgraded,
            Self::Verified => Status::Verified,
            Self::Reverted => Status::Reverted,
            Self::Moved => Status::Moved,
            Self::Aliased => Status::Aliased,
            Self::Maintained => Status::Maintained,
            Self::Registered => Status::Registered,
            Self::DryRun | Self::Already | Self::Refused | Self::Stale | Self::Cancelled => Status::Skipped,
            Self::Failed | Self::Interrupted => Status::Failed,
        }
    }

    /// Whether the table is as asked, or a dry run found that it would be.
    pub fn is_success(self) -> bool {
        matches!(self, Self::DryRun | Self::Already)
            || !matches!(self.status(), Status::Running | Status::Skipped | Status::Failed)
    }
}

/// What became of the files or the table that a conversion set aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Backup {
    Kept,
    /// The conversion can be undone without one.
    Needless,
    /// The conversion was undone.
    Restored,
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Verification {
    /// The library or warehouse that reopened the result.
    pub reader: String,
    pub columns: u64,
    /// Absent where a warehouse did the reading.
    pub files: Option<u64>,
    pub rows: u64,
    /// The rows that were also compared by checksum.
    pub rows_checksummed: u64,
    /// The Iceberg metadata file to register in a catalog.
    pub metadata_location: Option<String>,
    /// For a view, a function or an unreadable table, whose rows were not counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub is_definition_only: bool,
}

/// One row of history: one table in one operation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Run {
    pub run_id: String,
    pub operation_id: String,
    pub kind: OperationKind,
    pub fqn: String,
    pub name: String,
    /// The URL of the workspace; absent for a table in a folder.
    pub workspace: Option<String>,
    pub source_format: Option<TableFormat>,
    pub destination_format: Option<TableFormat>,
    pub strategy_used: Option<Strategy>,
    pub status: Status,
    pub outcome: Outcome,
    pub dry_run: bool,
    pub started_at: DateTime<Utc>,
    pub duration_ms: u64,
    /// The failed step's label and the problem, as one text.
    pub error: Option<String>,
    pub problem: Option<Problem>,
    pub failed_step: Option<String>,
    pub verification: Option<Verification>,
    /// For an Iceberg result that stands, how other engines register it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub register_with: Vec<crate::EngineStatement>,
    /// The grants, tags, constraints or owner that a copy could not take over, each with the cause.
    pub unapplied: Vec<String>,
    pub backup: Option<Backup>,
    pub can_undo: bool,
    pub can_resume: bool,
    pub can_clean_up: bool,
    pub can_retry: bool,
    /// Whether this row has yet to reach the workspace's audit table.
    pub is_audit_queued: bool,
    /// Whether this row came from the audit table, and was run on another machine.
    pub is_pulled: bool,
    /// Whether it brought a converted table up to date.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub is_refresh: bool,
    pub run_by: String,
    pub approved_by: Option<String>,
    pub note: Option<String>,
    pub plan_digest: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepState {
    NotRun,
    Started,
    Done,
    Failed,
    RolledBack,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepRecord {
    pub label: String,
    pub sql: Option<String>,
    pub state: StepState,
    pub duration_ms: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunDetail {
    pub run: Run,
    pub task: Task,
    pub steps: Vec<StepRecord>,
}

/// One batch, with its runs in the order of the plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Operation {
    pub operation_id: String,
    pub kind: OperationKind,
    pub runs: Vec<RunDetail>,
}

impl Operation {
    pub fn is_success(&self) -> bool {
        let is_whole = |run: &Run| !self.kind.is_of_catalogs() || run.unapplied.is_empty();
        self.runs.iter().all(|detail| detail.run.outcome.is_success() && is_whole(&detail.run))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub struct HistoryFilter {
    pub status: Option<Status>,
    pub outcome: Option<Outcome>,
    /// Text that the table's name or path contains, in any case.
    pub name: Option<String>,
    /// A SQL `LIKE` pattern for the full name.
    pub fqn_like: Option<String>,
    /// The source or the destination format.
    pub format: Option<TableFormat>,
    pub destination_format: Option<TableFormat>,
    pub dry_run: Option<bool>,
    /// An operation id, or its beginning.
    pub operation_id: Option<String>,
    pub kind: Option<OperationKind>,
    /// Every match if absent.
    pub limit: Option<u32>,
    pub offset: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HistoryPage {
    /// Newest operation first.
    pub rows: Vec<Run>,
    /// The number of rows in this page.
    pub count: u64,
    /// The number of rows that match the filter.
    pub total: u64,
}

/// The result of exchanging rows with the audit tables.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct HistorySync {
    /// The connections that have an audit catalog.
    pub connections: Vec<String>,
    /// Those of them that were passed over because their warehouse is not running.
    pub asleep: Vec<String>,
    pub pulled: u64,
    /// Rows that have yet to be sent.
    pub queued: u64,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Csv,
    Json,
}

/// The runs to undo, clean up or retry.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RunSelection {
    /// An operation id, or its beginning. Cleanup takes every operation if it is absent.
    pub operation_id: Option<String>,
    /// Names or paths; every table if empty.
    pub tables: Vec<String>,
}

/// Progress within a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// What a process would cut short by ending now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
pub struct UnderWay {
    pub run: bool,
    pub crawl: bool,
}

/// `task` is a position in the plan, and `step` one in that task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum RunEvent {
    Started { operation_id: String },
    StepStarted { task: usize, step: usize, label: String },
    StepProgress { task: usize, progress: Progress },
    RollingBack { task: usize },
    TaskFinished { task: usize, run: Box<Run> },
}
