//! Makes and unmakes a cutover's moves.
//!
//! Each move has one end that no other move uses, and that end says whether it happened. So both
//! directions can be repeated from any point, with no journal of single files.

use std::collections::{BTreeSet, HashMap, HashSet};

use lakeshift_core::{ErrorCode, Monitor, Problem, Progress, TableFormat};
use lakeshift_formats::{Cutover, Entry, Folder, Listing, RelPath, Result, metadata_folder};

use crate::record::{Mark, Record};

pub struct Moves<'a> {
    record: &'a Record,
    folder: &'a Folder,
    cutover: &'a Cutover,
}

struct Move {
    from: RelPath,
    to: RelPath,
    /// Whether `from`, rather than `to`, is the end that only this move uses.
    is_from_staging: bool,
}

impl<'a> Moves<'a> {
    pub fn new(record: &'a Record, cutover: &'a Cutover) -> Self {
        Self { record, folder: &record.folder, cutover }
    }

    pub fn publish(&self, monitor: &dyn Monitor) -> Result<()> {
        self.make(&self.publishing()?, monitor)?;
        self.remove_empty(self.vacated_folders(self.cutover.cleared.iter().chain(self.relocated_from())))
    }

    pub fn retire(&self, monitor: &dyn Monitor) -> Result<()> {
        self.make(&self.parking(&self.cutover.retired)?, monitor)?;
        self.remove_empty(self.vacated_folders(self.cutover.retired.iter()))
    }

    /// Puts every file and folder back, leaving the new table's files in staging.
    pub fn restore(&self, monitor: &dyn Monitor) -> Result<()> {
        self.record.clear_marks()?;
        let mut moves = self.publishing()?;
        moves.extend(self.parking(&self.cutover.retired)?);
        for (index, Move { from, to, is_from_staging }) in moves.iter().rev().enumerate() {
            // A late writer's pointer or checksum at the old place is newer than the parked one.
            let is_superseded = || {
                Ok::<_, lakeshift_formats::Error>(
                    self.folder.exists(from)? && (*is_from_staging || is_replaceable(from)),
                )
            };
            if self.folder.exists(to)? && !is_superseded()? {
                self.folder.rename(to, from)?;
            }
            monitor.progress(Progress { done: index as u64 + 1, total: moves.len() as u64 });
        }

        let original = &self.cutover.original;
        let now = self.folder.list()?;
        let new_metadata = metadata_folder(self.cutover.expected.format);
        for litter in now
            .files_under(new_metadata)
            .filter(|path| path.is_litter() && !original.files.contains_key(*path))
        {
            self.folder.remove_file(litter)?;
        }
        let filled = self.cutover.published.iter().chain(self.cutover.relocated.iter().map(|(_, to)| to));
        let created = filled
            .flat_map(RelPath::ancestors)
            .chain(now.folders.iter().filter(|path| path.is_under(new_metadata)).cloned());
        self.remove_empty(created.filter(|path| !original.folders.contains(path)).collect())?;
        for vacated in
            self.vacated_folders(self.cutover.parked().chain(self.relocated_from())).difference(&now.folders)
        {
            self.folder.create_folder(vacated)?;
        }
        self.folder.sync_folders_of(moves.iter().flat_map(|step| [&step.from, &step.to]));
        Ok(())
    }

    /// Fails if a writer of the old format added, changed or removed a file since it was read.
    pub fn check_source(&self) -> Result<(), Problem> {
        let changed = match self.late_write(&self.folder.list()?)? {
            Some(added) => Some(added),
            None => self
                .first_needed(|path, found| found != self.cutover.original.files.get(path).copied())?
                .cloned(),
        };
        changed.map_or(Ok(()), |path| {
            let message = format!(
                "Another writer changed {} during the conversion",
                self.folder.resolve(&path).display()
            );
            Err(Problem::new(
                ErrorCode::LateWrite,
                message,
                "Its write was kept. Stop that writer, and convert again.",
            ))
        })
    }

    /// A file that a writer of the old format has added.
    pub fn late_write(&self, now: &Listing) -> Result<Option<RelPath>> {
        let reappeared = self.reappeared_file(now)?.filter(|_| !self.cutover.is_uniform);
        Ok(self.cutover.write_to_source(now).or(reappeared).cloned())
    }

    /// A new file under a parked one's name, as when a Delta writer finds no log and begins one.
    fn reappeared_file(&self, now: &Listing) -> Result<Option<&'a RelPath>> {
        let published: HashSet<&RelPath> = self.cutover.published.iter().collect();
        let is_there = |path: &&RelPath| {
            now.files.contains_key(*path) && !published.contains(path) && !is_replaceable(path)
        };
        for path in self.cutover.parked().filter(is_there) {
            if self.folder.exists(&self.record.staging.parked_path_of(path)?)? {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// A file of the old table that is gone, or no longer has its size.
    pub fn lost_file(&self) -> Result<Option<&'a RelPath>> {
        let size = |entry: Option<&Entry>| entry.map(|entry| entry.size);
        let parked: HashSet<&RelPath> = self.cutover.parked().collect();
        self.first_needed(|path, found| {
            // No metadata records the sizes of a plain Parquet table's files.
            let is_kept_plain = self.cutover.source_format == TableFormat::Parquet && !parked.contains(path);
            let may_differ = is_replaceable(path) || (is_kept_plain && found.is_some());
            !may_differ && size(found.as_ref()) != size(self.cutover.original.files.get(path))
        })
    }

    /// A file that shows a write which [`Self::restore`] would discard or overwrite.
    pub fn later_write(&self) -> Result<Option<RelPath>> {
        let (cutover, now) = (self.cutover, self.folder.list()?);
        let published: HashSet<&RelPath> = cutover.published.iter().collect();
        let is_plain = cutover.expected.format == TableFormat::Parquet;
        let is_finished = self.record.has(Mark::Finished)?;
        let was_writable = if is_plain {
            // Before then, a new data file is a late writer's of the old format, whose table is about to return.
            is_finished || (self.record.has(Mark::Verified)? && cutover.write_to_source(&now).is_none())
        } else {
            let commit_point = cutover.published.iter().rev().find(|path| !path.is_version_pointer());
            !commit_point.map_or(Ok(true), |path| self.folder.exists(&self.record.staging.path_of(path)?))?
        };
        let mut found = cutover.write_to_target(&now).filter(|_| was_writable);
        found = found.or(cutover.replaced_metadata(self.folder, &self.record.staging)?);
        if is_finished && !cutover.is_uniform && found.is_none() {
            // A plain Parquet table is whole again whatever its kept files now hold.
            let matters =
                |path: &RelPath| cutover.source_format != TableFormat::Parquet || published.contains(path);
            found = cutover.expected.overwritten_file(self.folder, matters)?;
            found =
                found.or(cutover.expected.paths().find(|path| is_plain && !now.files.contains_key(*path)));
        }
        Ok(found.or(self.reappeared_file(&now)?).cloned())
    }

    /// The first file of the old table for which `test` holds, given that file as it is now, wherever it is.
    fn first_needed(&self, test: impl Fn(&RelPath, Option<Entry>) -> bool) -> Result<Option<&'a RelPath>> {
        let parked: HashSet<&RelPath> = self.cutover.parked().collect();
        let relocated: HashMap<&RelPath, &RelPath> =
            self.cutover.relocated.iter().map(|(from, to)| (from, to)).collect();
        for path in &self.cutover.needed {
            let moved = match relocated.get(path) {
                Some(to) => self.folder.entry(to)?,
                None if parked.contains(path) => {
                    self.folder.entry(&self.record.staging.parked_path_of(path)?)?
                }
                None => None,
            };
            if test(path, if moved.is_some() { moved } else { self.folder.entry(path)? }) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    fn make(&self, moves: &[Move], monitor: &dyn Monitor) -> Result<()> {
        for (index, Move { from, to, is_from_staging }) in moves.iter().enumerate() {
            // A file that vanished is not passed over silently: verification or the source check misses it.
            if self.folder.exists(from)? && (*is_from_staging || !self.folder.exists(to)?) {
                self.folder.rename(from, to)?;
            }
            monitor.progress(Progress { done: index as u64 + 1, total: moves.len() as u64 });
        }
        self.folder.sync_folders_of(moves.iter().flat_map(|step| [&step.from, &step.to]));
        Ok(())
    }

    fn publishing(&self) -> Result<Vec<Move>> {
        let mut moves = self.parking(&self.cutover.cleared)?;
        moves.extend(self.cutover.relocated.iter().cloned().map(|(from, to)| Move {
            from,
            to,
            is_from_staging: false,
        }));
        for path in &self.cutover.published {
            moves.push(Move {
                from: self.record.staging.path_of(path)?,
                to: path.clone(),
                is_from_staging: true,
            });
        }
        Ok(moves)
    }

    fn parking(&self, paths: &[RelPath]) -> Result<Vec<Move>> {
        let park = |path: &RelPath| {
            Ok(Move {
                from: path.clone(),
                to: self.record.staging.parked_path_of(path)?,
                is_from_staging: false,
            })
        };
        paths.iter().map(park).collect()
    }

    fn relocated_from(&self) -> impl Iterator<Item = &'a RelPath> {
        self.cutover.relocated.iter().map(|(from, _)| from)
    }

    /// The folders that these files leave, with any empty ones in a metadata folder among them.
    fn vacated_folders<'p>(&self, files: impl Iterator<Item = &'p RelPath>) -> BTreeSet<RelPath> {
        let mut folders: BTreeSet<RelPath> = files.flat_map(RelPath::ancestors).collect();
        // An empty `_delta_log` is enough to make Spark treat a folder as Delta.
        let metadata: Vec<&str> = TableFormat::ALL
            .map(metadata_folder)
            .into_iter()
            .filter(|name| folders.contains(*name))
            .collect();
        folders.extend(
            self.cutover
                .original
                .folders
                .iter()
                .filter(|path| metadata.iter().any(|name| path.is_under(name)))
                .cloned(),
        );
        folders
    }

    fn remove_empty(&self, folders: BTreeSet<RelPath>) -> Result<()> {
        folders.iter().rev().try_for_each(|path| self.folder.remove_folder_if_empty(path))
    }
}

fn is_replaceable(path: &RelPath) -> bool {
    path.is_version_pointer() || path.is_litter()
}
