//! The metadata that Lakeshift last wrote beside a Delta log, which the next version continues.
//!
//! Catalogs and readers hold on to a table's ids, so an id never comes to mean something else.

use iceberg::spec::Schema;
use serde_json::Value as Json;

use super::schema::Columns;
use super::write::{DELTA_COMMIT, MIRROR_NUMBER};
use crate::schema::Field;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lineage {
    /// The `N` of `vN.metadata.json`.
    pub number: u64,
    metadata: Json,
}

impl Lineage {
    /// `None` if someone else wrote this metadata.
    pub fn of(metadata: &Json) -> Option<Self> {
        let number = metadata["properties"][MIRROR_NUMBER].as_str()?.parse().ok()?;
        Some(Self { number, metadata: metadata.clone() })
    }

    pub fn table_uuid(&self) -> Option<&str> {
        self.metadata["table-uuid"].as_str()
    }

    pub fn format_version(&self) -> u8 {
        if self.metadata["format-version"] == 3 { 3 } else { 2 }
    }

    pub fn next_row_id(&self) -> u64 {
        self.metadata["next-row-id"].as_u64().unwrap_or(0)
    }

    pub fn shows(&self, location: &str, delta_commit: &str) -> bool {
        self.metadata["location"] == location && self.shows_commit(delta_commit)
    }

    pub fn shows_commit(&self, delta_commit: &str) -> bool {
        self.metadata["properties"][DELTA_COMMIT] == delta_commit
    }

    pub fn columns(&self) -> Vec<Field> {
        let schema = serde_json::from_str::<Schema>(&self.metadata["schemas"][0].to_string()).ok();
        schema
            .and_then(|schema| Columns::default().fields(schema.as_struct().fields(), "").ok())
            .unwrap_or_default()
    }

    pub fn last_column_id(&self) -> i32 {
        self.id("last-column-id")
    }

    pub fn last_partition_id(&self) -> i32 {
        self.id("last-partition-id")
    }

    pub fn partition_field_id(&self, source_id: Option<i32>) -> Option<i32> {
        let mut fields = self.metadata["partition-specs"][0]["fields"].as_array()?.iter();
        let field = fields.find(|field| field["source-id"].as_i64() == source_id.map(i64::from))?;
        field["field-id"].as_i64()?.try_into().ok()
    }

    pub fn schema_id(&self, fields: &Json) -> i32 {
        self.id("current-schema-id").saturating_add((self.metadata["schemas"][0]["fields"] != *fields).into())
    }

    pub fn spec_id(&self, fields: &Json) -> i32 {
        self.id("default-spec-id")
            .saturating_add((self.metadata["partition-specs"][0]["fields"] != *fields).into())
    }

    fn id(&self, key: &str) -> i32 {
        self.metadata[key].as_i64().and_then(|id| id.try_into().ok()).unwrap_or(0)
    }
}
