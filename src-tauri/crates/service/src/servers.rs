//! Connections to a Hive Metastore, to Glue and to Unity Catalog servers, and the catalog that each is upgraded into.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use lakeshift_core::storage::is_url;
use lakeshift_core::text::count;
use lakeshift_core::{
    CatalogKind, CatalogSettings, Check, Connection, ConnectionDraft, ErrorCode, FullName, Problem, Secret,
    SecretPlace, TableListing,
};
use lakeshift_embedded::LocalCatalog;
use lakeshift_embedded::servers::{Catalog, Crossing, Glue, Hive, Servers, Target, Unity};
use uuid::Uuid;

use crate::connections::as_path;
use crate::engines::patience;
use crate::planning::invalid;
use crate::secrets::read_from_keyring;
use crate::store::Store;
use crate::{Service, locked};

const TOKEN_VARIABLE: &str = "LAKESHIFT_UNITY_TOKEN";

/// Clients are kept for their open sockets and temporary credentials.
pub fn reached_through(store: Arc<Store>) -> Servers {
    let known = Mutex::new(HashMap::<_, Arc<dyn Catalog>>::new());
    Arc::new(move |address| {
        let (connection, settings) = connection_at(&store, address)?;
        let (mut known, key) =
            (locked(&known), (address.to_owned(), settings.clone(), store.secret_id(&connection.name)?));
        if let Some(catalog) = known.get(&key) {
            return Ok(catalog.clone());
        }
        let catalog: Arc<dyn Catalog> = match settings.kind {
            CatalogKind::Hive => Arc::new(Hive::new(address, patience())),
            CatalogKind::Glue => Arc::new(Glue::new(address, &settings, patience())?),
            CatalogKind::Unity => Arc::new(unity(&store, &connection, &settings)?),
        };
        Ok(known.entry(key).or_insert(catalog).clone())
    })
}

fn connection_at(store: &Store, address: &str) -> Result<(Connection, CatalogSettings), Problem> {
    let found = store.connections()?.into_iter().find(|known| known.location == address);
    found.and_then(|known| Some((known.clone(), known.catalog?))).ok_or_else(|| {
        Problem::new(
            ErrorCode::NotFound,
            format!("No connection leads to {address}"),
            "Add one in Connections, or with `lakeshift connection add`.",
        )
    })
}

fn unity(store: &Store, connection: &Connection, settings: &CatalogSettings) -> Result<Unity, Problem> {
    let (place, id, name) =
        (settings.token, store.secret_id(&connection.name)?.unwrap_or_default(), connection.name.clone());
    let kept = Mutex::new(None);
    let token = move || {
        let (mut kept, lost) = (locked(&kept), |next_step: String| {
            Problem::new(ErrorCode::NotSignedIn, format!("`{name}` has no token"), next_step)
        });
        if kept.is_none() {
            *kept = match place {
                None => None,
                Some(SecretPlace::Environment) => {
                    let stated = std::env::var(TOKEN_VARIABLE).ok().filter(|text| !text.trim().is_empty());
                    Some(Secret::new(stated.ok_or_else(|| lost(format!("Set {TOKEN_VARIABLE}.")))?))
                }
                Some(_) => Some(
                    read_from_keyring(&id)?
                        .ok_or_else(|| lost("Enter it again (lakeshift connection sign-in).".into()))?,
                ),
            };
        }
        Ok(kept.clone())
    };
    Unity::new(&connection.location, settings.storage_root.clone(), Box::new(token), patience())
}

impl Service {
    /// Remembers what a Hive Metastore or Glue connection is upgraded into: a Unity Catalog connection or a folder.
    pub fn set_upgrade_target(&self, connection: Option<&str>, target: &str) -> Result<Connection, Problem> {
        let mut connection = self.connection(connection)?;
        let refusal = invalid(
            &format!("`{}` is upgraded into its own Unity Catalog", connection.name),
            "Leave the target out.",
        );
        connection
            .catalog
            .as_mut()
            .filter(|settings| settings.kind != CatalogKind::Unity)
            .ok_or(refusal)?
            .target = Some(target.into());
        self.save_connection(ConnectionDraft {
            replaces: Some(connection.name.clone()),
            connection,
            ..ConnectionDraft::default()
        })
    }

    /// The target's address or folder, which outlives a connection's name. It refuses a change while upgrades stand.
    pub(crate) fn settled_target(
        &self,
        connection: &Connection,
        typed: Option<&str>,
    ) -> Result<Option<String>, Problem> {
        let known = self.connections()?;
        let resolve =
            |typed: &str| match known.iter().find(|other| other.name == typed || other.location == typed) {
                Some(other)
                    if other.catalog.as_ref().is_some_and(|settings| settings.kind == CatalogKind::Unity) =>
                {
                    Ok(other.location.clone())
                }
                Some(other) if Path::new(&other.location).is_absolute() => Ok(other.location.clone()),
                None if typed.contains(['/', '\\']) && !is_url(&as_path(typed)) => {
                    std::path::absolute(as_path(typed))
                        .map(|path| path.to_string_lossy().into())
                        .map_err(|error| invalid(&error.to_string(), "Check the path."))
                }
                _ => Err(invalid(
                    &format!("`{typed}` is neither a Unity Catalog connection nor a folder"),
                    "Name such a connection, or give a folder's path for a local catalog.",
                )),
            };
        let before = known
            .iter()
            .find(|old| old.location == connection.location)
            .and_then(|old| old.catalog.clone()?.target);
        let target =
            if typed == before.as_deref() { before.clone() } else { typed.map(resolve).transpose()? };
        if let Some(old) =
            known.iter().find(|old| old.location == connection.location).filter(|_| target != before)
        {
            let upgraded = self.upgrade_status(Some(&old.name)).map_or(0, |status| status.objects.upgraded);
            if upgraded > 0 {
                let message = format!(
                    "`{}` has {} in its present target",
                    connection.name,
                    count(upgraded, "upgraded object")
                );
                return Err(invalid(&message, "Revert them before you choose another."));
            }
        }
        Ok(target)
    }

    pub(crate) fn crossing(
        &self,
        connection: &Connection,
        settings: &CatalogSettings,
    ) -> Result<Crossing, Problem> {
        if settings.kind == CatalogKind::Unity {
            let message = format!("`{}` is a Unity Catalog, which is where an upgrade ends", connection.name);
            return Err(Problem::new(
                ErrorCode::Unsupported,
                message,
                "Choose a Hive Metastore or Glue connection, and make this its target (upgrade --target).",
            ));
        }
        let target = match settings.target.as_deref() {
            Some(address) if is_url(address) => {
                let (target, settings) = connection_at(&self.store, address)?;
                Target::Unity(Arc::new(unity(&self.store, &target, &settings)?))
            }
            folder => Target::Local(Box::new(LocalCatalog::open_or_create(
                &folder.map_or_else(|| self.default_target(connection), PathBuf::from),
            )?)),
        };
        Ok(Crossing::new(self.engine.side(&connection.location)?, target))
    }

    /// The connection that an upgrade from this one writes to, if there is one.
    pub(crate) fn target_connection(&self, connection: &Connection) -> Result<Option<Connection>, Problem> {
        let target = connection.catalog.as_ref().and_then(|settings| settings.target.as_ref());
        Ok(self.connections()?.into_iter().find(|known| Some(&known.location) == target))
    }

    pub(crate) fn target_remark(&self, connection: &Connection) -> Option<String> {
        let stated = connection.catalog.as_ref()?.target.clone();
        let target = stated.unwrap_or_else(|| self.default_target(connection).to_string_lossy().into());
        let kind = if is_url(&target) { "the Unity Catalog server at" } else { "the local catalog in" };
        Some(format!("The target is {kind} {target}."))
    }

    pub(crate) fn default_target(&self, connection: &Connection) -> PathBuf {
        self.home
            .join("catalogs")
            .join(&Uuid::new_v5(&Uuid::NAMESPACE_URL, connection.location.as_bytes()).to_string()[..8])
    }

    /// `within` is a catalog or `catalog.schema`, and in Hive also a bare schema.
    pub(crate) fn list_server(
        &self,
        connection: Connection,
        within: Option<&str>,
    ) -> Result<TableListing, Problem> {
        let side = self.engine.side(&connection.location)?;
        let (mut namespaces, tables) =
            match within.map(|text| schema_in(side.catalog.kind(), text)).transpose()? {
                None => (side.catalog.catalog_names()?, Vec::new()),
                Some(FullName { catalog, schema, .. }) if schema.is_empty() => (
                    side.catalog
                        .schema_names(&catalog)?
                        .iter()
                        .map(|schema| format!("{catalog}.{schema}"))
                        .collect(),
                    Vec::new(),
                ),
                Some(schema) => (Vec::new(), side.summaries(&schema)?),
            };
        namespaces.sort();
        Ok(TableListing { connection, namespaces, tables })
    }

    pub(crate) fn test_server(&self, connection: &Connection, settings: &CatalogSettings) -> Vec<Check> {
        let list = |connection: &Connection| {
            let catalog = self.engine.side(&connection.location)?.catalog;
            Ok(match catalog.catalog_names()?.as_slice() {
                [only] if catalog.kind() != CatalogKind::Unity => {
                    count(catalog.schema_names(only)?.len() as u64, "schema")
                }
                all => count(all.len() as u64, "catalog"),
            })
        };
        let target =
            self.target_connection(connection).ok().flatten().filter(|target| target.catalog.is_some());
        let target = target.map(|target| Check::of(format!("Its target, {}", target.name), list(&target)));
        [Check::of(settings.kind.label(), list(connection))].into_iter().chain(target).collect()
    }
}

/// A catalog or a schema, as it is typed.
pub fn schema_in(kind: CatalogKind, text: &str) -> Result<FullName, Problem> {
    let name = FullName::parse(text, if text.contains('.') { "catalog.schema" } else { "catalog" })?;
    let is_bare_schema = kind != CatalogKind::Unity && !name.is_hive() && name.schema.is_empty();
    Ok(if is_bare_schema {
        FullName::new(lakeshift_core::inventory::HIVE_CATALOG, &name.catalog, "")
    } else {
        name
    })
}
