//! Where a Delta table stands, and what its commits did since an earlier version.

use std::io::BufReader;

use serde_json::{Deserializer, Value as Json};

use super::log::commit_path;
use super::read::{open_with, without_files};
use crate::table::{Heading, Table};
use crate::{Error, Folder, Result};

pub fn heading(table: &Table) -> Result<Heading> {
    let current = open_with(table, |_, _| Ok(()))?.snapshot;
    let metadata = current.table_configuration().metadata();
    let mut snapshot = without_files(table, &current)?;
    snapshot.partition_columns = metadata.partition_columns().to_vec();
    Ok(Heading { snapshot, table_id: metadata.id().into(), version: current.version().cast_signed() })
}

/// A commit that has been cleaned up may have done anything.
pub fn changed_rows_after(folder: &Folder, earlier: i64, current: i64) -> Result<bool> {
    for version in earlier.saturating_add(1)..=current {
        let Some(actions) = actions(folder, version)? else { return Ok(true) };
        for action in actions {
            let action = action?;
            if ["add", "remove"]
                .iter()
                .any(|kind| action.get(kind).is_some_and(|file| file["dataChange"] != false))
            {
                return Ok(true);
            }
        }
    }
    Ok(current < earlier)
}

pub fn first_commit_id(folder: &Folder) -> Result<Option<String>> {
    let first = actions(folder, 0)?.and_then(|mut actions| actions.next()?.ok());
    Ok(first.and_then(|action| action["commitInfo"]["txnId"].as_str().map(str::to_owned)))
}

pub(super) fn actions(folder: &Folder, version: i64) -> Result<Option<impl Iterator<Item = Result<Json>>>> {
    let path = commit_path(version)?;
    let file = match folder.open_file(&path) {
        Err(Error::Missing { .. }) => return Ok(None),
        opened => opened?,
    };
    let actions = Deserializer::from_reader(BufReader::new(file)).into_iter();
    Ok(Some(actions.map(move |action| action.map_err(|error| folder.corrupt(&path, error)))))
}
