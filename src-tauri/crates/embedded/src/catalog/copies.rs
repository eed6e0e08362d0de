//! The changes that fill or free a folder.
//!
//! A copy is written into a hidden folder beside its place, renamed, and only then entered in the catalog.
//! A managed table's replacement gets a new folder. An external one's sets the old folder aside until then.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lakeshift_core::inventory::{HiveObject, SKIP_MARKER, UPGRADED_TO};
use lakeshift_core::upgrade::{Change, Securable, TableCopy};
use lakeshift_core::{ErrorCode, Monitor, Problem, TableFormat};
use lakeshift_formats::{Declared, FileKind, Folder, NewCopy, RelPath, is_copy, is_untouched};

use super::LocalCatalog;
use super::attempt::Attempt;
use super::entries::Stored;
use super::places::Place;
use super::registration::without_markers;
use super::tables::refuse_if_converting;

const STAGED: &str = "staged";
const SET_ASIDE: &str = "replaced";

impl LocalCatalog {
    pub(super) fn choose_folders(&self, change: &Change, attempt: &mut Attempt) -> Result<(), Problem> {
        let old = match change {
            Change::Drop { kind, name } => self.find(*kind, name)?.filter(|_| !name.is_hive()),
            Change::Clone(copy) | Change::Copy(copy) => {
                let old = self.room_for(Securable::Table, &copy.target, copy.replaces)?;
                let place = match &copy.location {
                    Some(url) => self.external_place(url)?,
                    None => self.managed_place(&copy.target)?,
                };
                let path = self.path_of(&place.location)?;
                self.refuse_shared(&path, &copy.target)?;
                self.refuse_occupied(&path, copy, old.as_ref())?;
                attempt.fills = Some(place);
                old
            }
            _ => None,
        };
        attempt.subject = old.as_ref().map(Stored::id);
        if let Some(Stored {
            name,
            object: HiveObject { is_managed: true, location: Some(url), .. },
            own,
            ..
        }) = &old
        {
            let path = self.path_of(url)?;
            self.refuse_shared(&path, name)?;
            Folder::open(&path).map_or(Ok(()), |folder| refuse_if_converting(&folder))?;
            attempt.frees = Some(Place { location: self.portable(url), made_parents: own.made_folders });
        }
        Ok(())
    }

    pub(super) fn copy(
        &self,
        copy: &TableCopy,
        is_clone: bool,
        attempt: &Attempt,
        monitor: &dyn Monitor,
    ) -> Result<(), Problem> {
        let place = attempt.fills.as_ref().ok_or_else(|| Problem::internal("A copy has no place"))?;
        let path = self.path_of(&place.location)?;
        let old = self.find(Securable::Table, &copy.target)?;
        let old_state = || old.as_ref().and_then(|old| self.read_files(old, Declared::state).ok());
        let state_before = old_state();

        let staged = beside(&path, attempt, STAGED);
        let mut new = self.fill(&self.new_folder(&staged)?, copy, is_clone, attempt, monitor)?;
        (new.object.location, new.own.made_folders) =
            (Some(self.absolute(&place.location)), place.made_parents);

        if old_state() != state_before {
            let message =
                format!("{} changed while its replacement was written, so it was kept", copy.target);
            return Err(Problem::new(ErrorCode::LateWrite, message, "Look at what was written to it."));
        }
        self.refuse_occupied(&path, copy, old.as_ref())?;
        if path.exists() {
            self.refuse_shared(&path, &copy.target)?;
            self.move_folder(&path, &beside(&path, attempt, SET_ASIDE))?;
        }
        self.move_folder(&staged, &path)?;
        let unity = self.unity();
        unity.transaction(|| unity.add(new, copy.replaces && attempt.subject.is_some(), attempt))
    }

    /// Removes what the attempt made in vain, or what it made useless.
    pub(super) fn clear(&self, attempt: &Attempt, surely_took_effect: bool) -> Result<(), Problem> {
        if let Some(place) = &attempt.fills {
            let path = self.path_of(&place.location)?;
            let [staged, aside] = [STAGED, SET_ASIDE].map(|purpose| beside(&path, attempt, purpose));
            if surely_took_effect || self.has_entry_by(attempt)? {
                self.delete(&aside, 0)?;
            } else {
                if let Ok(folder) = Folder::open(&path)
                    && is_copy(&folder, &attempt.id)?
                {
                    refuse_if_written(&folder)?;
                    // Half deleted, it could not be recognised any more.
                    self.move_folder(&path, &staged)?;
                }
                if aside.exists() {
                    self.move_folder(&aside, &path)?;
                }
                self.delete(&staged, place.made_parents)?;
            }
        }
        if let Some(place) = &attempt.frees {
            let path = self.path_of(&place.location)?;
            if self.other_user_of(&path, None)?.is_none() {
                self.delete(&path, place.made_parents)?;
            }
        }
        Ok(())
    }

    /// Writes the table, and returns its entry.
    fn fill(
        &self,
        folder: &Folder,
        copy: &TableCopy,
        is_clone: bool,
        attempt: &Attempt,
        monitor: &dyn Monitor,
    ) -> Result<Stored, Problem> {
        let source = self.get(Securable::Table, &copy.source)?;
        let mut properties = if is_clone { source.object.properties.clone() } else { Default::default() };
        properties.retain(|key, _| key != UPGRADED_TO && key != SKIP_MARKER);
        properties.extend(copy.properties.clone());
        let comment = copy.comment.as_deref().filter(|_| !is_clone).or(source.object.comment.as_deref());
        let new_copy = NewCopy {
            id: &attempt.id,
            partitioned_by: &copy.partitioned_by,
            comment,
            properties: &without_markers(&properties),
        };
        let (definition, state) = self.read_files(&source, |files| {
            let write = if is_clone { Declared::clone_into } else { Declared::copy_into };
            write(files, folder, &new_copy, monitor)?;
            let written = Declared::of(folder.clone(), FileKind::Table(TableFormat::Delta), source.columns());
            Ok((written.definition()?, written.state()?))
        })?;
        let object = HiveObject { is_managed: copy.location.is_none(), properties, ..HiveObject::default() };
        let mut new = Stored::new(Securable::Table, &copy.target, object);
        new.own.first_state = Some(state);
        definition.into_iter().for_each(|definition| new.adopt(definition));
        Ok(new)
    }

    fn refuse_occupied(&self, path: &Path, copy: &TableCopy, old: Option<&Stored>) -> Result<(), Problem> {
        let old_path = old.and_then(|old| self.path_of(old.object.location.as_deref()?).ok());
        let is_vacant = path.symlink_metadata().is_err()
            || fs::read_dir(path).is_ok_and(|mut items| items.next().is_none());
        let cause = match old_path {
            Some(old) if old == path && copy.source != copy.target => {
                return Folder::open(path).map_or(Ok(()), |folder| refuse_if_converting(&folder));
            }
            Some(old) if path.starts_with(&old) || old.starts_with(path) => {
                "overlaps the table that it replaces"
            }
            _ if !is_vacant => "already holds something",
            _ if lakeshift_formats::is_inside_table(path) => "lies inside another table",
            _ => return Ok(()),
        };
        let message = format!("{} cannot be copied to {}, which {cause}", copy.source, path.display());
        Err(Problem::new(ErrorCode::UnsafeLocation, message, "Choose a new or empty folder."))
    }

    fn new_folder(&self, path: &Path) -> Result<Folder, Problem> {
        among_parents(|| {
            let (above, way) = self.reach(path)?;
            above.create_folder(&way)?;
            above.sync_folders_of([&way]);
            Ok(above.inner(&way)?)
        })
    }

    /// Within one parent.
    fn move_folder(&self, from: &Path, to: &Path) -> Result<(), Problem> {
        let (parent, from) = self.reach(from)?;
        parent.rename(&from, &RelPath::new(to.file_name().unwrap_or_default().to_string_lossy())?)?;
        parent.sync_folders_of([&from]);
        Ok(())
    }

    fn delete(&self, path: &Path, made_parents: usize) -> Result<(), Problem> {
        if path.exists() {
            let (parent, name) = self.reach(path)?;
            parent.remove_tree(&name)?;
        }
        among_parents(|| {
            for folder in path.ancestors().skip(1).take(made_parents).filter(|folder| folder.exists()) {
                let (above, name) = self.reach(folder)?;
                above.remove_folder_if_empty(&name)?;
            }
            Ok(())
        })
    }
}

/// Tables share their parent folders, and one's cleanup can remove a parent that another is about to use.
/// Threads therefore take turns, and a second try gets past another process.
fn among_parents<T>(work: impl Fn() -> Result<T, Problem>) -> Result<T, Problem> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    work().or_else(|_| work())
}

fn beside(path: &Path, attempt: &Attempt, purpose: &str) -> PathBuf {
    path.with_file_name(format!(".lakeshift-{}.{purpose}", attempt.id))
}

fn refuse_if_written(copy: &Folder) -> Result<(), Problem> {
    if is_untouched(copy)? {
        return Ok(());
    }
    let message = format!("Someone wrote to the unfinished copy at {}, so it was kept", copy.location());
    Err(Problem::new(
        ErrorCode::LateWrite,
        message,
        "Save what was written, remove the folder, and try again.",
    ))
}
