//! A storage folder, as the warehouse lists it.

use lakeshift_core::{ErrorCode, Problem, TableFormat};

use crate::api::Client;
use crate::sql::literal;

const MAX_PARTITION_LEVELS: usize = 32;

/// The names directly in it, without the slash that a folder's may have. An absent folder has none.
pub fn names(client: &Client, url: &str) -> Result<Vec<String>, Problem> {
    match client.query(&format!("LIST {}", literal(url))) {
        Err(problem) if problem.code == ErrorCode::NotFound => Ok(Vec::new()),
        rows => Ok(rows?.texts(["name"])?.iter().map(|[name]| name.trim_end_matches('/').into()).collect()),
    }
}

pub fn format_of(names: &[String]) -> TableFormat {
    let markers = [
        (".hoodie", TableFormat::Hudi),
        ("_delta_log", TableFormat::Delta),
        ("metadata", TableFormat::Iceberg),
    ];
    let found = markers.into_iter().find(|(marker, _)| names.iter().any(|name| name == marker));
    found.map_or(TableFormat::Parquet, |(_, format)| format)
}

/// The keys of the `key=value` folders along the first path down.
pub fn partition_keys(client: &Client, url: &str) -> Result<Vec<String>, Problem> {
    let (mut keys, mut url) = (Vec::new(), format!("{url}/"));
    while keys.len() < MAX_PARTITION_LEVELS {
        let level = names(client, &url)?
            .into_iter()
            .filter(|name| !name.ends_with(".parquet") && !name.starts_with('.'))
            .find_map(|name| Some((name.split_once('=')?.0.to_owned(), name)));
        let Some((key, folder)) = level else { break };
        keys.push(key);
        url += &format!("{folder}/");
    }
    Ok(keys)
}
