//! The actions in a log's commits and checkpoints. The kernel shows only their outcome, and only for features that it knows.

use std::collections::BTreeMap;

use arrow::json::LineDelimitedWriter;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use serde::Deserialize;
use serde_json::{Deserializer, Value as Json};

use super::read::locate;
use crate::storage::Chunks;
use crate::table::Table;
use crate::{RelPath, Result};

/// The parts of a Parquet checkpoint that [`Action`] has. Its other statistics can be most of it.
const READ: [&str; 12] = [
    "add.path",
    "add.size",
    "add.partitionValues",
    "add.stats",
    "add.stats_parsed.numRecords",
    "add.deletionVector",
    "remove.path",
    "remove.deletionTimestamp",
    "remove.deletionVector",
    "metaData",
    "protocol",
    "sidecar.path",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Action {
    pub add: Option<FileAction>,
    pub remove: Option<FileAction>,
    pub cdc: Option<FileAction>,
    sidecar: Option<FileAction>,
    pub meta_data: Option<Metadata>,
    pub protocol: Option<Protocol>,
    pub commit_info: Option<Json>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FileAction {
    pub path: String,
    pub size: Option<u64>,
    pub partition_values: Option<BTreeMap<String, Option<String>>>,
    stats: Option<String>,
    #[serde(rename = "stats_parsed")]
    stats_parsed: Option<Stats>,
    pub deletion_vector: Option<Vector>,
    pub deletion_timestamp: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    num_records: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Vector {
    storage_type: String,
    path_or_inline_dv: String,
    pub size_in_bytes: u64,
    pub cardinality: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub schema_string: String,
    pub partition_columns: Vec<String>,
    pub configuration: Option<BTreeMap<String, Option<String>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Protocol {
    pub min_reader_version: u32,
    pub min_writer_version: u32,
    pub writer_features: Option<Vec<String>>,
}

impl FileAction {
    /// Deleted ones too.
    pub fn rows(&self) -> Option<u64> {
        let in_text = || serde_json::from_str::<Stats>(self.stats.as_deref()?).ok()?.num_records;
        self.stats_parsed.as_ref().and_then(|stats| stats.num_records).or_else(in_text)
    }
}

impl Vector {
    /// The error holds a path outside the folder, or says that it is inline.
    pub fn place(&self, table: &Table) -> Result<RelPath, String> {
        const ENCODED_ID: usize = 20;
        let text = &self.path_or_inline_dv;
        let by_id = || {
            let (prefix, id) = text.split_at_checked(text.len().checked_sub(ENCODED_ID)?)?;
            let id = uuid::Uuid::from_slice(&z85::decode(id).ok()?).ok()?;
            RelPath::new(format!("{prefix}/deletion_vector_{id}.bin").trim_start_matches('/')).ok()
        };
        match self.storage_type.as_str() {
            "u" => by_id().ok_or_else(|| text.clone()),
            "p" => locate(table, text),
            _ => Err("(inside the log)".into()),
        }
    }
}

pub fn of_commit(table: &Table, path: &RelPath) -> Result<Vec<Action>> {
    let bytes = table.folder.read(path)?;
    if bytes.trim_ascii().is_empty() {
        return Err(table.folder.corrupt(path, "it is empty"));
    }
    table.folder.decode(path, || parse(&bytes))
}

/// With those of its sidecars.
pub fn of_checkpoint(table: &Table, parts: &[&RelPath]) -> Result<Vec<Action>> {
    let read = |path: &RelPath| {
        if path.name().ends_with(".json") { of_commit(table, path) } else { of_parquet(table, path) }
    };
    let mut actions: Vec<Action> =
        table.folder.read_each(parts, |path| read(path))?.into_iter().flatten().collect();
    let sidecar = |file: &FileAction| {
        let name = percent_encoding::percent_decode_str(file.path.rsplit('/').next().unwrap_or_default());
        RelPath::new(format!("_delta_log/_sidecars/{}", name.decode_utf8_lossy()))
    };
    let sidecars = actions
        .iter()
        .filter_map(|action| action.sidecar.as_ref())
        .map(sidecar)
        .collect::<Result<Vec<_>>>()?;
    actions.extend(table.folder.read_each(&sidecars, read)?.into_iter().flatten());
    Ok(actions)
}

fn of_parquet(table: &Table, path: &RelPath) -> Result<Vec<Action>> {
    let chunks = Chunks::open(&table.folder, path)?;
    chunks.decode(|| {
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(chunks.clone(), options)?;
        let is_read = |column: &String| {
            READ.iter().any(|part| {
                column.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            })
        };
        let columns = builder.parquet_schema().columns().iter().map(|column| column.path().string());
        let leaves = columns.enumerate().filter(|(_, column)| is_read(column)).map(|(leaf, _)| leaf);
        let mask = ProjectionMask::leaves(builder.parquet_schema(), leaves);
        let mut actions = Vec::new();
        for batch in builder.with_projection(mask).build()? {
            let mut lines = LineDelimitedWriter::new(Vec::new());
            lines.write(&batch?)?;
            actions.extend(parse(&lines.into_inner())?);
        }
        Ok::<_, Box<dyn std::error::Error>>(actions)
    })
}

fn parse(bytes: &[u8]) -> serde_json::Result<Vec<Action>> {
    let mut actions: Vec<Action> = Deserializer::from_slice(bytes).into_iter().collect::<Result<_, _>>()?;
    for action in &mut actions {
        for file in [&mut action.add, &mut action.remove].into_iter().flatten() {
            (file.stats_parsed, file.stats) = (Some(Stats { num_records: file.rows() }), None);
        }
        // Some writers put empty structs where others put null.
        for file in [&mut action.add, &mut action.remove, &mut action.sidecar] {
            file.take_if(|file| file.path.is_empty());
            file.iter_mut()
                .for_each(|file| drop(file.deletion_vector.take_if(|vector| vector.storage_type.is_empty())));
        }
        action.meta_data.take_if(|metadata| metadata.schema_string.is_empty());
        action.protocol.take_if(|protocol| protocol.min_reader_version == 0);
    }
    Ok(actions)
}
