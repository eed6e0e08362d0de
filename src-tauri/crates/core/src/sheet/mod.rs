//! Rows of cells, to and from what spreadsheets save and copy.

pub mod clipboard;
mod workbook;

use std::borrow::Cow;

pub use workbook::workbook;

use crate::text::{bytes as size, decode, number};
use crate::{ErrorCode, Problem};

pub const MAX_FILE_BYTES: u64 = 200_000_000;
const MAX_ROWS: usize = 1_000_000;
const MAX_COLUMNS: usize = 200;
/// Follows the text, so that a quotation mark that is never closed shows by swallowing it.
const LAST_LINE: &str = "\u{0}";

/// A row that is not empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
    /// The cells that a workbook holds as dates.
    pub dates: Vec<usize>,
}

/// A text file's contents with `\n` for every line end; `None` for a workbook.
pub fn text_of(bytes: &[u8]) -> Result<Option<String>, Problem> {
    check_size(bytes.len() as u64)?;
    if bytes.starts_with(b"PK\x03\x04") {
        return Ok(None);
    }
    if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(unreadable("It is an old Excel workbook, or one with a password"));
    }
    let text = decode(bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(unreadable("It is neither text nor an .xlsx workbook"));
    }
    Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n")))
}

pub fn check_size(bytes: u64) -> Result<(), Problem> {
    if bytes > MAX_FILE_BYTES { Err(too_large(&size(MAX_FILE_BYTES))) } else { Ok(()) }
}

/// The rows of `text`, whose first line is `first_line` of its file.
pub fn delimited(text: &str, separator: u8, first_line: u64) -> Result<Vec<Row>, Problem> {
    let text = format!("{text}\n{LAST_LINE}");
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.into_records() {
        let record = record.map_err(|error| unreadable(&error.to_string()))?;
        // A position is where the reader stood before it passed over empty lines.
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line()));
        let empty_lines = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count() as u64;
        let line = first_line + line - 1 + empty_lines;
        if record.iter().next_back().is_some_and(|cell| cell.ends_with(LAST_LINE)) {
            if record.as_slice() == LAST_LINE {
                break;
            }
            let message = format!("Line {line} opens a quotation mark that is never closed");
            return Err(Problem::new(ErrorCode::InvalidInput, message, "Close it, or remove it."));
        }
        let used = record.iter().rev().skip_while(|cell| trimmed(cell).is_empty()).count();
        check_extent(rows.len(), used)?;
        if used > 0 {
            let cells = record.iter().take(MAX_COLUMNS).map(|cell| from_cell(trimmed(cell)).into()).collect();
            rows.push(Row { line, cells, dates: Vec::new() });
        }
    }
    Ok(rows)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineEnd {
    Lf,
    CrLf,
}

/// UTF-8, in which no cell is a formula.
pub fn to_csv<C: AsRef<str>>(rows: impl Iterator<Item = Vec<C>>, line_end: LineEnd) -> Vec<u8> {
    let terminator =
        if line_end == LineEnd::Lf { csv::Terminator::Any(b'\n') } else { csv::Terminator::CRLF };
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.terminator(terminator).flexible(true).from_writer(Vec::new());
    for row in rows {
        // Writing to memory cannot fail.
        drop(writer.write_record(row.iter().map(|cell| to_cell(cell.as_ref()).into_owned())));
    }
    writer.into_inner().unwrap_or_default()
}

/// A spreadsheet would run a cell that starts like a formula. [`from_cell`] takes the apostrophe off again.
pub fn to_cell(text: &str) -> Cow<'_, str> {
    if is_formula(text.trim_start_matches('\'')) { format!("'{text}").into() } else { text.into() }
}

fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest.trim_start_matches('\''))).unwrap_or(cell)
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r'])
}

/// Also without the invisible characters that come along from web pages and joined files.
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}'))
}

fn check_extent(rows: usize, columns: usize) -> Result<(), Problem> {
    if rows > MAX_ROWS {
        Err(too_large(&format!("{} rows", number(MAX_ROWS as u64))))
    } else if columns > MAX_COLUMNS {
        Err(too_large(&format!("{MAX_COLUMNS} columns")))
    } else {
        Ok(())
    }
}

fn too_large(limit: &str) -> Problem {
    Problem::new(
        ErrorCode::InvalidInput,
        format!("It holds more than {limit}"),
        "Check that it is the right file.",
    )
}

fn unreadable(cause: &str) -> Problem {
    Problem::new(ErrorCode::InvalidInput, cause, "Save it as CSV or as .xlsx.")
}
