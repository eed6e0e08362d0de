//! Text with separators. A lenient CSV reader would let a stray quotation mark swallow the rows below it.

use std::borrow::Cow;

use super::{Extent, MAX_COLUMNS, Row, from_cell, trimmed};
use crate::{ErrorCode, Problem};

/// The rows of `text`, whose first line is `first_line` of its file.
pub fn delimited(text: &str, separator: char, first_line: u64) -> Result<Vec<Row>, Problem> {
    let (mut rows, mut extent) = (Vec::new(), Extent::default());
    let (mut rest, mut line) = (text, first_line);
    while !rest.is_empty() {
        let (mut row, mut column) = (Row { line, ..Row::default() }, 0);
        loop {
            let (cell, after) = next_cell(rest, separator).ok_or_else(|| never_closed(line))?;
            line += cell.bytes().filter(|byte| *byte == b'\n').count() as u64;
            let cell = from_cell(trimmed(&cell));
            column += 1;
            if !cell.is_empty() {
                Extent::check_width(row.line, column)?;
            }
            if column <= MAX_COLUMNS {
                row.cells.push(cell.into());
            }
            let Some(after) = after.strip_prefix(separator) else {
                (rest, line) = (after.get(1..).unwrap_or_default(), line + 1);
                break;
            };
            rest = after;
        }
        if row.cells.iter().any(|cell| !cell.is_empty()) {
            extent.add(1, row.cells.len())?;
            rows.push(row);
        }
    }
    Ok(rows)
}

/// The first cells of one line. They end at a quotation mark that it does not close.
pub fn cells_of(line: &str, separator: char) -> Vec<String> {
    let (mut cells, mut rest) = (Vec::new(), Some(line));
    while let Some((cell, after)) = rest.and_then(|rest| next_cell(rest, separator)) {
        cells.push(trimmed(&cell).to_owned());
        rest = after.strip_prefix(separator).filter(|_| cells.len() < MAX_COLUMNS);
    }
    cells
}

/// A cell and what follows it, or nothing if its quotation mark is not closed.
fn next_cell(text: &str, separator: char) -> Option<(Cow<'_, str>, &str)> {
    let is_end = |c: char| c == separator || c == '\n';
    let is_padding = |c: char| !is_end(c) && (c.is_whitespace() || c == '\u{feff}');
    let plain = || {
        let (cell, after) = text.split_at(text.find(is_end).unwrap_or(text.len()));
        Some((cell.into(), after))
    };
    let Some(inner) = text.trim_start_matches(is_padding).strip_prefix('"') else { return plain() };
    let mut end = inner.find('"')?;
    while inner[end + 1..].starts_with('"') {
        end += 2 + inner[end + 2..].find('"')?;
    }
    let (cell, after) = (&inner[..end], inner[end + 1..].trim_start_matches(is_padding));
    if after.is_empty() || after.starts_with(is_end) {
        Some((cell.replace("\"\"", "\"").into(), after))
    } else if cell.contains(is_end) {
        None
    } else {
        // Such as `"Big" table`, typed by hand.
        plain()
    }
}

fn never_closed(line: u64) -> Problem {
    let message = format!("Line {line} opens a quotation mark that is not closed at its cell's end");
    Problem::new(ErrorCode::InvalidInput, message, "Close it, or remove it.")
}
