//! What a folder on the local file system needs beyond the standard library.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use rayon::prelude::*;

use super::{Entry, Folder, Listing, RelPath, Stamp, WORK_FOLDER};
use crate::{Error, Result};

struct Walk<'a> {
    table: &'a Folder,
    start: SystemTime,
    /// The files found so far, and the most that there may be.
    counted: AtomicUsize,
    most: usize,
}

/// What some folders hold directly.
#[derive(Default)]
struct Found {
    files: Vec<(RelPath, Entry)>,
    folders: Vec<RelPath>,
    links: Vec<PathBuf>,
}

/// Refuses a folder that holds a link. The folders of each depth are read side by side.
pub fn list(folder: &Folder, most: usize) -> Result<Listing> {
    let walk = Walk { table: folder, start: SystemTime::now(), counted: AtomicUsize::new(0), most };
    let mut all = read_folder(&walk, None)?;
    let mut read = 0;
    while read < all.folders.len() {
        // Not on the pool for files, where a listing would wait for another table's rewrite.
        let level = all.folders[read..].par_iter().map(|inner| read_folder(&walk, Some(inner)));
        let level: Vec<Found> = level.collect::<Result<_>>()?;
        read = all.folders.len();
        for Found { files, folders, links } in level {
            all.files.extend(files);
            all.folders.extend(folders);
            all.links.extend(links);
        }
    }
    match all.links.iter().min() {
        Some(path) => Err(Error::Link { path: path.clone(), targets: link_targets(&all.links) }),
        None => {
            Ok(Listing { files: all.files.into_iter().collect(), folders: all.folders.into_iter().collect() })
        }
    }
}

fn read_folder(walk: &Walk, inner: Option<&RelPath>) -> Result<Found> {
    let Walk { table, start, ref counted, most } = *walk;
    let place = inner.map_or(table.root().into(), |inner| table.resolve(inner));
    let prefix = inner.map_or(String::new(), |inner| format!("{inner}/"));
    let unlisted = |source| Error::Io { action: "list", path: place.clone(), source };
    let mut found = Found::default();
    // A writer's temporary files and folders can vanish while the table is read.
    let items = match fs::read_dir(&place) {
        Err(error) if inner.is_some() && error.kind() == ErrorKind::NotFound => return Ok(found),
        items => items.map_err(unlisted)?,
    };
    for item in items {
        let (metadata, item) = match item.and_then(|item| Ok((item.metadata()?, item))) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            item => item.map_err(unlisted)?,
        };
        let not_text = || {
            Error::unsupported(format!("The name of {} is not UTF-8", item.path().display()), "Rename it.")
        };
        let path = RelPath::new([&prefix, item.file_name().to_str().ok_or_else(not_text)?].concat())?;
        if metadata.is_dir() {
            found.folders.extend((path.as_str() != WORK_FOLDER).then_some(path));
        } else if metadata.is_file() {
            found
                .files
                .push((path, Entry { stamp: Stamp::of_file(&metadata, start), ..Entry::of(&metadata) }));
            Listing::check_size(table, counted.fetch_add(1, Ordering::Relaxed) + 1, most)?;
        } else {
            found.links.push(item.path());
        }
    }
    found.files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    found.folders.sort_unstable();
    Ok(found)
}

/// The names of the folders and of the files directly in a folder. Links are neither.
pub fn children(folder: &Path) -> io::Result<(Vec<String>, Vec<String>)> {
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    for item in fs::read_dir(folder)? {
        let item = item?;
        let name = item.file_name().to_string_lossy().into_owned();
        match item.file_type() {
            Ok(kind) if kind.is_dir() => folders.push(name),
            Ok(kind) if kind.is_file() => files.push(name),
            _ => {}
        }
    }
    Ok((folders, files))
}

/// The file's size, and what it holds of the range that `choose` picks for that size.
pub fn read_part(path: &Path, choose: impl FnOnce(u64) -> Range<u64>) -> io::Result<(u64, Vec<u8>)> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let range = choose(size);
    let mut bytes = vec![0; range.end.min(size).saturating_sub(range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok((size, bytes))
}

pub fn create_parents(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub fn rename_if_absent(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            // Network shares often lack the flag.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            other => return Ok(other?),
        }
    }
    if to.try_exists()? { Err(ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}

fn link_targets(links: &[PathBuf]) -> Vec<String> {
    let folder_of = |link: &PathBuf| {
        let target = dunce::canonicalize(link).ok()?;
        let folder = if target.is_dir() { &target } else { target.parent()? };
        Some(folder.to_str()?.to_owned())
    };
    links.iter().filter_map(folder_of).collect::<BTreeSet<_>>().into_iter().collect()
}
