//! The parts of the metastore's API that are used. Every method is in versions 2.3 to 4, and fields have Glue's names.

use Shape::{Bool, Int, List, Struct, Text, TextMap};

pub type Fields = &'static [(i16, &'static str, Shape)];

pub enum Shape {
    Bool,
    Int,
    Text,
    TextMap,
    List(&'static Shape),
    Struct(Fields),
}

pub struct Method {
    pub name: &'static str,
    pub arguments: Fields,
    pub returns: Shape,
    /// The id of the exception which says that there is no such object.
    pub absence: Option<i16>,
}

const TEXTS: Shape = List(&Text);
const COLUMNS: Shape = List(&Struct(&[(1, "Name", Text), (2, "Type", Text), (3, "Comment", Text)]));
const STORAGE: Shape = Struct(&[
    (1, "Columns", COLUMNS),
    (2, "Location", Text),
    (3, "InputFormat", Text),
    (4, "OutputFormat", Text),
    (5, "Compressed", Bool),
    (6, "NumberOfBuckets", Int),
    (
        7,
        "SerdeInfo",
        Struct(&[(1, "Name", Text), (2, "SerializationLibrary", Text), (3, "Parameters", TextMap)]),
    ),
    (8, "BucketColumns", TEXTS),
    (9, "SortColumns", List(&Struct(&[(1, "Column", Text), (2, "SortOrder", Int)]))),
    (10, "Parameters", TextMap),
]);
pub const TABLE: Shape = Struct(&[
    (1, "Name", Text),
    (2, "DatabaseName", Text),
    (3, "Owner", Text),
    (4, "CreateTime", Int),
    (7, "StorageDescriptor", STORAGE),
    (8, "PartitionKeys", COLUMNS),
    (9, "Parameters", TextMap),
    (10, "ViewOriginalText", Text),
    (11, "ViewExpandedText", Text),
    (12, "TableType", Text),
]);
const PARTITIONS: Shape = List(&Struct(&[
    (1, "Values", TEXTS),
    (2, "DatabaseName", Text),
    (3, "TableName", Text),
    (6, "StorageDescriptor", STORAGE),
    (7, "Parameters", TextMap),
]));
const DATABASE: Shape = Struct(&[
    (1, "Name", Text),
    (2, "Description", Text),
    (3, "LocationUri", Text),
    (4, "Parameters", TextMap),
    (6, "Owner", Text),
]);
const OBJECT: Shape =
    Struct(&[(1, "Kind", Int), (2, "DatabaseName", Text), (3, "Name", Text), (5, "Column", Text)]);
const PRIVILEGES: Shape = List(&Struct(&[
    (1, "Object", OBJECT),
    (2, "Principal", Text),
    (3, "PrincipalKind", Int),
    (4, "Grant", Struct(&[(1, "Privilege", Text)])),
]));
const SCHEMA: (i16, &str, Shape) = (1, "schema", Text);
const NAME: (i16, &str, Shape) = (2, "name", Text);
const NOTHING: Shape = Struct(&[]);

const fn method(name: &'static str, arguments: Fields, returns: Shape, absence: Option<i16>) -> Method {
    Method { name, arguments, returns, absence }
}

pub const SET_UGI: Method = method("set_ugi", &[(1, "user", Text), (2, "groups", TEXTS)], TEXTS, None);
pub const GET_DATABASES: Method = method("get_all_databases", &[], TEXTS, None);
pub const GET_DATABASE: Method = method("get_database", &[SCHEMA], DATABASE, Some(1));
pub const ALTER_DATABASE: Method =
    method("alter_database", &[SCHEMA, (2, "database", DATABASE)], NOTHING, Some(2));
pub const GET_TABLE_NAMES: Method = method("get_all_tables", &[SCHEMA], TEXTS, None);
pub const GET_TABLES: Method = method(
    "get_table_objects_by_name_req",
    &[(
        1,
        "request",
        Struct(&[SCHEMA, (2, "names", TEXTS), (3, "capabilities", Struct(&[(1, "values", List(&Int))]))]),
    )],
    Struct(&[(1, "tables", List(&TABLE))]),
    Some(3),
);
pub const CREATE_TABLE: Method = method("create_table", &[(1, "table", TABLE)], NOTHING, Some(4));
pub const DROP_TABLE: Method =
    method("drop_table", &[SCHEMA, NAME, (3, "deletes_data", Bool)], NOTHING, Some(1));
pub const ALTER_TABLE: Method = method(
    "alter_table_with_environment_context",
    &[SCHEMA, NAME, (3, "table", TABLE), (4, "context", Struct(&[(1, "properties", TextMap)]))],
    NOTHING,
    None,
);
/// Its limit is a short, which is left out for all.
pub const GET_PARTITION_NAMES: Method = method("get_partition_names", &[SCHEMA, NAME], TEXTS, None);
pub const GET_PARTITIONS: Method =
    method("get_partitions_by_names", &[SCHEMA, NAME, (3, "names", TEXTS)], PARTITIONS, Some(2));
pub const ADD_PARTITIONS: Method = method("add_partitions", &[(1, "partitions", PARTITIONS)], Int, None);
pub const GET_FUNCTION_NAMES: Method = method("get_functions", &[SCHEMA, (2, "pattern", Text)], TEXTS, None);
pub const GET_FUNCTION: Method = method(
    "get_function",
    &[SCHEMA, NAME],
    Struct(&[(3, "ClassName", Text), (4, "OwnerName", Text)]),
    Some(2),
);
pub const LIST_PRIVILEGES: Method = method("list_privileges", &[(3, "object", OBJECT)], PRIVILEGES, None);
pub const GRANT_PRIVILEGES: Method =
    method("grant_privileges", &[(1, "bag", Struct(&[(1, "privileges", PRIVILEGES)]))], Bool, None);
const KEYS: Shape = Struct(&[(1, "keys", List(&NOTHING))]);
pub const GET_PRIMARY_KEYS: Method =
    method("get_primary_keys", &[(1, "request", Struct(&[SCHEMA, NAME]))], KEYS, Some(2));
pub const GET_FOREIGN_KEYS: Method = method(
    "get_foreign_keys",
    &[(1, "request", Struct(&[(3, "schema", Text), (4, "name", Text)]))],
    KEYS,
    Some(2),
);
