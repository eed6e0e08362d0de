//! Replays a log's actions, and counts what each commit changed.

use std::collections::{BTreeMap, HashMap};

use chrono::DateTime;
use lakeshift_core::inspect::{FileRole, PartitionField, TableState, TableVersion, WriteMode};

use super::actions::{Action, FileAction, Metadata, Protocol};
use super::read::locate;
use super::schema;
use crate::inspection::{IN_USE, Tracked, Version, columns_of};
use crate::table::Table;

/// The writer version from which each feature was implied, before features were listed.
const IMPLIED: [(u32, &str); 7] = [
    (2, "appendOnly"),
    (2, "invariants"),
    (3, "checkConstraints"),
    (4, "changeDataFeed"),
    (4, "generatedColumns"),
    (5, "columnMapping"),
    (6, "identityColumns"),
];

pub struct Replay<'a> {
    table: &'a Table,
    pub live: BTreeMap<String, Live>,
    metadata: Metadata,
    protocol: Protocol,
    /// In milliseconds.
    pub released: HashMap<String, i64>,
    /// Whether it was converted from a format whose earlier versions left their files in the folder.
    pub has_former_format: bool,
    /// Of the live files, so that no commit has to go through them all.
    rows: i128,
    uncounted: i64,
    missing: i64,
}

pub struct Live {
    pub data: Tracked,
    pub vector: Option<Tracked>,
    pub added_in: u64,
    values: BTreeMap<String, Option<String>>,
}

impl Live {
    fn of(table: &Table, action: FileAction, added_in: u64) -> Self {
        let vector = action.deletion_vector.as_ref().map(|vector| {
            Tracked::new(
                vector.place(table),
                FileRole::DeletionVector,
                vector.size_in_bytes,
                Some(vector.cardinality),
            )
        });
        let data = Tracked::new(
            locate(table, &action.path),
            FileRole::Data,
            action.size.unwrap_or(0),
            action.rows(),
        );
        Self { data, vector, added_in, values: action.partition_values.unwrap_or_default() }
    }

    pub fn files(&self) -> impl Iterator<Item = &Tracked> {
        std::iter::once(&self.data).chain(&self.vector)
    }

    fn deleted(&self) -> u64 {
        self.vector.as_ref().and_then(|vector| vector.rows).unwrap_or(0)
    }

    fn rows(&self) -> Option<u64> {
        Some(self.data.rows?.saturating_sub(self.deleted()))
    }
}

impl<'a> Replay<'a> {
    pub fn new(table: &'a Table) -> Self {
        let (live, metadata, protocol, released) = Default::default();
        Self {
            table,
            live,
            metadata,
            protocol,
            released,
            has_former_format: false,
            rows: 0,
            uncounted: 0,
            missing: 0,
        }
    }

    /// `written_ms` is the time of its file, which stands in for one that it does not state.
    pub fn apply(&mut self, version: u64, actions: Vec<Action>, written_ms: i64) -> TableVersion {
        let info = actions.iter().find_map(|action| action.commit_info.clone()).unwrap_or_default();
        let at_ms = info["inCommitTimestamp"].as_i64().or(info["timestamp"].as_i64()).unwrap_or(written_ms);
        let source = info["operationParameters"]["sourceFormat"].as_str().filter(|_| version == 0);
        self.has_former_format |= source.is_some_and(|format| !format.eq_ignore_ascii_case("parquet"));
        let (mut added, mut removed) = (Vec::new(), HashMap::new());
        for action in actions {
            added.extend(action.add.map(|add| Live::of(self.table, add, version)));
            if let Some(remove) = action.remove {
                let at_ms = remove.deletion_timestamp.unwrap_or(at_ms);
                let stated = Live::of(self.table, remove, version);
                self.released.extend(stated.files().map(|file| (file.path.clone(), at_ms)));
                removed.insert(stated.data.path.clone(), self.take(&stated.data.path).unwrap_or(stated));
            }
            self.released.extend(action.cdc.map(|cdc| (Live::of(self.table, cdc, version).data.path, at_ms)));
            self.metadata = action.meta_data.unwrap_or_else(|| std::mem::take(&mut self.metadata));
            self.protocol = action.protocol.unwrap_or_else(|| std::mem::take(&mut self.protocol));
        }

        let sum = |total: Option<u64>, rows: Option<u64>| total?.checked_add(rows?);
        let (mut files_added, mut vectors_added, mut rows_added, mut rows_removed) = (0, 0, Some(0), Some(0));
        for file in added {
            // A file that comes back with another deletion vector has only lost or regained some rows.
            match removed.remove(&file.data.path).or_else(|| self.take(&file.data.path)) {
                Some(before) => {
                    rows_added = sum(rows_added, Some(before.deleted().saturating_sub(file.deleted())));
                    rows_removed = sum(rows_removed, Some(file.deleted().saturating_sub(before.deleted())));
                    vectors_added += u64::from(file.vector.is_some() && file.deleted() != before.deleted());
                }
                None => {
                    (files_added, rows_added) = (files_added + 1, sum(rows_added, file.rows()));
                    vectors_added += u64::from(file.vector.is_some());
                }
            }
            self.released.extend(file.files().map(|file| (file.path.clone(), at_ms)));
            self.tally(&file, 1);
            self.live.insert(file.data.path.clone(), file);
        }
        let text = |key: &str| info[key].as_str().map(str::to_owned);
        TableVersion {
            id: version.to_string(),
            at: DateTime::from_timestamp_millis(at_ms),
            operation: text("operation").unwrap_or("commit".into()),
            writer: text("engineInfo").or(text("clientVersion")),
            files_added: Some(files_added),
            files_removed: Some(removed.len() as u64),
            rows_added,
            rows_removed: removed.values().map(Live::rows).fold(rows_removed, sum),
            change_files_added: Some(vectors_added),
            files: Some(self.live.len() as u64),
            rows: self.rows.try_into().ok().filter(|_| self.uncounted == 0),
            missing_files: self.missing.try_into().ok(),
            can_open: true,
            ..TableVersion::default()
        }
    }

    /// Every file that was named, with the live ones as in use.
    pub fn into_released(mut self) -> HashMap<String, i64> {
        self.released
            .extend(self.live.values().flat_map(Live::files).map(|file| (file.path.clone(), IN_USE)));
        self.released
    }

    pub fn version(&self, id: u64, gaps: &mut Vec<String>) -> Version {
        let settings = self.metadata.configuration.iter().flatten();
        let properties: BTreeMap<_, _> =
            settings.map(|(key, text)| (key.clone(), text.clone().unwrap_or_default())).collect();
        let is_mapped =
            properties.get("delta.columnMapping.mode").is_some_and(|mode| !mode.eq_ignore_ascii_case("none"));
        let columns = schema::parse(&self.metadata.schema_string, is_mapped).unwrap_or_else(|cause| {
            gaps.push(format!("The schema of version {id} cannot be read: {cause}."));
            schema::Columns::default()
        });
        let stored_name = |name: &'_ String| {
            let field = columns.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name));
            field.map_or(name.clone(), |field| field.physical_name().into())
        };
        let levels: Vec<_> =
            self.metadata.partition_columns.iter().map(|name| (name, stored_name(name))).collect();
        let with_partition = |live: &'_ Live| {
            let level = |(name, stored): &(&String, String)| {
                let found = live.values.iter().find(|(key, _)| key.eq_ignore_ascii_case(stored));
                let value = found.and_then(|(_, text)| text.as_deref()).filter(|text| !text.is_empty());
                format!("{name}={}", value.unwrap_or("null"))
            };
            let partition = levels.iter().map(level).collect::<Vec<_>>().join("/");
            live.files()
                .map(|file| Tracked { partition: partition.clone(), ..file.clone() })
                .collect::<Vec<_>>()
        };

        let Protocol { min_reader_version: reader, min_writer_version: writer, writer_features } =
            &self.protocol;
        let implied =
            || IMPLIED.iter().filter(|(since, _)| since <= writer).map(|(_, name)| (*name).into()).collect();
        let mut features: Vec<String> =
            writer_features.clone().filter(|_| *writer >= 7).unwrap_or_else(implied);
        features.sort();
        let has_vectors = properties
            .get("delta.enableDeletionVectors")
            .is_some_and(|text| text.eq_ignore_ascii_case("true"))
            || self.live.values().any(|live| live.vector.is_some());
        let is_owned = features
            .iter()
            .any(|name| super::rules::CATALOG_OWNED.contains(&name.trim_end_matches("-preview")));
        let description = TableState {
            version: Some(id.to_string()),
            columns: columns_of(&columns.fields, &columns.variants, ""),
            partitioning: levels
                .iter()
                .map(|(name, _)| PartitionField { column: (*name).clone(), transform: None })
                .collect(),
            properties,
            protocol: Some(format!("Reader {reader}, writer {writer}")),
            features,
            write_mode: Some(if has_vectors { WriteMode::MergeOnRead } else { WriteMode::CopyOnWrite }),
            notes: Vec::from_iter(
                is_owned.then(|| "It is catalog-managed, so its catalog may know newer commits.".into()),
            ),
            ..TableState::default()
        };
        Version { description, files: self.live.values().flat_map(with_partition).collect() }
    }

    fn take(&mut self, path: &str) -> Option<Live> {
        self.live.remove(path).inspect(|file| self.tally(file, -1))
    }

    fn tally(&mut self, file: &Live, sign: i64) {
        self.rows += i128::from(sign) * i128::from(file.rows().unwrap_or(0));
        self.uncounted += sign * i64::from(file.rows().is_none());
        self.missing += sign * file.files().filter(|file| file.is_missing(self.table)).count() as i64;
    }
}
