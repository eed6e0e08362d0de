//! Makes and unmakes a cutover's moves.
//!
//! Each move has one end that no other move uses, and that end says whether it happened. So both
//! directions can be repeated from any point, with no journal of single files. In an object store a move
//! is a copy and a delete; one that stopped between them has the same bytes at both ends.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};

use lakeshift_core::{ErrorCode, Monitor, Problem, Progress, TableFormat};
use lakeshift_formats::{Cutover, Entry, Error, Folder, Listing, RelPath, Result, metadata_folder};

use crate::record::{Backup, Mark, Record};

pub struct Moves<'a> {
    record: &'a Record,
    folder: &'a Folder,
    cutover: &'a Cutover,
}

struct Move {
    from: RelPath,
    to: RelPath,
    phase: Phase,
}

/// In publishing, `from` is the end that only one move uses. Otherwise it is `to`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Parking,
    Relocating,
    Publishing,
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
        moves.reverse();
        self.in_turn(&moves, monitor, |step| self.unmake(step))?;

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
        let now = self.folder.list()?;
        let changed = match self.late_write(&now)?.or(self.rival_commit(&now)?) {
            Some(added) => Some(added),
            None => self
                .first_needed(&now, |path, found| found != self.cutover.original.files.get(path).copied())?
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

    /// Another writer's commit under the name that this run's is about to take.
    fn rival_commit(&self, now: &Listing) -> Result<Option<RelPath>> {
        let is_new = |path: &&RelPath| {
            now.files.contains_key(*path) && !self.cutover.original.files.contains_key(*path)
        };
        let taken = self.commit_point().filter(is_new);
        Ok(if taken.is_none() || self.is_committed()? { None } else { taken.cloned() })
    }

    fn commit_point(&self) -> Option<&'a RelPath> {
        self.cutover.published.iter().rev().find(|path| !path.is_version_pointer())
    }

    /// Whether readers and writers can see the new table.
    fn is_committed(&self) -> Result<bool> {
        let Some(path) = self.commit_point() else { return Ok(false) };
        let staged = self.record.staging.path_of(path)?;
        Ok(!self.folder.exists(&staged)? || self.folder.is_half_moved(&staged, path)?)
    }

    /// A new file under the name of one that was parked or moved, as when a Delta writer finds no log and begins one.
    fn reappeared_file(&self, now: &Listing) -> Result<Option<&'a RelPath>> {
        let published: HashSet<&RelPath> = self.cutover.published.iter().collect();
        let is_there = |path: &&RelPath| {
            now.files.contains_key(*path) && !published.contains(path) && !is_replaceable(path)
        };
        let backup = Backup::of(self.record)?;
        for path in self.cutover.parked().filter(is_there) {
            if backup.entry(path)?.is_some()
                && !self.folder.is_half_moved(path, &self.record.staging.parked_path_of(path)?)?
            {
                return Ok(Some(path));
            }
        }
        for (from, to) in self.cutover.relocated.iter().filter(|(from, _)| is_there(&from)) {
            if now.files.contains_key(to) && !self.folder.is_half_moved(from, to)? {
                return Ok(Some(from));
            }
        }
        Ok(None)
    }

    /// A file of the old table that is gone, or no longer has its size.
    pub fn lost_file(&self) -> Result<Option<&'a RelPath>> {
        let size = |entry: Option<&Entry>| entry.map(|entry| entry.size);
        let parked: HashSet<&RelPath> = self.cutover.parked().collect();
        self.first_needed(&self.folder.list()?, |path, found| {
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
            self.is_committed()?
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
    fn first_needed(
        &self,
        now: &Listing,
        test: impl Fn(&RelPath, Option<Entry>) -> bool,
    ) -> Result<Option<&'a RelPath>> {
        let backup = Backup::of(self.record)?;
        let relocated: HashMap<&RelPath, &RelPath> =
            self.cutover.relocated.iter().map(|(from, to)| (from, to)).collect();
        for path in &self.cutover.needed {
            let mut moved = match relocated.get(path) {
                Some(to) => now.files.get(*to).copied(),
                None => backup.entry(path)?,
            };
            // A copy has the time at which it was made.
            if let Some((copy, original)) = moved.as_mut().zip(self.cutover.original.files.get(path))
                && self.folder.is_remote()
            {
                copy.modified_ms = original.modified_ms;
            }
            if test(path, moved.or(now.files.get(path).copied())) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    fn make(&self, moves: &[Move], monitor: &dyn Monitor) -> Result<()> {
        let (folder, published): (_, HashSet<_>) = (self.folder, self.cutover.published.iter().collect());
        // A file that vanished is not passed over silently: verification or the source check misses it.
        self.in_turn(moves, monitor, |Move { from, to, phase }| {
            let is_successor = || {
                Ok::<_, Error>(
                    published.contains(from) && !folder.exists(&self.record.staging.path_of(from)?)?,
                )
            };
            match (folder.exists(from)?, folder.exists(to)?) {
                (false, _) => Ok(()),
                (true, true) if folder.is_half_moved(from, to)? && !is_successor()? => {
                    folder.remove_file(from)
                }
                (true, true) if *phase != Phase::Publishing => Ok(()),
                (true, _) => folder.rename(from, to),
            }
        })?;
        self.folder.sync_folders_of(moves.iter().flat_map(|step| [&step.from, &step.to]));
        Ok(())
    }

    fn unmake(&self, Move { from, to, phase }: &Move) -> Result<()> {
        let folder = self.folder;
        let is_original = || {
            let had_one = *phase == Phase::Publishing && self.cutover.original.files.contains_key(to);
            Ok::<_, Error>(had_one && !folder.exists(&self.record.staging.parked_path_of(to)?)?)
        };
        match (folder.exists(to)?, folder.exists(from)?) {
            (false, _) => Ok(()),
            (true, true) if folder.is_half_moved(from, to)? && !is_original()? => folder.remove_file(to),
            // A late writer's pointer or checksum at the old place is newer than the parked one.
            (true, true) if *phase == Phase::Publishing || is_replaceable(from) => Ok(()),
            (true, _) => folder.rename(to, from),
        }
    }

    /// Keeps the order of the phases and of the metadata. Among data files, or among manifests, it does not matter.
    fn in_turn(
        &self,
        moves: &[Move],
        monitor: &dyn Monitor,
        make: impl Fn(&Move) -> Result<()> + Sync,
    ) -> Result<()> {
        let (done, total) = (AtomicU64::new(0), moves.len() as u64);
        let is_data = |step: &Move| !step.from.is_metadata() && !step.to.is_metadata();
        let is_manifest = |step: &Move| step.from.is_manifest() || step.to.is_manifest();
        let go_together = |a: &Move, b: &Move| {
            a.phase == b.phase && ((is_data(a) && is_data(b)) || (is_manifest(a) && is_manifest(b)))
        };
        moves.chunk_by(go_together).try_for_each(|alike| {
            self.folder.change_each(alike, |step| {
                make(step).map(|()| {
                    monitor.progress(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total })
                })
            })
        })
    }

    fn publishing(&self) -> Result<Vec<Move>> {
        let mut moves = self.parking(&self.cutover.cleared)?;
        moves.extend(self.cutover.relocated.iter().cloned().map(|(from, to)| Move {
            from,
            to,
            phase: Phase::Relocating,
        }));
        for path in &self.cutover.published {
            moves.push(Move {
                from: self.record.staging.path_of(path)?,
                to: path.clone(),
                phase: Phase::Publishing,
            });
        }
        Ok(moves)
    }

    fn parking(&self, paths: &[RelPath]) -> Result<Vec<Move>> {
        let park = |path: &RelPath| {
            Ok(Move {
                from: path.clone(),
                to: self.record.staging.parked_path_of(path)?,
                phase: Phase::Parking,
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
        // Even an empty folder inside a partition hides that partition from hudi-rs.
        let is_to_hudi = self.cutover.expected.format == TableFormat::Hudi && !self.cutover.is_append;
        let is_in_partition =
            |path: &RelPath| path.as_str().split('/').next().is_some_and(|top| top.contains('='));
        folders.extend(
            self.cutover
                .original
                .folders
                .iter()
                .filter(|path| {
                    (is_to_hudi && is_in_partition(path)) || metadata.iter().any(|name| path.is_under(name))
                })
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
