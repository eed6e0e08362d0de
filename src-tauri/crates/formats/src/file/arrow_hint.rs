//! The Arrow schema that pandas, Polars and DataFusion leave in a footer.
//!
//! Most engines ignore it. pyiceberg obeys it, and then fails on a type that Iceberg lacks.

use std::fmt;

use arrow::datatypes::DataType;
use parquet::arrow::{ARROW_SCHEMA_META_KEY, parquet_to_arrow_schema};
use parquet::file::metadata::FileMetaData;
use serde::{Deserialize, Serialize};

const UTC_SPELLINGS: [&str; 4] = ["UTC", "+00:00", "Etc/UTC", "Z"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Obstacle {
    ViewType,
    Zone,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ViewType => "an Arrow view type",
            Self::Zone => "a time zone other than UTC",
        })
    }
}

pub fn text_of(metadata: &FileMetaData) -> Option<&str> {
    metadata.key_value_metadata()?.iter().find(|pair| pair.key == ARROW_SCHEMA_META_KEY)?.value.as_deref()
}

/// What in the hint stops pyiceberg, if anything.
pub fn obstacle(metadata: &FileMetaData) -> Option<Obstacle> {
    let hinted = parquet_to_arrow_schema(metadata.schema_descr(), metadata.key_value_metadata()).ok()?;
    hinted.fields().iter().find_map(|field| obstacle_in(field.data_type()))
}

/// None if the hint cannot be decoded, since other readers then ignore it.
pub fn durations(metadata: &FileMetaData) -> Vec<String> {
    let hinted = parquet_to_arrow_schema(metadata.schema_descr(), metadata.key_value_metadata());
    let fields = hinted.iter().flat_map(|schema| schema.flattened_fields());
    fields
        .filter(|field| matches!(field.data_type(), DataType::Duration(_)))
        .map(|field| field.name().clone())
        .collect()
}

fn obstacle_in(data_type: &DataType) -> Option<Obstacle> {
    use DataType::*;
    match data_type {
        Utf8View | BinaryView | ListView(_) | LargeListView(_) => Some(Obstacle::ViewType),
        Timestamp(_, Some(zone)) if !UTC_SPELLINGS.contains(&&**zone) => Some(Obstacle::Zone),
        Struct(members) => members.iter().find_map(|member| obstacle_in(member.data_type())),
        List(part) | LargeList(part) | FixedSizeList(part, _) | Map(part, _) => obstacle_in(part.data_type()),
        Dictionary(_, values) => obstacle_in(values),
        _ => None,
    }
}
