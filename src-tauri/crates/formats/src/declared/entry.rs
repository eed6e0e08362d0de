//! What a catalog has to be told of a table.

use std::collections::BTreeSet;

use lakeshift_core::TableFormat;
use lakeshift_core::upgrade::Column;
use serde_json::Value as Json;

use super::{Definition, Partition, types};
use crate::schema::{Field, Type, for_each_mut};
use crate::table::{View, delta, hudi, iceberg, plain};
use crate::{Error, ReadOptions, Result, Snapshot, Table, hive};

/// Enough to merge a plain table's columns from, in a time that a review can wait for.
const MAX_FOOTERS: usize = 10_000;

impl Definition {
    pub(crate) fn of(
        format: TableFormat,
        schema: &[Field],
        partitioned_by: &[String],
        source: &Snapshot,
    ) -> Self {
        let column = |field: &Field| Column {
            name: field.name.clone(),
            data_type: field
                .limited_type
                .clone()
                .unwrap_or_else(|| types::spell(field, "", &source.variants)),
            comment: field.comment.clone(),
        };
        Self {
            format,
            columns: schema.iter().map(column).collect(),
            partitioned_by: partitioned_by.into(),
            comment: source.comment.clone(),
        }
    }
}

impl Table {
    /// Delta's and Iceberg's open no data file.
    pub fn definition(&self, options: &ReadOptions) -> Result<Definition> {
        let max_files = if self.format == TableFormat::Parquet { MAX_FOOTERS } else { 0 };
        let snapshot = self.seen_as(View { version: None, max_files: Some(max_files) }).snapshot(options)?;
        Ok(Definition::of(self.format, &snapshot.schema, &snapshot.partition_columns, &snapshot))
    }

    /// The URL or path of its current Iceberg metadata file.
    pub fn iceberg_pointer(&self, options: &ReadOptions) -> Result<String> {
        iceberg::pointer(self, options.iceberg_metadata.as_deref())
    }

    /// Whether it is a Hudi table whose files have meta columns, and whether it is merge-on-read.
    pub fn hudi_kind(&self) -> Result<(bool, bool)> {
        hudi::Timeline::open(self).map(|timeline| (timeline.has_meta_columns(), timeline.is_merge_on_read()))
    }

    /// The folders of a Hudi or Parquet table's live files, each of which must give one value for each level.
    pub fn partitions(&self, levels: usize) -> Result<Vec<Partition>> {
        let paths = match self.format {
            _ if levels == 0 => return Ok(Vec::new()),
            TableFormat::Hudi => hudi::outline(self)?.0,
            _ => plain::listed_paths(self)?.0,
        };
        let folders =
            BTreeSet::from_iter(paths.iter().map(|path| path.folder_prefix().trim_end_matches('/')));
        let partition = |folder: &str| {
            let found = hive::parse(folder).filter(|found| found.len() == levels).ok_or_else(|| {
                let what = format!(
                    "The folder `{folder}` of {} does not spell one value for each partition column",
                    self.folder.location()
                );
                Error::unsupported(what, "Register the table with its own engine.")
            })?;
            Ok(Partition {
                folder: folder.into(),
                values: found.into_iter().map(|level| level.value).collect(),
            })
        };
        // Spark leaves a file without rows at the root when its first write is empty.
        folders.into_iter().filter(|folder| !folder.is_empty()).map(partition).collect()
    }
}

/// A column as a field of Spark's JSON schema. A type that Spark lacks becomes a string.
pub fn spark_field(column: &Column) -> Json {
    let field = types::parse(&column.name, &column.data_type)
        .unwrap_or_else(|| Field::new(&column.name, Type::String));
    let field = Field { comment: column.comment.clone(), is_variant: column.data_type == "variant", ..field };
    delta::schema_json(&[field], false)["fields"][0].take()
}

/// The nearest type that a Hive metastore knows.
pub fn hive_type(sql: &str) -> String {
    let Some(field) = types::parse("", sql) else { return "string".into() };
    let mut fields = [field];
    for_each_mut(&mut fields, &mut |part| {
        part.data_type = match part.data_type {
            Type::TimestampNtz => Type::Timestamp,
            Type::Time => Type::String,
            same => same,
        }
    });
    fields[0].limited_type.clone().unwrap_or_else(|| types::spell(&fields[0], "", &[]))
}
