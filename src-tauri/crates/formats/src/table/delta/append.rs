//! Adds files to a table that Lakeshift converted from Parquet, and that others may have written to since.

use std::collections::HashSet;

use chrono::Utc;
use serde_json::{Value as Json, json};
use uuid::Uuid;

use super::history::actions;
use super::log::{check_commits, commit_path};
use super::outline;
use super::read::{locate, open_with};
use super::write::{commit_info, write_actions};
use crate::conversion::{NewTable, Staging};
use crate::table::{Provenance, Table};
use crate::{Error, RelPath, Result};

/// The writer features that ask nothing of a commit which only adds files, unless a rule of the table uses them.
const UNDEMANDING: [&str; 11] = [
    "appendOnly",
    "changeDataFeed",
    "checkConstraints",
    "columnMapping",
    "deletionVectors",
    "generatedColumns",
    "invariants",
    "timestampNtz",
    "typeWidening",
    "v2Checkpoint",
    "vacuumProtocolCheck",
];

/// `None` unless its first commit is a conversion from Parquet by Lakeshift. If that is gone, `is_recorded` decides.
pub fn provenance(table: &Table, is_recorded: &dyn Fn() -> Result<bool>) -> Result<Option<Provenance>> {
    let is_conversion = |first: Json| {
        let info = &first["commitInfo"];
        let is_ours = info["engineInfo"].as_str().is_some_and(|engine| engine.starts_with("Lakeshift/"));
        Ok(is_ours && info["operationParameters"]["sourceFormat"] == "parquet")
    };
    let first = actions(&table.folder, 0)?.and_then(|mut actions| actions.next()).transpose()?;
    if !first.map_or_else(is_recorded, is_conversion)? {
        return Ok(None);
    }
    let added = table.folder.read_each(&Vec::from_iter(0..=newest_version(table)?), |version| {
        let path_of = |action: Json| locate(table, action["add"]["path"].as_str()?).ok();
        let paths = actions(&table.folder, *version)?
            .map(|all| all.filter_map(|action| action.map(path_of).transpose()));
        paths.map(Iterator::collect::<Result<Vec<RelPath>>>).transpose()
    })?;
    let is_complete = added.iter().all(Option::is_some);
    let mut named: HashSet<RelPath> = added.into_iter().flatten().flatten().collect();
    if !is_complete {
        named.extend(outline(table)?.0);
    }
    let since_ms = table.listing.files.get(&commit_path(0)?).map_or(0, |entry| entry.modified_ms);
    Ok(Some(Provenance { named, is_complete, since_ms }))
}

pub fn append_obstacle(table: &Table) -> Result<Option<String>> {
    let current = open_with(table, |_, _| Ok(()))?.snapshot;
    let protocol = serde_json::to_value(current.table_configuration().protocol()).map_err(Error::internal)?;
    let mut features = protocol["writerFeatures"].as_array().into_iter().flatten().filter_map(Json::as_str);
    Ok(features
        .find(|feature| !UNDEMANDING.contains(feature))
        .map(|feature| format!("it uses the feature `{feature}`")))
}

/// Stages the commit after the newest that was listed, so that one made since then has taken its name.
pub fn append(table: &Table, added: &NewTable, staging: &Staging) -> Result<Vec<RelPath>> {
    let mut info = commit_info("WRITE", &Uuid::new_v4().to_string(), Utc::now().timestamp_millis());
    (info["operationParameters"]["mode"], info["isBlindAppend"]) = (json!("Append"), json!(true));
    let commit = commit_path(newest_version(table)?.saturating_add(1))?;
    write_actions(added, &Default::default(), &staging.path_of(&commit)?, &[json!({ "commitInfo": info })])?;
    Ok(vec![commit])
}

fn newest_version(table: &Table) -> Result<i64> {
    Ok(check_commits(table)?.name().split('.').next().and_then(|digits| digits.parse().ok()).unwrap_or(0))
}
