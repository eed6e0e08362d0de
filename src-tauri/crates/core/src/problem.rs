use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What callers branch on. Messages may be reworded; codes stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidInput,
    NotFound,
    NotATable,
    Corrupt,
    Unsupported,
    /// A value could not be carried exactly. No option overrides this.
    WouldChangeValues,
    /// A rule or layout would be lost, and the user has not accepted that.
    LossNotAccepted,
    /// `uniform` is impossible for this table; a cutover is not.
    NeedsCutover,
    /// The table's partition columns have to be named or corrected.
    NeedsPartitions,
    /// The table's current Iceberg metadata file has to be named.
    NeedsMetadataFile,
    /// The columns named as a Hudi table's record key or ordering field cannot serve as one.
    NeedsRecordKey,
    /// A copy needs a place to go.
    NeedsLocation,
    /// The table's format is not the one that the request stated.
    WrongFormat,
    /// A copy would hold only what a row filter or column mask lets this user see.
    ProtectedByPolicy,
    /// A retention under seven days has not been accepted.
    ShortRetention,
    /// The table's own retention has to be lowered before a vacuum can keep less.
    NeedsRetention,
    /// The connection is marked read-only.
    ReadOnly,
    /// The folder overlaps another table, or reaches outside itself.
    UnsafeLocation,
    /// Something stands in the way of an object's upgrade, revert or move.
    Blocked,
    /// An upgraded object no longer matches its source.
    Drifted,
    /// Its target has been written to, or its source dropped.
    NothingToCompare,
    ConfirmationRequired,
    StalePlan,
    Locked,
    Unfinished,
    LateWrite,
    CannotUndo,
    VerificationFailed,
    PermissionDenied,
    /// The connection cannot be saved without its token or client secret.
    NeedsSecret,
    NotSignedIn,
    NoKeyring,
    Unreachable,
    /// A write was sent, and whether it ran could not be found out.
    OutcomeUnknown,
    /// The workspace refused a request, or a statement failed.
    Rejected,
    DiskFull,
    Io,
    Store,
    Cancelled,
    Internal,
}

/// An error as people see it: the object and cause, then what to do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub code: ErrorCode,
    pub message: String,
    pub next_step: String,
}

impl Problem {
    pub fn new(code: ErrorCode, message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { code, message: message.into(), next_step: next_step.into() }
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Internal, message, "This is a fault in Lakeshift. Please report it.")
    }

    /// Whether the workspace is out of reach, so that a run can go neither on nor back for now.
    pub fn is_disconnection(&self) -> bool {
        matches!(
            self.code,
            ErrorCode::Unreachable
                | ErrorCode::OutcomeUnknown
                | ErrorCode::NotSignedIn
                | ErrorCode::NoKeyring
        )
    }

    /// Whether work on other objects would be in vain too.
    pub fn is_fatal(&self) -> bool {
        self.is_disconnection() || matches!(self.code, ErrorCode::Cancelled | ErrorCode::Store)
    }

    /// Lets `?` pass on a fatal problem, and keeps any other for the object that it concerns.
    pub fn unless_fatal<T>(result: Result<T, Self>) -> Result<Result<T, Self>, Self> {
        match result {
            Err(problem) if problem.is_fatal() => Err(problem),
            result => Ok(result),
        }
    }

    /// Whether Lakeshift declined to act, as opposed to trying and failing.
    pub fn is_refusal(&self) -> bool {
        self.code.is_refusal()
    }
}

impl ErrorCode {
    pub(crate) fn is_refusal(self) -> bool {
        use ErrorCode::*;
        matches!(
            self,
            Unsupported
                | WouldChangeValues
                | LossNotAccepted
                | NeedsCutover
                | NeedsPartitions
                | NeedsMetadataFile
                | NeedsRecordKey
                | NeedsLocation
                | WrongFormat
                | ProtectedByPolicy
                | ShortRetention
                | NeedsRetention
                | ReadOnly
                | UnsafeLocation
                | Blocked
                | Locked
                | Unfinished
                | CannotUndo
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{}. {}", self.message.trim_end_matches('.'), self.next_step).trim_end())
    }
}

impl std::error::Error for Problem {}

/// Lets a crate's own error type become a [`Problem`] through `?`.
pub trait Diagnose: fmt::Display {
    fn code(&self) -> ErrorCode;
    fn next_step(&self) -> String;
}

impl<E: Diagnose> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::new(error.code(), error.to_string(), error.next_step())
    }
}
