//! What a table's earlier runs tell its refresh.

use lakeshift_core::{Strategy, TableFormat};
use lakeshift_formats::{Folder, Listing, Result};

use crate::action::Assumed;
use crate::record::{Mark, Record};

/// The files that stayed in place through the conversion that gave the table its format, if that was from Parquet.
pub fn listing_before(folder: &Folder) -> Result<Option<Listing>> {
    for (record, header) in Record::all(folder)?.into_iter().rev() {
        let keeps_format = matches!(header.run.task.strategy, Some(Strategy::Append | Strategy::Uniform));
        if !keeps_format && record.has(Mark::Finished)? {
            let cutover = record.cutover()?.filter(|cutover| cutover.source_format == TableFormat::Parquet);
            return Ok(cutover.map(|cutover| {
                let mut listing = cutover.original.clone();
                for gone in cutover.parked().chain(cutover.relocated.iter().map(|(from, _)| from)) {
                    listing.files.remove(gone);
                }
                listing
            }));
        }
    }
    Ok(None)
}

/// The zone that was last stated for the table's partition values. Another would give its files other values.
pub fn stated_zone(folder: &Folder) -> Result<Option<String>> {
    Ok(Record::all(folder)?.into_iter().rev().find_map(|(_, header)| match Assumed::of(&header.run.task) {
        Ok(Assumed::Conversion(conversion)) => conversion.options.time_zone,
        _ => None,
    }))
}
