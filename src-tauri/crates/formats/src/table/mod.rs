//! A folder as a table: which format owns it, and that format's reader and writer.

pub(crate) mod delta;
mod detect;
mod discover;
pub(crate) mod hudi;
pub(crate) mod iceberg;
pub(crate) mod plain;

use std::collections::{BTreeSet, HashSet};

pub(crate) use detect::Mirror;
pub use detect::{is_inside_table, metadata_folder};
pub use discover::discover;
use lakeshift_core::TableFormat;
use lakeshift_core::inspect::{Rival, no_such_version};
use lakeshift_core::storage::is_url;
use lakeshift_core::text::count;

use crate::file::{FooterReader, Remembered, bound_leaves, can_read};
use crate::limits::MAX_NESTING;
use crate::schema::depth;
use crate::shape::by_shape;
use crate::{Error, Folder, Listing, ReadOptions, RelPath, Result, Snapshot};

pub struct Table {
    pub(crate) folder: Folder,
    pub(crate) listing: Listing,
    pub(crate) format: TableFormat,
    pub(crate) mirror: Option<Mirror>,
    /// Present if it is only looked at.
    pub(crate) view: Option<View>,
    /// What its catalog says, which outranks the folder's listing.
    pub(crate) declared: Option<std::sync::Arc<crate::Declared>>,
}

/// The part of a table that its reader is to give.
#[derive(Debug, Clone)]
pub(crate) struct View {
    pub version: Option<String>,
    pub max_files: Option<usize>,
}

/// What a table's metadata says, without opening any data file.
pub struct Summary {
    pub files: u64,
    pub bytes: u64,
    pub partitioned_by: Vec<String>,
}

/// What a Delta or Iceberg table's newest metadata says of the table as a whole.
pub(crate) struct Heading {
    /// Without files.
    pub snapshot: Snapshot,
    /// Tells the table from another that took its place.
    pub table_id: String,
    /// A Delta version, or an Iceberg snapshot's id.
    pub version: i64,
}

/// What the history of a table that was converted from Parquet says about the files in its folder.
pub(crate) struct Provenance {
    /// By any version.
    pub named: HashSet<RelPath>,
    /// Whether every version since the conversion is still there.
    pub is_complete: bool,
    /// When it was converted.
    pub since_ms: u64,
}

impl Table {
    /// Detects the format, and refuses a folder that overlaps another table.
    pub fn open(folder: Folder) -> Result<Self> {
        detect::refuse_enclosing_table(&folder)?;
        Self::open_part(folder)
    }

    /// The same for a folder that may be a partition of a plain table, and so must only be read.
    pub(crate) fn open_part(folder: Folder) -> Result<Self> {
        let listing = folder.list()?;
        detect::refuse_nested_tables(&folder, &listing)?;
        let (format, mirror) = detect::format_of(&folder, &listing)?;
        Ok(Self { folder, listing, format, mirror, view: None, declared: None })
    }

    /// Opens one format's view of a folder that may hold a second one, as it does during a cutover.
    pub fn open_as(folder: Folder, format: TableFormat) -> Result<Self> {
        Ok(Self { listing: folder.list()?, folder, format, mirror: None, view: None, declared: None })
    }

    /// Also opens a folder that two formats claim, as `wanted` or else as the one that was written last.
    pub(crate) fn open_leniently(folder: Folder, wanted: Option<TableFormat>) -> Result<(Self, Vec<Rival>)> {
        detect::refuse_enclosing_table(&folder)?;
        let listing = folder.list()?;
        detect::refuse_nested_tables(&folder, &listing)?;
        let mut claims = detect::claims(&listing);
        let (found, mirror, mut rivals) = match (detect::format_of(&folder, &listing), &claims[..]) {
            (Ok((format, mirror)), _) => (format, mirror, Vec::new()),
            (Err(Error::Unsupported { .. }), [newest, _, ..]) => (newest.format, None, claims.clone()),
            (Err(error), _) => return Err(error),
        };
        let format = wanted.unwrap_or(found);
        claims.retain(|claim| claim.format == format);
        if format != found && claims.is_empty() {
            return Err(Error::InvalidOption(format!("{} is {found}, not {format}", folder.location())));
        }
        rivals.retain(|rival| rival.format != format);
        Ok((
            Self {
                folder,
                listing,
                format,
                mirror: mirror.filter(|_| format == found),
                view: None,
                declared: None,
            },
            rivals,
        ))
    }

    pub fn declared_as(self, declared: crate::Declared) -> Self {
        Self { declared: Some(declared.into()), ..self }
    }

    pub(crate) fn seen_as(&self, view: View) -> Self {
        let (folder, listing, mirror) = (self.folder.clone(), self.listing.clone(), self.mirror.clone());
        Self {
            folder,
            listing,
            format: self.format,
            mirror,
            view: Some(view),
            declared: self.declared.clone(),
        }
    }

    /// An earlier one, if its view asks for that.
    fn version(&self) -> Option<&str> {
        self.view.as_ref()?.version.as_deref()
    }

    /// Leaves as many files as its view asks for.
    pub(crate) fn narrow<T>(&self, files: &mut Vec<T>) {
        files.truncate(self.view.as_ref().and_then(|view| view.max_files).unwrap_or(usize::MAX));
    }

    fn no_such_version(&self, version: &str) -> Error {
        Error::NoSuchVersion(no_such_version(self.folder.location(), self.format, version))
    }

    pub fn format(&self) -> TableFormat {
        self.format
    }

    /// Whether this is a Delta table with Iceberg metadata beside it.
    pub fn is_uniform(&self) -> bool {
        self.mirror.is_some()
    }

    /// The Iceberg metadata that an earlier `uniform` conversion left.
    pub(crate) fn lineage(&self) -> Option<&iceberg::Lineage> {
        match &self.mirror {
            Some(Mirror::Ours(lineage)) => Some(lineage),
            Some(Mirror::Foreign) | None => None,
        }
    }

    pub fn summary(&self) -> Result<Summary> {
        let (paths, partitioned_by) = match self.format {
            TableFormat::Delta => delta::outline(self)?,
            TableFormat::Iceberg => iceberg::outline(self)?,
            TableFormat::Parquet => plain::outline(self)?,
            TableFormat::Hudi => hudi::outline(self)?,
        };
        let sizes = paths.iter().map(|path| match self.listing.files.get(path) {
            Some(entry) => Ok(entry.size),
            None => Err(Error::Missing { path: self.folder.resolve(path) }),
        });
        Ok(Summary { files: paths.len() as u64, bytes: sizes.sum::<Result<u64>>()?, partitioned_by })
    }

    pub fn snapshot(&self, options: &ReadOptions) -> Result<Snapshot> {
        let mut snapshot = match self.format {
            TableFormat::Delta => delta::read(self, options)?,
            TableFormat::Iceberg => iceberg::read(self, options)?,
            TableFormat::Parquet => plain::read(self, options)?,
            TableFormat::Hudi => hudi::read(self)?,
        };
        snapshot.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.check(&snapshot)?;
        Ok(snapshot)
    }

    fn footers<'a>(&'a self, options: &'a ReadOptions) -> FooterReader<'a> {
        let remembered = options.remembers.then(|| Remembered::load(&self.folder, &self.listing));
        FooterReader::remembering(&self.folder, remembered.flatten().unwrap_or_default())
            .having_seen(&options.seen, &self.listing)
    }

    /// Refuses a table whose metadata and files contradict each other.
    pub(crate) fn check(&self, snapshot: &Snapshot) -> Result<()> {
        let location = self.folder.location();
        if depth(&snapshot.schema) > MAX_NESTING {
            let what = format!("The columns of {location} nest deeper than {MAX_NESTING} levels");
            return Err(Error::unsupported(what, "Flatten the deepest column first."));
        }
        if let Some(pair) = snapshot.files.windows(2).find(|pair| pair[0].path == pair[1].path) {
            let what = format!("{location} lists {} twice, so its rows count twice", pair[0].path);
            return Err(Error::unsupported(what, "Compact the table first."));
        }
        let misfits = by_shape(&snapshot.files, |file| {
            let leaves = bound_leaves(&snapshot.schema, &file.footer.layout.fields, &snapshot.bindings(file));
            let (name, field, stored) = leaves.into_iter().find(|(name, field, stored)| {
                !can_read(stored, field.data_type) && file.constant(name).is_none()
            })?;
            Some((
                name,
                format!("the file holds {}, and the table says {}", stored.data_type, field.data_type),
            ))
        });
        for (file, misfit) in snapshot.files.iter().zip(misfits) {
            let rows = file.footer.rows;
            if let Some(recorded) = file.recorded_rows.filter(|recorded| *recorded != rows) {
                return Err(self.folder.corrupt(
                    &file.path,
                    format!("it holds {}, and the table expects {recorded}", count(rows, "row")),
                ));
            }
            if file.deleted.max().is_some_and(|position| position >= rows) {
                return Err(self.folder.corrupt(&file.path, "the table deletes rows that it does not hold"));
            }
            if let Some((column, cause)) = (*misfit).clone() {
                return Err(Error::Inexact { column, path: self.folder.resolve(&file.path), cause });
            }
        }
        Ok(())
    }

    /// Collects the paths that metadata names, refusing the table if any lies outside its folder.
    fn all_inside(&self, paths: impl Iterator<Item = Result<RelPath, String>>) -> Result<Vec<RelPath>> {
        let (mut inside, mut folders) = (Vec::new(), BTreeSet::new());
        for path in paths {
            match path {
                Ok(path) => inside.push(path),
                Err(outside) => folders
                    .extend([outside.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder).to_owned()]),
            }
        }
        if folders.is_empty() {
            return Ok(inside);
        }
        // One spelling, so that the owner of these files can be recognised.
        let resolved = |folder: String| {
            let local = (!is_url(&folder) && !self.folder.is_remote())
                .then(|| Folder::open(self.folder.root().join(&folder)).ok());
            local.flatten().map_or(folder, |folder| folder.location().to_owned())
        };
        Err(Error::Outside {
            table: self.folder.root().into(),
            folders: folders.into_iter().map(resolved).collect(),
        })
    }
}
