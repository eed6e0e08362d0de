//! Finds the current metadata file, which only a catalog knows for certain.

use std::collections::HashMap;
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::Value as Json;

use super::Lineage;
use crate::table::Mirror;
use crate::table::detect::two_owners;
use crate::{Error, Folder, Listing, RelPath, Result};

pub const HINT: &str = "metadata/version-hint.text";
const MAX_METADATA_BYTES: u64 = 1 << 30;

pub struct Head {
    pub path: RelPath,
    pub json: Json,
    /// Whether nothing but its number says that this file is current.
    pub is_guess: bool,
}

pub fn is_metadata_file(name: &str) -> bool {
    !name.starts_with('.') && (name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz"))
}

pub fn find(folder: &Folder, listing: &Listing, stated: Option<&str>) -> Result<Head> {
    let open =
        |path: &RelPath, is_guess| Ok(Head { path: path.clone(), json: read_json(folder, path)?, is_guess });
    let files = metadata_files(listing);
    if let Some(stated) = stated {
        let name = stated.rsplit(['/', '\\']).next().unwrap_or(stated);
        let unknown = || {
            Error::InvalidOption(format!(
                "{}/metadata holds no metadata file named `{name}`",
                folder.location()
            ))
        };
        return open(files.iter().find(|path| path.name() == name).ok_or_else(unknown)?, false);
    }

    let hinted = hinted_file(folder, listing, &files)?;
    let mut heads =
        newest_of_each_style(&files).into_iter().map(|path| open(path, true)).collect::<Result<Vec<_>>>()?;
    // A table that was registered in a catalog goes on under that catalog's file names.
    let superseded: Vec<String> = heads.iter().flat_map(|head| earlier_files(&head.json)).collect();
    heads.retain(|head| !superseded.iter().any(|name| name == head.path.name()));
    let mut candidates: Vec<String> = heads.iter().map(|head| head.path.name().to_owned()).collect();
    // Path-based readers look past a numeric hint, but a hint that names a file is the only pointer.
    candidates.extend(hinted.filter(|path| !is_path_based(path)).map(|path| path.name().to_owned()));
    if let [head] = heads.as_slice()
        && hinted != Some(&head.path)
    {
        candidates.extend(heads_of_other_tables(folder, listing, &files, head));
    }
    candidates.sort();
    candidates.dedup();
    match heads.pop() {
        Some(head) if candidates.len() == 1 => {
            Ok(Head { is_guess: !is_path_based(&head.path) && hinted != Some(&head.path), ..head })
        }
        _ => Err(Error::AmbiguousMetadata { table: folder.root().into(), candidates }),
    }
}

/// A table that is dropped without a purge leaves its files to the next one of that name, whose numbers start again.
fn heads_of_other_tables(folder: &Folder, listing: &Listing, files: &[&RelPath], head: &Head) -> Vec<String> {
    let other_uuid = |path: &RelPath| {
        let json =
            read_json(folder, path).ok().filter(|json| json["table-uuid"] != head.json["table-uuid"])?;
        Some(json["table-uuid"].as_str()?.to_owned())
    };
    let mut files = files.to_vec();
    files.sort_by_key(|path| version(path));
    // There may be thousands, so only these few are read unless one of them is another table's.
    let repeated =
        files.chunk_by(|a, b| version(a) == version(b)).find(|same| same.len() > 1).unwrap_or_default();
    let last_written =
        files.iter().max_by_key(|path| listing.files.get(**path).map(|entry| entry.modified_ms));
    if !files.first().into_iter().chain(repeated).chain(last_written).any(|path| other_uuid(path).is_some()) {
        return Vec::new();
    }
    let newest: HashMap<String, &str> =
        files.iter().filter_map(|path| Some((other_uuid(path)?, path.name()))).collect();
    newest.into_values().map(str::to_owned).collect()
}

/// Says whose the Iceberg metadata beside a Delta log is, and refuses it if it has a life of its own.
pub fn mirror(folder: &Folder, listing: &Listing) -> Result<Mirror> {
    let files = metadata_files(listing);
    let heads = newest_of_each_style(&files)
        .into_iter()
        .map(|path| read_json(folder, path))
        .collect::<Result<Vec<_>>>()?;
    let cause = match heads.iter().find_map(Lineage::of) {
        Some(ours) => {
            match files.iter().find(|path| !is_path_based(path) || version(path) > Some(ours.number)) {
                Some(path) => {
                    format!("another writer committed {path} to the Iceberg side of this uniform table")
                }
                None => return Ok(Mirror::Ours(ours)),
            }
        }
        None if heads.iter().all(|head| head["properties"]["delta-version"].is_string()) => {
            return Ok(Mirror::Foreign);
        }
        None => "it holds a Delta log and Iceberg metadata, and either may have the newest rows".into(),
    };
    Err(two_owners(folder, &cause))
}

fn metadata_files(listing: &Listing) -> Vec<&RelPath> {
    listing
        .files_under("metadata")
        .filter(|path| path.folder_prefix() == "metadata/" && is_metadata_file(path.name()))
        .collect()
}

/// `v7.metadata.json`, as opposed to a catalog's `00007-<uuid>.metadata.json`.
pub(super) fn is_path_based(path: &RelPath) -> bool {
    path.name().starts_with('v') && version(path).is_some()
}

pub(super) fn version(path: &RelPath) -> Option<u64> {
    path.name().trim_start_matches('v').split(['.', '-']).next()?.parse().ok()
}

fn newest_of_each_style<'a>(files: &[&'a RelPath]) -> Vec<&'a RelPath> {
    let newest = [false, true].map(|style| {
        files.iter().filter(|path| is_path_based(path) == style).filter_map(|path| version(path)).max()
    });
    let is_newest = |path: &&RelPath| {
        version(path).is_none() || version(path) == newest[usize::from(is_path_based(path))]
    };
    files.iter().copied().filter(is_newest).collect()
}

fn hinted_file<'a>(folder: &Folder, listing: &Listing, files: &[&'a RelPath]) -> Result<Option<&'a RelPath>> {
    let Some((path, _)) = listing.files.get_key_value(HINT) else { return Ok(None) };
    let bytes = folder.read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let hint = text.trim_start_matches('\u{feff}').trim();
    let number = hint.parse::<u64>().ok();
    let is_hinted = |path: &&RelPath| {
        if number.is_some() { version(path) == number } else { path.name().starts_with(hint) }
    };
    // Both styles may hold the number; a hint is the path-based style's.
    let found = files.iter().copied().filter(is_hinted).max_by_key(|path| is_path_based(path));
    match found {
        _ if hint.is_empty() => Ok(None),
        None if number.is_some() && files.iter().any(|path| version(path) > number) => Ok(None),
        None => {
            Err(folder
                .corrupt(path, format!("it points at version `{hint}`, whose metadata file is missing")))
        }
        found => Ok(found),
    }
}

fn earlier_files(metadata: &Json) -> Vec<String> {
    let entries = metadata["metadata-log"].as_array().into_iter().flatten();
    entries
        .filter_map(|entry| Some(entry["metadata-file"].as_str()?.rsplit('/').next()?.to_owned()))
        .collect()
}

fn read_json(folder: &Folder, path: &RelPath) -> Result<Json> {
    let mut bytes = folder.read(path)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let compressed = std::mem::take(&mut bytes);
        folder.decode(path, || {
            GzDecoder::new(compressed.as_slice()).take(MAX_METADATA_BYTES + 1).read_to_end(&mut bytes)
        })?;
        if bytes.len() as u64 > MAX_METADATA_BYTES {
            let what = format!("{} unpacks to more than 1 GiB", folder.resolve(path).display());
            return Err(Error::unsupported(what, "Expire the table's old snapshots first."));
        }
    }
    folder.decode(path, || {
        serde_json::from_slice(&bytes).map_err(|error| {
            format!("it is {} ({error})", if error.is_eof() { "truncated" } else { "not JSON" })
        })
    })
}
