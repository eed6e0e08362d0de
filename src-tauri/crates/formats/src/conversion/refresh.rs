//! Brings a converted table up to date with a writer that went on in the old format.
//!
//! Under `uniform` that is the Delta writer, and the Iceberg metadata is written again. After a conversion from
//! Parquet it is a writer that adds files, and they are appended: a conversion whose target is the table as it is.

use std::collections::HashSet;

use lakeshift_core::text::{count, some_of};
use lakeshift_core::{ConvertOptions, Finding, Refresh, TableFormat};

use super::{Assessment, Conversion, Target, described, fate, head_stamp};
use crate::file::{Binding, Encoding, Matching, StoredField, bound_leaves};
use crate::schema::{Field, dotted, for_each_mut};
use crate::table::{Provenance, delta, hudi, iceberg, plain};
use crate::{Error, Listing, ReadOptions, RelPath, Result, Snapshot, Table};

/// Gives the files that stayed in place through the conversion from Parquet, if a record of that is left.
pub type Before<'a> = &'a dyn Fn() -> Result<Option<Listing>>;

/// The Parquet files in a table's folder that no version of it has named.
#[derive(Default)]
struct Strays {
    new: Vec<RelPath>,
    /// They were there, and left out, when it was converted.
    old: Vec<RelPath>,
}

impl Strays {
    fn left_out(&self) -> Option<String> {
        let names: Vec<&str> = self.old.iter().map(RelPath::as_str).collect();
        let files = count(names.len() as u64, "file");
        (!names.is_empty())
            .then(|| format!("Left out: {files} from before the conversion ({}).", some_of(&names)))
    }
}

impl Table {
    /// What a refresh would do, going by its metadata alone.
    pub fn due_refresh(&self, before: Before) -> Result<Option<Refresh>> {
        if !strays(self, before)?.new.is_empty() {
            return Ok(Some(Refresh::NewFiles));
        }
        let Some(lineage) = self.lineage() else { return Ok(None) };
        let stamp = head_stamp(&self.folder, Some(&delta::check_commits(self)?))?;
        Ok((!lineage.shows_commit(&stamp)).then_some(Refresh::IcebergMetadata))
    }
}

impl Conversion {
    pub fn assess_refresh(table: Table, options: &ConvertOptions, before: Before) -> Result<Assessment> {
        let strays = match strays(&table, before) {
            // Its Iceberg side does not depend on the history that is gone.
            Err(Error::Unsupported { .. }) if table.is_uniform() => Strays::default(),
            strays => strays?,
        };
        match table.format {
            _ if !strays.new.is_empty() => append(table, options, strays),
            _ if table.is_uniform() => Self::assess(table, TableFormat::Iceberg, options),
            TableFormat::Parquet => {
                Ok(Assessment::Already("It is plain Parquet, which has every file in its folder.".into()))
            }
            _ => {
                refuse_overwritten(&table, &table.snapshot(&ReadOptions::of(options)?)?)?;
                let nothing = "It has no Iceberg side to update, and no Parquet writer has added files since a conversion.";
                Ok(Assessment::Already(
                    strays.left_out().map_or(nothing.into(), |left_out| format!("{nothing} {left_out}")),
                ))
            }
        }
    }
}

fn strays(table: &Table, before: Before) -> Result<Strays> {
    let is_foreign = |path: &RelPath| {
        !path.is_metadata()
            && match table.format {
                TableFormat::Delta => !path.name().starts_with("deletion_vector_"),
                TableFormat::Iceberg => !path.is_under("data"),
                TableFormat::Hudi => !hudi::is_base_file(path.name()),
                TableFormat::Parquet => false,
            }
    };
    let mut paths = plain::visible_paths(table);
    paths.retain(is_foreign);
    let provenance = match table.format {
        _ if paths.is_empty() => None,
        TableFormat::Delta => delta::provenance(table, &|| Ok(before()?.is_some()))?,
        TableFormat::Iceberg => iceberg::provenance(table, &|| Ok(before()?.is_some()))?,
        TableFormat::Hudi | TableFormat::Parquet => {
            let is_ours = hudi::Timeline::open(table)?.came_from_parquet() || before()?.is_some();
            is_ours.then(|| Provenance { named: HashSet::new(), is_complete: true, since_ms: 0 })
        }
    };
    let Some(Provenance { named, is_complete, since_ms }) = provenance else { return Ok(Strays::default()) };
    paths.retain(|path| !named.contains(path));
    if paths.is_empty() {
        return Ok(Strays::default());
    } else if !is_complete {
        let what = format!(
            "{} no longer has its whole history, so {} may be new or may hold rows that were deleted",
            table.folder.location(),
            paths[0]
        );
        return Err(Error::unsupported(what, "Load the new files with the table's own engine."));
    }
    let before = before()?;
    let is_old = |path: &RelPath| match &before {
        Some(before) => before.files.contains_key(path),
        None => table.listing.files.get(path).is_some_and(|entry| entry.modified_ms < since_ms),
    };
    let (old, new) = paths.into_iter().partition(is_old);
    Ok(Strays { new, old })
}

fn append(table: Table, options: &ConvertOptions, strays: Strays) -> Result<Assessment> {
    let mut read_options = ReadOptions::of(options)?;
    let base = table.snapshot(&read_options)?;
    refuse_overwritten(&table, &base)?;
    let obstacle = match table.format {
        TableFormat::Delta => delta::append_obstacle(&table)?,
        TableFormat::Iceberg => iceberg::append_obstacle(&table)?,
        TableFormat::Hudi | TableFormat::Parquet => {
            let timeline = hudi::Timeline::open(&table)?;
            let obstacles = [
                (timeline.has_meta_columns(), "it has a record key, so a new row may replace an old one"),
                (!timeline.is_version_6(), "Hudi has upgraded it to a newer table version"),
                (
                    table.listing.files_under(".hoodie/metadata").next().is_some(),
                    "Hudi has given it a metadata table, which would not list the new files",
                ),
            ];
            obstacles.into_iter().find_map(|(applies, cause)| applies.then(|| cause.into()))
        }
    };
    let refuse = |cause: String| {
        let what = format!("Lakeshift cannot append to {}: {cause}", table.folder.location());
        Err(Error::unsupported(
            what,
            "Move the new files out of its folder, and load them with the table's own engine.",
        ))
    };
    if let Some(cause) = obstacle
        .or((!base.rules.is_empty()).then(|| "it has gained rules that only its own engine applies".into()))
    {
        return refuse(cause);
    }

    read_options.partitions = described(&base.schema, &base.partition_columns);
    let left_out = strays.left_out();
    let mut source = plain::read_added(&table, strays.new, &base.schema, &read_options)?;
    if source.files.is_empty() {
        return Ok(Assessment::Already("The files that were added hold no committed rows.".into()));
    }
    let target = Target::of_existing(&table, &base, read_options.zone)?;
    for_each_mut(&mut source.schema, &mut |field| field.id = None);
    source.matching = Matching::ByName;
    if let Some(cause) = misfit(&source, &target) {
        return refuse(cause);
    }
    source.findings.extend(left_out.map(Finding::warning));
    let fates = fate::decide(&table, &source, &target, options, &[])?;
    let head_stamp = head_stamp(&table.folder, base.head.as_ref())?;
    let (options, base, merged) = (options.clone(), Some(base), Vec::new());
    Ok(Assessment::Ready(Box::new(Conversion {
        table,
        source,
        target,
        options,
        fates,
        merged,
        head_stamp,
        base,
    })))
}

/// Once the conversion's record is gone, only its size shows that a file was replaced.
fn refuse_overwritten(table: &Table, snapshot: &Snapshot) -> Result<()> {
    let changed =
        snapshot.files.iter().find(|file| file.recorded_size.is_some_and(|size| size != file.footer.size));
    changed.map_or(Ok(()), |file| {
        Err(table.folder.corrupt(&file.path, "it has been overwritten since the table took it in"))
    })
}

/// Why the table as it is cannot hold the new files' values.
fn misfit(source: &Snapshot, target: &Target) -> Option<String> {
    let partition = target.partition_columns.iter().find_map(|name| {
        Some(format!(
            "the new files cannot be partitioned by `{name}`, because {}",
            target.why_not_a_partition(source, name)?
        ))
    });
    partition.or_else(|| {
        source.files.iter().find_map(|file| {
            let (stored, bindings) = (&file.footer.layout.fields, source.bindings(file));
            let may_be_null = |(field, binding): &(&Field, &Option<Binding>)| match file.constant(&field.name)
            {
                Some(value) => value.is_none(),
                None => binding.as_ref().is_none_or(|binding| {
                    let stored = &stored[binding.position];
                    stored.data_type.is_nested() || file.footer.columns.of(stored.column).nulls != Some(0)
                }),
            };
            let required =
                source.schema.iter().zip(&bindings).filter(|(field, _)| !field.nullable).find(may_be_null);
            let null = required
                .map(|(field, _)| format!("`{}` is NOT NULL, and may be null in {}", field.name, file.path));
            // INT96 has no zone of its own.
            let is_relabelled = |(_, field, stored): &(String, &Field, &StoredField)| {
                field.data_type.is_timestamp()
                    && stored.data_type != field.data_type
                    && !matches!(stored.encoding, Encoding::Int96 | Encoding::Untyped)
            };
            let relabelled = bound_leaves(&source.schema, stored, &bindings)
                .into_iter()
                .find(is_relabelled)
                .map(|(column, field, stored)| {
                    format!(
                        "`{column}` is {} in {}, and {} in the table",
                        stored.data_type, file.path, field.data_type
                    )
                });
            null.or(relabelled).or_else(|| {
                Some(format!(
                    "{} holds `{}`, which the table does not",
                    file.path,
                    extra_column(stored, &bindings, "")?
                ))
            })
        })
    })
}

fn extra_column(stored: &[StoredField], bindings: &[Option<Binding>], parent: &str) -> Option<String> {
    stored.iter().enumerate().find_map(|(position, field)| {
        let column = dotted(parent, &field.name);
        match bindings.iter().flatten().find(|binding| binding.position == position) {
            Some(binding) => extra_column(&field.children, &binding.children, &column),
            None => Some(column),
        }
    })
}
