//! Which files a catalog's entry stands for, and the partition values of each.

use std::collections::{BTreeSet, HashMap};

use chrono_tz::Tz;
use lakeshift_core::text::{count, is_same_name, some_of};
use lakeshift_core::{Finding, TableFormat};

use super::rows::find_all;
use super::{Declared, types};
use crate::file::{FooterReader, Matching};
use crate::schema::{Field, Type};
use crate::snapshot::{Constants, DataFile};
use crate::table::plain;
use crate::value::{Value, lacks_zone};
use crate::{Error, RelPath, Result, Snapshot, Table, hive};

/// Options that do not change which rows Parquet files hold.
const HARMLESS_OPTIONS: [&str; 5] =
    ["path", "compression", "parquet.compression", "mergeschema", "serialization.format"];

/// A file, with its partition values if its place gives them.
type Listed = (RelPath, Option<Constants>);

/// A partition that a catalog lists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Partition {
    /// Within the table's folder, without a final slash. Empty for that folder itself.
    pub folder: String,
    pub values: Vec<Option<String>>,
}

impl Partition {
    /// Whether its folder's name gives its values, as it must for a reader that lists folders.
    pub fn is_named_after(&self, keys: &[String]) -> bool {
        let fields = Vec::from_iter(keys.iter().map(|key| Field::new(key, Type::String)));
        RelPath::new(format!("{}/file", self.folder))
            .ok()
            .and_then(|path| values_in_names(&path, &fields))
            .as_ref()
            == Some(&self.values)
    }
}

impl Declared {
    /// Its columns without any file, and the files with their partition values.
    pub(crate) fn files_in(&self, table: &Table, zone: Tz) -> Result<(Snapshot, Vec<Listed>)> {
        let location = self.folder.location();
        let mut snapshot = Snapshot::new(TableFormat::Parquet, self.fields()?, Matching::ByName);
        let fields = find_all(&snapshot.schema, &self.partitioned_by, location)?;
        snapshot.partition_columns = fields.iter().map(|field| field.name.clone()).collect();
        let ((paths, uncommitted), mut unlisted) = (plain::listed_paths(table)?, Vec::new());
        let registered = self
            .partitions
            .as_ref()
            .map(|all| HashMap::<_, _>::from_iter(all.iter().map(|one| (one.folder.as_str(), &one.values))));
        if registered
            .as_ref()
            .zip(self.partitions.as_ref())
            .is_some_and(|(folders, all)| folders.len() < all.len())
        {
            let what = format!(
                "Several partitions of {location} share one folder, so its rows count more than once"
            );
            return Err(Error::unsupported(what, "Give each partition a folder of its own."));
        }

        let mut files = Vec::new();
        for path in paths {
            let values = match &registered {
                Some(folders) => match folders.get(path.folder_prefix().trim_end_matches('/')) {
                    Some(values) => Some(Vec::clone(values)),
                    // Engines disagree on the files in a partition's subfolders.
                    None if path
                        .as_str()
                        .match_indices('/')
                        .any(|(end, _)| folders.contains_key(&path.as_str()[..end])) =>
                    {
                        None
                    }
                    None => {
                        unlisted.push(path);
                        continue;
                    }
                },
                None => values_in_names(&path, &fields),
            };
            let texts =
                values.iter().flatten().zip(&fields).filter(|(_, field)| field.data_type == Type::Timestamp);
            snapshot.assumed_zone |= texts.filter_map(|(text, _)| text.as_deref()).any(lacks_zone);
            let constants =
                values.map(|values| constants(table, &path, values, &fields, zone)).transpose()?;
            files.push((path, constants));
        }
        let left_out = |paths: &[RelPath], why: &str| {
            let names = Vec::from_iter(paths.iter().map(RelPath::as_str));
            (!names.is_empty()).then(|| {
                format!("Left out: {} {why} ({}).", count(names.len() as u64, "file"), some_of(&names))
            })
        };
        snapshot.findings.extend(left_out(&uncommitted, "that no write committed").map(Finding::warning));
        // A cleanup of the result would delete them.
        snapshot
            .findings
            .extend(left_out(&unlisted, "in none of the catalog's partitions").map(Finding::loss));
        Ok((snapshot, files))
    }

    /// A folder of Parquet files as the catalog's readers see it.
    pub(crate) fn parquet_snapshot(&self, table: &Table, zone: Tz) -> Result<Snapshot> {
        self.refuse_options()?;
        let ((mut snapshot, mut listed), footers) =
            (self.files_in(table, zone)?, FooterReader::new(&table.folder));
        table.narrow(&mut listed);
        let files = table.folder.read_each(&listed, |(path, constants)| {
            let footer = footers.read(path)?;
            // Spark leaves a file without rows at the root when its first write is empty.
            (footer.rows > 0)
                .then(|| Ok(DataFile::new(path.clone(), footer, placed(table, path, constants.clone())?)))
                .transpose()
        })?;
        snapshot.files = files.into_iter().flatten().collect();
        let stored = BTreeSet::from_iter(
            snapshot.files.iter().flat_map(|file| &file.footer.layout.fields).map(|field| &field.name),
        );
        let undeclared = Vec::from_iter(stored.into_iter().filter(|name| self.column(name).is_none()));
        let loss = (!undeclared.is_empty()).then(|| {
            format!("Its files have columns that its entry lacks ({}). The result lacks them too, and a rewritten file loses them.", some_of(&undeclared))
        });
        snapshot.findings.extend(loss.map(Finding::loss));
        Ok(snapshot)
    }

    pub(super) fn refuse_options(&self) -> Result<()> {
        let unknown =
            self.options.keys().find(|key| !HARMLESS_OPTIONS.contains(&key.to_lowercase().as_str()));
        unknown.map_or(Ok(()), |key| Err(crate::text::unknown_option(self.folder.location(), key)))
    }

    fn fields(&self) -> Result<Vec<Field>> {
        if self.columns.is_empty() {
            let what = format!("The catalog does not know the columns of {}", self.folder.location());
            return Err(Error::unsupported(what, "Add them to the table's entry."));
        }
        let fields = self.columns.iter().map(|column| {
            let field = types::parse(&column.name, &column.data_type).ok_or_else(|| Error::NoSuchType {
                column: column.name.clone(),
                data_type: column.data_type.clone(),
                target: "a table written by Lakeshift",
            })?;
            Ok(Field { comment: column.comment.clone(), ..field })
        });
        fields.collect()
    }
}

/// Refuses a file whose folders gave it no partition values.
pub fn placed(table: &Table, path: &RelPath, constants: Option<Constants>) -> Result<Constants> {
    constants.ok_or_else(|| {
        let what = format!(
            "{} does not lie where the table's partition columns put files",
            table.folder.resolve(path).display()
        );
        Error::unsupported(what, "Move the file, or correct the table's entry.")
    })
}

fn values_in_names(path: &RelPath, fields: &[Field]) -> Option<Vec<Option<String>>> {
    let is_level_of = |(level, field): (&hive::Level, &Field)| {
        level.key.as_deref().is_some_and(|key| is_same_name(key, &field.name))
    };
    let levels = hive::parse(path.folder_prefix())?;
    (levels.len() == fields.len() && levels.iter().zip(fields).all(is_level_of))
        .then(|| levels.into_iter().map(|level| level.value).collect())
}

fn constants(
    table: &Table,
    path: &RelPath,
    values: Vec<Option<String>>,
    fields: &[Field],
    zone: Tz,
) -> Result<Constants> {
    let constant = |(text, field): (Option<String>, &Field)| {
        let parse = |text: String| {
            Value::parse(&text, field.data_type, zone).ok_or_else(|| Error::Inexact {
                column: field.name.clone(),
                path: table.folder.resolve(path),
                cause: format!("its partition value `{text}` is not of type {}", field.data_type),
            })
        };
        Ok((field.name.clone(), text.map(parse).transpose()?))
    };
    values.into_iter().zip(fields).map(constant).collect()
}
