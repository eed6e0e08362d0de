//! Finds the tables in a folder of folders.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::detect::has_table_metadata;
use crate::file::starts_like_parquet;
use crate::storage::is_hidden_name;
use crate::{Error, Folder, Result, hive};

const MAX_DEPTH: usize = 8;

/// The folders of the tables at or below `folder`, in order. Links are not followed.
pub fn discover(folder: &Folder) -> Result<Vec<PathBuf>> {
    let root = folder.root();
    fs::read_dir(root).map_err(|source| Error::Io { action: "list", path: root.into(), source })?;
    let mut tables = tables_in(root, 0);
    tables.sort();
    Ok(tables)
}

fn tables_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    // A folder that cannot be read is listed, so that its error is shown.
    let Ok(items) = fs::read_dir(folder) else { return vec![folder.into()] };
    if has_table_metadata(folder) {
        return vec![folder.into()];
    }
    let (mut folders, mut has_data) = (Vec::new(), false);
    for item in items.flatten() {
        let name = item.file_name().to_string_lossy().into_owned();
        match item.file_type() {
            _ if is_hidden_name(&name) => {}
            Ok(kind) if kind.is_dir() => folders.push(name),
            Ok(kind) if kind.is_file() && !has_data => has_data = is_parquet(&item.path()),
            _ => {}
        }
    }
    let is_plain = |name: &String| !has_table_metadata(&folder.join(name));
    if folders.iter().any(|name| hive::is_partition_folder(name) && is_plain(name)) {
        return vec![folder.into()];
    }
    let below = folders
        .iter()
        .filter(|_| depth < MAX_DEPTH)
        .flat_map(|name| tables_in(&folder.join(name), depth + 1));
    let below: Vec<PathBuf> = below.collect();
    // Folders such as `2024/` or `2024-01-31/` are partitions without a key, not tables.
    let is_value = |name: &String| name.chars().all(|c| c.is_ascii_digit() || c == '-') && is_plain(name);
    let is_one_table = if below.is_empty() { has_data } else { folders.iter().all(is_value) };
    if is_one_table { vec![folder.into()] } else { below }
}

fn is_parquet(path: &Path) -> bool {
    match path.extension() {
        Some(extension) => {
            ["parquet", "parq", "pq"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        }
        None => File::open(path).is_ok_and(|mut file| starts_like_parquet(&mut file)),
    }
}
