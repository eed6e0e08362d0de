//! Tells an operation that is running in some process from one whose process died.
//!
//! A running operation holds the operating system's lock on a file of its own, which ends with the process.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use lakeshift_core::{ErrorCode, Problem};

use crate::{Service, file_problem};

/// Holds the operation until it is dropped.
pub(crate) struct Running {
    _file: File,
}

impl Service {
    /// Fails if another run holds the operation.
    pub(crate) fn hold_operation(&self, operation_id: &str) -> Result<Running, Problem> {
        // A process that only checks for life holds the lock for an instant.
        for _ in 0..20 {
            if let Some(running) = self.try_hold(operation_id)? {
                return Ok(running);
            }
            thread::sleep(Duration::from_millis(25));
        }
        Err(still_running(operation_id))
    }

    /// Records as interrupted the runs of every operation that nobody holds.
    pub(crate) fn notice_interruptions(&self) -> Result<(), Problem> {
        for operation_id in self.store.unfinished_operation_ids()? {
            if let Some(running) = self.try_hold(&operation_id)? {
                self.store.interrupt_unfinished(&operation_id)?;
                self.release_operation(&operation_id, running);
            }
        }
        Ok(())
    }

    pub(crate) fn release_operation(&self, operation_id: &str, running: Running) {
        // An empty file that stays behind does no harm.
        drop(fs::remove_file(self.lock_path(operation_id)));
        drop(running);
    }

    fn try_hold(&self, operation_id: &str) -> Result<Option<Running>, Problem> {
        let path = self.lock_path(operation_id);
        let failure = |error| file_problem(ErrorCode::Store, "lock", &path, &error);
        let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(failure)?;
        match file.try_lock() {
            // The last holder deletes the file, and a lock on a deleted file guards nothing.
            Ok(()) => Ok(path.exists().then_some(Running { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failure(error)),
        }
    }

    fn lock_path(&self, operation_id: &str) -> PathBuf {
        // An adopted id comes from a file in a table's folder.
        self.home
            .join(format!("running-{}.lock", operation_id.replace(|c: char| !c.is_ascii_alphanumeric(), "-")))
    }
}

pub(crate) fn still_running(operation_id: &str) -> Problem {
    Problem::new(
        ErrorCode::Locked,
        format!("Operation {operation_id} is still running"),
        "Wait for it to end, or cancel it.",
    )
}
