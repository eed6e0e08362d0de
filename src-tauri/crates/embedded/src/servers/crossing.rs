//! An upgrade between two catalogs: from a Hive Metastore or Glue, to a Unity Catalog server or a local catalog.

use std::sync::Arc;

use lakeshift_core::inventory::{Grant, HiveObject};
use lakeshift_core::upgrade::{
    Catalogs, Change, Container, Entry, Ground, Securable, StrayPartitions, Sum, SumRequest, Write,
};
use lakeshift_core::{FullName, Journal, Monitor, Problem};
use lakeshift_formats::Declared;

use super::side::unreadable_format;
use super::unity_copies::FIRST_STATE;
use super::unity_target::UnityTarget;
use super::{Catalog, Side, Unity, absent};
use crate::{LocalCatalog, guarded};

/// The journal's notes on a write to a server.
const SENT: &str = "sent";
const DONE: &str = "done";

pub struct Crossing {
    pub(super) source: Side,
    pub(super) target: Target,
}

pub enum Target {
    Local(Box<LocalCatalog>),
    Unity(Arc<Unity>),
}

enum Far<'a> {
    Local(&'a LocalCatalog),
    Unity(UnityTarget<'a>),
}

impl Crossing {
    pub fn new(source: Side, target: Target) -> Self {
        let target = match target {
            Target::Local(catalog) => Target::Local(Box::new(catalog.fed_by(source.clone()))),
            unity => unity,
        };
        Self { source, target }
    }

    fn far(&self) -> Far<'_> {
        match &self.target {
            Target::Local(catalog) => Far::Local(catalog),
            Target::Unity(unity) => Far::Unity(UnityTarget { unity, source: &self.source }),
        }
    }

    fn existing(&self, table: &FullName) -> Result<Entry, Problem> {
        self.look(Securable::Table, table)?.ok_or_else(|| absent(&*self.source.catalog, table))
    }

    fn read_files<T>(
        &self,
        table: &FullName,
        read: impl FnOnce(&Declared) -> lakeshift_formats::Result<T>,
    ) -> Result<T, Problem> {
        let files = match table.is_hive() {
            true => self.source.readable(table)?,
            false => self.source.files(table, &self.existing(table)?, None)?,
        };
        guarded(&table.to_string(), || Ok(read(&files)?))
    }

    fn on_source(&self, change: &Change) -> Option<Result<(), Problem>> {
        let (name, changes): (_, Vec<_>) = match change {
            Change::SetProperties { name, properties, .. } => {
                (name, properties.clone().into_iter().map(|(key, value)| (key, Some(value))).collect())
            }
            Change::UnsetProperties { name, keys, .. } => {
                (name, keys.iter().map(|key| (key.clone(), None)).collect())
            }
            _ => return None,
        };
        Some(self.source.catalog.set_parameters(name, &changes))
    }
}

impl Catalogs for Crossing {
    fn statement(&self, change: &Change) -> Result<Option<String>, Problem> {
        match self.far() {
            Far::Unity(target) => target.admit(change).map(|()| None),
            Far::Local(_) => Ok(None),
        }
    }

    fn left_out(&self, change: &Change) -> Option<String> {
        match self.far() {
            Far::Unity(target) => target.left_out(change),
            Far::Local(_) => None,
        }
    }

    fn unreadable_format(&self, table: &HiveObject) -> Option<String> {
        unreadable_format(table)
    }

    fn ground(&self) -> Result<Ground, Problem> {
        let user = if let Target::Unity(unity) = &self.target { unity.user()? } else { None };
        Ok(Ground {
            user: user.unwrap_or_else(crate::catalog::user),
            has_root_storage: true,
            reads_serdes: true,
            needs_no_usage: true,
            reader: "delta_kernel and Lakeshift's own readers".into(),
            ..Ground::default()
        })
    }

    fn present_workspace_id(&self) -> Option<String> {
        Some(self.source.catalog.address().into())
    }

    fn container(&self, kind: Securable, name: &FullName) -> Result<Option<Container>, Problem> {
        match self.far() {
            Far::Local(catalog) => catalog.container(kind, name),
            Far::Unity(target) => target.container(kind, name),
        }
    }

    fn schemas(&self, catalog: &FullName) -> Result<Vec<String>, Problem> {
        match &self.target {
            Target::Local(local) => local.schemas(catalog),
            Target::Unity(unity) => unity.schema_names(&catalog.catalog),
        }
    }

    fn contents(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        match self.far() {
            Far::Local(catalog) => catalog.contents(schema),
            Far::Unity(target) => target.contents(schema),
        }
    }

    fn look(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        match self.far() {
            _ if name.is_hive() => self.source.look(kind, name),
            Far::Local(catalog) => catalog.look(kind, name),
            Far::Unity(target) => target.look(kind, name),
        }
    }

    fn grants(&self, kind: Securable, name: &FullName) -> Result<Vec<Grant>, Problem> {
        match self.far() {
            _ if name.is_hive() && matches!(kind, Securable::Catalog | Securable::Function) => Ok(Vec::new()),
            _ if name.is_hive() => self.source.grants(name, self.source.owner(name)?.as_deref()),
            Far::Local(catalog) => catalog.grants(kind, name),
            Far::Unity(target) => target.grants(kind, name),
        }
    }

    /// Neither target tells what its user may do, so a missing privilege shows only when it is used.
    fn lacking(&self, _: Option<(Securable, &FullName)>, _: &[&str]) -> Result<Vec<String>, Problem> {
        Ok(Vec::new())
    }

    fn stray_partitions(&self, table: &FullName) -> Result<StrayPartitions, Problem> {
        self.source.stray_partitions(table)
    }

    fn sums(&self, request: &SumRequest, monitor: &dyn Monitor) -> Result<Vec<Sum>, Problem> {
        request
            .names
            .iter()
            .map(|name| self.read_files(name, |files| files.sum(request.columns, monitor)))
            .collect()
    }

    fn state(&self, table: &FullName) -> Result<Option<String>, Problem> {
        self.read_files(table, Declared::state).map(Some)
    }

    fn was_written(&self, table: &FullName, since: Option<&str>) -> Result<bool, Problem> {
        let first = match (self.far(), since) {
            (_, Some(since)) => Some(since.to_owned()),
            (Far::Local(catalog), None) if !table.is_hive() => return catalog.was_written(table, None),
            (_, None) => self.existing(table)?.object.properties.remove(FIRST_STATE),
        };
        let Some(since) = first else { return Ok(true) };
        Ok(Problem::unless_fatal(self.read_files(table, |files| files.was_written(&since)))?.unwrap_or(true))
    }

    fn make(&self, write: &Write, journal: &dyn Journal, monitor: &dyn Monitor) -> Result<(), Problem> {
        let is_of_source = matches!(write.change, Change::SetProperties { name, .. } | Change::UnsetProperties { name, .. } if name.is_hive());
        let perform = || match self.far() {
            Far::Unity(target) if !is_of_source => target.perform(write, journal, monitor),
            _ => self.on_source(write.change).unwrap_or(Ok(())),
        };
        if let (Far::Local(catalog), false) = (self.far(), is_of_source) {
            return catalog.make(write, journal, monitor);
        }
        // The local catalog reads every note under `write/` as its own.
        let key = format!("server/{}", write.key);
        match journal.notes()?.get(&key).map(String::as_str) {
            Some(DONE) => return Ok(()),
            Some(SENT) if (write.happened)()? => {}
            _ => {
                (write.precondition)()?;
                journal.note(&key, SENT)?;
                perform()?;
            }
        }
        self.settle(journal).and_then(|()| journal.note(&key, DONE))
    }

    fn settle(&self, journal: &dyn Journal) -> Result<(), Problem> {
        match self.far() {
            Far::Local(catalog) => catalog.settle(journal),
            Far::Unity(target) => target.settle(journal),
        }
    }
}
