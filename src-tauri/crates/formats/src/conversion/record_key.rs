//! A native Hudi table's record key: checked to tell the rows apart, and written beside each of them.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, RecordBatch, StringArray};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Schema};
use lakeshift_core::Finding;
use twox_hash::XxHash3_128;

use super::target::Target;
use crate::file::read_rows;
use crate::schema::{Field, Type};
use crate::snapshot::DataFile;
use crate::table::hudi::{Keys, META_COLUMNS};
use crate::work::in_parallel;
use crate::{Error, Folder, RelPath, Result, Snapshot};

/// Hudi's writers spell the other types in more than one way, and would then not find a row.
pub fn is_key_type(kind: Type) -> bool {
    kind.integer_bits().is_some() || matches!(kind, Type::String | Type::Date | Type::Boolean)
}

/// The stated columns under the table's own spelling, if their types can serve.
pub fn resolve(stated: Keys, target: &mut Target) -> Result<Keys> {
    let find = |role: &str, name: &String, can_serve: fn(Type) -> bool, wanted: &str| match target
        .schema
        .iter()
        .find(|field| field.name.eq_ignore_ascii_case(name.trim()))
    {
        Some(field) if can_serve(field.data_type) => Ok(field.name.clone()),
        Some(Field { name, data_type, .. }) => {
            Err(Error::RecordKey(format!("`{name}` has type {data_type}, and {role} needs {wanted}")))
        }
        None => Err(Error::RecordKey(format!("The table has no column `{name}` for {role}"))),
    };
    let is_ordered = |kind: Type| !kind.is_nested() && !kind.is_bytes();
    let mut record_key = Vec::new();
    for name in &stated.record_key {
        let name = find("a record key", name, is_key_type, "text, an integer, a date or a boolean")?;
        record_key.extend((!record_key.contains(&name)).then_some(name));
    }
    let ordering = stated
        .ordering_field
        .map(|name| find("an ordering field", &name, is_ordered, "values that have an order"));
    let ordering_field = ordering.transpose()?;
    if let ([only], [_, _, ..]) = (&record_key[..], &target.partition_columns[..])
        && let Some(added) = target.partition_columns.iter().find(|name| *name != only)
    {
        target.findings.push(Finding::note(format!(
            "The record key also has `{added}`, which changes no row's identity. Beside several partition columns, Hudi's releases spell a key of one column differently."
        )));
        record_key.push(added.clone());
    }
    Ok(Keys { record_key, ordering_field })
}

/// Reads the key columns, one partition at a time, and holds 16 bytes for each of its rows.
pub fn check(folder: &Folder, source: &Snapshot, target: &Target) -> Result<()> {
    let mut partitions = BTreeMap::<_, Vec<&DataFile>>::new();
    source
        .files
        .iter()
        .for_each(|file| partitions.entry(target.partition_folder(file)).or_default().push(file));
    let hash = |key: &str| XxHash3_128::oneshot(key.as_bytes());
    in_parallel(&Vec::from_iter(partitions), |(partition, files)| {
        let hashes = in_parallel(files, |file| {
            let mut hashes = Vec::new();
            for_each_key(folder, source, target, file, |key| hashes.push(hash(key))).map(|()| hashes)
        });
        let mut hashes = hashes?
            .into_iter()
            .reduce(|mut all, more| {
                all.extend(more);
                all
            })
            .unwrap_or_default();
        hashes.sort_unstable();
        let Some(&[repeated, _]) = hashes.windows(2).find(|pair| pair[0] == pair[1]) else { return Ok(()) };
        let mut shown = String::new();
        for file in files {
            for_each_key(folder, source, target, file, |key| {
                if hash(key) == repeated {
                    key.clone_into(&mut shown)
                }
            })?;
        }
        let place = format!("{}/{partition}", folder.location());
        let key = target.hudi_keys.record_key.join(", ");
        Err(Error::RecordKey(format!(
            "The record key ({key}) is `{shown}` in more than one row of {}",
            place.trim_end_matches('/')
        )))
    })
    .map(drop)
}

fn for_each_key(
    folder: &Folder,
    source: &Snapshot,
    target: &Target,
    file: &DataFile,
    mut visit: impl FnMut(&str),
) -> Result<()> {
    let Keys { record_key, ordering_field } = &target.hudi_keys;
    let is_wanted = |field: &Field| record_key.iter().chain(ordering_field).any(|name| *name == field.name);
    let columns = target.schema.iter().cloned().zip(source.bindings(file));
    let (fields, bindings): (Vec<_>, Vec<_>) = columns.filter(|(field, _)| is_wanted(field)).unzip();
    let lacking = |name: &str, what: &str| {
        Error::RecordKey(format!(
            "`{name}` is {what} in a row of {}, which Hudi cannot take",
            folder.resolve(&file.path).display()
        ))
    };
    for batch in read_rows(folder, file, &fields, &bindings)? {
        let batch = batch?;
        for (field, column) in fields.iter().zip(batch.columns()) {
            let has_empty = || {
                column.as_string_opt::<i32>().is_some_and(|texts| texts.iter().any(|text| text == Some("")))
            };
            let is_spelled = record_key.len() > 1 && target.partition_columns.contains(&field.name);
            if column.null_count() > 0 && !(is_spelled && ordering_field.as_ref() != Some(&field.name)) {
                return Err(lacking(&field.name, "null"));
            } else if record_key.contains(&field.name) && has_empty() {
                return Err(lacking(&field.name, "empty"));
            }
        }
        spell(target, &batch)?.iter().for_each(|key| visit(key));
    }
    Ok(())
}

/// As Hudi's key generators do: the value alone, or `a:1,b:x`.
fn spell(target: &Target, batch: &RecordBatch) -> Result<Vec<String>> {
    let names = &target.hudi_keys.record_key;
    let is_named = names.len() > 1;
    let mut keys = vec![String::new(); batch.num_rows()];
    for (index, name) in names.iter().enumerate() {
        let column =
            batch.column_by_name(name).ok_or_else(|| Error::internal("a key column was not read"))?;
        let texts = cast(column, &DataType::Utf8).map_err(Error::internal)?;
        let label =
            if is_named { format!("{}{name}:", if index > 0 { "," } else { "" }) } else { String::new() };
        for (key, text) in keys.iter_mut().zip(texts.as_string::<i32>()) {
            key.extend([&label, text.unwrap_or("__null__")]);
        }
    }
    Ok(keys)
}

/// Puts the meta columns before the rows of one new file.
pub struct Stamper<'a> {
    pub target: &'a Target,
    pub instant: &'a str,
    pub path: &'a RelPath,
    /// Tells this file's sequence numbers from the others'.
    pub index: usize,
    pub rows_done: usize,
}

impl Stamper<'_> {
    pub fn fields() -> [Field; 5] {
        META_COLUMNS.map(|name| Field::new(name, Type::String))
    }

    pub fn stamp(&mut self, batch: &RecordBatch) -> Result<RecordBatch> {
        let rows = self.rows_done..self.rows_done + batch.num_rows();
        self.rows_done = rows.end;
        let same = |text: &str| StringArray::from_iter_values(repeat_n(text, batch.num_rows()));
        let meta = [
            same(self.instant),
            StringArray::from_iter_values(rows.map(|row| format!("{}_{}_{row}", self.instant, self.index))),
            StringArray::from(spell(self.target, batch)?),
            same(self.path.folder_prefix().trim_end_matches('/')),
            same(self.path.name()),
        ];
        let fields = Self::fields().map(|field| Arc::new(field.to_arrow()));
        let schema = Schema::new([&fields[..], batch.schema_ref().fields()].concat());
        let columns = [&meta.map(|column| Arc::new(column) as ArrayRef)[..], batch.columns()].concat();
        RecordBatch::try_new(Arc::new(schema), columns).map_err(Error::internal)
    }
}
