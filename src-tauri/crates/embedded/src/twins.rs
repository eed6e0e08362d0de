//! Keeps a local catalog true to a conversion. After an upgrade in place, two of its tables share one folder.

use std::path::{Path, PathBuf};

use lakeshift_core::inventory::Mount;
use lakeshift_core::{ErrorCode, Finding, PartitionColumn, Problem, Step, Strategy, Task};
use lakeshift_formats::{Folder, Table};
use serde::{Deserialize, Serialize};

use crate::LocalCatalog;
use crate::action::Action;
use crate::catalog::CatalogEntry;

/// A local catalog, with the mounts that were imported for it. Plans hold it, so its fields are a file format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KnownCatalog {
    pub root: PathBuf,
    pub mounts: Vec<Mount>,
}

impl KnownCatalog {
    pub fn open(&self) -> Result<Option<LocalCatalog>, Problem> {
        Ok(LocalCatalog::open(&self.root)?.map(|catalog| catalog.with_mounts(&self.mounts)))
    }
}

/// The tables that have a folder, in one catalog and in the workspaces that share its Unity side.
#[derive(Default)]
pub struct Twins {
    entries: Vec<CatalogEntry>,
    /// A table that lies inside the folder, as one on a partition does.
    inner: Option<CatalogEntry>,
    /// Why the catalog around the folder could not be asked.
    unread: Option<Problem>,
    /// Their partition columns, as declared.
    partitions: Vec<PartitionColumn>,
    /// Absent if the table's folder leads to them all, as it then does on any machine.
    pub catalog: Option<KnownCatalog>,
}

impl Twins {
    /// Looks in the catalog around the table, and in those `known`. Of those, one that cannot be read is passed over.
    pub fn of(table: &Path, known: &[KnownCatalog]) -> Self {
        let find = |opened: Result<Option<LocalCatalog>, Problem>, catalog: Option<&KnownCatalog>| {
            let Some(opened) = opened? else { return Ok(Self::default()) };
            let (entries, others): (Vec<_>, Vec<_>) =
                opened.local_entries()?.into_iter().partition(|entry| entry.is_at(table));
            let is_inside =
                |entry: &CatalogEntry| entry.folder.as_ref().is_ok_and(|own| own.starts_with(table));
            let inner = others.into_iter().find(is_inside);
            let own = entries.iter().rfind(|entry| entry.other_workspace.is_none());
            let partitions =
                own.and_then(|own| opened.declared_partitions(&own.name).ok()).unwrap_or_default();
            Ok(Self { entries, inner, unread: None, partitions, catalog: catalog.cloned() })
        };
        let around = find(LocalCatalog::around(table), None);
        let around = around.unwrap_or_else(|problem| Self { unread: Some(problem), ..Self::default() });
        let mut others = known.iter().filter_map(|catalog| find(catalog.open(), Some(catalog)).ok());
        others.find(|other| other.entries.len() > around.entries.len()).unwrap_or(around)
    }

    /// Explains a folder that could not be read.
    pub fn refusal(&self) -> Option<Problem> {
        self.entries.iter().find_map(CatalogEntry::refusal)
    }

    /// A change of format would leave an inner table, or one that cannot be found, with stale files or with none.
    pub fn refuse_inner(&self, fqn: &str) -> Result<(), Problem> {
        if let Some(problem) = &self.unread {
            let message = format!("It is not known which tables use the files of {fqn}. {}", problem.message);
            return Err(Problem { message, ..problem.clone() });
        }
        let Some(inner) = &self.inner else { return Ok(()) };
        let message =
            format!("{fqn} holds the files of {}, which would not follow a conversion", inner.label());
        Err(Problem::new(
            ErrorCode::UnsafeLocation,
            message,
            "Give that table a folder of its own, or drop it.",
        ))
    }

    /// The declared types of the partition columns that the folders' names would give another one.
    pub fn corrections(
        &self,
        inferred: &[PartitionColumn],
        stated: &[PartitionColumn],
    ) -> Vec<PartitionColumn> {
        let is_misread = |declared: &&PartitionColumn| {
            let is_it = |column: &&PartitionColumn| column.name.eq_ignore_ascii_case(&declared.name);
            let guess = inferred.iter().find(is_it).filter(|_| stated.iter().find(is_it).is_none());
            guess.is_some_and(|guess| guess.data_type != declared.data_type)
        };
        self.partitions.iter().filter(is_misread).cloned().collect()
    }

    /// Adds the step that updates the entries, before the step `next`, and says who shares the files.
    pub fn add_to(&self, task: &mut Task, next: Action) -> Result<(), Problem> {
        let names: Vec<_> = self.entries.iter().map(CatalogEntry::label).collect();
        let (is_shared, names) = (names.len() > 1, names.join(" and "));
        if is_shared {
            task.findings
                .push(Finding::note(format!("{names} share these files, so this changes them together.")));
        } else if !names.is_empty() && task.strategy != Some(Strategy::Uniform) && !task.is_refresh() {
            // An only entry follows at the end, without a step that could fail the run.
            task.findings.push(Finding::note(format!(
                "The catalog's entry for {names} follows the change of format."
            )));
        }
        if is_shared && task.strategy != Some(Strategy::Uniform) {
            let is_next = |step: &Step| Action::of(step).is_ok_and(|action| action == next);
            let position = task.steps.iter().position(is_next).unwrap_or(task.steps.len());
            task.steps.insert(
                position,
                Action::Register.step(format!("Record the format of {names} in the catalog"))?,
            );
        }
        Ok(())
    }
}

/// Has every table in the folder name the format that it holds now. It does no harm if it runs again.
pub fn register(table: &Path, catalog: Option<&KnownCatalog>) -> Result<(), Problem> {
    let Some(catalog) = catalog.map_or_else(|| LocalCatalog::around(table), KnownCatalog::open)? else {
        return Ok(());
    };
    catalog.set_format(table, &Table::open(Folder::open(table)?)?.format().to_string().to_uppercase())
}
