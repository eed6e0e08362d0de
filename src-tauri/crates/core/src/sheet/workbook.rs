//! An `.xlsx` file's sheets as rows of text.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{Row, check_extent, from_cell, too_large, trimmed, unreadable};
use crate::Problem;
use crate::text::bytes as size;

const MAX_UNPACKED_BYTES: u64 = 1_000_000_000;

/// The visible sheets, each with its name.
pub fn workbook(bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>, Problem> {
    check_unpacked_size(bytes)?;
    std::panic::catch_unwind(|| sheets(bytes)).unwrap_or_else(|_| Err(broken("its contents are damaged")))
}

fn sheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>, Problem> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let visible = book
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut text_bytes) = (Vec::new(), 0);
    for name in names {
        // Cell by cell: a whole range would be allocated up to its farthest cell.
        let mut reader = book.worksheet_cells_reader(&name).map_err(broken)?;
        let mut rows = Vec::<Row>::new();
        while let Some(cell) = reader.next_cell().map_err(broken)? {
            let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
            let text = text(cell.get_value());
            if text.is_empty() {
                continue;
            }
            check_extent(rows.len(), column + 1)?;
            // One shared string can fill any number of cells.
            text_bytes += text.len() as u64;
            super::check_size(text_bytes)?;
            let mut row = rows.pop_if(|row| row.line == line).unwrap_or(Row { line, ..Row::default() });
            row.cells.resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = text;
            row.dates.extend(matches!(cell.get_value(), DataRef::DateTime(_)).then_some(column));
            rows.push(row);
        }
        sheets.push((name, rows));
    }
    Ok(sheets)
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let clock = format!(" {hour:02}:{minute:02}:{second:02}");
            format!("{year}-{month:02}-{day:02}{}", clock.trim_start_matches(" 00:00:00"))
        }
        other => from_cell(trimmed(&calamine::Data::from(other.clone()).to_string())).into(),
    }
}

/// An archive can understate its sizes, so they are also counted.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(broken)?;
        let stated = part.size();
        if stated > left || io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(broken)? > stated {
            return Err(too_large(&format!("{} when unpacked", size(MAX_UNPACKED_BYTES))));
        }
        left -= stated;
    }
    Ok(())
}

fn broken(cause: impl ToString) -> Problem {
    unreadable(&format!("It is not a sound .xlsx workbook: {}", cause.to_string()))
}
