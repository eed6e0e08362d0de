use std::collections::BTreeMap;
use std::io::Write;

use chrono::{DateTime, SecondsFormat, Utc};
use chrono_tz::Tz;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use uuid::Uuid;

use super::vectors::{self, Vectors};
use super::{log, schema, stats};
use crate::conversion::{NewFile, NewTable, Staging};
use crate::file::Matching;
use crate::schema::{Type, walk};
use crate::value::Value;
use crate::work::{ahead_if_large, in_parallel};
use crate::{Error, RelPath, Result};

const URI_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'=').remove(b'-').remove(b'_').remove(b'.');
const FILES_PER_BATCH: usize = 1024;
const FILES_PER_PORTION: usize = 64;
const USUAL_ACTION_BYTES: usize = 2048;

/// Stages version 0 of the log. Returns the staged files in the order in which they must be published.
pub fn write(table: &NewTable, staging: &Staging) -> Result<Vec<RelPath>> {
    let (commit, vectors) = (log::commit_path(0)?, vectors::stage(table, staging)?);
    write_commit(table, &vectors, &staging.path_of(&commit)?, "CONVERT", &Uuid::new_v4().to_string())?;
    Ok(vectors.files.into_iter().chain([commit]).collect())
}

/// Writes version 0 in its place, for a folder that no reader knows yet.
pub fn write_copy(table: &NewTable, id: &str) -> Result<()> {
    write_commit(table, &Vectors::default(), &log::commit_path(0)?, "CREATE TABLE AS SELECT", id)
}

fn write_commit(
    table: &NewTable,
    vectors: &Vectors,
    path: &RelPath,
    operation: &str,
    id: &str,
) -> Result<()> {
    let now = Utc::now().timestamp_millis();
    let partition_columns: Vec<&str> =
        table.partition_fields.iter().map(|field| field.name.as_str()).collect();
    let mut info = commit_info(operation, id, now);
    if operation == "CONVERT" {
        info["operationParameters"]["sourceFormat"] = json!(table.source.format.to_string().to_lowercase());
    }
    let header = [
        json!({ "commitInfo": info }),
        json!({ "protocol": protocol(table, vectors) }),
        json!({ "metaData": {
            "id": id,
            "description": table.source.comment,
            "format": { "provider": "parquet", "options": {} },
            "schemaString": schema::to_json(table.schema, table.target.column_mapping.is_some()).to_string(),
            "partitionColumns": partition_columns,
            "configuration": configuration(table, vectors),
            "createdTime": now,
        }}),
    ];
    write_actions(table, vectors, path, &header)
}

/// The header's actions, and one that adds each file.
pub(super) fn write_actions(
    table: &NewTable,
    vectors: &Vectors,
    path: &RelPath,
    header: &[Json],
) -> Result<()> {
    let lines_of = |files: &&[NewFile]| {
        let members = table.by_measured_columns(files, |mut columns| {
            columns.retain(|column| !table.is_partition_column(&column.path[0].name));
            stats::members(&columns, 0)
        });
        let mut lines = Vec::with_capacity(files.len() * USUAL_ACTION_BYTES);
        for (file, members) in files.iter().zip(members) {
            let action = Action::Add(add(table, vectors, file, &members));
            serde_json::to_writer(&mut lines, &action).map_err(Error::internal)?;
            lines.push(b'\n');
        }
        Ok(lines)
    };
    let batches = (table.files.chunks(FILES_PER_BATCH))
        .map(|batch| in_parallel(&Vec::from_iter(batch.chunks(FILES_PER_PORTION)), lines_of));
    let header: String = header.iter().map(|action| format!("{action}\n")).collect();
    table.folder.write_with(path, |file| {
        let mut write = |bytes: &[u8]| file.write_all(bytes).map_err(table.folder.failure("write", path));
        write(header.as_bytes())?;
        ahead_if_large((table.files.len() * USUAL_ACTION_BYTES) as u64, batches, |batches| {
            for batch in batches {
                batch?.iter().try_for_each(|lines| write(lines))?;
            }
            Ok(())
        })
    })
}

pub(super) fn commit_info(operation: &str, id: &str, now: i64) -> Json {
    json!({
        "timestamp": now,
        "operation": operation,
        "operationParameters": {},
        "engineInfo": concat!("Lakeshift/", env!("CARGO_PKG_VERSION")),
        "txnId": id,
    })
}

pub(super) fn uri(path: &RelPath) -> String {
    utf8_percent_encode(path.as_str(), URI_ESCAPED).to_string()
}

/// The oldest protocol that holds the table, so that the most readers can open it.
fn protocol(table: &NewTable, vectors: &Vectors) -> Json {
    let fields = walk(table.schema);
    let needs = [
        (table.target.column_mapping.is_some(), "columnMapping"),
        (!vectors.files.is_empty(), "deletionVectors"),
        (fields.iter().any(|(_, field)| field.data_type == Type::TimestampNtz), "timestampNtz"),
        (table.target.is_widened(), "typeWidening"),
        (table.target.has_variant(), "variantType"),
    ];
    let features: Vec<_> =
        needs.into_iter().filter_map(|(is_needed, feature)| is_needed.then_some(feature)).collect();
    // NOT NULL is an invariant.
    let invariants = fields.iter().any(|(_, field)| !field.nullable).then_some("invariants");
    match features[..] {
        [] => json!({ "minReaderVersion": 1, "minWriterVersion": 2 }),
        ["columnMapping"] => json!({ "minReaderVersion": 2, "minWriterVersion": 5 }),
        _ => json!({
            "minReaderVersion": 3,
            "minWriterVersion": 7,
            "readerFeatures": features,
            "writerFeatures": features.iter().copied().chain(invariants).collect::<Vec<_>>(),
        }),
    }
}

fn configuration(table: &NewTable, vectors: &Vectors) -> BTreeMap<String, String> {
    let mode = table.target.column_mapping.map(|by| if by == Matching::ById { "id" } else { "name" });
    let own = [
        ("delta.columnMapping.mode", mode.map(Into::into)),
        ("delta.columnMapping.maxColumnId", mode.map(|_| table.target.last_column_id.to_string())),
        ("delta.enableDeletionVectors", (!vectors.files.is_empty()).then(|| "true".into())),
        ("delta.enableTypeWidening", table.target.is_widened().then(|| "true".into())),
    ];
    let own = own.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    table.source.properties.clone().into_iter().chain(own).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Action<'a> {
    Add(Add<'a>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Add<'a> {
    path: String,
    partition_values: Map<String, Json>,
    size: u64,
    modification_time: u64,
    data_change: bool,
    stats: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    deletion_vector: Option<&'a Json>,
}

fn add<'a>(table: &NewTable, vectors: &'a Vectors, file: &NewFile, members: &[stats::Member]) -> Add<'a> {
    let values = table.partition_fields.iter().zip(&file.partition).map(|(field, value)| {
        (field.physical_name().into(), json!(value.and_then(|value| partition_text(value, field.data_type))))
    });
    Add {
        path: uri(&file.path),
        partition_values: values.collect(),
        size: file.footer.size,
        modification_time: file.modified_ms,
        data_change: true,
        stats: stats::to_text(members, file),
        deletion_vector: vectors.descriptors.get(&file.path),
    }
}

fn partition_text(value: &Value, data_type: Type) -> Option<String> {
    match (value, data_type) {
        // Without the zone, each reader would assume its own.
        (Value::Integer(micros), Type::Timestamp) => {
            Some(DateTime::from_timestamp_micros(*micros)?.to_rfc3339_opts(SecondsFormat::Micros, true))
        }
        _ => value.spell(data_type, Tz::UTC),
    }
}
