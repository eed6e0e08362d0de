//! Reopens the result through its format's library, and compares it with the source.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::sync::Arc;

use chrono_tz::Tz;
use lakeshift_core::{Monitor, PartitionColumn, TableFormat, Verification};
use roaring::RoaringTreemap;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::NewTable;
use crate::file::{Checksum, FooterReader, Seen, Share, read_share};
use crate::schema::Field;
use crate::snapshot::{DataFile, parse_zone};
use crate::value::Value;
use crate::work::{Meter, ahead_if_large, beside, cores, in_parallel};
use crate::{Error, Folder, ReadOptions, RelPath, Result, Snapshot, Table};

/// A file this large is checksummed by several cores. Smaller ones keep them busy by their number.
const SHARED_OUT_BYTES: u64 = 4 << 20;

/// What the result must be, taken from the source. It is stored with the [`super::Cutover`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Expected {
    pub format: TableFormat,
    columns: BTreeMap<String, String>,
    partitions: Vec<PartitionColumn>,
    time_zone: String,
    rows: u64,
    files: BTreeMap<RelPath, ExpectedFile>,
    /// Set in a refresh, which opens no file that an earlier run has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) remembers: bool,
    #[serde(skip)]
    pub(super) seen: Arc<Seen>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct ExpectedFile {
    footer_digest: u64,
    partition: Vec<Option<String>>,
    /// Of the source rows that this file must hold.
    checksum: Option<Checksum>,
    /// Of the positions of its deleted rows, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deleted_digest: Option<u64>,
}

impl Expected {
    /// In an append, the result also has the files of `base`.
    pub(super) fn of(
        table: &NewTable,
        checksums: BTreeMap<RelPath, Checksum>,
        base: Option<&Snapshot>,
    ) -> Self {
        let fields = &table.partition_fields;
        let files = table.files.iter().map(|file| {
            let partition = spelled(fields, file.partition.iter().copied());
            (
                file.path.clone(),
                ExpectedFile {
                    footer_digest: file.footer.digest,
                    partition,
                    checksum: checksums.get(&file.path).copied(),
                    deleted_digest: file.deleted.and_then(digest_of),
                },
            )
        });
        let earlier = base.iter().flat_map(|base| &base.files).map(|file| {
            let partition = spelled(fields, fields.iter().map(|field| file.partition_value(&field.name)));
            let (footer_digest, deleted_digest) = (file.footer.digest, digest_of(&file.deleted));
            (file.path.clone(), ExpectedFile { footer_digest, partition, checksum: None, deleted_digest })
        });
        let names: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
        Self {
            format: table.target.format,
            columns: columns(table.schema),
            partitions: super::described(table.schema, &names),
            time_zone: table.target.zone.name().into(),
            rows: table.source.rows() + base.map_or(0, Snapshot::rows),
            files: files.chain(earlier).collect(),
            remembers: false,
            seen: Arc::default(),
        }
    }

    pub fn verify(&self, folder: &Folder, monitor: &dyn Monitor) -> Result<Verification> {
        let (snapshot, footers) = beside(|| self.reopen(folder), || self.check_stamped_files(folder))?;
        let snapshot = snapshot?;
        footers?;
        let found = columns(&snapshot.schema);
        if let Some(name) =
            self.columns.keys().chain(found.keys()).find(|name| self.columns.get(*name) != found.get(*name))
        {
            let type_in = |columns: &BTreeMap<String, String>| {
                columns.get(name).map_or("absent", String::as_str).to_owned()
            };
            return Err(Error::Mismatch(format!(
                "column `{name}` is {}, not {}",
                type_in(&found),
                type_in(&self.columns)
            )));
        }
        if super::described(&snapshot.schema, &snapshot.partition_columns) != self.partitions {
            return Err(Error::Mismatch(format!("it is partitioned by {:?}", snapshot.partition_columns)));
        }
        if let Some(path) =
            RelPath::lacking(self.paths(), snapshot.files.iter().map(|file| &file.path)).next()
        {
            return Err(Error::Mismatch(format!("it lacks {path}")));
        }
        let summed_rows =
            self.files.values().filter_map(|file| file.checksum).map(|checksum| checksum.rows).sum();
        let meter = Meter::new(monitor, summed_rows);
        in_parallel(&snapshot.files, |file| self.verify_file(folder, &snapshot, file, &meter))?;
        if snapshot.rows() != self.rows {
            return Err(Error::Mismatch(format!("it holds {} rows, not {}", snapshot.rows(), self.rows)));
        }
        let head = snapshot.head.as_ref().filter(|_| self.format == TableFormat::Iceberg);
        Ok(Verification {
            rows_checksummed: summed_rows,
            metadata_location: head.map(|head| folder.resolve(head).display().to_string()),
            is_definition_only: false,
            ..snapshot.verification()
        })
    }

    /// Reads the new table as it is now. Folder names have no types, so the planned ones are stated.
    fn reopen(&self, folder: &Folder) -> Result<Snapshot> {
        let options = ReadOptions {
            partitions: self.partitions.clone(),
            zone: parse_zone(&self.time_zone)?,
            iceberg_metadata: None,
            remembers: self.remembers,
            seen: self.seen.clone(),
        };
        Table::open_as(folder.clone(), self.format)?.snapshot(&options)
    }

    /// A disk's stamp can lag, as on a network share or under a memory map. A store's ETag cannot.
    fn check_stamped_files(&self, folder: &Folder) -> Result<()> {
        if folder.is_remote() {
            return Ok(());
        }
        let check = |path: &RelPath| match self.seen.stamped(path).filter(|footer| !footer.is_remembered) {
            Some(footer) if !footer.is_still_in(folder, path)? => {
                Err(Error::Mismatch(format!("{path} has changed")))
            }
            _ => Ok(()),
        };
        // One core is left to the reader of the metadata.
        let paths = Vec::from_iter(self.paths());
        let shares = Vec::from_iter(paths.chunks(paths.len() / (cores() - 1).max(1) + 1));
        in_parallel(&shares, |share| share.iter().copied().try_for_each(check)).map(drop)
    }

    /// One of the chosen data files of the result that now holds something else. Absent ones are passed over.
    pub fn overwritten_file(
        &self,
        folder: &Folder,
        chosen: impl Fn(&RelPath) -> bool,
    ) -> Result<Option<&RelPath>> {
        let footers = FooterReader::new(folder);
        let files: Vec<_> = self.files.iter().filter(|(path, _)| chosen(path)).collect();
        let changed = folder.read_each(&files, |&(path, expected)| match footers.read(path) {
            Ok(footer) => Ok((footer.digest != expected.footer_digest).then_some(path)),
            Err(Error::Missing { .. }) => Ok(None),
            Err(error @ Error::Io { .. }) => Err(error),
            Err(_) => Ok(Some(path)),
        })?;
        Ok(changed.into_iter().flatten().next())
    }

    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        self.files.keys()
    }

    fn verify_file(
        &self,
        folder: &Folder,
        snapshot: &Snapshot,
        file: &DataFile,
        meter: &Meter,
    ) -> Result<()> {
        let differs = |how: &str| Err(Error::Mismatch(format!("{} {how}", file.path)));
        let Some(expected) = self.files.get(&file.path) else { return differs("is not part of the plan") };
        let fields: Vec<&Field> = snapshot
            .partition_columns
            .iter()
            .filter_map(|name| snapshot.schema.iter().find(|field| field.name == *name))
            .collect();
        if file.footer.digest != expected.footer_digest {
            differs("has changed")
        } else if file.recorded_size.is_some_and(|size| size != file.footer.size) {
            differs("is listed with another size")
        } else if spelled(&fields, fields.iter().map(|field| file.partition_value(&field.name)))
            != expected.partition
        {
            differs("has other partition values")
        } else if digest_of(&file.deleted) != expected.deleted_digest {
            differs("has other rows marked as deleted")
        } else if expected.checksum.is_some()
            && expected.checksum != Some(checksum_of(folder, snapshot, file, meter)?)
        {
            differs("holds other values than its source: the checksums differ")
        } else {
            Ok(())
        }
    }
}

impl Snapshot {
    /// What opening the table showed, before any comparison.
    pub fn verification(&self) -> Verification {
        let reader = match self.format {
            TableFormat::Delta => "delta_kernel",
            TableFormat::Iceberg => "iceberg-rust",
            TableFormat::Hudi => "hudi-core",
            TableFormat::Parquet => "parquet-rs",
        };
        Verification {
            reader: reader.into(),
            columns: self.schema.len() as u64,
            files: Some(self.files.len() as u64),
            rows: self.rows(),
            rows_checksummed: 0,
            metadata_location: None,
            is_definition_only: false,
        }
    }
}

pub(super) fn checksum_of(
    folder: &Folder,
    snapshot: &Snapshot,
    file: &DataFile,
    meter: &Meter,
) -> Result<Checksum> {
    let (bindings, chunks) = (snapshot.bindings(file), file.open(folder)?);
    let groups = if file.footer.size < SHARED_OUT_BYTES { 1 } else { file.footer.row_group_offsets.len() };
    let of = groups.clamp(1, cores());
    let sums = in_parallel(&Vec::from_iter((0..of).map(|index| Share { index, of })), |share| {
        let batches = read_share(folder, file, chunks.clone(), *share, &snapshot.schema, &bindings)?;
        let unshared_bytes = if of == 1 { file.footer.size } else { 0 };
        ahead_if_large(unshared_bytes, batches, |batches| {
            let mut checksum = Checksum::default();
            for batch in batches {
                let batch = batch?;
                checksum.add(&batch)?;
                meter.advance(batch.num_rows() as u64)?;
            }
            Ok(checksum)
        })
    })?;
    Ok(sums.into_iter().fold(Checksum::default(), Checksum::plus))
}

fn digest_of(positions: &RoaringTreemap) -> Option<u64> {
    let mut hash = XxHash3_64::new();
    positions.iter().for_each(|position| hash.write(&position.to_le_bytes()));
    (!positions.is_empty()).then(|| hash.finish())
}

fn columns(schema: &[Field]) -> BTreeMap<String, String> {
    schema.iter().map(|field| (field.name.clone(), field.type_text())).collect()
}

fn spelled<'a>(fields: &[&Field], values: impl Iterator<Item = Option<&'a Value>>) -> Vec<Option<String>> {
    fields.iter().zip(values).map(|(field, value)| value?.spell(field.data_type, Tz::UTC)).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use arrow::array::{Int64Array, RecordBatch};

    use super::*;
    use crate::file::{Style, draft_rows};
    use crate::schema::Type;

    #[test]
    fn a_file_that_changed_behind_its_stamp_is_caught() {
        let disk = tempfile::tempdir().unwrap();
        let (folder, path) = (Folder::open(disk.path()).unwrap(), RelPath::new("a.parquet").unwrap());
        let id = Field::new("id", Type::Long);
        let [old, new] = [1, 2].map(|value| {
            let rows = RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from(vec![value])) as _)]);
            let draft =
                draft_rows(&folder, &path, &[(0, &id)], Style::default(), [Ok(rows.unwrap())].into_iter());
            draft.unwrap().store().unwrap();
            FooterReader::new(&folder).read(&path).unwrap()
        });
        let mut listings = std::iter::repeat_with(|| folder.list().unwrap());
        let listing = listings.find(|listing| listing.stamp(&path).is_some()).unwrap();
        let verify = |footer: &crate::file::Footer| {
            let file = ExpectedFile {
                footer_digest: footer.digest,
                partition: Vec::new(),
                checksum: None,
                deleted_digest: None,
            };
            let expected = Expected {
                format: TableFormat::Parquet,
                columns: columns(std::slice::from_ref(&id)),
                partitions: Vec::new(),
                time_zone: "UTC".into(),
                rows: 1,
                files: [(path.clone(), file)].into(),
                remembers: false,
                seen: Seen::of(&listing, [(&path, footer)].into_iter()).into(),
            };
            expected.verify(&folder, &()).map(drop).map_err(|error| error.to_string())
        };

        assert_eq!(verify(&new), Ok(()));
        assert!(verify(&old).unwrap_err().contains("a.parquet has changed"));
    }
}
