//! Tells an operation that is running in some process from one whose process died.
//!
//! A running operation holds the operating system's lock on a file of its own, which ends with the process.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use lakeshift_core::{ErrorCode, Problem, Site};
use same_file::Handle;
use uuid::Uuid;

use crate::{Service, file_problem};

const PAUSE: Duration = Duration::from_millis(25);

/// Holds an operation or a table until it is dropped.
pub(crate) struct Running {
    path: PathBuf,
    _file: File,
}

impl Drop for Running {
    fn drop(&mut self) {
        // An empty file that stays behind does no harm.
        drop(fs::remove_file(&self.path));
    }
}

impl Service {
    /// Fails if another run holds the operation.
    pub(crate) fn hold_operation(&self, operation_id: &str) -> Result<Running, Problem> {
        self.hold_unless_running(operation_id)?.ok_or_else(|| still_running(operation_id))
    }

    pub(crate) fn hold_crawl(&self, estate: i64, connection: &str) -> Result<Running, Problem> {
        let message = format!("`{connection}` is already being crawled");
        let held = Problem::new(ErrorCode::Locked, message, "Wait for that crawl to end, or cancel it.");
        self.hold_unless_running(&format!("crawl-{estate}"))?.ok_or(held)
    }

    pub(crate) fn is_crawling(&self, estate: i64) -> Result<bool, Problem> {
        Ok(!self.while_nobody_holds(&format!("crawl-{estate}"), || Ok(()))?)
    }

    /// Keeps this machine's other runs off a workspace's table. A folder has a lock of its own.
    pub(crate) fn hold_table(&self, site: &Site, fqn: &str) -> Result<Running, Problem> {
        let key = Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{} {fqn}", site.workspace()).as_bytes());
        let held = || {
            Problem::new(ErrorCode::Locked, format!("Another run is working on {fqn}"), "Wait for it to end.")
        };
        self.try_hold(&key.to_string())?.ok_or_else(held)
    }

    /// Records as interrupted the runs of every operation that nobody holds.
    pub(crate) fn notice_interruptions(&self) -> Result<(), Problem> {
        for operation_id in self.store.unfinished_operation_ids()? {
            if self.while_nobody_holds(&operation_id, || self.store.interrupt_unfinished(&operation_id))? {
                log::warn!("Operation {operation_id} was cut short");
                // Holding it for an instant removes the dead run's file.
                drop(self.try_hold(&operation_id)?);
            }
        }
        Ok(())
    }

    /// Does `work` unless a run holds `id`, and says whether it did. The lock is shared, so that two who only
    /// look do not take each other for a run.
    fn while_nobody_holds(
        &self,
        id: &str,
        work: impl FnOnce() -> Result<(), Problem>,
    ) -> Result<bool, Problem> {
        let path = self.lock_path(id);
        let looking = loop {
            match open_locked(&path, File::try_lock_shared)? {
                None => return Ok(false),
                Some(file) if is_at(&file, &path) => break file,
                Some(_deleted) => {}
            }
        };
        work()?;
        drop(looking);
        Ok(true)
    }

    fn hold_unless_running(&self, id: &str) -> Result<Option<Running>, Problem> {
        // A process that only checks for life holds the lock for an instant.
        for _ in 0..20 {
            if let Some(running) = self.try_hold(id)? {
                return Ok(Some(running));
            }
            thread::sleep(PAUSE);
        }
        Ok(None)
    }

    fn try_hold(&self, operation_id: &str) -> Result<Option<Running>, Problem> {
        let path = self.lock_path(operation_id);
        let file = open_locked(&path, File::try_lock)?.filter(|file| is_at(file, &path));
        Ok(file.map(|file| Running { path, _file: file }))
    }

    fn lock_path(&self, operation_id: &str) -> PathBuf {
        // An adopted id comes from a file in a table's folder.
        self.home
            .join(format!("running-{}.lock", operation_id.replace(|c: char| !c.is_ascii_alphanumeric(), "-")))
    }
}

fn open_locked(path: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Option<File>, Problem> {
    let failure = |error| file_problem(ErrorCode::Store, "lock", path, &error);
    let open = || File::options().read(true).write(true).create(true).truncate(false).open(path);
    // Windows can deny the name for a moment, while the last holder's deletion is pending.
    let file = open().or_else(|_| {
        thread::sleep(PAUSE);
        open()
    });
    let file = file.map_err(failure)?;
    match lock(&file) {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(failure(error)),
    }
}

/// The last holder deletes the file, and a lock on a deleted file guards nothing.
fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.try_clone().and_then(Handle::from_file), Handle::from_path(path)), (Ok(open), Ok(named)) if open == named)
}

pub(crate) fn still_running(operation_id: &str) -> Problem {
    Problem::new(
        ErrorCode::Locked,
        format!("Operation {operation_id} is still running"),
        "Wait for it to end, or cancel it.",
    )
}
