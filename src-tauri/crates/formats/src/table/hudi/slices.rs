//! The current slice of each file group: its newest base file, and the logs written since.

use std::collections::{BTreeMap, HashMap, HashSet};

use hudi_core::file_group::FileGroup;
use hudi_core::file_group::base_file::BaseFile;
use hudi_core::file_group::file_slice::FileSlice;
use hudi_core::file_group::log_file::LogFile;
use hudi_core::timeline::completion_time::CompletionTimeView;

use super::names::{is_base_file, is_log_file};
use super::{Timeline, unreadable};
use crate::table::Table;
use crate::{RelPath, Result};

const COPY_WITH_SPARK: &str = "Copy the table with Spark, and convert the copy.";

#[derive(Clone)]
pub struct Slice {
    pub slice: FileSlice,
    /// The base file, if there is one, and then the logs.
    pub paths: Vec<RelPath>,
}

/// A folder, without its final slash, and a file id.
type GroupId<'a> = (&'a str, String);

pub fn current(table: &Table, timeline: &Timeline) -> Result<Vec<Slice>> {
    let view = &timeline.view;
    let mut groups = BTreeMap::<GroupId, (Vec<BaseFile>, Vec<LogFile>)>::new();
    let commits: HashMap<&str, HashSet<&str>> = timeline
        .commits
        .iter()
        .map(|commit| (commit.instant.as_str(), commit.contents.paths().collect()))
        .collect();
    if commits.values().flatten().any(|path| path.ends_with("_hudiext")) {
        let cause = "it only points at the files of a table in another format";
        return Err(unreadable(table, cause, "Move its .hoodie folder out, and convert that table."));
    }
    for path in table
        .listing
        .files
        .keys()
        .filter(|path| !path.is_under(".hoodie") && !timeline.later.contains(path.as_str()))
    {
        let (folder, name) = (path.folder_prefix().trim_end_matches('/'), path.name());
        if let Some(mut log) = name.parse::<LogFile>().ok().filter(|_| is_log_file(name)) {
            log.set_completion_time(view);
            if view.is_committed(&log.timestamp) {
                groups.entry((folder, log.file_id.clone())).or_default().1.push(log);
            }
        } else if let Some(mut base) = name.parse::<BaseFile>().ok().filter(|_| is_base_file(name)) {
            base.set_completion_time(view);
            if commits
                .get(base.commit_timestamp.as_str())
                .is_some_and(|listed| !listed.contains(path.as_str()))
            {
                let cause = format!(
                    "{path} is named after a commit that does not list it, so readers disagree on its rows"
                );
                return Err(unreadable(table, &cause, "Move that file out of the table's folder."));
            }
            if view.is_committed(&base.commit_timestamp) {
                groups.entry((folder, base.file_id.clone())).or_default().0.push(base);
            }
        }
    }

    let mut slices = BTreeMap::new();
    for (id, (bases, logs)) in groups.into_iter().filter(|(id, _)| !is_replaced(timeline, id)) {
        let mut group = FileGroup::new(id.1.clone(), id.0.into());
        let added = group.add_base_files(bases).map(drop).and_then(|()| group.add_log_files(logs).map(drop));
        added.map_err(|error| unreadable(table, &error.to_string(), COPY_WITH_SPARK))?;
        if let Some((_, slice)) = group.file_slices.pop_last() {
            slices.insert(id, slice);
        }
    }
    refuse_missing(table, timeline, &slices)?;
    let with_paths = |slice: FileSlice| {
        let names = slice
            .base_file
            .iter()
            .map(BaseFile::file_name)
            .chain(slice.log_files.iter().map(LogFile::file_name));
        let path = |name| RelPath::new(format!("{}/{name}", slice.partition_path).trim_start_matches('/'));
        let paths: Vec<RelPath> = names.map(path).collect::<Result<_>>()?;
        match &slice.base_file {
            Some(base) if base.extension != "parquet" => Err(unreadable(
                table,
                &format!("its base files are {}, not Parquet", base.extension),
                COPY_WITH_SPARK,
            )),
            _ => Ok(Slice { slice, paths }),
        }
    };
    slices.into_values().map(with_paths).collect()
}

fn is_replaced(timeline: &Timeline, (folder, file_id): &GroupId) -> bool {
    timeline.view.excluding_file_groups().contains(&FileGroup::new(file_id.clone(), (*folder).into()))
}

/// Hudi's readers pass over a file that is gone, and show the one before it or nothing.
fn refuse_missing(table: &Table, timeline: &Timeline, slices: &BTreeMap<GroupId, FileSlice>) -> Result<()> {
    for commit in &timeline.commits {
        for path in commit.contents.paths().filter(|path| !table.listing.files.contains_key(*path)) {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let id = (folder, name.trim_start_matches('.').split('_').next().unwrap_or_default().to_owned());
            let is_superseded =
                slices.get(&id).is_some_and(|slice| *slice.creation_instant_time() > *commit.instant);
            if !is_superseded && !is_replaced(timeline, &id) {
                return Err(table.folder.missing(&RelPath::new(path)?));
            }
        }
    }
    Ok(())
}
