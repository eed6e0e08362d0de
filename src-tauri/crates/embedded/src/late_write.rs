//! A writer of the old format that runs after a conversion has finished.
//!
//! Its rows are in the folder and not in the table, so nothing may be parked or deleted until they are dealt with.

use lakeshift_core::{ErrorCode, Problem};
use lakeshift_formats::{Cutover, Folder, RelPath};

use crate::moves::Moves;
use crate::record::{Mark, Record};

/// Looks for a write that came after the table's newest conversion.
pub fn refuse(folder: &Folder) -> Result<(), Problem> {
    let Some((record, _)) = Record::all(folder)?.pop() else { return Ok(()) };
    let is_finished = record.has(Mark::Finished)?;
    let Some(cutover) = record.cutover()?.filter(|_| is_finished) else { return Ok(()) };
    let late = Moves::new(&record, &cutover).late_write(&folder.list()?)?;
    late.map_or(Ok(()), |path| Err(problem(folder, &cutover, &path)))
}

pub fn problem(folder: &Folder, cutover: &Cutover, path: &RelPath) -> Problem {
    let (from, to, path) = (cutover.source_format, cutover.expected.format, folder.resolve(path));
    Problem::new(
        ErrorCode::LateWrite,
        format!(
            "A writer of {from} wrote {} after the conversion to {to}, so the table lacks its rows",
            path.display()
        ),
        format!(
            "Stop that writer, then undo the conversion and convert again. If undo is refused, move what it wrote out of the folder, and load those rows as {to}."
        ),
    )
}
