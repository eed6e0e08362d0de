//! The intent to convert tables, and what a plan reports about one conversion.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ErrorCode, Problem, TableFormat};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ConvertRequest {
    /// The connection in which table names are looked up. Paths need none.
    pub connection: Option<String>,
    /// Overrides a Databricks connection's warehouse.
    #[ts(optional)]
    pub warehouse_id: Option<String>,
    pub targets: Vec<ConvertTarget>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ConvertTarget {
    /// A path, a URL, or a name within the connection.
    pub table: String,
    pub to: TableFormat,
    #[serde(default)]
    pub options: ConvertOptions,
}

impl ConvertTarget {
    /// In a refresh, only the table can tell.
    pub fn destination(&self) -> Option<TableFormat> {
        (!self.options.refresh).then_some(self.to)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ConvertOptions {
    /// Accepts lost rules and layouts. It never covers values.
    pub accept_loss: bool,
    /// Makes Delta to Iceberg a cutover instead of `uniform`.
    pub iceberg_physical: bool,
    /// Deletes the backup once the result is verified, which rules out undo.
    pub no_backup: bool,
    /// Rewrites every data file, even those that could be kept.
    pub rewrite: bool,
    /// Merges each partition's small files.
    pub compact: bool,
    /// Rewrites the files that would need deletion vectors, delete files or column mapping, which old readers lack.
    pub basic: bool,
    /// Lets a Delta result find its columns by id, which keeps more files, and which some readers ignore.
    pub map_by_id: bool,
    /// Lets a Delta result keep files that hold a column in a narrower type, which Spark 3 cannot read.
    pub widen_types: bool,
    /// The columns by which a Hudi result finds a row. With none, it adopts the files and takes only appends.
    pub record_key: Vec<String>,
    /// The column whose greater value wins when a Hudi result gets two rows with one key.
    pub ordering_field: Option<String>,
    /// Brings a converted table up to date, in the format that it has, instead of converting it.
    pub refresh: bool,
    /// The format version of an Iceberg result: 2 or 3. If absent, 2.
    pub iceberg_version: Option<u8>,
    pub verify: VerifyLevel,
    /// Corrects the partition columns inferred from a Parquet table's folders.
    pub partitions: Vec<PartitionColumn>,
    /// The zone of timestamp partition values that state none. UTC if absent.
    pub time_zone: Option<String>,
    /// The name of an Iceberg table's current metadata file.
    pub iceberg_metadata: Option<String>,
    /// Where a copying strategy puts its result.
    pub location: Option<String>,
    /// Skips the table unless it has this format.
    #[ts(optional)]
    pub source_format: Option<TableFormat>,
    /// Also enters the result of a conversion by path in this catalog.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub register: Option<crate::CatalogName>,
}

impl ConvertOptions {
    /// A warehouse lays out its results itself, and an option must not be passed over in silence.
    pub fn refuse_on_warehouse(&self, fqn: &str) -> Option<Problem> {
        let given = [
            (self.compact, "--compact"),
            (self.basic, "--basic"),
            (self.map_by_id, "--map-by-id"),
            (self.widen_types, "--widen-types"),
            (!self.record_key.is_empty(), "--record-key"),
            (self.refresh, "a refresh"),
            (self.register.is_some(), "--register"),
            (self.iceberg_version.is_some(), "--iceberg-version"),
        ];
        let (_, option) = given.into_iter().find(|(is_given, _)| *is_given)?;
        let message = format!("{fqn} is converted by a SQL warehouse, and {option} is for tables in folders");
        Some(Problem::new(ErrorCode::Unsupported, message, "Leave that option out."))
    }

    pub fn insist_on_source(&self, fqn: &str, found: TableFormat) -> Result<(), Problem> {
        self.source_format.filter(|stated| *stated != found).map_or(Ok(()), |stated| {
            Err(Problem::new(
                ErrorCode::WrongFormat,
                format!("{fqn} is {found}, not {stated}"),
                "Check the table, and state its real format.",
            ))
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum VerifyLevel {
    /// Schema, files and row counts, and a checksum of rewritten data.
    #[default]
    Standard,
    /// Also a checksum of every row.
    Full,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PartitionColumn {
    pub name: String,
    /// For example `string`, `date` or `decimal(10,2)`.
    pub data_type: String,
}

impl FromStr for PartitionColumn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once(':').map(|(name, data_type)| (name.trim(), data_type.trim())) {
            Some((name, data_type)) if !name.is_empty() && !data_type.is_empty() => {
                Ok(Self { name: name.into(), data_type: data_type.into() })
            }
            _ => Err(format!("`{text}` is not NAME:TYPE, as in year:int")),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// New metadata over the same data files.
    Metadata,
    /// New metadata, and some data files written again.
    Rewrite,
    /// The table stays Delta and gains Iceberg metadata.
    Uniform,
    /// Files that a Parquet writer added to a converted table become part of it.
    Append,
    /// The warehouse writes a Delta log over the same data files.
    ConvertToDelta,
    /// The warehouse builds a copy, which takes the table's name. The next two are alike.
    CtasDelta,
    CtasIceberg,
    CtasParquet,
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Metadata => "metadata",
            Self::Rewrite => "rewrite",
            Self::Uniform => "uniform",
            Self::Append => "append",
            Self::ConvertToDelta => "convert_to_delta",
            Self::CtasDelta => "ctas_delta",
            Self::CtasIceberg => "ctas_iceberg",
            Self::CtasParquet => "ctas_parquet",
        })
    }
}

/// What a conversion does to a table's live data files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Impact {
    pub rows: u64,
    pub bytes: u64,
    pub files_kept: u64,
    pub files_moved: u64,
    pub files_rewritten: u64,
    pub bytes_to_rewrite: u64,
    pub rewrites: Vec<RewriteGroup>,
    /// The partition columns of the result.
    pub partitions: Vec<PartitionColumn>,
    /// The partition columns read from folder names, which the user may correct.
    pub inferred_partitions: Vec<PartitionColumn>,
    /// The zone in which zone-less timestamp partition values are read or written, if there are any.
    pub time_zone: Option<String>,
    /// For a Hudi result, the top-level columns, and the names of those that its record key could have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub columns: Vec<PartitionColumn>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub key_columns: Vec<String>,
    /// The options with which Spark goes on writing a Hudi result.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub writer_options: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub is_refresh: bool,
}

/// The files that must be rewritten for one reason.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RewriteGroup {
    pub reason: String,
    pub files: u64,
    pub bytes: u64,
    /// The first [`Self::MAX_PATHS`] of them.
    pub paths: Vec<String>,
}

impl RewriteGroup {
    pub const MAX_PATHS: usize = 1000;
}
