//! What a folder on the local file system needs beyond the standard library.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use walkdir::WalkDir;

use super::{Entry, Folder, Listing, WORK_FOLDER};
use crate::{Error, Result};

/// Refuses a folder that holds a link.
pub fn list(folder: &Folder) -> Result<Listing> {
    let root = folder.root();
    let mut listing = Listing::default();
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
            Error::unsupported(format!("The name of {} is not UTF-8", item.path().display()), "Rename it.")
        };
        let path = folder.relative(item.path()).ok_or_else(not_text)?;
        if metadata.is_dir() {
            listing.folders.insert(path);
        } else if metadata.is_file() {
            listing.files.insert(path, Entry::of(&metadata));
        } else {
            links.push(item.into_path());
        }
        listing.check_size(folder)?;
    }
    match links.iter().min() {
        Some(path) => Err(Error::Link { path: path.clone(), targets: link_targets(&links) }),
        None => Ok(listing),
    }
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
