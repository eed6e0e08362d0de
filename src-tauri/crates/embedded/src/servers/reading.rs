//! Which files an entry without a table format stands for, and when only its own engine can tell their rows.

use lakeshift_core::storage::canonical;
use lakeshift_core::text::some_of;
use lakeshift_core::{ErrorCode, FullName, Problem, TableFormat};
use lakeshift_formats::{NULL_PARTITION, Partition};

use super::{Recorded, TableEntry, short_name};

/// The partitions that its readers take from the catalog, and the locations of those outside its folder.
pub(super) fn registered(Recorded { table, partitions }: &Recorded) -> (Option<Vec<Partition>>, Vec<String>) {
    let root = canonical(table.location().unwrap_or_default()) + "/";
    let listed = match partitions {
        _ if !is_plain(table) => return (None, Vec::new()),
        Some(listed) if table.lists_partitions() => listed,
        _ => return (None, Vec::from_iter(odd_template(table, &root))),
    };
    let (mut inside, mut elsewhere) = (Vec::new(), Vec::new());
    for partition in listed {
        let location = canonical(partition.storage_descriptor.location.as_deref().unwrap_or_default());
        let values = partition
            .values
            .iter()
            .map(|value| Some(value.clone()).filter(|value| value != NULL_PARTITION))
            .collect();
        match format!("{location}/").strip_prefix(&root) {
            Some(folder) => inside.push(Partition { folder: folder.trim_end_matches('/').into(), values }),
            None => elsewhere.push(location),
        }
    }
    (Some(inside), elsewhere)
}

pub(super) fn refuse_other_reading(name: &FullName, recorded: &Recorded) -> Result<(), Problem> {
    let (table, elsewhere) = (&recorded.table, registered(recorded).1);
    let library = &table.storage_descriptor.serde_info.serialization_library;
    let foreign = recorded.partitions.iter().flatten().filter(|partition| {
        let own = &partition.storage_descriptor.serde_info.serialization_library;
        own.is_some() && own != library
    });
    let foreign = Vec::from_iter(foreign.map(|partition| partition.values.join("/")));
    let faults = [
        (
            elsewhere,
            ErrorCode::UnsafeLocation,
            "has partitions outside its folder",
            "Move them into it, or copy the table with Spark.",
        ),
        (
            foreign,
            ErrorCode::Unsupported,
            "has partitions in another format than its own",
            "Rewrite them with Spark or Hive first.",
        ),
        (
            table.defaulted_columns(),
            ErrorCode::Unsupported,
            "fills in a default where its files lack a column",
            "Copy the table with Spark, without the defaults.",
        ),
    ];
    match faults.into_iter().find(|(found, ..)| is_plain(table) && !found.is_empty()) {
        Some((found, code, what, next_step)) => {
            Err(Problem::new(code, format!("{} {what}: {}", short_name(name), some_of(&found)), next_step))
        }
        None => Ok(()),
    }
}

fn is_plain(table: &TableEntry) -> bool {
    !matches!(table.table_format(), Some(TableFormat::Delta | TableFormat::Iceberg | TableFormat::Hudi))
}

/// Where Athena's partition projection looks for files, unless that is where Hive would.
fn odd_template(table: &TableEntry, root: &str) -> Option<String> {
    let template = table.parameter("storage.location.template").filter(|_| table.is_projected())?;
    let usual = String::from_iter(table.partitioned_by().iter().map(|key| format!("{key}=${{{key}}}/")));
    (canonical(template) + "/" != format!("{root}{usual}")).then(|| template.into())
}
