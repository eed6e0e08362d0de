//! Checking, importing and exporting mapping files.

use std::path::Path;

use lakeshift_core::inventory::ObjectKind;
use lakeshift_core::mapping::{
    Editor, ImportPreview, Layout, LineProblem, Mapping, MappingDiff, MappingExport, MappingFile, Patch,
    Placement, Rejection, Resolver, diff, export,
};
use lakeshift_core::text::count;
use lakeshift_core::{ErrorCode, Problem};
use sha2::{Digest, Sha256};

use super::Version;
use crate::estates::{Estate, PendingImport};
use crate::output_file::OutputFile;
use crate::planning::invalid;
use crate::{Service, input_file};

const SHOWN_PROBLEMS: usize = 500;

pub struct CheckedFile {
    /// Absent if it could not be read.
    pub file: Option<MappingFile>,
    pub problems: Vec<LineProblem>,
}

/// Needs neither a connection nor the store.
pub fn check_mapping_file(path: &Path) -> Result<CheckedFile, Problem> {
    let CheckedFile { file, problems } = read(&input_file::read(path)?);
    Ok(CheckedFile { problems: file.as_ref().map_or(problems, MappingFile::problems), file })
}

/// Its problems are only those that keep it from being read.
fn read(bytes: &[u8]) -> CheckedFile {
    match MappingFile::read(bytes) {
        Ok(file) if file.rows.is_empty() => {
            let problem = LineProblem { line: 1, message: "The file has a header and no rows.".into() };
            CheckedFile { file: None, problems: vec![problem] }
        }
        Ok(file) => CheckedFile { problems: Vec::new(), file: Some(file) },
        Err(Rejection(problems)) => CheckedFile { file: None, problems },
    }
}

impl Service {
    /// Changes nothing. The preview's digest then imports exactly these contents.
    pub fn preview_mapping_file(
        &self,
        connection: Option<&str>,
        path: &Path,
        against: Version,
    ) -> Result<ImportPreview, Problem> {
        let bytes = input_file::read(path)?;
        self.with_estate(connection, |estate| {
            Ok(estate.preview(path.display().to_string(), &bytes, against, false))
        })
    }

    /// Imports into the saved mapping. The editor imports into its draft, with an edit.
    pub fn import_mapping(&self, connection: Option<&str>, digest: &str) -> Result<(), Problem> {
        self.with_estate(connection, |estate| {
            let saved = estate.loaded.editor.saved();
            estate.commit(saved.patched(estate.previewed(digest)?.patch(saved)))
        })
    }

    pub fn export_mapping(
        &self,
        connection: Option<&str>,
        layout: Layout,
        version: Version,
        path: &Path,
    ) -> Result<MappingExport, Problem> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx")) {
            return Err(invalid(
                "A mapping is exported as CSV, which Excel opens",
                "End the file's name in .csv.",
            ));
        }
        let (file, notes, tables) = self.with_estate(connection, |estate| {
            let editor = &estate.loaded.editor;
            if version.of(editor).rules().is_empty() {
                estate.require_crawl()?;
            }
            let (file, mut notes) =
                export(&Resolver::new(version.of(editor), &estate.loaded.inventory), layout);
            notes.extend(unsaved_note(editor).filter(|_| version == Version::Saved));
            Ok((file, notes, estate.table_folders()))
        })?;
        // A mapping may be replaced however it was saved.
        let is_mapping =
            path.is_file() && input_file::read(path).is_ok_and(|bytes| MappingFile::read(&bytes).is_ok());
        let marks: &[&str] = if is_mapping { &[""] } else { &["src_schema", "Source Database"] };
        OutputFile { path, kind: "a mapping", marks }
            .write(tables.iter().map(String::as_str), |out| out.write_all(file.to_csv().as_bytes()))?;
        Ok(MappingExport { file: path.display().to_string(), rows: file.rows.len() as u64, notes })
    }
}

impl Estate<'_> {
    pub(super) fn preview(
        &mut self,
        origin: String,
        bytes: &[u8],
        against: Version,
        is_shared: bool,
    ) -> ImportPreview {
        let CheckedFile { file, mut problems } = read(bytes);
        problems.truncate(SHOWN_PROBLEMS);
        let mut preview = ImportPreview {
            origin,
            digest: None,
            layout: None,
            rows: 0,
            diff: MappingDiff::default(),
            problems,
            notes: Vec::new(),
        };
        let Some(file) = file else { return preview };
        let shared = (is_shared && file.layout == Layout::Tables).then(|| file.to_csv().into());
        let import = PendingImport { digest: digest(&[bytes]), file, shared };
        let (before, inventory) = (against.of(&self.loaded.editor), &self.loaded.inventory);
        let after = before.patched(import.patch(before));

        let resolver = Resolver::new(&after, inventory);
        preview.problems = import.file.problems_in(&resolver).into_iter().take(SHOWN_PROBLEMS).collect();
        let rows = resolver.placements();
        let tables = || rows.iter().filter(|row| !row.source.is_schema());
        let unknown = import
            .file
            .rows
            .iter()
            .filter(|(source, _)| !inventory.is_empty() && inventory.item(source).is_none());
        let is_per_schema = import.file.layout == Layout::Schemas;
        let old = Resolver::new(before, inventory);
        let is_unskipped = |row: &&Placement| row.is_active() && old.place(row.source).skip().is_some();
        let functions = inventory
            .items
            .iter()
            .filter(|item| item.outline.kind == ObjectKind::Function && !item.is_removed());
        let left_out =
            functions.filter(|item| old.place_item(item).is_mapped && !resolver.place_item(item).is_mapped);
        let notes = [
            (tables().filter(is_unskipped).count(), "table", "No longer skipped: {}."),
            (
                tables().filter(|row| !row.is_mapped).count(),
                "table",
                "Left out of the mapping until you add them: {}.",
            ),
            (left_out.count(), "function", "Left out, since no table of their schema is mapped: {}."),
            (unknown.count(), "row", "For sources that the inventory does not have: {}."),
            (
                tables()
                    .filter(|row| is_per_schema && row.rule.is_some_and(|rule| !rule.catalog.is_empty()))
                    .count(),
                "table",
                "With rows of their own, which beat their schemas': {}.",
            ),
        ];
        let notes = notes.into_iter().filter(|(number, ..)| *number > 0);
        preview.notes =
            notes.map(|(number, noun, note)| note.replace("{}", &count(number as u64, noun))).collect();
        preview.diff = diff(before, &after, inventory);
        (preview.digest, preview.layout, preview.rows) =
            (Some(import.digest.clone()), Some(import.file.layout), import.file.rows.len() as u64);
        self.loaded.import = Some(import);
        preview
    }

    pub(super) fn previewed(&self, digest: &str) -> Result<&PendingImport, Problem> {
        let stale = || {
            Problem::new(ErrorCode::StalePlan, "That file is not the one previewed last", "Import it again.")
        };
        self.loaded.import.as_ref().filter(|import| import.digest == digest).ok_or_else(stale)
    }
}

impl PendingImport {
    pub(super) fn patch(&self, mapping: &Mapping) -> Patch {
        let mut patch = self.file.replacing(mapping);
        if let Some((settings, shared)) = patch.settings.as_mut().zip(self.shared.clone()) {
            settings.shared = Some(shared);
        }
        patch
    }
}

pub(super) fn unsaved_note(editor: &Editor) -> Option<String> {
    let unsaved = editor.unsaved_count();
    (unsaved > 0)
        .then(|| format!("The app's editor has {}, which this leaves out.", count(unsaved, "unsaved change")))
}

pub(super) fn digest(parts: &[&[u8]]) -> String {
    hex::encode(
        parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(Sha256::digest(part))).finalize(),
    )
}
