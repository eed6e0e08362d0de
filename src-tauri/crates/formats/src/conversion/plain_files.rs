//! What a plain Parquet target asks of its files. It has no metadata to reconcile them, so they must
//! agree with each other, and sit where a reader that lists folders expects them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::target::Target;
use crate::file::{Encoding, bound_leaves};
use crate::snapshot::DataFile;
use crate::{RelPath, Result, Snapshot};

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
///
/// Only Hive's own spelling will do: Spark decodes `%C3%B6` as two characters.
pub fn is_in_hive_place(target: &Target, file: &DataFile) -> bool {
    file.path.folder_prefix() == target.partition_folder(file)
        && !file.path.is_hidden()
        && file.path.name().ends_with(".parquet")
}

/// Two of these partition folders that would be one where names ignore case, as `region=EU/` and `region=eu/`.
pub fn twins_by_case(folders: impl Iterator<Item = String>) -> Option<(String, String)> {
    let mut first_spellings = HashMap::new();
    for folder in folders {
        for (end, _) in folder.match_indices('/') {
            let (spelling, key) = (&folder[..end], folder[..end].to_lowercase());
            let first: &String = first_spellings.entry(key).or_insert_with(|| spelling.to_owned());
            if first != spelling {
                return Some((first.clone(), spelling.into()));
            }
        }
    }
    None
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_that_differ_only_by_case_are_found_at_any_level() {
        let twins = |folders: &[&str]| twins_by_case(folders.iter().map(|folder| (*folder).to_owned()));

        assert_eq!(twins(&["r=EU/d=1/", "r=EU/d=2/", "r=us/d=1/", ""]), None);
        assert_eq!(twins(&["r=EU/d=1/", "r=eu/d=2/"]), Some(("r=EU".into(), "r=eu".into())));
        assert_eq!(twins(&["r=1/d=a/", "r=2/d=A/"]), None);
    }
}
