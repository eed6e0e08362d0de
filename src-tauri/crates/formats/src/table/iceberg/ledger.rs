//! An Iceberg table's snapshots, as its current metadata file lists them.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{DateTime, Utc};
use iceberg::spec::{SnapshotRef, TableMetadata, Transform};
use lakeshift_core::TableFormat;
use lakeshift_core::inspect::{
    FileRole, MAX_VERSIONS, PartitionField, Retention, TableState, TableVersion, TrackingLayer, TrackingNode,
    WriteMode,
};
use lakeshift_core::text::{count, number};

use super::head::{self, Head};
use super::manifests::locate;
use super::read::{is_at_home, open, schema_of, snapshot_named};
use super::schema::Columns;
use super::snapshots::Snapshots;
use super::write::{NAME_MAPPING, SOURCE_FORMAT};
use crate::inspection::{Drawing, IN_USE, Ledger, UNREADABLE, Version, columns_of};
use crate::table::Table;
use crate::{Error, RelPath, Result, StoreUrl};

/// For the files that expiry spares whatever their age, such as a tag's.
const PINNED: i64 = IN_USE - 1;
const LEAST_KEPT: &str = "history.expire.min-snapshots-to-keep";

struct Reader<'a> {
    table: &'a Table,
    head: Head,
    metadata: &'a TableMetadata,
    snapshots: Snapshots,
}

pub fn has_path_based_head(table: &Table, stated: Option<&str>) -> bool {
    table.format == TableFormat::Iceberg
        && head::find(&table.folder, &table.listing, stated).is_ok_and(|head| head::is_path_based(&head.path))
}

pub fn ledger(table: &Table, wanted: Option<&str>, stated: Option<&str>) -> Result<Ledger> {
    let (head, metadata) = open(table, stated)?;
    let current = metadata.current_snapshot();
    let earlier = wanted
        .map(|id| snapshot_named(table, &metadata, id))
        .transpose()?
        .filter(|wanted| Some(*wanted) != current);
    let mut all: Vec<&SnapshotRef> = metadata.snapshots().collect();
    all.sort_by_key(|snapshot| (snapshot.sequence_number(), snapshot.timestamp_ms(), snapshot.snapshot_id()));
    let (unlisted, listed) = all.split_at(all.len().saturating_sub(MAX_VERSIONS));
    let needed =
        unlisted.iter().filter(|snapshot| [current, earlier].contains(&Some(snapshot))).chain(listed);
    let snapshots = Snapshots::read(table, &metadata, &needed.copied().collect::<Vec<_>>())?;
    let reader = Reader { table, head, metadata: &metadata, snapshots };

    let mut ledger = Ledger {
        timeline: listed.iter().map(|snapshot| reader.entry(snapshot)).collect(),
        ..Ledger::default()
    };
    let has_expired = listed
        .first()
        .is_some_and(|oldest| oldest.parent_snapshot_id().is_some() || oldest.sequence_number() > 1);
    ledger.timeline_note = match unlisted {
        [] => has_expired.then(|| "Earlier snapshots have expired.".into()),
        _ => Some(format!(
            "Only the newest {} of its {} snapshots are listed.",
            number(MAX_VERSIONS as u64),
            number(all.len() as u64)
        )),
    };
    // A conversion leaves the files of the former format's earlier versions in the folder.
    let is_converted = |oldest: &SnapshotRef| {
        oldest.summary().additional_properties.get(SOURCE_FORMAT).is_some_and(|format| format != "parquet")
    };
    if let Some(oldest) =
        listed.first().filter(|oldest| has_expired || !unlisted.is_empty() || is_converted(oldest))
    {
        ledger.forgotten_before_ms = oldest.timestamp_ms().unsigned_abs();
    }
    ledger.current = reader.version(current, &mut ledger.gaps);
    ledger.earlier = earlier.map(|earlier| reader.version(Some(earlier), &mut ledger.gaps));
    ledger.tracking =
        reader.draw(&all, earlier.or(current), ledger.earlier.as_ref().unwrap_or(&ledger.current));
    for obstacle in current.iter().flat_map(|current| reader.snapshots.obstacles(current.snapshot_id())) {
        match obstacle {
            Error::Missing { path } => {
                ledger.missing_metadata.extend(table.folder.relative(path).map(|path| path.to_string()))
            }
            other => {
                return Err(table
                    .folder
                    .corrupt(&reader.head.path, format!("its current snapshot cannot be read: {other}")));
            }
        }
    }
    let has_obstacles =
        listed.iter().any(|snapshot| reader.snapshots.obstacles(snapshot.snapshot_id()).next().is_some());
    let secondary = reader.why_secondary(stated);
    ledger.names_too_few = secondary.or(has_obstacles.then_some(UNREADABLE));
    ledger.unfit_for_spark = secondary.map(Into::into).or_else(|| {
        let home = StoreUrl::without_secrets(metadata.location());
        (!is_at_home(table, &metadata))
            .then(|| format!("its metadata names the files in {home}, which Spark would change instead"))
    });
    ledger.released = reader.released(&all);
    let kept = Retention::of_files(TableFormat::Iceberg, &ledger.current.description.properties)
        .and_then(Retention::time);
    ledger.expired_before =
        Utc::now().timestamp_millis().saturating_sub(kept.unwrap_or_default().num_milliseconds());
    if secondary.is_none() {
        ledger.unfinished = reader.uncommitted_lists(&all);
    }
    Ok(ledger)
}

impl Reader<'_> {
    /// Why the folder may rightly hold more than this metadata knows.
    fn why_secondary(&self, stated: Option<&str>) -> Option<&'static str> {
        let Table { folder, listing, .. } = self.table;
        if listing.files_under("_delta_log").next().is_some() {
            return Some("a Delta log names files in its folder too");
        }
        let is_older =
            |_: &&str| head::find(folder, listing, None).is_ok_and(|newest| newest.path != self.head.path);
        stated.filter(is_older).map(|_| "there is a newer metadata file than the one that was read")
    }

    fn refs_to(&self, snapshot: &SnapshotRef) -> Vec<String> {
        let refs = self.head.json["refs"].as_object().into_iter().flatten();
        let own =
            refs.filter(|(name, target)| *name != "main" && target["snapshot-id"] == snapshot.snapshot_id());
        own.map(|(name, target)| format!("{} {name}", target["type"].as_str().unwrap_or("branch"))).collect()
    }

    fn is_current(&self, snapshot: &SnapshotRef) -> bool {
        self.metadata.current_snapshot_id() == Some(snapshot.snapshot_id())
    }

    fn list_of(&self, snapshot: &SnapshotRef) -> String {
        locate(self.table, self.metadata, snapshot.manifest_list())
            .map_or_else(|outside| StoreUrl::without_secrets(&outside), |path| path.to_string())
    }

    fn entry(&self, snapshot: &SnapshotRef) -> TableVersion {
        let (id, summary) = (snapshot.snapshot_id(), &snapshot.summary().additional_properties);
        // A summary leaves out what is zero, and the earliest writers left out everything.
        let is_counted = summary.keys().any(|key| key.starts_with("total-") || key.starts_with("added-"));
        let stated =
            |key: &str| summary.get(key).map_or(is_counted.then_some(0), |text| text.parse::<u64>().ok());
        let rows_removed = || {
            let by_position = stated("deleted-records")?.saturating_add(stated("added-position-deletes")?);
            let has_keys = stated("added-equality-deletes")? > 0 || stated("removed-equality-deletes")? > 0;
            (!has_keys).then_some(by_position.saturating_sub(stated("removed-position-deletes")?))
        };
        let is_whole = self.snapshots.obstacles(id).next().is_none();
        let contents =
            || self.snapshots.manifests_in(id).filter_map(|manifest| manifest.contents.as_ref().ok());
        let has_deletes = contents().any(|contents| contents.files.len() as u64 > contents.data_files);
        let writer = summary
            .get("engine-name")
            .map(|name| format!("{name} {}", summary.get("engine-version").map_or("", String::as_str)));
        TableVersion {
            id: id.to_string(),
            at: DateTime::from_timestamp_millis(snapshot.timestamp_ms()),
            operation: snapshot.summary().operation.as_str().into(),
            writer: writer.map(|text| text.trim_end().into()),
            files_added: stated("added-data-files"),
            files_removed: stated("deleted-data-files"),
            rows_added: stated("added-records"),
            rows_removed: rows_removed(),
            change_files_added: stated("added-delete-files"),
            files: is_whole.then(|| contents().map(|contents| contents.data_files).sum()),
            rows: (is_whole && !has_deletes)
                .then(|| contents().map(|contents| contents.rows).fold(0, u64::saturating_add)),
            missing_files: Some(
                contents().map(|contents| contents.missing).sum::<u64>()
                    + self.snapshots.obstacles(id).count() as u64,
            ),
            is_current: self.is_current(snapshot),
            can_open: true,
            marks: self.refs_to(snapshot),
        }
    }

    fn version(&self, snapshot: Option<&SnapshotRef>, gaps: &mut Vec<String>) -> Version {
        let (metadata, id) = (self.metadata, snapshot.map(|snapshot| snapshot.snapshot_id()));
        let earlier = snapshot.filter(|snapshot| !self.is_current(snapshot));
        let (schema, mut columns) = (schema_of(metadata, earlier), Columns::default());
        let fields = columns.fields(schema.as_struct().fields(), "").unwrap_or_else(|cause| {
            gaps.push(format!("Its schema cannot be read: {cause}."));
            Vec::new()
        });
        let specs: HashSet<i32> = id
            .iter()
            .flat_map(|id| self.snapshots.manifests_in(*id))
            .map(|manifest| manifest.spec_id)
            .collect();
        let then = specs
            .iter()
            .max()
            .filter(|_| earlier.is_some())
            .and_then(|id| metadata.partition_spec_by_id(*id));
        let spec = then.unwrap_or(metadata.default_partition_spec()).fields().iter();
        let partitioning =
            spec.filter(|field| field.transform != Transform::Void).map(|field| PartitionField {
                column: schema.name_by_field_id(field.source_id).unwrap_or(&field.name).into(),
                transform: (field.transform != Transform::Identity).then(|| field.transform.to_string()),
            });

        let files = id.map(|id| self.snapshots.files_in(id)).unwrap_or_default();
        let properties: BTreeMap<_, _> = metadata.properties().clone().into_iter().collect();
        let has = |role| files.iter().any(|file| file.role == role);
        let merges = |action| {
            properties.get(&format!("write.{action}.mode")).is_some_and(|mode| mode == "merge-on-read")
        };
        let is_merged =
            ["delete", "update", "merge"].into_iter().any(merges) || files.iter().any(|file| !file.is_data());
        let features = [
            (has(FileRole::PositionDeletes), "position deletes"),
            (has(FileRole::EqualityDeletes), "equality deletes"),
            (has(FileRole::DeletionVector), "deletion vectors"),
            (!metadata.default_sort_order().fields.is_empty(), "sort order"),
            (schema.identifier_field_ids().next().is_some(), "identifier fields"),
            (properties.contains_key(NAME_MAPPING), "name mapping"),
        ];
        let obstacles = id.map_or(0, |id| self.snapshots.obstacles(id).count() as u64);
        let notes = [
            (
                self.head.is_guess,
                format!(
                    "{} has the highest number, but only the table's catalog knows whether it was committed.",
                    self.head.path.name()
                ),
            ),
            (specs.len() > 1, "Its files were written under more than one partitioning.".into()),
            (earlier.is_some(), "A snapshot has no properties of its own, so these are today's.".into()),
            (
                obstacles > 0,
                "Some of its manifests cannot be read, so not all of its files are known.".into(),
            ),
        ];
        let description = TableState {
            version: id.map(|id| id.to_string()),
            columns: columns_of(&fields, &columns.variants, ""),
            partitioning: partitioning.collect(),
            protocol: Some(format!("Format version {}", self.head.json["format-version"])),
            features: features
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, name)| name.into())
                .collect(),
            write_mode: Some(if is_merged { WriteMode::MergeOnRead } else { WriteMode::CopyOnWrite }),
            properties,
            missing_files: (obstacles > 0).then_some(obstacles),
            notes: notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect(),
            ..TableState::default()
        };
        Version { description, files }
    }

    /// By the time of the newest snapshot that holds each file.
    fn released(&self, all: &[&SnapshotRef]) -> HashMap<String, i64> {
        let mut newest = vec![i64::MIN; self.snapshots.manifests.len()];
        let least =
            self.metadata.properties().get(LEAST_KEPT).and_then(|text| text.trim().parse().ok()).unwrap_or(1);
        let parent = |snapshot: &&SnapshotRef| self.metadata.snapshot_by_id(snapshot.parent_snapshot_id()?);
        let spared =
            std::iter::successors(self.metadata.current_snapshot(), parent).take(all.len().min(least));
        let spared = HashSet::<_>::from_iter(spared.map(|snapshot| snapshot.snapshot_id()));
        for snapshot in all {
            let at = match self.refs_to(snapshot)[..] {
                _ if self.is_current(snapshot) => IN_USE,
                [] if !spared.contains(&snapshot.snapshot_id()) => snapshot.timestamp_ms(),
                _ => PINNED,
            };
            for position in self.snapshots.lists.get(&snapshot.snapshot_id()).into_iter().flatten().flatten()
            {
                newest[*position] = newest[*position].max(at);
            }
        }
        let mut released = HashMap::new();
        for (manifest, at) in self.snapshots.manifests.iter().zip(newest) {
            for file in manifest.contents.iter().flat_map(|contents| &contents.files) {
                let known = released.entry(file.path.clone()).or_insert(at);
                *known = at.max(*known);
            }
        }
        released
    }

    /// A writer's manifest list comes just before its commit.
    fn uncommitted_lists(&self, all: &[&SnapshotRef]) -> Vec<RelPath> {
        let (files, committed) = (
            &self.table.listing.files,
            HashSet::<_>::from_iter(all.iter().map(|snapshot| self.list_of(snapshot))),
        );
        let written = |path: &RelPath| files.get(path).map(|entry| entry.modified_ms);
        let is_uncommitted = |path: &&RelPath| {
            let is_list = path.name().starts_with("snap-") && path.name().ends_with(".avro");
            is_list && !committed.contains(path.as_str()) && written(path) > written(&self.head.path)
        };
        self.table.listing.files_under("metadata").filter(is_uncommitted).cloned().collect()
    }

    fn draw(&self, all: &[&SnapshotRef], shown: Option<&SnapshotRef>, state: &Version) -> Vec<TrackingLayer> {
        let mut drawing = Drawing::of(self.table);
        let near = all
            .iter()
            .rposition(|snapshot| Some(*snapshot) == shown)
            .map_or(&[][..], |at| &all[at.saturating_sub(2)..=at]);
        let lists: Vec<String> = near.iter().rev().map(|snapshot| self.list_of(snapshot)).collect();
        let head = drawing.node(
            self.head.path.as_str(),
            count(all.len() as u64, "snapshot"),
            lists.iter().map(String::as_str),
        );
        let files = self
            .table
            .listing
            .files_under("metadata")
            .filter(|path| head::is_metadata_file(path.name()))
            .count();
        drawing.layer(
            "Metadata file",
            "Holds the schema and the snapshots. Each commit writes a new one.",
            files,
            [head],
        );

        let manifests_in = |snapshot: &SnapshotRef| self.snapshots.manifests_in(snapshot.snapshot_id());
        let nodes = Vec::from_iter(near.iter().rev().zip(&lists).map(|(snapshot, path)| {
            let manifests = count(manifests_in(snapshot).count() as u64, "manifest");
            let detail = format!("{}: {manifests}", snapshot.summary().operation.as_str());
            let links = manifests_in(snapshot).map(|manifest| manifest.path.as_str());
            TrackingNode { is_used: Some(*snapshot) == shown, ..drawing.node(path, detail, links) }
        }));
        drawing.layer("Manifest lists", "One for each snapshot, naming its manifests.", all.len(), nodes);

        let own: Vec<_> = shown.into_iter().flat_map(manifests_in).collect();
        let nodes = Vec::from_iter(own.iter().take(Drawing::NODES).map(|manifest| {
            let files = manifest.contents.as_ref().map_or(&[][..], |contents| &contents.files);
            let noun = if files.iter().all(|file| file.is_data()) { "data file" } else { "delete file" };
            drawing.node(
                &manifest.path,
                count(files.len() as u64, noun),
                files.iter().map(|file| file.path.as_str()),
            )
        }));
        drawing.layer(
            "Manifests",
            "Each lists files with their partitions and statistics. Snapshots share them.",
            own.len(),
            nodes,
        );
        drawing.finish(
            "Data and delete files",
            "Only the files that a manifest names are part of the table.",
            &state.files,
        )
    }
}
