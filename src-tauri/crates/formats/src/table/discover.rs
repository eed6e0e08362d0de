//! Finds the tables in a folder of folders.

use std::path::{Path, PathBuf};

use super::detect::{has_table_metadata, may_hold_metadata};
use crate::file::starts_like_parquet;
use crate::storage::is_hidden_name;
use crate::{Folder, RelPath, Result, hive};

const MAX_DEPTH: usize = 8;

/// The folders of the tables at or below `folder`, in order. Links are not followed.
pub fn discover(folder: &Folder) -> Result<Vec<PathBuf>> {
    folder.children()?;
    let mut tables = tables_in(folder, 0)?;
    tables.sort();
    Ok(tables)
}

fn tables_in(folder: &Folder, depth: usize) -> Result<Vec<PathBuf>> {
    let itself = || Ok(vec![folder.root().into()]);
    // A folder that cannot be read is listed, so that its error is shown.
    let Ok((mut folders, files)) = folder.children() else { return itself() };
    if folders.iter().any(|name| may_hold_metadata(name)) && has_table_metadata(folder) {
        return itself();
    }
    folders.retain(|name| !is_hidden_name(name));
    let is_plain = |name: &String| !has_table_metadata(&folder.child(name));
    if folders.iter().any(|name| hive::is_partition_folder(name) && is_plain(name)) {
        return itself();
    }
    let searched = if depth < MAX_DEPTH { &folders[..] } else { &[] };
    let below = folder.read_each(searched, |name| tables_in(&folder.child(name), depth + 1))?.concat();
    // Folders such as `2024/` or `2024-01-31/` are partitions without a key, not tables.
    let is_value = |name: &String| name.chars().all(|c| c.is_ascii_digit() || c == '-') && is_plain(name);
    let has_data = || files.iter().any(|name| !is_hidden_name(name) && is_parquet(folder, name));
    let is_one_table = if below.is_empty() { has_data() } else { folders.iter().all(is_value) };
    if is_one_table { itself() } else { Ok(below) }
}

fn is_parquet(folder: &Folder, name: &str) -> bool {
    match Path::new(name).extension() {
        Some(extension) => {
            ["parquet", "parq", "pq"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        }
        None => RelPath::new(name).is_ok_and(|path| starts_like_parquet(folder, &path)),
    }
}
