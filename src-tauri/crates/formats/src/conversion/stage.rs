//! Writes the new data files and metadata where no reader looks.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use lakeshift_core::{Monitor, TableFormat, VerifyLevel};

use super::record_key::Stamper;
use super::verify::checksum_of;
use super::{Conversion, Cutover, Expected, Fate, NewFile, NewTable};
use crate::file::{Binding, Checksum, Footer, FooterReader, Seen, Style, draft_rows, read_rows};
use crate::schema::Field;
use crate::snapshot::DataFile;
use crate::table::{delta, hudi, iceberg};
use crate::work::{Meter, beside, encode_and_store, in_parallel, rows_ahead_if_large};
use crate::{Error, RelPath, Result};

/// Where one run keeps files that are not yet, or no longer, part of the table.
///
/// Each has a hidden folder and a changed extension: readers that list folders skip one or the other.
#[derive(Debug, Clone)]
pub struct Staging {
    /// The run's own folder.
    pub folder: RelPath,
    /// Makes the names of this run's data files unlike any other's.
    pub tag: String,
}

impl Staging {
    /// The folder of the parked files, within the run's own.
    pub const PARKED: &str = "parked";

    pub fn path_of(&self, path: &RelPath) -> Result<RelPath> {
        RelPath::new(format!("{}/staged/{path}.staged", self.folder))
    }

    pub fn parked_path_of(&self, path: &RelPath) -> Result<RelPath> {
        let parked = format!("{}/{}", self.folder, Self::PARKED);
        match path.name().strip_prefix('.').filter(|_| hudi::is_side_file(path.name())) {
            // Hudi's readers know these by how their names begin, and look for them in every folder.
            Some(name) => RelPath::new(format!("{parked}/{}_{name}.parked-dot", path.folder_prefix())),
            None => RelPath::new(format!("{parked}/{path}.parked")),
        }
    }

    /// Holds the checksum of a rewritten file's source rows, and so says that the file is complete.
    fn checksum_path_of(&self, path: &RelPath) -> Result<RelPath> {
        RelPath::new(format!("{}/staged/{path}.sum", self.folder))
    }
}

/// A data file of the result.
struct Output<'a> {
    path: RelPath,
    /// The source files whose rows it holds: one, unless they are merged.
    sources: Vec<&'a DataFile>,
    is_rewritten: bool,
}

impl Conversion {
    /// Writes each file that must be rewritten, unless an earlier attempt completed it.
    pub fn rewrite(&self, staging: &Staging, monitor: &dyn Monitor) -> Result<()> {
        let instant = self.hudi_instant(staging)?;
        let outputs = self.outputs(staging, &instant)?.into_iter();
        let jobs: Vec<_> = outputs.filter(|output| output.is_rewritten).enumerate().collect();
        let meter = Meter::new(monitor, self.rewrites().map(|(file, _)| file.live_rows()).sum());
        let (folder, schema, physical) =
            (&self.table.folder, &self.target.schema, self.target.stored_schema());
        let (is_native, meta) = (self.target.hudi_keys.is_native(), Stamper::fields());
        let stored: Vec<_> = match is_native {
            true => meta.iter().chain(&physical).enumerate().collect(),
            false => physical
                .iter()
                .enumerate()
                .filter(|(position, _)| self.is_stored(&schema[*position]))
                .collect(),
        };
        let encode = |(index, Output { path, sources, .. }): &(usize, Output)| {
            let done = staging.checksum_path_of(path)?;
            if folder.exists(&done)? {
                return meter.advance(sources.iter().map(|file| file.live_rows()).sum()).map(|()| None);
            }
            let bindings: Vec<_> = sources.iter().map(|file| self.source.bindings(file)).collect();
            // Each is opened in its turn, since thousands may be merged.
            let batches = sources.iter().zip(&bindings).flat_map(|(file, bindings)| {
                let (rows, failure) = read_rows(folder, file, schema, bindings)
                    .map_or_else(|error| (None, Some(Err(error))), |rows| (Some(rows), None));
                rows.into_iter().flatten().chain(failure)
            });
            let mut checksum = Checksum::default();
            let mut stamper =
                Stamper { target: &self.target, instant: &instant, path, index: *index, rows_done: 0 };
            let batches = batches.map(|batch| {
                let batch = batch?;
                checksum.add(&batch)?;
                meter.advance(batch.num_rows() as u64)?;
                if is_native { stamper.stamp(&batch) } else { Ok(batch) }
            });
            let has_byte_decimals = self.target.format == TableFormat::Hudi;
            let Footer { is_zstd, layout, columns, .. } = &sources[0].footer;
            let is_plain =
                |binding: &Binding| columns.of(layout.fields[binding.position].column).has_plain_pages;
            let plain = physical
                .iter()
                .zip(&bindings[0])
                .filter(|(_, binding)| binding.as_ref().is_some_and(is_plain));
            let plain_in_source = plain.map(|(field, _)| field.name.clone()).collect();
            let style = Style { is_zstd: *is_zstd, has_byte_decimals, plain_in_source };
            let staged = staging.path_of(path)?;
            let bytes = sources.iter().map(|file| file.footer.size).sum();
            let draft = rows_ahead_if_large(bytes, batches, |batches| {
                draft_rows(folder, &staged, &stored, style, batches)
            })?;
            Ok(Some((draft, done, checksum)))
        };
        encode_and_store(&jobs, encode, |encoded| {
            let Some((draft, done, checksum)) = encoded else { return Ok(()) };
            draft.store()?;
            folder.write(&done, &serde_json::to_vec(&checksum).map_err(Error::internal)?)
        })?;
        Ok(())
    }

    /// Stages the new metadata, after [`Self::rewrite`], and lists the moves that publish it.
    pub fn stage(&self, staging: &Staging, monitor: &dyn Monitor) -> Result<Cutover> {
        let folder = &self.table.folder;
        let instant = self.hudi_instant(staging)?;
        let outputs = self.outputs(staging, &instant)?;
        let is_full = self.options.verify == VerifyLevel::Full;
        let meter = Meter::new(monitor, self.unchanged_files().map(DataFile::live_rows).sum());
        let (footers, partition_fields) = (FooterReader::new(folder), self.target.partition_fields());

        let described = in_parallel(&outputs, |Output { path, sources, is_rewritten }| {
            let file = sources[0];
            let (footer, entry, checksum) = if *is_rewritten {
                let (staged, done) = (staging.path_of(path)?, staging.checksum_path_of(path)?);
                let bytes = folder.read(&done)?;
                let checksum = folder.decode(&done, || serde_json::from_slice::<Checksum>(&bytes))?;
                (Cow::Owned(footers.read(&staged)?), folder.entry(&staged)?, Some(checksum))
            } else {
                let checksum =
                    is_full.then(|| checksum_of(folder, &self.source, file, &meter)).transpose()?;
                (Cow::Borrowed(&file.footer), self.table.listing.files.get(&file.path).copied(), checksum)
            };
            let partition = partition_fields.iter().map(|field| file.partition_value(&field.name)).collect();
            let modified_ms = entry.map_or(0, |entry| entry.modified_ms);
            let deleted = Some(&file.deleted).filter(|deleted| !is_rewritten && !deleted.is_empty());
            Ok((NewFile { path: path.clone(), footer, modified_ms, partition, deleted }, checksum))
        })?;
        let checksums: BTreeMap<_, _> =
            described.iter().filter_map(|(file, sum)| Some((file.path.clone(), (*sum)?))).collect();
        let files = described.into_iter().map(|(file, _)| file).collect();
        let (source, target) = (&self.source, &self.target);
        let mut table = NewTable { folder, source, schema: &target.schema, partition_fields, files, target };

        let (rewritten, unchanged): (Vec<_>, Vec<_>) =
            outputs.into_iter().partition(|output| output.is_rewritten);
        let moves = unchanged.into_iter().map(|output| (output.sources[0].path.clone(), output.path));
        let mut published: Vec<RelPath> = rewritten.into_iter().map(|output| output.path).collect();
        if target.format == TableFormat::Parquet && table.files.is_empty() {
            published.push(stage_schema_file(&mut table, staging)?);
        }
        let (metadata, expected) =
            beside(|| self.stage_metadata(&table, &instant, staging), || self.expected(&table, checksums))?;
        published.extend(metadata?);
        Cutover::of(self, staging, moves.filter(|(from, to)| from != to).collect(), published, expected)
    }

    fn stage_metadata(&self, table: &NewTable, instant: &str, staging: &Staging) -> Result<Vec<RelPath>> {
        match (self.target.format, &self.base) {
            (TableFormat::Delta, None) => delta::write(table, staging),
            (TableFormat::Delta, Some(_)) => delta::append(&self.table, table, staging),
            (TableFormat::Iceberg, None) => iceberg::write(table, &self.iceberg_commit(), staging),
            (TableFormat::Iceberg, Some(_)) => iceberg::append(&self.table, table, staging),
            (TableFormat::Hudi, base) => hudi::write(table, instant, base.is_none(), staging),
            (TableFormat::Parquet, _) => Ok(Vec::new()),
        }
    }

    fn expected(&self, table: &NewTable, checksums: BTreeMap<RelPath, Checksum>) -> Expected {
        let mut expected = Expected::of(table, checksums, self.base.as_ref());
        expected.remembers = self.source.files.iter().any(|file| file.footer.is_remembered);
        // Hudi's reader amends the footers that it gives.
        if self.table.format != TableFormat::Hudi {
            let files = self.unchanged_files().chain(self.base.iter().flat_map(|base| &base.files));
            expected.seen =
                Seen::of(&self.table.listing, files.map(|file| (&file.path, &file.footer))).into();
        }
        expected
    }

    /// The time in the names of a Hudi table's files. It is chosen once, so that a resumed run gives the same names.
    fn hudi_instant(&self, staging: &Staging) -> Result<String> {
        if self.target.format != TableFormat::Hudi {
            return Ok(String::new());
        }
        let (folder, path) = (&self.table.folder, RelPath::new(format!("{}/instant", staging.folder))?);
        if folder.exists(&path)? {
            return Ok(String::from_utf8_lossy(&folder.read(&path)?).into());
        }
        let timeline = self.base.is_some().then(|| hudi::Timeline::open(&self.table)).transpose()?;
        let instant = hudi::next_instant(timeline.as_ref().and_then(hudi::Timeline::newest_instant));
        folder.write(&path, instant.as_bytes()).map(|()| instant)
    }

    /// A rewritten file with no live rows gives none.
    fn outputs(&self, staging: &Staging, instant: &str) -> Result<Vec<Output<'_>>> {
        let (files, mut outputs) = (&self.source.files, Vec::new());
        let groups: HashMap<_, _> =
            self.merged.iter().flat_map(|group| group.iter().map(move |file| (*file, &group[..]))).collect();
        for (index, (file, fate)) in files.iter().zip(&self.fates).enumerate() {
            let alone = [index];
            let group = groups.get(&index).copied().unwrap_or(&alone);
            let path = match fate {
                Fate::Keep => file.path.clone(),
                Fate::Move(path) => path.clone(),
                Fate::Rewrite(_) if file.live_rows() == 0 || group[0] != index => continue,
                Fate::Rename | Fate::Rewrite(_) if self.target.format == TableFormat::Hudi => RelPath::new(
                    self.target.partition_folder(file) + &hudi::base_file_name(&staging.tag, index, instant),
                )?,
                Fate::Rewrite(_) if self.target.format == TableFormat::Parquet => {
                    data_file_name(&self.target.partition_folder(file), index, staging)?
                }
                Fate::Rename | Fate::Rewrite(_) => data_file_name(file.path.folder_prefix(), index, staging)?,
            };
            let sources = group.iter().map(|position| &files[*position]).collect();
            outputs.push(Output { path, sources, is_rewritten: matches!(fate, Fate::Rewrite(_)) });
        }
        Ok(outputs)
    }

    /// Whether rewritten files hold a column, which for a partition column depends on the target.
    fn is_stored(&self, field: &Field) -> bool {
        !self.target.partition_columns.contains(&field.name)
            || match self.target.format {
                // Some of their readers do not fill in partition values.
                TableFormat::Iceberg | TableFormat::Hudi => true,
                TableFormat::Parquet => self.unchanged_files().any(|file| file.stores(&field.name)),
                TableFormat::Delta => false,
            }
    }

    fn iceberg_commit(&self) -> iceberg::Commit<'_> {
        iceberg::Commit {
            lineage: self.table.lineage(),
            delta_commit: self.target.is_uniform.then(|| self.head_stamp.clone()),
            may_delete_files: self.options.no_backup && !self.target.is_uniform,
            reserved: &self.target.reserved,
            last_column_id: self.target.last_column_id,
        }
    }
}

fn data_file_name(folder: &str, index: usize, staging: &Staging) -> Result<RelPath> {
    RelPath::new(format!("{folder}part-{index:05}-{}.parquet", staging.tag))
}

/// Plain Parquet has no metadata, so a table without rows keeps its schema in one empty file.
fn stage_schema_file(table: &mut NewTable, staging: &Staging) -> Result<RelPath> {
    let path = data_file_name("", 0, staging)?;
    let staged = staging.path_of(&path)?;
    let fields = Vec::from_iter(table.schema.iter().enumerate());
    draft_rows(table.folder, &staged, &fields, Style::default(), std::iter::empty())?.store()?;
    let footer = Cow::Owned(FooterReader::new(table.folder).read(&staged)?);
    table.partition_fields.clear();
    table.files.push(NewFile {
        path: path.clone(),
        footer,
        modified_ms: 0,
        partition: Vec::new(),
        deleted: None,
    });
    Ok(path)
}
