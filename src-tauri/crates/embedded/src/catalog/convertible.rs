//! The tables and views of both sides, as a conversion needs to know them.

use std::path::{Path, PathBuf};

use lakeshift_core::inventory::{HIVE_CATALOG, HiveColumn};
use lakeshift_core::upgrade::Securable;
use lakeshift_core::{ErrorCode, FullName, PartitionColumn, Problem};
use rusqlite::{Params, params};

use super::LocalCatalog;

const LOCATED: &str = "kind = 'table' AND location NOT NULL";

pub struct CatalogEntry {
    pub name: FullName,
    /// Its folder on this machine, or why it has none.
    pub folder: Result<PathBuf, Problem>,
    /// Such as `CSV`, if it is not a format that can be converted.
    other_format: Option<String>,
    /// The folder of its workspace, if it is in another's Hive metastore.
    pub(crate) other_workspace: Option<PathBuf>,
}

impl CatalogEntry {
    /// Without the catalog, in Hive.
    pub fn short_name(&self) -> String {
        if self.name.is_hive() { self.name.source().to_string() } else { self.name.to_string() }
    }

    /// A location may lead there through a link, or in another case where the file system ignores that.
    pub(crate) fn is_at(&self, folder: &Path) -> bool {
        let name = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
        self.folder.as_ref().is_ok_and(|own| {
            own == folder
                || (name(own) == name(folder) && same_file::is_same_file(own, folder).unwrap_or(false))
        })
    }

    /// Tells it from a table of the same name in another workspace.
    pub(crate) fn label(&self) -> String {
        label(&self.name, self.other_workspace.as_deref())
    }

    /// The refusal to convert it, if the catalog alone shows one.
    pub fn refusal(&self) -> Option<Problem> {
        let refuse = |format| {
            let message = format!("{} is stored as {format}", self.short_name());
            let next_step = "Only Delta, Iceberg, Hudi and Parquet tables can be converted. An upgrade by copy turns files into Delta.";
            Problem::new(ErrorCode::Unsupported, message, next_step)
        };
        self.other_format.as_ref().map(refuse).or(self.folder.clone().err())
    }
}

pub(super) fn label(name: &FullName, workspace: Option<&Path>) -> String {
    match workspace {
        Some(root) => format!("{name} of the workspace in {}", root.display()),
        None => name.to_string(),
    }
}

impl LocalCatalog {
    /// The table or view that `schema.table` names in Hive, or `catalog.schema.table` on either side.
    pub fn entry_named(&self, text: &str) -> Result<Option<CatalogEntry>, Problem> {
        let in_hive = || FullName::parse(&format!("{HIVE_CATALOG}.{text}"), "catalog.schema.table");
        let Ok(name) = FullName::parse(text, "catalog.schema.table").or_else(|_| in_hive()) else {
            return Ok(None);
        };
        let condition = "catalog = ?1 AND schema = ?2 AND name = ?3 AND kind IN ('table', 'view')";
        Ok(self.side(&name.catalog).entries(condition, [&name.catalog, &name.schema, &name.name])?.pop())
    }

    /// The tables that lie on this machine, Hive's first and other workspaces' last.
    pub fn local_entries(&self) -> Result<Vec<CatalogEntry>, Problem> {
        let mut entries = self.in_every_file(|file| {
            let mut entries = file.entries(LOCATED, [])?;
            entries
                .iter_mut()
                .for_each(|entry| entry.other_workspace = self.other_workspace(file, &entry.name));
            Ok(entries)
        })?;
        entries.retain(|entry| entry.folder.is_ok());
        let rank = |entry: &CatalogEntry| (entry.other_workspace.is_some(), !entry.name.is_hive());
        entries.sort_by(|a, b| (rank(a), &a.name).cmp(&(rank(b), &b.name)));
        Ok(entries)
    }

    /// Several tables have one folder after an upgrade in place.
    pub fn entries_at(&self, folder: &Path) -> Result<Vec<CatalogEntry>, Problem> {
        let mut entries = self.local_entries()?;
        entries.retain(|entry| entry.is_at(folder));
        Ok(entries)
    }

    /// The folder of `file`'s workspace, if the table is in a Hive metastore other than this one's.
    pub(super) fn other_workspace(&self, file: &Self, table: &FullName) -> Option<PathBuf> {
        (table.is_hive() && file.root != self.root).then(|| file.root.clone())
    }

    /// Has every table in a folder name a format: all of one file at once.
    pub(crate) fn set_format(&self, folder: &Path, format: &str) -> Result<(), Problem> {
        self.in_every_file(|file| file.set_format_in_file(folder, format).map(|()| vec![()])).map(drop)
    }

    fn set_format_in_file(&self, folder: &Path, format: &str) -> Result<(), Problem> {
        // A Hive table's files are plain Parquet, so an undo makes it a Hive table again.
        let update = "UPDATE objects SET format = iif(?4 = 'PARQUET' AND (definition ->> 'serde') NOT NULL, 'HIVE', ?4) \
                      WHERE catalog = ?1 AND schema = ?2 AND name = ?3 AND kind = 'table'";
        let mut entries = self.entries(LOCATED, [])?;
        entries.retain(|entry| entry.is_at(folder));
        let set = |CatalogEntry { name, .. }: &CatalogEntry| {
            self.execute(update, params![name.catalog, name.schema, name.name, format])
        };
        if entries.is_empty() { Ok(()) } else { self.transaction(|| entries.iter().try_for_each(set)) }
    }

    /// In the spelling of a conversion's options.
    pub(crate) fn declared_partitions(&self, table: &FullName) -> Result<Vec<PartitionColumn>, Problem> {
        let object = self.get(Securable::Table, table)?.object;
        let columns =
            object.columns.iter().flatten().filter(|column| object.partitioned_by.contains(&column.name));
        let option = |column: &HiveColumn| {
            let data_type = match column.data_type.as_str() {
                "tinyint" => "byte",
                "smallint" => "short",
                "bigint" => "long",
                text if text.starts_with("char") || text.starts_with("varchar") => "string",
                other => other,
            };
            PartitionColumn { name: column.name.clone(), data_type: data_type.into() }
        };
        Ok(columns.map(option).collect())
    }

    fn entries(&self, condition: &str, values: impl Params) -> Result<Vec<CatalogEntry>, Problem> {
        type Row = (String, String, String, String, Option<String>, Option<String>, Option<String>);
        let sql = format!(
            "SELECT catalog, schema, name, kind, format, location, \
                    iif(format = 'HIVE' AND json_valid(definition), definition ->> '$.serde.library', NULL) \
             FROM objects WHERE {condition}"
        );
        let mounts = self.known_mounts()?;
        let entry = |(catalog, schema, name, kind, format, location, serde): Row| {
            let name = FullName { catalog, schema, name };
            let refuse =
                |what, next_step| Problem::new(ErrorCode::Unsupported, format!("{name} {what}"), next_step);
            let folder = match location {
                _ if kind == "view" => Err(refuse("is a view", "Convert the tables that it reads.")),
                Some(location) => self.folder(&self.absolute(&location), &mounts),
                None => Err(refuse("has no files", "Convert the table where its rows are kept.")),
            };
            let other_format = match serde {
                Some(serde) => {
                    (!serde.ends_with(".ParquetHiveSerDe")).then(|| format!("a Hive table with {serde}"))
                }
                None => format.filter(|format| {
                    !["DELTA", "ICEBERG", "HUDI", "PARQUET", "HIVE"].contains(&format.as_str())
                }),
            };
            CatalogEntry { name, folder, other_format, other_workspace: None }
        };
        self.select(&sql, values, |row| row.try_into().map(entry))
    }
}
