//! The seam between an upgrade and the engine that holds both the Hive metastore and Unity Catalog.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Change, Column, Securable};
use crate::inventory::{ExternalLocation, Grant, HiveColumn, HiveObject};
use crate::{FullName, Journal, Monitor, Problem};

/// Every call blocks, and may come from several threads. Only the last two write.
///
/// A name may be in Hive or in Unity Catalog, unless a method says which.
pub trait Catalogs: Sync {
    /// The SQL that [`Self::make`] will be given, if the engine speaks SQL. It sends nothing, and is called for every step.
    fn statement(&self, change: &Change) -> Result<Option<String>, Problem>;

    /// Why the target does without this change, as a whole sentence. The plan then says so, and has no such step.
    fn left_out(&self, _change: &Change) -> Option<String> {
        None
    }

    /// The name of a table's format, if the engine cannot read its rows. It sends nothing.
    fn unreadable_format(&self, _table: &HiveObject) -> Option<String> {
        None
    }

    fn ground(&self) -> Result<Ground, Problem>;

    /// Stands in for the id that a crawl or a plan lacks, where a workspace can gain one later. It sends nothing.
    fn present_workspace_id(&self) -> Option<String> {
        None
    }

    /// A catalog, schema or external location of Unity Catalog.
    fn container(&self, kind: Securable, name: &FullName) -> Result<Option<Container>, Problem>;

    /// A catalog's schemas, without those that come with every catalog.
    fn schemas(&self, catalog: &FullName) -> Result<Vec<String>, Problem>;

    /// The tables, views and functions of a schema in Unity Catalog, with their properties and SQL. Columns may be absent.
    fn contents(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem>;

    /// A table or view, whichever has the name, or a function. A table whose definition cannot be read is an error.
    fn look(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem>;

    /// The same, with the [`Entry::extras`] and [`Entry::why_not_copied`] that cost more to find.
    fn look_closely(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        self.look(kind, name)
    }

    /// Only those on the securable itself. Unity Catalog's are spelled as in SQL, and its owner is not among them.
    fn grants(&self, kind: Securable, name: &FullName) -> Result<Vec<Grant>, Problem>;

    /// Those of the privileges that the user neither holds, inherits nor has as an owner. `None` is the metastore.
    fn lacking(
        &self,
        on: Option<(Securable, &FullName)>,
        privileges: &[&str],
    ) -> Result<Vec<String>, Problem>;

    /// For a partitioned Hive table that is not Delta.
    fn stray_partitions(&self, table: &FullName) -> Result<StrayPartitions, Problem>;

    /// One for each name, as near to one moment as the engine can. Views only if it [`Ground::runs_queries`],
    /// or if they select backticked columns from one table and do nothing else.
    fn sums(&self, request: &SumRequest, monitor: &dyn Monitor) -> Result<Vec<Sum>, Problem>;

    /// Stands for a table's rows as they are now. Absent if the engine cannot tell later whether they changed.
    fn state(&self, table: &FullName) -> Result<Option<String>, Problem>;

    /// Whether its rows or columns may have changed since a [`Self::state`], or without one since it was created.
    ///
    /// A change of properties, owner or name is no write, and neither is a compaction. Doubt counts as a write.
    fn was_written(&self, table: &FullName, since: Option<&str>) -> Result<bool, Problem>;

    /// Makes the change take effect once, however often it is called with this key and journal, and whenever it was killed.
    fn make(&self, write: &Write, journal: &dyn Journal, monitor: &dyn Monitor) -> Result<(), Problem>;

    /// Ends every write in the journal that may still be running, and removes what an unfinished copy left.
    fn settle(&self, journal: &dyn Journal) -> Result<(), Problem>;
}

/// What an upgrade has to work with.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ground {
    pub user: String,
    /// Whether a catalog can do without a managed location.
    pub has_root_storage: bool,
    /// Absent if they cannot be listed.
    pub external_locations: Option<Vec<ExternalLocation>>,
    pub storage_credentials: Vec<String>,
    /// Whether a grant on a table is enough at the source, which has no `USAGE` on schemas.
    pub needs_no_usage: bool,
    /// Whether it can run a view.
    pub runs_queries: bool,
    /// Whether it can read a table through any Hive SerDe without a cluster.
    pub reads_serdes: bool,
    /// Why there is no running all-purpose cluster to use.
    pub no_cluster: Option<Problem>,
    /// What reads the results, such as "the SQL warehouse".
    pub reader: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Container {
    pub owner: Option<String>,
    /// Whether it has a managed location of its own.
    pub has_storage: bool,
}

/// An object as it is now.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    /// Differs once it is dropped and created again. It may be empty in Hive.
    pub id: String,
    /// In the crawl's spellings, with columns and exact properties, and without grants or size. Secrets are not redacted.
    pub object: HiveObject,
    pub column_comments: BTreeMap<String, String>,
    /// What creating it again from `object` would lose, such as `tags` or `a primary key`.
    pub extras: Vec<String>,
    /// It has a row filter or a column mask, or is of a kind that a pipeline or another catalog owns.
    pub why_not_copied: Option<Problem>,
}

impl Entry {
    pub(super) fn of(object: &HiveObject) -> Self {
        Self { object: object.clone(), ..Self::default() }
    }

    pub fn set_columns(&mut self, columns: Vec<Column>) {
        let comments =
            columns.iter().filter_map(|column| Some((column.name.clone(), column.comment.clone()?)));
        self.column_comments = comments.collect();
        let columns =
            columns.into_iter().map(|Column { name, data_type, .. }| HiveColumn { name, data_type });
        self.object.columns = Some(Vec::from_iter(columns)).filter(|columns| !columns.is_empty());
    }

    pub fn columns(&self) -> Vec<Column> {
        let columns = self.object.columns.iter().flatten().map(|column| Column {
            name: column.name.clone(),
            data_type: column.data_type.clone(),
            comment: self.column_comments.get(&column.name).cloned(),
        });
        columns.collect()
    }
}

/// Where Hive's list of partitions and the table's folder disagree. A few of each are enough.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StrayPartitions {
    /// Such as `day=2024-01-31`: registered, with files that do not lie in the folder of that name.
    pub elsewhere: Vec<String>,
    /// Folders with files that Hive does not read.
    pub unregistered: Vec<String>,
}

pub struct SumRequest<'a> {
    pub names: &'a [&'a FullName],
    /// The columns to checksum. With none, rows are only counted.
    pub columns: &'a [String],
    pub needs_cluster: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sum {
    pub rows: u64,
    /// Independent of order and format, and tells null from empty. Empty if no column was asked for.
    pub checksum: String,
}

pub struct Write<'a> {
    /// Names it in the journal. The engine's own notes have keys that start with `write/`.
    pub key: &'a str,
    pub change: &'a Change,
    /// As it was reviewed.
    pub sql: Option<&'a str>,
    /// Looks for its effect, when the fate of an earlier attempt is not known otherwise.
    pub happened: &'a dyn Fn() -> Result<bool, Problem>,
    /// Runs right before each attempt, and can forbid it.
    pub precondition: &'a dyn Fn() -> Result<(), Problem>,
}
