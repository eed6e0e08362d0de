//! Carries a conversion from its plan to its run, so that a table which has not changed is read once.

use super::Conversion;
use crate::Table;
use crate::snapshot::DataFile;

/// Its path, its entry in the listing and its fate.
const BYTES_PER_FILE: usize = 700;

impl Conversion {
    /// This conversion on its table as opened anew, if no file has changed. Otherwise that table is given back.
    pub fn renewed(mut self: Box<Self>, table: Table) -> Result<Box<Self>, Box<Table>> {
        if self.table.listing.is_surely(&table.listing) {
            self.table = table;
            Ok(self)
        } else {
            Err(table.into())
        }
    }

    /// Whether [`Self::renewed`] can tell that it still holds. A refresh also depends on the runs before it.
    pub fn is_renewable(&self) -> bool {
        let has_stamps = self.table.listing.is_surely(&self.table.listing);
        has_stamps && !self.options.refresh && self.source.files.iter().all(|file| file.logs.is_none())
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let own = |file: &DataFile| {
            file.footer.columns.bytes()
                + size_of_val(&*file.footer.row_group_offsets)
                + file.deleted.serialized_size()
        };
        self.source.files.iter().map(own).sum::<usize>() + self.table.listing.files.len() * BYTES_PER_FILE
    }
}
