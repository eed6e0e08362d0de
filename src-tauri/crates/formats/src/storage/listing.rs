use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::time::UNIX_EPOCH;

use lakeshift_core::text::number;
use serde::{Deserialize, Serialize};

use super::{Folder, RelPath, Stamp};
use crate::{Error, Result};

/// Everything in a table's folder except Lakeshift's own work folder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub files: BTreeMap<RelPath, Entry>,
    pub folders: BTreeSet<RelPath>,
}

#[derive(Debug, Clone, Copy, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub size: u64,
    pub modified_ms: u64,
    #[serde(skip)]
    pub(super) stamp: Option<Stamp>,
}

/// An entry equals its stored self, which has no stamp.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.modified_ms) == (other.size, other.modified_ms)
    }
}

impl Entry {
    pub(super) fn of(metadata: &std::fs::Metadata) -> Self {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let modified_ms = modified.map_or(0, |since| since.as_millis() as u64);
        Self { size: metadata.len(), modified_ms, stamp: None }
    }
}

impl Listing {
    /// An object store has no folders of its own, so they are those that hold a file.
    pub(super) fn of_objects(objects: Vec<(String, Entry)>) -> Result<Self> {
        let mut listing = Self::default();
        for (path, entry) in objects {
            let path = RelPath::new(path)?;
            listing.folders.extend(path.ancestors());
            listing.files.insert(path, entry);
        }
        Ok(listing)
    }

    pub(super) fn check_size(folder: &Folder, files: usize, most: usize) -> Result<()> {
        if files <= most {
            return Ok(());
        }
        let what = format!("{} holds more than {} files", folder.location(), number(most as u64));
        Err(Error::unsupported(what, "Compact or vacuum the table first."))
    }

    pub(crate) fn stamp(&self, path: &RelPath) -> Option<Stamp> {
        self.files.get(path)?.stamp
    }

    /// Whether the stamps prove that a later listing shows the same files, with the same bytes.
    pub(crate) fn is_surely(&self, later: &Self) -> bool {
        let is_same = |((path, entry), (other, now)): ((_, &Entry), (_, &Entry))| {
            path == other && entry.stamp.is_some() && entry.stamp == now.stamp
        };
        (self.files.len(), &self.folders) == (later.files.len(), &later.folders)
            && self.files.iter().zip(&later.files).all(is_same)
    }

    pub fn files_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a RelPath> {
        let start = format!("{folder}/");
        let from_start = self.files.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        from_start.map(|(path, _)| path).take_while(move |path| path.is_under(folder))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use object_store::memory::InMemory;

    use super::*;
    use crate::{Bucket, StoreUrl};

    fn in_a_bucket() -> Folder {
        Folder::in_bucket(
            Bucket::over(Arc::new(InMemory::new())),
            StoreUrl::parse("s3://lake/orders").unwrap(),
        )
    }

    fn write(folder: &Folder, path: &str, text: &str) {
        folder.write(&RelPath::new(path).unwrap(), text.as_bytes()).unwrap();
    }

    #[test]
    fn one_file_past_the_limit_is_refused_and_the_work_folder_does_not_count() {
        let disk = tempfile::tempdir().unwrap();
        for folder in [Folder::open(disk.path()).unwrap(), in_a_bucket()] {
            ["a", "x=1/b", "x=2/y=1/c", ".lakeshift/run/d"].iter().for_each(|path| write(&folder, path, "."));

            assert_eq!(folder.list_at_most(3).unwrap().files.len(), 3);
            let refusal = folder.list_at_most(2).unwrap_err().to_string();
            assert!(refusal.contains("holds more than 2 files"), "{refusal}");
        }
    }

    #[test]
    fn a_listing_is_surely_the_same_only_while_nothing_is_written() {
        let folder = in_a_bucket();
        write(&folder, "x=1/a", "one");
        let first = folder.list().unwrap();
        assert!(first.is_surely(&folder.list().unwrap()));

        write(&folder, "x=1/a", "two");
        let second = folder.list().unwrap();
        assert!(!first.is_surely(&second));

        write(&folder, "x=1/b", "two");
        assert!(!second.is_surely(&folder.list().unwrap()));

        let stored: Listing = serde_json::from_value(serde_json::json!(second)).unwrap();
        assert!(stored == second && !stored.is_surely(&stored));
    }
}
