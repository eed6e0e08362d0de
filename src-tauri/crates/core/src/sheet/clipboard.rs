//! Cells as spreadsheets put them on the clipboard. Unlike in a file, an empty line is a row.

use super::{from_cell, to_cell, trimmed};

pub fn parse(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Excel ends the last row too.
    let mut rest = text.strip_suffix('\n').unwrap_or(&text);
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    loop {
        let plain = rest.split(['\t', '\n']).next().unwrap_or_default();
        let (cell, length) = quoted(rest).unwrap_or((plain.to_owned(), plain.len()));
        row.push(from_cell(trimmed(&cell)).to_owned());
        let end = rest[length..].chars().next();
        if end != Some('\t') {
            rows.push(std::mem::take(&mut row));
        }
        if end.is_none() {
            return rows;
        }
        rest = &rest[length + 1..];
    }
}

/// A cell in quotation marks, and its length. One that is not closed at a cell's end is plain text.
fn quoted(text: &str) -> Option<(String, usize)> {
    let inner = text.strip_prefix('"')?;
    let mut end = 0;
    loop {
        end += inner[end..].find('"')?;
        match inner[end + 1..].chars().next() {
            Some('"') => end += 2,
            None | Some('\t' | '\n') => return Some((inner[..end].replace("\"\"", "\""), end + 2)),
            Some(_) => return None,
        }
    }
}

pub fn write(rows: impl Iterator<Item = Vec<String>>) -> String {
    let cell = |text: &String| match to_cell(text) {
        text if text.contains(['\t', '\n', '\r', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text.into_owned(),
    };
    let lines: Vec<String> = rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join("\t")).collect();
    // A last row that is empty would otherwise pass for the end of the one above.
    lines.join("\n") + if lines.len() > 1 { "\n" } else { "" }
}
