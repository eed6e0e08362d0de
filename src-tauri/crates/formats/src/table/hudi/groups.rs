//! Replays a timeline's commits over the file groups, and counts what each changed.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{DateTime, NaiveDateTime, Utc};
use lakeshift_core::inspect::{FileRole, TableVersion};

use super::Timeline;
use super::names::{instant_in, is_base_file, is_log_file};
use super::timeline::Commit;
use crate::inspection::Tracked;
use crate::table::Table;
use crate::{RelPath, hive};

/// In [`Groups::released`], for a file that an archived commit replaced.
const ARCHIVED: i64 = -1;

#[derive(Clone)]
pub struct Groups<'a> {
    table: &'a Table,
    /// By folder and file id.
    pub all: BTreeMap<(String, String), Group>,
    /// By the position of the commit that replaced it.
    pub released: HashMap<String, i64>,
}

#[derive(Clone, Default)]
pub struct Group {
    pub base: Option<Tracked>,
    pub logs: Vec<Tracked>,
}

impl Group {
    pub fn files(&self) -> impl Iterator<Item = &Tracked> {
        self.base.iter().chain(&self.logs)
    }
}

impl<'a> Groups<'a> {
    /// As the archived commits left them, which only the files' names still tell.
    pub fn before(table: &'a Table, timeline: &Timeline) -> Self {
        let named: HashSet<&str> =
            timeline.commits.iter().flat_map(|commit| commit.contents.paths()).collect();
        let unnamed = table
            .listing
            .files
            .iter()
            .filter(|(path, _)| !path.is_under(".hoodie") && !named.contains(path.as_str()));
        let dated = unnamed.filter_map(|(path, entry)| {
            Some((instant_in(path.name())?, !is_base_file(path.name()), path, entry.size))
        });
        let mut archived: Vec<_> = dated.filter(|(instant, ..)| timeline.is_archived(instant)).collect();
        archived.sort();
        let mut groups = Self { table, all: BTreeMap::new(), released: HashMap::new() };
        for (_, _, path, bytes) in archived {
            groups.write(path.as_str(), bytes, None, ARCHIVED);
        }
        groups.recall_cleaned(timeline);
        groups
    }

    /// A group whose archived file has been cleaned shows only in the commit that replaced it.
    fn recall_cleaned(&mut self, timeline: &Timeline) {
        let mut known: HashSet<(String, String)> = self.all.keys().cloned().collect();
        for Commit { contents, .. } in &timeline.commits {
            let written = contents.written().filter_map(|written| {
                let (folder, name, file_id) = parts(written.path.as_deref()?);
                let follows = written.prev_commit.as_deref().filter(|instant| time_of(instant).is_some());
                Some((
                    folder,
                    file_id,
                    follows.filter(|instant| is_base_file(name) && timeline.is_archived(instant)),
                ))
            });
            let replaced = contents.replaced_groups().map(|(folder, file_id)| (folder, file_id, Some("*")));
            for (folder, file_id, follows) in written.chain(replaced) {
                if let (true, Some(instant)) = (known.insert((folder.into(), file_id.into())), follows) {
                    let path = format!("{folder}/{file_id}_*_{instant}.parquet");
                    self.write(path.trim_start_matches('/'), 0, None, ARCHIVED);
                }
            }
        }
    }

    pub fn apply(&mut self, position: usize, commit: &Commit) -> TableVersion {
        let (position, mut replaced) = (position as i64, Vec::new());
        for (folder, file_id) in commit.contents.replaced_groups() {
            let group = self.all.remove(&(folder.into(), file_id.into())).unwrap_or_default();
            replaced.push(self.release(group, position));
        }
        let (mut bases, mut logs, mut rows_added, mut rows_removed) = (0, 0, 0u64, 0u64);
        for (path, written) in
            commit.contents.written().filter_map(|written| Some((written.path.as_deref()?, written)))
        {
            let [rows, inserts, updates, deletes, bytes] = [
                written.num_writes,
                written.num_inserts,
                written.num_update_writes,
                written.num_deletes,
                written.file_size_in_bytes,
            ]
            .map(|figure| figure.and_then(|figure| u64::try_from(figure).ok()));
            let [inserts, updates, deletes] = [inserts, updates, deletes].map(Option::unwrap_or_default);
            let bytes = self.table.listing.files.get(path).map(|entry| entry.size).max(bytes).unwrap_or(0);
            if is_log_file(path.rsplit('/').next().unwrap_or(path)) {
                self.write(path, bytes, None, position);
                logs += 1;
                rows_added = rows_added.saturating_add(inserts).saturating_add(updates);
                rows_removed = rows_removed.saturating_add(deletes).saturating_add(updates);
            } else {
                let mut before = self.write(path, bytes, rows, position);
                // A merge says how many rows it read, even those of an archived file.
                if let Some(base) = before.base.as_mut().filter(|base| base.rows.is_none()) {
                    base.rows = rows.map(|rows| rows.saturating_add(deletes).saturating_sub(inserts));
                }
                replaced.push(before);
                (bases, rows_added) = (bases + 1, rows_added.saturating_add(rows.unwrap_or(0)));
            }
        }
        let live = || self.all.values().flat_map(Group::files);
        TableVersion {
            id: commit.instant.clone(),
            at: time_of(&commit.instant),
            operation: commit.contents.operation_type.as_deref().unwrap_or("commit").into(),
            files_added: Some(bases),
            files_removed: Some(replaced.iter().filter(|group| group.base.is_some()).count() as u64),
            rows_added: Some(rows_added),
            rows_removed: rows_of(replaced.iter().flat_map(Group::files))
                .map(|rows| rows.saturating_add(rows_removed)),
            change_files_added: Some(logs),
            files: Some(live().filter(|file| file.is_data()).count() as u64),
            rows: rows_of(live()),
            missing_files: Some(live().filter(|file| file.is_missing(self.table)).count() as u64),
            can_open: true,
            ..TableVersion::default()
        }
    }

    /// Returns what a base file replaces.
    fn write(&mut self, path: &str, bytes: u64, rows: Option<u64>, position: i64) -> Group {
        let (folder, name, file_id) = parts(path);
        let role = if is_log_file(name) { FileRole::Log } else { FileRole::Data };
        let place = RelPath::new(path).map_err(|_| path.to_owned());
        let file = Tracked { partition: hive::readable(folder), ..Tracked::new(place, role, bytes, rows) };
        let group = self.all.entry((folder.into(), file_id.into())).or_default();
        if role == FileRole::Log {
            // Where files can be appended to, several commits name one log.
            group.logs.retain(|log| log.path != path);
            group.logs.push(file);
            return Group::default();
        }
        let before = std::mem::replace(group, Group { base: Some(file), logs: Vec::new() });
        self.release(before, position)
    }

    fn release(&mut self, group: Group, position: i64) -> Group {
        self.released.extend(group.files().map(|file| (file.path.clone(), position)));
        group
    }
}

/// A file's folder, name and file id.
fn parts(path: &str) -> (&str, &str, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folder, name, name.trim_start_matches('.').split('_').next().unwrap_or_default())
}

/// Unknown if there is a log among them.
fn rows_of<'a>(mut files: impl Iterator<Item = &'a Tracked>) -> Option<u64> {
    files.try_fold(0, |sum: u64, file| sum.checked_add(file.rows?))
}

pub fn time_of(instant: &str) -> Option<DateTime<Utc>> {
    let time = NaiveDateTime::parse_from_str(&format!("{instant:0<17}"), "%Y%m%d%H%M%S%3f");
    Some(time.ok()?.and_utc())
}
