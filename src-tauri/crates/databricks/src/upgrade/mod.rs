//! The workspace's Hive metastore and Unity Catalog, as an upgrade reads and changes them.

mod entries;
mod history;
mod parameters;
mod partitions;
mod privileges;
#[cfg(test)]
mod statement_tests;
mod statements;
mod writes;

use std::sync::OnceLock;

use lakeshift_core::inventory::{Grant, HiveObject};
use lakeshift_core::upgrade::{
    Catalogs, Change, Container, Entry, Ground, Securable, StrayPartitions, Sum, SumRequest, Write,
};
use lakeshift_core::{ErrorCode, FullName, Journal, Monitor, Problem};
use serde_json::json;

use crate::Databricks;
use crate::api::securables::MetastoreInfo;
use crate::api::unity::User;
use crate::api::{Client, Writer, unexpected};
use crate::hive::entry;
use crate::observe::rows;
use crate::sql::without_variables;

struct Workspace {
    client: Client,
    cluster_id: Option<String>,
    user: OnceLock<User>,
    metastore: OnceLock<MetastoreInfo>,
}

impl Databricks {
    /// While a run uses it, it rides out an outage.
    pub fn catalogs(&self, is_running: bool) -> Box<dyn Catalogs> {
        Box::new(Workspace {
            client: if is_running { self.client.patient() } else { self.client.clone() },
            cluster_id: self.settings.cluster_id.clone(),
            user: OnceLock::new(),
            metastore: OnceLock::new(),
        })
    }
}

impl Workspace {
    fn user(&self) -> Result<&User, Problem> {
        remembered(&self.user, || self.client.me())
    }

    fn metastore(&self) -> Result<&MetastoreInfo, Problem> {
        remembered(&self.metastore, || self.client.metastore())
    }

    /// The connection's cluster, if it can run a statement now.
    fn cluster_id(&self) -> Result<String, Problem> {
        let next_step = "Name a running all-purpose cluster in standard or dedicated access mode: \
                         `lakeshift connection set NAME --cluster ID`.";
        let unusable = |message: String| Problem::new(ErrorCode::Unsupported, message, next_step);
        let id = self.cluster_id.clone().ok_or_else(|| unusable("The connection has no cluster".into()))?;
        let cluster = self.client.running_cluster(&id)?;
        if !cluster.reaches_unity() {
            return Err(unusable(format!("The cluster {} cannot use Unity Catalog", cluster.cluster_name)));
        }
        Ok(id)
    }

    fn entry(&self, kind: Securable, name: &FullName, closely: bool) -> Result<Option<Entry>, Problem> {
        match (kind, name.is_hive()) {
            (Securable::Function, true) => entry::function(&self.client, name),
            (Securable::Function, false) => entries::function(&self.client, name),
            (_, true) => entry::relation(&self.client, name),
            (_, false) => entries::relation(&self.client, name, closely),
        }
    }
}

impl Catalogs for Workspace {
    fn statement(&self, change: &Change) -> Result<Option<String>, Problem> {
        statements::of(change).map(Some)
    }

    fn ground(&self) -> Result<Ground, Problem> {
        let metastore = Problem::unless_fatal(self.metastore())?;
        Ok(Ground {
            needs_no_usage: false,
            user: self.user()?.name.clone(),
            // Where that cannot be told, CREATE CATALOG will.
            has_root_storage: metastore.map_or(true, |metastore| is_set(&metastore.storage_root)),
            external_locations: Problem::unless_fatal(self.client.external_locations())?.ok(),
            storage_credentials: Problem::unless_fatal(self.client.storage_credentials())?
                .unwrap_or_default(),
            runs_queries: true,
            reads_serdes: false,
            no_cluster: Problem::unless_fatal(self.cluster_id())?.err(),
            reader: "the SQL warehouse".into(),
        })
    }

    fn container(&self, kind: Securable, name: &FullName) -> Result<Option<Container>, Problem> {
        let found = self.client.securable(kind, name)?;
        Ok(found.map(|found| Container { has_storage: is_set(&found.storage_root), owner: found.owner }))
    }

    fn schemas(&self, catalog: &FullName) -> Result<Vec<String>, Problem> {
        let schemas = match self.client.schemas(&catalog.catalog) {
            Err(problem) if problem.code == ErrorCode::NotFound => Vec::new(),
            schemas => schemas?,
        };
        let is_own = |name: &String| name != "information_schema" && name != statements::DEFAULT_SCHEMA;
        Ok(schemas.into_iter().map(|schema| schema.name).filter(is_own).collect())
    }

    fn contents(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        entries::contents(&self.client, schema)
    }

    fn look(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        self.entry(kind, name, false)
    }

    fn look_closely(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        self.entry(kind, name, true)
    }

    fn grants(&self, kind: Securable, name: &FullName) -> Result<Vec<Grant>, Problem> {
        let read = if name.is_hive() { entry::grants } else { privileges::grants };
        read(&self.client, kind, name)
    }

    fn lacking(
        &self,
        on: Option<(Securable, &FullName)>,
        privileges: &[&str],
    ) -> Result<Vec<String>, Problem> {
        Ok(Problem::unless_fatal(privileges::lacking(self, on, privileges))?.unwrap_or_default())
    }

    fn stray_partitions(&self, table: &FullName) -> Result<StrayPartitions, Problem> {
        partitions::stray(&self.client, table)
    }

    fn sums(&self, request: &SumRequest, monitor: &dyn Monitor) -> Result<Vec<Sum>, Problem> {
        let relations: Vec<_> = request.names.iter().map(|name| name.sql()).collect();
        let sql = without_variables(rows::sql(&relations, request.columns))?;
        let found = if request.needs_cluster {
            // A command gives numbers as JSON, which would round them.
            let as_text = "cast(row_count AS STRING) AS row_count, cast(checksum AS STRING) AS checksum";
            self.client.query_on_cluster(
                &self.cluster_id()?,
                &format!("SELECT side, {as_text} FROM ({sql})"),
                monitor,
            )?
        } else {
            self.client.query_with(&sql, json!({}), monitor)?
        };
        let found = found.texts(["side", "row_count", "checksum"])?;
        let sum = |side: usize| {
            let [_, rows, checksum] = found.iter().find(|[own, ..]| *own == side.to_string())?;
            Some(Sum { rows: rows.parse().ok()?, checksum: checksum.clone() })
        };
        (0..relations.len()).map(sum).collect::<Option<_>>().ok_or_else(|| unexpected("it lacks a row count"))
    }

    fn state(&self, table: &FullName) -> Result<Option<String>, Problem> {
        history::state(&self.client, table)
    }

    fn was_written(&self, table: &FullName, since: Option<&str>) -> Result<bool, Problem> {
        history::was_written(&self.client, table, since)
    }

    fn make(&self, write: &Write, journal: &dyn Journal, monitor: &dyn Monitor) -> Result<(), Problem> {
        writes::make(self, write, journal, monitor)
    }

    fn settle(&self, journal: &dyn Journal) -> Result<(), Problem> {
        Writer { client: &self.client, journal }.settle(&journal.notes()?)
    }
}

fn remembered<T>(cell: &OnceLock<T>, read: impl FnOnce() -> Result<T, Problem>) -> Result<&T, Problem> {
    cell.get().map_or_else(|| read().map(|value| cell.get_or_init(|| value)), Ok)
}

fn is_set(url: &Option<String>) -> bool {
    url.as_ref().is_some_and(|url| !url.is_empty())
}
