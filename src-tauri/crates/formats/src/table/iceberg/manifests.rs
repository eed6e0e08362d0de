//! The live entries of the current snapshot, found where the table is now.

use std::sync::Arc;

use iceberg::spec::{
    DataFileFormat, Manifest, ManifestEntryRef, ManifestFile, ManifestList, ManifestMetadata, PartitionSpec,
    Snapshot, TableMetadata,
};
use lakeshift_core::storage::{file_path, is_url};
use serde_json::json;

use super::avro;
use super::read::snapshot_named;
use crate::table::Table;
use crate::{Error, RelPath, Result};

/// The crate decodes the metrics of one entry in so many, which shows that they are sound.
const ENTRIES_PER_WHOLE_ONE: usize = 100;

pub struct Entry {
    pub path: RelPath,
    pub sequence_number: i64,
    pub entry: ManifestEntryRef,
    /// Each manifest has its own schema and partition spec.
    pub manifest: Arc<ManifestMetadata>,
}

impl Entry {
    pub fn file(&self) -> &iceberg::spec::DataFile {
        self.entry.data_file()
    }

    pub fn spec(&self) -> &PartitionSpec {
        self.manifest.partition_spec()
    }
}

pub fn live_entries(table: &Table, metadata: &TableMetadata) -> Result<Vec<Entry>> {
    let viewed = table.version().map(|id| snapshot_named(table, metadata, id)).transpose()?;
    let Some(snapshot) = viewed.or(metadata.current_snapshot()) else { return Ok(Vec::new()) };
    entries_in(table, metadata, &manifests_of(table, metadata, snapshot)?)
}

pub fn manifests_of(
    table: &Table,
    metadata: &TableMetadata,
    snapshot: &Snapshot,
) -> Result<Vec<ManifestFile>> {
    let (folder, mut manifests) = (&table.folder, Vec::new());
    for path in table.all_inside([locate(table, metadata, snapshot.manifest_list())].into_iter())? {
        let bytes = folder.read(&path)?;
        manifests.extend(
            folder
                .decode(&path, || ManifestList::parse_with_version(&bytes, metadata.format_version()))?
                .consume_entries(),
        );
        // Avro read up to the end of a block, or of its header, is still valid Avro.
        let stated_files = snapshot.summary().additional_properties.get("total-data-files");
        if manifests.is_empty() && stated_files.is_some_and(|count| count != "0") {
            return Err(folder.corrupt(&path, "it lists no manifests, although the snapshot has files"));
        }
    }
    Ok(manifests)
}

/// The entries that are live in these manifests.
pub fn entries_in(table: &Table, metadata: &TableMetadata, manifests: &[ManifestFile]) -> Result<Vec<Entry>> {
    let folder = &table.folder;
    let inside = |recorded: &mut dyn Iterator<Item = &str>| {
        table.all_inside(recorded.map(|path| locate(table, metadata, path)))
    };
    let paths = inside(&mut manifests.iter().map(|manifest| manifest.manifest_path.as_str()))?;
    let listed: Vec<_> = paths.iter().zip(manifests).collect();
    let parsed = folder.read_each(&listed, |(path, listed)| {
        let (live, manifest) = live_in(table, metadata, path, listed)?;
        let manifest = Arc::new(manifest);
        let inherit = |entry: ManifestEntryRef| {
            (entry.sequence_number().unwrap_or(listed.sequence_number), entry, manifest.clone())
        };
        Ok(live.into_iter().map(inherit).collect::<Vec<_>>())
    })?;

    let parsed: Vec<_> = parsed.into_iter().flatten().collect();
    let paths = inside(&mut parsed.iter().map(|(_, entry, _)| entry.file_path()))?;
    let entry = |(path, (sequence_number, entry, manifest)): (RelPath, (i64, ManifestEntryRef, _))| {
        let kind = match entry.file_format() {
            _ if entry.data_file().key_metadata().is_some_and(|key| !key.is_empty()) => "encrypted",
            DataFileFormat::Avro => "an Avro file",
            DataFileFormat::Orc => "an ORC file",
            DataFileFormat::Parquet | DataFileFormat::Puffin => {
                return Ok(Entry { path, sequence_number, entry, manifest });
            }
        };
        let what =
            format!("{} is {kind}, which the embedded engine does not read", folder.resolve(&path).display());
        Err(Error::unsupported(what, "Rewrite the table's files as plain Parquet first."))
    };
    paths.into_iter().zip(parsed).map(entry).collect()
}

/// Most entries lack their column metrics, which are taken from the footers instead.
pub fn live_in(
    table: &Table,
    metadata: &TableMetadata,
    path: &RelPath,
    listed: &ManifestFile,
) -> Result<(Vec<ManifestEntryRef>, ManifestMetadata)> {
    let folder = &table.folder;
    let whole = folder.read(path)?;
    let bytes = avro::with_metrics(&whole, |entry, _, _| (entry % ENTRIES_PER_WHOLE_ONE > 0).then_some(0))
        .unwrap_or(whole);
    let bytes = with_default_header(&bytes, metadata, listed);
    let (entries, manifest) = folder.decode(path, || Manifest::parse_avro(&bytes))?.into_parts();
    let live: Vec<_> = entries.into_iter().filter(|entry| entry.is_alive()).collect();
    let stated =
        listed.added_files_count.zip(listed.existing_files_count).map(|(a, b)| a as usize + b as usize);
    if stated.is_some_and(|stated| live.len() < stated) {
        return Err(folder.corrupt(path, "it is truncated: it lists fewer files than its manifest list says"));
    }
    Ok((live, manifest))
}

/// Java takes a manifest's schema and spec from the table, so some manifests lack them; the crate does not.
///
/// An Avro header is a map in blocks. The defaults go into a new first block, which the file's own entries override.
fn with_default_header(manifest: &[u8], metadata: &TableMetadata, listed: &ManifestFile) -> Vec<u8> {
    let spec = metadata.partition_spec_by_id(listed.partition_spec_id);
    let defaults = [
        ("schema", json!(metadata.current_schema()).to_string()),
        ("partition-spec", json!(spec.map(|spec| spec.fields())).to_string()),
        ("partition-spec-id", listed.partition_spec_id.to_string()),
        ("format-version", "2".into()),
        ("content", listed.content.to_string()),
    ];
    let (magic, rest) = manifest.split_at(avro::MAGIC.len().min(manifest.len()));
    let mut patched = magic.to_vec();
    avro::push_number(&mut patched, defaults.len() as i64);
    for text in defaults.iter().flat_map(|(key, value)| [*key, value]) {
        avro::push_bytes(&mut patched, text.as_bytes());
    }
    patched.extend(rest);
    patched
}

/// Finds a recorded path in the table's folder, which may be a copy. The error holds a path outside it.
///
/// Iceberg paths are literal: they are never decoded.
pub fn locate(table: &Table, metadata: &TableMetadata, recorded: &str) -> Result<RelPath, String> {
    let (host, path) = split_host(recorded);
    let below = |root: &str| {
        let (root_host, root) = split_host(root);
        let is_same_host = host == root_host || host.is_empty() || root_host.is_empty();
        let rest = path.strip_prefix(root.trim_end_matches('/')).filter(|_| is_same_host)?;
        RelPath::new(rest.strip_prefix('/')?.trim_start_matches('/')).ok()
    };
    let is_local = !is_url(recorded) || recorded.starts_with("file:///");
    let url = format!("file://{path}");
    let absolute = file_path(&url).filter(|_| is_local).unwrap_or(recorded);
    below(metadata.location())
        .or_else(|| table.folder.relative(absolute.as_ref()))
        .ok_or_else(|| absolute.into())
}

fn split_host(location: &str) -> (&str, &str) {
    // One letter before the colon is a Windows drive.
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric());
    let rest =
        location.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).map_or(location, |(_, rest)| rest);
    match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest.trim_start_matches("./")),
    }
}
