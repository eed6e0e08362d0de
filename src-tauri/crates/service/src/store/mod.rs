//! The SQLite store. Several processes may use it at once.

mod accounts;
mod audit;
mod columns;
mod connections;
mod dashboards;
mod estates;
mod health;
mod history;
mod journal;
mod mappings;
mod moments;
mod objects;
mod upgrades;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub use estates::{CrawlRecord, EstateRow};
pub use journal::{Ending, NewOperation};
use lakeshift_core::{Diagnose, ErrorCode, Problem};
use rusqlite::{Connection, Transaction, TransactionBehavior};

/// Applied in order, each once. A released migration is never edited.
const MIGRATIONS: [&str; 9] = [
    include_str!("migrations/0001_history.sql"),
    include_str!("migrations/0002_workspaces.sql"),
    include_str!("migrations/0003_inventory.sql"),
    include_str!("migrations/0004_upgrades.sql"),
    include_str!("migrations/0005_groups.sql"),
    include_str!("migrations/0006_dashboard.sql"),
    include_str!("migrations/0007_buckets.sql"),
    include_str!("migrations/0008_health.sql"),
    include_str!("migrations/0009_catalogs.sql"),
];
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error("{path} was written by a newer Lakeshift: it has store version {found}, and this one knows {}", MIGRATIONS.len())]
    Newer { path: PathBuf, found: u32 },
    #[error("Cannot use the history store {path}: {source}")]
    Sqlite { path: PathBuf, source: rusqlite::Error },
}

impl Diagnose for StoreError {
    fn code(&self) -> ErrorCode {
        ErrorCode::Store
    }

    fn next_step(&self) -> String {
        match self {
            Self::Newer { .. } => "Update Lakeshift, or set LAKESHIFT_HOME to another folder.",
            Self::Sqlite { .. } => {
                "Check that its disk has room and is writable, or set LAKESHIFT_HOME to another folder."
            }
        }
        .into()
    }
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let connection =
            Connection::open(path).map_err(|source| StoreError::Sqlite { path: path.into(), source })?;
        let store = Self { path: path.into(), connection: Mutex::new(connection) };
        store.with(|connection| connection.busy_timeout(BUSY_TIMEOUT))?;
        let mut found = store.read(|transaction| version(transaction))?;
        // A newer store is left exactly as it is.
        if found as usize <= MIGRATIONS.len() {
            store.with(configure)?;
        }
        if (found as usize) < MIGRATIONS.len() {
            found = store.write(migrate)?;
        }
        if found as usize > MIGRATIONS.len() {
            return Err(StoreError::Newer { path: path.into(), found }.into());
        }
        Ok(store)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T, Problem> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut connection).map_err(|source| self.failure(source))
    }

    fn failure(&self, source: rusqlite::Error) -> Problem {
        StoreError::Sqlite { path: self.path.clone(), source }.into()
    }

    fn read<T>(&self, work: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T, Problem> {
        self.with(|connection| work(&connection.transaction()?))
    }

    /// Takes the write lock at the start: upgrading a read would fail at once instead of waiting.
    fn write<T>(&self, work: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T, Problem> {
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        })
    }
}

fn configure(connection: &mut Connection) -> rusqlite::Result<()> {
    // Switching to WAL does not wait for other processes by itself.
    let start = Instant::now();
    while let Err(error) = connection.pragma_update(None, "journal_mode", "WAL") {
        if error.sqlite_error_code() != Some(rusqlite::ErrorCode::DatabaseBusy)
            || start.elapsed() > BUSY_TIMEOUT
        {
            return Err(error);
        }
        thread::sleep(Duration::from_millis(10));
    }
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Returns the version that it found, which another process may have raised in the meantime.
fn migrate(transaction: &Transaction) -> rusqlite::Result<u32> {
    let found = version(transaction)?;
    for (number, migration) in (1_u32..).zip(MIGRATIONS).skip(found as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", number)?;
    }
    Ok(found)
}
