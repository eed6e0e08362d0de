//! The manifests of many snapshots, each read once.

use std::collections::{HashMap, HashSet};

use chrono::DateTime;
use iceberg::spec::{
    DataContentType, DataFileFormat, Literal, ManifestFile, ManifestMetadata, PrimitiveLiteral, SnapshotRef,
    Struct, TableMetadata, Transform,
};
use lakeshift_core::inspect::FileRole;

use super::manifests::{live_in, locate, manifests_of};
use crate::inspection::Tracked;
use crate::table::Table;
use crate::{Error, Result};

/// How many manifest lists are in memory at a time.
const LISTS_AT_ONCE: usize = 128;

#[derive(Default)]
pub struct Snapshots {
    pub manifests: Vec<Listed>,
    /// By snapshot id, its positions among `manifests`, or why its list cannot be read.
    pub lists: HashMap<i64, Result<Vec<usize>>>,
}

pub struct Listed {
    pub path: String,
    pub spec_id: i32,
    pub contents: Result<Contents>,
}

#[derive(Default)]
pub struct Contents {
    pub files: Vec<Tracked>,
    /// For each deletion vector, by its position among `files`, the data file that it belongs to.
    owners: HashMap<usize, String>,
    pub data_files: u64,
    pub rows: u64,
    pub missing: u64,
}

impl Snapshots {
    pub fn read(table: &Table, metadata: &TableMetadata, snapshots: &[&SnapshotRef]) -> Result<Self> {
        let (mut all, mut positions) = (Self::default(), HashMap::new());
        for chunk in snapshots.chunks(LISTS_AT_ONCE) {
            let lists = table
                .folder
                .read_each(chunk, |snapshot| tolerated(manifests_of(table, metadata, snapshot)))?;
            let mut new = Vec::new();
            for (snapshot, list) in chunk.iter().zip(lists) {
                let position = |manifest: ManifestFile| {
                    let next = positions.len();
                    *positions.entry(manifest.manifest_path.clone()).or_insert_with(|| {
                        new.push(manifest);
                        next
                    })
                };
                all.lists.insert(
                    snapshot.snapshot_id(),
                    list.map(|list| list.into_iter().map(position).collect()),
                );
            }
            all.manifests.extend(table.folder.read_each(&new, |listed| {
                let path = locate(table, metadata, &listed.manifest_path)
                    .map_or_else(|outside| outside, |path| path.to_string());
                Ok(Listed {
                    path,
                    spec_id: listed.partition_spec_id,
                    contents: tolerated(contents(table, metadata, listed))?,
                })
            })?);
        }
        Ok(all)
    }

    pub fn manifests_in(&self, snapshot: i64) -> impl Iterator<Item = &Listed> {
        let positions = self.lists.get(&snapshot).into_iter().flatten().flatten();
        positions.filter_map(|position| self.manifests.get(*position))
    }

    /// Why some of a snapshot's files are not known.
    pub fn obstacles(&self, snapshot: i64) -> impl Iterator<Item = &Error> {
        let list = self.lists.get(&snapshot).and_then(|list| list.as_ref().err());
        list.into_iter()
            .chain(self.manifests_in(snapshot).filter_map(|manifest| manifest.contents.as_ref().err()))
    }

    /// Without the deletion vectors that older writers leave behind when they replace a data file.
    pub fn files_in(&self, snapshot: i64) -> Vec<Tracked> {
        let contents = || self.manifests_in(snapshot).filter_map(|manifest| manifest.contents.as_ref().ok());
        let paths: HashSet<&str> =
            contents().flat_map(|contents| &contents.files).map(|file| file.path.as_str()).collect();
        let mut files = Vec::new();
        for contents in contents() {
            let applies = |(position, _): &(usize, _)| {
                contents.owners.get(position).is_none_or(|owner| paths.contains(owner.as_str()))
            };
            files.extend(contents.files.iter().enumerate().filter(applies).map(|(_, file)| file.clone()));
        }
        files
    }
}

/// A store that cannot be reached says nothing about the table.
fn tolerated<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error @ Error::Io { .. }) => Err(error),
        result => Ok(result),
    }
}

fn contents(table: &Table, metadata: &TableMetadata, listed: &ManifestFile) -> Result<Contents> {
    let mut contents = Contents::default();
    for path in table.all_inside([locate(table, metadata, &listed.manifest_path)].into_iter())? {
        let (entries, manifest) = live_in(table, metadata, &path, listed)?;
        let mut partitions = HashMap::new();
        for file in entries.iter().map(|entry| entry.data_file()) {
            let (role, bytes) = match (file.content_type(), file.file_format()) {
                (DataContentType::Data, _) => (FileRole::Data, None),
                (DataContentType::EqualityDeletes, _) => (FileRole::EqualityDeletes, None),
                (_, DataFileFormat::Puffin) => {
                    (FileRole::DeletionVector, file.content_size_in_bytes().map(i64::unsigned_abs))
                }
                _ => (FileRole::PositionDeletes, None),
            };
            let (place, bytes) =
                (locate(table, metadata, file.file_path()), bytes.unwrap_or(file.file_size_in_bytes()));
            let partition = partitions
                .entry(file.partition())
                .or_insert_with(|| partition_name(&manifest, file.partition()))
                .clone();
            let tracked =
                Tracked { partition, ..Tracked::new(place, role, bytes, Some(file.record_count())) };
            if let Some(owner) = file.referenced_data_file().filter(|_| role == FileRole::DeletionVector) {
                contents.owners.insert(
                    contents.files.len(),
                    Tracked::new(locate(table, metadata, &owner), role, 0, None).path,
                );
            }
            contents.missing += u64::from(tracked.is_missing(table));
            if tracked.is_data() {
                (contents.data_files, contents.rows) =
                    (contents.data_files + 1, contents.rows.saturating_add(file.record_count()));
            }
            contents.files.push(tracked);
        }
    }
    Ok(contents)
}

fn partition_name(manifest: &ManifestMetadata, values: &Struct) -> String {
    let spec = manifest.partition_spec();
    let types = spec.partition_type(manifest.schema()).ok();
    let level = |(position, (field, value)): (usize, (&iceberg::spec::PartitionField, Option<&Literal>))| {
        let as_time = |seconds: i64, pattern: &str| {
            Some(DateTime::from_timestamp(seconds, 0)?.format(pattern).to_string())
        };
        let text = match (field.transform, value.and_then(Literal::as_primitive_literal)) {
            (Transform::Void, _) => return None,
            (_, None) => Some("null".into()),
            (Transform::Year, Some(PrimitiveLiteral::Int(years))) => {
                Some((1970 + i64::from(years)).to_string())
            }
            (Transform::Month, Some(PrimitiveLiteral::Int(months))) => {
                Some(format!("{}-{:02}", 1970 + months.div_euclid(12), months.rem_euclid(12) + 1))
            }
            (Transform::Day, Some(PrimitiveLiteral::Int(days))) => {
                as_time(i64::from(days) * 86_400, "%Y-%m-%d")
            }
            (Transform::Hour, Some(PrimitiveLiteral::Int(hours))) => {
                as_time(i64::from(hours) * 3600, "%Y-%m-%d-%H")
            }
            (transform, _) => types.as_ref().and_then(|types| types.fields().get(position)).and_then(|own| {
                crate::catch_panic(|| transform.to_human_string(&own.field_type, value)).ok()
            }),
        };
        Some(format!("{}={}", field.name, text.unwrap_or_else(|| format!("{value:?}"))))
    };
    spec.fields().iter().zip(values.iter()).enumerate().filter_map(level).collect::<Vec<_>>().join("/")
}
