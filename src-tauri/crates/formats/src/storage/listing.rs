use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::time::UNIX_EPOCH;

use lakeshift_core::text::number;
use serde::{Deserialize, Serialize};

use super::{Folder, RelPath};
use crate::limits::MAX_FILES;
use crate::{Error, Result};

/// Everything in a table's folder except Lakeshift's own work folder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub files: BTreeMap<RelPath, Entry>,
    pub folders: BTreeSet<RelPath>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub size: u64,
    pub modified_ms: u64,
}

impl Entry {
    pub(super) fn of(metadata: &std::fs::Metadata) -> Self {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self { size: metadata.len(), modified_ms: modified.map_or(0, |since| since.as_millis() as u64) }
    }
}

impl Listing {
    /// An object store has no folders of its own, so they are those that hold a file.
    pub(super) fn of_objects(folder: &Folder, objects: Vec<(String, Entry)>) -> Result<Self> {
        let mut listing = Self::default();
        for (path, entry) in objects {
            let path = RelPath::new(path)?;
            listing.folders.extend(path.ancestors());
            listing.files.insert(path, entry);
        }
        listing.check_size(folder).map(|()| listing)
    }

    pub(super) fn check_size(&self, folder: &Folder) -> Result<()> {
        if self.files.len() <= MAX_FILES {
            return Ok(());
        }
        let what = format!("{} holds more than {} files", folder.location(), number(MAX_FILES as u64));
        Err(Error::unsupported(what, "Compact or vacuum the table first."))
    }

    pub fn files_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a RelPath> {
        let start = format!("{folder}/");
        let from_start = self.files.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        from_start.map(|(path, _)| path).take_while(move |path| path.is_under(folder))
    }
}
