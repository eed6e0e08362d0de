//! Stages a snapshot, and a table that has only that one.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::Utc;
use iceberg::io::FileIO;
use iceberg::spec::{
    DataContentType, DataFile, DataFileBuilder, DataFileFormat, Datum, Literal, ManifestFile,
    ManifestListWriter, ManifestWriterBuilder, PartitionSpec, Schema, Struct, TableMetadata,
};
use lakeshift_core::storage::with_slashes;
use serde_json::{Value as Json, json};
use uuid::Uuid;

use super::head::HINT;
use super::literal::to_datum;
use super::metrics::Metrics;
use super::{Lineage, avro, schema};
use crate::conversion::{NewFile, NewTable, Staging};
use crate::file::Remembered;
use crate::schema::Field;
use crate::value::Value;
use crate::work::{in_parallel, runtime};
use crate::{Error, Folder, RelPath, Result};

pub const NAME_MAPPING: &str = "schema.name-mapping.default";
/// Under `uniform`: the number of the metadata file that Lakeshift wrote, and the Delta commit it shows.
pub const MIRROR_NUMBER: &str = "lakeshift.uniform.metadata-version";
pub const DELTA_COMMIT: &str = "lakeshift.uniform.delta-commit";
/// In the summary of a snapshot that Lakeshift wrote.
pub const SOURCE_FORMAT: &str = "lakeshift.source-format";

const FIRST_PARTITION_ID: i32 = 1000;
const FILES_PER_MANIFEST: usize = 1000;

/// What only an Iceberg target needs.
pub struct Commit<'a> {
    /// Going on from our own earlier metadata keeps a catalog's entry for it valid.
    pub lineage: Option<&'a Lineage>,
    /// Set under `uniform`.
    pub delta_commit: Option<String>,
    /// Whether Iceberg may delete files, which would end undo or break the Delta table.
    pub may_delete_files: bool,
    /// Columns that files hold and the table does not; readers need an id for them too.
    pub reserved: &'a [Field],
    pub last_column_id: i32,
}

impl Commit<'_> {
    /// The `N` of `vN.metadata.json`, and the sequence number of its snapshot.
    fn number(&self) -> i64 {
        self.lineage.map_or(1, |lineage| lineage.number.saturating_add(1).try_into().unwrap_or(i64::MAX))
    }
}

/// Readers take a `file:` location apart as a URL without decoding it, which `#` and `?` do not survive.
pub fn location_of<'a>(folder: &Folder, mut files: impl Iterator<Item = &'a RelPath>) -> String {
    let path = with_slashes(folder.location());
    let breaks_url = |text: &str| text.contains(['#', '?']);
    if folder.is_remote() || breaks_url(&path) || files.any(|file| breaks_url(file.as_str())) {
        path
    } else {
        format!("file:///{}", path.trim_start_matches('/'))
    }
}

/// Returns the staged files in the order in which they must be published.
pub fn write(table: &NewTable, commit: &Commit, staging: &Staging) -> Result<Vec<RelPath>> {
    let mut schema_json = schema::to_json(table.schema);
    schema_json["schema-id"] =
        json!(commit.lineage.map_or(0, |lineage| lineage.schema_id(&schema_json["fields"])));
    let (spec_json, last_partition_id) = spec_json(table, commit.lineage);
    let writer = Writer {
        table,
        staging,
        location: location_of(table.folder, table.files.iter().map(|file| &file.path)),
        schema: Arc::new(serde_json::from_str(&schema_json.to_string()).map_err(Error::internal)?),
        spec: serde_json::from_str(&spec_json.to_string()).map_err(Error::internal)?,
        last_partition_id,
        sequence_number: commit.number(),
        first_row_id: commit.lineage.map_or(0, Lineage::next_row_id),
        snapshot_id: new_snapshot_id(),
        parent_id: None,
    };
    let (mut staged, snapshot) = writer.snapshot(Vec::new())?;
    if table.target.is_uniform {
        let path = RelPath::new(Remembered::PATH)?;
        let footers = table.files.iter().map(|file| (&file.path, &*file.footer));
        Remembered::save(table.folder, &staging.path_of(&path)?, footers)?;
        staged.push(path);
    }
    let metadata = writer.metadata(commit, schema_json, spec_json, snapshot);
    staged.extend(writer.metadata_and_hint(commit.number().unsigned_abs(), &metadata)?);
    Ok(staged)
}

fn new_snapshot_id() -> i64 {
    (Uuid::new_v4().as_u64_pair().0 >> 1).cast_signed()
}

/// The spec, and the highest partition field id ever given out.
fn spec_json(table: &NewTable, lineage: Option<&Lineage>) -> (Json, i32) {
    let mut last_id = lineage.map_or(0, Lineage::last_partition_id).max(FIRST_PARTITION_ID - 1);
    let field = |(index, field): (usize, &&Field)| {
        // A partition field's name becomes an Avro name in each manifest.
        let is_legal = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut name = field.name.clone();
        if !name.chars().all(is_legal) || name.starts_with(|c: char| c.is_ascii_digit()) {
            name = format!("p{index}_{}", name.replace(|c| !is_legal(c), "_"));
            while table.schema.iter().any(|column| column.name == name) {
                name.push('_');
            }
        }
        let id = lineage.and_then(|lineage| lineage.partition_field_id(field.id)).unwrap_or_else(|| {
            last_id = last_id.saturating_add(1);
            last_id
        });
        json!({ "source-id": field.id, "field-id": id, "name": name, "transform": "identity" })
    };
    let fields: Json = table.partition_fields.iter().enumerate().map(field).collect();
    (json!({ "spec-id": lineage.map_or(0, |lineage| lineage.spec_id(&fields)), "fields": fields }), last_id)
}

pub struct Writer<'a> {
    pub table: &'a NewTable<'a>,
    pub staging: &'a Staging,
    location: String,
    schema: Arc<Schema>,
    spec: PartitionSpec,
    last_partition_id: i32,
    sequence_number: i64,
    snapshot_id: i64,
    parent_id: Option<i64>,
    /// Version 3 numbers the rows.
    first_row_id: u64,
}

impl<'a> Writer<'a> {
    /// For the snapshot after a table's current one.
    pub fn continuing(table: &'a NewTable<'a>, staging: &'a Staging, metadata: &TableMetadata) -> Self {
        let here = location_of(table.folder, table.files.iter().map(|file| &file.path));
        Self {
            table,
            staging,
            location: if table.folder.is_remote() {
                metadata.location().trim_end_matches('/').into()
            } else {
                here
            },
            schema: metadata.current_schema().clone(),
            spec: PartitionSpec::clone(metadata.default_partition_spec()),
            last_partition_id: metadata.last_partition_id(),
            sequence_number: metadata.last_sequence_number().saturating_add(1),
            snapshot_id: new_snapshot_id(),
            parent_id: metadata.current_snapshot_id(),
            first_row_id: metadata.next_row_id(),
        }
    }

    /// Stages the files' manifests, and a list of those and the `earlier` ones. Also gives the snapshot's JSON.
    pub fn snapshot(&self, earlier: Vec<ManifestFile>) -> Result<(Vec<RelPath>, Json)> {
        let (table, id) = (self.table, Uuid::new_v4());
        let groups: Vec<_> = table.files.chunks(FILES_PER_MANIFEST).enumerate().collect();
        let written =
            in_parallel(&groups, |(index, files)| self.manifests(&format!("metadata/{id}-m{index}"), files))?;
        let (staged, manifests): (Vec<_>, Vec<_>) = written.into_iter().unzip();
        let list = RelPath::new(format!("metadata/snap-{}-1-{id}.avro", self.snapshot_id))?;
        self.manifest_list(&list, [manifests.concat(), earlier].concat())?;

        let mut snapshot = json!({
            "snapshot-id": self.snapshot_id,
            "sequence-number": self.sequence_number,
            "timestamp-ms": Utc::now().timestamp_millis(),
            "manifest-list": self.absolute(&list),
            "schema-id": self.schema.schema_id(),
            "summary": summary(table),
        });
        if let Some(parent) = self.parent_id {
            snapshot["parent-snapshot-id"] = json!(parent);
        }
        if self.is_version_3() {
            snapshot["first-row-id"] = json!(self.first_row_id);
            snapshot["added-rows"] = json!(table.files.iter().map(|file| file.footer.rows).sum::<u64>());
        }
        Ok((staged.into_iter().flatten().chain([list]).collect(), snapshot))
    }

    pub fn metadata_and_hint(&self, number: u64, metadata: &Json) -> Result<[RelPath; 2]> {
        let (path, hint) = (RelPath::new(format!("metadata/v{number}.metadata.json"))?, RelPath::new(HINT)?);
        self.stage(&path, metadata.to_string().as_bytes())?;
        // pyiceberg cannot read a hint that ends with a newline.
        self.stage(&hint, number.to_string().as_bytes())?;
        Ok([path, hint])
    }

    pub fn is_version_3(&self) -> bool {
        self.table.target.iceberg_version == 3
    }

    pub fn absolute(&self, path: &RelPath) -> String {
        format!("{}/{path}", self.location)
    }

    pub fn stage(&self, path: &RelPath, bytes: &[u8]) -> Result<()> {
        self.table.folder.write(&self.staging.path_of(path)?, bytes)
    }

    /// One manifest of the files, and one of their deletes if they have any. Also gives all that it staged.
    fn manifests(&self, stem: &str, files: &[NewFile]) -> Result<(Vec<RelPath>, Vec<ManifestFile>)> {
        let (mut staged, deletes) = self.deletes(stem, files)?;
        let deletes = (!deletes.is_empty()).then(|| self.manifest(deletes)).transpose()?;
        let mut manifests = Vec::new();
        for (suffix, written) in [("", Some(self.data_manifest(files)?)), ("-deletes", deletes)] {
            let Some((manifest, bytes)) = written else { continue };
            let path = RelPath::new(format!("{stem}{suffix}.avro"))?;
            self.stage(&path, &bytes)?;
            let (manifest_path, manifest_length) = (self.absolute(&path), bytes.len() as i64);
            manifests.push(ManifestFile { manifest_path, manifest_length, ..manifest });
            staged.push(path);
        }
        Ok((staged, manifests))
    }

    fn data_manifest(&self, files: &[NewFile]) -> Result<(ManifestFile, Vec<u8>)> {
        let (manifest, bare) =
            self.manifest(files.iter().map(|file| self.entry(file)).collect::<Result<_>>()?)?;
        let measured = files.iter().zip(self.table.by_measured_columns(files, |columns| columns));
        let metrics =
            Vec::from_iter(measured.map(|(file, columns)| Metrics::of(&file.footer, &columns, &self.schema)));
        let bytes = avro::with_metrics(&bare, |entry, name, items| Some(metrics[entry].append(name, items)));
        Ok((manifest, bytes.ok_or_else(|| Error::internal("a new manifest takes no metrics"))?))
    }

    fn manifest(&self, entries: Vec<DataFile>) -> Result<(ManifestFile, Vec<u8>)> {
        let is_data = entries.iter().all(|entry| entry.content_type() == DataContentType::Data);
        in_memory(async |output| {
            let builder = ManifestWriterBuilder::new(
                output,
                Some(self.snapshot_id),
                self.schema.clone(),
                self.spec.clone(),
            );
            let mut manifest = match (self.is_version_3(), is_data) {
                (false, true) => builder.build_v2_data(),
                (false, false) => builder.build_v2_deletes(),
                (true, true) => builder.build_v3_data(),
                (true, false) => builder.build_v3_deletes(),
            };
            entries.into_iter().try_for_each(|entry| manifest.add_file(entry, self.sequence_number))?;
            manifest.write_manifest_file().await
        })
    }

    fn manifest_list(&self, path: &RelPath, manifests: Vec<ManifestFile>) -> Result<()> {
        let ((), bytes) = in_memory(async |output| {
            let (file, id, number) = (output.writer().await?, self.snapshot_id, self.sequence_number);
            let mut list = match self.is_version_3() {
                true => ManifestListWriter::v3(file, id, self.parent_id, number, Some(self.first_row_id)),
                false => ManifestListWriter::v2(file, id, self.parent_id, number),
            };
            list.add_manifests(manifests.into_iter())?;
            list.close().await.map(drop)
        })?;
        self.stage(path, &bytes)
    }

    fn datum(&self, field: &Field, value: &Value) -> Option<Datum> {
        to_datum(value, self.schema.field_by_id(field.id?)?.field_type.as_primitive_type()?)
    }

    pub fn partition(&self, file: &NewFile) -> Result<Struct> {
        let literal = |(field, value): (&&Field, &Option<&Value>)| {
            let unfit =
                || Error::internal(format!("a partition value of `{}` does not fit its type", field.name));
            value
                .map(|value| {
                    Ok(Literal::Primitive(self.datum(field, value).ok_or_else(unfit)?.literal().clone()))
                })
                .transpose()
        };
        self.table.partition_fields.iter().zip(&file.partition).map(literal).collect()
    }

    /// Without its metrics.
    fn entry(&self, file: &NewFile) -> Result<DataFile> {
        let offsets = &file.footer.row_group_offsets;
        DataFileBuilder::default()
            .content(DataContentType::Data)
            .file_path(self.absolute(&file.path))
            .file_format(DataFileFormat::Parquet)
            .partition(self.partition(file)?)
            .record_count(file.footer.rows)
            .file_size_in_bytes(file.footer.size)
            .split_offsets(
                (offsets.first() >= Some(&4) && offsets.is_sorted_by(|a, b| a < b)).then(|| offsets.clone()),
            )
            .build()
            .map_err(Error::internal)
    }

    fn metadata(&self, commit: &Commit, schema: Json, spec: Json, snapshot: Json) -> Json {
        let (table, now) = (self.table, &snapshot["timestamp-ms"]);
        let mut metadata = json!({
            "format-version": table.target.iceberg_version,
            "table-uuid": commit.lineage.and_then(Lineage::table_uuid).map_or_else(|| Uuid::new_v4().to_string(), str::to_owned),
            "location": self.location,
            "last-sequence-number": self.sequence_number,
            "last-updated-ms": now,
            "last-column-id": commit.last_column_id,
            "current-schema-id": self.schema.schema_id(),
            "schemas": [schema],
            "default-spec-id": self.spec.spec_id(),
            "partition-specs": [spec],
            "last-partition-id": self.last_partition_id,
            "default-sort-order-id": 0,
            "sort-orders": [{ "order-id": 0, "fields": [] }],
            "properties": properties(table, commit),
            "current-snapshot-id": self.snapshot_id,
            "refs": { "main": { "snapshot-id": self.snapshot_id, "type": "branch" } },
            "snapshots": [snapshot],
            "snapshot-log": [{ "snapshot-id": self.snapshot_id, "timestamp-ms": now }],
            "metadata-log": [],
        });
        if let Some(rows) = snapshot["added-rows"].as_u64() {
            metadata["next-row-id"] = json!(self.first_row_id + rows);
        }
        metadata
    }
}

/// The crate writes into memory, so that the bytes go through the table's folder like any others.
fn in_memory<T>(
    write: impl AsyncFnOnce(iceberg::io::OutputFile) -> iceberg::Result<T>,
) -> Result<(T, Vec<u8>)> {
    let written = runtime()?.block_on(async {
        let memory = FileIO::new_with_memory();
        let result = write(memory.new_output("/avro")?).await?;
        iceberg::Result::Ok((result, memory.new_input("/avro")?.read().await?.into()))
    });
    written.map_err(Error::internal)
}

fn summary(table: &NewTable) -> Json {
    let sum = |of: fn(&NewFile) -> u64| table.files.iter().map(of).sum::<u64>().to_string();
    let (files, rows, bytes) = (sum(|_| 1), sum(|file| file.footer.rows), sum(|file| file.footer.size));
    let deletes = sum(|file| file.deleted.is_some().into());
    json!({
        "operation": if deletes == "0" { "append" } else { "overwrite" },
        "added-data-files": files, "added-records": rows, "added-files-size": bytes,
        "total-data-files": files, "total-records": rows, "total-files-size": bytes,
        "total-delete-files": deletes,
        "total-position-deletes": sum(|file| file.deleted.map_or(0, |rows| rows.len())),
        "total-equality-deletes": "0",
        SOURCE_FORMAT: table.source.format.to_string().to_lowercase(),
    })
}

fn properties(table: &NewTable, commit: &Commit) -> BTreeMap<String, String> {
    let mapping = json!(schema::name_mapping(table.schema.iter().chain(commit.reserved)));
    let own = [
        (NAME_MAPPING, Some(mapping.to_string())),
        ("comment", table.source.comment.clone()),
        ("gc.enabled", (!commit.may_delete_files).then(|| "false".to_owned())),
        (MIRROR_NUMBER, commit.delta_commit.is_some().then(|| commit.number().to_string())),
        (DELTA_COMMIT, commit.delta_commit.clone()),
    ];
    let own = own.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    table.source.properties.clone().into_iter().chain(own).collect()
}
