//! Unity Catalog's description of a table, both ways.

use std::collections::BTreeMap;

use lakeshift_core::inventory::{HiveObject, ObjectKind, Properties, ViewDefinition};
use lakeshift_core::storage::{file_location, is_url};
use lakeshift_core::upgrade::{Column, Entry};
use lakeshift_core::{FullName, type_text};
use lakeshift_formats::spark_field;
use serde_json::{Value as Json, json};

use super::side::folder_path;
use super::{TableEntry, define};

pub const FORMATS: [&str; 7] = ["DELTA", "PARQUET", "CSV", "JSON", "ORC", "AVRO", "TEXT"];
/// Where an entry keeps the description that it was made from.
const INFO: &str = "Unity";
/// Spark's connector passes a property with this prefix to the reader, as an option.
const OPTION: &str = "option.";
const REQUEST: &str =
    "name catalog_name schema_name table_type data_source_format columns storage_location comment properties";

/// The error says what the server cannot do.
pub fn info_of(name: &FullName, entry: &Entry) -> Result<Json, String> {
    let HiveObject { format, location, partitioned_by, options, properties, comment, view, .. } =
        &entry.object;
    if let Some(format) = format.as_deref().filter(|format| !FORMATS.contains(format)) {
        return Err(format!("hold {name}, a table in the format {format}"));
    }
    let column = |(position, column): (usize, &Column)| {
        let word = column.data_type.split(['(', '<']).next().unwrap_or_default();
        let known = [
            ("bigint", "long"),
            ("tinyint", "byte"),
            ("smallint", "short"),
            ("varchar", "string"),
            ("char", "string"),
        ];
        json!({
            "name": column.name,
            "type_text": column.data_type,
            "type_json": spark_field(column).to_string(),
            "type_name": known.iter().find(|(sql, _)| *sql == word).map_or(word, |(_, own)| own).to_uppercase(),
            "position": position,
            "nullable": true,
            "comment": column.comment,
            "partition_index": partitioned_by.iter().position(|key| key.eq_ignore_ascii_case(&column.name)),
        })
    };
    let options = options.iter().filter(|(key, _)| *key != "serialization.format");
    let mut properties: Properties = properties
        .clone()
        .into_iter()
        .chain(options.map(|(key, value)| (format!("{OPTION}{key}"), value.clone())))
        .collect();
    properties.retain(|key, _| key != "table_type" && !super::entry::is_volatile(key));
    Ok(json!({
        "name": name.name,
        "catalog_name": name.catalog,
        "schema_name": name.schema,
        "table_type": if view.is_some() { "VIEW" } else { "EXTERNAL" },
        "view_definition": view.as_ref().map(|view| &view.text),
        "data_source_format": format,
        "columns": Json::from_iter(entry.columns().iter().enumerate().map(column)),
        "storage_location": location.as_deref().map(url_of),
        "comment": comment,
        "properties": properties,
    }))
}

pub fn described(info: &Json) -> Entry {
    let text = |json: &Json| json.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let mut listed = Vec::from_iter(info["columns"].as_array().into_iter().flatten());
    listed.sort_by_key(|column| column["position"].as_i64());
    let column = |column: &&Json| {
        let as_json = text(&column["type_json"])
            .and_then(|json| type_text::from_json(&serde_json::from_str(&json).ok()?));
        Column {
            name: text(&column["name"]).unwrap_or_default(),
            data_type: as_json.or(text(&column["type_text"])).unwrap_or_default(),
            comment: text(&column["comment"]),
        }
    };
    let keys = listed
        .iter()
        .filter_map(|column| Some((column["partition_index"].as_u64()?, text(&column["name"])?)));
    let all: Properties = serde_json::from_value(info["properties"].clone()).unwrap_or_default();
    let (options, properties): (Properties, Properties) =
        all.into_iter().partition(|(key, _)| key.starts_with(OPTION));
    let view =
        text(&info["view_definition"]).map(|text| ViewDefinition { text, ..ViewDefinition::default() });
    let kind = if view.is_some() { ObjectKind::View } else { ObjectKind::Table };
    let object = HiveObject {
        owner: text(&info["owner"]),
        comment: text(&info["comment"]),
        is_managed: info["table_type"] == "MANAGED",
        format: text(&info["data_source_format"]),
        location: text(&info["storage_location"]).map(|url| location_in(&url)),
        partitioned_by: BTreeMap::from_iter(keys).into_values().collect(),
        options: options.into_iter().map(|(key, value)| (key[OPTION.len()..].into(), value)).collect(),
        properties,
        view,
        ..HiveObject::new(
            kind,
            info["schema_name"].as_str().unwrap_or_default(),
            info["name"].as_str().unwrap_or_default(),
        )
    };
    let mut entry = Entry { id: text(&info["table_id"]).unwrap_or_default(), object, ..Entry::default() };
    entry.set_columns(listed.iter().map(column).collect());
    entry
}

/// As a Hive Metastore would hold the same table.
pub fn entry_of(info: Json) -> TableEntry {
    let described = described(&info);
    let HiveObject { source, format, location, partitioned_by, options, properties, comment, owner, .. } =
        &described.object;
    let [format, location] = [format, location].map(|text| text.as_deref().unwrap_or_default());
    let mut entry = define::data_source(&source.name, format, location, &described.columns(), partitioned_by);
    entry
        .parameters
        .extend(properties.clone().into_iter().chain(comment.clone().map(|text| ("comment".into(), text))));
    entry.storage_descriptor.serde_info.parameters.extend(options.clone());
    let kind = info["table_type"].as_str().unwrap_or_default();
    (entry.owner, entry.table_type) =
        (owner.clone(), Some(if kind.ends_with("VIEW") { kind.into() } else { format!("{kind}_TABLE") }));
    entry.rest.insert(INFO.into(), info);
    entry
}

pub fn request_for(entry: &TableEntry) -> Json {
    let info = entry.rest.get(INFO).cloned().unwrap_or_default();
    REQUEST.split(' ').map(|key| (key, info[key].clone())).collect()
}

/// The server takes a URI, where Hadoop has an unescaped path.
fn url_of(location: &str) -> String {
    let local = folder_path(location)
        .filter(|path| !is_url(path))
        .and_then(|path| reqwest::Url::from_file_path(path).ok());
    local.map_or_else(|| lakeshift_core::storage::canonical(location), Into::into)
}

fn location_in(url: &str) -> String {
    let local = reqwest::Url::parse(url)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    local.map_or(url.into(), |path| file_location(&path.to_string_lossy()).trim_end_matches('/').into())
}
