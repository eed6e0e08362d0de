//! What a crawl finds. It is stored as JSON, so its fields are a file format.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Problem;

pub const HIVE_CATALOG: &str = "hive_metastore";
pub const SKIP_MARKER: &str = "databricks.labs.ucx.skip";
pub const UPGRADED_TO: &str = "upgraded_to";
pub const UPGRADED_FROM: &str = "upgraded_from";
pub const UPGRADED_FROM_WORKSPACE: &str = "upgraded_from_workspace_id";

pub type Properties = BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ObjectKind {
    Schema,
    #[default]
    Table,
    View,
    Function,
    Cluster,
}

impl ObjectKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Schema => "schema",
            Self::Table => "table",
            Self::View => "view",
            Self::Function => "function",
            Self::Cluster => "cluster",
        }
    }

    pub fn is_relation(self) -> bool {
        matches!(self, Self::Table | Self::View)
    }
}

/// A name in the Hive metastore, in lower case.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Source {
    /// Empty for a cluster.
    pub schema: String,
    /// Empty for a schema; a cluster's id.
    pub name: String,
}

impl Source {
    pub fn new(schema: &str, name: &str) -> Self {
        Self { schema: schema.to_lowercase(), name: name.to_lowercase() }
    }

    pub fn is_schema(&self) -> bool {
        self.name.is_empty()
    }

    /// Unique in an inventory, such as `table:sales.orders`.
    pub fn id(&self, kind: ObjectKind) -> String {
        format!("{}:{self}", kind.word())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.schema.is_empty() || self.name.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}", self.schema, self.name)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct HiveObject {
    pub kind: ObjectKind,
    pub source: Source,
    pub owner: Option<String>,
    pub comment: Option<String>,
    pub is_managed: bool,
    /// The provider in upper case, such as `DELTA`, `CSV` or `HIVE`.
    pub format: Option<String>,
    pub serde: Option<SerdeClasses>,
    pub location: Option<String>,
    /// Absent while unknown.
    pub columns: Option<Vec<HiveColumn>>,
    pub partitioned_by: Vec<String>,
    /// How many its catalog lists, where that has been read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub partitions: Option<u64>,
    pub bucketing: Option<Bucketing>,
    pub properties: Properties,
    /// Storage and SerDe options.
    pub options: Properties,
    /// The properties come from a bulk listing, which can miss or misread some. Reading details settles them.
    pub is_sketch: bool,
    /// Tells a later crawl whether the listing's properties are still the same.
    pub listing_digest: Option<String>,
    pub view: Option<ViewDefinition>,
    pub function: Option<FunctionDefinition>,
    pub cluster: Option<ClusterDefinition>,
    /// Absent while unknown.
    pub bytes: Option<u64>,
    pub why_no_size: Option<String>,
    /// The grants on the object itself. Absent while unknown.
    pub grants: Option<Vec<Grant>>,
    pub why_no_grants: Option<String>,
    /// Why it could not be read.
    pub error: Option<Problem>,
    /// The error is an earlier crawl's. It stands until the details are read again.
    #[ts(skip)]
    pub has_earlier_error: bool,
}

impl HiveObject {
    pub fn new(kind: ObjectKind, schema: &str, name: &str) -> Self {
        Self { kind, source: Source::new(schema, name), ..Self::default() }
    }

    /// Here, so that the parser is built with this crate's optimisation. So is the writer, below.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    /// The object and its outline.
    pub fn to_json(&self) -> serde_json::Result<[String; 2]> {
        Ok([serde_json::to_string(self)?, serde_json::to_string(&super::Outline::of(self))?])
    }

    /// Readies it to be stored: no secrets, grants in order, and as owner whoever holds `OWN`.
    pub fn tidy(&mut self) {
        super::redact::object(self);
        for grants in self.grants.iter_mut() {
            grants.sort();
            grants.dedup();
        }
        let owner = self.grants.iter().flatten().find(|grant| grant.action == "OWN" && !grant.is_denial);
        self.owner = owner.map(|grant| grant.principal.clone()).or(self.owner.take());
    }

    pub fn failed(self, problem: Problem) -> Self {
        Self { error: Some(problem), ..self }
    }

    pub fn id(&self) -> String {
        self.source.id(self.kind)
    }

    pub fn is_delta(&self) -> bool {
        self.format.as_deref() == Some("DELTA")
    }

    pub fn has_skip_marker(&self) -> bool {
        self.properties.get(SKIP_MARKER).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct HiveColumn {
    pub name: String,
    /// As SQL in lower case, and never shortened.
    pub data_type: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SerdeClasses {
    pub library: String,
    pub input_format: String,
    pub output_format: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Bucketing {
    pub buckets: u32,
    pub columns: Vec<String>,
    pub sorted_by: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ViewDefinition {
    pub text: String,
    /// The `catalog.schema` in which its unqualified names are looked up. Absent if the metastore does not say.
    pub binds_in: Option<String>,
    /// The query's own column names when the view was created.
    pub query_columns: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct FunctionDefinition {
    /// Set for a function in a JAR, which has nothing else.
    pub class: Option<String>,
    pub returns_table: bool,
    pub inputs: Vec<String>,
    /// One type, or a table's columns.
    pub returns: Vec<String>,
    pub body: Option<String>,
    pub is_deterministic: Option<bool>,
    pub data_access: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ClusterDefinition {
    pub label: String,
    /// The access mode as Databricks spells it.
    pub mode: String,
    pub uses_passthrough: bool,
    pub runtime: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Grant {
    pub principal: String,
    /// Such as `SELECT`, `USAGE` or `OWN`.
    pub action: String,
    pub is_denial: bool,
}

impl Grant {
    /// Hive spells a denial `DENIED_SELECT`.
    pub fn new(principal: &str, action: &str) -> Self {
        let action = action.trim().to_uppercase();
        let denied = action.strip_prefix("DENIED_");
        Self {
            principal: principal.into(),
            is_denial: denied.is_some(),
            action: denied.unwrap_or(&action).into(),
        }
    }
}

/// The grants to keep when they cannot be read again: a denial must not lapse through a failure.
pub fn if_denying(grants: Option<Vec<Grant>>) -> Option<Vec<Grant>> {
    grants.filter(|grants| grants.iter().any(|grant| grant.is_denial))
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} to {}", if self.is_denial { "DENY " } else { "" }, self.action, self.principal)
    }
}
