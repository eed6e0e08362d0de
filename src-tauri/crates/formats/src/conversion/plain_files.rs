//! What a plain Parquet target asks of its files. It has no metadata to reconcile them, so they must
//! agree with each other, and sit where a reader that lists folders expects them.

use std::collections::{BTreeMap, HashSet};

use super::target::Target;
use crate::file::{Encoding, bound_leaves};
use crate::schema::Field;
use crate::snapshot::DataFile;
use crate::value::Value;
use crate::{RelPath, Result, Snapshot, hive};

/// A file, and the reason to rewrite it if there is one.
pub type Judged<'a> = (&'a DataFile, Option<String>);

/// A partition column stays inside the files only if every kept file holds it.
pub fn make_partition_columns_agree(target: &Target, files: &mut [Judged]) {
    for column in &target.partition_columns {
        if files.iter().any(|(file, reason)| reason.is_none() && !file.stores(column)) {
            for (_, reason) in
                files.iter_mut().filter(|(file, reason)| reason.is_none() && file.stores(column))
            {
                *reason =
                    Some(format!("the file holds partition column `{column}`, and the other files do not"));
            }
        }
    }
}

/// Rewritten files store it the usual way, so an unusual form stays only if every file keeps it.
pub fn make_encodings_agree(source: &Snapshot, files: &mut [Judged]) {
    let unusual = |file: &DataFile| -> BTreeMap<String, Encoding> {
        let leaves =
            bound_leaves(&source.schema, &file.footer.layout.fields, &source.bindings(file)).into_iter();
        leaves
            .map(|(column, _, stored)| (column, stored.encoding))
            .filter(|(_, form)| *form != Encoding::Usual)
            .collect()
    };
    let first = files.first().map(|(file, _)| unusual(file));
    if files.iter().any(|(file, reason)| reason.is_some() || Some(unusual(file)) != first) {
        for (file, reason) in files.iter_mut().filter(|(_, reason)| reason.is_none()) {
            *reason = unusual(file)
                .into_keys()
                .next()
                .map(|column| format!("`{column}` is not stored as in the other files"));
        }
    }
}

/// Whether a reader that lists folders finds this file, and reads its partition values from its path.
pub fn is_in_hive_place(target: &Target, file: &DataFile) -> bool {
    let fields = target.partition_fields();
    let matches = |(level, field): (&hive::Level, &&Field)| {
        let value = level.value.as_deref().map(|text| Value::parse(text, field.data_type, target.zone));
        level.key.as_ref() == Some(&field.name)
            && value.as_ref().map(Option::as_ref) == file.partition_value(&field.name).map(Some)
    };
    let levels = hive::parse(file.path.folder_prefix());
    levels.is_some_and(|levels| levels.len() == fields.len() && levels.iter().zip(&fields).all(matches))
        && !file.path.is_hidden()
        && file.path.name().ends_with(".parquet")
}

pub fn free_name(folder: &str, name: &str, taken: &mut HashSet<String>) -> Result<RelPath> {
    let stem = name.trim_start_matches(['.', '_']).trim_end_matches(".parquet");
    let stem = if stem.is_empty() { "part" } else { stem };
    let mut path = format!("{folder}{stem}.parquet");
    let mut number = taken.len();
    while !taken.insert(path.to_lowercase()) {
        number += 1;
        path = format!("{folder}{stem}-{number}.parquet");
    }
    RelPath::new(path)
}
