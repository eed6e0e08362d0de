//! A declared table's rows, file by file, whatever the files' kind.

use arrow::array::RecordBatch;
use chrono_tz::Tz;
use lakeshift_core::text::is_same_name;
use lakeshift_core::{Monitor, TableFormat};

use super::files::placed;
use super::{Declared, FileKind};
use crate::file::{Checksum, bind, read_rows};
use crate::schema::Field;
use crate::snapshot::{Constants, DataFile};
use crate::text::{self, Dialect, TextFile};
use crate::work::{Meter, in_parallel};
use crate::{Error, ReadOptions, RelPath, Result, Snapshot, Table};

pub struct Rows {
    pub table: Table,
    /// For text it has the columns, and no files.
    pub snapshot: Snapshot,
    text: Option<(Dialect, Vec<TextFile>)>,
}

/// One file.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Parquet(&'a DataFile),
    Text(&'a Dialect, &'a TextFile),
}

pub type Batches<'a> = &'a mut dyn Iterator<Item = Result<RecordBatch>>;

impl Rows {
    pub fn of(declared: &Declared) -> Result<Self> {
        let (table, location) = (declared.open()?, declared.folder.location());
        let dialect = match &declared.kind {
            FileKind::Other(name) => {
                let what = format!("{location} holds {name} files, which Lakeshift cannot read");
                return Err(Error::unsupported(
                    what,
                    "Write the table as Parquet with its own engine first.",
                ));
            }
            FileKind::Table(_) if table.format != TableFormat::Parquet => return Self::described_by(table),
            FileKind::Table(_) => {
                declared.refuse_options()?;
                if declared.columns.is_empty() {
                    return Self::described_by(table);
                }
                None
            }
            kind => Some(Dialect::of(kind, &declared.options, location)?),
        };
        if let Some(dialect) = dialect {
            let (snapshot, listed) = declared.files_in(&table, Tz::UTC)?;
            let file = |(path, constants): (RelPath, _)| {
                let size = table.listing.files.get(&path).map_or(0, |entry| entry.size);
                Ok(TextFile { constants: placed(&table, &path, constants)?, path, size })
            };
            let files = listed.into_iter().map(file).collect::<Result<_>>()?;
            return Ok(Self { table, snapshot, text: Some((dialect, files)) });
        }
        let snapshot = declared.parquet_snapshot(&table, Tz::UTC)?;
        table.check(&snapshot)?;
        Ok(Self { table, snapshot, text: None })
    }

    pub fn described_by(table: Table) -> Result<Self> {
        Ok(Self { snapshot: table.snapshot(&ReadOptions::default())?, table, text: None })
    }

    pub fn parts(&self) -> Vec<Part<'_>> {
        match &self.text {
            Some((dialect, files)) => files.iter().map(|file| Part::Text(dialect, file)).collect(),
            None => self.snapshot.files.iter().map(Part::Parquet).collect(),
        }
    }

    /// It counts rows, or bytes of text.
    pub fn meter<'a>(&self, monitor: &'a dyn Monitor) -> Meter<'a> {
        let bytes = self.text.as_ref().map(|(_, files)| files.iter().map(|file| file.size).sum());
        Meter::new(monitor, bytes.unwrap_or_else(|| self.snapshot.rows()))
    }

    /// `fields` are some of the table's, perhaps with types that hold the same values.
    pub fn read<T>(
        &self,
        part: Part,
        fields: &[Field],
        meter: &Meter,
        consume: impl FnOnce(Batches) -> Result<T>,
    ) -> Result<T> {
        let (folder, schema) = (&self.table.folder, &self.snapshot.schema);
        match part {
            Part::Text(dialect, file) => {
                consume(&mut text::read(folder, file, dialect, schema, fields, meter)?)
            }
            Part::Parquet(file) => {
                let position = |field: &Field| schema.iter().position(|own| own.name == field.name);
                let all = bind(schema, &file.footer.layout.fields, self.snapshot.matching);
                let bindings: Vec<_> = fields.iter().map(|field| all[position(field)?].clone()).collect();
                consume(&mut read_rows(folder, file, fields, &bindings)?.map(|batch| {
                    let batch = batch?;
                    meter.advance(batch.num_rows() as u64).map(|()| batch)
                }))
            }
        }
    }

    pub fn checksum(&self, columns: &[String], monitor: &dyn Monitor) -> Result<Checksum> {
        let mut total = Checksum::default();
        if columns.is_empty() && self.text.is_none() {
            total.rows = self.snapshot.rows();
            return Ok(total);
        }
        let fields = find_all(&self.snapshot.schema, columns, self.table.folder.location())?;
        let meter = self.meter(monitor);
        let sums = in_parallel(&self.parts(), |part| {
            self.read(*part, &fields, &meter, |batches| {
                let mut sum = Checksum::default();
                for batch in batches {
                    sum.add(&batch?)?;
                }
                Ok(sum)
            })
        })?;
        Ok(sums.into_iter().fold(total, Checksum::plus))
    }
}

impl<'a> Part<'a> {
    pub fn path(self) -> &'a RelPath {
        match self {
            Self::Parquet(file) => &file.path,
            Self::Text(_, file) => &file.path,
        }
    }

    pub fn constants(self) -> &'a Constants {
        match self {
            Self::Parquet(file) => &file.constants,
            Self::Text(_, file) => &file.constants,
        }
    }
}

pub fn find_all(schema: &[Field], names: &[String], location: &str) -> Result<Vec<Field>> {
    let find = |name: &String| {
        let field = schema.iter().find(|field| is_same_name(&field.name, name)).cloned();
        field.ok_or_else(|| Error::InvalidOption(format!("{location} has no column `{name}`")))
    };
    names.iter().map(find).collect()
}
