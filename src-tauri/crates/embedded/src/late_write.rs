//! A writer of the old format that runs after a conversion has finished.
//!
//! Its rows are in the folder and not in the table, so nothing may be parked or deleted until they are dealt with.

use lakeshift_core::{ErrorCode, Problem, TableFormat};
use lakeshift_formats::{Cutover, Folder, RelPath};

use crate::moves::Moves;
use crate::record::{Mark, Record};

/// Looks for a write that came after the table's newest conversion.
pub fn refuse(folder: &Folder) -> Result<(), Problem> {
    let mut is_under_uniform = false;
    for (record, _) in Record::all(folder)?.into_iter().rev() {
        let is_finished = record.has(Mark::Finished)?;
        let Some(cutover) = record.cutover()?.filter(|_| is_finished) else { break };
        if cutover.is_uniform {
            is_under_uniform = true;
            continue;
        }
        let now = folder.list()?;
        let late = match cutover.source_format {
            // The metadata that `uniform` added is no Iceberg writer's.
            TableFormat::Iceberg if is_under_uniform => None,
            _ => Moves::new(&record, &cutover).late_write(&now)?,
        };
        let late = late.or_else(|| cutover.plain_write(&now).filter(|_| cutover.is_append).cloned());
        return late.map_or(Ok(()), |path| Err(problem(folder, &cutover, &path)));
    }
    Ok(())
}

pub fn problem(folder: &Folder, cutover: &Cutover, path: &RelPath) -> Problem {
    let from = if cutover.is_append { TableFormat::Parquet } else { cutover.source_format };
    let (to, path) = (cutover.expected.format, folder.resolve(path));
    let adopt = if from == TableFormat::Parquet {
        "Adopt its files with `lakeshift refresh`. Or stop"
    } else {
        "Stop"
    };
    Problem::new(
        ErrorCode::LateWrite,
        format!(
            "A writer of {from} wrote {} after the conversion to {to}, so the table lacks its rows",
            path.display()
        ),
        format!(
            "{adopt} that writer, then undo the conversion and convert again. If undo is refused, move what it wrote out of the folder, and load those rows as {to}."
        ),
    )
}
