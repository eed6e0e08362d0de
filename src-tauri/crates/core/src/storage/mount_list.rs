//! A list of mounts, as people get it out of a notebook.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{canonical, dbfs_path};
use crate::inventory::{Mount, redact};
use crate::{ErrorCode, Problem, sheet};

const EXPECTED: &str = "Give the output of dbutils.fs.mounts(), or lines such as `/mnt/raw, s3://lake/raw`.";

/// Reads JSON, `MountInfo(…)` as Python or Scala prints it, and rows of a mount point and its source.
pub fn parse(bytes: &[u8]) -> Result<Vec<Mount>, Problem> {
    let pairs = match sheet::text_of(bytes)? {
        None => {
            let rows = sheet::workbook(bytes)?.into_iter().flat_map(|(_, rows)| rows);
            from_rows(rows.map(|row| (row.line, row.cells)))?
        }
        Some(text) if text.contains("MountInfo(") => from_printed(&text)?,
        Some(text) => match serde_json::from_str(&text) {
            Ok(json) => from_json(&json),
            Err(_) => from_rows((1..).zip(text.lines().map(split_line)))?,
        },
    };
    let mut sources = BTreeMap::new();
    for mount in deduplicated(pairs.into_iter()) {
        if let Some(other) = sources.insert(mount.name.clone(), mount.source.clone()) {
            return Err(invalid(format!(
                "{} is listed with two sources: {other} and {}",
                mount.name, mount.source
            )));
        }
    }
    if sources.is_empty() {
        return Err(invalid("The list holds no mount".into()));
    }
    Ok(sources.into_iter().map(|(name, source)| Mount { name, source }).collect())
}

/// Tidies pairs of a mount point and a source. Databricks lists its reserved folder under several spellings.
pub fn deduplicated(pairs: impl Iterator<Item = (String, String)>) -> Vec<Mount> {
    let mut mounts = BTreeMap::new();
    for (name, source) in pairs {
        let source = redact::without_login(source.trim()).trim_end_matches('/').to_owned();
        let (name, source) = match source.to_lowercase().contains("dbfsreserved") {
            true => ("/Volume".into(), "DbfsReserved".into()),
            false => (dbfs_path(name.trim()).filter(|path| !path.is_empty()).unwrap_or("/".into()), source),
        };
        mounts.entry((name.clone(), canonical(&source))).or_insert(Mount { name, source });
    }
    mounts.into_values().collect()
}

fn from_printed(text: &str) -> Result<Vec<(String, String)>, Problem> {
    let pair = |entry: &str| {
        let (name, rest) = entry.split_once(',')?;
        let value = |text: &str, key: &str| {
            let text =
                text.trim().trim_start_matches(key).trim_start_matches([' ', '=']).trim_start_matches("u'");
            unquoted(text).to_owned()
        };
        Some((value(name, "mountPoint"), value(rest.split_once(',')?.0, "source")))
    };
    let entries = (1..).zip(text.split("MountInfo(").skip(1));
    entries
        .map(|(number, entry)| {
            pair(entry).ok_or_else(|| invalid(format!("Mount {number} of the list is cut short")))
        })
        .collect()
}

fn from_json(json: &Json) -> Vec<(String, String)> {
    let text = |json: &Json| json.as_str().map(str::to_owned);
    let pair = |entry: &Json| {
        let name =
            ["mountPoint", "mount_point", "name"].iter().find_map(|key| entry.get(key)).or(entry.get(0));
        text(name?).zip(text(entry.get("source").or(entry.get(1))?))
    };
    let pairs: Vec<_> = match json {
        Json::Object(map) if !map.contains_key("mounts") => {
            map.iter().filter_map(|(name, source)| Some((name.clone(), text(source)?))).collect()
        }
        _ => json.get("mounts").unwrap_or(json).as_array().into_iter().flatten().filter_map(pair).collect(),
    };
    pairs.into_iter().filter(|(name, _)| is_mount_point(name)).collect()
}

/// Rows with no mount point and no URL are titles, headers and rules.
fn from_rows(rows: impl Iterator<Item = (u64, Vec<String>)>) -> Result<Vec<(String, String)>, Problem> {
    let mut pairs = Vec::new();
    for (line, cells) in rows {
        let cells: Vec<&str> =
            cells.iter().map(|cell| unquoted(cell)).filter(|cell| !cell.is_empty()).collect();
        let name = cells.iter().find(|cell| is_mount_point(cell));
        let source = cells.iter().find(|cell| cell.contains(":/") && !is_mount_point(cell));
        match (name, source) {
            (Some(name), Some(source)) => pairs.push(((*name).to_owned(), (*source).to_owned())),
            (Some(name), None) if dbfs_path(name).is_some_and(|path| path.starts_with("/mnt/")) => {
                return Err(invalid(format!("Line {line} gives no source URL for its mount")));
            }
            (None, Some(_)) => return Err(invalid(format!("Line {line} gives no mount point for its URL"))),
            _ => {}
        }
    }
    Ok(pairs)
}

fn split_line(line: &str) -> Vec<String> {
    let is_between = |separator: &&str| line.split(separator).count() > 1;
    let separator = ["\t", "|", "->", "=>", ";", ",", " = ", ": "].into_iter().find(is_between);
    let cells: Vec<&str> =
        separator.map_or_else(|| line.split_whitespace().collect(), |at| line.split(at).collect());
    cells.into_iter().map(Into::into).collect()
}

fn is_mount_point(text: &str) -> bool {
    text.starts_with('/') || text.to_lowercase().starts_with("dbfs:/")
}

fn unquoted(text: &str) -> &str {
    sheet::trimmed(sheet::trimmed(text).trim_matches(['"', '\'']))
}

fn invalid(message: String) -> Problem {
    Problem::new(ErrorCode::InvalidInput, message, EXPECTED)
}
