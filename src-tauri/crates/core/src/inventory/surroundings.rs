//! What a crawl finds around the metastore's objects. It is stored as JSON, so its fields are a file format.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Grant, HiveObject, Properties, Source, UPGRADED_FROM, UPGRADED_FROM_WORKSPACE};
use crate::assessment::Route;
use crate::storage::canonical;
use crate::upgrade::DUPLICATE_BY;
use crate::{FullName, Problem};

/// A list is absent while it is unknown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Surroundings {
    pub workspace_id: Option<String>,
    /// Whether tables lie in this machine's folders, which makes `file:` a supported storage.
    pub is_local: bool,
    pub mounts: Option<Vec<Mount>>,
    pub external_locations: Option<Vec<ExternalLocation>>,
    /// Whether the target does without them, so that they are absent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_no_locations: bool,
    pub targets: Option<Targets>,
    pub wide_grants: Vec<WideGrants>,
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Mount {
    /// Such as `/mnt/raw`.
    pub name: String,
    pub source: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ExternalLocation {
    pub name: String,
    pub url: String,
}

/// What Unity Catalog already holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Targets {
    pub catalogs: Vec<String>,
    /// As `catalog.schema`.
    pub schemas: Vec<String>,
    pub tables: Vec<Target>,
    /// The catalogs and schemas that could not be listed.
    pub unlisted: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    pub catalog: String,
    pub schema: String,
    pub name: String,
    pub upgraded_from: Option<String>,
    pub from_workspace: Option<String>,
    /// Its canonical URL. For a view or a managed table it is absent, or empty if there is no `upgraded_from`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_url: Option<String>,
    /// Set on the view or the copy that a shared table's duplicate became.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicate_by: Option<Route>,
}

impl Target {
    pub fn new(catalog: &str, schema: &str, name: &str, properties: &Properties) -> Self {
        Self {
            catalog: catalog.to_lowercase(),
            schema: schema.to_lowercase(),
            name: name.to_lowercase(),
            upgraded_from: properties
                .get(UPGRADED_FROM)
                .map(|from| FullName::unquoted(&super::redact::text(from))),
            from_workspace: properties.get(UPGRADED_FROM_WORKSPACE).cloned(),
            external_url: None,
            duplicate_by: properties.get(DUPLICATE_BY).map(|by| match by == Route::View.key() {
                true => Route::View,
                false => Route::Copy,
            }),
        }
    }

    pub fn of(catalog: &str, object: &HiveObject) -> Self {
        let url = object.location.as_deref().filter(|_| !object.is_managed);
        Self::new(catalog, &object.source.schema, &object.source.name, &object.properties).at(url)
    }

    pub fn at(self, external_url: Option<&str>) -> Self {
        let url = || canonical(&super::redact::without_login(external_url.unwrap_or_default()));
        Self { external_url: (self.upgraded_from.is_none() || external_url.is_some()).then(url), ..self }
    }

    /// The Hive table or view that its marker names, in whichever workspace.
    pub fn origin(&self) -> Option<Source> {
        let (schema, name) = self.upgraded_from.as_deref()?.split_once('.')?.1.split_once('.')?;
        Some(Source::new(schema, name))
    }

    pub fn full_name(&self) -> FullName {
        FullName { catalog: self.catalog.clone(), schema: self.schema.clone(), name: self.name.clone() }
    }
}

/// What grants can be on, besides one object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WideSecurable {
    Catalog,
    AnyFile,
    AnonymousFunction,
}

impl WideSecurable {
    pub const ALL: [Self; 3] = [Self::Catalog, Self::AnyFile, Self::AnonymousFunction];

    pub fn key(self) -> &'static str {
        match self {
            Self::Catalog => "catalog",
            Self::AnyFile => "any_file",
            Self::AnonymousFunction => "anonymous_function",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WideGrants {
    pub on: WideSecurable,
    /// Absent while unknown.
    pub grants: Option<Vec<Grant>>,
}

/// Something that a crawl could not read, and went on without.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Gap {
    /// Such as `Mounts` or `Grants`.
    pub subject: String,
    pub problem: Problem,
}
