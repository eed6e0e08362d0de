//! The lock in a folder: a create-if-absent file. Its holder also holds the operating system's lock on it, which
//! ends with the process, and touches it as a heartbeat for machines that cannot see that lock.

use std::fs::{File, TryLockError};
use std::io::{BufReader, ErrorKind, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, SystemTime};

use lakeshift_core::{Problem, RunIdentity};
use lakeshift_formats::{Error, Folder, RelPath, WORK_FOLDER};
use same_file::Handle;

use super::{HEARTBEAT, Holder, SILENCE_THAT_MEANS_DEATH, held, host, lock_path};

/// Someone who only looks at the lock holds it for an instant, so taking it is tried a few times.
const ATTEMPTS: usize = 8;
const PAUSE: Duration = Duration::from_millis(15);

pub struct FileLock {
    folder: Folder,
    path: RelPath,
    file: Arc<File>,
    /// After `file`: Windows can keep a deleted file in its folder until it is closed.
    _tidy: Tidy,
    /// Dropping this ends the heartbeat.
    _heartbeat: mpsc::Sender<()>,
}

struct Tidy(Folder);

impl Drop for Tidy {
    fn drop(&mut self) {
        remove_work_folder(&self.0);
    }
}

impl FileLock {
    pub fn acquire(folder: &Folder, identity: &RunIdentity) -> Result<Self, Problem> {
        let path = lock_path()?;
        for _ in 0..ATTEMPTS {
            match folder.create(&path, File::options().write(true).create_new(true)) {
                Ok(file)
                    if !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
                        && is_at(&file, folder, &path) =>
                {
                    return Self::hold(folder, path, file, identity);
                }
                Ok(_) => {}
                // Not found: another run removed the work folder as it left.
                Err(Error::Io { source, .. })
                    if matches!(source.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) =>
                {
                    if let Ok(file) = File::options().read(true).write(true).open(folder.resolve(&path))
                        && is_dead(&file, file.try_lock())
                        && is_at(&file, folder, &path)
                    {
                        folder.remove_file(&path)?;
                        continue;
                    }
                }
                Err(error) => {
                    remove_work_folder(folder);
                    return Err(error.into());
                }
            }
            thread::sleep(PAUSE);
        }
        Err(held(folder, &path))
    }

    fn hold(folder: &Folder, path: RelPath, file: File, identity: &RunIdentity) -> Result<Self, Problem> {
        let (heartbeat, stop) = mpsc::channel();
        let lock = Self {
            folder: folder.clone(),
            path,
            file: Arc::new(file),
            _tidy: Tidy(folder.clone()),
            _heartbeat: heartbeat,
        };
        let text = serde_json::json!(Holder::here(identity)).to_string();
        lock.file.as_ref().write_all(text.as_bytes()).map_err(folder.failure("write", &lock.path))?;

        let file = Arc::downgrade(&lock.file);
        thread::spawn(move || {
            while stop.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                drop(file.upgrade().map(|file| file.set_modified(SystemTime::now())));
            }
        });
        Ok(lock)
    }

    pub fn ensure_held(&self) -> Result<(), Problem> {
        if is_at(&self.file, &self.folder, &self.path) { Ok(()) } else { Err(held(&self.folder, &self.path)) }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // If this fails, the next run finds the lock dead and takes it over.
        if self.ensure_held().is_ok() {
            drop(self.folder.remove_file(&self.path));
        }
    }
}

pub fn refuse_if_held(folder: &Folder) -> Result<(), Problem> {
    let path = lock_path()?;
    match File::open(folder.resolve(&path)) {
        Ok(file) if !is_dead(&file, file.try_lock_shared()) => Err(held(folder, &path)),
        _ => Ok(()),
    }
}

fn is_dead(file: &File, system_lock: Result<(), TryLockError>) -> bool {
    let age = file
        .metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
        .and_then(|touched| touched.elapsed().ok());
    let is_silent = age.is_some_and(|age| age > SILENCE_THAT_MEANS_DEATH);
    match system_lock {
        // On Windows, only the handle that has the lock can read the file.
        Ok(()) => {
            is_silent
                || serde_json::from_reader(BufReader::new(file))
                    .ok()
                    .is_none_or(|holder: Holder| holder.host == host())
        }
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => is_silent,
    }
}

/// Whether the open file is still the one at the path, and not one that was since deleted.
fn is_at(file: &File, folder: &Folder, path: &RelPath) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    matches!((open, Handle::from_path(folder.resolve(path))), (Ok(open), Ok(named)) if open == named)
}

fn remove_work_folder(folder: &Folder) {
    drop(RelPath::new(WORK_FOLDER).and_then(|path| folder.remove_folder_if_empty(&path)));
}
