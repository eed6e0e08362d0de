//! An object's class, and the routes that the class allows.

use super::{ObjectClass, Route, StorageKind};
use crate::inventory::{Item, ObjectKind, Outline};
use crate::storage::{Mounts, Storage};

const SYNCABLE: [&str; 7] = ["DELTA", "PARQUET", "CSV", "JSON", "ORC", "TEXT", "AVRO"];
/// Words in the name of a provider that reads another database.
const DATABASES: [&str; 19] = [
    "MONGO",
    "MONGODB",
    "COSMOS",
    "COSMOSDB",
    "CASSANDRA",
    "KUSTO",
    "ELASTICSEARCH",
    "HBASE",
    "JDBC",
    "MYSQL",
    "MARIADB",
    "POSTGRESQL",
    "SQLSERVER",
    "SQLDW",
    "ORACLE",
    "TERADATA",
    "SNOWFLAKE",
    "REDSHIFT",
    "BIGQUERY",
];

pub(super) fn is_file_format(format: &str) -> bool {
    SYNCABLE.contains(&format) || ["HIVE", "ICEBERG", "HUDI", "XML", "BINARYFILE", "LIBSVM"].contains(&format)
}

/// The first class that fits. A JDBC table has a location, but nothing lies there.
pub fn classify(outline: &Outline, mounts: &Mounts, is_local: bool) -> (ObjectClass, Option<Storage>) {
    let format = match (outline.kind, &outline.format) {
        (ObjectKind::Schema, _) => return (ObjectClass::Schema, None),
        (ObjectKind::View, _) => return (ObjectClass::View, None),
        (ObjectKind::Function, _) => return (ObjectClass::Function, None),
        (ObjectKind::Cluster, _) => return (ObjectClass::Cluster, None),
        (ObjectKind::Table, None) => return (ObjectClass::Unknown, None),
        (ObjectKind::Table, Some(format)) => format.as_str(),
    };
    if format == "DATABRICKS" || format.split('.').any(|word| DATABASES.contains(&word)) {
        return (ObjectClass::Jdbc, None);
    }
    let storage = outline.location.as_ref().map(|location| mounts.locate(location, is_local));
    let class = match storage.as_ref().map(|storage| storage.kind) {
        None => ObjectClass::ExternalOther,
        Some(StorageKind::Dataset) => ObjectClass::DatabricksDataset,
        Some(StorageKind::Unsupported) => ObjectClass::UnsupportedStorage,
        _ if outline.is_bucketed => ObjectClass::Bucketed,
        Some(StorageKind::DbfsRoot) if outline.is_delta() => ObjectClass::DbfsRootDelta,
        Some(StorageKind::DbfsRoot) => ObjectClass::DbfsRootOther,
        _ if outline.is_managed => ObjectClass::ManagedOutsideRoot,
        _ if SYNCABLE.contains(&format) => ObjectClass::ExternalSync,
        _ if format == "HIVE" => ObjectClass::ExternalSerde,
        _ => ObjectClass::ExternalOther,
    };
    (class, storage)
}

/// The routes that a mapping can choose among, the default first.
pub fn routes(item: &Item) -> &'static [Route] {
    use ObjectClass::*;
    use Route::{AsExternal, Clone, Copy, InPlace, Sync};

    let Outline { format, has_plain_serde, relies_on, .. } = &item.outline;
    let is_delta = item.outline.is_delta();
    let is_syncable = || format.as_deref().is_some_and(|format| SYNCABLE.contains(&format));
    match item.class {
        ExternalSync if is_delta => &[Sync, Clone, Copy],
        ExternalSync => &[Sync, Copy],
        ExternalSerde if *has_plain_serde => &[InPlace, Copy],
        ManagedOutsideRoot if is_delta => &[Clone, Copy, AsExternal],
        ManagedOutsideRoot if is_syncable() => &[Copy, AsExternal],
        DbfsRootDelta | UnsupportedStorage | ExternalOther if is_delta => &[Clone, Copy],
        DbfsRootDelta | DbfsRootOther | ManagedOutsideRoot | ExternalSerde | ExternalOther | Bucketed
        | UnsupportedStorage => &[Copy],
        Function if relies_on.is_some() => &[Route::None],
        View | Function | Schema => &[Route::Recreate],
        DatabricksDataset | Jdbc | Cluster | Unknown => &[Route::None],
    }
}
