//! What an entry means: its format, and the schema that Spark keeps behind a placeholder.

use std::collections::BTreeMap;

use lakeshift_core::inventory::{
    Bucketing, HIVE_CATALOG, HiveColumn, HiveObject, ObjectKind, SerdeClasses, Source, ViewDefinition,
};
use lakeshift_core::upgrade::{Column, Entry};
use lakeshift_core::{ErrorCode, Problem, TableFormat, type_text};
use serde_json::Value as Json;

use super::entry::{ColumnEntry, TableEntry, is_volatile};

pub const PROVIDER: &str = "spark.sql.sources.provider";
pub const SPARK_SCHEMA: &str = "spark.sql.sources.schema";
pub const PARTITION_PROVIDER: &str = "spark.sql.partitionProvider";
pub const POINTER: &str = "metadata_location";

impl TableEntry {
    pub fn is_view(&self) -> bool {
        self.table_type.as_deref().is_some_and(|kind| kind.ends_with("VIEW"))
    }

    /// In upper case, such as `DELTA`, `CSV`, or `HIVE` for a table that is read through its SerDe.
    pub fn format(&self) -> String {
        let is =
            |key: &str, text: &str| self.parameter(key).is_some_and(|own| own.eq_ignore_ascii_case(text));
        let has =
            |class: Option<&str>, word: &str| class.is_some_and(|class| class.to_lowercase().contains(word));
        let (handler, input) =
            (self.parameter("storage_handler"), self.storage_descriptor.input_format.as_deref());
        match self.provider() {
            _ if is("table_type", "iceberg") || has(handler, "iceberg") => "ICEBERG".into(),
            _ if is("table_type", "delta") || has(handler, "io.delta.") => "DELTA".into(),
            _ if has(input, "hoodie") => "HUDI".into(),
            Some(provider) => provider,
            None if is("transactional", "true") => "HIVE ACID".into(),
            // Such a table's folder holds lists of files, and not the files.
            None if has(input, "symlinktext") => "SYMLINK MANIFEST".into(),
            None => handler.map_or("HIVE".into(), str::to_uppercase),
        }
    }

    /// If it is one of the four.
    pub fn table_format(&self) -> Option<TableFormat> {
        let storage = &self.storage_descriptor;
        let ends =
            |class: &Option<String>, name: &str| class.as_deref().is_some_and(|class| class.ends_with(name));
        let is_parquet = ends(&storage.serde_info.serialization_library, ".ParquetHiveSerDe")
            && ends(&storage.input_format, ".MapredParquetInputFormat");
        match self.format().as_str() {
            "HIVE" => is_parquet.then_some(TableFormat::Parquet),
            other => other.parse().ok(),
        }
    }

    /// For a message, such as `ORC` or `OpenCSVSerde`.
    pub fn format_name(&self) -> String {
        let library =
            self.storage_descriptor.serde_info.serialization_library.as_deref().unwrap_or("an unknown SerDe");
        match (self.format().as_str(), library.rsplit('.').next().unwrap_or(library)) {
            ("HIVE", "OrcSerde") => "ORC".into(),
            ("HIVE", "AvroSerDe") => "Avro".into(),
            ("HIVE", class) => format!("a Hive table with {class}"),
            (other, _) => other.into(),
        }
    }

    /// A data-source table's own location may be a placeholder.
    pub fn location(&self) -> Option<&str> {
        let storage = &self.storage_descriptor;
        let path = storage.serde_info.parameters.get("path").filter(|_| self.provider().is_some());
        path.or(storage.location.as_ref()).map(String::as_str).filter(|location| !location.is_empty())
    }

    /// Whether its readers find its partitions in the catalog, and not by listing its folder.
    pub fn lists_partitions(&self) -> bool {
        !self.is_projected()
            && (self.provider().is_none() || self.parameter(PARTITION_PROVIDER) == Some("catalog"))
    }

    /// Whether Athena computes its partitions from ranges.
    pub fn is_projected(&self) -> bool {
        self.parameter("projection.enabled").is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    /// Those for which Spark gives a default, and not null, in a file that lacks them.
    pub fn defaulted_columns(&self) -> Vec<String> {
        let has_default = |field: &&Json| {
            field["metadata"]["EXISTS_DEFAULT"]
                .as_str()
                .is_some_and(|text| !text.eq_ignore_ascii_case("null"))
        };
        self.spark_fields()
            .iter()
            .filter(has_default)
            .filter_map(|field| field["name"].as_str().map(Into::into))
            .collect()
    }

    pub fn partitioned_by(&self) -> Vec<String> {
        match self.numbered(&format!("{SPARK_SCHEMA}.numPartCols"), &format!("{SPARK_SCHEMA}.partCol.")) {
            names if names.is_empty() => self.partition_keys.iter().map(|key| key.name.clone()).collect(),
            names => names,
        }
    }

    /// With the partition columns. Empty where only the table's own metadata has them.
    pub fn columns(&self) -> Vec<Column> {
        let own = self.storage_descriptor.columns.iter();
        let is_placeholder =
            matches!(own.as_slice(), [only] if only.name == "col" && only.data_type == "array<string>");
        let listed = |column: &ColumnEntry| Column {
            name: column.name.clone(),
            data_type: type_text::canonical(&column.data_type)
                .unwrap_or_else(|| column.data_type.to_lowercase()),
            comment: column.comment.clone().filter(|text| !text.is_empty() && text != "from deserializer"),
        };
        let in_hive: Vec<Column> = own.chain(&self.partition_keys).map(listed).collect();
        match (self.spark_columns(), self.provider()) {
            (Some(columns), Some(_)) => columns,
            (None, Some(_)) if is_placeholder => Vec::new(),
            // Spark's copy keeps the names' case, but Hive may have changed the table since.
            (Some(columns), None) if is_same_but_for_case(&columns, &in_hive) => columns,
            _ => in_hive,
        }
    }

    /// As a crawl spells it.
    pub fn described(&self, schema: &str) -> Entry {
        let (columns, storage) = (self.columns(), &self.storage_descriptor);
        let is_shown = |key: &str| {
            key != "comment"
                && key != "EXTERNAL"
                && !key.starts_with("spark.sql.")
                && !key.starts_with("view.")
        };
        let properties = self
            .parameters
            .iter()
            .filter(|(key, _)| is_shown(key) && (*key == "transient_lastDdlTime" || !is_volatile(key)));
        let column =
            |column: &Column| HiveColumn { name: column.name.clone(), data_type: column.data_type.clone() };
        let mut object = HiveObject {
            source: Source::new(schema, &self.name),
            owner: self.owner.clone().filter(|owner| !owner.is_empty()),
            comment: self.parameter("comment").or(self.text("Description")).map(Into::into),
            columns: (!columns.is_empty()).then(|| columns.iter().map(column).collect()),
            properties: properties.map(|(key, value)| (key.clone(), value.clone())).collect(),
            ..HiveObject::default()
        };
        if self.is_view() {
            (object.kind, object.view, object.error) =
                (ObjectKind::View, Some(self.view(schema)), self.foreign_view(&object.source));
        } else {
            let (format, text) = (self.format(), |class: &Option<String>| class.clone().unwrap_or_default());
            object.serde = (format == "HIVE").then(|| SerdeClasses {
                library: text(&storage.serde_info.serialization_library),
                input_format: text(&storage.input_format),
                output_format: text(&storage.output_format),
            });
            object.is_managed = self.table_type.as_deref() == Some("MANAGED_TABLE");
            (object.format, object.location) = (Some(format), self.location().map(Into::into));
            (object.partitioned_by, object.bucketing) = (self.partitioned_by(), self.bucketing());
            object.options = storage.serde_info.parameters.clone();
            object.options.retain(|key, _| key != "path");
        }
        let comments = columns.into_iter().filter_map(|column| Some((column.name, column.comment?)));
        Entry {
            id: String::new(),
            object,
            column_comments: BTreeMap::from_iter(comments),
            ..Entry::default()
        }
    }

    pub fn bucketing(&self) -> Option<Bucketing> {
        let spark = |count: &str, each: &str| {
            self.numbered(&format!("{SPARK_SCHEMA}.{count}"), &format!("{SPARK_SCHEMA}.{each}."))
        };
        if let Some(buckets) =
            self.parameter(&format!("{SPARK_SCHEMA}.numBuckets")).and_then(|text| text.parse().ok())
        {
            return Some(Bucketing {
                buckets,
                columns: spark("numBucketCols", "bucketCol"),
                sorted_by: spark("numSortCols", "sortCol"),
            });
        }
        let storage = Json::Object(self.storage_descriptor.rest.clone());
        let names = |key: &str| {
            let items = storage[key].as_array().into_iter().flatten();
            Vec::from_iter(
                items.filter_map(|item| Some(item.as_str().or(item["Column"].as_str())?.to_owned())),
            )
        };
        let buckets = storage["NumberOfBuckets"]
            .as_u64()
            .and_then(|buckets| buckets.try_into().ok())
            .filter(|buckets| *buckets > 0)?;
        Some(Bucketing { buckets, columns: names("BucketColumns"), sorted_by: names("SortColumns") })
    }

    /// Of a table that Spark reads without its SerDe.
    fn provider(&self) -> Option<String> {
        let provider = self.parameter(PROVIDER)?.to_uppercase();
        let packages = ["ORG.APACHE.SPARK.SQL.", "COM.DATABRICKS.SPARK.", "ORG.APACHE."];
        let short = packages.iter().find_map(|package| provider.strip_prefix(package)).unwrap_or(&provider);
        (short != "HIVE").then(|| short.into())
    }

    fn spark_fields(&self) -> Vec<Json> {
        let parts =
            || self.numbered(&format!("{SPARK_SCHEMA}.numParts"), &format!("{SPARK_SCHEMA}.part.")).concat();
        let schema =
            serde_json::from_str::<Json>(&self.parameter(SPARK_SCHEMA).map_or_else(parts, Into::into));
        schema
            .ok()
            .and_then(|mut schema| schema.get_mut("fields")?.as_array_mut().map(std::mem::take))
            .unwrap_or_default()
    }

    fn spark_columns(&self) -> Option<Vec<Column>> {
        let column = |field: &Json| {
            Some(Column {
                name: field["name"].as_str()?.into(),
                data_type: type_text::from_json(field)?,
                comment: field["metadata"]["comment"].as_str().map(Into::into),
            })
        };
        Some(self.spark_fields()).filter(|fields| !fields.is_empty())?.iter().map(column).collect()
    }

    /// Spark keeps a list as a count, and one parameter for each item.
    fn numbered(&self, count: &str, each: &str) -> Vec<String> {
        let count: usize = self.parameter(count).and_then(|text| text.parse().ok()).unwrap_or(0);
        (0..count).map_while(|index| self.parameters.get(&format!("{each}{index}")).cloned()).collect()
    }

    fn view(&self, schema: &str) -> ViewDefinition {
        let namespace =
            self.numbered("view.catalogAndNamespace.numParts", "view.catalogAndNamespace.part.").join(".");
        let binds_in = match namespace.strip_prefix("spark_catalog.") {
            None if !namespace.is_empty() => namespace,
            stated => format!(
                "{HIVE_CATALOG}.{}",
                stated.or(self.parameter("view.default.database")).unwrap_or(schema)
            ),
        };
        ViewDefinition {
            // Hive has put each name's database into the expanded text.
            text: self.text("ViewExpandedText").or(self.text("ViewOriginalText")).unwrap_or_default().into(),
            binds_in: Some(binds_in),
            query_columns: self.numbered("view.query.out.numCols", "view.query.out.col."),
        }
    }

    fn foreign_view(&self, source: &Source) -> Option<Problem> {
        let what = match self.table_type.as_deref() {
            Some("MATERIALIZED_VIEW") => "a materialized view of Hive's",
            _ if self.parameter("presto_view") == Some("true") => "a view in the SQL of Trino or Athena",
            _ => return None,
        };
        Some(Problem::new(
            ErrorCode::Unsupported,
            format!("{source} is {what}"),
            "Write it again in Spark's SQL, or skip it.",
        ))
    }
}

fn is_same_but_for_case(ours: &[Column], theirs: &[Column]) -> bool {
    let folded = |columns: &[Column]| {
        Vec::from_iter(
            columns.iter().map(|column| format!("{} {}", column.name, column.data_type).to_lowercase()),
        )
    };
    folded(ours) == folded(theirs)
}
