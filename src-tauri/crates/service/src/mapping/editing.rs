//! The editor's calls. Every edit is stored before it is answered.

use lakeshift_core::Problem;
use lakeshift_core::mapping::{
    EditOutcome, Editor, MappingDefaults, MappingEdit, MappingQuery, MappingView, Patch,
};

use crate::Service;
use crate::estates::Estate;

impl Service {
    pub fn open_mapping(
        &self,
        connection: Option<&str>,
        query: &MappingQuery,
    ) -> Result<MappingView, Problem> {
        self.with_estate(connection, |estate| Ok(estate.loaded.editor.open(query)))
    }

    /// Notices a crawl, or another process's change, and leaves the view as it is.
    pub fn mapping_status(&self, connection: Option<&str>, view: u32) -> Result<EditOutcome, Problem> {
        self.with_estate(connection, |estate| {
            estate.loaded.editor.require_view(view).map(|()| estate.loaded.editor.outcome(&Patch::default()))
        })
    }

    /// For the editor's methods that only read, such as [`Editor::rows`]. What `read` changes is not stored.
    pub fn read_mapping_view<T>(
        &self,
        connection: Option<&str>,
        view: u32,
        read: impl FnOnce(&mut Editor) -> T,
    ) -> Result<T, Problem> {
        self.with_steady_estate(connection, |estate| {
            estate.loaded.editor.require_view(view).map(|()| read(&mut estate.loaded.editor))
        })
    }

    pub fn edit_mapping(
        &self,
        connection: Option<&str>,
        view: u32,
        edit: &MappingEdit,
    ) -> Result<EditOutcome, Problem> {
        self.with_steady_estate(connection, |estate| {
            estate.loaded.editor.require_view(view)?;
            let back = apply(estate, edit)?;
            if !back.is_empty() {
                estate.storing(|estate, revision| {
                    self.store.put_unsaved(estate.row.id, revision, &estate.loaded.editor, &back)
                })?;
            }
            Ok(estate.loaded.editor.outcome(&back))
        })
    }

    /// The default catalog that these would give.
    pub fn preview_mapping_defaults(
        &self,
        connection: Option<&str>,
        defaults: &MappingDefaults,
    ) -> Result<String, Problem> {
        self.with_steady_estate(connection, |estate| {
            Ok(defaults.checked()?.default_catalog(&estate.loaded.inventory))
        })
    }
}

/// Gives the patch that leads back.
fn apply(estate: &mut Estate, edit: &MappingEdit) -> Result<Patch, Problem> {
    match edit {
        MappingEdit::Save => {
            estate.loaded.editor.save();
            estate.store_mapping().map(|()| Patch::default())
        }
        MappingEdit::Import { digest } => {
            let patch = estate.previewed(digest)?.patch(estate.loaded.editor.draft());
            Ok(estate.loaded.editor.step("Import", patch))
        }
        edit => estate.loaded.editor.edit(edit),
    }
}
