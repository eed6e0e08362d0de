use std::collections::HashSet;
use std::slice;
use std::sync::Arc;

use arrow::array::Array;
use arrow::util::display::array_value_to_string;
use chrono_tz::Tz;
use lakeshift_core::text::{count, some_of};
use lakeshift_core::{Finding, TableFormat};

use super::evolution::History;
use super::merge::{Merger, unmergeable};
use super::names::{is_base_file, is_meta_column};
use super::schema::{self, Columns};
use super::slices::{self, Slice};
use super::timeline::{self, PROPERTIES};
use super::{Timeline, unreadable};
use crate::conversion::holds_only;
use crate::file::{Binding, Encoding, FooterReader, Layout, Matching, StoredField, bind, read_rows};
use crate::schema::{Field, Type, dotted};
use crate::snapshot::DataFile;
use crate::table::Table;
use crate::value::Value;
use crate::work::in_parallel;
use crate::{Error, RelPath, Result, Snapshot};

const PARTITION_FIELDS: &str = "hoodie.table.partition.fields";

pub fn outline(table: &Table) -> Result<(Vec<RelPath>, Vec<String>)> {
    let timeline = Timeline::open(table)?;
    let paths = slices::current(table, &timeline)?.into_iter().flat_map(|slice| slice.paths).collect();
    Ok((paths, partition_fields(&timeline).map(|(name, _)| name.into()).collect()))
}

pub fn read(table: &Table) -> Result<Snapshot> {
    if let Some((action, instant)) = timeline::all_pending(table).next().filter(|_| table.view.is_none()) {
        let what =
            format!("The Hudi table {} has an unfinished {action}, from {instant}", table.folder.location());
        return Err(Error::unsupported(what, "Let it finish, or have Hudi roll it back, and plan again."));
    }
    let timeline = Timeline::open(table)?;
    let is_indexed = table.listing.files_under(".hoodie/.aux/.bootstrap").any(|path| !path.is_litter());
    if is_indexed || timeline.setting("hoodie.bootstrap.base.path").is_some() {
        let cause = "it was bootstrapped, so its files hold only keys";
        return Err(unreadable(table, cause, "Copy the table with Spark, and convert the copy."));
    }
    let columns = timeline.schema_text().ok_or("it records no schema".into()).and_then(schema::parse);
    let columns =
        columns.map_err(|cause| unreadable(table, &cause, "Change the table with its own engine first."))?;

    let mut slices = slices::current(table, &timeline)?;
    table.narrow(&mut slices);
    let all_paths: Vec<RelPath> = slices.iter().flat_map(|slice| slice.paths.clone()).collect();
    let mut snapshot = Snapshot::new(TableFormat::Hudi, columns.fields.clone(), Matching::ByName);
    snapshot.files = files(table, &timeline, &columns, slices)?;
    let with_rows: HashSet<&RelPath> = snapshot.files.iter().map(|file| &file.path).collect();
    snapshot.delete_files = all_paths.iter().filter(|path| !with_rows.contains(path)).cloned().collect();
    snapshot.head =
        Some(timeline.commits.last().map_or(RelPath::new(PROPERTIES)?, |commit| commit.path.clone()));

    for (name, is_formatted) in partition_fields(&timeline) {
        let cause = if is_formatted {
            Some("Hudi derives its folders from a time, and they are not its values")
        } else {
            partition_by(table, &mut snapshot, name)?
        };
        snapshot
            .rules
            .extend(cause.map(|cause| format!("Partitioning by `{name}` is not kept, because {cause}.")));
    }
    let mut key = timeline.names_in("hoodie.table.recordkey.fields");
    key.retain(|name| !is_meta_column(name));
    if !key.is_empty() {
        snapshot.rules.push(format!(
            "The record key ({}) is not kept, so writers no longer match rows by it.",
            some_of(&key)
        ));
    }
    let is_stray = |path: &&RelPath| {
        !path.is_hidden() && path.name().ends_with(".parquet") && !is_base_file(path.name())
    };
    let strays: Vec<&str> = table.listing.files.keys().filter(is_stray).map(RelPath::as_str).collect();
    if !strays.is_empty() {
        let files = count(strays.len() as u64, "file");
        snapshot.findings.push(Finding::warning(format!(
            "Left out: {files} that Hudi did not write ({}).",
            some_of(&strays)
        )));
    }
    Ok(snapshot)
}

/// Each with whether a key generator formats it as a time.
pub(super) fn partition_fields(timeline: &Timeline) -> impl Iterator<Item = (&str, bool)> {
    let generator = ["hoodie.table.keygenerator.class", "hoodie.table.keygenerator.type"]
        .map(|key| timeline.setting(key));
    let is_time = |text: &str| text.to_lowercase().contains("timestamp");
    let all_are = generator.into_iter().flatten().any(is_time);
    timeline.names_in(PARTITION_FIELDS).into_iter().map(move |field| match field.split_once(':') {
        Some((name, kind)) => (name, is_time(kind)),
        None => (field, all_are),
    })
}

/// Those that hold rows.
fn files(table: &Table, timeline: &Timeline, columns: &Columns, slices: Vec<Slice>) -> Result<Vec<DataFile>> {
    let (folder, footers, history) =
        (&table.folder, FooterReader::new(&table.folder), History::of(table, timeline)?);
    let (logged, plain): (Vec<_>, Vec<_>) = slices.into_iter().partition(|slice| slice.slice.has_log_file());
    let mut files = folder.read_each(&plain, |Slice { slice, paths }| {
        let mut file = DataFile::new(paths[0].clone(), footers.read(&paths[0])?, Vec::new());
        let mut layout = Layout::clone(&file.footer.layout);
        let is_renamed = history.rename(&mut layout.fields, slice.creation_instant_time());
        file.unfit = is_renamed.then_some("columns have been renamed since it was written");
        reconcile(table, columns, &footers, &mut file, layout)?;
        Ok((file.footer.rows > 0).then_some(file))
    })?;
    if logged.iter().any(|logged| history.has_renames_since(logged.slice.creation_instant_time())) {
        return Err(unmergeable(folder, "columns have been renamed since they were written"));
    }
    if !logged.is_empty() {
        let merger = Merger::new(table, timeline, columns)?;
        files.extend(in_parallel(&logged, |slice| {
            // hudi-core would cast what the base file holds, so that is judged first.
            if let Some(path) = slice.slice.base_file.as_ref().and(slice.paths.first()) {
                let mut base = DataFile::new(path.clone(), footers.read(path)?, Vec::new());
                let layout = Layout::clone(&base.footer.layout);
                reconcile(table, columns, &footers, &mut base, layout)?;
            }
            merger.file_of(table, &footers, slice.clone())
        })?);
    }
    Ok(files.into_iter().flatten().collect())
}

/// Gives a file the layout by which Hudi reads it, or refuses a column that Hudi's releases read differently.
fn reconcile(
    table: &Table,
    columns: &Columns,
    footers: &FooterReader,
    file: &mut DataFile,
    mut layout: Layout,
) -> Result<()> {
    let bindings = bind(&columns.fields, &layout.fields, Matching::ByName);
    let doubt = reconcile_members(columns, &columns.fields, &mut layout.fields, &bindings, "");
    doubt.map_err(|(column, cause)| Error::Inexact {
        column,
        path: table.folder.resolve(&file.path),
        cause: cause.into(),
    })?;
    if layout != *file.footer.layout {
        file.footer.layout = footers.share(layout);
        file.unfit = file.unfit.or(Some("a column is stored in another type than the table's"));
    }
    Ok(())
}

fn reconcile_members(
    columns: &Columns,
    fields: &[Field],
    stored: &mut [StoredField],
    bindings: &[Option<Binding>],
    parent: &str,
) -> Result<(), (String, &'static str)> {
    for (field, binding) in fields.iter().zip(bindings) {
        let Some(binding) = binding else { continue };
        let (stored, column) = (&mut stored[binding.position], dotted(parent, &field.name));
        let is_millis = columns.in_millis.contains(&column);
        match (stored.data_type, field.data_type) {
            (Type::Long, Type::TimestampNtz) => {
                (stored.data_type, stored.encoding) = (Type::TimestampNtz, Encoding::Bare { is_millis });
            }
            (Type::Int | Type::Long, Type::String) => {
                (stored.data_type, stored.encoding) = (Type::String, Encoding::Foreign("an integer"));
            }
            (Type::Float, Type::Double) => {
                return Err((column, "it was widened from float, which Hudi's readers do in different ways"));
            }
            (held, _) if held.is_timestamp() && is_millis && stored.encoding == Encoding::Usual => {
                return Err((column, "the file says microseconds, and the table's schema milliseconds"));
            }
            _ => {
                reconcile_members(columns, &field.children, &mut stored.children, &binding.children, &column)?
            }
        }
    }
    Ok(())
}

/// Takes each file's value from its own column, since a folder's name may have lost some of it. Returns why not.
fn partition_by(table: &Table, snapshot: &mut Snapshot, name: &str) -> Result<Option<&'static str>> {
    let Some(position) = snapshot.schema.iter().position(|field| field.name.eq_ignore_ascii_case(name))
    else {
        return Ok(Some("it is a nested column"));
    };
    let field = &snapshot.schema[position];
    let values = table.folder.read_each(&snapshot.files, |file| {
        let binding = snapshot.bindings(file).swap_remove(position);
        let Some(stored) = binding.as_ref().map(|binding| &file.footer.layout.fields[binding.position])
        else {
            let cause = "it is a partition column, and the file does not hold it".into();
            return Err(Error::Inexact {
                column: name.into(),
                path: table.folder.resolve(&file.path),
                cause,
            });
        };
        let stats = file.footer.columns.of(stored.column);
        let guess = match &stats.bounds {
            _ if field.data_type.is_nested() => return Ok(None),
            Some((min, max)) if min == max && file.unfit.is_none() && stored.data_type == field.data_type => {
                Some(min.clone())
            }
            _ => first_value(table, file, field, &binding)?,
        };
        Ok(holds_only(&table.folder, file, field, stored, &binding, guess.as_ref())?.then_some(guess))
    })?;
    let Some(values) = values.into_iter().collect::<Option<Vec<_>>>() else {
        return Ok(Some("some files hold more than one of its values"));
    };
    let name = field.name.clone();
    snapshot
        .files
        .iter_mut()
        .zip(values)
        .for_each(|(file, value)| file.constants.push((name.clone(), value)));
    snapshot.partition_columns.push(name);
    Ok(None)
}

fn first_value(
    table: &Table,
    file: &DataFile,
    field: &Field,
    binding: &Option<Binding>,
) -> Result<Option<Value>> {
    let batch = read_rows(&table.folder, file, slice::from_ref(field), slice::from_ref(binding))?
        .next()
        .transpose()?;
    let column = batch
        .map(|batch| Arc::clone(batch.column(0)))
        .filter(|column| !column.is_empty() && column.is_valid(0));
    Ok(column
        .and_then(|column| Value::parse(&array_value_to_string(&column, 0).ok()?, field.data_type, Tz::UTC)))
}
