//! Adds files to a table that Lakeshift converted from Parquet, and that others may have written to since.

use std::collections::HashSet;

use chrono::Utc;
use iceberg::spec::{FormatVersion, TableMetadata};
use serde_json::{Value as Json, json};

use super::head::{Head, is_path_based, version};
use super::manifests::{entries_in, manifests_of};
use super::read::open;
use super::write::{SOURCE_FORMAT, Writer, location_of};
use crate::conversion::{NewTable, Staging};
use crate::table::{Provenance, Table};
use crate::{Error, RelPath, Result};

/// `None` unless its first snapshot says that it is a conversion from Parquet, or `is_recorded` does.
pub fn provenance(table: &Table, is_recorded: &dyn Fn() -> Result<bool>) -> Result<Option<Provenance>> {
    let (_, metadata) = open(table, None)?;
    let first = metadata.snapshots().find(|snapshot| snapshot.sequence_number() == 1);
    let source = first.and_then(|first| first.summary().additional_properties.get(SOURCE_FORMAT));
    if !source.map_or_else(is_recorded, |format| Ok(format == "parquet"))? {
        return Ok(None);
    }
    let (mut seen, mut manifests) = (HashSet::new(), Vec::new());
    for snapshot in metadata.snapshots() {
        let listed = manifests_of(table, &metadata, snapshot)?.into_iter();
        manifests.extend(listed.filter(|manifest| seen.insert(manifest.manifest_path.clone())));
    }
    Ok(Some(Provenance {
        named: entries_in(table, &metadata, &manifests)?.into_iter().map(|entry| entry.path).collect(),
        is_complete: i64::try_from(metadata.snapshots().len()) == Ok(metadata.last_sequence_number()),
        since_ms: first.map_or(0, |first| first.timestamp_ms().unsigned_abs()),
    }))
}

pub fn append_obstacle(table: &Table) -> Result<Option<String>> {
    let (head, metadata) = open(table, None)?;
    let bare = |location: &str| location.trim_start_matches("file:").trim_matches('/').to_owned();
    let recorded = metadata.location();
    let is_here = bare(recorded) == bare(&location_of(&table.folder, std::iter::empty()))
        || table
            .folder
            .relative(format!("{recorded}/metadata").as_ref())
            .is_some_and(|path| path.as_str() == "metadata");
    Ok(match () {
        _ if !is_path_based(&head.path) => {
            Some("a catalog has taken it over, and only that may commit to it".into())
        }
        _ if !is_here => Some(format!("its metadata says that it is at {recorded}")),
        _ => None,
    })
}

pub fn format_version(table: &Table) -> Result<u8> {
    Ok(if open(table, None)?.1.format_version() == FormatVersion::V3 { 3 } else { 2 })
}

/// Stages a snapshot with the current one's manifests and the new files.
pub fn append(table: &Table, added: &NewTable, staging: &Staging) -> Result<Vec<RelPath>> {
    let (Head { path, mut json, .. }, metadata) = open(table, None)?;
    let writer = Writer::continuing(added, staging, &metadata);
    let earlier =
        metadata.current_snapshot().map(|current| manifests_of(table, &metadata, current)).transpose()?;
    let (mut staged, mut snapshot) = writer.snapshot(earlier.unwrap_or_default())?;
    add_totals(&mut snapshot["summary"], &metadata);

    let (id, now) =
        (snapshot["snapshot-id"].clone(), Utc::now().timestamp_millis().max(metadata.last_updated_ms()));
    let replaced =
        json!({ "metadata-file": writer.absolute(&path), "timestamp-ms": metadata.last_updated_ms() });
    snapshot["timestamp-ms"] = json!(now);
    json["last-sequence-number"] = snapshot["sequence-number"].clone();
    if let Some(rows) = snapshot["added-rows"].as_u64() {
        json["next-row-id"] = json!(metadata.next_row_id() + rows);
    }
    let logged = json!({ "snapshot-id": id, "timestamp-ms": now });
    for (list, entry) in [("snapshots", snapshot), ("snapshot-log", logged), ("metadata-log", replaced)] {
        json[list] = json[list].as_array().into_iter().flatten().cloned().chain([entry]).collect();
    }
    (json["last-updated-ms"], json["current-snapshot-id"]) = (json!(now), id.clone());
    (json["refs"]["main"]["snapshot-id"], json["refs"]["main"]["type"]) = (id, json!("branch"));

    let number = version(&path).ok_or_else(|| Error::internal("the metadata file has no number"))?;
    staged.extend(writer.metadata_and_hint(number.saturating_add(1), &json)?);
    Ok(staged)
}

/// A total that the parent lacks is left out.
fn add_totals(summary: &mut Json, metadata: &TableMetadata) {
    let Some((summary, parent)) = summary.as_object_mut().zip(metadata.current_snapshot()) else { return };
    summary.retain(|key, value| {
        let number = |text: &str| text.parse::<u64>().ok();
        let earlier = parent.summary().additional_properties.get(key).and_then(|text| number(text));
        let total = earlier.zip(value.as_str().and_then(number)).filter(|_| key.starts_with("total-"));
        total.inspect(|(earlier, added)| *value = json!(earlier.saturating_add(*added).to_string())).is_some()
            || !key.starts_with("total-")
    });
}
