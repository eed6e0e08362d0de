//! One table's way to another format.
//!
//! Assessing only reads. Staging writes only under the given staging folder, and yields the
//! [`Cutover`]: the moves, with every name fixed, that turn the old table into the new one.

mod column_mapping;
mod compaction;
mod cutover;
mod fate;
mod field_ids;
mod findings;
mod new_table;
mod plain_files;
mod record_key;
mod refresh;
mod renewal;
mod stage;
mod target;
mod values;
mod verify;
mod widening;

use std::collections::{BTreeMap, HashSet};

pub use cutover::Cutover;
use fate::Fate;
use lakeshift_core::{
    ConvertOptions, Finding, Impact, PartitionColumn, RewriteGroup, Strategy, TableFormat, VerifyLevel,
};
pub(crate) use new_table::{MeasuredColumn, NewFile, NewTable};
pub use refresh::Before;
use sha2::{Digest, Sha256};
pub use stage::Staging;
pub(crate) use target::Target;
pub(crate) use values::{check_constants, check_times, holds_only};
pub use verify::Expected;

use crate::schema::{Field, Type};
use crate::snapshot::DataFile;
use crate::table::{delta, hudi, iceberg};
use crate::{Error, Folder, ReadOptions, RelPath, Result, Snapshot, Table};

pub enum Assessment {
    /// Why there is nothing to do.
    Already(String),
    Ready(Box<Conversion>),
}

pub struct Conversion {
    table: Table,
    source: Snapshot,
    target: Target,
    options: ConvertOptions,
    /// One per source file.
    fates: Vec<Fate>,
    /// The positions of the source files that become one file.
    merged: Vec<Vec<usize>>,
    /// Names the metadata file that made the source current, and its contents.
    head_stamp: String,
    /// In an append, the table that the source's files are added to.
    base: Option<Snapshot>,
}

impl Conversion {
    pub fn assess(table: Table, to: TableFormat, options: &ConvertOptions) -> Result<Assessment> {
        let remembers = options.refresh && options.verify != VerifyLevel::Full;
        let read_options = ReadOptions { remembers, ..ReadOptions::of(options)? };
        if table.format == to {
            // An empty or damaged folder is not "already Parquet".
            table.summary()?;
            return Ok(Assessment::Already(format!("It is already {to}.")));
        }
        let source = table.snapshot(&read_options)?;
        let head_stamp = head_stamp(&table.folder, source.head.as_ref())?;
        let is_uniform =
            (source.format, to) == (TableFormat::Delta, TableFormat::Iceberg) && !options.iceberg_physical;
        if let Some(reason) =
            is_uniform.then(|| already_uniform(&table, &source, &head_stamp, options)).flatten()
        {
            return Ok(Assessment::Already(reason.into()));
        }

        if to == TableFormat::Delta {
            delta::check_names(&table.folder, source.files.iter().map(|file| &file.path))?;
        }
        let mut target = Target::of(&source, to, is_uniform, read_options.zone, table.lineage())?;
        if let Some(stated) = options.iceberg_version.filter(|_| to == TableFormat::Iceberg) {
            if let Some(column) = source.variants.first().filter(|_| stated < 3) {
                let target = "an Iceberg table of version 2";
                return Err(Error::NoSuchType {
                    column: column.clone(),
                    data_type: "variant".into(),
                    target,
                });
            } else if stated < target.iceberg_version {
                let what = format!(
                    "The Iceberg metadata of {} has version 3, from which Iceberg has no way back",
                    table.folder.location()
                );
                return Err(Error::unsupported(
                    what,
                    "Leave the version out, or first undo the conversion that wrote it.",
                ));
            }
            target.iceberg_version = stated;
        }
        target.may_widen = options.widen_types && !options.basic && to == TableFormat::Delta;
        if to == TableFormat::Hudi {
            target.hudi_keys = record_key::resolve(hudi::Keys::stated_in(options), &mut target)?;
        }
        if target.hudi_keys.is_native() {
            record_key::check(&table.folder, &source, &target)?;
        }
        let merged = if options.compact { compaction::groups(&source, &target) } else { Vec::new() };
        if (source.format, to) == (TableFormat::Iceberg, TableFormat::Delta)
            && !options.basic
            && !options.rewrite
        {
            let is_merged: HashSet<_> = merged.iter().flatten().collect();
            let staying = source
                .files
                .iter()
                .enumerate()
                .filter(|(position, file)| !is_merged.contains(position) && !file.is_wholly_deleted());
            target = column_mapping::best(
                &source,
                &Vec::from_iter(staying.map(|(_, file)| file)),
                target,
                options.map_by_id,
            );
        }
        let fates = fate::decide(&table, &source, &target, options, &merged)?;
        if target.may_widen {
            let kept = source.files.iter().zip(&fates).filter(|(_, fate)| **fate == Fate::Keep);
            widening::record(&mut target, kept.map(|(file, _)| file));
        }
        let (options, base) = (options.clone(), None);
        let conversion = Self { table, source, target, options, fates, merged, head_stamp, base };
        if let Some((file, reason)) = conversion.rewrites().next().filter(|_| is_uniform) {
            return Err(Error::NeedsCutover {
                path: conversion.table.folder.resolve(&file.path),
                reason: reason.into(),
            });
        }
        Ok(Assessment::Ready(Box::new(conversion)))
    }

    pub fn strategy(&self) -> Strategy {
        match self.rewrites().next() {
            _ if self.base.is_some() => Strategy::Append,
            _ if self.target.is_uniform => Strategy::Uniform,
            Some(_) => Strategy::Rewrite,
            None => Strategy::Metadata,
        }
    }

    /// The formats of the rows that it reads, and of its result.
    pub fn formats(&self) -> (TableFormat, TableFormat) {
        (self.source.format, self.target.format)
    }

    /// The data files whose rows it reads.
    pub fn source_paths(&self) -> impl Iterator<Item = &RelPath> {
        self.source.files.iter().map(|file| &file.path)
    }

    /// The result as a catalog is to know it, and whether it has Hudi's meta columns.
    pub fn definition(&self) -> (crate::Definition, bool) {
        let Target { format, schema, partition_columns, hudi_keys, .. } = &self.target;
        (crate::Definition::of(*format, schema, partition_columns, &self.source), hudi_keys.is_native())
    }

    pub fn findings(&self) -> Vec<Finding> {
        findings::of(self)
    }

    pub fn impact(&self) -> Impact {
        let mut groups: BTreeMap<&str, RewriteGroup> = BTreeMap::new();
        for (file, reason) in self.rewrites() {
            let empty = || RewriteGroup { reason: reason.into(), files: 0, bytes: 0, paths: Vec::new() };
            let group = groups.entry(reason).or_insert_with(empty);
            group.files += 1;
            group.bytes += file.footer.size;
            group.paths.extend((group.paths.len() < RewriteGroup::MAX_PATHS).then(|| file.path.to_string()));
        }
        let count = |wanted: fn(&Fate) -> bool| self.fates.iter().filter(|fate| wanted(fate)).count() as u64;
        let is_inferred = self.source.format == TableFormat::Parquet
            && self.base.is_none()
            && self.table.declared.is_none();
        let is_new_hudi = self.target.format == TableFormat::Hudi && self.base.is_none();
        let hudi_columns = |wanted: fn(Type) -> bool| {
            let fields = self.target.schema.iter().filter(|field| is_new_hudi && wanted(field.data_type));
            Vec::from_iter(fields.map(|field| field.name.clone()))
        };
        Impact {
            rows: self.source.rows(),
            bytes: self.source.files.iter().map(|file| file.footer.size).sum(),
            files_kept: count(|fate| matches!(fate, Fate::Keep)),
            files_moved: count(|fate| matches!(fate, Fate::Move(_) | Fate::Rename)),
            files_rewritten: count(|fate| matches!(fate, Fate::Rewrite(_))),
            bytes_to_rewrite: groups.values().map(|group| group.bytes).sum(),
            rewrites: groups.into_values().collect(),
            partitions: described(&self.target.schema, &self.target.partition_columns),
            inferred_partitions: described(
                &self.source.schema,
                if is_inferred { &self.source.partition_columns } else { &[] },
            ),
            time_zone: (self.source.assumed_zone || self.target.writes_local_times())
                .then(|| self.target.zone.name().into()),
            columns: described(&self.target.schema, &hudi_columns(|_| true)),
            key_columns: hudi_columns(record_key::is_key_type),
            writer_options: if is_new_hudi {
                hudi::writer_options(&self.table.folder, &self.target)
            } else {
                BTreeMap::new()
            },
            is_refresh: self.options.refresh,
        }
    }

    /// Changes whenever the table, or what would be done to it, does.
    ///
    /// It leaves out modification times, which differ on another machine's copy of the same table.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        let mut add = |text: &str| hash.update(format!("{}:{text}", text.len()));
        add(&self.head_stamp);
        for (path, entry) in self.table.listing.files.iter().filter(|(path, _)| cutover::is_table_file(path))
        {
            add(&format!("{path} {}", entry.size));
        }
        for (file, fate) in self.source.files.iter().zip(&self.fates) {
            add(&format!("{} {} {}", file.path, file.footer.digest, file.deleted.len()));
            add(match fate {
                Fate::Keep => "",
                Fate::Move(to) => to.as_str(),
                Fate::Rename => "/rename",
                Fate::Rewrite(_) => "/rewrite",
            });
        }
        self.target.schema.iter().for_each(|field| add(&format!("{} {}", field.name, field.type_text())));
        self.target.partition_columns.iter().for_each(|name| add(name));
        // A release that cannot write these finds such a plan stale.
        if self.target.iceberg_version > 2 || !self.merged.is_empty() {
            add(&format!("{} {:?}", self.target.iceberg_version, self.merged));
        }
        hex::encode(hash.finalize())
    }

    /// How many files are parked, and whether any data file leaves its place.
    pub fn displacement(&self) -> (u64, bool) {
        let parked = cutover::files_to_park(self);
        let is_data = |path: &RelPath| !path.is_litter() && !path.is_metadata();
        (parked.len() as u64, parked.iter().any(is_data) || self.fates.iter().any(|fate| *fate != Fate::Keep))
    }

    /// The files that are kept or moved.
    fn unchanged_files(&self) -> impl Iterator<Item = &DataFile> {
        let files = self.source.files.iter().zip(&self.fates);
        files.filter(|(_, fate)| !matches!(fate, Fate::Rewrite(_))).map(|(file, _)| file)
    }

    fn rewrites(&self) -> impl Iterator<Item = (&DataFile, &str)> {
        self.source.files.iter().zip(&self.fates).filter_map(|(file, fate)| match fate {
            Fate::Rewrite(reason) => Some((file, reason.as_str())),
            Fate::Keep | Fate::Move(_) | Fate::Rename => None,
        })
    }
}

/// Names a metadata file and its contents.
fn head_stamp(folder: &Folder, head: Option<&RelPath>) -> Result<String> {
    let Some(head) = head else { return Ok(String::new()) };
    Ok(format!("{}#{}", head.name(), hex::encode(&Sha256::digest(folder.read(head)?)[..8])))
}

fn already_uniform(
    table: &Table,
    source: &Snapshot,
    head_stamp: &str,
    options: &ConvertOptions,
) -> Option<&'static str> {
    let here = iceberg::location_of(&table.folder, source.files.iter().map(|file| &file.path));
    let has_deletes = || source.files.iter().any(|file| !file.deleted.is_empty());
    match table.lineage() {
        _ if source.has_own_uniform => Some("Delta's own UniForm already keeps Iceberg metadata for it."),
        _ if options.compact || (options.basic && has_deletes()) => None,
        Some(lineage)
            if lineage.shows(&here, head_stamp)
                && options.iceberg_version.is_none_or(|stated| stated == lineage.format_version()) =>
        {
            Some("Its Iceberg metadata already shows the newest Delta commit.")
        }
        _ => None,
    }
}

fn described(schema: &[Field], names: &[String]) -> Vec<PartitionColumn> {
    let fields = names.iter().filter_map(|name| schema.iter().find(|field| field.name == *name));
    fields
        .map(|field| PartitionColumn { name: field.name.clone(), data_type: field.data_type.to_string() })
        .collect()
}
