//! The places that Lakeshift works on, and how it signs in to them.

use std::fmt;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::terms::terms;
use crate::{Problem, TableFormat};

/// A folder or a bucket of tables, a Databricks workspace, or a catalog on a server. It holds no secret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Connection {
    pub name: String,
    /// The folder's path, the bucket's or workspace's URL, or the catalog's address.
    pub location: String,
    pub colour: Option<Colour>,
    /// Plans and dry runs are allowed, and nothing else.
    #[serde(default)]
    pub read_only: bool,
    /// Absent for a folder.
    pub databricks: Option<DatabricksSettings>,
    /// Present for a folder in an object store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub bucket: Option<BucketSettings>,
    /// Present for a Hive Metastore, Glue or open-source Unity Catalog.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub catalog: Option<CatalogSettings>,
}

terms! {
    /// Their addresses are `thrift://HOST:PORT`, `glue://REGION` or `glue://REGION/ACCOUNT`, and an http or https URL.
    CatalogKind {
        Hive "hive" "Hive Metastore",
        Glue "glue" "AWS Glue",
        Unity "unity" "Unity Catalog",
    }
}

impl CatalogKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Hive => "a Hive Metastore",
            Self::Glue => "a Glue catalog",
            Self::Unity => "a Unity Catalog server",
        }
    }

    pub fn holds(self, format: TableFormat) -> bool {
        self != Self::Unity || matches!(format, TableFormat::Delta | TableFormat::Parquet)
    }

    pub fn lists_partitions(self) -> bool {
        self != Self::Unity
    }

    /// Whether a table's entry has to be dropped to change its format.
    pub fn creates_anew(self, is_partitioned: bool) -> bool {
        self == Self::Unity || (self == Self::Hive && is_partitioned)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct CatalogSettings {
    pub kind: CatalogKind,
    /// Hive and Glue: what it is upgraded into. It is given as a Unity Catalog connection's name or a folder, and kept
    /// as that address or path. If absent, a local catalog in Lakeshift's own folder.
    pub target: Option<String>,
    /// Glue: an AWS profile, and a URL in place of AWS's own.
    pub profile: Option<String>,
    pub endpoint: Option<String>,
    /// Unity: where its token is, in the keyring or in `LAKESHIFT_UNITY_TOKEN`. Absent if the server asks for none.
    pub token: Option<SecretPlace>,
    /// Unity: the folder or URL under which copies go that have no location of their own.
    pub storage_root: Option<String>,
}

impl From<CatalogKind> for CatalogSettings {
    fn from(kind: CatalogKind) -> Self {
        Self { kind, target: None, profile: None, endpoint: None, token: None, storage_root: None }
    }
}

/// What is absent comes from where the cloud's own tools keep it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct BucketSettings {
    /// Whether it signs in with a secret in the keyring, and not as the cloud's own tools do.
    pub has_keys: bool,
    /// The id that goes with an S3 secret.
    pub key_id: Option<String>,
    /// An AWS profile.
    pub profile: Option<String>,
    /// The URL of a store other than the cloud's own, such as MinIO.
    pub endpoint: Option<String>,
    pub region: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DatabricksSettings {
    pub sign_in: SignIn,
    pub secrets: SecretPlace,
    /// Needed where one host serves several workspaces. It is taken from a pasted URL.
    pub workspace_id: Option<String>,
    pub warehouse_id: Option<String>,
    /// An all-purpose cluster, for what a SQL warehouse cannot do, such as listing mounts.
    pub cluster_id: Option<String>,
    /// Results are also appended to tables in this catalog's `logs` schema.
    pub audit_catalog: Option<String>,
    /// The URL under which Parquet copies go, unless a location is given.
    pub parquet_root: Option<String>,
    /// Set by a deep test. An Iceberg copy is then built under its final name.
    pub cannot_rename_iceberg: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum SignIn {
    /// OAuth with PKCE. The secret is the refresh token.
    Browser {
        client_id: Option<String>,
    },
    /// The secret is a personal access token.
    #[default]
    Token,
    /// The secret is the principal's Databricks OAuth secret.
    ServicePrincipal {
        client_id: String,
    },
    /// The secret is the principal's Microsoft Entra client secret.
    Entra {
        tenant_id: String,
        client_id: String,
    },
    AzureCli {
        tenant_id: Option<String>,
    },
    DatabricksCli {
        profile: Option<String>,
    },
}

impl SignIn {
    /// The two command lines keep their own.
    pub fn has_secret(&self) -> bool {
        !matches!(self, Self::AzureCli { .. } | Self::DatabricksCli { .. })
    }

    /// The name of the secret that a person must supply, if any, and the variable that can hold it.
    pub fn typed_secret(&self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Token => Some(("access token", "DATABRICKS_TOKEN")),
            Self::ServicePrincipal { .. } => Some(("client secret", "DATABRICKS_CLIENT_SECRET")),
            Self::Entra { .. } => Some(("client secret", "ARM_CLIENT_SECRET")),
            Self::Browser { .. } | Self::AzureCli { .. } | Self::DatabricksCli { .. } => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SecretPlace {
    #[default]
    Keyring,
    /// Kept until the process ends.
    Memory,
    /// Read from the sign-in method's variable at each use.
    Environment,
}

/// It can be received, but neither serialised nor printed.
#[derive(Clone, PartialEq, Eq, Deserialize, TS)]
pub struct Secret(String);

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// Without the white space that a paste brings along.
    pub fn expose(&self) -> &str {
        self.0.trim()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// A connection to add, or to put in another's place.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct ConnectionDraft {
    pub connection: Connection,
    /// The name of the connection that is being edited.
    pub replaces: Option<String>,
    /// Absent to keep the stored one, which only works while the host and the sign-in stay the same.
    pub secret: Option<Secret>,
    /// Takes the secret from this [`Profile`] instead.
    pub profile: Option<String>,
}

/// A profile of `~/.databrickscfg`, or the `DATABRICKS_*` variables, as a connection that could be added.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Profile {
    pub name: String,
    /// The one that Databricks' own tools would use.
    pub is_default: bool,
    pub connection: Option<Connection>,
    /// Why it cannot be imported.
    pub problem: Option<Problem>,
}

impl Profile {
    /// The name of the profile that the variables make, and of the connection that needs no adding.
    pub const ENVIRONMENT: &str = "env";
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SqlWarehouse {
    pub id: String,
    pub name: String,
    pub size: Option<String>,
    /// As Databricks spells it: `RUNNING`, `STARTING`, `STOPPING`, `STOPPED` and others.
    pub state: String,
}

/// One line of a connection's test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Check {
    pub name: String,
    pub state: CheckState,
    /// What was found, or what went wrong.
    pub detail: String,
    pub remedy: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckState {
    Passed,
    Failed,
    NotRun,
}

impl Check {
    pub fn of(name: impl Into<String>, result: Result<String, Problem>) -> Self {
        let name = name.into();
        match result {
            Ok(detail) => Self { name, state: CheckState::Passed, detail, remedy: None },
            Err(problem) => Self {
                name,
                state: CheckState::Failed,
                detail: problem.message,
                remedy: Some(problem.next_step),
            },
        }
    }

    pub fn not_run(name: impl Into<String>, detail: &str, remedy: Option<&str>) -> Self {
        Self {
            name: name.into(),
            state: CheckState::NotRun,
            detail: detail.into(),
            remedy: remedy.map(Into::into),
        }
    }
}

/// Whether a URL's host is this machine, so that a secret may go there in plain HTTP, though never through a proxy.
pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
