//! The Spark statements that maintain a table which Lakeshift does not maintain itself.

use super::{MaintenanceAction, MaintenanceOption, Observation, Retention};
use crate::TableFormat;
use crate::sql_text::{identifier, identifiers, literal};

/// How Spark finds a table in a folder.
pub struct SparkAddress<'a> {
    pub location: &'a str,
    /// Its name in the connection, such as `sales.orders`.
    pub name: &'a str,
    /// Whether Iceberg's Hadoop catalog finds it by its folder. Otherwise another catalog owns it.
    pub is_path_based: bool,
    /// Whether a conversion's undo still needs files in the folder.
    pub has_backup: bool,
}

pub fn spark_maintenance(seen: &Observation, address: &SparkAddress) -> Vec<MaintenanceOption> {
    let evidence = &seen.evidence;
    if evidence.is_unfit_for_spark {
        return Vec::new();
    }
    // Spark's S3 client goes by another scheme than everyone else's.
    let location = address
        .location
        .strip_prefix("s3://")
        .map_or(address.location.into(), |rest| format!("s3a://{rest}"));
    let setting = evidence.retention.map(|retention: Retention| {
        format!(
            "SET TBLPROPERTIES ({} = {})",
            literal(retention.property()),
            literal(&retention.safe_value())
        )
    });
    let (setup, statements) = match evidence.format {
        TableFormat::Delta => (Vec::new(), delta(&location, setting.unwrap_or_default())),
        TableFormat::Iceberg => iceberg(&location, address, setting.unwrap_or_default()),
        TableFormat::Hudi => (Vec::new(), hudi(&location)),
        TableFormat::Parquet => (Vec::new(), parquet(&location, seen)),
    };
    let is_offered = |action| match action {
        MaintenanceAction::Purge => evidence.changes.files > 0,
        MaintenanceAction::SetRetention => evidence.retention.is_some_and(Retention::is_short),
        _ => true,
    };
    let option = |(action, own): (MaintenanceAction, Vec<String>)| {
        let lines: Vec<String> = setup.iter().chain(&own).map(|line| format!("{line};")).collect();
        MaintenanceOption {
            cautions: cautions(action, seen, address),
            ..MaintenanceOption::new(evidence.format, action, lines.join("\n"))
        }
    };
    // Spark would replace `${…}` in a path by a variable, and so work on another folder.
    let is_spellable = !location.contains("${") && !location.contains(char::is_control);
    statements.into_iter().filter(|(action, _)| is_spellable && is_offered(*action)).map(option).collect()
}

type Statements = Vec<(MaintenanceAction, Vec<String>)>;

fn delta(location: &str, setting: String) -> Statements {
    let table = format!("delta.{}", identifier(location));
    vec![
        (MaintenanceAction::Optimize, vec![format!("OPTIMIZE {table}")]),
        (MaintenanceAction::Purge, vec![format!("REORG TABLE {table} APPLY (PURGE)")]),
        (MaintenanceAction::Vacuum, vec![format!("VACUUM {table}")]),
        (MaintenanceAction::SetRetention, vec![format!("ALTER TABLE {table} {setting}")]),
    ]
}

fn iceberg(location: &str, address: &SparkAddress, setting: String) -> (Vec<String>, Statements) {
    let (parent, folder) = split(location);
    let (setup, catalog, name) = if address.is_path_based {
        // A session keeps a catalog's first settings, so each parent folder has a catalog of its own.
        let catalog = format!("folder_{}", short_digest(parent));
        let settings =
            [("", "org.apache.iceberg.spark.SparkCatalog"), (".type", "hadoop"), (".warehouse", parent)];
        let set = |(key, value)| format!("SET spark.sql.catalog.{catalog}{key} = {}", identifier(value));
        (settings.map(set).into(), catalog, identifier(folder))
    } else {
        (
            Vec::new(),
            "spark_catalog".into(),
            address.name.split('.').map(identifier).collect::<Vec<_>>().join("."),
        )
    };
    let table = format!("{catalog}.{name}");
    let call = |procedure: &str, more: &str| {
        format!("CALL {catalog}.system.{procedure}(table => {}{more})", literal(&table))
    };
    let purge = ", options => map('delete-file-threshold', '1', 'remove-dangling-deletes', 'true')";
    let statements = vec![
        (
            MaintenanceAction::Optimize,
            vec![call("rewrite_data_files", ", options => map('min-input-files', '2')")],
        ),
        (
            MaintenanceAction::Purge,
            vec![
                call("rewrite_data_files", purge),
                call("rewrite_position_delete_files", ", options => map('rewrite-all', 'true')"),
            ],
        ),
        (MaintenanceAction::Vacuum, vec![call("expire_snapshots", "")]),
        (MaintenanceAction::SetRetention, vec![format!("ALTER TABLE {table} {setting}")]),
    ];
    (setup, statements)
}

/// Its retention is a setting of the writer, so no statement changes that.
fn hudi(location: &str) -> Statements {
    let (name, path) = (format!("{}_{}", plain_name(location), short_digest(location)), literal(location));
    let register = format!("CREATE TABLE IF NOT EXISTS {} USING hudi LOCATION {path}", identifier(&name));
    let at_once = "options => 'hoodie.compact.inline.max.delta.commits=1'";
    vec![
        (MaintenanceAction::Optimize, vec![format!("CALL run_clustering(path => {path})")]),
        (
            MaintenanceAction::Purge,
            vec![format!("CALL run_compaction(op => 'scheduleandexecute', path => {path}, {at_once})")],
        ),
        (MaintenanceAction::Vacuum, vec![register, format!("CALL run_clean(table => {})", literal(&name))]),
    ]
}

fn parquet(location: &str, seen: &Observation) -> Statements {
    let columns = identifiers(seen.state.partitioning.iter().map(|field| &field.column));
    let (partitions, hint) = match columns.is_empty() {
        true => (String::new(), "REBALANCE".into()),
        false => (format!(" PARTITIONED BY ({columns})"), format!("REBALANCE({columns})")),
    };
    let statements = vec![
        // Spark would otherwise take one file's columns for all, and read a folder `007` as 7.
        "SET spark.sql.parquet.mergeSchema = true".into(),
        "SET spark.sql.sources.partitionColumnTypeInference.enabled = false".into(),
        format!(
            "CREATE TABLE {} USING parquet{partitions} LOCATION {}\nAS SELECT /*+ {hint} */ * FROM parquet.{}",
            identifier(&format!("{}_compacted", plain_name(location))),
            literal(&format!("{location}_compacted")),
            identifier(location)
        ),
    ];
    // A name could end the hint's comment, and Spark takes the path for a pattern.
    let is_pattern =
        location.contains(['*', '?', '[', ']', '{', '}']) || (location.contains('\\') && !cfg!(windows));
    if is_pattern
        || columns.contains("*/")
        || columns.contains("/*")
        || columns.contains("${")
        || columns.contains(char::is_control)
    {
        return Vec::new();
    }
    vec![(MaintenanceAction::Optimize, statements)]
}

fn cautions(action: MaintenanceAction, seen: &Observation, address: &SparkAddress) -> Vec<String> {
    let (evidence, deletes) = (&seen.evidence, action == MaintenanceAction::Vacuum);
    let is_delta = evidence.format == TableFormat::Delta;
    let is_on = |key: &str| seen.state.properties.get(key).map(|text| !text.eq_ignore_ascii_case("false"));
    let has_own_mirror = seen.uniform && is_on("delta.universalFormat.enabledFormats").is_none();
    let cautions = [
        (!evidence.rivals.is_empty(), "Another format shares the folder. Settle that first."),
        (
            evidence.format == TableFormat::Iceberg && !address.is_path_based,
            "A catalog owns this table. Put in the catalog and the name that it has in your Spark.",
        ),
        (deletes && is_delta, "Add DRY RUN to see what it would delete."),
        (
            deletes && is_delta && evidence.unknown.files + evidence.forgotten.files > 0,
            "It deletes the files that the table does not know, once they are old enough.",
        ),
        (
            deletes && evidence.retention.is_some_and(Retention::is_short),
            "The table's retention is dangerously short. Raise it first.",
        ),
        (
            deletes && has_own_mirror,
            "It can delete the Iceberg metadata that Lakeshift keeps beside the log.",
        ),
        (!deletes && has_own_mirror, "Refresh the table afterwards, for its Iceberg readers."),
        (deletes && is_on("gc.enabled") == Some(false), "Iceberg refuses it while `gc.enabled` is false."),
        (
            address.has_backup && evidence.format != TableFormat::Parquet,
            "Its conversion can then no longer be undone.",
        ),
    ];
    cautions.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.into()).collect()
}

/// The folder above, and the table's own.
fn split(location: &str) -> (&str, &str) {
    location.rsplit_once(['/', '\\']).unwrap_or(("", location))
}

/// The folder's name, as Hive allows a table's.
fn plain_name(location: &str) -> String {
    split(location).1.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn short_digest(text: &str) -> String {
    use sha2::{Digest, Sha256};
    hex::encode(&Sha256::digest(text)[..3])
}
