use clap::{Args, Subcommand, ValueEnum};
use lakeshift_core::{Colour, SecretPlace};

#[derive(Subcommand)]
pub enum ConnectionCommand {
    /// Add a Databricks workspace or a bucket, and sign in to it
    #[command(after_help = "\
A token or a secret key is asked for, or read from standard input; it is never an argument.

Examples:
  lakeshift connection add prod --host https://dbc-1234.cloud.databricks.com
  lakeshift connection add ci --host adb-1.2.azuredatabricks.net --auth token --warehouse 5a1f < token.txt
  lakeshift connection add dev --profile DEFAULT --colour green
  lakeshift connection add lake --bucket s3://acme-lake/warehouse --aws-profile analytics
  lakeshift connection add minio --bucket s3://lake --endpoint http://localhost:9000 --key-id admin")]
    Add {
        name: String,
        /// Start from this profile of ~/.databrickscfg; `env` is the DATABRICKS_* variables
        #[arg(long, required_unless_present_any = ["host", "bucket", "hive", "glue", "unity"], conflicts_with = "bucket")]
        profile: Option<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Change a connection's settings; an empty value clears one
    #[command(after_help = "\
Example:
  lakeshift connection set prod --warehouse 5a1f --audit-catalog ops --read-only false")]
    Set {
        name: String,
        /// Give it this name
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Sign in again, or replace the secret
    SignIn { name: Option<String> },
    /// List the connections
    List,
    /// List the profiles that can be imported
    Profiles,
    /// List a workspace's SQL warehouses
    Warehouses {
        name: Option<String>,
        /// Start the connection's warehouse, and wait until it runs
        #[arg(long)]
        start: bool,
    },
    /// Check reachability, sign-in, the warehouse and privileges
    #[command(after_help = "\
Examples:
  lakeshift connection test prod
  lakeshift connection test prod --deep --schema main.scratch")]
    Test {
        name: Option<String>,
        /// Also rehearse each conversion and upgrade route on tiny tables, which are then dropped
        #[arg(long, requires = "schema")]
        deep: bool,
        /// Check the privileges on this schema; with --deep, work in it
        #[arg(long, value_name = "CATALOG.SCHEMA")]
        schema: Option<String>,
    },
    /// Remove a connection and its secret; its tables and history stay
    Remove { name: String },
}

#[derive(Args)]
pub struct Settings {
    /// The workspace's address, as your browser shows it
    #[arg(long, value_name = "URL")]
    pub host: Option<String>,
    /// How to sign in [default: browser]
    #[arg(long, value_name = "METHOD")]
    pub auth: Option<Method>,
    /// A service principal's client id, or your own OAuth app's for the browser
    #[arg(long, value_name = "ID")]
    pub client_id: Option<String>,
    /// The Microsoft Entra tenant
    #[arg(long, value_name = "ID")]
    pub tenant_id: Option<String>,
    /// Where the secret is kept [default: keyring]
    #[arg(long, value_name = "PLACE")]
    pub secrets: Option<Place>,
    /// The SQL warehouse's id or HTTP path
    #[arg(long, value_name = "ID")]
    pub warehouse: Option<String>,
    /// An all-purpose cluster's id, for listing mounts and copying SerDe tables
    #[arg(long, value_name = "ID")]
    pub cluster: Option<String>,
    /// Also record results in this catalog's logs schema
    #[arg(long, value_name = "CATALOG")]
    pub audit_catalog: Option<String>,
    /// Where Parquet copies go
    #[arg(long, value_name = "URL")]
    pub parquet_root: Option<String>,
    /// Its colour in the app
    #[arg(long, alias = "color", ignore_case = true)]
    pub colour: Option<ColourName>,
    /// Allow only plans and dry runs
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub read_only: Option<bool>,
    #[command(flatten)]
    pub store: BucketArgs,
    #[command(flatten)]
    pub server: ServerArgs,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Buckets")]
pub struct BucketArgs {
    /// A folder in S3, Azure or Google Cloud Storage, such as s3://bucket/folder
    #[arg(long, value_name = "URL", conflicts_with = "host")]
    pub bucket: Option<String>,
    /// Sign in through this AWS profile, with its single sign-on or role [default: as the cloud's own tools do]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["keys", "key_id"])]
    pub aws_profile: Option<String>,
    /// Keep a secret in the keyring: an Azure account key or SAS token, or a Google service account's key
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub keys: Option<bool>,
    /// Sign in to S3 with this access key, whose secret goes to the keyring
    #[arg(long, value_name = "ID")]
    pub key_id: Option<String>,
    /// The address of a store other than the cloud's own, such as MinIO
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
    /// The S3 bucket's region [default: found out]
    #[arg(long)]
    pub region: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Method {
    Browser,
    #[value(alias = "pat")]
    Token,
    #[value(alias = "oauth-m2m")]
    ServicePrincipal,
    Entra,
    AzureCli,
    DatabricksCli,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Place {
    Keyring,
    /// DATABRICKS_TOKEN, DATABRICKS_CLIENT_SECRET or ARM_CLIENT_SECRET, read at each use
    Environment,
}

impl From<Place> for SecretPlace {
    fn from(place: Place) -> Self {
        match place {
            Place::Keyring => Self::Keyring,
            Place::Environment => Self::Environment,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ColourName {
    None,
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
}

impl From<ColourName> for Option<Colour> {
    fn from(name: ColourName) -> Self {
        Some(match name {
            ColourName::None => return None,
            ColourName::Red => Colour::Red,
            ColourName::Orange => Colour::Orange,
            ColourName::Yellow => Colour::Yellow,
            ColourName::Green => Colour::Green,
            ColourName::Blue => Colour::Blue,
            ColourName::Purple => Colour::Purple,
        })
    }
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Catalog servers")]
pub struct ServerArgs {
    /// A Hive Metastore's address, such as thrift://metastore:9083
    #[arg(long, value_name = "URL", conflicts_with_all = ["glue", "unity", "host", "bucket"])]
    pub hive: Option<String>,
    /// The region of an AWS Glue catalog, or REGION/ACCOUNT; it also takes --aws-profile and --endpoint
    #[arg(long, value_name = "REGION", conflicts_with_all = ["unity", "host", "bucket"])]
    pub glue: Option<String>,
    /// An open-source Unity Catalog server's URL; add --auth token if it asks for one
    #[arg(long, value_name = "URL", conflicts_with_all = ["host", "bucket"])]
    pub unity: Option<String>,
    /// What a Hive Metastore or Glue is upgraded into: a Unity Catalog connection, or a folder for a local catalog
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
    /// The folder or URL under which a Unity Catalog server's copies go
    #[arg(long, value_name = "URL")]
    pub storage_root: Option<String>,
}

impl ServerArgs {
    pub fn address(&self) -> Option<(lakeshift_core::CatalogKind, &str)> {
        let kinds = lakeshift_core::CatalogKind::ALL.iter().zip([&self.hive, &self.glue, &self.unity]);
        kinds.filter_map(|(kind, address)| Some((*kind, address.as_deref()?))).next()
    }
}
