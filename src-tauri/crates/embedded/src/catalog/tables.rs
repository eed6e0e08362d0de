//! An entry's files, as `formats` reads them.

use lakeshift_core::inventory::HiveObject;
use lakeshift_core::upgrade::Securable;
use lakeshift_core::{ErrorCode, Problem, TableFormat};
use lakeshift_formats::{Declared, Definition, FileKind, Folder, metadata_folder};

use super::LocalCatalog;
use super::entries::Stored;
use crate::record::Record;
use crate::{guarded, lock};

/// Hive hands a table's properties to its SerDe, beside the SerDe's own options.
const SERDE_PROPERTIES: [&str; 9] = [
    "skip.header.line.count",
    "skip.footer.line.count",
    "serialization.null.format",
    "serialization.encoding",
    "field.delim",
    "separatorChar",
    "quoteChar",
    "escapeChar",
    "parquet.column.index.access",
];

impl LocalCatalog {
    pub(super) fn read_files<T>(
        &self,
        table: &Stored,
        read: impl FnOnce(&Declared) -> lakeshift_formats::Result<T>,
    ) -> Result<T, Problem> {
        let Stored { name, object, .. } = table;
        if let Some(source) = self.source.as_ref().filter(|_| name.is_hive()) {
            return guarded(&name.to_string(), || Ok(read(&source.readable(name)?)?));
        }
        let Some(location) = object.location.as_deref().filter(|_| table.kind == Securable::Table) else {
            let message = format!("{name} has no files, and the local catalog runs no queries");
            return Err(Problem::new(ErrorCode::Unsupported, message, "Choose a table that has a location."));
        };
        let folder = Folder::open(self.path_of(location)?)?;
        refuse_if_converting(&folder)?;
        let declared = declared(folder, object, table.columns());
        guarded(&name.to_string(), || Ok(read(&declared)?))
    }

    /// A Delta or Iceberg table's own definition outranks its entry's. One whose folder is gone keeps the entry's.
    pub(super) fn as_it_is(&self, mut table: Stored) -> Result<Stored, Problem> {
        let has_metadata = |location: &String| {
            let holds =
                |format| self.path_of(location).is_ok_and(|path| path.join(metadata_folder(format)).is_dir());
            holds(TableFormat::Delta) || holds(TableFormat::Iceberg)
        };
        if matches!(file_kind(&table.object), FileKind::Table(_))
            && table.object.location.as_ref().is_some_and(has_metadata)
            && let Some(definition) = self.read_files(&table, Declared::definition)?
        {
            table.adopt(definition);
        } else if table.object.columns.is_none()
            && file_kind(&table.object) == FileKind::Table(TableFormat::Parquet)
        {
            // Files that cannot tell them are reported by whatever reads their rows.
            table.set_columns(self.read_files(&table, Declared::inferred_columns).unwrap_or_default());
        }
        Ok(table)
    }
}

impl Stored {
    pub fn adopt(&mut self, Definition { format, columns, partitioned_by, comment }: Definition) {
        self.set_columns(columns);
        let object = &mut self.object;
        (object.format, object.partitioned_by) = (Some(format.to_string().to_uppercase()), partitioned_by);
        (object.serde, object.bucketing, object.comment) = (None, None, object.comment.take().or(comment));
    }
}

pub fn refuse_if_converting(folder: &Folder) -> Result<(), Problem> {
    lock::refuse_if_held(folder)?;
    Record::refuse_if_unfinished(folder)
}

pub fn declared(
    folder: Folder,
    table: &HiveObject,
    columns: Vec<lakeshift_core::upgrade::Column>,
) -> Declared {
    let mut options = table.options.clone();
    if table.serde.is_some() {
        let is_option = |(key, _): &(String, String)| SERDE_PROPERTIES.contains(&key.as_str());
        options.extend(table.properties.clone().into_iter().filter(is_option));
    }
    Declared {
        partitioned_by: table.partitioned_by.clone(),
        options,
        ..Declared::of(folder, file_kind(table), columns)
    }
}

pub fn file_kind(table: &HiveObject) -> FileKind {
    let class = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
    match (table.format.as_deref().unwrap_or("unknown"), &table.serde) {
        ("DELTA", _) => FileKind::Table(TableFormat::Delta),
        ("ICEBERG", _) => FileKind::Table(TableFormat::Iceberg),
        ("HUDI", _) => FileKind::Table(TableFormat::Hudi),
        ("PARQUET", _) => FileKind::Table(TableFormat::Parquet),
        ("CSV", _) => FileKind::Csv,
        ("JSON", _) => FileKind::Json,
        ("TEXT", _) => FileKind::Text,
        ("HIVE", Some(serde)) => {
            match (class(&serde.library).as_str(), class(&serde.input_format).as_str()) {
                ("ParquetHiveSerDe", "MapredParquetInputFormat") => FileKind::Table(TableFormat::Parquet),
                ("OpenCSVSerde", "TextInputFormat") => FileKind::OpenCsv,
                ("LazySimpleSerDe", "TextInputFormat") => FileKind::HiveText,
                (library, input) => FileKind::Other(format!("{library} ({input})")),
            }
        }
        (other, _) => FileKind::Other(other.into()),
    }
}
