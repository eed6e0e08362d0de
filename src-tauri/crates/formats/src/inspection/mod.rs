//! Looks at a table without changing it, and without refusing what a conversion would.
//!
//! Each format's `ledger` module reads its metadata into a [`Ledger`]. The rest is the same for all.

mod drawing;
mod evidence;
mod ledger;
mod sample;

pub(crate) use drawing::Drawing;
use lakeshift_core::TableFormat;
use lakeshift_core::inspect::{InspectRequest, Observation, Rival, RowSample, TableState};
use lakeshift_core::text::count;
pub(crate) use ledger::{IN_USE, Ledger, MAX_FOOTERS, Tracked, UNREADABLE, Version, columns_of};

use crate::file::FooterReader;
use crate::table::{View, delta, hudi, iceberg, plain};
use crate::{Folder, ReadOptions, RelPath, Result, Table};

pub struct Inspector<'a> {
    table: Table,
    rivals: Vec<Rival>,
    request: &'a InspectRequest,
}

/// How much an inspection reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Only what its health depends on.
    Health,
    /// Also the footers that hold the row counts which metadata lacks.
    Everything,
}

impl<'a> Inspector<'a> {
    pub fn open(folder: Folder, request: &'a InspectRequest) -> Result<Self> {
        let (table, rivals) = Table::open_leniently(folder, request.format)?;
        Ok(Self { table, rivals, request })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Whether Iceberg's path-based readers can find its current metadata.
    pub fn is_path_based(&self) -> bool {
        iceberg::has_path_based_head(&self.table, self.request.iceberg_metadata.as_deref())
    }

    pub fn observe(&mut self, depth: Depth) -> Result<Observation> {
        let (table, request) = (&self.table, self.request);
        let wanted = request.version.as_deref().map(str::trim);
        let mut ledger = match table.format {
            TableFormat::Delta => delta::ledger(table, wanted)?,
            TableFormat::Iceberg => iceberg::ledger(table, wanted, request.iceberg_metadata.as_deref())?,
            TableFormat::Hudi => hudi::ledger(table, wanted)?,
            TableFormat::Parquet => plain::ledger(table, wanted, depth)?,
        };
        self.look_again_for_missing(&ledger.current)?;
        if depth == Depth::Everything {
            self.count_by_footers(ledger.earlier.as_mut().unwrap_or(&mut ledger.current));
        }
        let mut evidence = evidence::gather(&self.table, &mut ledger, &self.rivals);
        evidence.rivals.clone_from(&self.rivals);

        let shown = ledger.earlier.as_ref().unwrap_or(&ledger.current);
        let mut state =
            TableState { is_current: ledger.earlier.is_none(), ..shown.state(&self.table, request.listed()) };
        if request.measures() && state.missing_files == Some(0) {
            state.rows = Some(self.viewed(None).snapshot(&self.options())?.rows());
        }
        if let Some(missing) = state.missing_files.filter(|missing| *missing > 0 && !state.is_current) {
            let files = count(missing, "file");
            state
                .notes
                .push(format!("This version has lost {files}, as to a cleanup, so its rows cannot be read."));
        }
        let Ledger { mut timeline, timeline_note, tracking, gaps, .. } = ledger;
        if let Some(own) = timeline.iter_mut().find(|version| Some(&version.id) == state.version.as_ref()) {
            (own.rows, own.missing_files) = (state.rows, state.missing_files);
        }
        timeline.reverse();
        let (location, uniform) = (Some(self.table.folder.location().into()), self.table.is_uniform());
        Ok(Observation { location, uniform, state, timeline, timeline_note, tracking, evidence, gaps })
    }

    /// The first rows of as few files as hold that many.
    pub fn sample(&self, rows: usize) -> Result<RowSample> {
        // Hudi's readers pass over a file that is gone.
        if let Some(version) =
            self.request.version.as_deref().filter(|_| self.table.format == TableFormat::Hudi)
        {
            let earlier = hudi::ledger(&self.table, Some(version.trim()))?.earlier.unwrap_or_default();
            if let Some(lost) = earlier.files.iter().find(|file| file.is_missing(&self.table)) {
                return Err(crate::Error::Missing { path: self.table.folder.root().join(&lost.path) });
            }
        }
        let mut max_files = 8;
        loop {
            let table = self.viewed(Some(max_files));
            let snapshot = table.snapshot(&self.options())?;
            if snapshot.rows() >= rows as u64 || max_files >= table.listing.files.len() {
                return sample::first_rows(&table.folder, &snapshot, rows);
            }
            max_files *= 16;
        }
    }

    fn viewed(&self, max_files: Option<usize>) -> Table {
        let version = self.request.version.as_deref().map(|version| version.trim().to_owned());
        self.table.seen_as(View { version, max_files })
    }

    fn options(&self) -> ReadOptions {
        ReadOptions { iceberg_metadata: self.request.iceberg_metadata.clone(), ..ReadOptions::default() }
    }

    /// A listing takes time, so it can hold a new commit and lack that commit's files.
    fn look_again_for_missing(&mut self, current: &Version) -> Result<()> {
        let missing = current.files.iter().filter(|file| file.is_missing(&self.table)).take(MAX_FOOTERS);
        let paths: Vec<RelPath> = missing.filter_map(|file| RelPath::new(&file.path).ok()).collect();
        let entries = self.table.folder.read_each(&paths, |path| self.table.folder.entry(path))?;
        self.table
            .listing
            .files
            .extend(paths.into_iter().zip(entries).filter_map(|(path, entry)| Some((path, entry?))));
        Ok(())
    }

    fn count_by_footers(&self, version: &mut Version) {
        let uncounted: Vec<&mut Tracked> =
            version.files.iter_mut().filter(|file| file.is_data() && file.rows.is_none()).collect();
        if uncounted.len() > MAX_FOOTERS {
            return;
        }
        let footers = FooterReader::new(&self.table.folder);
        let rows = |file: &&mut Tracked| {
            let path = RelPath::new(&file.path).ok().filter(|_| file.is_inside);
            Ok(path.and_then(|path| Some(footers.read(&path).ok()?.rows)))
        };
        let counts = self.table.folder.read_each(&uncounted, rows).unwrap_or_default();
        uncounted.into_iter().zip(counts).for_each(|(file, rows)| file.rows = rows);
    }
}
