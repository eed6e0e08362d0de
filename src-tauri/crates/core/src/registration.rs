//! Entering a table in a catalog, by Lakeshift or by another engine's own statement.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::sql_text::{identifier, literal};
use crate::{ConvertOptions, TableFormat};

/// A name in a Hive Metastore, Glue or Unity Catalog connection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CatalogName {
    pub connection: String,
    /// `schema.table`, or in Unity Catalog `catalog.schema.table`.
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RegisterRequest {
    /// A path or a URL.
    pub table: String,
    pub entry: CatalogName,
    /// Iceberg, for that side of a uniform table. The format that owns the folder if absent.
    #[serde(default)]
    pub format: Option<TableFormat>,
    /// Only `partitions`, `iceberg_metadata` and `accept_loss` are read.
    #[serde(default)]
    pub options: ConvertOptions,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct EngineStatement {
    pub engine: String,
    pub statement: String,
    /// What has to be put in, as a whole sentence.
    pub note: String,
}

/// `name` is dotted, and its last two parts are used.
pub fn iceberg_registrations(name: &str, metadata_location: &str) -> Vec<EngineStatement> {
    let mut parts = name.rsplit('.');
    let (table, schema) = (parts.next().unwrap_or(name), parts.next().unwrap_or("default"));
    let with_slashes = crate::storage::with_slashes(metadata_location);
    let metadata_location = with_slashes.as_str();
    let Some((folder, file)) = metadata_location.rsplit_once("/metadata/") else { return Vec::new() };
    let as_url = |path: &str| match path.find(":/") {
        Some(2..) => path.to_owned(),
        _ => format!("file:///{}", path.trim_start_matches('/')),
    };
    let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    let spark = format!(
        "CALL spark_catalog.system.register_table(table => {}, metadata_file => {});",
        literal(&format!("{}.{}", identifier(schema), identifier(table))),
        literal(&metadata_location.replacen("s3://", "s3a://", 1))
    );
    let trino = format!(
        "CALL iceberg.system.register_table(schema_name => {}, table_name => {}, table_location => {}, metadata_file_name => {});",
        quoted(schema),
        quoted(table),
        quoted(&as_url(folder)),
        quoted(file)
    );
    let in_bucket = metadata_location.split_once("://").and_then(|(_, rest)| rest.split_once('/'));
    let (key, volume) = match in_bucket.filter(|(bucket, _)| !bucket.is_empty()) {
        Some((bucket, key)) => (
            key,
            format!(
                "Put in an external volume at the root of {bucket}, and a catalog integration of type OBJECT_STORE."
            ),
        ),
        None => {
            (metadata_location, "Snowflake cannot read a local folder. Convert the table in a bucket.".into())
        }
    };
    let snowflake = format!(
        "CREATE ICEBERG TABLE \"{}\" EXTERNAL_VOLUME = 'volume' CATALOG = 'integration' METADATA_FILE_PATH = {};",
        table.to_uppercase().replace('"', "\"\""),
        quoted(&key.replace('\\', "\\\\"))
    );
    let statements = [
        ("Spark", spark, "Put in your Iceberg catalog, if it is not spark_catalog.".into()),
        (
            "Trino",
            trino,
            "Put in your Iceberg catalog, which needs iceberg.register-table-procedure.enabled.".into(),
        ),
        ("Snowflake", snowflake, volume),
    ];
    statements
        .map(|(engine, statement, note)| EngineStatement { engine: engine.into(), statement, note })
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_engine_gets_its_own_quoting_and_form_of_the_path() {
        let all = iceberg_registrations("main.sales.o'r\"d", "s3://lake/it's/metadata/v1.metadata.json");
        let statements = Vec::from_iter(all.iter().map(|one| one.statement.as_str()));
        let expected = [
            r#"CALL spark_catalog.system.register_table(table => '`sales`.`o\'r"d`', metadata_file => 's3a://lake/it\'s/metadata/v1.metadata.json');"#,
            r#"CALL iceberg.system.register_table(schema_name => 'sales', table_name => 'o''r"d', table_location => 's3://lake/it''s', metadata_file_name => 'v1.metadata.json');"#,
            r#"CREATE ICEBERG TABLE "O'R""D" EXTERNAL_VOLUME = 'volume' CATALOG = 'integration' METADATA_FILE_PATH = 'it''s/metadata/v1.metadata.json';"#,
        ];
        assert_eq!(statements, expected);
    }
}
