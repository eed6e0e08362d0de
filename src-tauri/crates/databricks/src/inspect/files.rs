//! Each data file's size, which a warehouse gives only through a query.

use lakeshift_core::inspect::{FileLayout, FileRole, ListedFile, SizedFile, TableState};
use lakeshift_core::text::number;
use lakeshift_core::{ErrorCode, Problem};

use crate::api::Client;
use crate::sql::{files_at, identifier, literal, without_variables};

const MAX_FILES: usize = 200_000;

/// Scans the table, though none of its columns. A file without live rows is not seen.
pub fn measure(
    client: &Client,
    relation: &str,
    state: &mut TableState,
    listed: usize,
) -> Result<(), Problem> {
    let level = |column: &str| {
        format!(
            ", concat({}, coalesce(cast({} AS STRING), 'null'))",
            literal(&format!("{column}=")),
            identifier(column)
        )
    };
    let levels: String = state.partitioning.iter().map(|field| level(&field.column)).collect();
    let sql = format!(
        "SELECT _metadata.file_path, _metadata.file_size, concat_ws('/', NULL{levels}), count(*) FROM {relation} GROUP BY 1, 2, 3"
    );
    let files = query(client, sql)?;
    state.rows = files.iter().try_fold(0, |sum: u64, file| sum.checked_add(file.rows?));
    state.notes.retain(|_| state.is_current);
    fill(state, files, listed);
    Ok(())
}

/// Lists a Parquet table's folder, and opens no file.
pub fn list(client: &Client, location: &str, state: &mut TableState, listed: usize) -> Result<(), Problem> {
    let mut files = query(
        client,
        format!("SELECT _metadata.file_path, _metadata.file_size FROM {}", files_at(location, "")),
    )?;
    for file in &mut files {
        let folders = file.path.rsplit('/').skip(1).take(state.partitioning.len());
        file.partition = folders.collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("/");
    }
    fill(state, files, listed);
    Ok(())
}

/// A query fails at the first file that is gone, so their number is not known.
pub fn explain(problem: Problem, state: &mut TableState, otherwise: &mut dyn FnMut(&str, Problem)) {
    let signs = ["FILE_NOT_EXIST", "FILE_NOT_FOUND", "FileNotFoundException", "does not exist"];
    if signs.iter().any(|sign| problem.message.contains(sign)) {
        state.notes = vec![format!(
            "At least one of this version's files is gone, so its rows cannot be read: {}",
            problem.message
        )];
        state.missing_files = Some(1);
    } else {
        otherwise("Its files", problem);
    }
}

fn query(client: &Client, sql: String) -> Result<Vec<ListedFile>, Problem> {
    let rows = client.query_large(&without_variables(format!("{sql} LIMIT {}", MAX_FILES + 1))?)?.leading();
    if rows.len() > MAX_FILES {
        let message = format!("It has more than {} files", number(MAX_FILES as u64));
        return Err(Problem::new(
            ErrorCode::Unsupported,
            message,
            "Inspect its URL through a bucket connection.",
        ));
    }
    let file = |[path, bytes, partition, rows]: [String; 4]| ListedFile {
        path,
        role: FileRole::Data,
        bytes: bytes.parse().unwrap_or(0),
        rows: rows.parse().ok(),
        partition,
        is_missing: false,
    };
    Ok(rows.into_iter().map(file).collect())
}

fn fill(state: &mut TableState, mut files: Vec<ListedFile>, listed: usize) {
    let sized =
        files.iter().map(|file| SizedFile { partition: &file.partition, bytes: file.bytes, rows: file.rows });
    state.layout = Some(FileLayout::of(sized, listed));
    state.files = state.files.or(Some(files.len() as u64));
    state.bytes = state.bytes.or(Some(files.iter().map(|file| file.bytes).fold(0, u64::saturating_add)));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.truncate(listed);
    state.listed_files = files;
}
