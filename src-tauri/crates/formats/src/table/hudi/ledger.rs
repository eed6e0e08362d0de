//! A Hudi table's instants, as far as they are still on its active timeline.

use std::collections::{BTreeMap, HashSet};

use lakeshift_core::TableFormat;
use lakeshift_core::inspect::{
    PartitionField, Retention, TableState, TableVersion, TrackingLayer, TrackingNode, WriteMode,
};
use lakeshift_core::text::count;

use super::groups::{Group, Groups, time_of};
use super::names::instant_in;
use super::read::partition_fields;
use super::timeline::{self, Commit};
use super::{Timeline, schema};
use crate::inspection::{Drawing, IN_USE, Ledger, Version, columns_of};
use crate::table::Table;
use crate::{RelPath, Result};

const SERVICES: [&str; 5] = ["clean", "rollback", "restore", "savepoint", "indexing"];

pub fn ledger(table: &Table, wanted: Option<&str>) -> Result<Ledger> {
    let timeline = Timeline::open(table)?;
    let commits = &timeline.commits;
    let position =
        |id| commits.iter().position(|commit| commit.instant == id).ok_or_else(|| table.no_such_version(id));
    let earlier = wanted.map(position).transpose()?.filter(|position| position + 1 < commits.len());

    let (mut ledger, mut groups) = (Ledger::default(), Groups::before(table, &timeline));
    let has_archived = !groups.all.is_empty() || is_archive_used(table);
    for (position, commit) in commits.iter().enumerate() {
        let action = commit.path.name().rsplit('.').next().unwrap_or_default();
        let (is_current, marks) = (position + 1 == commits.len(), vec![action.to_owned()]);
        ledger.timeline.push(TableVersion { is_current, marks, ..groups.apply(position, commit) });
        if earlier == Some(position) {
            let then =
                ledger.earlier.insert(version(&timeline, &commits[..=position], &groups, &mut ledger.gaps));
            ledger.tracking = draw(table, &commits[..=position], &groups, then);
        }
    }
    ledger.current = version(&timeline, commits, &groups, &mut ledger.gaps);
    if earlier.is_none() {
        ledger.tracking = draw(table, commits, &groups, &ledger.current);
    }
    ledger.timeline.extend(timeline::instant_files(table).filter_map(service));
    ledger.timeline.sort_by(|a, b| a.id.cmp(&b.id));
    let notes = [
        has_archived.then_some("Earlier instants have been archived."),
        (timeline.setting("hoodie.table.timeline.timezone") != Some("UTC")).then_some(
            "Instants are in their writer's time zone, which is not recorded, and are read as UTC.",
        ),
    ];
    ledger.timeline_note =
        Some(notes.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty());

    if let Some(Retention::Commits { kept, .. }) =
        Retention::of_files(TableFormat::Hudi, &ledger.current.description.properties)
    {
        ledger.expired_before = (commits.len() as i64).saturating_sub_unsigned(kept);
    }
    ledger.most_logs = groups.all.values().map(|group| group.logs.len() as u64).max().unwrap_or(0);
    ledger.released = groups.released;
    ledger.released.extend(ledger.current.files.iter().map(|file| (file.path.clone(), IN_USE)));
    ledger.unfinished = unfinished(table);
    Ok(ledger)
}

fn is_archive_used(table: &Table) -> bool {
    [".hoodie/archived", ".hoodie/timeline/history"]
        .into_iter()
        .any(|folder| table.listing.files_under(folder).next().is_some())
}

/// A completed instant that changes no rows of its own.
fn service(path: &RelPath) -> Option<TableVersion> {
    let (times, action) = path.name().split_once('.').filter(|(_, action)| SERVICES.contains(action))?;
    let id = times.split('_').next()?;
    Some(TableVersion {
        id: id.into(),
        at: time_of(id),
        operation: action.to_uppercase(),
        ..TableVersion::default()
    })
}

/// The files of each write that has not ended. A compaction or clustering that is only scheduled is none.
fn unfinished(table: &Table) -> Vec<RelPath> {
    let is_running = |instant: &str| {
        timeline::instant_files(table)
            .any(|path| path.name().starts_with(instant) && path.name().ends_with("inflight"))
    };
    let is_write =
        |(action, instant): &(&str, &str)| ["commit", "deltacommit"].contains(action) || is_running(instant);
    let pending: HashSet<&str> =
        timeline::all_pending(table).filter(is_write).map(|(_, instant)| instant).collect();
    let own = timeline::instant_files(table)
        .filter(|path| path.name().split('.').next().is_some_and(|instant| pending.contains(instant)));
    let written = table.listing.files.keys().filter(|path| {
        !path.is_under(".hoodie") && instant_in(path.name()).is_some_and(|instant| pending.contains(instant))
    });
    own.chain(written).cloned().collect()
}

fn version(timeline: &Timeline, commits: &[Commit], groups: &Groups, gaps: &mut Vec<String>) -> Version {
    let columns = timeline.schema_text_in(commits).ok_or("it records none".into()).and_then(schema::parse);
    let fields = columns.map(|columns| columns.fields).unwrap_or_else(|cause| {
        gaps.push(format!("Its schema cannot be read: {cause}."));
        Vec::new()
    });
    let properties: BTreeMap<String, String> = timeline.stated_settings().collect();
    let is_merged = timeline.is_merge_on_read();
    let named = |label: &str, keys: &[&str]| {
        Some(format!("{label}: {}", keys.iter().find_map(|key| timeline.setting(key))?))
    };
    let features = [
        named("record key", &["hoodie.table.recordkey.fields"]),
        named("ordering field", &["hoodie.table.ordering.fields", "hoodie.table.precombine.field"]),
        named("metadata table", &["hoodie.table.metadata.partitions"]),
        (!timeline.has_meta_columns()).then(|| "no meta columns".into()),
    ];
    let files: Vec<_> = groups.all.values().flat_map(Group::files).cloned().collect();
    let logs = files.iter().filter(|file| !file.is_data()).count() as u64;
    let level = |(name, is_time): (&str, bool)| PartitionField {
        column: name.into(),
        transform: is_time.then(|| "date_format".into()),
    };
    let description = TableState {
        version: commits.last().map(|commit| commit.instant.clone()),
        columns: columns_of(&fields, &[], ""),
        partitioning: partition_fields(timeline).map(level).collect(),
        properties,
        protocol: timeline.setting("hoodie.table.version").map(|number| format!("Table version {number}")),
        features: features.into_iter().flatten().collect(),
        write_mode: Some(if is_merged { WriteMode::MergeOnRead } else { WriteMode::CopyOnWrite }),
        notes: Vec::from_iter(
            (logs > 0)
                .then(|| format!("Read-optimised queries miss the changes in its {}.", count(logs, "log"))),
        ),
        ..TableState::default()
    };
    Version { description, files }
}

fn draw(table: &Table, commits: &[Commit], groups: &Groups, state: &Version) -> Vec<TrackingLayer> {
    let mut drawing = Drawing::of(table);
    let recent = &commits[commits.len().saturating_sub(Drawing::NODES)..];
    let written: Vec<HashSet<&str>> = recent.iter().map(|commit| commit.contents.paths().collect()).collect();
    let has_any =
        |group: &Group, paths: &HashSet<&str>| group.files().any(|file| paths.contains(file.path.as_str()));
    let mut shown: Vec<_> =
        groups.all.iter().map(|((folder, id), group)| (format!("group {folder}/{id}"), id, group)).collect();
    shown.sort_by_cached_key(|(.., group)| {
        std::cmp::Reverse(written.iter().rposition(|paths| has_any(group, paths)))
    });
    shown.truncate(Drawing::NODES / 2);

    let nodes = Vec::from_iter(recent.iter().zip(&written).map(|(commit, paths)| {
        let operation = commit.contents.operation_type.as_deref().unwrap_or("commit");
        let links = shown.iter().filter(|(.., group)| has_any(group, paths)).map(|(id, ..)| id.as_str());
        drawing.node(
            commit.path.as_str(),
            format!("{operation}: {} written", count(paths.len() as u64, "file")),
            links,
        )
    }));
    drawing.layer(
        "Timeline",
        "Each completed instant makes the files that bear its time visible.",
        commits.len(),
        nodes,
    );

    let nodes = Vec::from_iter(shown.iter().map(|(id, file_id, group)| {
        let place = group.files().next().map(|file| &file.partition).filter(|name| !name.is_empty());
        let place = place.map(|name| format!(", in {name}")).unwrap_or_default();
        let detail = format!(
            "{}, {}{place}",
            count(group.base.iter().len() as u64, "base file"),
            count(group.logs.len() as u64, "log")
        );
        let links = group.files().map(|file| file.path.as_str());
        TrackingNode { label: (*file_id).clone(), is_missing: false, ..drawing.node(id, detail, links) }
    }));
    drawing.layer(
        "File groups",
        "A record key stays in one group, whose id begins its files' names.",
        groups.all.len(),
        nodes,
    );
    drawing.finish(
        "Base files and logs",
        "A reader lists the folders, and takes each group's newest base file and the logs since.",
        &state.files,
    )
}
