//! Decides for each file whether it is kept, moved or rewritten, or stops the conversion.
//!
//! A file is kept only if the target's readers find in it exactly what the source's readers did.

use std::collections::HashSet;

use lakeshift_core::{ConvertOptions, TableFormat};

use super::field_ids::MAX_REUSED_ID;
use super::target::Target;
use super::{plain_files, values};
use crate::file::{Binding, Bindings, BoundLeaf, Encoding, Matching, StoredField, bound_leaves};
use crate::schema::{Field, Type, dotted};
use crate::shape::by_shape;
use crate::snapshot::DataFile;
use crate::table::hudi;
use crate::{Error, RelPath, Result, Snapshot, Table};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    Keep,
    Move(RelPath),
    /// Moved under a name that holds the time of the run, as Hudi's do.
    Rename,
    Rewrite(String),
}

/// What holds for all files of one shape.
struct Shape<'a> {
    bindings: Bindings,
    mismatch: Option<String>,
    leaves: Vec<BoundLeaf<'a>>,
}

/// `merged` are the groups of files that become one.
pub fn decide(
    table: &Table,
    source: &Snapshot,
    target: &Target,
    options: &ConvertOptions,
    merged: &[Vec<usize>],
) -> Result<Vec<Fate>> {
    if target.is_listed() && table.folder.may_ignore_case() {
        let folders = source.files.iter().map(|file| target.partition_folder(file));
        if let Some((one, other)) = plain_files::twins_by_case(folders) {
            let what = format!(
                "The partitions `{one}` and `{other}` would share a folder, since this disk ignores case"
            );
            return Err(Error::unsupported(what, "Convert the table in a bucket, or on a Linux disk."));
        }
    }
    let merged: HashSet<_> = merged.iter().flatten().map(|position| &source.files[*position].path).collect();
    let holds_deletes = !options.basic && matches!(target.format, TableFormat::Delta | TableFormat::Iceberg);
    let shapes = by_shape(&source.files, |file| {
        let bindings = source.bindings(file);
        let leaves = bound_leaves(&source.schema, &file.footer.layout.fields, &bindings);
        Shape { mismatch: Comparison { target, file }.mismatch(&bindings), bindings, leaves }
    });
    let shaped: Vec<_> = source.files.iter().zip(&shapes).collect();
    let reasons = table.folder.read_each(&shaped, |(file, shape)| {
        let asked_for = [
            (merged.contains(&file.path), "small files are merged"),
            (options.rewrite, "every file was asked to be rewritten"),
            (target.hudi_keys.is_native(), "each row gets its record key"),
            (file.unfit.is_some(), file.unfit.unwrap_or_default()),
            (
                target.format == TableFormat::Hudi && file.footer.rows == 0,
                "it has no rows, so it is left out",
            ),
            (!holds_deletes && !file.deleted.is_empty(), "some rows are marked as deleted"),
            (
                !target.is_uniform && file.is_wholly_deleted(),
                "every row is marked as deleted, so the file is left out",
            ),
        ];
        // Hudi's partition values were taken from the files themselves.
        let is_settled = file.footer.is_remembered || source.format == TableFormat::Hudi;
        let disagreement = if is_settled {
            None
        } else {
            values::check_constants(&table.folder, source, file, &shape.bindings)?
        };
        Ok(asked_for
            .into_iter()
            .find_map(|(applies, reason)| applies.then(|| reason.to_owned()))
            .or(disagreement)
            .or_else(|| shape.mismatch.clone()))
    })?;
    let mut files: Vec<plain_files::Judged> = source.files.iter().zip(reasons).collect();
    if target.format == TableFormat::Parquet {
        plain_files::make_partition_columns_agree(target, &mut files);
        plain_files::make_encodings_agree(source, &mut files);
    }
    let judged: Vec<_> = files.iter().zip(&shapes).collect();
    let reasons = table.folder.read_each(&judged, |((file, reason), shape)| {
        if file.footer.is_remembered {
            return Ok(reason.clone());
        }
        let times =
            values::check_times(&table.folder, source, target, file, &shape.leaves, reason.is_some())?;
        Ok(reason.clone().or(times))
    })?;

    // Compared without case, since that is how macOS and Windows compare names.
    let mut taken: HashSet<String> = HashSet::new();
    if target.format == TableFormat::Parquet {
        taken.extend(table.listing.files.keys().map(|path| path.as_str().to_lowercase()));
    }
    let fate = |(file, reason): (&DataFile, Option<String>)| match reason {
        Some(reason) => Ok(Fate::Rewrite(reason)),
        None if target.format == TableFormat::Hudi => Ok(Fate::Rename),
        None if target.format != TableFormat::Parquet || plain_files::is_in_hive_place(target, file) => {
            Ok(Fate::Keep)
        }
        None => plain_files::free_name(&target.partition_folder(file), file.path.name(), &mut taken)
            .map(Fate::Move),
    };
    source.files.iter().zip(reasons).map(fate).collect()
}

/// How many of the files the target's readers would misread, going by their layouts alone.
pub fn misread(source: &Snapshot, files: &[&DataFile], target: &Target) -> usize {
    let is_misread = |file| Comparison { target, file }.mismatch(&source.bindings(file)).is_some();
    by_shape(files.iter().copied(), is_misread).iter().filter(|is_misread| ***is_misread).count()
}

struct Comparison<'a> {
    target: &'a Target,
    file: &'a DataFile,
}

impl Comparison<'_> {
    /// Why the target's readers would misread the file, given where the source's readers find its columns.
    fn mismatch(&self, meant: &[Option<Binding>]) -> Option<String> {
        let layout = &self.file.footer.layout;
        if self.target.format == TableFormat::Iceberg {
            let mut fields = layout.all_fields();
            let is_part =
                |field: &StoredField| field.id.is_none() && matches!(&*field.name, "metadata" | "value");
            if fields.iter().any(|field| is_part(field)) && self.target.has_variant() {
                fields.retain(|field| !is_part(field) || field.data_type != Type::Binary);
            }
            let ids: HashSet<i32> = fields.iter().filter_map(|field| field.id).collect();
            if !ids.is_empty() && ids.len() != fields.len() {
                return Some("only some columns have field ids of their own".into());
            }
            if let Some(obstacle) = self.file.footer.hint_obstacle.filter(|_| !self.target.is_uniform) {
                return Some(format!("the footer names {obstacle}, which pyiceberg cannot read"));
            }
            if layout.has_legacy_list {
                return Some("lists use a layout older than Iceberg allows".into());
            }
        }
        if self.target.format == TableFormat::Hudi {
            if let Some(obstacle) = self.file.footer.hint_obstacle {
                return Some(format!("the footer names {obstacle}, which hudi-rs would obey"));
            }
            if layout.has_legacy_list {
                return Some("lists use a layout that Hudi's readers take differently".into());
            }
        }
        let is_delta = self.target.format == TableFormat::Delta;
        if is_delta && !layout.variants.is_empty() {
            return Some("a variant column has a Parquet annotation that Spark 4.0 cannot read".into());
        }
        self.members(&self.target.schema, &layout.fields, meant, &self.target.bindings(layout), "")
            .or_else(|| is_delta.then(|| trap_in_delta(&self.target.schema, &layout.fields, meant, false))?)
    }

    fn members(
        &self,
        fields: &[Field],
        stored: &[StoredField],
        meant: &[Option<Binding>],
        found: &[Option<Binding>],
        parent: &str,
    ) -> Option<String> {
        let differs = fields.iter().zip(meant.iter().zip(found)).find_map(|(field, (meant, found))| {
            let column = dotted(parent, &field.name);
            match (meant, found) {
                (None, None) => self.absent(field, &column, parent.is_empty()),
                (Some(meant), Some(found)) if meant.position == found.position => {
                    self.present(field, &stored[meant.position], meant, found, &column)
                }
                (None, Some(_)) => Some(format!("a dropped column would be read as `{column}`")),
                (Some(_), _) if self.target.format == TableFormat::Iceberg => {
                    Some(format!("`{column}` has another field id in the file"))
                }
                (Some(_), _) => Some("columns have other names in the file than in the table".into()),
            }
        });
        differs.or_else(|| {
            let bound: HashSet<usize> = meant.iter().flatten().map(|binding| binding.position).collect();
            let mut extras = stored.iter().enumerate().filter(|(position, _)| !bound.contains(position));
            let is_mapped = |extra: &StoredField| {
                parent.is_empty()
                    && extra.children.is_empty()
                    && self.target.reserved.iter().any(|field| field.name == extra.name)
            };
            let is_harmless = |extra: &StoredField| match self.target.format {
                // Row lineage would clash with the new numbering, and is no reason for a column mapping.
                _ if extra.id.is_some_and(|id| id >= MAX_REUSED_ID)
                    && (self.target.iceberg_version > 2 || self.target.column_mapping.is_some()) =>
                {
                    false
                }
                TableFormat::Iceberg => extra.id.is_some() || is_mapped(extra),
                TableFormat::Delta if parent.is_empty() && hudi::is_meta_column(&extra.name) => {
                    !bound.is_empty()
                }
                // Spark reads a struct as null if the file has none of the members that it asks for.
                _ => self.target.column_mapping.is_some() && !bound.is_empty(),
            };
            let (_, extra) = extras.find(|(_, extra)| !is_harmless(extra))?;
            Some(format!("the file holds `{}`, which the table does not", dotted(parent, &extra.name)))
        })
    }

    fn absent(&self, field: &Field, column: &str, is_top_level: bool) -> Option<String> {
        if is_top_level && self.target.partition_columns.contains(&field.name) {
            (self.target.format == TableFormat::Hudi)
                .then(|| format!("Hudi needs partition column `{column}` in the file"))
        } else if is_top_level && self.file.constant(&field.name).is_some() {
            Some(format!("`{column}` is only a partition value, and no longer a partition"))
        } else if field.initial_default.is_some() {
            Some(format!("`{column}` takes its value from a default"))
        } else {
            // Readers of plain Parquet take the schema from one file, and hudi-rs fills in only whole columns.
            (self.target.format == TableFormat::Parquet
                || (self.target.format == TableFormat::Hudi && !is_top_level))
                .then(|| format!("the file predates column `{column}`"))
        }
    }

    fn present(
        &self,
        field: &Field,
        stored: &StoredField,
        meant: &Binding,
        found: &Binding,
        column: &str,
    ) -> Option<String> {
        let format = self.target.format;
        match stored.id.filter(|_| self.target.matching() == Matching::ById) {
            None if self.target.column_mapping == Some(Matching::ById) && field.id.is_some() => {
                return Some(format!("`{column}` has no field id in the file"));
            }
            Some(id) if field.id != Some(id) => {
                return Some(format!("`{column}` has another field id in the file"));
            }
            None if !field.stored_names.contains(&stored.name) => {
                return Some(format!("`{column}` is spelled `{}` in the file", stored.name));
            }
            _ => {}
        }
        let is_hudi = format == TableFormat::Hudi;
        let stored_as = match stored.encoding {
            Encoding::Bare { .. } => Some("a plain integer".to_owned()),
            Encoding::Int96 if is_hudi => Some("INT96".to_owned()),
            Encoding::Unsigned if is_hudi => Some("an unsigned integer".to_owned()),
            // When Hudi rewrites such a file, it takes -2.25 for -225.
            _ if is_hudi && stored.decimal_bytes != stored.data_type.decimal_bytes() => {
                return Some(format!("`{column}` is a decimal in a form that Hudi can misread"));
            }
            Encoding::Untyped => Some("a column without a type".to_owned()),
            Encoding::Foreign(form) if format != TableFormat::Parquet => Some(form.to_owned()),
            Encoding::Nanos if format != TableFormat::Parquet => Some("nanoseconds".to_owned()),
            Encoding::Millis if format == TableFormat::Iceberg || is_hudi => Some("milliseconds".to_owned()),
            Encoding::Unsigned if format == TableFormat::Iceberg && stored.data_type == Type::Long => {
                Some("an unsigned 32-bit integer".to_owned())
            }
            _ if stored.data_type == field.data_type => None,
            _ if is_hudi
                && field.data_type == Type::Int
                && stored.data_type.promotes_in_iceberg_to(Type::Int) =>
            {
                None
            }
            _ if (format == TableFormat::Iceberg
                || (self.target.may_widen && stored.encoding == Encoding::Usual))
                && stored.data_type.promotes_in_iceberg_to(field.data_type) =>
            {
                None
            }
            _ => Some(stored.data_type.to_string()),
        };
        match stored_as {
            Some(form) => Some(format!(
                "`{column}` is stored as {form}, and {format} needs {}",
                needed(field.data_type, stored)
            )),
            None => self.members(&field.children, &stored.children, &meant.children, &found.children, column),
        }
    }
}

/// What Delta's protocol allows in a file, and its readers get wrong.
fn trap_in_delta(
    fields: &[Field],
    stored: &[StoredField],
    bindings: &[Option<Binding>],
    is_in_map: bool,
) -> Option<String> {
    let mut names = HashSet::new();
    if let Some(twin) = stored.iter().find(|field| !names.insert(field.name.to_lowercase())) {
        return Some(format!(
            "the file holds `{}` in two spellings, which Spark cannot tell apart",
            twin.name
        ));
    }
    if is_in_map && (bindings.contains(&None) || stored.len() != fields.len()) {
        return Some(
            "a struct in a map has other members than the table's, which deltalake matches by position"
                .into(),
        );
    }
    fields.iter().zip(bindings).find_map(|(field, binding)| {
        let Binding { position, children } = binding.as_ref()?;
        trap_in_delta(
            &field.children,
            &stored[*position].children,
            children,
            is_in_map || field.data_type == Type::Map,
        )
    })
}

fn needed(data_type: Type, stored: &StoredField) -> String {
    if matches!(stored.encoding, Encoding::Millis | Encoding::Nanos | Encoding::Int96)
        && stored.data_type == data_type
    {
        "microseconds".into()
    } else {
        data_type.to_string()
    }
}
