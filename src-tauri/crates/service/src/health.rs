//! Scans many tables for their health, and recalls what was last found.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use chrono::Utc;
use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::inspect::{HealthScan, InspectRequest, ScanRequest, TableHealth};
use lakeshift_core::storage::is_url;
use lakeshift_core::{Connection, ErrorCode, Monitor, Problem, Progress, Run, concurrently};
use lakeshift_embedded::Depth;

use crate::Service;
use crate::connections::{as_path, name_in};
use crate::crawl::Stop;
use crate::engines::site_of;
use crate::inspection::Located;

const CANCEL_KEY: &str = "health/scan/";
/// Each mostly waits for a listing or a statement.
const CHECKED_AT_ONCE: usize = 6;

/// The tables of a place, and what the full name of any table there begins with.
struct Found {
    tables: Vec<Located>,
    within: Option<(String, String)>,
}

impl Service {
    /// A table that cannot be read is in the result, with its problem.
    pub fn scan_health(
        &self,
        request: &ScanRequest,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<HealthScan, Problem> {
        let stop =
            Stop::under_key(self, if request.tables.is_empty() { CANCEL_KEY } else { "health/check/" }, None);
        let (began, Found { tables, within }) = (Utc::now(), self.tables_to_scan(request)?);
        let (done, total) = (AtomicU64::new(0), tables.len() as u64);
        report(Progress { done: 0, total });
        let checked = concurrently(CHECKED_AT_ONCE, &tables, |table| {
            let health = (!stop.is_cancelled()).then(|| self.check_health(table)).transpose()?;
            report(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            Ok(health)
        })?;
        let not_reached = checked.iter().filter(|health| health.is_none()).count() as u64;
        // A Hive schema's listing does not tell tables from views, nor a folder's Parquet from other files.
        let is_table = |health: &TableHealth| {
            !request.tables.is_empty()
                || health.problem.as_ref().is_none_or(|problem| problem.code != ErrorCode::NotATable)
        };
        let checked: Vec<_> = tables
            .iter()
            .zip(checked)
            .filter_map(|(table, health)| Some((table.key().0, health.filter(is_table)?)))
            .collect();

        for same in checked.chunk_by(|a, b| a.0 == b.0) {
            let reports = Vec::from_iter(same.iter().map(|(_, health)| (health.fqn.as_str(), Some(health))));
            self.store.put_health(&same[0].0, began, &reports)?;
        }
        if let Some((workspace, prefix)) = within.filter(|_| not_reached == 0) {
            let (known, seen) = (
                self.store.health(&workspace)?,
                HashSet::<_>::from_iter(checked.iter().map(|(_, health)| &health.fqn)),
            );
            let gone =
                known.iter().filter(|health| health.fqn.starts_with(&prefix) && !seen.contains(&health.fqn));
            self.store.put_health(
                &workspace,
                began,
                &Vec::from_iter(gone.map(|health| (health.fqn.as_str(), None))),
            )?;
        }
        Ok(HealthScan {
            not_reached,
            ..HealthScan::ranking(checked.into_iter().map(|(_, health)| health).collect())
        })
    }

    /// Stops the scans of whole places that this process runs.
    pub fn cancel_health_scan(&self) {
        self.cancel_all(CANCEL_KEY);
    }

    /// What scans and inspections last found. It needs no network.
    pub fn known_health(&self, scope: &WorkspaceScope) -> Result<HealthScan, Problem> {
        let connections =
            Vec::from_iter(self.workspaces_in(scope)?.into_iter().map(|(connection, _)| connection));
        let (workspaces, folders): (Vec<Connection>, Vec<Connection>) =
            connections.into_iter().partition(|connection| connection.databricks.is_some());
        let mut tables = if folders.is_empty() { Vec::new() } else { self.store.health("")? };
        let has = |folder: &Connection, table: &TableHealth| {
            table.connection.as_ref() == Some(&folder.name)
                || Path::new(&table.fqn).starts_with(&folder.location)
        };
        tables.retain(|table| folders.iter().any(|folder| has(folder, table)));
        for connection in workspaces {
            let known = self.store.health(&site_of(&connection, None).workspace())?.into_iter();
            tables.extend(
                known.map(|table| TableHealth { connection: Some(connection.name.clone()), ..table }),
            );
        }
        Ok(HealthScan::ranking(tables))
    }

    /// What was found before a run says nothing of the table after it.
    pub(crate) fn forget_health(&self, run: &Run) -> Result<(), Problem> {
        self.store.put_health(run.workspace.as_deref().unwrap_or_default(), Utc::now(), &[(&run.fqn, None)])
    }

    fn check_health(&self, table: &Located) -> Result<TableHealth, Problem> {
        let inspected = self.inspect_located(
            table,
            &InspectRequest { list_limit: Some(0), ..Default::default() },
            Depth::Health,
        );
        Ok(match (Problem::unless_fatal(inspected)?, table) {
            (Ok(inspection), _) => TableHealth::from(&inspection),
            (Err(problem), Located::Folder { path, name, connection, .. }) => TableHealth {
                connection: connection.clone(),
                ..TableHealth::unreadable(path.clone(), name.clone(), problem)
            },
            (Err(problem), Located::Workspace { workspace, fqn }) => TableHealth {
                connection: Some(workspace.0.name.clone()),
                ..TableHealth::unreadable(fqn.clone(), fqn.clone(), problem)
            },
        })
    }

    fn tables_to_scan(&self, request: &ScanRequest) -> Result<Found, Problem> {
        let named = request.connection.as_deref();
        if !request.tables.is_empty() {
            let tables = request.tables.iter().map(|table| self.locate(table, named));
            return Ok(Found { tables: tables.collect::<Result<_, _>>()?, within: None });
        }
        let place = request.place.as_deref().map(as_path).filter(|place| !place.is_empty());
        let is_path = |place: &&String| {
            is_url(place) || Path::new(place).is_absolute() || (named.is_none() && Path::new(place).exists())
        };
        if let Some(path) = place.as_ref().filter(is_path) {
            return self.tables_in_folder(path);
        }
        let connection = self.connection(named)?;
        if connection.catalog.is_some() {
            return Ok(Found { tables: self.tables_on_server(&connection, place.as_deref())?, within: None });
        } else if connection.databricks.is_some() {
            let workspace = Box::new((connection.clone(), self.databricks(&connection)?));
            let names = workspace.1.find_tables(place.as_deref())?.into_iter();
            let prefix = place.map(|place| format!("{}.", place.to_lowercase())).unwrap_or_default();
            return Ok(Found {
                tables: names.map(|fqn| Located::Workspace { workspace: workspace.clone(), fqn }).collect(),
                within: Some((site_of(&connection, None).workspace(), prefix)),
            });
        }
        let Some(place) = place else { return self.tables_in_folder(&connection.location) };
        let start = format!("{}.", place.to_lowercase().trim_start_matches("hive_metastore."));
        let mut found = self.tables_in_folder(&connection.location)?;
        found.tables.retain(|table| matches!(table, Located::Folder { name, .. } if format!("{}.", name.to_lowercase()).starts_with(&start)));
        match found.tables[..] {
            [] => self.tables_in_folder(&format!("{}/{place}", connection.location)),
            _ => Ok(Found { within: None, ..found }),
        }
    }

    /// Those in one of the four formats, and in a place that can be read from here.
    fn tables_on_server(
        &self,
        connection: &Connection,
        place: Option<&str>,
    ) -> Result<Vec<Located>, Problem> {
        let listing = self.list_server(connection.clone(), place)?;
        let mut tables = Vec::new();
        for inner in &listing.namespaces {
            tables.extend(self.tables_on_server(connection, Some(inner))?);
        }
        let side = self.engine.side(&connection.location)?;
        for table in listing.tables.into_iter().filter(|table| table.format.is_some()) {
            let name = lakeshift_embedded::servers::parse_name(side.catalog.kind(), &table.fqn)?;
            let (path, pointer) = Problem::unless_fatal(side.locate(&name))?.unwrap_or((table.fqn, None));
            tables.push(Located::Folder {
                path,
                name: table.name,
                connection: Some(connection.name.clone()),
                pointer,
            });
        }
        Ok(tables)
    }

    fn tables_in_folder(&self, path: &str) -> Result<Found, Problem> {
        let (root, connections) = (self.engine.locate(path)?, self.connections()?);
        let is_connection = connections.iter().any(|connection| connection.location == root);
        let locate = |(path, name): (String, String)| {
            let name = if is_connection { name } else { name_in(&connections, &path).unwrap_or(name) };
            Located::Folder { path, name, connection: None, pointer: None }
        };
        let separator = if is_url(&root) { '/' } else { std::path::MAIN_SEPARATOR };
        let tables = self.engine.find_tables(&root)?.into_iter().map(locate).collect();
        Ok(Found { tables, within: Some((String::new(), format!("{root}{separator}"))) })
    }
}
