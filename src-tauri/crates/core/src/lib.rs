//! What Lakeshift plans and records, and the [`Warehouse`] trait that engines implement.
//!
//! This crate does no I/O: equal inputs give equal results.

pub mod account;
pub mod assessment;
mod concurrency;
mod confirmation;
mod connection;
mod convert;
pub mod dashboard;
mod encoded;
mod format;
mod history;
pub mod inspect;
pub mod inventory;
pub mod mapping;
mod name;
mod plan;
pub mod plan_file;
mod problem;
pub mod query;
mod registration;
pub mod report;
pub mod shared;
pub mod sheet;
pub mod sql_script;
pub mod sql_text;
pub mod storage;
mod tables;
mod terms;
pub mod text;
pub mod type_text;
pub mod upgrade;
mod warehouse;

pub use concurrency::concurrently;
pub use confirmation::{Approval, Confirmation, Review, RunMode, RunRequest};
pub use connection::{
    BucketSettings, CatalogKind, CatalogSettings, Check, CheckState, Colour, Connection, ConnectionDraft,
    DatabricksSettings, Profile, Secret, SecretPlace, SignIn, SqlWarehouse, is_loopback,
};
pub use convert::{
    ConvertOptions, ConvertRequest, ConvertTarget, Impact, PartitionColumn, RewriteGroup, Strategy,
    VerifyLevel,
};
pub use encoded::EncodedText;
pub use format::TableFormat;
pub use history::{
    Backup, ExportFormat, HistoryFilter, HistoryPage, HistorySync, Operation, Outcome, Progress, Run,
    RunDetail, RunEvent, RunSelection, Status, StepRecord, StepState, UnderWay, Verification,
};
pub use name::FullName;
pub use plan::{Finding, FindingKind, OperationKind, Plan, Site, Step, Task, Verdict, Versioned};
pub use problem::{Diagnose, ErrorCode, Problem};
pub use registration::{CatalogName, EngineStatement, RegisterRequest, iceberg_registrations};
pub use tables::{Refresh, TableListing, TableSummary};
pub use warehouse::{Claim, Journal, Monitor, Notes, PastRun, Receipt, RunIdentity, Warehouse};
