//! Where the tables of both sides lie, and where a new one may go.

use std::path::{Path, PathBuf};

use lakeshift_core::storage::{Mounts, canonical};
use lakeshift_core::upgrade::Securable;
use lakeshift_core::{FullName, Problem};
use lakeshift_formats::{Folder, RelPath};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::LocalCatalog;

/// No schema in Hive can have this name.
const MANAGED_FOLDER: &str = "managed-tables";
/// That folder, the catalog's and the schema's.
const MANAGED_PARENTS: usize = 3;
const MAX_NAME_CHARACTERS: usize = 64;

/// A table's folder. Journals hold it, so its fields are a file format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    /// As the catalog records it.
    pub location: String,
    pub made_parents: usize,
}

impl LocalCatalog {
    /// The tables of every catalog and workspace that lie on this machine, each with its folder.
    pub fn all_table_folders(&self) -> Result<Vec<(FullName, PathBuf)>, Problem> {
        self.in_every_file(Self::table_folders_in_file)
    }

    fn table_folders_in_file(&self) -> Result<Vec<(FullName, PathBuf)>, Problem> {
        let mounts = self.known_mounts()?;
        let sql =
            "SELECT catalog, schema, name, location FROM objects WHERE kind = 'table' AND location NOT NULL";
        let tables: Vec<(String, String, String, String)> = self.select(sql, [], |row| row.try_into())?;
        let located = tables.into_iter().filter_map(|(catalog, schema, name, location)| {
            Some((
                FullName::new(&catalog, &schema, &name),
                self.folder(&self.absolute(&location), &mounts).ok()?,
            ))
        });
        Ok(located.collect())
    }

    pub(super) fn known_mounts(&self) -> Result<Mounts, Problem> {
        Ok(Mounts::new(self.listed_mounts()?.iter().chain(&self.imported_mounts)))
    }

    pub(super) fn path_of(&self, location: &str) -> Result<PathBuf, Problem> {
        self.folder(&self.absolute(location), &self.known_mounts()?)
    }

    /// The way back from [`Self::absolute`].
    pub(super) fn portable(&self, url: &str) -> String {
        let url = canonical(url);
        let inside = url.strip_prefix(&self.absolute("")).and_then(|rest| rest.strip_prefix('/'));
        inside.filter(|path| !path.contains(":/")).unwrap_or(&url).into()
    }

    /// Without mounts, which Unity Catalog does not know.
    pub(super) fn resolved(&self, location: &str) -> Result<String, Problem> {
        let location = self.absolute(location);
        match self.known_mounts()?.locate(&location, true).url {
            Some(url) => Ok(url),
            None => self.path_of(&location).map(|path| url_of(&path)),
        }
    }

    /// A free folder, under the nearest managed location or else under the catalog's own.
    pub(super) fn managed_place(&self, table: &FullName) -> Result<Place, Problem> {
        let schema = self.get(Securable::Schema, &table.its_schema())?;
        let owner = if schema.object.location.is_some() {
            schema
        } else {
            self.get(Securable::Catalog, &table.its_catalog())?
        };
        let storage = owner
            .object
            .location
            .as_deref()
            .map_or(Ok(self.unity().root.clone()), |url| self.path_of(url))?;
        let [catalog, schema, name] =
            [&table.catalog, &table.schema, &table.name].map(|part| folder_name(part));
        let parent = storage.join(MANAGED_FOLDER).join(catalog).join(schema);
        // A renamed or replaced table may still lie under this name.
        let (mut path, mut number) = (parent.join(&name), 1);
        while path.symlink_metadata().is_ok() {
            number += 1;
            path = parent.join(format!("{name}-{number}"));
        }
        Ok(Place {
            location: self.portable(&url_of(&path)),
            made_parents: MANAGED_PARENTS + owner.own.made_folders,
        })
    }

    pub(super) fn external_place(&self, url: &str) -> Result<Place, Problem> {
        let path = self.path_of(url)?;
        Ok(Place {
            location: self.portable(&url_of(&path)),
            made_parents: absent_levels(&path).saturating_sub(1),
        })
    }

    /// The nearest folder above `path` that exists, and the way from there.
    pub(super) fn reach(&self, path: &Path) -> Result<(Folder, RelPath), Problem> {
        let above = path.ancestors().skip(1).find(|above| above.exists()).unwrap_or(path);
        let way = path.strip_prefix(above).unwrap_or(path).iter().map(|name| name.to_string_lossy());
        let way = RelPath::new(way.collect::<Vec<_>>().join("/"))?;
        Ok((Folder::open(above)?.observed_by(self.observer.clone()), way))
    }
}

/// How many folders it takes to make `path`.
pub fn absent_levels(path: &Path) -> usize {
    path.ancestors().take_while(|level| !level.exists()).count()
}

fn url_of(path: &Path) -> String {
    canonical(&lakeshift_core::storage::file_location(&path.to_string_lossy()))
}

/// A plain name stays. Any other gets a digest, so that two names never share a folder.
pub fn folder_name(name: &str) -> String {
    let safe =
        name.chars().take(MAX_NAME_CHARACTERS).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    let safe = String::from_iter(safe);
    // Readers pass over a folder that starts with an underscore, and Windows reserves names such as `con`.
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if safe == name
        && !name.starts_with('_')
        && !["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.to_ascii_lowercase().as_str())
    {
        return safe;
    }
    let digest = Uuid::new_v5(&Uuid::nil(), name.as_bytes()).as_u64_pair().1;
    format!("t{safe}-{digest:016x}")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_name_gets_one_visible_folder_of_its_own() {
        let long = "x".repeat(255);
        let names =
            ["a_b", "a-b", "a/b", "a\\b", "..", "_delta_log", "con", "größe", "gr__e", &long, &long[1..]];
        let folders = names.map(folder_name);
        assert_eq!(folders[0], "a_b");
        assert_eq!(HashSet::from(folders.clone()).len(), names.len());
        for folder in folders {
            assert!(
                folder.len() < 100 && !folder.starts_with('_') && !folder.contains(['/', '\\', '.']),
                "{folder}"
            );
        }
    }
}
