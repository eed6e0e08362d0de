use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use lakeshift_core::storage::is_url;
use lakeshift_core::text::some_of;
use lakeshift_core::{Diagnose, ErrorCode};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Cannot {action} {path}: {source}")]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{path} {reason}")]
    NotATable { path: PathBuf, reason: &'static str },
    #[error("{path} is not a Parquet file")]
    NotParquet { path: PathBuf },
    #[error("{path} is damaged: {cause}")]
    Corrupt { path: PathBuf, cause: String },
    #[error("The table needs {path}, which is missing")]
    Missing { path: PathBuf },
    #[error(
        "The schemas cannot be merged: column `{column}` is {first_type} in {first} and {second_type} in {second}"
    )]
    SchemaConflict {
        column: String,
        first_type: String,
        first: PathBuf,
        second_type: String,
        second: PathBuf,
    },
    #[error("{what}")]
    Unsupported { what: String, next_step: &'static str },
    #[error("Column `{column}` in {path} cannot be carried exactly: {cause}")]
    Inexact { column: String, path: PathBuf, cause: String },
    #[error("Line {line} of {path} cannot be carried exactly: {cause}")]
    BadLine { path: PathBuf, line: u64, cause: String },
    #[error("Column `{column}` has type {data_type}, which {target} cannot hold")]
    NoSuchType { column: String, data_type: String, target: &'static str },
    #[error("{0}")]
    Partitions(String),
    #[error("It is unclear which of {} is the current metadata of {table}", some_of(.candidates))]
    AmbiguousMetadata { table: PathBuf, candidates: Vec<String> },
    #[error("Under uniform no data file may be rewritten, but {path} would have to be: {reason}")]
    NeedsCutover { path: PathBuf, reason: String },
    #[error("{inner} lies inside the table at {outer}")]
    InsideTable { inner: PathBuf, outer: PathBuf },
    #[error("{outer} contains another table, {inner}")]
    ContainsTable { outer: PathBuf, inner: PathBuf },
    #[error("{path} is a link or a special file, which Lakeshift does not move or follow")]
    Link { path: PathBuf, targets: Vec<String> },
    #[error("{table} uses files outside its folder, in {}", some_of(.folders))]
    Outside { table: PathBuf, folders: Vec<String> },
    #[error("{0}")]
    RecordKey(String),
    #[error("{0}")]
    InvalidOption(String),
    #[error("{}", .0.message)]
    NoSuchVersion(lakeshift_core::Problem),
    #[error("The result differs from the source: {0}")]
    Mismatch(String),
    #[error("The run was cancelled")]
    Cancelled,
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn unsupported(what: impl Into<String>, next_step: &'static str) -> Self {
        Self::Unsupported { what: what.into(), next_step }
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// The other folders that hold some of the table's files, if that is why it was refused.
    pub fn borrowed_folders(&self) -> Vec<String> {
        match self {
            Self::Outside { folders, .. } | Self::Link { targets: folders, .. } => folders.clone(),
            _ => Vec::new(),
        }
    }
}

impl Diagnose for Error {
    fn code(&self) -> ErrorCode {
        use io::ErrorKind::*;
        match self {
            Self::Io { source, .. } => match source.kind() {
                NotFound => ErrorCode::NotFound,
                PermissionDenied | ReadOnlyFilesystem => ErrorCode::PermissionDenied,
                StorageFull | QuotaExceeded | FileTooLarge => ErrorCode::DiskFull,
                _ => ErrorCode::Io,
            },
            Self::NotATable { .. } => ErrorCode::NotATable,
            Self::NotParquet { .. }
            | Self::Corrupt { .. }
            | Self::Missing { .. }
            | Self::SchemaConflict { .. } => ErrorCode::Corrupt,
            Self::Unsupported { .. } => ErrorCode::Unsupported,
            Self::RecordKey(_) => ErrorCode::NeedsRecordKey,
            Self::Inexact { .. } | Self::BadLine { .. } | Self::NoSuchType { .. } => {
                ErrorCode::WouldChangeValues
            }
            Self::Partitions(_) => ErrorCode::NeedsPartitions,
            Self::AmbiguousMetadata { .. } => ErrorCode::NeedsMetadataFile,
            Self::NeedsCutover { .. } => ErrorCode::NeedsCutover,
            Self::InsideTable { .. }
            | Self::ContainsTable { .. }
            | Self::Link { .. }
            | Self::Outside { .. } => ErrorCode::UnsafeLocation,
            Self::InvalidOption(_) | Self::NoSuchVersion(_) => ErrorCode::InvalidInput,
            Self::Mismatch(_) => ErrorCode::VerificationFailed,
            Self::Cancelled => ErrorCode::Cancelled,
            Self::Internal(_) => ErrorCode::Internal,
        }
    }

    fn next_step(&self) -> String {
        match self {
            Self::Io { path, .. } if is_url(&path.to_string_lossy()) => match self.code() {
                ErrorCode::NotFound => "Check the URL.",
                ErrorCode::PermissionDenied => {
                    "Sign in again with the cloud's own tool, or check the connection's keys and their rights."
                }
                _ => "Check the network and the store's endpoint, and try again.",
            },
            Self::Io { .. } => match self.code() {
                ErrorCode::NotFound => "Check the path.",
                ErrorCode::PermissionDenied => {
                    "Make the folder readable and writable for your user, and try again."
                }
                ErrorCode::DiskFull => "Free some disk space, and try again.",
                _ => "Check the disk or network share, and try again.",
            },
            Self::NotATable { .. } => "Choose the folder of a Delta, Iceberg, Hudi or Parquet table.",
            Self::NotParquet { .. } => {
                "Move it out of the table's folder, or start its name with an underscore."
            }
            Self::Corrupt { .. } | Self::Missing { .. } => {
                "Restore the file from a backup, or have its writer write it again."
            }
            Self::SchemaConflict { .. } => {
                "Write one of the files again with the other's type, or move it out."
            }
            Self::Unsupported { next_step, .. } => next_step,
            Self::Inexact { .. } | Self::NoSuchType { .. } => {
                "Change or drop the column in the source table first, or keep the present format."
            }
            Self::BadLine { .. } => "Correct the line, or the table's columns or options.",
            Self::Partitions(_) => {
                "Correct the folders, or state the partition columns (--partition NAME:TYPE)."
            }
            Self::AmbiguousMetadata { .. } => {
                "Ask the table's catalog, and name that file (--iceberg-metadata FILE)."
            }
            Self::NeedsCutover { .. } => "Cut the table over to Iceberg instead (--iceberg-physical).",
            Self::InsideTable { .. } => "Convert the outer table, or move this folder out of it.",
            Self::ContainsTable { .. } => "Choose the folder of one table, or move the inner table out.",
            Self::Link { .. } => {
                "Replace it with a copy of its target, or move it out of the table's folder."
            }
            Self::Outside { .. } => "Make a full copy of the table, and convert that.",
            Self::RecordKey(_) => {
                "Name columns that tell every row of a partition from the others (--record-key), or name none for a table that only takes appends."
            }
            Self::InvalidOption(_) => "Correct that, and try again.",
            Self::NoSuchVersion(problem) => &problem.next_step,
            Self::Mismatch(_) => "Stop any writers and try again. If it happens again, please report it.",
            Self::Cancelled => "Plan again when you are ready.",
            Self::Internal(_) => "This is a fault in Lakeshift. Please report it.",
        }
        .into()
    }
}
