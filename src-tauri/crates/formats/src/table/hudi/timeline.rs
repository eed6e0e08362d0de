//! A table's settings and completed commits.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use hudi_core::timeline::completion_time::CompletionTimeView;
use hudi_core::timeline::view::TimelineView;
use serde::Deserialize;
use serde_json::Map;
use tempfile::TempDir;
use url::Url;

use super::names::is_instant;
use super::unreadable;
use crate::table::Table;
use crate::work::{catch_panic, runtime};
use crate::{Error, Folder, RelPath, Result};

pub const PROPERTIES: &str = ".hoodie/hoodie.properties";
/// In the commit that a conversion writes.
pub(super) const SOURCE_FORMAT: &str = "lakeshift.source-format";
const CHANGING_ACTIONS: [&str; 7] =
    ["commit", "deltacommit", "replacecommit", "compaction", "logcompaction", "clustering", "restore"];
const USE_POSITIONS: &str = "hoodie.merge.use.record.positions";
const LAST_INSTANT: &str = "99991231235959999";

pub struct Timeline {
    pub(super) library: Arc<Library>,
    pub(super) view: TimelineView,
    settings: HashMap<String, String>,
    /// Oldest first. Archived ones are not among them.
    pub(super) commits: Vec<Commit>,
    /// In a view of an earlier instant, the files that came after it.
    pub(super) later: HashSet<String>,
}

/// hudi-core cannot be given a store or its credentials, so it reads a table in a bucket from local copies.
pub(super) struct Library {
    pub table: hudi_core::table::Table,
    pub copies: Option<TempDir>,
}

pub(super) struct Commit {
    pub instant: String,
    pub path: RelPath,
    pub contents: Contents,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Contents {
    partition_to_write_stats: Option<HashMap<String, Vec<Written>>>,
    partition_to_replace_file_ids: Option<HashMap<String, Vec<String>>>,
    extra_metadata: Option<HashMap<String, Option<String>>>,
    pub operation_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Written {
    pub path: Option<String>,
    /// The instant of the file that this one follows, or `null` as text.
    pub prev_commit: Option<String>,
    pub num_writes: Option<i64>,
    pub num_inserts: Option<i64>,
    pub num_update_writes: Option<i64>,
    pub num_deletes: Option<i64>,
    pub file_size_in_bytes: Option<i64>,
}

impl Contents {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.written().filter_map(|file| file.path.as_deref())
    }

    pub fn written(&self) -> impl Iterator<Item = &Written> {
        self.partition_to_write_stats.iter().flat_map(HashMap::values).flatten()
    }

    /// Each by its folder and file id.
    pub fn replaced_groups(&self) -> impl Iterator<Item = (&str, &str)> {
        let folders = self.partition_to_replace_file_ids.iter().flatten();
        folders.flat_map(|(folder, ids)| ids.iter().map(|id| (folder.as_str(), id.as_str())))
    }

    fn extra(&self, key: &str) -> Option<&str> {
        self.extra_metadata.as_ref()?.get(key)?.as_deref().filter(|text| !text.is_empty())
    }
}

impl Timeline {
    pub fn open(table: &Table) -> Result<Self> {
        let (folder, runtime) = (&table.folder, runtime()?);
        let copies = folder.is_remote().then(|| copy_timeline(table)).transpose()?;
        let root = Url::from_directory_path(copies.as_ref().map_or(folder.root(), TempDir::path))
            .map_err(|()| Error::internal("a table's path is not absolute"))?;
        let refusal = |cause: String| {
            unreadable(
                table,
                &cause,
                "Have Hudi upgrade or repair it, or copy it with Spark, and convert the result.",
            )
        };
        // Without positions, a log could not tell rows of one key apart.
        let options = [(USE_POSITIONS, "true")];
        let opened =
            guarded(|| runtime.block_on(hudi_core::table::Table::new_with_options(root.as_str(), options)));
        let opened = opened.map_err(refusal)?;
        let settings =
            opened.hudi_configs.as_options().into_iter().map(|(key, text)| (key, unescape(&text))).collect();

        let files: HashMap<&str, &RelPath> = instant_files(table).map(|path| (path.name(), path)).collect();
        let mut commits = Vec::new();
        for instant in &opened.timeline.completed_commits {
            let late = || refusal(format!("commit {} came while it was read", instant.timestamp));
            let path = RelPath::clone(files.get(instant.file_name().as_str()).ok_or_else(late)?);
            let contents = folder.decode(&path, || {
                let text = runtime.block_on(opened.timeline.get_instant_metadata_in_json(instant));
                let members = serde_json::from_str::<Map<_, _>>(&text.map_err(|error| error.to_string())?);
                members.and_then(Contents::deserialize).map_err(|error| error.to_string())
            })?;
            commits.push(Commit { instant: instant.timestamp.clone(), path, contents });
        }
        let mut later = HashSet::new();
        if let Some(instant) = table.version() {
            let position = commits.iter().position(|commit| commit.instant == instant);
            let after = commits.split_off(position.ok_or_else(|| table.no_such_version(instant))? + 1);
            later.extend(after.iter().flat_map(|commit| commit.contents.paths()).map(str::to_owned));
            commits.iter().flat_map(|commit| commit.contents.paths()).for_each(|path| _ = later.remove(path));
        }
        let newest = commits.last().map_or(LAST_INSTANT, |commit| &commit.instant);
        let view =
            guarded(|| runtime.block_on(opened.timeline.create_view_as_of(newest))).map_err(refusal)?;
        Ok(Self { library: Arc::new(Library { table: opened, copies }), view, settings, commits, later })
    }

    pub(super) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str).filter(|text| !text.is_empty())
    }

    /// Without those that were added to open it.
    pub(super) fn stated_settings(&self) -> impl Iterator<Item = (String, String)> {
        self.settings
            .clone()
            .into_iter()
            .filter(|(key, _)| ![USE_POSITIONS, "hoodie.base.path"].contains(&key.as_str()))
    }

    /// Whether it completed before every commit that is still on the timeline.
    pub(super) fn is_archived(&self, instant: &str) -> bool {
        self.commits.first().is_none_or(|first| instant < first.instant.as_str())
            && self.view.is_committed(instant)
    }

    pub(super) fn has_setting_under(&self, prefix: &str) -> bool {
        self.settings.keys().any(|key| key.starts_with(prefix))
    }

    pub(super) fn names_in(&self, key: &str) -> Vec<&str> {
        self.setting(key).into_iter().flat_map(|list| list.split(',')).map(str::trim).collect()
    }

    pub fn has_meta_columns(&self) -> bool {
        !self.setting("hoodie.populate.meta.fields").is_some_and(|text| text.eq_ignore_ascii_case("false"))
    }

    pub fn is_merge_on_read(&self) -> bool {
        self.setting("hoodie.table.type") == Some("MERGE_ON_READ")
    }

    pub fn newest_instant(&self) -> Option<&str> {
        self.commits.last().map(|commit| commit.instant.as_str())
    }

    /// Whether it has the table version that Lakeshift writes.
    pub fn is_version_6(&self) -> bool {
        self.setting("hoodie.table.version") == Some("6")
    }

    pub fn came_from_parquet(&self) -> bool {
        self.commits.iter().any(|commit| commit.contents.extra(SOURCE_FORMAT) == Some("parquet"))
    }

    pub(super) fn schema_text(&self) -> Option<&str> {
        self.schema_text_in(&self.commits)
    }

    /// A commit that only deletes may state none.
    pub(super) fn schema_text_in<'a>(&'a self, commits: &'a [Commit]) -> Option<&'a str> {
        let stated = commits.iter().rev().filter_map(|commit| commit.contents.extra("schema"));
        stated.chain(self.setting("hoodie.table.create.schema")).find(|text| text.starts_with('{'))
    }
}

/// The writes that have begun and not ended, each by its action and instant.
pub(super) fn all_pending(table: &Table) -> impl Iterator<Item = (&str, &str)> {
    let (mut begun, mut completed) = (BTreeMap::new(), HashSet::new());
    for (time, rest) in instant_files(table).filter_map(|path| path.name().split_once('.')) {
        match rest.split_once('.') {
            Some((action, _)) => drop(begun.insert(time, action)),
            None if rest == "inflight" => drop(begun.insert(time, "commit")),
            None => drop(completed.insert(time.split('_').next().unwrap_or(time))),
        }
    }
    let is_open =
        move |(time, action): &(&str, &str)| !completed.contains(time) && CHANGING_ACTIONS.contains(action);
    begun.into_iter().filter(is_open).map(|(time, action)| (action, time))
}

/// Gives hudi-core's error, or the message of its panic.
pub(super) fn guarded<T>(work: impl FnOnce() -> hudi_core::error::Result<T>) -> Result<T, String> {
    catch_panic(work)?.map_err(|error| error.to_string())
}

pub(super) fn copy_into(copies: &Path, folder: &Folder, path: &RelPath) -> Result<()> {
    let (mut original, copy) = (folder.open_file(path)?, copies.join(path.as_str()));
    let created =
        copy.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::File::create(&copy));
    created
        .and_then(|mut file| std::io::copy(&mut original, &mut file))
        .map(drop)
        .map_err(folder.failure("fetch", path))
}

fn copy_timeline(table: &Table) -> Result<TempDir> {
    let properties = RelPath::new(PROPERTIES)?;
    let copies = tempfile::tempdir().map_err(table.folder.failure("fetch", &properties))?;
    let files: Vec<_> = instant_files(table).chain([&properties]).collect();
    table.folder.read_each(&files, |path| copy_into(copies.path(), &table.folder, path))?;
    // It lists this folder from version 8 on, even if no commit has been made.
    std::fs::create_dir_all(copies.path().join(".hoodie/timeline"))
        .map_err(table.folder.failure("fetch", &properties))?;
    Ok(copies)
}

pub(super) fn instant_files(table: &Table) -> impl Iterator<Item = &RelPath> {
    table.listing.files_under(".hoodie").filter(|path| {
        matches!(path.folder_prefix(), ".hoodie/" | ".hoodie/timeline/")
            && path.name().split(['.', '_']).next().is_some_and(is_instant)
    })
}

/// hudi-core leaves the escapes of Java's properties files in.
fn unescape(text: &str) -> String {
    let (mut units, mut characters) = (Vec::new(), text.chars());
    while let Some(character) = characters.next() {
        let plain = match (character == '\\').then(|| characters.next()).flatten() {
            Some('u') => {
                units.extend(u16::from_str_radix(&String::from_iter(characters.by_ref().take(4)), 16));
                continue;
            }
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            escaped => escaped.unwrap_or(character),
        };
        units.extend(&*plain.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_setting_is_read_back_as_it_was_written(text in r"[ -~\n\té🦆]{0,24}") {
            let escaped = crate::table::hudi::write::escape(&text);
            prop_assert!(escaped.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
            prop_assert_eq!(super::unescape(&escaped), text);
        }
    }
}
