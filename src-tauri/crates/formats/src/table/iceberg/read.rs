use iceberg::spec::{
    DataContentType, NameMapping, PartitionSpec, SchemaRef, SnapshotRef, TableMetadata, Transform,
};
use lakeshift_core::storage::{canonical, file_path, is_url};
use lakeshift_core::text::some_of;
use lakeshift_core::{Finding, TableFormat};
use serde::Deserialize;

use super::head::{self, Head};
use super::manifests::{Entry, live_entries};
use super::schema::{Columns, unsupported_column};
use super::write::NAME_MAPPING;
use super::{deletes, literal};
use crate::file::Matching;
use crate::schema::Field;
use crate::snapshot::{Constants, DataFile, is_user_property};
use crate::table::Table;
use crate::{Error, ReadOptions, RelPath, Result, Snapshot};

pub fn outline(table: &Table) -> Result<(Vec<RelPath>, Vec<String>)> {
    let (_, metadata) = open(table, None)?;
    let data = live_entries(table, &metadata)?.into_iter().filter(is_data);
    Ok((data.map(|entry| entry.path).collect(), describe_spec(&metadata, |_| true)))
}

pub fn read(table: &Table, options: &ReadOptions) -> Result<Snapshot> {
    let (head, metadata) = open(table, options.iceberg_metadata.as_deref())?;
    let mapping = metadata.properties().get(NAME_MAPPING);
    let mut columns = Columns::default();
    if let Some(mapping) = mapping {
        columns
            .learn_names(table.folder.decode(&head.path, || mapping.parse::<NameMapping>())?.fields().iter());
    }
    let viewed = table.version().map(|id| snapshot_named(table, &metadata, id)).transpose()?;
    let schema = columns
        .fields(
            schema_of(&metadata, viewed.filter(|viewed| Some(*viewed) != metadata.current_snapshot()))
                .as_struct()
                .fields(),
            "",
        )
        .map_err(|cause| unreadable(table, &cause))?;

    let mut snapshot = Snapshot::new(TableFormat::Iceberg, schema, Matching::ById);
    snapshot.variants = std::mem::take(&mut columns.variants);
    snapshot.rules = std::mem::take(&mut columns.rules);
    snapshot.comment = metadata.properties().get("comment").cloned();
    snapshot.properties =
        metadata.properties().clone().into_iter().filter(|(key, _)| is_user_property(key)).collect();

    let (mut data, delete_files): (Vec<Entry>, Vec<Entry>) =
        live_entries(table, &metadata)?.into_iter().partition(is_data);
    table.narrow(&mut data);
    let footers = table.footers(options);
    snapshot.files = table.folder.read_each(&data, |entry| {
        let footer = footers.read(&entry.path)?;
        if mapping.is_none() && footer.layout.fields.iter().all(|field| field.id.is_none()) {
            return Err(unreadable(
                table,
                &format!("{} has no field ids, and the table has no name mapping", entry.path),
            ));
        }
        let mut file = DataFile::new(entry.path.clone(), footer, constants(table, &snapshot.schema, entry)?);
        file.recorded_size = Some(entry.file().file_size_in_bytes());
        file.recorded_rows = Some(entry.file().record_count());
        Ok(file)
    })?;
    deletes::apply(table, &metadata, &mut columns, &data, &delete_files, &mut snapshot.files)?;
    snapshot.delete_files = delete_files.into_iter().map(|entry| entry.path).collect();

    choose_partition_columns(&metadata, &mut snapshot);
    snapshot.rules.extend(table_rules(&metadata, &head));
    if head.is_guess {
        snapshot.findings.push(Finding::warning(format!(
            "{} is the highest-numbered metadata file, but only the table's catalog knows whether it was committed. \
             If the catalog names another, state it (--iceberg-metadata).",
            head.path.name()
        )));
    }
    snapshot.head = Some(head.path);
    Ok(snapshot)
}

pub(super) fn open(table: &Table, stated: Option<&str>) -> Result<(Head, TableMetadata)> {
    let in_catalog = table.declared.as_ref().and_then(|declared| declared.iceberg_metadata.as_deref());
    let head = head::find(&table.folder, &table.listing, in_catalog.or(stated))?;
    if let Some(version) = head.json["format-version"].as_u64().filter(|version| *version > 3) {
        return Err(unreadable(table, &format!("it has format version {version}")));
    }
    if head.json["properties"]["encryption.key-id"].is_string() {
        return Err(unreadable(table, "it is encrypted"));
    }
    let parse =
        || TableMetadata::deserialize(&head.json).or_else(|error| as_version_3(&head.json).ok_or(error));
    let metadata = table.folder.decode(&head.path, parse).map_err(|damage| {
        match unsupported_column(&head.json["schemas"], "") {
            Some((column, data_type)) => {
                unreadable(table, &format!("column `{column}` has the type {data_type}"))
            }
            None => damage,
        }
    })?;
    Ok((head, metadata))
}

/// Its current metadata file, as a catalog would name it.
pub fn pointer(table: &Table, stated: Option<&str>) -> Result<String> {
    let (head, metadata) = open(table, stated)?;
    if !is_at_home(table, &metadata) {
        let what = format!(
            "{} is a copy: its metadata names the files in {}",
            table.folder.location(),
            metadata.location()
        );
        return Err(Error::unsupported(
            what,
            "Register the original, or convert the copy to another format first.",
        ));
    }
    Ok(format!("{}/{}", metadata.location().trim_end_matches('/'), head.path))
}

/// Whether other engines, which take its paths literally, find this folder's files.
pub(super) fn is_at_home(table: &Table, metadata: &TableMetadata) -> bool {
    let (recorded, own) = (metadata.location(), table.folder.location());
    let url = canonical(recorded);
    let path = file_path(&url).or((!is_url(recorded)).then_some(recorded));
    path.map_or(url == canonical(own), |path| {
        crate::Folder::open(path).is_ok_and(|folder| folder.location() == own)
    })
}

pub(super) fn snapshot_named<'a>(
    table: &Table,
    metadata: &'a TableMetadata,
    id: &str,
) -> Result<&'a SnapshotRef> {
    id.parse().ok().and_then(|id| metadata.snapshot_by_id(id)).ok_or_else(|| table.no_such_version(id))
}

/// Time travel reads an earlier snapshot with the columns that it was written with.
pub(super) fn schema_of<'a>(metadata: &'a TableMetadata, earlier: Option<&SnapshotRef>) -> &'a SchemaRef {
    earlier
        .and_then(|snapshot| metadata.schema_by_id(snapshot.schema_id()?))
        .unwrap_or(metadata.current_schema())
}

/// Some writers put column defaults into version 2 tables, which the crate reads only as version 3.
fn as_version_3(json: &serde_json::Value) -> Option<TableMetadata> {
    let mut json = (json["format-version"] == 2).then(|| json.clone())?;
    (json["format-version"], json["next-row-id"]) = (3.into(), 0.into());
    serde_json::from_value(json).ok()
}

pub(super) fn unreadable(table: &Table, cause: &str) -> Error {
    let what = format!("Lakeshift cannot read the Iceberg table {}: {cause}", table.folder.location());
    Error::unsupported(what, "Rewrite the table with its own engine, and convert the result.")
}

fn is_data(entry: &Entry) -> bool {
    entry.file().content_type() == DataContentType::Data
}

/// The values of the identity fields of the file's own spec. Other transforms are not column values.
fn constants(table: &Table, schema: &[Field], entry: &Entry) -> Result<Constants> {
    let mut constants = Constants::new();
    for (partition, value) in entry.spec().fields().iter().zip(entry.file().partition().iter()) {
        let field = schema.iter().find(|field| field.id == Some(partition.source_id));
        let written = entry.manifest.schema().field_by_id(partition.source_id);
        if let (Transform::Identity, Some(field), Some(written)) = (partition.transform, field, written) {
            let exact = |literal| {
                literal::to_value(literal, &written.field_type, field.data_type).ok_or_else(|| {
                    Error::Inexact {
                        column: field.name.clone(),
                        path: table.folder.resolve(&entry.path),
                        cause: "its partition value has digits beyond microseconds".into(),
                    }
                })
            };
            constants.push((field.name.clone(), value.map(exact).transpose()?));
        }
    }
    Ok(constants)
}

/// Only the current spec's identity fields that every live file has can be carried over.
fn choose_partition_columns(metadata: &TableMetadata, snapshot: &mut Snapshot) {
    let spec: &PartitionSpec = metadata.default_partition_spec();
    for partition in spec.fields().iter().filter(|partition| partition.transform == Transform::Identity) {
        let field = snapshot.schema.iter().find(|field| field.id == Some(partition.source_id));
        match field.filter(|field| snapshot.files.iter().all(|file| file.constant(&field.name).is_some())) {
            Some(field) => snapshot.partition_columns.push(field.name.clone()),
            None => {
                let cause = if field.is_some() {
                    "older files were written without it"
                } else {
                    "it is a nested column"
                };
                snapshot
                    .rules
                    .push(format!("Partitioning by `{}` is not kept, because {cause}.", partition.name));
            }
        }
    }
    let hidden = describe_spec(metadata, |transform| transform != Transform::Identity);
    if !hidden.is_empty() {
        snapshot.rules.push(format!(
            "Hidden partitioning by {} is not kept: queries must rely on file statistics.",
            hidden.join(", ")
        ));
    }
}

fn describe_spec(metadata: &TableMetadata, wanted: impl Fn(Transform) -> bool) -> Vec<String> {
    let fields = metadata.default_partition_spec().fields().iter();
    let describe = |field: &iceberg::spec::PartitionField| {
        let column = metadata.current_schema().name_by_field_id(field.source_id).unwrap_or(&field.name);
        if field.transform == Transform::Identity {
            column.to_owned()
        } else {
            format!("{}({column})", field.transform)
        }
    };
    fields
        .filter(|field| field.transform != Transform::Void && wanted(field.transform))
        .map(describe)
        .collect()
}

fn table_rules(metadata: &TableMetadata, head: &Head) -> Vec<String> {
    let schema = metadata.current_schema();
    let names = |ids: &mut dyn Iterator<Item = i32>| {
        ids.filter_map(|id| schema.name_by_field_id(id)).collect::<Vec<_>>()
    };
    let sorted_by = names(&mut metadata.default_sort_order().fields.iter().map(|field| field.source_id));
    let mut identifiers = names(&mut schema.identifier_field_ids());
    identifiers.sort_unstable();
    let refs = head.json["refs"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let refs: Vec<&str> = refs.filter(|name| *name != "main").collect();
    [
        ("The sort order", "is", sorted_by),
        ("The identifier fields", "are", identifiers),
        ("The branches and tags", "are", refs),
    ]
    .into_iter()
    .filter(|(.., names)| !names.is_empty())
    .map(|(subject, verb, names)| format!("{subject} ({}) {verb} not kept.", some_of(&names)))
    .collect()
}
