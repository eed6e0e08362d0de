//! A table's entry, under Glue's names for its parts. Records and plans hold it, so its fields are a file format.
//!
//! Whatever a server has beyond these fields stays in `rest`, and goes back to it unchanged.

use std::collections::HashSet;

use lakeshift_core::inventory::Properties;
use lakeshift_core::storage::canonical;
use lakeshift_core::{FullName, Problem};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use uuid::Uuid;

use super::Catalog;

/// What servers and statistics change without changing the table.
const VOLATILE: [&str; 13] = [
    "transient_lastDdlTime",
    "last_modified_",
    "numFiles",
    "numRows",
    "numPartitions",
    "totalSize",
    "rawDataSize",
    "COLUMN_STATS_ACCURATE",
    "STATS_GENERATED",
    "DO_NOT_UPDATE_STATS",
    "spark.sql.statistics.",
    "TRANSLATED_TO_EXTERNAL",
    "bucketing_version",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct TableEntry {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_type: Option<String>,
    pub parameters: Properties,
    pub storage_descriptor: Storage,
    pub partition_keys: Vec<ColumnEntry>,
    #[serde(flatten)]
    pub rest: Map<String, Json>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Storage {
    pub columns: Vec<ColumnEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_format: Option<String>,
    pub serde_info: Serde,
    #[serde(flatten)]
    pub rest: Map<String, Json>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Serde {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serialization_library: Option<String>,
    pub parameters: Properties,
    #[serde(flatten)]
    pub rest: Map<String, Json>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct ColumnEntry {
    pub name: String,
    #[serde(rename = "Type")]
    pub data_type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(flatten)]
    pub rest: Map<String, Json>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct PartitionEntry {
    pub values: Vec<String>,
    pub storage_descriptor: Storage,
    pub parameters: Properties,
}

/// An entry with its partitions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    pub table: TableEntry,
    /// `None` if the catalog keeps no list of them.
    pub partitions: Option<Vec<PartitionEntry>>,
}

pub fn is_volatile(key: &str) -> bool {
    VOLATILE.iter().any(|start| key.starts_with(start))
}

impl TableEntry {
    pub fn parameter(&self, key: &str) -> Option<&str> {
        self.parameters.get(key).map(String::as_str)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.rest.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    /// What people change without changing the table, and a server may fill in by itself.
    pub fn labels(&self) -> Json {
        let columns = self.storage_descriptor.columns.iter().chain(&self.partition_keys);
        json!([
            self.owner,
            self.text("Description"),
            Vec::from_iter(columns.map(|column| (&column.comment, &column.rest)))
        ])
    }

    /// Equal for two entries that mean the same, however a server spells them.
    pub fn essence(&self) -> Json {
        let columns = |all: &[ColumnEntry]| {
            Vec::from_iter(
                all.iter().map(|column| format!("{} {}", column.name, column.data_type).to_lowercase()),
            )
        };
        let parameters = Vec::from_iter(self.parameters.iter().filter(|(key, _)| !is_volatile(key)));
        let storage = &self.storage_descriptor;
        json!([storage.essence(), columns(&storage.columns), columns(&self.partition_keys), parameters])
    }
}

impl Storage {
    fn essence(&self) -> Json {
        let Serde { serialization_library, parameters, .. } = &self.serde_info;
        json!([self.location.as_deref().map(canonical), self.input_format, serialization_library, parameters])
    }
}

impl PartitionEntry {
    fn essence(&self) -> String {
        json!([self.values, self.storage_descriptor.essence()]).to_string()
    }
}

impl Recorded {
    pub fn read(catalog: &dyn Catalog, name: &FullName) -> Result<Option<Self>, Problem> {
        catalog.table(name)?.map(|table| Self::with_partitions(catalog, name, table)).transpose()
    }

    pub fn with_partitions(
        catalog: &dyn Catalog,
        name: &FullName,
        table: TableEntry,
    ) -> Result<Self, Problem> {
        let partitions = if table.partition_keys.is_empty() { None } else { catalog.partitions(name)? };
        Ok(Self { table, partitions })
    }

    /// Those of its partitions that the other lacks.
    pub fn partitions_beyond(&self, other: &Self) -> Vec<&PartitionEntry> {
        let theirs: HashSet<String> =
            other.partitions.iter().flatten().map(PartitionEntry::essence).collect();
        self.partitions.iter().flatten().filter(|partition| !theirs.contains(&partition.essence())).collect()
    }

    /// Whether it is the other, with all or some of its partitions.
    pub fn is_part_of(&self, other: &Self) -> bool {
        self.table.essence() == other.table.essence() && self.partitions_beyond(other).is_empty()
    }

    pub fn digest(&self) -> String {
        let mut partitions: Vec<String> =
            self.partitions.iter().flatten().map(PartitionEntry::essence).collect();
        partitions.sort();
        Uuid::new_v5(
            &Uuid::NAMESPACE_OID,
            json!([self.table.essence(), self.table.labels(), partitions]).to_string().as_bytes(),
        )
        .to_string()
    }
}
