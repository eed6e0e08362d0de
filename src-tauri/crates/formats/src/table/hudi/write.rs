//! Stages a copy-on-write table of version 6, which every Hudi since 0.14 reads and newer ones upgrade.

use std::collections::BTreeMap;
use std::fmt::Write;

use chrono::{NaiveDateTime, TimeDelta, Utc};
use lakeshift_core::ConvertOptions;
use serde_json::{Value as Json, json};

use super::names::{MARKER, META_COLUMNS, table_name};
use super::schema;
use super::timeline::{PROPERTIES, SOURCE_FORMAT};
use crate::conversion::{NewTable, Staging, Target};
use crate::schema::{Type, walk};
use crate::{Folder, RelPath, Result};

const INSTANT: &str = "%Y%m%d%H%M%S%3f";

/// What a native table finds and orders its rows by. An adopted one has neither.
#[derive(Debug, Clone, Default)]
pub struct Keys {
    pub record_key: Vec<String>,
    pub ordering_field: Option<String>,
}

impl Keys {
    pub fn stated_in(options: &ConvertOptions) -> Self {
        Self { record_key: options.record_key.clone(), ordering_field: options.ordering_field.clone() }
    }

    pub fn is_native(&self) -> bool {
        !self.record_key.is_empty()
    }
}

/// Half a day ago, unless that is not after `newest`. A writer's instants must be later, and some use local time.
pub fn next_instant(newest: Option<&str>) -> String {
    let after = newest
        .and_then(|text| NaiveDateTime::parse_from_str(text, INSTANT).ok())
        .map(|time| time + TimeDelta::milliseconds(1));
    (Utc::now().naive_utc() - TimeDelta::hours(12)).max(after.unwrap_or_default()).format(INSTANT).to_string()
}

/// Stages one commit, and for a new table its settings. Returns the staged files in the order in which they must be
/// published: until the last, readers see no table, or the table as it was.
pub fn write(table: &NewTable, instant: &str, is_new: bool, staging: &Staging) -> Result<Vec<RelPath>> {
    let (folder, name) = (table.folder, table_name(table.folder));
    let schema = schema::to_json(&name, table.schema).to_string();
    let mut partitions = BTreeMap::<&str, Vec<Json>>::new();
    for file in &table.files {
        let (rows, size, partition) =
            (file.footer.rows, file.footer.size, file.path.folder_prefix().trim_end_matches('/'));
        partitions.entry(partition).or_default().push(json!({
            "fileId": file.path.name().split('_').next(),
            "path": file.path,
            "partitionPath": partition,
            "prevCommit": "null",
            "numWrites": rows, "numInserts": rows, "numDeletes": 0, "numUpdateWrites": 0,
            "totalWriteBytes": size, "totalWriteErrors": 0, "fileSizeInBytes": size,
        }));
    }

    let marker = format!("commitTime={instant}\npartitionDepth={}\n", table.partition_fields.len());
    let markers = partitions
        .keys()
        .map(|partition| RelPath::new(format!("{partition}/{MARKER}").trim_start_matches('/')));
    let markers = markers.collect::<Result<Vec<_>>>()?;
    let is_needed = folder.read_each(&markers, |path| Ok(is_new || !folder.exists(path)?))?;
    let markers =
        markers.into_iter().zip(is_needed).filter_map(|(path, is_needed)| is_needed.then_some(path));
    let mut files: Vec<(RelPath, String)> = markers.map(|path| (path, marker.clone())).collect();

    let commit = json!({
        "partitionToWriteStats": partitions,
        "compacted": false,
        "operationType": "BULK_INSERT",
        "extraMetadata": { "schema": schema, SOURCE_FORMAT: table.source.format.to_string().to_lowercase() },
    });
    for (state, text) in
        [("commit.requested", String::new()), ("inflight", String::new()), ("commit", commit.to_string())]
    {
        files.push((RelPath::new(format!(".hoodie/{instant}.{state}"))?, text));
    }
    if is_new {
        files.push((RelPath::new(PROPERTIES)?, properties(table.target, &name, &schema)));
    }
    folder.change_each(&files, |(path, text)| folder.write(&staging.path_of(path)?, text.as_bytes()))?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// The options with which Spark goes on writing. Hudi rejects any that contradict the table's settings.
pub fn writer_options(folder: &Folder, target: &Target) -> BTreeMap<String, String> {
    let is_native = target.hudi_keys.is_native();
    // The usual merger writes lists in an old layout, which cannot hold a null element.
    let has_list = walk(&target.schema).iter().any(|(_, field)| field.data_type == Type::List);
    let merger = (is_native && has_list).then(|| "org.apache.hudi.DefaultSparkRecordMerger".into());
    let options = [
        ("hoodie.write.record.merge.custom.implementation.classes", merger),
        ("hoodie.table.name", Some(table_name(folder))),
        ("hoodie.datasource.write.operation", Some(if is_native { "upsert" } else { "bulk_insert" }.into())),
        ("hoodie.populate.meta.fields", (!is_native).then(|| "false".into())),
        ("hoodie.datasource.write.recordkey.field", Some(record_key(target))),
        ("hoodie.datasource.write.precombine.field", target.hudi_keys.ordering_field.clone()),
        ("hoodie.datasource.write.partitionpath.field", partition_fields(target)),
        ("hoodie.datasource.write.keygenerator.class", Some(key_generator(target))),
        ("hoodie.datasource.write.hive_style_partitioning", partition_fields(target).map(|_| "true".into())),
        ("hoodie.datasource.write.partitionpath.urlencode", partition_fields(target).map(|_| "true".into())),
    ];
    options.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

/// Hudi's writer insists on a key. For an adopted table it gets one that is no column, so that a writer who forgets
/// to ask for an insert fails, instead of replacing the rows that have equal values.
fn record_key(target: &Target) -> String {
    match target.partition_columns.len() {
        _ if target.hudi_keys.is_native() => target.hudi_keys.record_key.join(","),
        0 | 1 => META_COLUMNS[2].into(),
        // Newer writers stop at a key of one column beside several partition columns.
        _ => format!("{},{}", META_COLUMNS[2], META_COLUMNS[1]),
    }
}

fn partition_fields(target: &Target) -> Option<String> {
    (!target.partition_columns.is_empty()).then(|| target.partition_columns.join(","))
}

fn key_generator(target: &Target) -> String {
    let kind = match (target.hudi_keys.record_key.len(), target.partition_columns.len()) {
        (_, 0) => "Nonpartitioned",
        (0 | 1, 1) => "Simple",
        _ => "Complex",
    };
    format!("org.apache.hudi.keygen.{kind}KeyGenerator")
}

fn properties(target: &Target, name: &str, schema: &str) -> String {
    let mut checksum = flate2::Crc::new();
    // No database is named, since Spark refuses to write to the table from any other.
    checksum.update(format!(".{name}").as_bytes());
    let fixed = [
        ("hoodie.table.name", name),
        ("hoodie.table.type", "COPY_ON_WRITE"),
        ("hoodie.table.version", "6"),
        ("hoodie.timeline.layout.version", "1"),
        ("hoodie.table.base.file.format", "PARQUET"),
        ("hoodie.archivelog.folder", "archived"),
        ("hoodie.table.timeline.timezone", "UTC"),
        ("hoodie.datasource.write.hive_style_partitioning", "true"),
        ("hoodie.datasource.write.partitionpath.urlencode", "true"),
        ("hoodie.datasource.write.drop.partition.columns", "false"),
        ("hoodie.table.create.schema", schema),
    ];
    let chosen = [
        ("hoodie.table.recordkey.fields", Some(record_key(target))),
        ("hoodie.table.precombine.field", target.hudi_keys.ordering_field.clone()),
        ("hoodie.table.partition.fields", partition_fields(target)),
        ("hoodie.table.keygenerator.class", Some(key_generator(target))),
        ("hoodie.populate.meta.fields", Some(target.hudi_keys.is_native().to_string())),
        ("hoodie.table.checksum", Some(checksum.sum().to_string())),
    ];
    let chosen = chosen.iter().filter_map(|(key, value)| Some((*key, value.as_deref()?)));
    fixed.into_iter().chain(chosen).map(|(key, value)| format!("{key}={}\n", escape(value))).collect()
}

/// As Java writes the value of a property. hudi-rs undoes no escape but the colon's, so no needless one is used.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for unit in text.encode_utf16() {
        let _ = match u8::try_from(unit).map(char::from) {
            Ok(special @ ('\\' | ':')) => write!(escaped, "\\{special}"),
            Ok(plain @ ' '..='~') => write!(escaped, "{plain}"),
            _ => write!(escaped, "\\u{unit:04X}"),
        };
    }
    escaped
}
