//! What can be done with a Databricks connection besides planning: signing in, its warehouse, and its tests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use lakeshift_core::{Check, CheckState, ConnectionDraft, Problem, SqlWarehouse};

use crate::engines::read_only;
use crate::{Service, locked};

const SIGN_IN: &str = "sign-in";

impl Service {
    /// Opens the browser and waits for its answer. `show` gets the address, in case no browser opens.
    pub fn sign_in(&self, name: &str, show: &dyn Fn(&str)) -> Result<(), Problem> {
        let engine = self.databricks(&self.connection(Some(name))?)?;
        self.in_browser(show, |open, is_cancelled| engine.sign_in_with_browser(open, is_cancelled))
    }

    /// Gives `sign_in` a way to open an address, and to learn that it was cancelled.
    pub(crate) fn in_browser(
        &self,
        show: &dyn Fn(&str),
        sign_in: impl FnOnce(&dyn Fn(&str), &dyn Fn() -> bool) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.cancel_sign_in();
        let cancelled = Arc::new(AtomicBool::new(false));
        locked(&self.cancel_flags).insert(SIGN_IN.into(), cancelled.clone());
        let open = |url: &str| {
            show(url);
            let url = url.to_owned();
            // Some browsers do not return until they are closed.
            thread::spawn(move || webbrowser::open(&url));
        };
        sign_in(&open, &|| cancelled.load(Ordering::Relaxed))
    }

    pub fn cancel_sign_in(&self) {
        self.cancel(SIGN_IN);
    }

    pub fn warehouses(&self, connection: Option<&str>) -> Result<Vec<SqlWarehouse>, Problem> {
        self.databricks(&self.connection(connection)?)?.warehouses()
    }

    /// Asks the connection's warehouse to start. [`Self::warehouses`] shows it doing so.
    pub fn start_warehouse(&self, connection: Option<&str>) -> Result<(), Problem> {
        self.databricks(&self.connection(connection)?)?.start_warehouse()
    }

    /// With a `schema`, the privileges checked are those for converting in it.
    pub fn test_connection(
        &self,
        connection: Option<&str>,
        schema: Option<&str>,
    ) -> Result<Vec<Check>, Problem> {
        let connection = self.connection(connection)?;
        if let Some(settings) = &connection.catalog {
            return Ok(self.test_server(&connection, settings));
        } else if connection.databricks.is_none() {
            let listed = self.list_tables(Some(&connection.name), None);
            let is_open_bucket = connection.bucket.is_some() && listed.is_ok();
            let tables =
                listed.map(|listing| lakeshift_core::text::count(listing.tables.len() as u64, "table"));
            let found = Check::of(if connection.bucket.is_some() { "Bucket" } else { "Folder" }, tables);
            return Ok([found]
                .into_iter()
                .chain(is_open_bucket.then(|| self.check_conditional_puts(&connection)))
                .collect());
        }
        Ok(self.databricks(&connection)?.test(schema))
    }

    /// The test, and then each route on tiny tables in `schema` and in Hive. `report` gets each check as it ends.
    pub fn deep_test_connection(
        &self,
        connection: Option<&str>,
        schema: &str,
        report: &dyn Fn(&Check),
    ) -> Result<Vec<Check>, Problem> {
        let mut connection = self.connection(connection)?;
        let engine = self.databricks(&connection)?;
        if connection.read_only {
            return Err(Problem {
                next_step: "The deep test creates tables, so turn read-only off first.".into(),
                ..read_only(&connection)
            });
        }
        lakeshift_databricks::split_name::<2>(schema, "catalog.schema")?;
        let mut checks = engine.test(Some(schema));
        checks.iter().for_each(report);
        // Privileges can come through nested groups, which the test does not see.
        if checks.iter().any(|check| check.state != CheckState::Passed && check.name != "Privileges") {
            return Ok(checks);
        }
        let rehearsal = engine.rehearse(schema, report)?;
        checks.extend(rehearsal.checks);
        let is_stored = self.store.secret_id(&connection.name)?.is_some();
        if let Some(settings) = connection
            .databricks
            .as_mut()
            .filter(|settings| is_stored && settings.cannot_rename_iceberg != rehearsal.cannot_rename_iceberg)
        {
            settings.cannot_rename_iceberg = rehearsal.cannot_rename_iceberg;
            self.save_connection(ConnectionDraft {
                replaces: Some(connection.name.clone()),
                connection,
                ..ConnectionDraft::default()
            })?;
        }
        Ok(checks)
    }
}
