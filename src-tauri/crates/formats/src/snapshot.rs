//! A table's current state, whatever its format.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono_tz::Tz;
use lakeshift_core::{ConvertOptions, Finding, PartitionColumn, TableFormat};
use roaring::RoaringTreemap;

use crate::file::{Bindings, Footer, Matching, Seen, bind};
use crate::schema::{Field, Type};
use crate::storage::Chunks;
use crate::table::hudi::Merge;
use crate::value::Value;
use crate::{Error, Folder, RelPath, Result};

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub(crate) format: TableFormat,
    pub(crate) schema: Vec<Field>,
    pub(crate) matching: Matching,
    /// Columns whose value every file has among its constants.
    pub(crate) partition_columns: Vec<String>,
    /// The live data files, in path order.
    pub(crate) files: Vec<DataFile>,
    /// Files that say which rows are deleted or changed, or that hold none.
    pub(crate) delete_files: Vec<RelPath>,
    /// The metadata file that makes this state current.
    pub(crate) head: Option<RelPath>,
    /// Whether Delta's own UniForm keeps Iceberg metadata for this table.
    pub(crate) has_own_uniform: bool,
    pub(crate) comment: Option<String>,
    /// The user's own properties, without those that steer the format.
    pub(crate) properties: BTreeMap<String, String>,
    /// Rules and layouts that only this format holds, each as a sentence about its loss.
    pub(crate) rules: Vec<String>,
    /// What the reader noticed or had to assume.
    pub(crate) findings: Vec<Finding>,
    /// Variant columns, which the schema holds as their two binary parts.
    pub(crate) variants: Vec<String>,
    /// Whether some partition value was a timestamp without a zone.
    pub(crate) assumed_zone: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct DataFile {
    pub path: RelPath,
    pub footer: Footer,
    /// The columns whose value comes from metadata or the folder name.
    pub constants: Constants,
    /// Positions of deleted rows.
    pub deleted: RoaringTreemap,
    /// The size and row count that the table's metadata states.
    pub recorded_size: Option<u64>,
    pub recorded_rows: Option<u64>,
    /// Why no other format can keep it, if its own reader knows.
    pub unfit: Option<&'static str>,
    /// Hudi's logs, which change its rows. The footer is then that of the merged rows.
    pub logs: Option<Arc<Merge>>,
}

pub(crate) type Constants = Vec<(String, Option<Value>)>;

impl DataFile {
    pub fn new(path: RelPath, footer: Footer, constants: Constants) -> Self {
        Self {
            path,
            footer,
            constants,
            deleted: RoaringTreemap::new(),
            recorded_size: None,
            recorded_rows: None,
            unfit: None,
            logs: None,
        }
    }

    pub fn open(&self, folder: &Folder) -> Result<Chunks> {
        self.logs.as_ref().map_or_else(|| Chunks::open(folder, &self.path), |logs| logs.merged(folder))
    }

    pub fn live_rows(&self) -> u64 {
        self.footer.rows.saturating_sub(self.deleted.len())
    }

    pub fn is_wholly_deleted(&self) -> bool {
        !self.deleted.is_empty() && self.live_rows() == 0
    }

    /// The outer option says whether the column is constant, the inner whether it is not null.
    pub fn constant(&self, column: &str) -> Option<Option<&Value>> {
        self.constants.iter().find(|(name, _)| name == column).map(|(_, value)| value.as_ref())
    }

    /// Whether the file itself has a top-level column of this name.
    pub fn stores(&self, column: &str) -> bool {
        self.footer.layout.fields.iter().any(|field| field.name == column)
    }

    pub fn partition_value(&self, column: &str) -> Option<&Value> {
        self.constant(column).flatten()
    }
}

impl Snapshot {
    pub(crate) fn new(format: TableFormat, schema: Vec<Field>, matching: Matching) -> Self {
        Self {
            format,
            schema,
            matching,
            partition_columns: Vec::new(),
            files: Vec::new(),
            delete_files: Vec::new(),
            head: None,
            has_own_uniform: false,
            comment: None,
            properties: BTreeMap::new(),
            rules: Vec::new(),
            findings: Vec::new(),
            variants: Vec::new(),
            assumed_zone: false,
        }
    }

    pub(crate) fn rows(&self) -> u64 {
        self.files.iter().map(DataFile::live_rows).fold(0, u64::saturating_add)
    }

    pub fn uses_files_under(&self, folder: &str) -> bool {
        self.files.iter().map(|file| &file.path).chain(&self.delete_files).any(|path| path.is_under(folder))
    }

    /// Where each column is in a file.
    pub(crate) fn bindings(&self, file: &DataFile) -> Bindings {
        bind(&self.schema, &file.footer.layout.fields, self.matching)
    }
}

/// What a reader cannot learn from the table itself.
#[derive(Debug, Clone)]
pub struct ReadOptions {
    pub(crate) partitions: Vec<PartitionColumn>,
    pub(crate) zone: Tz,
    pub(crate) iceberg_metadata: Option<String>,
    /// Whether to take the footers that an earlier `uniform` conversion remembered, instead of reading them.
    pub(crate) remembers: bool,
    pub(crate) seen: Arc<Seen>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            partitions: Vec::new(),
            zone: Tz::UTC,
            iceberg_metadata: None,
            remembers: false,
            seen: Arc::default(),
        }
    }
}

impl ReadOptions {
    /// Refuses options that could suit no table.
    pub fn check(options: &ConvertOptions) -> Result<()> {
        options
            .partitions
            .iter()
            .try_for_each(|column| stated_type(column).map(drop))
            .map_err(Error::InvalidOption)?;
        Self::of(options).map(drop)
    }

    pub fn of(options: &ConvertOptions) -> Result<Self> {
        if let Some(version) = options.iceberg_version.filter(|version| !matches!(version, 2 | 3)) {
            return Err(Error::InvalidOption(format!(
                "Iceberg's format version can be 2 or 3, but not {version}"
            )));
        }
        if options.ordering_field.is_some() && options.record_key.is_empty() {
            return Err(Error::InvalidOption("An ordering field needs a record key (--record-key)".into()));
        }
        let zone = options.time_zone.as_deref().map_or(Ok(Tz::UTC), parse_zone)?;
        Ok(Self {
            partitions: options.partitions.clone(),
            zone,
            iceberg_metadata: options.iceberg_metadata.clone(),
            ..Self::default()
        })
    }
}

pub(crate) fn parse_zone(name: &str) -> Result<Tz> {
    let zone = chrono_tz::TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim()));
    zone.ok_or_else(|| {
        Error::InvalidOption(format!("`{name}` is not a time zone such as UTC or Europe/Oslo"))
    })
}

/// Whether a table property is the user's own, and so means the same in another format.
pub(crate) fn is_user_property(key: &str) -> bool {
    const PREFIXES: [&str; 11] = [
        "delta.",
        "write.",
        "read.",
        "commit.",
        "history.",
        "schema.",
        "gc.",
        "engine.",
        "encryption.",
        "compatibility.",
        "lakeshift.",
    ];
    const KEYS: [&str; 6] =
        ["comment", "format-version", "uuid", "table_type", "metadata_location", "storage_handler"];
    !PREFIXES.iter().any(|prefix| key.starts_with(prefix)) && !KEYS.contains(&key)
}

pub(crate) fn stated_type(column: &PartitionColumn) -> Result<Type, String> {
    column.data_type.parse().map_err(|()| {
        let known = "string, boolean, byte, short, int, long, float, double, decimal(p,s), date, timestamp, timestamp_ntz";
        format!("`{}` is not one of the types ({known}) for partition column `{}`", column.data_type, column.name)
    })
}
