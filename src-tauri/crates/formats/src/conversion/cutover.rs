//! The moves that swap one format for another, and what counts as someone else's write.

use std::collections::BTreeSet;
use std::hash::Hasher;

use foldhash::HashSet;
use lakeshift_core::TableFormat;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::{Conversion, Expected, Fate, Staging};
use crate::file::Remembered;
use crate::table::{Mirror, hudi, iceberg};
use crate::{Folder, Listing, RelPath, Result, metadata_folder};

/// Stored in the table's work folder, so its fields are a file format.
///
/// The lists run in the order given. Nothing is deleted or overwritten.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cutover {
    pub source_format: TableFormat,
    pub is_uniform: bool,
    /// Whether it adds files to a table that stays in its format, which is then also `source_format`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_append: bool,
    /// Parked first, because they are in the new table's way.
    pub cleared: Vec<RelPath>,
    pub relocated: Vec<(RelPath, RelPath)>,
    /// Moved in from staging; the commit point comes last.
    pub published: Vec<RelPath>,
    /// Parked once the new table is verified.
    pub retired: Vec<RelPath>,
    /// The folder before any move.
    pub original: Listing,
    /// The files without which the old table is not whole.
    pub needed: Vec<RelPath>,
    pub expected: Expected,
    /// Tells the published metadata from someone else's of the same name.
    metadata_digests: Vec<(RelPath, u64)>,
}

impl Cutover {
    pub(super) fn of(
        conversion: &Conversion,
        staging: &Staging,
        relocated: Vec<(RelPath, RelPath)>,
        published: Vec<RelPath>,
        expected: Expected,
    ) -> Result<Self> {
        let Conversion { table, source, target, base, .. } = conversion;
        let mut parked = files_to_park(conversion);
        let already: HashSet<RelPath> = parked.iter().cloned().collect();
        parked.extend(
            published
                .iter()
                .filter(|path| table.listing.files.contains_key(*path) && !already.contains(*path))
                .cloned(),
        );
        let is_in_the_way =
            |path: &RelPath| target.is_listed() || path.is_under(metadata_folder(target.format));
        let (cleared, retired) = parked.into_iter().partition(is_in_the_way);

        let metadata = table
            .listing
            .files_under(metadata_folder(source.format))
            .filter(|path| !path.is_litter() && base.is_none());
        let needed = source.files.iter().map(|file| &file.path).chain(&source.delete_files).chain(metadata);
        // Under uniform the Delta table lives on, and may rightly have vacuumed any of its files.
        let needed: BTreeSet<&RelPath> = needed.filter(|_| !target.is_uniform).collect();
        let metadata = Vec::from_iter(published.iter().filter(|path| path.is_metadata()));
        let digest =
            |&path: &&RelPath| Ok((path.clone(), digest_of(&table.folder, &staging.path_of(path)?)?));
        let metadata_digests = table.folder.read_each(&metadata, digest)?;
        Ok(Self {
            source_format: table.format,
            is_append: base.is_some(),
            is_uniform: target.is_uniform,
            cleared,
            relocated,
            published,
            retired,
            original: table.listing.clone(),
            needed: needed.into_iter().cloned().collect(),
            expected,
            metadata_digests,
        })
    }

    pub fn parked(&self) -> impl DoubleEndedIterator<Item = &RelPath> {
        self.cleared.iter().chain(&self.retired)
    }

    /// A file that a writer of the old format added to the folder, given its listing now.
    pub fn write_to_source<'a>(&self, now: &'a Listing) -> Option<&'a RelPath> {
        match self.source_format {
            _ if self.is_uniform || self.is_append => None,
            TableFormat::Parquet => self.plain_write(now),
            format => self.new_files(now).find(|path| belongs_to(format, path)),
        }
    }

    /// A file that a Parquet writer added. None can be told once the new format's own writers have added theirs.
    pub fn plain_write<'a>(&self, now: &'a Listing) -> Option<&'a RelPath> {
        let is_plain = |path: &&RelPath| belongs_to(TableFormat::Parquet, path);
        self.new_files(now).find(is_plain).filter(|_| self.write_to_target(now).is_none())
    }

    /// A file that a writer of the new format added to the folder, given its listing now.
    pub fn write_to_target<'a>(&self, now: &'a Listing) -> Option<&'a RelPath> {
        self.new_files(now).find(|path| belongs_to(self.expected.format, path))
    }

    /// A published metadata file that now holds something else.
    pub fn replaced_metadata(&self, folder: &Folder, staging: &Staging) -> Result<Option<&RelPath>> {
        for (path, digest) in
            self.metadata_digests.iter().filter(|(path, _)| path.as_str() != Remembered::PATH)
        {
            let is_published = !folder.exists(&staging.path_of(path)?)? && folder.exists(path)?;
            if is_published && digest_of(folder, path)? != *digest {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    fn new_files<'a>(&self, now: &'a Listing) -> impl Iterator<Item = &'a RelPath> {
        let ours: HashSet<&RelPath> =
            self.published.iter().chain(self.relocated.iter().map(|(_, to)| to)).collect();
        RelPath::lacking(now.files.keys(), self.original.files.keys())
            .filter(move |path| !path.is_litter() && !ours.contains(path))
    }
}

fn digest_of(folder: &Folder, path: &RelPath) -> Result<u64> {
    let (mut file, mut digest) = (folder.stream(path)?, XxHash3_64::new());
    while let part @ [_, ..] = file.fill_buf().map_err(folder.failure("read", path))? {
        digest.write(part);
        let length = part.len();
        file.consume(length);
    }
    Ok(digest.finish())
}

/// Whether adding this file changes what readers of the format see.
fn belongs_to(format: TableFormat, path: &RelPath) -> bool {
    path.is_under(metadata_folder(format))
        || (format == TableFormat::Parquet && !path.is_hidden() && !path.is_metadata())
}

/// Whether some reader takes notice of this file.
pub(super) fn is_table_file(path: &RelPath) -> bool {
    !path.is_litter() && (!path.is_hidden() || path.is_metadata())
}

/// In an order that never shows the old format's readers an earlier version: they fail instead.
pub(super) fn files_to_park(conversion: &Conversion) -> Vec<RelPath> {
    let Conversion { table, source, target, fates, .. } = conversion;
    let files = || source.files.iter().map(|file| &file.path).zip(fates);
    let staying: HashSet<&RelPath> =
        files().filter(|(_, fate)| !matches!(fate, Fate::Rewrite(_))).map(|(path, _)| path).collect();
    let replaced: HashSet<&RelPath> = files()
        .map(|(path, _)| path)
        .filter(|path| !staying.contains(path))
        .chain(&source.delete_files)
        .collect();
    let keeps_mirror = target.format == TableFormat::Iceberg && table.mirror != Some(Mirror::Foreign);

    let is_parked = |path: &&RelPath| match path {
        _ if staying.contains(path) => false,
        _ if conversion.base.is_some() => replaced.contains(path),
        _ if path.is_under("metadata") && table.mirror.is_some() => !keeps_mirror,
        _ if target.is_uniform => false,
        _ if path.is_under(metadata_folder(source.format)) || replaced.contains(path) => true,
        _ if source.format == TableFormat::Delta && path.is_under("_change_data") => true,
        _ if hudi::is_side_file(path.name()) => [source.format, target.format].contains(&TableFormat::Hudi),
        _ if target.format == TableFormat::Hudi && target.is_below_partitions(path) => true,
        _ => target.is_listed() && misleads_plain_readers(path),
    };
    let mut parked: BTreeSet<RelPath> = table.listing.files.keys().filter(is_parked).cloned().collect();
    // Hadoop would check a later file of the same name against the old checksum.
    let moved =
        files().filter(|(_, fate)| matches!(fate, Fate::Move(_) | Fate::Rename)).map(|(path, _)| path);
    let sidecars: Vec<RelPath> = parked.iter().chain(moved).map(RelPath::checksum_sidecar).collect();
    parked.extend(sidecars.into_iter().filter(|sidecar| table.listing.files.contains_key(sidecar)));

    let mut parked: Vec<RelPath> = parked.into_iter().collect();
    parked.sort_by_key(|path| {
        (path.as_str() != hudi::PROPERTIES, !path.is_metadata(), iceberg::is_metadata_file(path.name()))
    });
    parked
}

fn misleads_plain_readers(path: &RelPath) -> bool {
    let name = path.name();
    let is_summary = matches!(name, "_metadata" | "_common_metadata")
        || name.starts_with("_committed_")
        || name.starts_with("_started_");
    !path.is_hidden()
        || name.ends_with(".parquet")
        || is_summary
        || path.is_under(metadata_folder(TableFormat::Parquet))
}
