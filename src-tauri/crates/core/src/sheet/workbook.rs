//! An `.xlsx` file's sheets as rows of text.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use super::{Doubt, Extent, Row, check_size, from_cell, too_large, trimmed, unreadable};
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
    let (mut sheets, mut budget) = (Vec::new(), Budget::default());
    for name in names {
        let mut rows = Vec::<Row>::new();
        // Cell by cell: a whole range would be allocated up to its farthest cell.
        let mut reader = book.worksheet_cells_reader(&name).map_err(broken)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(broken)? {
            let (line, column) = (u64::from(cell.pos.0) + 1, cell.pos.1 as usize);
            let (text, doubt) = (text(&cell.value), doubt(&cell.value, cell.formula.is_some()));
            if text.is_empty() && doubt.is_none() {
                continue;
            }
            Extent::check_width(line, column + 1).map_err(|problem| Problem {
                message: format!("{} on the sheet {name}", problem.message),
                ..problem
            })?;
            let mut row = rows.pop_if(|row| row.line == line).unwrap_or(Row { line, ..Row::default() });
            budget.put(&mut row, column, text, doubt)?;
            rows.push(row);
        }
        drop(reader);
        for area in book.merge_cells_by_sheet_name(&name).map_err(broken)? {
            fill_down(&mut rows, area, &mut budget)?;
        }
        sheets.push((name, rows));
    }
    Ok(sheets)
}

/// One shared string or merged cell can fill any number of cells, so what is kept is counted.
#[derive(Default)]
struct Budget {
    extent: Extent,
    text_bytes: u64,
}

impl Budget {
    fn put(
        &mut self,
        row: &mut Row,
        column: usize,
        text: String,
        doubt: Option<Doubt>,
    ) -> Result<(), Problem> {
        let width = row.cells.len().max(column + 1);
        self.extent.add(row.cells.is_empty().into(), (width - row.cells.len()).max(1))?;
        self.text_bytes += text.len() as u64;
        check_size(self.text_bytes)?;
        row.cells.resize(width, String::new());
        row.cells[column] = text;
        row.doubts.retain(|(other, _)| *other != column);
        row.doubts.extend(doubt.map(|doubt| (column, doubt)));
        Ok(())
    }
}

/// A merged cell shows beside each of its rows, and only the first holds it.
fn fill_down(rows: &mut [Row], area: Dimensions, budget: &mut Budget) -> Result<(), Problem> {
    let (top, bottom, column) =
        (u64::from(area.start.0) + 1, u64::from(area.end.0) + 1, area.start.1 as usize);
    let start = rows.partition_point(|row| row.line < top);
    let Some((first, below)) = rows[start..].split_first_mut() else { return Ok(()) };
    let Some(text) = first.cells.get(column).filter(|_| first.line == top) else { return Ok(()) };
    let doubt = first.doubts.iter().find(|(other, _)| *other == column).map(|(_, doubt)| *doubt);
    let mut merged = below.iter_mut().take_while(|row| row.line <= bottom);
    merged.try_for_each(|row| budget.put(row, column, text.clone(), doubt))
}

fn doubt(value: &DataRef, is_formula: bool) -> Option<Doubt> {
    match value {
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) => Some(Doubt::Date),
        DataRef::Empty if is_formula => Some(Doubt::Uncalculated),
        DataRef::Int(0) | DataRef::Float(0.0) if is_formula => Some(Doubt::Zero),
        _ => None,
    }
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
