//! What Lakeshift plans and records, and the [`Warehouse`] trait that engines implement.
//!
//! This crate does no I/O: equal inputs give equal results.

mod confirmation;
mod convert;
mod format;
mod history;
mod plan;
pub mod plan_file;
mod problem;
pub mod report;
mod tables;
pub mod text;
mod warehouse;

pub use confirmation::{Approval, Confirmation, Review, RunMode, RunRequest};
pub use convert::{
    ConvertOptions, ConvertRequest, ConvertTarget, Impact, PartitionColumn, RewriteGroup, Strategy,
    VerifyLevel,
};
pub use format::TableFormat;
pub use history::{
    Backup, ExportFormat, HistoryFilter, HistoryPage, Operation, Outcome, Progress, Run, RunDetail, RunEvent,
    RunSelection, Status, StepRecord, StepState, Verification,
};
pub use plan::{Finding, FindingKind, OperationKind, Plan, Step, Task, Verdict, Versioned};
pub use problem::{Diagnose, ErrorCode, Problem};
pub use tables::{Connection, TableListing, TableSummary};
pub use warehouse::{Claim, Monitor, PastRun, Receipt, RunIdentity, Warehouse};
