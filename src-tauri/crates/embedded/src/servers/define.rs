//! Writes the entry by which Spark, Trino and Athena find a table of each format.

use lakeshift_core::TableFormat;
use lakeshift_core::inventory::Properties;
use lakeshift_core::storage::with_slashes;
use lakeshift_core::upgrade::Column;
use lakeshift_formats::{Definition, HUDI_META_COLUMNS, NULL_PARTITION, Partition, hive_type, spark_field};
use serde_json::json;

use super::describe::{PARTITION_PROVIDER, POINTER, PROVIDER, SPARK_SCHEMA};
use super::entry::{ColumnEntry, PartitionEntry, Serde, Storage, TableEntry, is_volatile};

/// Old metastores hold no longer parameter, and no longer comment on a column.
const PARAMETER_CHARS: usize = 4000;
const COMMENT_CHARS: usize = 255;
/// What says how the old format is read or written.
const FORMAT_KEYS: &str = "table_type metadata_location previous_metadata_location storage_handler uuid snapshot-count \
    format-version provider classification";
const FORMAT_PREFIXES: &str = "spark.sql. delta. hoodie. write. current-s default-partition- default-sort- last_commit_ projection. \
    engine.hive. storage.location.template";
const HUDI_KEYS: [&str; 4] = ["type", "primaryKey", "preCombineField", "orderingFields"];

/// How a Hudi table stores its rows.
#[derive(Debug, Clone, Copy, Default)]
pub struct HudiKind {
    pub has_meta_columns: bool,
    pub is_merge_on_read: bool,
}

/// It takes its kind, its owner and the user's own parameters from the entry that it replaces.
pub fn entry(
    name: &str,
    location: &str,
    definition: &Definition,
    hudi: HudiKind,
    old: Option<&TableEntry>,
) -> TableEntry {
    let format = definition.format;
    let mut entry = old.map(carried).unwrap_or_else(|| TableEntry {
        name: name.into(),
        owner: Some(crate::catalog::user()),
        table_type: Some("EXTERNAL_TABLE".into()),
        parameters: [("EXTERNAL".into(), "TRUE".into())].into(),
        ..TableEntry::default()
    });
    if let Some(comment) = &definition.comment {
        entry.parameters.entry("comment".into()).or_insert_with(|| comment.clone());
    }
    let (data, keys) = arranged(definition, hudi, old);
    let listed = |columns: &[Column]| columns.iter().map(|column| column_entry(column, old)).collect();
    (entry.storage_descriptor, entry.partition_keys) =
        (storage(format, location, hudi, listed(&data)), listed(&keys));
    match format {
        TableFormat::Iceberg => entry.parameters.extend([("table_type".into(), "ICEBERG".into())]),
        // Spark insists on a schema, and takes the real one from the log. Athena goes by the table type.
        TableFormat::Delta => entry.parameters.extend(
            spark_parameters(format, &[], &[]).into_iter().chain([("table_type".into(), "DELTA".into())]),
        ),
        _ => entry.parameters.extend(spark_parameters(format, &data, &keys)),
    }
    entry
}

/// For a table that Spark reads as `csv`, `orc` or another source without a table format.
pub fn data_source(
    name: &str,
    provider: &str,
    location: &str,
    columns: &[Column],
    partitioned_by: &[String],
) -> TableEntry {
    let definition = Definition {
        format: TableFormat::Parquet,
        columns: columns.into(),
        partitioned_by: partitioned_by.into(),
        comment: None,
    };
    let mut entry = entry(name, location, &definition, HudiKind::default(), None);
    entry.parameters.insert(PROVIDER.into(), provider.to_lowercase());
    entry.parameters.remove(PARTITION_PROVIDER);
    entry
}

pub fn point_at(entry: &mut TableEntry, metadata_location: &str) {
    entry.parameters.insert(POINTER.into(), with_slashes(metadata_location));
}

pub fn partition(table: &TableEntry, partition: &Partition) -> PartitionEntry {
    let root = table.storage_descriptor.location.as_deref().unwrap_or_default().trim_end_matches('/');
    let mut storage = Storage {
        location: Some(format!("{root}/{}", partition.folder)),
        ..table.storage_descriptor.clone()
    };
    storage.serde_info.parameters.remove("path");
    let values =
        partition.values.iter().map(|value| value.clone().unwrap_or(NULL_PARTITION.into())).collect();
    PartitionEntry { values, storage_descriptor: storage, parameters: Properties::new() }
}

fn carried(old: &TableEntry) -> TableEntry {
    let was_hudi = old.table_format() == Some(TableFormat::Hudi);
    let is_of_format = |key: &str| {
        FORMAT_KEYS.split_whitespace().any(|known| known == key)
            || FORMAT_PREFIXES.split_whitespace().any(|start| key.starts_with(start))
            || (was_hudi && HUDI_KEYS.contains(&key))
    };
    let mut entry = old.clone();
    entry.parameters.retain(|key, _| !is_of_format(key) && !is_volatile(key));
    entry
}

/// The columns in the files, and the partition keys. Delta and Iceberg keep their partitioning to themselves.
fn arranged(definition: &Definition, hudi: HudiKind, old: Option<&TableEntry>) -> (Vec<Column>, Vec<Column>) {
    let (known, is_hudi) =
        (old.map(TableEntry::columns).unwrap_or_default(), definition.format == TableFormat::Hudi);
    let meta = HUDI_META_COLUMNS.iter().filter(|_| is_hudi && hudi.has_meta_columns);
    let meta = meta.map(|name| Column { name: (*name).into(), data_type: "string".into(), comment: None });
    let commented = definition.columns.iter().map(|column| {
        let earlier = known.iter().find(|own| own.name.eq_ignore_ascii_case(&column.name));
        Column {
            comment: column.comment.clone().or(earlier.and_then(|own| own.comment.clone())),
            ..column.clone()
        }
    });
    let mut data: Vec<Column> = meta.chain(commented).collect();
    let names =
        definition.partitioned_by.iter().filter(|_| is_hudi || definition.format == TableFormat::Parquet);
    let keys = names
        .filter_map(|name| Some(data.remove(data.iter().position(|column| column.name == *name)?)))
        .collect();
    (data, keys)
}

fn column_entry(column: &Column, old: Option<&TableEntry>) -> ColumnEntry {
    let mut earlier =
        old.into_iter().flat_map(|old| old.storage_descriptor.columns.iter().chain(&old.partition_keys));
    let mut rest = earlier
        .find(|own| own.name.eq_ignore_ascii_case(&column.name))
        .map(|own| own.rest.clone())
        .unwrap_or_default();
    if let Some(parameters) = rest.get_mut("Parameters").and_then(|all| all.as_object_mut()) {
        parameters.retain(|key, _| !key.starts_with("iceberg."));
    }
    ColumnEntry {
        name: column.name.to_lowercase(),
        data_type: hive_type(&column.data_type),
        comment: column
            .comment
            .as_ref()
            .map(|text| text.replace(['\r', '\n'], " ").chars().take(COMMENT_CHARS).collect()),
        rest,
    }
}

/// A reader that knows neither Delta nor Iceberg gets classes on which it fails, and not old rows.
fn storage(format: TableFormat, location: &str, hudi: HudiKind, columns: Vec<ColumnEntry>) -> Storage {
    const PARQUET: [&str; 2] = [
        "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
        "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
    ];
    const LAZY: &str = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
    let (input, [output, library]) = match format {
        TableFormat::Delta => (
            "org.apache.hadoop.mapred.SequenceFileInputFormat",
            ["org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat", LAZY],
        ),
        TableFormat::Iceberg => {
            ("org.apache.hadoop.mapred.FileInputFormat", ["org.apache.hadoop.mapred.FileOutputFormat", LAZY])
        }
        TableFormat::Hudi if hudi.is_merge_on_read => {
            ("org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat", PARQUET)
        }
        TableFormat::Hudi => ("org.apache.hudi.hadoop.HoodieParquetInputFormat", PARQUET),
        TableFormat::Parquet => ("org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat", PARQUET),
    };
    let path = (format != TableFormat::Iceberg).then(|| ("path".into(), location.into()));
    let parameters = path.into_iter().chain([("serialization.format".into(), "1".into())]).collect();
    Storage {
        columns,
        location: Some(location.into()),
        input_format: Some(input.into()),
        output_format: Some(output.into()),
        serde_info: Serde {
            serialization_library: Some(library.into()),
            parameters,
            rest: Default::default(),
        },
        rest: json!({ "NumberOfBuckets": -1, "BucketColumns": [], "SortColumns": [], "Parameters": {} })
            .as_object()
            .cloned()
            .unwrap_or_default(),
    }
}

fn spark_parameters(format: TableFormat, data: &[Column], keys: &[Column]) -> Properties {
    let fields = Vec::from_iter(data.iter().chain(keys).map(spark_field));
    let schema: Vec<char> = json!({ "type": "struct", "fields": fields }).to_string().chars().collect();
    let mut parameters = Properties::from([(PROVIDER.into(), format.to_string().to_lowercase())]);
    let mut add_list = |count: &str, each: &str, items: Vec<String>| {
        parameters.extend(
            (!items.is_empty()).then(|| (format!("{SPARK_SCHEMA}.{count}"), items.len().to_string())),
        );
        parameters.extend(
            items
                .into_iter()
                .enumerate()
                .map(|(index, item)| (format!("{SPARK_SCHEMA}.{each}.{index}"), item)),
        );
    };
    add_list("numParts", "part", schema.chunks(PARAMETER_CHARS).map(String::from_iter).collect());
    add_list("numPartCols", "partCol", keys.iter().map(|key| key.name.clone()).collect());
    parameters.extend(
        (format == TableFormat::Parquet && !keys.is_empty())
            .then(|| (PARTITION_PROVIDER.into(), "catalog".into())),
    );
    parameters
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn column() -> impl Strategy<Value = (String, &'static str, Option<String>)> {
        let types =
            ["bigint", "timestamp_ntz", "decimal(9,2)", "varchar(7)", "map<string,array<struct<`a b`:int>>>"];
        (
            "[a-zA-Zø\" ]{1,300}",
            proptest::sample::select(types.to_vec()),
            proptest::option::of("[a-z\n]{1,300}"),
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_entry_is_read_back_as_it_was_defined(
            format in proptest::sample::select(&TableFormat::ALL[..]),
            drawn in prop::collection::vec(column(), 2..30),
        ) {
            let numbered = drawn.into_iter().enumerate();
            let columns = Vec::from_iter(numbered.map(|(at, (name, sql, comment))| Column { name: format!("{name}{at}"), data_type: sql.into(), comment }));
            let partitioned_by = vec![columns.last().unwrap().name.clone()];
            let definition = Definition { format, columns, partitioned_by, comment: None };

            let entry = entry("t", "s3://lake/t", &definition, HudiKind::default(), None);

            prop_assert_eq!((entry.table_format(), entry.location()), (Some(format), Some("s3://lake/t")));
            prop_assert!(entry.parameters.values().all(|text| text.chars().count() <= PARAMETER_CHARS));
            if matches!(format, TableFormat::Hudi | TableFormat::Parquet) {
                prop_assert_eq!((entry.columns(), entry.partitioned_by()), (definition.columns, definition.partitioned_by));
            }
        }
    }
}
