//! The engine that works on a workspace's tables through the user's SQL warehouse.
//!
//! - `auth` and `api` speak Databricks' protocols, and `sql` its dialect.
//! - `console` lists an account's workspaces.
//! - `hive` crawls the workspace's Hive metastore.
//! - `upgrade` reads and changes both it and Unity Catalog for an upgrade.
//! - `inspect` describes a table, and `maintain` compacts or vacuums it.
//! - `observe` reads a table, `plan` turns that into statements, and `run` sends exactly those.

mod action;
mod api;
mod audit;
mod auth;
mod browse;
mod checks;
mod console;
mod hive;
mod host;
mod inspect;
mod maintain;
mod observe;
mod plan;
pub mod profiles;
mod rehearsal;
mod run;
mod sql;
mod upgrade;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use action::{Assumed, Purpose};
use api::{Client, Transport};
pub use audit::AuditRow;
use auth::Tokens;
pub use auth::Vault;
pub use console::Console;
pub use hive::cost;
pub use host::Host;
use lakeshift_core::{
    Claim, ConvertTarget, DatabricksSettings, Journal, Monitor, Notes, PastRun, Problem, RunIdentity,
    SqlWarehouse, TableSummary, Task, Warehouse,
};
pub use plan::{canonical_name, check_storage_url};
pub use rehearsal::Rehearsal;
pub use sql::split_name;

/// One connection. Clones share their access token.
#[derive(Clone)]
pub struct Databricks {
    client: Client,
    settings: DatabricksSettings,
}

impl Databricks {
    /// Sends nothing yet. `patience` is how long a run retries a request, and awaits a lost write in the query history.
    pub fn new(
        host: &str,
        settings: &DatabricksSettings,
        vault: Box<dyn Vault>,
        patience: Duration,
    ) -> Result<Self, Problem> {
        let mut host = Host::parse(host)?;
        host.workspace_id.clone_from(&settings.workspace_id);
        let client = Client {
            transport: Transport::new(&host, patience)?,
            host,
            tokens: Arc::new(Tokens::new(settings.sign_in.clone(), vault)),
            warehouse_id: settings.warehouse_id.clone(),
        };
        Ok(Self { client, settings: settings.clone() })
    }

    /// `None` keeps the connection's warehouse.
    pub fn on_warehouse(mut self, id: Option<&str>) -> Self {
        self.client.warehouse_id = id.map(str::to_owned).or(self.client.warehouse_id);
        self
    }

    pub fn warehouse_id(&self) -> Result<&str, Problem> {
        self.client.warehouse_id()
    }

    pub fn sign_in_with_browser(
        &self,
        show: &dyn Fn(&str),
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Problem> {
        self.client.tokens.sign_in_with_browser(&self.client.host, &self.client.transport, show, is_cancelled)
    }

    pub fn warehouses(&self) -> Result<Vec<SqlWarehouse>, Problem> {
        self.client.warehouses()
    }

    pub fn start_warehouse(&self) -> Result<(), Problem> {
        self.client.start_warehouse(self.warehouse_id()?)
    }

    pub fn is_warehouse_running(&self) -> Result<bool, Problem> {
        Ok(self.client.warehouse(self.warehouse_id()?)?.state == "RUNNING")
    }

    pub fn plan_retry(&self, run: &PastRun) -> Task {
        plan::follow_up(self, run, Purpose::Retry)
    }
}

impl Warehouse for Databricks {
    fn list_tables(&self, schema: &str) -> Result<Vec<TableSummary>, Problem> {
        browse::tables(&self.client, schema)
    }

    fn plan_conversion(&self, target: &ConvertTarget) -> Task {
        plan::conversion(self, target)
    }

    fn plan_undo(&self, run: &PastRun, finished: bool) -> Task {
        plan::follow_up(self, run, Purpose::Undo { finished })
    }

    fn plan_cleanup(&self, run: &PastRun) -> Task {
        plan::follow_up(self, run, Purpose::Cleanup)
    }

    fn recheck(&self, task: &Task) -> Result<(), Problem> {
        let (client, journal) = (self.client.clone(), Mutex::new(Notes::new()));
        match task.maintenance {
            Some(_) => maintain::Run::new(client, task, &(), &journal)?.check(),
            None => run::Run::new(client, task, Assumed::of(task)?, &(), &journal).check(),
        }
    }

    fn claim<'a>(
        &'a self,
        _: &'a RunIdentity,
        task: &'a Task,
        _: usize,
        monitor: &'a dyn Monitor,
        journal: &'a dyn Journal,
    ) -> Result<Box<dyn Claim + 'a>, Problem> {
        Ok(match task.maintenance {
            Some(_) => Box::new(maintain::Run::new(self.client.patient(), task, monitor, journal)?),
            None => {
                Box::new(run::Run::new(self.client.patient(), task, Assumed::of(task)?, monitor, journal))
            }
        })
    }
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
