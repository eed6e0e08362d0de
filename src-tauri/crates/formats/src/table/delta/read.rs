use std::sync::Arc;

use delta_kernel::scan::state::ScanFile;
use delta_kernel::scan::{Scan, StatsOptions};
use delta_kernel::{DeltaResult, Engine, SnapshotRef};
use delta_kernel_default_engine::DefaultEngineBuilder;
use delta_kernel_default_engine::executor::tokio::TokioMultiThreadExecutor;
use lakeshift_core::TableFormat;
use lakeshift_core::storage::with_slashes;
use lakeshift_core::text::is_same_name;
use object_store::local::LocalFileSystem;
use percent_encoding::percent_decode_str;
use url::Url;

use super::{log, rules, schema};
use crate::file::Matching;
use crate::schema::{Field, Type};
use crate::snapshot::{DataFile, is_user_property};
use crate::table::Table;
use crate::value::{Value, lacks_zone};
use crate::work::{ahead_if_large, beside, catch_panic, runtime};
use crate::{Error, Folder, ReadOptions, RelPath, Result, Snapshot, hive};

struct Log {
    engine: Box<dyn Engine + Send + Sync>,
    snapshot: SnapshotRef,
    head: RelPath,
    files: Vec<(RelPath, ScanFile)>,
}

pub fn outline(table: &Table) -> Result<(Vec<RelPath>, Vec<String>)> {
    let log = open(table)?;
    let partitioned_by = log.snapshot.table_configuration().metadata().partition_columns().to_vec();
    Ok((log.files.into_iter().map(|(path, _)| path).collect(), partitioned_by))
}

pub fn read(table: &Table, options: &ReadOptions) -> Result<Snapshot> {
    let log = open(table)?;
    let metadata = log.snapshot.table_configuration().metadata();
    let mut snapshot = without_files(table, &log.snapshot)?;
    snapshot.rules.extend(rules::table_rules(table, &log.snapshot, log.engine.as_ref())?);
    snapshot.head = Some(log.head.clone());

    let partition_field = |name: &String| {
        let field = snapshot.schema.iter().find(|field| is_same_name(&field.name, name));
        field.cloned().ok_or_else(|| {
            table.folder.corrupt(&log.head, format!("partition column `{name}` is not in the schema"))
        })
    };
    let partition_fields =
        metadata.partition_columns().iter().map(partition_field).collect::<Result<Vec<_>>>()?;
    snapshot.assumed_zone = partition_fields
        .iter()
        .filter(|field| field.data_type == Type::Timestamp)
        .any(|field| log.files.iter().any(|(_, file)| partition_text(file, field).is_some_and(lacks_zone)));
    let footers = table.footers(options);
    snapshot.files = table.folder.read_each(&log.files, |(path, listed)| {
        let constant = |field: &Field| {
            let parse = |text| {
                Value::parse(text, field.data_type, options.zone).ok_or_else(|| Error::Inexact {
                    column: field.name.clone(),
                    path: table.folder.resolve(path),
                    cause: format!("its partition value `{text}` is not of type {}", field.data_type),
                })
            };
            Ok((field.name.clone(), partition_text(listed, field).map(parse).transpose()?))
        };
        let constants = partition_fields.iter().map(constant).collect::<Result<_>>()?;
        let mut file = DataFile::new(path.clone(), footers.read(path)?, constants);
        let deleted = table.folder.decode(path, || {
            let rows = listed.dv_info.get_row_indexes(log.engine.as_ref(), log.snapshot.table_root());
            rows.map_err(|error| format!("its deletion vector is unreadable ({error})"))
        })?;
        file.deleted = deleted.into_iter().flatten().collect();
        file.recorded_size = listed.size.try_into().ok();
        file.recorded_rows = listed.stats.as_ref().map(|stats| stats.num_records);
        Ok(file)
    })?;
    snapshot.partition_columns = partition_fields.into_iter().map(|field| field.name).collect();
    if log.files.iter().any(|(_, file)| file.dv_info.has_vector()) {
        let vectors = table.listing.files.keys().filter(|path| path.name().starts_with("deletion_vector_"));
        snapshot.delete_files = vectors.cloned().collect();
    }
    Ok(snapshot)
}

pub(super) fn without_files(table: &Table, version: &SnapshotRef) -> Result<Snapshot> {
    let metadata = version.table_configuration().metadata();
    let settings = metadata.configuration();
    let mapping = settings.get("delta.columnMapping.mode").map_or("none".into(), |mode| mode.to_lowercase());
    let columns = schema::parse(metadata.schema_string(), mapping != "none").map_err(|cause| {
        Error::unsupported(
            format!("{} cannot be read: {cause}", table.folder.location()),
            "Drop or change the column first.",
        )
    })?;

    let matching = if mapping == "id" { Matching::ById } else { Matching::ByName };
    let mut snapshot = Snapshot::new(TableFormat::Delta, columns.fields, matching);
    snapshot.variants = columns.variants;
    snapshot.rules = columns.rules;
    snapshot.comment = metadata.description().map(str::to_owned);
    snapshot.properties = settings.clone().into_iter().filter(|(key, _)| is_user_property(key)).collect();
    snapshot.has_own_uniform = settings
        .get("delta.universalFormat.enabledFormats")
        .is_some_and(|formats| formats.contains("iceberg"));
    Ok(snapshot)
}

/// Delta reads an empty partition value as null, whatever its type.
fn partition_text<'a>(file: &'a ScanFile, field: &Field) -> Option<&'a str> {
    let name = field.stored_names.first()?;
    let folded =
        || file.partition_values.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, text)| text);
    let text = file.partition_values.get(name).or_else(folded)?;
    let is_null = text.is_empty() || (text == hive::NULL && field.data_type != Type::String);
    (!is_null).then_some(text)
}

/// Refuses a path that the Rust and Python readers of Delta cannot open.
pub fn check_names<'a>(folder: &'a Folder, files: impl Iterator<Item = &'a RelPath>) -> Result<()> {
    // They decode the folder's path once too often, and would look in another folder.
    if percent_decode_str(folder.location()).ne(folder.location().bytes()) {
        let what = format!(
            "The path {} holds an escape such as %20, which Delta readers take for another character",
            folder.location()
        );
        return Err(Error::unsupported(what, "Rename the folder first."));
    }
    if with_slashes(folder.location()).contains('\\') {
        let what =
            format!("The path {} holds a backslash, which Delta readers take for a slash", folder.location());
        return Err(Error::unsupported(what, "Rename the folder first."));
    }
    let mut names = [folder.location()].into_iter().chain(files.map(RelPath::as_str));
    names.find(|name| name.contains(|c: char| c.is_ascii_control())).map_or(Ok(()), |name| {
        let what = format!("The path {name:?} holds a control character, which Delta readers reject");
        Err(Error::unsupported(what, "Rename it first."))
    })
}

fn open(table: &Table) -> Result<Log> {
    let Opened { engine, snapshot, head, found: mut files } = open_with(table, |snapshot, engine| {
        let scan = scan(snapshot)?;
        let visited = ahead_if_large(log::size(table), scan.scan_metadata(engine)?, |mut batches| {
            Ok((&mut batches).try_fold(Vec::new(), |files, batch| batch?.visit_scan_files(files, Vec::push)))
        });
        visited.map_err(delta_kernel::Error::generic)?
    })?;
    table.narrow(&mut files);
    let paths = table.all_inside(files.iter().map(|file| locate(table, &file.path)))?;
    Ok(Log { engine, snapshot, head, files: paths.into_iter().zip(files).collect() })
}

pub(super) struct Opened<T> {
    engine: Box<dyn Engine + Send + Sync>,
    pub snapshot: SnapshotRef,
    head: RelPath,
    pub found: T,
}

/// Opens the newest version or that of its view, and lets `ask` use the kernel on it.
pub(super) fn open_with<T>(
    table: &Table,
    ask: impl FnOnce(&SnapshotRef, &dyn Engine) -> DeltaResult<T>,
) -> Result<Opened<T>> {
    check_names(&table.folder, std::iter::empty())?;
    let (commits, head) = log::commits(table)?;
    let root = root_url(&table.folder).ok_or_else(|| Error::internal("a table's path is not absolute"))?;
    // With no other store, no path in the log can lead to one.
    let store = table
        .folder
        .bucket()
        .map_or(Arc::new(LocalFileSystem::new()) as _, |(bucket, _)| bucket.store.clone());
    let executor = Arc::new(TokioMultiThreadExecutor::new(runtime()?.handle().clone()));
    let engine = DefaultEngineBuilder::new(store).with_task_executor(executor).build();
    let version =
        table.version().map(|text| text.parse().map_err(|_| table.no_such_version(text))).transpose()?;
    let replay = || {
        let builder = delta_kernel::Snapshot::builder_for(root.as_str());
        let snapshot = version
            .into_iter()
            .fold(builder, |builder, version| builder.at_version(version))
            .build(&engine)?;
        ask(&snapshot, &engine).map(|found| (snapshot, found))
    };
    let (replayed, checked) = beside(|| catch_panic(replay), || log::check_each(table, &commits))?;
    checked?;
    match replayed {
        Ok(Ok((snapshot, found))) => Ok(Opened { engine: Box::new(engine), snapshot, head, found }),
        Ok(Err(_))
            if let Some(text) = table.version()
                && let Err(unknown) = super::ledger(table, Some(text)) =>
        {
            Err(unknown)
        }
        Ok(Err(error)) => {
            Err(rules::refusal(table, &error).unwrap_or_else(|| log::explain(table, error.to_string())))
        }
        Err(panic) => Err(log::explain(table, panic)),
    }
}

fn root_url(folder: &Folder) -> Option<Url> {
    let Some((_, prefix)) = folder.bucket() else { return Url::from_directory_path(folder.root()).ok() };
    let mut url = Url::parse(folder.location().strip_suffix(prefix)?).ok()?;
    url.path_segments_mut().ok()?.pop_if_empty().extend(prefix.split_terminator('/')).push("");
    Some(url)
}

pub(super) fn scan(snapshot: &SnapshotRef) -> DeltaResult<Scan> {
    snapshot.clone().scan_builder().with_stats(StatsOptions::json_only()).without_row_transforms().build()
}

/// A path in the log is a URI, relative or absolute. The error holds a path outside the folder.
pub(super) fn locate(table: &Table, uri: &str) -> Result<RelPath, String> {
    let decoded = || percent_decode_str(uri).decode_utf8().map_err(|_| uri);
    let absolute = match Url::parse(uri) {
        Ok(url) if url.scheme() == "file" => url.to_file_path().map_err(|()| uri)?,
        Ok(_) if uri.contains(":/") => {
            return table.folder.relative(decoded()?.as_ref().as_ref()).ok_or(uri.into());
        }
        _ if let Ok(path) = RelPath::new(decoded()?) => return Ok(path),
        _ if table.folder.is_remote() => return Err(uri.into()),
        _ => table.folder.root().join(&*decoded()?),
    };
    table.folder.relative(&absolute).ok_or_else(|| absolute.display().to_string())
}
