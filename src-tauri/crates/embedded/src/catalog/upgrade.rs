//! The local catalog as an upgrade works on it.

use lakeshift_core::inventory::{Grant, HiveObject, Metastore};
use lakeshift_core::upgrade::{
    Catalogs, Change, Container, Entry, Ground, Securable, StrayPartitions, Sum, SumRequest, Write,
};
use lakeshift_core::{FullName, Journal, Monitor, Problem};
use lakeshift_formats::Declared;

use super::LocalCatalog;

pub const CREDENTIAL: &str = "local";

pub fn user() -> String {
    whoami::username().unwrap_or_else(|_| "unknown".into())
}

impl Catalogs for LocalCatalog {
    fn statement(&self, _: &Change) -> Result<Option<String>, Problem> {
        Ok(None)
    }

    fn ground(&self) -> Result<Ground, Problem> {
        Ok(Ground {
            needs_no_usage: false,
            user: user(),
            has_root_storage: true,
            external_locations: Some(self.external_locations()?),
            storage_credentials: vec![CREDENTIAL.into()],
            runs_queries: false,
            reads_serdes: true,
            no_cluster: None,
            reader: "delta_kernel and Lakeshift's own readers".into(),
        })
    }

    fn present_workspace_id(&self) -> Option<String> {
        self.workspace_id()
    }

    fn container(&self, kind: Securable, name: &FullName) -> Result<Option<Container>, Problem> {
        let found = self.find(kind, name)?.map(|stored| stored.object);
        Ok(found.map(|object| Container { has_storage: object.location.is_some(), owner: object.owner }))
    }

    fn schemas(&self, catalog: &FullName) -> Result<Vec<String>, Problem> {
        let sql =
            "SELECT DISTINCT lower(schema) FROM objects WHERE catalog = ?1 AND kind != 'catalog' ORDER BY 1";
        self.side(&catalog.catalog).select(sql, [&catalog.catalog], |row| row.get(0))
    }

    fn contents(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        let condition = "catalog = ?1 AND schema = ?2 AND name != '' ORDER BY name, kind";
        let found = self.side(&schema.catalog).objects(condition, [&schema.catalog, &schema.schema])?;
        Ok(found.into_iter().map(|(_, object)| object).collect())
    }

    fn look(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        let Some(stored) = self.find(kind, name)? else { return Ok(None) };
        stored.object.error.clone().map_or(Ok(()), Err)?;
        let stored = self.as_it_is(stored)?;
        let (id, column_comments) = (stored.id(), stored.own.column_comments);
        Ok(Some(Entry { id, object: stored.object, column_comments, ..Entry::default() }))
    }

    fn grants(&self, kind: Securable, name: &FullName) -> Result<Vec<Grant>, Problem> {
        if kind == Securable::Location {
            return Ok(Vec::new());
        }
        let sql = "SELECT principal, action, is_denial FROM grants \
                   WHERE catalog = ?1 AND securable = ?2 AND (?3 OR action != 'OWN') ORDER BY 1, 2";
        self.side(&name.catalog).select(
            sql,
            (&name.catalog, self.get(kind, name)?.securable(), name.is_hive()),
            |row| Ok(Grant { principal: row.get(0)?, action: row.get(1)?, is_denial: row.get(2)? }),
        )
    }

    /// Grants are recorded, and not enforced.
    fn lacking(&self, _: Option<(Securable, &FullName)>, _: &[&str]) -> Result<Vec<String>, Problem> {
        Ok(Vec::new())
    }

    /// The catalog keeps no list of partitions: a table's are its folders.
    fn stray_partitions(&self, _: &FullName) -> Result<StrayPartitions, Problem> {
        Ok(StrayPartitions::default())
    }

    fn sums(&self, request: &SumRequest, monitor: &dyn Monitor) -> Result<Vec<Sum>, Problem> {
        let sum = |name: &&FullName| self.sum(&self.get(Securable::Table, name)?, request.columns, monitor);
        request.names.iter().map(sum).collect()
    }

    fn state(&self, table: &FullName) -> Result<Option<String>, Problem> {
        let table = self.get(Securable::Table, table)?;
        let is_here = table.object.location.as_deref().is_some_and(|location| self.path_of(location).is_ok());
        is_here.then(|| self.read_files(&table, Declared::state)).transpose()
    }

    fn was_written(&self, table: &FullName, since: Option<&str>) -> Result<bool, Problem> {
        let table = self.get(Securable::Table, table)?;
        let Some(since) = since.or(table.own.first_state.as_deref()) else { return Ok(true) };
        Ok(Problem::unless_fatal(self.read_files(&table, |files| files.was_written(since)))?.unwrap_or(true))
    }

    fn make(&self, write: &Write, journal: &dyn Journal, monitor: &dyn Monitor) -> Result<(), Problem> {
        self.make_once(write, journal, monitor)
    }

    fn settle(&self, journal: &dyn Journal) -> Result<(), Problem> {
        self.clear_unfinished(journal)
    }
}
