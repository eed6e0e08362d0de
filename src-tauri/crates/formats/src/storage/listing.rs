use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::time::UNIX_EPOCH;

use lakeshift_core::text::number;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Folder, RelPath, WORK_FOLDER};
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
    pub(super) fn of(folder: &Folder) -> Result<Self> {
        let root = folder.root();
        let mut listing = Self::default();
        let mut links = Vec::new();
        let is_work_folder = |item: &walkdir::DirEntry| {
            item.depth() == 1 && item.file_name() == WORK_FOLDER && item.file_type().is_dir()
        };
        for item in WalkDir::new(root).min_depth(1).into_iter().filter_entry(|item| !is_work_folder(item)) {
            let (metadata, item) = match item.and_then(|item| Ok((item.metadata()?, item))) {
                Ok(found) => found,
                // A writer's temporary file can vanish while the folder is read.
                Err(error) if error.depth() > 0 && is_not_found(&error) => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let source =
                        error.into_io_error().unwrap_or_else(|| std::io::Error::other("it holds a loop"));
                    return Err(Error::Io { action: "list", path, source });
                }
            };
            let not_text = || {
                Error::unsupported(
                    format!("The name of {} is not UTF-8", item.path().display()),
                    "Rename it.",
                )
            };
            let path = folder.relative(item.path()).ok_or_else(not_text)?;
            if metadata.is_dir() {
                listing.folders.insert(path);
            } else if metadata.is_file() {
                listing.files.insert(path, Entry::of(&metadata));
            } else {
                links.push(item.into_path());
            }
            if listing.files.len() > MAX_FILES {
                let what = format!("{} holds more than {} files", root.display(), number(MAX_FILES as u64));
                return Err(Error::unsupported(what, "Compact or vacuum the table first."));
            }
        }
        match links.iter().min() {
            Some(path) => Err(Error::Link { path: path.clone(), targets: link_targets(&links) }),
            None => Ok(listing),
        }
    }

    pub fn files_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a RelPath> {
        let start = format!("{folder}/");
        let from_start = self.files.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        from_start.map(|(path, _)| path).take_while(move |path| path.is_under(folder))
    }
}

fn is_not_found(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|error| error.kind() == std::io::ErrorKind::NotFound)
}

fn link_targets(links: &[std::path::PathBuf]) -> Vec<String> {
    let folder_of = |link: &std::path::PathBuf| {
        let target = dunce::canonicalize(link).ok()?;
        let folder = if target.is_dir() { &target } else { target.parent()? };
        Some(folder.to_str()?.to_owned())
    };
    links.iter().filter_map(folder_of).collect::<BTreeSet<_>>().into_iter().collect()
}
