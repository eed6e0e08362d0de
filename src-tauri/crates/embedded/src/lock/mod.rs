//! One run at a time on a table. The lock lies in the table's own folder, where every machine sees it.

mod file;
mod lease;

use std::time::Duration;

use lakeshift_core::{ErrorCode, Problem, RunIdentity};
use lakeshift_formats::{Error, Folder, RelPath, WORK_FOLDER};
use serde::{Deserialize, Serialize};

const HEARTBEAT: Duration = Duration::from_secs(10);
const SILENCE_THAT_MEANS_DEATH: Duration = Duration::from_secs(120);

#[derive(Clone, Serialize, Deserialize)]
struct Holder {
    host: String,
    run_by: String,
    operation_id: String,
}

impl Holder {
    fn here(identity: &RunIdentity) -> Self {
        Self { host: host(), run_by: identity.run_by.clone(), operation_id: identity.operation_id.clone() }
    }
}

pub enum Lock {
    File(Box<file::FileLock>),
    Lease(lease::Lease),
}

impl Lock {
    pub fn acquire(folder: &Folder, identity: &RunIdentity) -> Result<Self, Problem> {
        match folder.is_remote() {
            true => lease::Lease::acquire(folder, identity).map(Self::Lease),
            false => file::FileLock::acquire(folder, identity).map(Box::new).map(Self::File),
        }
    }

    /// The same folder, in which no change is made once the lock may have passed to another machine.
    pub fn guard(&self, folder: Folder) -> Folder {
        match self {
            Self::File(_) => folder,
            Self::Lease(lease) => lease.guard(folder),
        }
    }

    /// Another machine takes over the lock of a laptop that slept for too long.
    pub fn ensure_held(&self) -> Result<(), Problem> {
        match self {
            Self::File(lock) => lock.ensure_held(),
            Self::Lease(lease) => lease.ensure_held(),
        }
    }
}

/// Writes nothing.
pub fn refuse_if_held(folder: &Folder) -> Result<(), Problem> {
    if folder.is_remote() { lease::refuse_if_held(folder) } else { file::refuse_if_held(folder) }
}

fn holder(folder: &Folder, path: &RelPath) -> Option<Holder> {
    serde_json::from_slice(&folder.read(path).ok()?).ok()
}

fn held(folder: &Folder, path: &RelPath) -> Problem {
    let who = holder(folder, path)
        .map(|holder| format!(": operation {}, run by {}", holder.operation_id, holder.run_by));
    Problem::new(
        ErrorCode::Locked,
        format!("Another run is working on {}{}", folder.location(), who.unwrap_or_default()),
        "Wait for it to end. If it was killed on another machine, its lock lapses within two minutes.",
    )
}

fn lock_path() -> Result<RelPath, Error> {
    RelPath::new(format!("{WORK_FOLDER}/lock"))
}

fn host() -> String {
    whoami::hostname().unwrap_or_default()
}
