//! One row of the catalog, read and written.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use lakeshift_core::inventory::{HiveColumn, HiveObject, ObjectKind, Source};
use lakeshift_core::upgrade::{Column, Securable};
use lakeshift_core::{ErrorCode, FullName, Problem};
use lakeshift_formats::{Change, Error};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{CATALOG_FILE, LocalCatalog};

pub const THIS_ROW: &str = "catalog = ?1 AND schema = ?2 AND name = ?3 AND kind = ?4";

#[derive(Clone)]
pub struct Stored {
    pub kind: Securable,
    pub name: FullName,
    pub object: HiveObject,
    pub own: Own,
}

/// What a definition holds besides the object as a crawl sees it. Its fields are a file format.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Own {
    pub id: Option<String>,
    /// The attempt that created or last replaced it.
    pub written_by: Option<String>,
    pub synced_from: Option<FullName>,
    /// A table's state when it was created.
    pub first_state: Option<String>,
    pub column_comments: BTreeMap<String, String>,
    /// How many of the folders that lead to its location were made for it, and go with it once they are empty.
    pub made_folders: usize,
}

impl Stored {
    pub fn new(kind: Securable, name: &FullName, object: HiveObject) -> Self {
        let object_kind = match kind {
            Securable::Table => ObjectKind::Table,
            Securable::View => ObjectKind::View,
            Securable::Function => ObjectKind::Function,
            Securable::Location | Securable::Catalog | Securable::Schema => ObjectKind::Schema,
        };
        let object = HiveObject { kind: object_kind, source: name.source(), ..object };
        Self { kind, name: name.clone(), object, own: Own::default() }
    }

    /// One that an upgrade did not write is known by its name.
    pub fn id(&self) -> String {
        self.own.id.clone().unwrap_or_else(|| derived_id(self.kind, &self.name))
    }

    /// The values for [`THIS_ROW`].
    pub fn key(&self) -> [&str; 4] {
        [&self.name.catalog, &self.name.schema, &self.name.name, self.kind.word()]
    }

    /// What its grants are on.
    pub fn securable(&self) -> String {
        if self.kind == Securable::Catalog { "catalog".into() } else { self.object.id() }
    }

    pub fn columns(&self) -> Vec<Column> {
        let column = |HiveColumn { name, data_type }: &HiveColumn| Column {
            name: name.clone(),
            data_type: data_type.clone(),
            comment: self.own.column_comments.get(name).cloned(),
        };
        self.object.columns.iter().flatten().map(column).collect()
    }

    pub fn set_columns(&mut self, columns: Vec<Column>) {
        let comments =
            columns.iter().filter_map(|column| Some((column.name.clone(), column.comment.clone()?)));
        self.own.column_comments = comments.collect();
        let columns =
            columns.into_iter().map(|Column { name, data_type, .. }| HiveColumn { name, data_type });
        self.object.columns = Some(Vec::from_iter(columns)).filter(|columns| !columns.is_empty());
    }
}

pub fn derived_id(kind: Securable, name: &FullName) -> String {
    format!("{}:{}", kind.word(), name.sql())
}

impl LocalCatalog {
    /// Tables and views share their names, so either kind finds both.
    pub(super) fn find(&self, kind: Securable, name: &FullName) -> Result<Option<Stored>, Problem> {
        let Some(source) = self.source.as_ref().filter(|_| name.is_hive()) else {
            return self.side(&name.catalog).find_in_file(kind, name);
        };
        Ok(source.look(kind, name)?.map(|entry| Stored {
            own: Own { column_comments: entry.column_comments, ..Own::default() },
            ..Stored::new(Securable::of(entry.object.kind).unwrap_or(kind), name, entry.object)
        }))
    }

    fn find_in_file(&self, kind: Securable, name: &FullName) -> Result<Option<Stored>, Problem> {
        let kinds = if kind.is_relation() { vec![Securable::Table, Securable::View] } else { vec![kind] };
        for kind in kinds {
            let key = [&name.catalog, &name.schema, &name.name, kind.word()];
            let Some((_, object)) = self.objects(THIS_ROW, key)?.pop() else { continue };
            let definitions: Vec<String> =
                self.select(&format!("SELECT definition FROM objects WHERE {THIS_ROW}"), key, |row| {
                    row.get(0)
                })?;
            let own =
                definitions.first().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
            return Ok(Some(Stored { own, ..Stored::new(kind, name, object) }));
        }
        let is_implied = match kind {
            Securable::Catalog => self.has("catalogs WHERE name = ?1", [&name.catalog])?,
            Securable::Schema => {
                self.has("objects WHERE catalog = ?1 AND schema = ?2", [&name.catalog, &name.schema])?
            }
            Securable::Location => {
                self.has("external_locations WHERE name = ?1 COLLATE NOCASE", [&name.catalog])?
            }
            _ => false,
        };
        Ok(is_implied.then(|| Stored::new(kind, name, HiveObject::default())))
    }

    /// It must exist, and its definition must be sound.
    pub(super) fn get(&self, kind: Securable, name: &FullName) -> Result<Stored, Problem> {
        let message = || format!("The catalog has no {} {name}", kind.word());
        let absent = || Problem::new(ErrorCode::NotFound, message(), "Crawl again, and plan again.");
        let stored = self.find(kind, name)?.ok_or_else(absent)?;
        stored.object.error.clone().map_or(Ok(stored), Err)
    }

    /// `rows` is SQL of our own.
    pub(super) fn has(&self, rows: &str, values: impl rusqlite::Params) -> Result<bool, Problem> {
        Ok(!self.select(&format!("SELECT 1 FROM {rows} LIMIT 1"), values, |_| Ok(()))?.is_empty())
    }

    pub(super) fn execute(&self, sql: &str, values: impl rusqlite::Params) -> Result<(), Problem> {
        self.with(|db| db.execute(sql, values).map(drop))
    }

    pub(super) fn put(&self, stored: &Stored) -> Result<(), Problem> {
        let HiveObject { format, location, .. } = &stored.object;
        let rest =
            HiveObject { source: Source::default(), format: None, location: None, ..stored.object.clone() };
        let parts = [json!(rest), json!(stored.own)].into_iter();
        let definition: Json = parts.filter_map(|part| part.as_object().cloned()).flatten().collect();
        let [catalog, schema, name, kind] = stored.key();
        let location = location.as_deref().map(|location| self.portable(location));
        let values = params![catalog, schema, name, kind, format, location, definition.to_string()];
        self.execute("INSERT OR REPLACE INTO objects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)", values)
    }

    /// Leaves the rest of the definition as it is written. In a JSON patch, null removes a key.
    pub(super) fn patch(&self, stored: &Stored, patch: &Json) -> Result<(), Problem> {
        // A catalog or schema may have had no row so far.
        self.execute(
            "INSERT OR IGNORE INTO objects VALUES (?1, ?2, ?3, ?4, NULL, NULL, '{}')",
            stored.key(),
        )?;
        let [catalog, schema, name, kind] = stored.key();
        let update = format!("UPDATE objects SET definition = json_patch(definition, ?5) WHERE {THIS_ROW}");
        self.execute(&update, params![catalog, schema, name, kind, patch.to_string()])
    }

    /// All of `work` takes effect or none, and no other process writes meanwhile.
    pub(super) fn transaction(&self, work: impl FnOnce() -> Result<(), Problem>) -> Result<(), Problem> {
        self.announce("update")?;
        let _writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        self.execute("BEGIN IMMEDIATE", [])?;
        work().and_then(|()| self.execute("COMMIT", [])).inspect_err(|_| drop(self.execute("ROLLBACK", [])))
    }

    pub(super) fn announce(&self, action: &'static str) -> Result<(), Problem> {
        let path = self.root.join(CATALOG_FILE);
        let allowed =
            self.observer.as_ref().map_or(Ok(()), |observe| observe(Change { action, path: &path }));
        Ok(allowed.map_err(|source| Error::Io { action, path, source })?)
    }
}
