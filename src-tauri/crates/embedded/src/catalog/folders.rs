//! Which folder on this machine a catalog's location stands for.

use std::path::{Path, PathBuf};

use lakeshift_core::inventory::{HIVE_CATALOG, Mount, Source};
use lakeshift_core::storage::{Mounts, canonical, dbfs_path, file_location, file_path, is_url};
use lakeshift_core::{ErrorCode, Problem};

use super::LocalCatalog;

const DBFS_FOLDER: &str = "dbfs";

impl LocalCatalog {
    /// The Hive side's tables that lie on this machine, each with its folder.
    pub fn table_folders(&self) -> Result<Vec<(Source, PathBuf)>, Problem> {
        let mounts = Mounts::new(self.listed_mounts()?.iter());
        let sql = "SELECT schema, name, location FROM objects WHERE catalog = ?1 AND kind = 'table' AND location NOT NULL";
        let tables: Vec<(String, String, String)> = self.select(sql, [HIVE_CATALOG], |row| row.try_into())?;
        let located = tables.into_iter().filter_map(|(schema, name, location)| {
            Some((Source { schema, name }, self.folder(&self.absolute(&location), &mounts).ok()?))
        });
        Ok(located.collect())
    }

    /// The nearest catalog whose folder holds a table's.
    pub(crate) fn around(table: &Path) -> Result<Option<Self>, Problem> {
        let on_this_machine = table.ancestors().filter(|_| !is_url(&table.to_string_lossy()));
        on_this_machine.filter_map(|root| Self::open(root).transpose()).next().transpose()
    }

    /// Relative locations let the folder be moved.
    pub(super) fn absolute(&self, location: &str) -> String {
        if location.contains(":/") || location.starts_with('/') {
            return location.into();
        }
        let url = |path: &Path| file_location(&path.to_string_lossy());
        match location.strip_prefix("file:") {
            _ if self.id().is_none() => canonical(&format!("{}/{location}", url(&self.root))),
            // It keeps Hadoop's spelling, with one slash, and any slash at its end.
            Some(path) => url(&self.beside(path)) + &path[path.trim_end_matches('/').len()..],
            None => canonical(&url(&self.beside(location))),
        }
    }

    pub(super) fn listed_mounts(&self) -> Result<Vec<Mount>, Problem> {
        self.select("SELECT name, source FROM mounts", [], |row| {
            Ok(Mount { name: row.get(0)?, source: self.absolute(&row.get::<_, String>(1)?) })
        })
    }

    pub(super) fn folder(&self, location: &str, mounts: &Mounts) -> Result<PathBuf, Problem> {
        let storage = mounts.locate(location, true);
        let local = storage.url.as_deref().and_then(file_path);
        let elsewhere =
            |cause: String| Err(Problem::new(ErrorCode::Unsupported, cause, "Move it to a local folder."));
        match (local, dbfs_path(location), &storage.unknown_mount) {
            (Some(path), ..) => Ok(path.into()),
            (_, _, Some(mount)) => elsewhere(format!("The catalog does not know where {mount} leads")),
            (_, Some(path), _) if storage.url.is_none() => Ok(self.root.join(format!("{DBFS_FOLDER}{path}"))),
            _ => elsewhere(format!("{location} is not on this machine")),
        }
    }
}
