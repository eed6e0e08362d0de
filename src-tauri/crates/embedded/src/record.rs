//! A conversion's own folder, `.lakeshift/<run id>/`. `docs/safety.md` describes its files.

use lakeshift_core::{ErrorCode, FullName, PastRun, Problem, Receipt};
use lakeshift_formats::{Cutover, Entry, Error, Folder, Listing, RelPath, Result, Staging, WORK_FOLDER};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::servers::Side;
use crate::servers::swap::{Swap, Way};

const VERSION: u32 = 1;
const HEADER: &str = "run.json";
const MOVES: &str = "moves.json";
const ENTRY: &str = "entry.json";
const TRASH: &str = ".trash";

/// A phase that is complete. Each is a file, so that undoing one needs no free space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Published,
    Verified,
    Retired,
    Finished,
    /// Someone wrote to the new table before the run ended, so both versions were left.
    BothKept,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u32,
    /// Orders the conversions of one table without trusting any machine's clock.
    pub sequence: u64,
    pub run: PastRun,
}

pub struct Record {
    pub folder: Folder,
    pub staging: Staging,
    pub run_id: String,
}

impl Record {
    /// The record may not exist yet.
    pub fn at(folder: &Folder, run_id: &str) -> Result<Self> {
        if run_id.is_empty() || !run_id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            return Err(Error::InvalidOption(format!("`{run_id}` is not a run id")));
        }
        let staging =
            Staging { folder: RelPath::new(format!("{WORK_FOLDER}/{run_id}"))?, tag: run_id.into() };
        Ok(Self { folder: folder.clone(), staging, run_id: run_id.into() })
    }

    /// The table's records, oldest first.
    pub fn all(folder: &Folder) -> Result<Vec<(Self, Header)>> {
        let mut records = Vec::new();
        for name in folder.names_in(&RelPath::new(WORK_FOLDER)?)? {
            if let Some(record) = Self::at(folder, &name).ok().filter(|_| name != "lock")
                && let Some(header) = record.header()?
            {
                records.push((record, header));
            }
        }
        records.sort_by_key(|(_, header)| header.sequence);
        Ok(records)
    }

    pub fn unfinished(folder: &Folder) -> Result<Option<Header>> {
        for (record, header) in Self::all(folder)? {
            if !record.has(Mark::Finished)? && !record.has(Mark::BothKept)? {
                return Ok(Some(header));
            }
        }
        Ok(None)
    }

    pub fn refuse_if_unfinished(folder: &Folder) -> Result<(), Problem> {
        let Some(Header { run: PastRun { identity, .. }, .. }) = Self::unfinished(folder)? else {
            return Ok(());
        };
        Err(Problem::new(
            ErrorCode::Unfinished,
            format!("{} has an unfinished conversion, started by {}", folder.location(), identity.run_by),
            "Resume or undo it first.",
        ))
    }

    pub fn create(&self, run: PastRun) -> Result<()> {
        // In an object store, a discarded record can leave files behind.
        if self.folder.is_remote() {
            self.discard()?;
        }
        let sequence =
            Self::all(&self.folder)?.last().map_or(1, |(_, header)| header.sequence.saturating_add(1));
        self.write(HEADER, &Header { version: VERSION, sequence, run })
    }

    pub fn exists(&self) -> Result<bool> {
        self.folder.exists(&self.file(HEADER)?)
    }

    /// The conversion that came after this one, if its record is still there.
    pub fn successor(&self) -> Result<Option<Header>> {
        let records = Self::all(&self.folder)?.into_iter();
        Ok(records
            .skip_while(|(record, _)| record.run_id != self.run_id)
            .skip(1)
            .last()
            .map(|(_, header)| header))
    }

    /// Absent until staging is complete; until then, the table is untouched.
    pub fn cutover(&self) -> Result<Option<Cutover>> {
        if self.exists()? { self.read(MOVES) } else { Ok(None) }
    }

    pub fn save_cutover(&self, cutover: &Cutover) -> Result<()> {
        let staged =
            cutover.published.iter().map(|path| self.staging.path_of(path)).collect::<Result<Vec<_>>>()?;
        self.folder.sync_folders_of(&staged);
        self.write(MOVES, cutover)
    }

    /// Absent until the run is about to change a catalog's entry.
    pub fn swap(&self) -> Result<Option<Swap>> {
        self.read(ENTRY)
    }

    /// Takes a catalog's entry one way, writing down each stage.
    pub fn go(&self, mut swap: Swap, side: &Side, name: &FullName, way: Way) -> Result<(), Problem> {
        swap.go(&*side.catalog, name, way, &|swap| Ok(self.write(ENTRY, swap)?))
    }

    pub fn has(&self, mark: Mark) -> Result<bool> {
        self.folder.exists(&self.file(mark.file_name())?)
    }

    pub fn receipt(&self, mark: Mark) -> Result<Option<Receipt>> {
        self.read(mark.file_name())
    }

    pub fn mark(&self, mark: Mark, receipt: Receipt) -> Result<Receipt> {
        self.write(mark.file_name(), &receipt).map(|()| receipt)
    }

    /// Latest first, so that what remains is always true.
    pub fn clear_marks(&self) -> Result<()> {
        let marks = [Mark::Finished, Mark::Retired, Mark::Verified, Mark::Published];
        marks.into_iter().try_for_each(|mark| self.folder.remove_file(&self.file(mark.file_name())?))?;
        self.folder.sync_folders_of([&self.file(HEADER)?]);
        Ok(())
    }

    /// The record stops being one at a stroke, so that a half-deleted one is never taken for a backup.
    pub fn discard(&self) -> Result<()> {
        if self.folder.is_remote() {
            self.folder.remove_file(&self.file(HEADER)?)?;
            return self.folder.remove_tree(&self.staging.folder);
        }
        let trash = RelPath::new(format!("{}{TRASH}", self.staging.folder))?;
        self.folder.remove_tree(&trash)?;
        if self.folder.exists(&self.staging.folder)? {
            self.folder.rename(&self.staging.folder, &trash)?;
            self.folder.remove_tree(&trash)?;
        }
        Ok(())
    }

    pub fn header(&self) -> Result<Option<Header>> {
        #[derive(Deserialize)]
        struct Version {
            version: u32,
        }

        if self.read::<Version>(HEADER)?.is_some_and(|header| header.version > VERSION) {
            let what = format!(
                "{} was written by a newer Lakeshift",
                self.folder.resolve(&self.staging.folder).display()
            );
            return Err(Error::Unsupported { what, next_step: "Update Lakeshift." });
        }
        self.read(HEADER)
    }

    fn file(&self, name: &str) -> Result<RelPath> {
        RelPath::new(format!("{}/{name}", self.staging.folder))
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.file(name)?;
        match self.folder.read(&path) {
            Err(Error::Missing { .. }) => Ok(None),
            bytes => {
                let bytes = bytes?;
                self.folder.decode(&path, || serde_json::from_slice(&bytes)).map(Some)
            }
        }
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.file(name)?;
        let bytes = serde_json::to_vec(value).map_err(|error| Error::Internal(error.to_string()))?;
        self.folder.write(&path, &bytes)?;
        self.folder.sync_folders_of([&path]);
        Ok(())
    }
}

/// A record's parked files, as one listing shows them: in an object store, asking for each would take a request.
pub struct Backup<'a> {
    staging: &'a Staging,
    listing: Listing,
    is_empty: bool,
}

impl<'a> Backup<'a> {
    pub fn of(record: &'a Record) -> Result<Self> {
        let listing = record.folder.list_under(&record.staging.folder)?;
        let is_empty = listing.files_under(Staging::PARKED).next().is_none();
        Ok(Self { staging: &record.staging, listing, is_empty })
    }

    /// Of the file that was at this path in the table.
    pub fn entry(&self, path: &RelPath) -> Result<Option<Entry>> {
        if self.is_empty {
            return Ok(None);
        }
        let parked = self.staging.parked_path_of(path)?;
        let within = parked.as_str().strip_prefix(self.staging.folder.as_str()).unwrap_or_default();
        Ok(self.listing.files.get(within.trim_start_matches('/')).copied())
    }
}

impl Mark {
    fn file_name(self) -> &'static str {
        match self {
            Self::Published => "published.done",
            Self::Verified => "verified.done",
            Self::Retired => "retired.done",
            Self::Finished => "finished.done",
            Self::BothKept => "both-kept.done",
        }
    }
}
