//! Writes a table's rows into a new Delta table, and reads them back before it counts as done.

use std::borrow::Cow;
use std::collections::BTreeMap;

use arrow::array::{Array, RecordBatch};
use arrow::compute::interleave_record_batch;
use arrow::error::ArrowError;
use arrow::util::display::{ArrayFormatter, FormatOptions};
use chrono::Utc;
use chrono_tz::Tz;
use lakeshift_core::inventory::Properties;
use lakeshift_core::{FindingKind, Monitor, TableFormat};

use super::rows::{Batches, Part, Rows, find_all};
use super::{Declared, types};
use crate::conversion::{NewFile, NewTable, Target, check_constants, check_times};
use crate::file::{Checksum, FooterReader, Matching, Style, bound_leaves, draft_rows};
use crate::schema::{Field, Type};
use crate::snapshot::is_user_property;
use crate::table::delta;
use crate::value::Value;
use crate::work::encode_and_store;
use crate::{Error, Folder, RelPath, Result, Snapshot, Table, hive};

/// How many bytes of rows are sorted into partitions at a time, where a file holds several.
const SORTED_BYTES: usize = 64 << 20;

pub struct NewCopy<'a> {
    /// A UUID: the new table's id, and its first commit's.
    pub id: &'a str,
    /// A clone keeps its source's.
    pub partitioned_by: &'a [String],
    pub comment: Option<&'a str>,
    /// Added to the source's own.
    pub properties: &'a Properties,
}

impl NewCopy<'_> {
    /// A property that steers a format would promise what the new log does not hold.
    pub(crate) fn own_properties(&self) -> Properties {
        self.properties.clone().into_iter().filter(|(key, _)| is_user_property(key)).collect()
    }
}

/// Whether the folder holds the copy or clone of this id.
pub fn is_copy(folder: &Folder, id: &str) -> Result<bool> {
    Ok(delta::first_commit_id(folder)?.as_deref() == Some(id))
}

/// Whether a Delta table still has only its first commit.
pub fn is_untouched(folder: &Folder) -> Result<bool> {
    Ok(delta::heading(&Table::open_as(folder.clone(), TableFormat::Delta)?)?.version == 0)
}

impl Declared {
    /// `into` is empty, here and below.
    pub fn clone_into(&self, into: &Folder, copy: &NewCopy, monitor: &dyn Monitor) -> Result<()> {
        let table = self.open()?;
        if table.format != TableFormat::Delta {
            let what = format!("{} is not a Delta table, so it cannot be cloned", self.folder.location());
            return Err(Error::unsupported(what, "Crawl again, and choose the copy route."));
        }
        delta::clone(&table, &self.columns, into, copy, monitor)
    }

    pub fn copy_into(&self, into: &Folder, copy: &NewCopy, monitor: &dyn Monitor) -> Result<()> {
        let rows = Rows::of(self)?;
        let (definition, target) = self.new_definition(&rows.snapshot, copy)?;
        let meter = rows.meter(monitor);
        let parts: Vec<_> = rows.parts().into_iter().enumerate().collect();
        let write = |&(index, part): &(usize, Part)| {
            if let Part::Parquet(file) = part {
                let bindings = rows.snapshot.bindings(file);
                check_constants(&self.folder, &rows.snapshot, file, &bindings)?;
                let leaves = bound_leaves(&rows.snapshot.schema, &file.footer.layout.fields, &bindings);
                check_times(&self.folder, &rows.snapshot, &target, file, &leaves, true)?;
            }
            let mut output =
                Output { source: &self.folder, part, index, into, target: &target, files: Vec::new() };
            let mut checksum = Checksum::default();
            rows.read(part, &target.schema, &meter, |batches| {
                output.write(
                    &mut batches.map(|batch| batch.and_then(|batch| checksum.add(&batch).map(|()| batch))),
                )
            })?;
            Ok((output.files, checksum))
        };
        let outputs = encode_and_store(&parts, write, Ok)?;

        let (footers, modified_ms) = (FooterReader::new(into), Utc::now().timestamp_millis().unsigned_abs());
        let files = outputs.iter().flat_map(|(files, _)| files).map(|(path, values)| {
            let partition = values.iter().map(Option::as_ref).collect();
            Ok(NewFile {
                deleted: None,
                path: path.clone(),
                footer: Cow::Owned(footers.read(path)?),
                modified_ms,
                partition,
            })
        });
        let table = NewTable {
            folder: into,
            source: &definition,
            schema: &target.schema,
            partition_fields: target.partition_fields(),
            files: files.collect::<Result<_>>()?,
            target: &target,
        };
        delta::write_copy(&table, copy.id)?;
        let written = Table::open_as(into.clone(), TableFormat::Delta)?;
        into.sync_folders_of(written.listing.files.keys());

        let names: Vec<_> = target.schema.iter().map(|field| field.name.clone()).collect();
        let expected =
            outputs.iter().map(|(_, checksum)| *checksum).fold(Checksum::default(), Checksum::plus);
        if Rows::described_by(written)?.checksum(&names, monitor)? != expected {
            return Err(Error::Mismatch(format!(
                "the copy of {} holds other values",
                self.folder.location()
            )));
        }
        Ok(())
    }

    fn new_definition(&self, source: &Snapshot, copy: &NewCopy) -> Result<(Snapshot, Target)> {
        let location = self.folder.location();
        let mut definition = Snapshot::new(source.format, source.schema.clone(), Matching::ByName);
        for field in &mut definition.schema {
            let Some(column) = self.column(&field.name) else { continue };
            field.comment = column.comment.clone().or(field.comment.take());
            let declared = types::parse(&field.name, &column.data_type);
            field.limited_type = declared
                .filter(|other| other.type_text() == field.type_text())
                .and_then(|other| other.limited_type);
        }
        let partition_fields = find_all(&source.schema, copy.partitioned_by, location)?;
        definition.partition_columns = partition_fields.into_iter().map(|field| field.name).collect();
        definition.variants.clone_from(&source.variants);
        definition.comment = copy.comment.map(str::to_owned).or(source.comment.clone());
        definition.properties = source.properties.clone().into_iter().chain(copy.own_properties()).collect();
        let target = Target::of(&definition, TableFormat::Delta, false, Tz::UTC, None)?;
        if let Some(loss) = target.findings.iter().find(|finding| finding.kind == FindingKind::Loss) {
            let what = format!("{location} cannot be copied. {}", loss.message);
            return Err(Error::unsupported(what, "Partition the source by other columns first."));
        }
        Ok((definition, target))
    }
}

/// One value for each partition column.
type Partition = Vec<Option<Value>>;

/// The files that one source file becomes.
struct Output<'a> {
    source: &'a Folder,
    part: Part<'a>,
    index: usize,
    into: &'a Folder,
    target: &'a Target,
    files: Vec<(RelPath, Partition)>,
}

impl Output<'_> {
    fn write(&mut self, batches: Batches) -> Result<()> {
        let constants = self.part.constants();
        let constant =
            |name: &String| constants.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone());
        let mut batches =
            batches.filter(|batch| !matches!(batch, Ok(batch) if batch.num_rows() == 0)).peekable();
        let partition: Option<Partition> = self.target.partition_columns.iter().map(constant).collect();
        if let Some(partition) = partition.filter(|_| batches.peek().is_some()) {
            return self.write_file(partition, &mut batches);
        }
        let (mut held, mut bytes) = (Vec::new(), 0);
        while let Some(batch) = batches.next().transpose()? {
            bytes += batch.get_array_memory_size();
            held.push(batch);
            if bytes > SORTED_BYTES || batches.peek().is_none() {
                self.write_sorted(&held)?;
                (held, bytes) = (Vec::new(), 0);
            }
        }
        Ok(())
    }

    /// For a file from before its table was partitioned as it is now.
    fn write_sorted(&mut self, batches: &[RecordBatch]) -> Result<()> {
        let fields = self.target.partition_fields();
        let batches: Vec<_> = batches.iter().collect();
        for (texts, rows) in by_partition(&batches, &fields).map_err(Error::internal)? {
            let value = |(text, field): (Option<String>, &&Field)| {
                let parse = |text: String| {
                    Value::parse(&text, field.data_type, Tz::UTC)
                        .ok_or_else(|| self.no_partition_value(field))
                };
                text.map(parse).transpose()
            };
            let partition = texts.into_iter().zip(&fields).map(value).collect::<Result<_>>()?;
            self.write_file(
                partition,
                &mut [interleave_record_batch(&batches, &rows).map_err(Error::internal)].into_iter(),
            )?;
        }
        Ok(())
    }

    fn write_file(&mut self, partition: Partition, batches: Batches) -> Result<()> {
        let mut folder = String::new();
        for (field, value) in self.target.partition_fields().into_iter().zip(&partition) {
            let spell = |value: &Value| {
                let is_exact = |text: &String| {
                    !text.is_empty()
                        && text != hive::NULL
                        && Value::parse(text, field.data_type, Tz::UTC).as_ref() == Some(value)
                };
                value
                    .spell(field.data_type, Tz::UTC)
                    .filter(is_exact)
                    .ok_or_else(|| self.no_partition_value(field))
            };
            let level = hive::folder_name(&field.name, value.as_ref().map(spell).transpose()?.as_deref());
            // Readers take the value from the log.
            if level.len() <= hive::MAX_FOLDER_NAME_BYTES {
                folder += &format!("{level}/");
            }
        }
        let path = RelPath::new(format!("{folder}part-{:05}-{:03}.parquet", self.index, self.files.len()))?;
        let Target { schema, partition_columns, .. } = self.target;
        let stored: Vec<_> =
            schema.iter().enumerate().filter(|(_, field)| !partition_columns.contains(&field.name)).collect();
        let is_zstd = matches!(self.part, Part::Parquet(file) if file.footer.is_zstd);
        draft_rows(self.into, &path, &stored, Style::zstd_if(is_zstd), batches)?.store()?;
        self.files.push((path, partition));
        Ok(())
    }

    fn no_partition_value(&self, field: &Field) -> Error {
        let cause = match field.data_type {
            Type::String => "Delta would read one of its partition values, such as an empty one, as null",
            _ => "one of its partition values has no exact spelling as text",
        };
        Error::Inexact {
            column: field.name.clone(),
            path: self.source.resolve(self.part.path()),
            cause: cause.into(),
        }
    }
}

/// Each row's batch and position, by the texts of its partition values.
type RowsByPartition = BTreeMap<Vec<Option<String>>, Vec<(usize, usize)>>;

fn by_partition(batches: &[&RecordBatch], fields: &[&Field]) -> Result<RowsByPartition, ArrowError> {
    let mut partitions = RowsByPartition::new();
    for (index, batch) in batches.iter().enumerate() {
        let columns = fields.iter().filter_map(|field| batch.column_by_name(&field.name));
        let columns =
            columns.map(|column| Ok((column, ArrayFormatter::try_new(column, &FormatOptions::new())?)));
        let columns = columns.collect::<Result<Vec<_>, ArrowError>>()?;
        for row in 0..batch.num_rows() {
            let texts = columns.iter().map(|(column, texts)| {
                column.is_valid(row).then(|| texts.value(row).try_to_string()).transpose()
            });
            partitions.entry(texts.collect::<Result<_, _>>()?).or_default().push((index, row));
        }
    }
    Ok(partitions)
}
