//! The files of a Delta log, checked one by one so that damage is reported by name.

use std::io::BufRead;

use serde::de::IgnoredAny;

use crate::file::FooterReader;
use crate::table::Table;
use crate::{Error, RelPath, Result};

const LOG: &str = "_delta_log";

pub fn commit_path(version: i64) -> Result<RelPath> {
    RelPath::new(format!("{LOG}/{version:020}.json"))
}

/// Checks the commits that the current version is built from, and returns the newest log file.
pub fn check_commits(table: &Table) -> Result<RelPath> {
    let (commits, newest) = commits(table)?;
    check_each(table, &commits).map(|()| newest)
}

/// The commits that the current version is built from, and the newest log file.
pub(super) fn commits(table: &Table) -> Result<(Vec<&RelPath>, RelPath)> {
    let files: Vec<(u64, &str, &RelPath)> = table.listing.files_under(LOG).filter_map(versioned).collect();
    let checkpoint = files
        .iter()
        .filter(|(_, kind, _)| kind.starts_with("checkpoint."))
        .map(|(version, ..)| *version)
        .max();
    let first = checkpoint.map_or(0, |version| version.saturating_add(1));
    let commits: Vec<_> =
        files.iter().filter(|(version, kind, _)| *kind == "json" && *version >= first).collect();
    if let Some((version, _)) =
        (first..=u64::MAX).zip(&commits).find(|(expected, (version, ..))| version != expected)
    {
        return Err(Error::Missing { path: table.folder.root().join(format!("{LOG}/{version:020}.json")) });
    }
    let newest = files.iter().max_by_key(|(version, kind, _)| (*version, *kind == "json"));
    let no_commit =
        || Error::NotATable { path: table.folder.root().into(), reason: "has a Delta log without commits" };
    let newest = newest.map(|(.., path)| RelPath::clone(path)).ok_or_else(no_commit)?;
    Ok((commits.into_iter().map(|(.., path)| *path).collect(), newest))
}

/// Of the whole log, in bytes.
pub(super) fn size(table: &Table) -> u64 {
    let sizes = table.listing.files_under(LOG).filter_map(|path| table.listing.files.get(path));
    sizes.fold(0, |total, entry| total.saturating_add(entry.size))
}

/// The kernel would read an empty commit as one that changes nothing.
pub(super) fn check_each(table: &Table, commits: &[&RelPath]) -> Result<()> {
    table.folder.read_each(commits, |path| check_json(table, path)).map(drop)
}

/// Explains a kernel error by the log file that cannot be parsed, if there is one.
pub fn explain(table: &Table, cause: String) -> Error {
    let footers = FooterReader::new(&table.folder);
    let files: Vec<&RelPath> = table.listing.files_under(LOG).filter(|path| !path.is_litter()).collect();
    let damage = files.into_iter().rev().find_map(|path| match path.name().rsplit_once('.') {
        Some((_, "json")) => check_json(table, path).err(),
        Some((_, "parquet")) => footers.read(path).err(),
        _ => None,
    });
    damage.unwrap_or_else(|| Error::Corrupt { path: table.folder.root().join(LOG), cause })
}

pub(super) fn versioned(path: &RelPath) -> Option<(u64, &str, &RelPath)> {
    let (version, kind) = path.as_str().strip_prefix("_delta_log/")?.split_once('.')?;
    (version.len() == 20 && !path.is_litter()).then_some((version.parse().ok()?, kind, path))
}

fn check_json(table: &Table, path: &RelPath) -> Result<()> {
    // A commit can be hundreds of megabytes, and is nearly always sound, with an action on each line.
    let mut lines = table.folder.stream(path)?.split(b'\n').peekable();
    let is_action = |line: Vec<u8>| serde_json::from_slice::<IgnoredAny>(&line).is_ok();
    if lines.peek().is_some() && lines.all(|line| line.is_ok_and(is_action)) {
        return Ok(());
    }
    let bytes = table.folder.read(path)?;
    if bytes.trim_ascii().is_empty() {
        return Err(table.folder.corrupt(path, "it is empty"));
    }
    let mut actions = serde_json::Deserializer::from_slice(&bytes).into_iter::<IgnoredAny>();
    match actions.find_map(Result::err) {
        Some(error) if error.is_eof() => {
            Err(table.folder.corrupt(path, format!("it is truncated at line {}", error.line())))
        }
        Some(error) => Err(table.folder.corrupt(path, format!("it is not JSON ({error})"))),
        None => Ok(()),
    }
}
