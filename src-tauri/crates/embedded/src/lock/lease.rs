//! The lock in an object store: an object that is created, renewed and taken over only by conditional puts.
//!
//! Its holder also locks a temporary file, so that the same machine need not wait to learn that a run was killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use lakeshift_core::{ErrorCode, Problem, RunIdentity};
use lakeshift_formats::{Error, Folder, RelPath, Versioned};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{HEARTBEAT, Holder, SILENCE_THAT_MEANS_DEATH, held, host, lock_path};

/// After this long without a renewal, no change is made before the next. It leaves a minute for clocks that differ.
const TRUSTED_FOR: Duration = Duration::from_secs(60);

#[derive(Clone, Serialize, Deserialize)]
struct Terms {
    #[serde(flatten)]
    holder: Holder,
    token: String,
    renewed_ms: u64,
}

pub struct Lease {
    shared: Arc<Shared>,
    alive: Alive,
    /// Dropping this ends the heartbeat.
    _heartbeat: mpsc::Sender<()>,
}

struct Shared {
    folder: Folder,
    path: RelPath,
    /// `None` once it is lost or given up.
    current: Mutex<Option<Terms>>,
}

/// The temporary file, which is locked for as long as this process has the lease.
struct Alive {
    path: PathBuf,
    _file: Option<File>,
}

impl Lease {
    pub fn acquire(folder: &Folder, identity: &RunIdentity) -> Result<Self, Problem> {
        let (path, token) = (lock_path()?, Uuid::new_v4().to_string());
        let file = File::create_new(alive_path(&token)).ok().filter(|file| file.try_lock().is_ok());
        let alive = Alive { path: alive_path(&token), _file: file };
        let terms = Terms { holder: Holder::here(identity), token, renewed_ms: now_ms() };
        let earlier = read(folder, &path)?;
        if earlier.as_ref().is_some_and(|earlier| !is_dead(earlier)) {
            return Err(held(folder, &path));
        }
        let put = folder.put_if(&path, terms.bytes(), earlier.as_ref()).map_err(|error| match &error {
            Error::Io { source, .. } if source.kind() == ErrorKind::Unsupported => unconditional(folder),
            _ => error.into(),
        });
        put?.ok_or_else(|| held(folder, &path))?;
        earlier.as_ref().and_then(terms_of).inspect(|dead| drop(fs::remove_file(alive_path(&dead.token))));

        let (heartbeat, stop) = mpsc::channel();
        let shared =
            Arc::new(Shared { folder: folder.clone(), path, current: Mutex::new(Some(terms.clone())) });
        let lease = Self { shared: shared.clone(), alive, _heartbeat: heartbeat };
        // Some stores take a condition and ignore it. The lock is there now, so creating it again must fail.
        if folder.put_if(&shared.path, Terms { renewed_ms: 0, ..terms }.bytes(), None)?.is_some() {
            return Err(unconditional(folder));
        }
        thread::spawn(move || {
            while stop.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                // After a failure, the next change renews it or fails.
                drop(shared.renew_unless_within(Duration::ZERO));
            }
        });
        Ok(lease)
    }

    pub fn guard(&self, folder: Folder) -> Folder {
        let shared = self.shared.clone();
        folder.guarded_by(Arc::new(move |_| match shared.renew_unless_within(TRUSTED_FOR) {
            Ok(true) => Ok(()),
            Ok(false) => Err(io::Error::other("another machine has taken over the table's lock")),
            Err(error) => Err(io::Error::other(error)),
        }))
    }

    pub fn ensure_held(&self) -> Result<(), Problem> {
        let Shared { folder, path, .. } = &*self.shared;
        if self.shared.is_ours(&self.shared.current())? { Ok(()) } else { Err(held(folder, path)) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut current = self.shared.current();
        let is_released = match self.shared.is_ours(&current) {
            Ok(true) => self.shared.folder.remove_file(&self.shared.path).is_ok(),
            other => other.is_ok(),
        };
        *current = None;
        if !is_released {
            // The file stays, unlocked, so that the next run here finds the lease dead and takes it over.
            self.alive.path.clear();
        }
    }
}

impl Drop for Alive {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path));
    }
}

impl Shared {
    fn current(&self) -> MutexGuard<'_, Option<Terms>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_ours(&self, current: &Option<Terms>) -> Result<bool, Error> {
        let stored = read(&self.folder, &self.path)?.as_ref().and_then(terms_of);
        Ok(current.as_ref().zip(stored).is_some_and(|(ours, stored)| ours.token == stored.token))
    }

    /// Returns whether it is still held.
    fn renew_unless_within(&self, age: Duration) -> Result<bool, Error> {
        let mut current = self.current();
        let Some(terms) = current.as_ref().filter(|terms| terms.silence() >= age) else {
            return Ok(current.is_some());
        };
        // An earlier renewal may have got through although its answer did not, so the version is read again.
        let stored = read(&self.folder, &self.path)?;
        let ours = stored.filter(|stored| terms_of(stored).is_some_and(|stored| stored.token == terms.token));
        let terms = Terms { renewed_ms: now_ms(), ..terms.clone() };
        let renewed =
            ours.map(|ours| self.folder.put_if(&self.path, terms.bytes(), Some(&ours))).transpose()?;
        *current = renewed.flatten().map(|_| terms);
        Ok(current.is_some())
    }
}

impl Terms {
    fn bytes(&self) -> Vec<u8> {
        serde_json::json!(self).to_string().into()
    }

    fn silence(&self) -> Duration {
        Duration::from_millis(now_ms().saturating_sub(self.renewed_ms))
    }
}

pub fn refuse_if_held(folder: &Folder) -> Result<(), Problem> {
    let path = lock_path()?;
    if read(folder, &path)?.is_some_and(|lock| !is_dead(&lock)) { Err(held(folder, &path)) } else { Ok(()) }
}

fn is_dead(lock: &Versioned) -> bool {
    let is_unlocked =
        |terms: &Terms| File::open(alive_path(&terms.token)).is_ok_and(|file| file.try_lock_shared().is_ok());
    terms_of(lock).is_none_or(|terms| {
        terms.silence() > SILENCE_THAT_MEANS_DEATH || (terms.holder.host == host() && is_unlocked(&terms))
    })
}

fn read(folder: &Folder, path: &RelPath) -> Result<Option<Versioned>, Error> {
    match folder.read_versioned(path) {
        Err(Error::Missing { .. }) => Ok(None),
        read => read.map(Some),
    }
}

/// The token becomes part of a path, so it must be what this module writes.
fn terms_of(lock: &Versioned) -> Option<Terms> {
    serde_json::from_slice::<Terms>(&lock.bytes).ok().filter(|terms| Uuid::try_parse(&terms.token).is_ok())
}

fn unconditional(folder: &Folder) -> Problem {
    Problem::new(
        ErrorCode::Unsupported,
        format!(
            "The store of {} has no conditional puts, so one writer's commit could overwrite another's",
            folder.location()
        ),
        "Update the store, or convert a copy of the table in a local folder. Nothing was changed.",
    )
}

fn alive_path(token: &str) -> PathBuf {
    std::env::temp_dir().join(format!("lakeshift-{token}.lock"))
}

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
