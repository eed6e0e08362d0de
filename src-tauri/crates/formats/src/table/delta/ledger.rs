//! A Delta table's versions, as far back as its log still goes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::Utc;
use lakeshift_core::TableFormat;
use lakeshift_core::inspect::{MAX_VERSIONS, Retention, TableVersion, TrackingLayer, TrackingNode};
use lakeshift_core::text::{count, number};

use super::actions;
use super::log::versioned;
use super::replay::Replay;
use crate::inspection::{Drawing, Ledger, UNREADABLE, Version};
use crate::table::Table;
use crate::{Error, RelPath, Result};

/// How many commits are in memory at a time.
const COMMITS_AT_ONCE: usize = 128;

struct Log<'a> {
    table: &'a Table,
    commits: BTreeMap<u64, &'a RelPath>,
    /// The complete ones, each with its parts.
    checkpoints: BTreeMap<u64, Vec<&'a RelPath>>,
}

pub fn ledger(table: &Table, wanted: Option<&str>) -> Result<Ledger> {
    let mut log = Log::of(table);
    match (read(&log, wanted), log.checkpoint_for(u64::MAX)) {
        // Readers start from the newest checkpoint, so they never meet what is damaged before it.
        (Err(damage @ Error::Corrupt { .. }), Some(checkpoint)) => {
            log.commits.retain(|version, _| *version > checkpoint);
            log.checkpoints.retain(|version, _| *version == checkpoint);
            let Ok(ledger) = read(&log, wanted) else { return Err(damage) };
            let note = format!(
                "The history up to version {checkpoint} is not listed. {}.",
                damage.to_string().trim_end_matches('.')
            );
            Ok(Ledger { timeline_note: Some(note), names_too_few: Some(UNREADABLE), ..ledger })
        }
        (ledger, _) => ledger,
    }
}

fn read(log: &Log, wanted: Option<&str>) -> Result<Ledger> {
    let table = log.table;
    let no_commit =
        || Error::NotATable { path: table.folder.root().into(), reason: "has a Delta log without commits" };
    let newest = *log.commits.keys().chain(log.checkpoints.keys()).max().ok_or_else(no_commit)?;
    let first = log.unbroken_from(newest).max(newest.saturating_sub(MAX_VERSIONS as u64 - 1));
    let (mut ledger, mut replay) = (Ledger::default(), Replay::new(table));

    let start = match first.checked_sub(1).map(|before| log.replay_to(before)).transpose()? {
        None => 0,
        Some(Some(before)) => {
            replay = before;
            first
        }
        // What came before the oldest checkpoint can be listed, but not rebuilt.
        Some(None) => {
            let lost = || Error::Missing {
                path: table.folder.root().join(format!("_delta_log/{:020}.json", first - 1)),
            };
            let checkpoint = *log.checkpoints.range(first..).next().ok_or_else(lost)?.0;
            let listed = log.apply(&mut replay, first..=checkpoint)?.into_iter();
            let unknown = |version| TableVersion {
                files: None,
                rows: None,
                missing_files: None,
                can_open: false,
                ..version
            };
            ledger.timeline.extend(listed.map(unknown));
            let named = std::mem::replace(&mut replay, Replay::new(table)).released;
            let totals = log.load(&mut replay, checkpoint)?;
            replay.released.extend(named);
            if let Some(last) = ledger.timeline.last_mut() {
                (last.files, last.rows, last.missing_files, last.can_open) =
                    (totals.files, totals.rows, totals.missing_files, true);
            }
            checkpoint + 1
        }
    };
    ledger.timeline.extend(log.apply(&mut replay, start..=newest)?);
    if ledger.timeline.is_empty() {
        let totals = log.load(&mut Replay::new(table), newest)?;
        let TableVersion { id, at, files, rows, missing_files, .. } = totals;
        let operation = "commit".into();
        ledger.timeline.push(TableVersion {
            id,
            at,
            operation,
            files,
            rows,
            missing_files,
            can_open: true,
            ..Default::default()
        });
    }
    for (version, entry) in (first.min(newest)..=newest).zip(&mut ledger.timeline) {
        entry.is_current = version == newest;
        entry.marks.extend(log.checkpoints.contains_key(&version).then(|| "checkpoint".into()));
    }
    if first > 0 || replay.has_former_format {
        ledger.forgotten_before_ms = log.written_ms(first.min(newest)).unsigned_abs();
    }
    if first > 0 {
        ledger.timeline_note = Some(match log.commits.contains_key(&(first - 1)) {
            true => format!("Only the newest {} commits are listed.", number(MAX_VERSIONS as u64)),
            false => format!("The commits before version {first} have been cleaned from the log."),
        });
    }

    ledger.current = replay.version(newest, &mut ledger.gaps);
    match wanted.map(|text| (text, text.parse::<u64>().ok())).filter(|(_, version)| *version != Some(newest))
    {
        None => ledger.tracking = log.draw(&replay, &ledger.current, newest, &ledger.timeline),
        Some((text, version)) => {
            let version =
                version.filter(|version| *version < newest).ok_or_else(|| table.no_such_version(text))?;
            let then = log.replay_to(version)?.ok_or_else(|| table.no_such_version(text))?;
            let earlier = ledger.earlier.insert(then.version(version, &mut ledger.gaps));
            ledger.tracking = log.draw(&then, earlier, version, &ledger.timeline);
        }
    }
    let kept = Retention::of_files(TableFormat::Delta, &ledger.current.description.properties)
        .and_then(Retention::time);
    ledger.expired_before =
        Utc::now().timestamp_millis().saturating_sub(kept.unwrap_or_default().num_milliseconds());
    ledger.released = replay.into_released();
    // A writer stages a commit under such a name, and then renames it.
    let is_staged = |path: &&RelPath| {
        let version = path
            .name()
            .trim_start_matches('.')
            .split('.')
            .next()
            .and_then(|digits| digits.parse::<u64>().ok());
        // One whose version exists lost a race, and its writer went on with the next.
        version.is_none_or(|version| version > newest)
            && !path.is_litter()
            && (path.name().ends_with(".tmp") || path.name().contains(".json#"))
    };
    ledger.unfinished = table.listing.files_under("_delta_log").filter(is_staged).cloned().collect();
    Ok(ledger)
}

impl<'a> Log<'a> {
    fn of(table: &'a Table) -> Self {
        let mut log = Self { table, commits: BTreeMap::new(), checkpoints: BTreeMap::new() };
        let mut parts = BTreeMap::<(u64, usize), Vec<&RelPath>>::new();
        let files = table.listing.files_under("_delta_log").filter_map(versioned);
        // The protocol's versions are signed.
        for (version, kind, path) in files.filter(|(version, ..)| *version < i64::MAX.unsigned_abs()) {
            match kind.split('.').collect::<Vec<_>>()[..] {
                ["json"] => drop(log.commits.insert(version, path)),
                ["checkpoint", "parquet"] | ["checkpoint", _, "parquet" | "json"] => {
                    drop(log.checkpoints.insert(version, vec![path]))
                }
                ["checkpoint", _, total, "parquet"] => {
                    parts.entry((version, total.parse().unwrap_or(0))).or_default().push(path)
                }
                _ => {}
            }
        }
        let complete = parts.into_iter().filter(|((_, total), parts)| parts.len() == *total);
        log.checkpoints.extend(complete.map(|((version, _), parts)| (version, parts)));
        log
    }

    /// The oldest version from which every commit up to this one is there.
    fn unbroken_from(&self, version: u64) -> u64 {
        let present = self.commits.range(..=version).rev().zip((0..=version).rev());
        version + 1 - present.take_while(|((found, _), expected)| *found == expected).count() as u64
    }

    fn checkpoint_for(&self, version: u64) -> Option<u64> {
        self.checkpoints.range(..=version).next_back().map(|(checkpoint, _)| *checkpoint)
    }

    /// `None` if a file that it takes is gone.
    fn replay_to(&self, version: u64) -> Result<Option<Replay<'a>>> {
        let (checkpoint, mut replay) = (self.checkpoint_for(version), Replay::new(self.table));
        let start = checkpoint.map_or(0, |checkpoint| checkpoint + 1);
        if self.unbroken_from(version) > start {
            return Ok(None);
        }
        checkpoint.map(|checkpoint| self.load(&mut replay, checkpoint)).transpose()?;
        self.apply(&mut replay, start..=version).map(|_| Some(replay))
    }

    fn load(&self, replay: &mut Replay, checkpoint: u64) -> Result<TableVersion> {
        let parts = self.checkpoints.get(&checkpoint).map_or(&[][..], Vec::as_slice);
        Ok(replay.apply(checkpoint, actions::of_checkpoint(self.table, parts)?, self.written_ms(checkpoint)))
    }

    fn apply(&self, replay: &mut Replay, versions: RangeInclusive<u64>) -> Result<Vec<TableVersion>> {
        let commits =
            self.commits.range(versions.start()..).take_while(|(version, _)| versions.contains(version));
        let mut applied = Vec::new();
        for chunk in commits.collect::<Vec<_>>().chunks(COMMITS_AT_ONCE) {
            let read =
                self.table.folder.read_each(chunk, |(_, path)| actions::of_commit(self.table, path))?;
            for ((version, _), actions) in chunk.iter().zip(read) {
                applied.push(replay.apply(**version, actions, self.written_ms(**version)));
            }
        }
        Ok(applied)
    }

    fn written_ms(&self, version: u64) -> i64 {
        let path = self.commits.get(&version).or_else(|| self.checkpoints.get(&version)?.first());
        path.and_then(|path| self.table.listing.files.get(*path))
            .map_or(0, |entry| entry.modified_ms.cast_signed())
    }

    fn draw(
        &self,
        replay: &Replay,
        state: &Version,
        version: u64,
        timeline: &[TableVersion],
    ) -> Vec<TrackingLayer> {
        let (mut drawing, checkpoint) = (Drawing::of(self.table), self.checkpoint_for(version));
        let files_from = |versions: RangeInclusive<u64>| {
            let live = replay.live.values().filter(move |live| versions.contains(&live.added_in));
            live.flat_map(|live| live.files()).map(|file| file.path.as_str())
        };
        let mut nodes = Vec::from_iter(checkpoint.and_then(|checkpoint| {
            let parts = self.checkpoints.get(&checkpoint)?;
            let detail =
                format!("Checkpoint of version {checkpoint}, in {}", count(parts.len() as u64, "file"));
            Some(drawing.node(parts.first()?.as_str(), detail, files_from(0..=checkpoint)))
        }));
        let pointer = "_delta_log/_last_checkpoint";
        let newest =
            self.checkpoints.last_key_value().filter(|_| self.table.listing.files.contains_key(pointer));
        let entry = newest.map(|(newest, parts)| TrackingNode {
            is_used: Some(*newest) == checkpoint,
            ..drawing.node(
                pointer,
                format!("The newest is of version {newest}"),
                parts.iter().map(|path| path.as_str()),
            )
        });
        drawing.layer("Pointer", "Tells a reader which checkpoint to start from.", 1, entry);

        let shown = self.commits.range(..=version).rev().take(Drawing::NODES - nodes.len());
        let mut commits = Vec::from_iter(shown.map(|(own, path)| {
            let is_used = Some(*own) > checkpoint;
            let listed = timeline.iter().rev().find(|listed| listed.id == own.to_string());
            let detail = listed.map_or(String::new(), |listed| {
                let [added, removed] =
                    [listed.files_added, listed.files_removed].map(Option::unwrap_or_default);
                format!("{}: {} added, {removed} removed", listed.operation, count(added, "file"))
            });
            TrackingNode {
                is_used,
                ..drawing.node(path.as_str(), detail, files_from(*own..=*own).filter(|_| is_used))
            }
        }));
        commits.reverse();
        let folded = commits.iter().filter(|node| !node.is_used).count();
        commits.splice(folded..folded, nodes.drain(..));
        let total = self.commits.range(..=version).count() + self.checkpoints.range(..=version).count();
        let explanation = "Each commit adds and removes files. A reader takes the last checkpoint, and the commits after it.";
        drawing.layer("Log and checkpoints", explanation, total, commits);
        drawing.finish("Data files", "Only the files that the log names are part of the table.", &state.files)
    }
}
