//! The one API behind the app and the command line.
//!
//! Every call blocks. A plan runs only by the digest of a [`lakeshift_core::Review`] that this service made, and only
//! with the confirmation that the review asks for.

mod accounts;
mod audit;
mod awake;
mod borrowing;
mod buckets;
mod connection_settings;
mod connections;
mod converted;
mod crawl;
mod dashboard;
mod engines;
mod estates;
mod export;
mod follow_ups;
mod groups;
mod health;
mod history;
mod input_file;
mod inspection;
mod inventory;
mod liveness;
mod locations;
pub mod logs;
mod mapping;
mod output_file;
mod planning;
mod registration;
mod report;
mod reviews;
mod runner;
mod schedule;
mod secrets;
mod server_settings;
mod servers;
mod shared;
mod skips;
mod stop_time;
mod store;
mod task_run;
mod under_way;
mod upgrade;
mod workspaces;

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, fs, io};

pub use engines::impossible_pair;
use lakeshift_core::{Connection, ErrorCode, Problem};
use lakeshift_databricks::Databricks;
use lakeshift_embedded::Embedded;
pub use mapping::{CheckedFile, RewrittenSql, Version, check_mapping_file, rewrite_sql};
pub use stop_time::stop_time;
use store::Store;

/// Each table's files are already spread over every core; this overlaps their waits for a disk or a warehouse.
const TABLES_AT_ONCE: usize = 3;

pub struct Service {
    home: PathBuf,
    store: Arc<Store>,
    engine: Embedded,
    /// By secret id, each with the connection that it was made for.
    workspaces: Mutex<HashMap<String, (Connection, Databricks)>>,
    secrets: secrets::Remembered,
    auditing: Mutex<()>,
    /// By their ids in the store.
    estates: Mutex<HashMap<i64, estates::Loaded>>,
    /// It is locked before `estates`, and never after.
    compared: Mutex<shared::Compared>,
    /// By the names of their connections.
    last_read: Mutex<HashMap<String, inventory::Reading>>,
    reviews: Mutex<VecDeque<Arc<reviews::Reviewed>>>,
    /// The cancel flag of each operation that this process is running.
    cancel_flags: Mutex<HashMap<String, Arc<AtomicBool>>>,
    works: Mutex<Vec<under_way::Work>>,
}

/// Where state is kept: `LAKESHIFT_HOME`, or else a folder in the platform's data folder.
pub fn default_home() -> Result<PathBuf, Problem> {
    let stated = env::var_os("LAKESHIFT_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    stated.or_else(|| Some(dirs::data_local_dir()?.join("lakeshift"))).ok_or_else(|| {
        Problem::new(ErrorCode::Store, "This user has no data folder", "Set LAKESHIFT_HOME to a folder.")
    })
}

impl Service {
    pub fn open_default() -> Result<Self, Problem> {
        Self::open(&default_home()?, Embedded::default())
    }

    pub fn open(home: &Path, engine: Embedded) -> Result<Self, Problem> {
        fs::create_dir_all(home).map_err(|error| Problem {
            next_step: "Set LAKESHIFT_HOME to a folder that you can write.".into(),
            ..file_problem(ErrorCode::Store, "create", home, &error)
        })?;
        let store = Arc::new(Store::open(&home.join("lakeshift.db"))?);
        let engine = engine
            .reaching(buckets::reached_through(store.clone()))
            .served_by(servers::reached_through(store.clone()));
        Ok(Self {
            home: home.into(),
            store,
            engine,
            workspaces: Mutex::default(),
            secrets: Arc::default(),
            auditing: Mutex::default(),
            estates: Mutex::default(),
            compared: Mutex::default(),
            last_read: Mutex::default(),
            reviews: Mutex::default(),
            cancel_flags: Mutex::default(),
            works: Mutex::default(),
        })
    }
}

/// `user@host`, as history records it.
fn current_user() -> String {
    let known = |name: Result<String, _>| name.unwrap_or_else(|_: whoami::Error| "unknown".into());
    format!("{}@{}", known(whoami::username()), known(whoami::hostname()))
}

fn file_problem(code: ErrorCode, action: &str, path: &Path, error: &io::Error) -> Problem {
    Problem::new(
        code,
        format!("Cannot {action} {}: {error}", path.display()),
        "Check the path, its permissions and the free space.",
    )
}

/// What these mutexes guard is valid at every moment, so another thread's panic does not spoil it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
