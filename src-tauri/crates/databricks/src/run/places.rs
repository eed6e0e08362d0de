//! Where a swap's two tables are now. They are known by their ids, which survive a rename.

use lakeshift_core::{ErrorCode, Notes, Problem};

use crate::action::{MARK_PROPERTY, Swap};
use crate::api::{Client, Writer};
use crate::observe::properties;
use crate::sql::Name;

pub const COPY_ID: &str = "copy-id";

#[derive(Debug, Default)]
pub struct Places {
    pub source: Option<Name>,
    pub copy: Option<Name>,
    pub copy_id: Option<String>,
    /// Whether a third table has the original name.
    pub is_name_taken: bool,
}

impl Places {
    /// `notes` is the conversion's journal.
    pub fn find(client: &Client, swap: &Swap, notes: &Notes) -> Result<Self, Problem> {
        let mut places = Self::default();
        for name in [&swap.table, &swap.staging, &swap.backup] {
            let Some(info) = client.table(name)? else { continue };
            let is_copy = || match notes.get(COPY_ID) {
                Some(id) => Ok(*id == info.table_id),
                // Someone else may be running the same saved plan, with the same mark.
                None if name != swap.built_as() || !Writer::may_have_run(notes, "create") => Ok(false),
                None => properties(client, name)
                    .map(|found| found.get(MARK_PROPERTY).is_some_and(|marks| marks.starts_with(&swap.mark))),
            };
            if info.table_id == swap.source_id {
                places.source = Some(name.clone());
            } else if is_copy()? {
                (places.copy, places.copy_id) = (Some(name.clone()), Some(info.table_id));
            } else {
                places.is_name_taken |= *name == swap.table;
            }
        }
        Ok(places)
    }

    pub fn has_source_at(&self, name: &Name) -> bool {
        self.source.as_ref() == Some(name)
    }

    pub fn has_copy_at(&self, name: &Name) -> bool {
        self.copy.as_ref() == Some(name)
    }

    pub fn refuse_undo(&self, swap: &Swap, finished: bool) -> Result<(), Problem> {
        let (cause, next_step) = if self.source.is_none() {
            (
                format!("its backup {} was dropped or renamed", swap.backup),
                "Bring it back with UNDROP TABLE or a rename, or convert the table back.",
            )
        } else if self.is_name_taken {
            (
                "another table now has its name".into(),
                "Undo the later conversion, or rename that table, first.",
            )
        } else if finished && self.copy.is_none() && !self.has_source_at(&swap.table) {
            ("its copy was dropped or renamed".into(), "Rename the backup by hand if you want it back.")
        } else {
            return Ok(());
        };
        Err(Problem::new(
            ErrorCode::CannotUndo,
            format!("{} cannot be restored: {cause}", swap.table),
            next_step,
        ))
    }
}
