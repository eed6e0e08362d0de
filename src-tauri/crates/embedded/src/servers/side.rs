//! A catalog's entries joined to their files.

use std::sync::Arc;

use lakeshift_core::inventory::{Grant, HiveObject, ObjectKind};
use lakeshift_core::storage::{canonical, file_location, file_path};
use lakeshift_core::upgrade::{Entry, Securable, StrayPartitions};
use lakeshift_core::{CatalogKind, ErrorCode, FullName, Problem, TableFormat, TableSummary};
use lakeshift_formats::{Declared, FileKind, Folder, Partition};

use super::describe::POINTER;
use super::reading::{refuse_other_reading, registered};
use super::{Catalog, Recorded, TableEntry, absent, short_name};
use crate::catalog::{declared, refuse_if_converting};
use crate::{Embedded, guarded};

#[derive(Clone)]
pub struct Side {
    pub catalog: Arc<dyn Catalog>,
    pub(crate) engine: Embedded,
}

impl Side {
    pub fn recorded(&self, name: &FullName) -> Result<Recorded, Problem> {
        Recorded::read(&*self.catalog, name)?.ok_or_else(|| absent(&*self.catalog, name))
    }

    /// A schema's tables as the browser shows them. No folder is opened.
    pub fn summaries(&self, schema: &FullName) -> Result<Vec<TableSummary>, Problem> {
        let summary = |table: Result<TableEntry, (String, Problem)>| {
            let name = schema.sibling(table.as_ref().map_or_else(|(name, _)| name, |table| &table.name));
            let table = table.map_err(|(_, problem)| problem);
            let format = table.clone().and_then(|table| convertible(&name, &table));
            let others = |own: &TableFormat| {
                TableFormat::ALL
                    .into_iter()
                    .filter(|other| other != own && self.catalog.kind().holds(*other))
                    .collect()
            };
            TableSummary {
                fqn: name.to_string(),
                name: short_name(&name),
                format: format.clone().ok(),
                partitioned_by: table.map(|table| table.partitioned_by()).unwrap_or_default(),
                targets: format.as_ref().map(others).unwrap_or_default(),
                problem: format.err(),
                ..TableSummary::default()
            }
        };
        let mut tables: Vec<_> = self.catalog.tables(schema)?.into_iter().map(summary).collect();
        tables.sort_by(|a, b| a.fqn.cmp(&b.fqn));
        Ok(tables)
    }

    /// The folder of a table in one of the four formats, and an Iceberg table's pointer.
    pub fn locate(&self, name: &FullName) -> Result<(String, Option<String>), Problem> {
        let table = self.catalog.table(name)?.ok_or_else(|| absent(&*self.catalog, name))?;
        convertible(name, &table)?;
        Ok((self.folder(name, table.location())?.location().into(), table.parameter(POINTER).map(Into::into)))
    }

    pub(crate) fn look(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        if kind == Securable::Function {
            let found = self
                .catalog
                .functions(&name.its_schema())?
                .into_iter()
                .find(|function| function.source.name == name.name);
            return Ok(found.map(|object| Entry { object, ..Entry::default() }));
        }
        let Some(table) = self.catalog.table(name)? else { return Ok(None) };
        let mut entry = table.described(&name.schema);
        entry.object.error.take().map_or(Ok(()), Err)?;
        self.adopt_definition(name, &mut entry)?;
        Ok(Some(entry))
    }

    /// With its owner's. Glue's owner is only a label, which gives no rights.
    pub(crate) fn grants(&self, name: &FullName, owner: Option<&str>) -> Result<Vec<Grant>, Problem> {
        let owner = owner.filter(|owner| !owner.is_empty() && self.catalog.kind() == CatalogKind::Hive);
        Ok(self
            .catalog
            .grants(name)?
            .into_iter()
            .chain(owner.map(|owner| Grant::new(owner, "OWN")))
            .collect())
    }

    pub(crate) fn owner(&self, name: &FullName) -> Result<Option<String>, Problem> {
        Ok(match name.name.is_empty() {
            true => self.catalog.schema(name)?.and_then(|schema| schema.owner),
            false => self.catalog.table(name)?.and_then(|table| table.owner),
        })
    }

    /// A Delta or Iceberg table's own definition outranks its entry's, and Hudi's meta columns are not the user's.
    pub(crate) fn adopt_definition(&self, name: &FullName, entry: &mut Entry) -> Result<(), Problem> {
        match entry.object.format.as_deref() {
            Some("DELTA" | "ICEBERG") if entry.object.location.as_deref().and_then(folder_path).is_some() => {
                let files = self.files(name, entry, None)?;
                if let Some(definition) = guarded(&name.to_string(), || Ok(files.definition()?))? {
                    entry.set_columns(definition.columns);
                    entry.object.partitioned_by = definition.partitioned_by;
                    entry.object.comment = entry.object.comment.take().or(definition.comment);
                }
            }
            _ => drop_meta_columns(&mut entry.object),
        }
        Ok(())
    }

    /// As the catalog's readers find them.
    pub(crate) fn declared(&self, name: &FullName, recorded: &Recorded) -> Result<Declared, Problem> {
        refuse_other_reading(name, recorded)?;
        let partitions = registered(recorded).0;
        self.files(name, &recorded.table.described(&name.schema), partitions)
    }

    /// Without partitions, they are found by listing.
    pub(crate) fn files(
        &self,
        name: &FullName,
        entry: &Entry,
        partitions: Option<Vec<Partition>>,
    ) -> Result<Declared, Problem> {
        let folder = self.folder(
            name,
            entry.object.location.as_deref().filter(|_| entry.object.kind == ObjectKind::Table),
        )?;
        let iceberg_metadata = entry.object.properties.get(POINTER).cloned();
        Ok(Declared { partitions, iceberg_metadata, ..declared(folder, &entry.object, entry.columns()) })
    }

    /// For reading its rows, which an unfinished conversion leaves in doubt.
    pub(crate) fn readable(&self, name: &FullName) -> Result<Declared, Problem> {
        self.declared(name, &self.recorded(name)?)
            .and_then(|files| refuse_if_converting(&files.folder).map(|()| files))
    }

    pub(crate) fn stray_partitions(&self, name: &FullName) -> Result<StrayPartitions, Problem> {
        let recorded = self.recorded(name)?;
        let (Some(partitions), mut elsewhere) = registered(&recorded) else {
            return Ok(StrayPartitions::default());
        };
        let keys = recorded.table.partitioned_by();
        let misnamed = partitions.iter().filter(|partition| !partition.is_named_after(&keys));
        elsewhere.extend(misnamed.map(|partition| partition.folder.clone()));
        let files = self.files(name, &recorded.table.described(&name.schema), Some(partitions))?;
        Ok(StrayPartitions { elsewhere, unregistered: files.unregistered_folders()? })
    }

    pub(crate) fn folder(&self, name: &FullName, location: Option<&str>) -> Result<Folder, Problem> {
        let refuse = |what: String, next_step| {
            Problem::new(ErrorCode::Unsupported, format!("{} {what}", short_name(name)), next_step)
        };
        let location =
            location.ok_or_else(|| refuse("has no files".into(), "Choose a table that has a location."))?;
        let path = folder_path(location);
        self.engine.folder(&path.ok_or_else(|| {
            refuse(
                format!("lies at {location}"),
                "Lakeshift reads local folders, S3, Azure and Google Cloud Storage.",
            )
        })?)
    }
}

pub(super) fn drop_meta_columns(table: &mut HiveObject) {
    if let (Some("HUDI"), Some(columns)) = (table.format.as_deref(), &mut table.columns) {
        columns.retain(|column| !column.name.starts_with("_hoodie_"));
    }
}

pub fn convertible(name: &FullName, table: &TableEntry) -> Result<TableFormat, Problem> {
    let refuse = |what: String, next_step| {
        Problem::new(ErrorCode::Unsupported, format!("{} {what}", short_name(name)), next_step)
    };
    match table.table_format() {
        _ if table.is_view() => Err(refuse("is a view".into(), "Convert the tables that it reads.")),
        Some(format) => Ok(format),
        None => Err(refuse(
            format!("is stored as {}", table.format_name()),
            "Only Delta, Iceberg, Hudi and Parquet tables can be converted.",
        )),
    }
}

/// The format's name, if its rows cannot be read here.
pub fn unreadable_format(table: &HiveObject) -> Option<String> {
    let FileKind::Other(name) = crate::catalog::file_kind(table) else { return None };
    let known =
        [("OrcSerde", "ORC"), ("AvroSerDe", "Avro")].into_iter().find(|(class, _)| name.starts_with(class));
    Some(known.map_or(name, |(_, short)| short.into()))
}

/// The path or URL that the engine opens for a location, if it opens such a one. Hadoop does not escape a path.
pub fn folder_path(location: &str) -> Option<String> {
    match file_path(&canonical(location)) {
        _ if location.starts_with('/') => Some(location.into()),
        Some(path) => Some(path.into()),
        None => crate::StoreUrl::parse(location).is_ok().then(|| location.into()),
    }
}

/// The other way, as Hadoop spells it.
pub fn location_of(folder: &Folder) -> String {
    let path = folder.location();
    if folder.is_remote() { path.into() } else { file_location(path) }
}
