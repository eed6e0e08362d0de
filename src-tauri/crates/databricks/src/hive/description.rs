//! An object from the named fields in which Spark describes it.

use std::collections::BTreeMap;

use lakeshift_core::inventory::{
    Bucketing, HIVE_CATALOG, HiveColumn, HiveObject, ObjectKind, Properties, SerdeClasses, Source,
    ViewDefinition, redact,
};
use sha2::{Digest, Sha256};

use super::types;
use crate::sql::ddl::{Token, tokens};

pub type Fields = BTreeMap<String, String>;

const DETAILS_HEADING: &str = "# Detailed Table Information";
const PARTITIONS_HEADING: &str = "# Partition Information";
const DDL_TIME: &str = "transient_lastDdlTime";

pub fn relation(source: &Source, fields: &Fields) -> HiveObject {
    let field = |key: &str| fields.get(key).filter(|value| !value.is_empty()).cloned();
    let list = |key: &str| fields.get(key).map_or("", |text| between(text, '[', ']'));
    let mut object = HiveObject {
        source: source.clone(),
        owner: field("Owner"),
        comment: field("Comment"),
        properties: pairs(list("Table Properties").split(", "), '='),
        ..HiveObject::default()
    };
    if let Some(text) = field("View Text") {
        let namespace =
            field("View Catalog and Namespace").map(|name| name.replace("spark_catalog.", "hive_metastore."));
        let binds_in =
            namespace.or(field("View Default Database").map(|schema| format!("{HIVE_CATALOG}.{schema}")));
        let query_columns = list("View Query Output Columns").split(", ").filter(|name| !name.is_empty());
        let query_columns = query_columns.map(types::unquoted).collect();
        (object.kind, object.view) =
            (ObjectKind::View, Some(ViewDefinition { text, binds_in, query_columns }));
    } else {
        object.is_managed = field("Type").is_some_and(|kind| kind == "MANAGED");
        object.format = Some(format(&field("Provider").unwrap_or("hive".into()), &object.properties));
        object.location = field("Location");
        object.partitioned_by = names(list("Partition Columns"));
        object.options = pairs(list("Storage Properties").split(", "), '=');
        object.bucketing =
            field("Num Buckets").and_then(|count| count.parse().ok()).map(|buckets| Bucketing {
                buckets,
                columns: names(list("Bucket Columns")),
                sorted_by: names(list("Sort Columns")),
            });
        // Any other provider's SerDe is a stand-in that is never used.
        let is_hive = object.format.as_deref() == Some("HIVE");
        object.serde = field("Serde Library").filter(|_| is_hive).map(|library| SerdeClasses {
            library,
            input_format: field("InputFormat").unwrap_or_default(),
            output_format: field("OutputFormat").unwrap_or_default(),
        });
    }
    let stated: Vec<_> = object.properties.iter().filter(|(key, _)| *key != DDL_TIME).collect();
    object.is_sketch = object.is_delta() || !stated.is_empty();
    object.listing_digest = Some(hex::encode(&Sha256::digest(format!("{stated:?}"))[..8]));
    object
}

/// From the rows of `DESCRIBE TABLE EXTENDED`, by section: a column can be named `Location`.
pub fn table(source: &Source, rows: &[[String; 2]]) -> HiveObject {
    let is_heading =
        |[name, value]: &[String; 2]| value.is_empty() || (name == "# col_name" && value == "data_type");
    let section = |heading: &'static str| {
        let below = rows.iter().skip_while(move |[name, value]| name != heading || !value.is_empty());
        below.skip_while(move |row| is_heading(row))
    };
    let mut object = relation(
        source,
        &section(DETAILS_HEADING).map(|[key, value]| (key.clone(), value.clone())).collect(),
    );
    let partitions = section(PARTITIONS_HEADING).take_while(|row| !is_heading(row));
    object.partitioned_by = partitions.map(|[name, _]| name.clone()).collect();
    let columns = rows.iter().take_while(|row| !is_heading(row));
    let column = |[name, data_type]: &[String; 2]| {
        (!types::is_shortened(data_type))
            .then(|| HiveColumn { name: name.clone(), data_type: data_type.clone() })
    };
    object.columns = columns.map(column).collect();
    object
}

/// The size that `ANALYZE` last recorded, from the rows of `DESCRIBE TABLE EXTENDED`.
pub fn recorded_bytes(rows: &[[String; 2]]) -> Option<u64> {
    let mut details = rows.iter().skip_while(|[name, _]| name != DETAILS_HEADING);
    details.find(|[name, _]| name == "Statistics")?[1].split_once(" bytes")?.0.parse().ok()
}

/// From the rows of `DESCRIBE SCHEMA EXTENDED`.
pub fn schema(name: &str, rows: &[[String; 2]]) -> HiveObject {
    let field = |key: &str| {
        rows.iter().find(|[own, value]| own == key && !value.is_empty()).map(|[_, value]| value.clone())
    };
    let properties = field("Properties").unwrap_or_default();
    HiveObject {
        owner: field("Owner"),
        comment: field("Comment").or(field("Description")),
        location: field("Location"),
        properties: pairs(between(between(&properties, '(', ')'), '(', ')').split("), ("), ','),
        ..HiveObject::new(ObjectKind::Schema, name, "")
    }
}

fn format(provider: &str, properties: &Properties) -> String {
    let provider = provider.to_uppercase();
    let short = ["ORG.APACHE.SPARK.SQL.", "COM.DATABRICKS.SPARK.", "ORG.APACHE."]
        .iter()
        .find_map(|package| provider.strip_prefix(package));
    let is_iceberg = properties.get("table_type").is_some_and(|kind| kind.eq_ignore_ascii_case("iceberg"));
    if is_iceberg { "ICEBERG".into() } else { short.unwrap_or(&provider).into() }
}

/// Spark joins properties without escaping them, so a piece with no key belongs to the value before it.
fn pairs<'a>(pieces: impl Iterator<Item = &'a str>, separator: char) -> Properties {
    let mut pairs = Vec::<(String, String)>::new();
    for piece in pieces {
        match (piece.split_once(separator).filter(|(key, _)| !key.is_empty()), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key.into(), value.into())),
            (None, Some((_, value))) => value.extend([", ", piece]),
            (None, None) => {}
        }
        // Whatever follows a secret that Spark left in the clear may be the rest of it.
        let is_exposed =
            |(key, value): &&mut (String, String)| redact::is_secret_key(key) && value != redact::REDACTED;
        if separator == '=' && pairs.last_mut().filter(is_exposed).is_some() {
            break;
        }
    }
    let mut properties = pairs.into_iter().collect();
    redact::properties(&mut properties);
    properties
}

fn between(text: &str, open: char, close: char) -> &str {
    text.strip_prefix(open).and_then(|rest| Some(rest.rsplit_once(close)?.0)).unwrap_or_default()
}

fn names(list: &str) -> Vec<String> {
    let name = |token| if let Token::Quoted(name) | Token::Word(name) = token { Some(name) } else { None };
    tokens(list).into_iter().filter_map(name).collect()
}
