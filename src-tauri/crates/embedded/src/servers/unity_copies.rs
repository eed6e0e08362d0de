//! The copies that an upgrade makes for an open-source Unity Catalog server, and their folders.
//!
//! Every table there is external. A copy without a location goes under the connection's storage root, and is marked
//! as Lakeshift's to delete, so that it behaves as a managed table does.

use lakeshift_core::inventory::HiveObject;
use lakeshift_core::upgrade::{Entry, Securable, TableCopy};
use lakeshift_core::{ErrorCode, FullName, Journal, Monitor, Problem, TableFormat};
use lakeshift_formats::{Declared, FileKind, Folder, NewCopy, is_copy, is_untouched};
use serde::{Deserialize, Serialize};
use serde_json::json;
use uuid::Uuid;

use super::side::{folder_path, location_of};
use super::unity_tables;
use super::unity_target::UnityTarget;
use crate::catalog::{folder_name, without_markers};
use crate::guarded;

/// On a copy that goes with its table: the id of its first commit, without which no folder is deleted.
const MANAGED: &str = "lakeshift.managed_copy";
pub const FIRST_STATE: &str = "lakeshift.first_state";
const FOLDER_NOTE: &str = "write/folder/";

/// A folder that a write fills or frees. Journals hold it, so its fields are a file format.
#[derive(Serialize, Deserialize)]
struct Claimed {
    table: FullName,
    path: String,
    copy_id: String,
    /// Whether it was a table's, which may rightly have been written to.
    is_freed: bool,
}

impl UnityTarget<'_> {
    /// Deletes each folder in the journal that no table has.
    pub fn settle(&self, journal: &dyn Journal) -> Result<(), Problem> {
        for (key, note) in
            journal.notes()?.iter().filter(|(key, note)| key.starts_with(FOLDER_NOTE) && !note.is_empty())
        {
            let claimed: Claimed =
                serde_json::from_str(note).map_err(|error| Problem::internal(error.to_string()))?;
            let location = self
                .unity
                .get(Securable::Table, &claimed.table)?
                .and_then(|info| unity_tables::described(&info).object.location);
            let place = |path: &str| self.source.engine.locate(path).ok();
            if location.and_then(|location| place(&folder_path(&location)?)) != place(&claimed.path) {
                self.delete_folder(&claimed)?;
            }
            journal.note(key, "")?;
        }
        Ok(())
    }

    pub(super) fn copy(
        &self,
        copy: &TableCopy,
        is_clone: bool,
        key: &str,
        journal: &dyn Journal,
        monitor: &dyn Monitor,
    ) -> Result<(), Problem> {
        self.settle(journal)?;
        let (id, target) = (Uuid::new_v4().to_string(), &copy.target);
        let [catalog, schema, name] =
            [&target.catalog, &target.schema, &target.name].map(|part| folder_name(part));
        let root = self.unity.storage_root.as_deref().unwrap_or_default();
        let url =
            copy.location.clone().unwrap_or_else(|| format!("{root}/{catalog}/{schema}/{name}-{}", &id[..8]));
        let refuse = |cause: &str| {
            Problem::new(
                ErrorCode::UnsafeLocation,
                format!("{} cannot be copied to {url}, which {cause}", copy.source),
                "Choose a new or empty folder.",
            )
        };
        let path = folder_path(&url).ok_or_else(|| refuse("Lakeshift cannot write to"))?;
        let folder = self.source.engine.new_folder(&path)?;
        if folder.children()? != Default::default() {
            return Err(refuse("already holds something"));
        } else if !folder.is_remote() && lakeshift_formats::is_inside_table(folder.root()) {
            return Err(refuse("lies inside another table"));
        }
        let claimed = Claimed { table: target.clone(), path, copy_id: id.clone(), is_freed: false };
        journal.note(&format!("{FOLDER_NOTE}{key}"), &json!(claimed).to_string())?;

        let (files, properties) = (self.source.readable(&copy.source)?, without_markers(&copy.properties));
        let new = NewCopy {
            id: &id,
            partitioned_by: &copy.partitioned_by,
            comment: copy.comment.as_deref(),
            properties: &properties,
        };
        let (definition, state) = guarded(&copy.source.to_string(), || {
            (if is_clone { Declared::clone_into } else { Declared::copy_into })(
                &files, &folder, &new, monitor,
            )?;
            let written =
                Declared::of(folder.clone(), FileKind::Table(TableFormat::Delta), files.columns.clone());
            Ok((
                written.definition()?.ok_or_else(|| Problem::internal("A copy has no log"))?,
                written.state()?,
            ))
        })?;
        let mut properties = copy.properties.clone();
        properties.extend(
            [(FIRST_STATE.into(), state)]
                .into_iter()
                .chain(copy.location.is_none().then(|| (MANAGED.into(), id))),
        );
        let object = HiveObject {
            format: Some("DELTA".into()),
            location: Some(location_of(&folder)),
            partitioned_by: definition.partitioned_by,
            comment: definition.comment,
            properties,
            ..HiveObject::default()
        };
        self.create(target, object, definition.columns)
    }

    pub(super) fn drop(
        &self,
        kind: Securable,
        name: &FullName,
        key: &str,
        journal: &dyn Journal,
    ) -> Result<(), Problem> {
        let info = kind.is_relation().then(|| self.unity.get(kind, name)).transpose()?.flatten();
        if let Some(HiveObject { location: Some(location), properties, .. }) =
            info.map(|info| unity_tables::described(&info).object)
            && let Some((path, copy_id)) = folder_path(&location).zip(properties.get(MANAGED).cloned())
        {
            journal.note(
                &format!("{FOLDER_NOTE}{key}"),
                &json!(Claimed { table: name.clone(), path, copy_id, is_freed: true }).to_string(),
            )?;
        }
        self.unity.delete(kind, name)
    }

    /// The log goes last, so that a folder which is half deleted is still known by it.
    fn delete_folder(&self, claimed: &Claimed) -> Result<(), Problem> {
        let folder: Folder = match self.source.engine.folder(&claimed.path) {
            Err(problem) if problem.code == ErrorCode::NotFound => return Ok(()),
            folder => folder?,
        };
        let (log, files): (Vec<_>, Vec<_>) =
            folder.list()?.files.into_keys().partition(|path| path.is_under("_delta_log"));
        let is_ours = match log.is_empty() {
            true => !claimed.is_freed || files.is_empty(),
            false => is_copy(&folder, &claimed.copy_id)? && (claimed.is_freed || is_untouched(&folder)?),
        };
        if !is_ours {
            let message = format!(
                "{} holds more than Lakeshift's copy of {}, so it was kept",
                folder.location(),
                claimed.table
            );
            return Err(Problem::new(ErrorCode::LateWrite, message, "Look at it, and delete it yourself."));
        }
        folder.change_each(&files, |path| folder.remove_file(path))?;
        log.iter().rev().try_for_each(|path| folder.remove_file(path))?;
        folder.list()?.folders.iter().rev().try_for_each(|inner| folder.remove_folder_if_empty(inner))?;
        if !folder.is_remote() {
            drop(std::fs::remove_dir(folder.root()));
        }
        Ok(())
    }
}

pub fn as_managed(mut entry: Entry) -> Entry {
    entry.object.is_managed |= entry.object.properties.contains_key(MANAGED);
    entry
}
