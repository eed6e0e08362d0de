//! The workspace's `mapping.csv`, which colleagues and UCX also read and write.

use lakeshift_core::mapping::{
    ImportPreview, Layout, MappingFile, Rejection, Resolver, UploadOutcome, UploadRequest, merge,
};
use lakeshift_core::{ErrorCode, Problem};

use super::Version;
use super::files::{digest, unsaved_note};
use crate::Service;
use crate::engines::read_only;
use crate::planning::invalid;

impl Service {
    pub fn preview_mapping_download(
        &self,
        connection: Option<&str>,
        against: Version,
    ) -> Result<ImportPreview, Problem> {
        let metastore = self.metastore(&self.connection(connection)?, &())?;
        let path = metastore.mapping_path();
        let absent =
            || Problem::new(ErrorCode::NotFound, format!("There is no {path}"), "Upload a mapping first.");
        let bytes = metastore.read_mapping()?.ok_or_else(absent)?;
        self.with_estate(connection, |estate| Ok(estate.preview(path.clone(), &bytes, against, true)))
    }

    /// The workspace cannot write a file only if it is unchanged, so it is read again just before.
    pub fn upload_mapping(
        &self,
        connection: Option<&str>,
        request: &UploadRequest,
    ) -> Result<UploadOutcome, Problem> {
        let known = self.connection(connection)?;
        if known.read_only && request.digest.is_some() {
            return Err(Problem {
                next_step: "Export the mapping, or turn read-only off.".into(),
                ..read_only(&known)
            });
        }
        let metastore = self.metastore(&known, &())?;
        let (path, bytes) = (metastore.mapping_path(), metastore.read_mapping()?);
        let theirs = bytes
            .as_deref()
            .filter(|bytes| !bytes.trim_ascii().is_empty())
            .map(|bytes| their_file(&path, bytes))
            .transpose()?;
        let (saved, inventory, note) = self.with_estate(connection, |estate| {
            let editor = &estate.loaded.editor;
            estate
                .require_crawl()
                .map(|()| (editor.saved().clone(), estate.loaded.inventory.clone(), unsaved_note(editor)))
        })?;
        let merged = merge(&saved, &inventory, theirs.as_ref(), request);
        let outcome = UploadOutcome {
            file: path.clone(),
            digest: digest(&[bytes.as_deref().unwrap_or_default(), merged.ours.to_csv().as_bytes()]),
            is_uploaded: false,
            outgoing: merged.outgoing,
            incoming: merged.incoming,
            conflicts: merged.conflicts,
            notes: merged.notes.into_iter().chain(note).collect(),
        };
        let Some(reviewed) = request.digest.as_ref().filter(|_| outcome.conflicts.is_empty()) else {
            return Ok(outcome);
        };
        if let Some(problem) = merged.file.problems_in(&Resolver::new(&merged.mapping, &inventory)).first() {
            let message = format!("The mapping was not uploaded. {}", problem.message);
            return Err(invalid(&message, "Correct the mapping's errors first."));
        }
        let stale = |message: String| {
            Problem::new(ErrorCode::StalePlan, message, "Upload again, and review the new changes.")
        };
        if *reviewed != outcome.digest || metastore.read_mapping()? != bytes {
            return Err(stale(format!(
                "{path} or this mapping changed after the preview, so nothing was uploaded"
            )));
        }
        if theirs.is_none() || !outcome.outgoing.is_empty() {
            metastore.write_mapping(merged.text.as_bytes())?;
        }
        self.with_estate(connection, |estate| match *estate.loaded.editor.saved() == saved {
            true => estate.commit(merged.mapping).map(|()| UploadOutcome { is_uploaded: true, ..outcome }),
            false => Err(stale(format!(
                "The mapping was saved while {path} was written, which therefore lacks that change"
            ))),
        })
    }
}

/// A file that cannot be merged is never overwritten.
fn their_file(path: &str, bytes: &[u8]) -> Result<MappingFile, Problem> {
    let refuse = |cause: String| {
        invalid(&format!("{path} cannot be merged with. {cause}"), "Correct or remove that file first.")
    };
    match MappingFile::read(bytes) {
        Ok(file) if file.layout == Layout::Tables => Ok(file),
        Ok(_) => Err(refuse("It has a row for each schema, not for each table".into())),
        Err(Rejection(problems)) => {
            Err(refuse(problems.first().map(ToString::to_string).unwrap_or_default()))
        }
    }
}
