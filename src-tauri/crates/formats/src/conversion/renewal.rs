//! Carries a conversion from its plan to its run, so that a table which has not changed is read once.

use super::Conversion;
use crate::Table;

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
        !self.options.refresh && self.source.files.iter().all(|file| file.logs.is_none())
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let stats: usize = self.source.files.iter().map(|file| file.footer.columns.bytes()).sum();
        stats + self.table.listing.files.len() * BYTES_PER_FILE
    }
}
