//! A table as a catalog declares it. Delta and Iceberg tables hold their own definition, which wins.

mod copy;
mod entry;
mod files;
mod rows;
mod state;
mod types;

pub use copy::{NewCopy, is_copy, is_untouched};
pub use entry::{hive_type, spark_field};
pub use files::Partition;
use lakeshift_core::inventory::Properties;
use lakeshift_core::text::is_same_name;
use lakeshift_core::upgrade::{Column, Sum};
use lakeshift_core::{Monitor, TableFormat};
use rows::Rows;

use crate::schema::Field;
use crate::table::{Heading, delta, iceberg};
use crate::{Error, Folder, Result, Table};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileKind {
    Table(TableFormat),
    /// As Spark reads it, and so are the next two.
    Csv,
    Json,
    Text,
    /// Hive's `OpenCSVSerde`.
    OpenCsv,
    /// Hive's `LazySimpleSerDe`.
    HiveText,
    /// By its name, such as `ORC`. Its rows cannot be read.
    Other(String),
}

#[derive(Clone)]
pub struct Declared {
    pub folder: Folder,
    pub kind: FileKind,
    /// With the partition columns. If there are none, Parquet files tell their own.
    pub columns: Vec<Column>,
    pub partitioned_by: Vec<String>,
    pub options: Properties,
    /// If present, only the files directly in these folders are the table's. Otherwise the folders' names tell.
    pub partitions: Option<Vec<Partition>>,
    /// The catalog's pointer to an Iceberg table's current metadata file.
    pub iceberg_metadata: Option<String>,
}

/// What a Delta or Iceberg table says of itself.
pub struct Definition {
    pub format: TableFormat,
    pub columns: Vec<Column>,
    pub partitioned_by: Vec<String>,
    pub comment: Option<String>,
}

impl Declared {
    /// Without partition columns or options.
    pub fn of(folder: Folder, kind: FileKind, columns: Vec<Column>) -> Self {
        let (partitioned_by, options, partitions, iceberg_metadata) = Default::default();
        Self { folder, kind, columns, partitioned_by, options, partitions, iceberg_metadata }
    }

    /// The size of its live files. No data file is opened.
    pub fn bytes(&self) -> Result<u64> {
        let table = self.open()?;
        if table.format != TableFormat::Parquet {
            return Ok(table.summary()?.bytes);
        }
        let (listed, folders) = (crate::table::plain::listed_paths(&table)?.0, self.registered_folders());
        let own = listed.iter().filter(|path| {
            folders.as_ref().is_none_or(|all| all.contains(path.folder_prefix().trim_end_matches('/')))
        });
        Ok(own.filter_map(|path| table.listing.files.get(path)).map(|entry| entry.size).sum())
    }

    /// The folders with files that are in none of its partitions.
    pub fn unregistered_folders(&self) -> Result<Vec<String>> {
        let (listed, known) =
            (crate::table::plain::listed_paths(&self.open()?)?.0, self.registered_folders());
        let folders = std::collections::BTreeSet::from_iter(
            listed.iter().map(|path| path.folder_prefix().trim_end_matches('/')),
        );
        let is_stray =
            |folder: &&str| !folder.is_empty() && known.as_ref().is_some_and(|known| !known.contains(folder));
        Ok(folders.into_iter().filter(is_stray).map(Into::into).collect())
    }

    fn registered_folders(&self) -> Option<std::collections::HashSet<&str>> {
        self.partitions.as_ref().map(|all| all.iter().map(|partition| partition.folder.as_str()).collect())
    }

    /// No data file is opened. A declared type keeps its spelling while it means the table's.
    pub fn definition(&self) -> Result<Option<Definition>> {
        let Some(Heading { snapshot, .. }) = heading(&self.open()?)? else { return Ok(None) };
        let column = |field: &Field| {
            let data_type = types::spell(field, "", &snapshot.variants);
            let declared = self.column(&field.name);
            let means_the_same = |sql: &&String| {
                types::parse("", sql)
                    .is_some_and(|other| types::spell(&other, "", &[]).eq_ignore_ascii_case(&data_type))
            };
            Column {
                name: field.name.clone(),
                data_type: declared
                    .map(|column| &column.data_type)
                    .filter(means_the_same)
                    .unwrap_or(&data_type)
                    .clone(),
                comment: declared.and_then(|column| column.comment.clone()).or(field.comment.clone()),
            }
        };
        Ok(Some(Definition {
            format: snapshot.format,
            columns: snapshot.schema.iter().map(column).collect(),
            partitioned_by: snapshot.partition_columns,
            comment: snapshot.comment,
        }))
    }

    /// As its Parquet files and their folders tell them.
    pub fn inferred_columns(&self) -> Result<Vec<Column>> {
        let Rows { snapshot, .. } = Rows::described_by(Table { declared: None, ..self.open()? })?;
        let column = |field: &Field| Column {
            name: field.name.clone(),
            data_type: types::spell(field, "", &snapshot.variants),
            comment: None,
        };
        Ok(snapshot.schema.iter().map(column).collect())
    }

    /// The exact count, and a checksum of the named columns that is the same in every format.
    pub fn sum(&self, columns: &[String], monitor: &dyn Monitor) -> Result<Sum> {
        let checksum = Rows::of(self)?.checksum(columns, monitor)?;
        Ok(Sum {
            rows: checksum.rows,
            checksum: if columns.is_empty() { String::new() } else { checksum.digest() },
        })
    }

    fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| is_same_name(&column.name, name))
    }

    /// A folder of other files opens as a Parquet table, for its listing.
    fn open(&self) -> Result<Table> {
        // A catalog may declare one partition of a plain table as a table.
        let open = if crate::is_inside_table(self.folder.root()) { Table::open } else { Table::open_part };
        let table = open(self.folder.clone())?.declared_as(self.clone());
        let reason = match (&self.kind, table.format) {
            (
                FileKind::Table(TableFormat::Delta | TableFormat::Iceberg | TableFormat::Hudi),
                TableFormat::Parquet,
            ) => "has lost the table metadata that its catalog expects",
            (FileKind::Table(_) | FileKind::Other(_), _) | (_, TableFormat::Parquet) => return Ok(table),
            _ => "holds table metadata, and its catalog says that it holds text files",
        };
        Err(Error::NotATable { path: self.folder.root().into(), reason })
    }
}

fn heading(table: &Table) -> Result<Option<Heading>> {
    match table.format {
        TableFormat::Delta => delta::heading(table).map(Some),
        TableFormat::Iceberg => iceberg::heading(table).map(Some),
        TableFormat::Hudi | TableFormat::Parquet => Ok(None),
    }
}
