//! What a person should know before approving a conversion.

use std::collections::HashSet;

use lakeshift_core::text::{bytes, count, number, some_of};
use lakeshift_core::{Finding, TableFormat};

use super::{Conversion, cutover};
use crate::RelPath;
use crate::file::{Encoding, Matching};
use crate::schema::{Type, walk};
use crate::snapshot::DataFile;

pub fn of(conversion: &Conversion) -> Vec<Finding> {
    let Conversion { source, target, .. } = conversion;
    if conversion.base.is_some() {
        return of_append(conversion);
    }
    let mut findings = Vec::new();
    if !target.is_uniform {
        findings.extend(source.rules.iter().map(Finding::loss));
    } else if !source.rules.is_empty() {
        findings
            .push(Finding::note("The table's rules stay in force, because Delta still owns every write."));
    }
    findings.extend(readers(conversion).into_iter().map(Finding::readers));
    findings.extend(features(conversion).into_iter().flatten().map(Finding::readers));
    findings.extend(merging(conversion).map(Finding::note));
    findings.extend(source.findings.iter().chain(&target.findings).cloned());
    let warnings = match target.format {
        TableFormat::Delta => delta_warnings(conversion),
        TableFormat::Iceberg => iceberg_warnings(conversion),
        TableFormat::Hudi => hudi_warnings(conversion),
        TableFormat::Parquet => parquet_warnings(conversion),
    };
    findings.extend(warnings.into_iter().chain(general_warnings(conversion)).flatten().map(Finding::warning));
    if target.format == TableFormat::Iceberg && !target.is_uniform && !conversion.options.no_backup {
        findings.push(Finding::note("gc.enabled is false, so that Iceberg deletes no file that undo needs. Set it to true after cleanup."));
    }
    findings.sort_by_key(|finding| finding.kind);
    findings
}

fn of_append(conversion: &Conversion) -> Vec<Finding> {
    let Conversion { table, source, target, .. } = conversion;
    let names: Vec<&str> = source.files.iter().map(|file| file.path.as_str()).collect();
    let (rows, files) = (count(source.rows(), "row"), count(names.len() as u64, "file"));
    let mut findings = source.findings.clone();
    let warnings = [
        (target.format == TableFormat::Delta).then(|| {
            "A Delta write that is running or has failed also leaves files that no commit names. Check that these are the Parquet writer's.".into()
        }),
        assumed_zone(conversion),
    ];
    findings.extend(warnings.into_iter().flatten().map(Finding::warning));
    findings.push(Finding::note(format!(
        "Appended: {rows} in {files} that a Parquet writer added ({}).",
        some_of(&names)
    )));
    findings.extend(
        table
            .is_uniform()
            .then(|| Finding::warning("Refresh once more afterwards, so that Iceberg readers see them too.")),
    );
    findings
}

fn assumed_zone(Conversion { source, target, .. }: &Conversion) -> Option<String> {
    (source.assumed_zone || target.writes_local_times()).then(|| {
        format!("Timestamp partition values state no time zone, and are taken as {}. If the table's engines use another, name it (--time-zone).", target.zone)
    })
}

fn readers(conversion: &Conversion) -> Vec<String> {
    let (from, to) = (conversion.source.format, conversion.target.format);
    if conversion.target.is_uniform {
        let iceberg_readers = if conversion.options.refresh { "catch up" } else { "can start" };
        return vec![
            format!("Delta readers and writers keep working, and Iceberg readers {iceberg_readers}. Nothing may write through Iceberg."),
            "Iceberg readers do not see later Delta commits until a refresh. A Delta VACUUM deletes the Iceberg metadata: convert again after one.".into(),
        ];
    }
    if from != TableFormat::Parquet {
        let also = if conversion.table.mirror.is_some() && conversion.target.is_listed() {
            " and Iceberg"
        } else {
            ""
        };
        return vec![format!(
            "{from}{also} readers and writers stop working, and so does a catalog entry that names the table as {from}."
        )];
    }
    if to == TableFormat::Hudi {
        return vec!["Jobs that write plain Parquet here must switch to Hudi, whose readers may fail on their files. Readers that list the folder work only until the first update or delete.".into()];
    }
    let listing = match to {
        TableFormat::Iceberg => "may fail on the new metadata folder",
        _ => "work only until the first update or delete",
    };
    vec![format!(
        "Jobs that write plain Parquet here must switch to {to}, which would not see their files. Readers that list the folder {listing}."
    )]
}

/// What readers must be able to do, so that files can stay as they are.
fn features(conversion: &Conversion) -> [Option<String>; 5] {
    let target = &conversion.target;
    let deleted: Vec<_> =
        conversion.unchanged_files().map(|file| file.deleted.len()).filter(|rows| *rows > 0).collect();
    let (form, readers) = match (target.format, target.iceberg_version) {
        (TableFormat::Delta, _) => ("deletion vectors", "Delta 2.3, Databricks Runtime 12.2 or their like"),
        (_, 2) => ("position delete files", "support for Iceberg's row-level deletes"),
        _ => ("deletion vectors", "support for Iceberg's version 3"),
    };
    let rewrite = if target.is_uniform { "(--iceberg-physical --basic)" } else { "(--basic)" };
    let (rows, files) = (count(deleted.iter().sum(), "deleted row"), count(deleted.len() as u64, "file"));
    let mapping = |matching| {
        let mode = if matching == Matching::ById { "id" } else { "name" };
        format!(
            "Files with renamed or dropped columns are kept through column mapping by {mode}, so readers need Delta's columnMapping feature. For older ones, rewrite those files {rewrite}."
        )
    };
    [
        (!deleted.is_empty()).then(|| format!("The table keeps {rows} in {files}, marked by {form}, so readers need {readers}. For older ones, or to erase the rows, rewrite those files {rewrite}.")),
        target.column_mapping.map(mapping),
        target.has_variant().then(|| "The table has a variant column, so readers need Spark 4.0 with Delta 4.0 or Iceberg 1.11, or their like.".into()),
        target.is_widened().then(|| "Files with narrower types are kept through type widening, so readers and writers need Delta 4.0, Databricks Runtime 15.4 or their like. Spark 3 and deltalake 1.7 cannot read it.".into()),
        (target.format == TableFormat::Iceberg && target.iceberg_version > 2)
            .then(|| "The result has format version 3, which needs Iceberg 1.9 or its like.".into()),
    ]
}

fn merging(Conversion { merged, options, .. }: &Conversion) -> Option<String> {
    let small = merged.iter().map(Vec::len).sum::<usize>() as u64;
    options.compact.then(|| match small {
        0 => "No partition has small files to merge.".into(),
        _ => format!("{} become {}.", count(small, "small file"), number(merged.len() as u64)),
    })
}

fn general_warnings(conversion: &Conversion) -> [Option<String>; 9] {
    let Conversion { table, source, target, options, .. } = conversion;
    let has_history = source.format != TableFormat::Parquet && !target.is_uniform;
    let to_write: u64 = conversion.rewrites().map(|(file, _)| file.footer.size).sum();
    let free = table.folder.free_bytes().filter(|free| *free < to_write);
    let swaps_files = source.format == TableFormat::Parquet && to_write > 0 && !target.is_listed();
    [
        has_history.then(|| {
            "Only the current version is converted, so time travel to earlier versions ends.".into()
        }),
        assumed_zone(conversion),
        (!options.record_key.is_empty() && target.format != TableFormat::Hudi)
            .then(|| format!("The stated record key is not used: the result is {}.", target.format)),
        (!options.partitions.is_empty() && source.format != TableFormat::Parquet).then(|| {
            format!("The stated partition columns are not used: {} records its own.", source.format)
        }),
        (options.iceberg_metadata.is_some() && source.format != TableFormat::Iceberg).then(|| {
            format!("The stated Iceberg metadata file is not used: the table is {}.", source.format)
        }),
        (options.iceberg_version.is_some() && target.format != TableFormat::Iceberg)
            .then(|| format!("The stated Iceberg version is not used: the result is {}.", target.format)),
        swaps_files.then(|| {
            "Until the run ends, a reader that lists the folder may see rewritten rows twice.".into()
        }),
        free.map(|free| {
            format!("The disk has {} free, and the rewrite needs about {}.", bytes(free), bytes(to_write))
        }),
        (!table.folder.is_writable())
            .then(|| "The folder is read-only for you, so only someone else can run this plan.".into()),
    ]
}

fn delta_warnings(conversion: &Conversion) -> Vec<Option<String>> {
    let fields = walk(&conversion.target.schema);
    let is_awkward = |name: &str| name.contains([' ', ',', ';', '{', '}', '(', ')', '\n', '\t', '=']);
    let awkward: Vec<String> = fields
        .iter()
        .filter(|(_, field)| is_awkward(&field.name))
        .map(|(name, _)| format!("`{name}`"))
        .collect();
    let zoneless = fields.iter().find(|(_, field)| field.data_type == Type::TimestampNtz);
    vec![
        (!awkward.is_empty() && conversion.target.column_mapping.is_none()).then(|| {
            format!(
                "Because of {}, Spark needs column mapping enabled before it can alter the table.",
                some_of(&awkward)
            )
        }),
        (conversion.target.column_mapping == Some(Matching::ById)).then(|| {
            "Spark and deltalake find its columns by id. A reader that goes by their physical names instead gets null for those that were renamed or added again, with no error.".into()
        }),
        zoneless.map(|(name, _)| {
            format!("`{name}` is a timestamp without a zone, so readers need Delta's timestampNtz feature.")
        }),
    ]
}

fn iceberg_warnings(conversion: &Conversion) -> Vec<Option<String>> {
    let has_int96 = |file: &DataFile| {
        file.footer.layout.all_fields().iter().any(|field| field.encoding == Encoding::Int96)
    };
    let remedy = if conversion.target.is_uniform { "--iceberg-physical --rewrite" } else { "--rewrite" };
    let hint = conversion.unchanged_files().find_map(|file| file.footer.hint_obstacle).map(|obstacle| {
        format!("Some footers name {obstacle}. Spark and Trino ignore that, but pyiceberg cannot read those files until a cutover (--iceberg-physical) rewrites them.")
    });
    vec![hint, conversion.unchanged_files().any(has_int96).then(|| {
        format!("INT96 timestamps are kept. They get no statistics, and some engines cannot filter on them; rewriting every file ({remedy}) fixes both.")
    })]
}

fn hudi_warnings(conversion: &Conversion) -> Vec<Option<String>> {
    let Conversion { source, target, .. } = conversion;
    let zoneless = walk(&target.schema).into_iter().find(|(_, field)| field.data_type == Type::TimestampNtz);
    let [old_data, others] = parked_leftovers(conversion);
    vec![
        Some("Hudi finds its files by their names, so they must move, and that is not atomic: until the run ends, readers may see no table or part of it.".into()),
        (!target.hudi_keys.is_native()).then(|| {
            "Without a record key the table takes only appends (bulk_insert), for good: no updates, deletes or incremental queries. For those, name a key (--record-key).".into()
        }),
        zoneless.map(|(name, _)| format!("`{name}` is a timestamp without a zone. Spark reads it, but hudi-rs cannot open the table.")),
        (source.comment.is_some() || !source.properties.is_empty()).then(|| "Hudi has no place for the table's comment and properties.".into()),
        old_data,
        others,
    ]
}

fn parquet_warnings(conversion: &Conversion) -> Vec<Option<String>> {
    let Conversion { source, target, .. } = conversion;
    let partitions = &target.partition_columns;
    let holds_partitions = |file: &DataFile| partitions.iter().any(|column| file.stores(column));
    let [old_data, others] = parked_leftovers(conversion);
    vec![
        Some("Plain Parquet has no commits: readers may see part of the table while its files move, and nothing enforces its schema or NOT NULL afterwards.".into()),
        (source.comment.is_some() || !source.properties.is_empty() || walk(&source.schema).iter().any(|(_, field)| field.comment.is_some()))
            .then(|| "Plain Parquet has no place for the table's comments and properties.".into()),
        (!partitions.is_empty()).then(|| format!("Folder names hold no types, so each reader guesses the type of {}.", some_of(partitions))),
        partitions.iter().find(|name| name.starts_with('_')).map(|name| format!("pyarrow skips folders that start with an underscore, as those of `{name}` do.")),
        conversion.unchanged_files().any(holds_partitions).then(|| {
            "Partition columns are both in the files and in the folder names. Spark and DuckDB accept that; pyarrow needs to be given their types, unless every file is rewritten (--rewrite).".into()
        }),
        old_data,
        others,
    ]
}

/// The files that are parked only because they are in the folder: data files, and others.
fn parked_leftovers(conversion: &Conversion) -> [Option<String>; 2] {
    let Conversion { source, target, .. } = conversion;
    let is_in_hudis_way =
        |path: &RelPath| target.format == TableFormat::Hudi && target.is_below_partitions(path);
    let parked = cutover::files_to_park(conversion);
    let is_unused = |path: &&RelPath| {
        let is_live = source.files.binary_search_by(|file| file.path.cmp(path)).is_ok();
        !is_live
            && !path.is_litter()
            && !path.is_metadata()
            && (!path.is_hidden() || path.name().ends_with(".parquet") || is_in_hudis_way(path))
    };
    let deletes: HashSet<&RelPath> = source.delete_files.iter().collect();
    let is_data = |name: &&str| {
        [".parquet", ".parq", ".bin", ".puffin", ".avro"].iter().any(|known| name.ends_with(known))
    };
    let unused = parked.iter().filter(is_unused).filter(|path| !deletes.contains(path)).map(RelPath::as_str);
    let (old_data, others): (Vec<&str>, Vec<&str>) = unused.partition(is_data);
    let parked_too = |what: &str, paths: &[&str]| {
        let files = count(paths.len() as u64, "file");
        (!paths.is_empty()).then(|| {
            format!(
                "{what}, and parked with the backup, where cleanup deletes them: {files} ({}).",
                some_of(paths)
            )
        })
    };
    [
        parked_too("Left by earlier versions or other writers", &old_data),
        parked_too("Not part of the table", &others),
    ]
}
