//! A list of mounts, as people get it out of a notebook.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{canonical, dbfs_path};
use crate::inventory::{Mount, redact};
use crate::text::bytes as size;
use crate::{ErrorCode, Problem, sheet};

const EXPECTED: &str = "Give the output of dbutils.fs.mounts(), or lines such as `/mnt/raw, s3://lake/raw`.";
const MAX_LIST_BYTES: usize = 10_000_000;
const MAX_LINE_CELLS: usize = 200;

/// A mount point and its source as listed, either of which may be missing.
struct Entry {
    /// Such as `Line 3`.
    place: String,
    name: Option<String>,
    source: Option<String>,
}

/// Reads JSON, `MountInfo(…)` as Python or Scala prints it, and rows of a mount point and its source.
pub fn parse(bytes: &[u8]) -> Result<Vec<Mount>, Problem> {
    if bytes.len() > MAX_LIST_BYTES {
        return Err(invalid(format!("The list is larger than {}", size(MAX_LIST_BYTES as u64))));
    }
    let entries = match sheet::text_of(bytes)? {
        None => {
            let rows = sheet::workbook(bytes)?.into_iter().flat_map(|(_, rows)| rows);
            rows.map(|row| from_row(row.line, &row.cells)).collect::<Result<_, _>>()?
        }
        Some(text) if text.contains("MountInfo(") => from_printed(&text)?,
        Some(text) if is_json(&text) => from_json(&text)?,
        Some(text) => (1..).zip(text.lines()).map(from_line).collect::<Result<_, _>>()?,
    };
    let mut found = BTreeMap::<String, (Mount, String)>::new();
    for entry in entries {
        for mount in deduplicated(entry.pair()?.into_iter()) {
            let (first, place) =
                found.entry(mount.name.clone()).or_insert_with(|| (mount.clone(), entry.place.clone()));
            if canonical(&first.source) != canonical(&mount.source) {
                let (here, there) = (&entry.place, place.to_lowercase());
                let Mount { name, source } = mount;
                return Err(invalid(format!(
                    "{here} leads {name} to {source}, and {there} to {}",
                    first.source
                )));
            }
        }
    }
    if found.is_empty() {
        return Err(invalid("The list holds no mount".into()));
    }
    Ok(found.into_values().map(|(mount, _)| mount).collect())
}

impl Entry {
    /// Nothing for a title, a header or a rule. Databricks' own folders have no URL.
    fn pair(&self) -> Result<Option<(String, String)>, Problem> {
        let fault = |cause: &str| Err(invalid(format!("{} {cause}", self.place)));
        let name = self.name.as_deref().filter(|name| is_mount_point(name));
        let has_url = self.source.as_deref().is_some_and(is_storage_url);
        // Spark's show() and pandas shorten long text.
        let is_cut = |text: &str| text.ends_with("...") || text.ends_with('…');
        match (name, self.source.as_deref()) {
            (None, _) if has_url => fault("gives no mount point for its URL"),
            (Some(name), _) if !has_url && dbfs_path(name).is_some_and(|path| path.starts_with("/mnt/")) => {
                fault("gives no source URL for its mount")
            }
            (Some(name), Some(source)) if has_url && (is_cut(name) || is_cut(source)) => {
                fault("was shortened for display, and ends in dots")
            }
            (name, source) => Ok(name.map(Into::into).zip(source.map(Into::into))),
        }
    }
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

fn from_printed(text: &str) -> Result<Vec<Entry>, Problem> {
    let entry = |(number, text): (u64, &str)| {
        let place = format!("Mount {number} of the list");
        let fields = printed_field(text, "mountPoint")
            .and_then(|(name, rest)| Some((name, printed_field(rest, "source")?.0)));
        let (name, source) = fields.ok_or_else(|| invalid(format!("{place} is cut short")))?;
        Ok(Entry { place, name: Some(name.into()), source: Some(source.into()) })
    };
    (1..).zip(text.split("MountInfo(").skip(1)).map(entry).collect()
}

/// A value, which Python names and quotes and Scala does not, and what follows it.
fn printed_field<'a>(text: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    let text = text.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    let Some(value) = text.strip_prefix(key) else { return text.split_once(',') };
    let value = value.trim_start_matches([' ', '=', 'u']);
    let quote = value.chars().next().filter(|c| matches!(c, '\'' | '"'));
    quote.map_or_else(|| value.split_once(','), |quote| value[1..].split_once(quote))
}

/// A title may start with a bracket too.
fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let inside = text.trim_start_matches(|c: char| matches!(c, '[' | '{') || c.is_whitespace());
    text.starts_with(['[', '{']) && inside.starts_with('"')
}

/// One document, or one on each line.
fn from_json(text: &str) -> Result<Vec<Entry>, Problem> {
    let name_of =
        |json: &Json| ["mountPoint", "mount_point", "name"].iter().find_map(|key| json.get(key)).cloned();
    let pair =
        |json: &Json| (name_of(json).or(json.get(0).cloned()), json.get("source").or(json.get(1)).cloned());
    let mut pairs = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter::<Json>() {
        let document = document.map_err(|error| invalid(format!("The list is not sound JSON: {error}")))?;
        match document.get("mounts").unwrap_or(&document) {
            Json::Array(list) if !list.first().is_some_and(Json::is_string) => {
                pairs.extend(list.iter().map(pair))
            }
            json @ Json::Object(map) if name_of(json).is_none() => {
                pairs.extend(
                    map.iter().map(|(name, source)| (Some(name.as_str().into()), Some(source.clone()))),
                );
            }
            json => pairs.push(pair(json)),
        }
    }
    let text = |json: Option<Json>| Some(sheet::trimmed(json?.as_str()?).to_owned());
    let entry = |(number, (name, source)): (u64, _)| Entry {
        place: format!("Mount {number} of the list"),
        name: text(name),
        source: text(source),
    };
    Ok((1..).zip(pairs).map(entry).collect())
}

/// A URL or a note may hold any separator, so the right one is that which sets the mount point apart.
fn from_line((number, line): (u64, &str)) -> Result<Entry, Problem> {
    let limited = |cells: &mut dyn Iterator<Item = &str>| -> Vec<String> {
        cells.filter(|cell| !cell.is_empty()).take(MAX_LINE_CELLS).map(String::from).collect()
    };
    let by_character = ['\t', '|', ';', ','].into_iter().map(|separator| sheet::cells_of(line, separator));
    let by_sign =
        ["->", "=>", "→", " = ", ": "].into_iter().map(|separator| limited(&mut line.split(separator)));
    let is_split = |cells: &Vec<String>| {
        let cells = || cells.iter().map(|cell| unquoted(cell));
        cells().any(is_storage_url) && cells().any(is_mount_point)
    };
    let length = |cells: &Vec<String>| {
        cells.iter().map(|cell| unquoted(cell)).find(|cell| is_mount_point(cell)).map(str::len)
    };
    let by_space = || Some(limited(&mut line.split_whitespace())).filter(is_split);
    // A line that no separator splits is searched for the half that it has.
    let by_any = || limited(&mut line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|')));
    let cells = by_character.chain(by_sign).filter(is_split).min_by_key(length);
    let cells = cells.or_else(by_space).unwrap_or_else(by_any);
    from_row(number, &cells)
}

fn from_row(line: u64, cells: &[String]) -> Result<Entry, Problem> {
    let cells = || cells.iter().map(|cell| unquoted(cell));
    if cells().filter(|cell| cell.starts_with("/mnt/")).count() > 1 {
        return Err(invalid(format!("Line {line} has more than one mount point")));
    }
    Ok(Entry {
        place: format!("Line {line}"),
        name: cells().find(|cell| is_mount_point(cell)).map(Into::into),
        source: cells().find(|cell| is_storage_url(cell)).map(Into::into),
    })
}

/// A web address is in a title or a note.
fn is_storage_url(text: &str) -> bool {
    text.split_once(":/").is_some_and(|(scheme, _)| {
        let is_storage = !["dbfs", "http", "https"].contains(&scheme.to_lowercase().as_str());
        is_storage && !scheme.is_empty() && scheme.chars().all(|c| c.is_ascii_alphanumeric())
    })
}

fn is_mount_point(text: &str) -> bool {
    text.starts_with('/') || text.to_lowercase().starts_with("dbfs:/")
}

fn unquoted(text: &str) -> &str {
    sheet::trimmed(sheet::trimmed(text).trim_matches(['"', '\'', '`']))
}

fn invalid(message: String) -> Problem {
    Problem::new(ErrorCode::InvalidInput, message, EXPECTED)
}
