//! The local catalog: a SQLite file beside its tables, with a Hive side and a Unity side.

mod attempt;
mod changes;
mod convertible;
mod copies;
mod entries;
mod folders;
mod metastore;
mod overlaps;
mod places;
mod projection;
mod registration;
mod tables;
mod upgrade;
mod workspaces;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use convertible::CatalogEntry;
use lakeshift_core::inventory::{Grant, HIVE_CATALOG, HiveObject, Mount, ObjectKind, Source, WideSecurable};
use lakeshift_core::{ErrorCode, Problem};
use lakeshift_formats::Observer;
pub(crate) use places::folder_name;
pub(crate) use registration::without_markers;
use rusqlite::{Connection, OpenFlags, Params, Row, params};
use serde_json::json;
pub(crate) use tables::{declared, file_kind, refuse_if_converting};
pub(crate) use upgrade::user;
pub(crate) use workspaces::Workspace;

pub const CATALOG_FILE: &str = "lakeshift-catalog.db";
/// Version 2 adds the list of workspaces, and only a file that needs one has it.
const VERSION: u32 = 2;
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub struct LocalCatalog {
    root: PathBuf,
    db: Mutex<Connection>,
    /// Held for a whole transaction, whose statements each take `db`.
    writer: Mutex<()>,
    imported_mounts: Vec<Mount>,
    observer: Option<Observer>,
    workspaces: Vec<Workspace>,
    /// Set if another workspace's file holds the Unity side.
    unity: Option<Box<LocalCatalog>>,
    /// Set if a server holds the Hive side.
    source: Option<crate::servers::Side>,
}

/// What a new catalog holds. Locations and URLs may be relative to its folder.
#[derive(Default)]
pub(crate) struct Contents {
    /// Each with its catalog, and its grants inside.
    pub objects: Vec<(&'static str, HiveObject)>,
    /// A Hive table or view, one of its columns, and the comment.
    pub column_comments: Vec<(&'static str, &'static str, &'static str)>,
    pub wide_grants: Vec<(WideSecurable, Grant)>,
    pub mounts: Vec<(&'static str, &'static str)>,
    pub external_locations: Vec<(String, &'static str)>,
    pub workspaces: Vec<Workspace>,
}

impl LocalCatalog {
    /// `None` if the folder has no catalog.
    pub fn open(root: &Path) -> Result<Option<Self>, Problem> {
        Self::open_file(root)?.map(Self::joined).transpose()
    }

    /// A new one has an empty Hive side.
    pub fn open_or_create(root: &Path) -> Result<Self, Problem> {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        if !root.join(CATALOG_FILE).exists() {
            std::fs::create_dir_all(root).map_err(unusable(root))?;
            Self::create(root, &Contents::default())?;
        }
        Self::open(lakeshift_formats::Folder::open(root)?.root())?
            .ok_or_else(|| unusable(root)("it is not a file"))
    }

    pub(crate) fn fed_by(self, source: crate::servers::Side) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Without the Unity side, if another file holds it.
    fn open_file(root: &Path) -> Result<Option<Self>, Problem> {
        let path = root.join(CATALOG_FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let db =
            Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE).map_err(unusable(&path))?;
        db.busy_timeout(BUSY_TIMEOUT).map_err(unusable(&path))?;
        let version: u32 =
            db.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(unusable(&path))?;
        if !(1..=VERSION).contains(&version) {
            let message = format!(
                "{} has catalog version {version}, and this Lakeshift knows {VERSION}",
                path.display()
            );
            return Err(Problem::new(ErrorCode::Unsupported, message, "Update Lakeshift."));
        }
        let workspaces =
            if version == 1 { Vec::new() } else { workspaces::read(&db).map_err(unusable(&path))? };
        Ok(Some(Self {
            root: root.into(),
            db: Mutex::new(db),
            writer: Mutex::default(),
            imported_mounts: Vec::new(),
            observer: None,
            workspaces,
            unity: None,
            source: None,
        }))
    }

    /// Adds mounts that the catalog does not list itself.
    pub fn with_mounts(self, mounts: &[Mount]) -> Self {
        Self { imported_mounts: mounts.into(), ..self }
    }

    pub(crate) fn observed_by(self, observer: Option<Observer>) -> Self {
        let unity = self.unity.map(|unity| Box::new(unity.observed_by(observer.clone())));
        Self { observer, unity, ..self }
    }

    /// The file appears whole or not at all.
    pub(crate) fn create(root: &Path, contents: &Contents) -> Result<(), Problem> {
        let (path, draft) = (root.join(CATALOG_FILE), root.join(format!(".{CATALOG_FILE}")));
        drop(std::fs::remove_file(&draft));
        let fill = || {
            let mut db = Connection::open(&draft)?;
            let transaction = db.transaction()?;
            transaction.execute_batch(include_str!("schema.sql"))?;
            insert(&transaction, contents)?;
            transaction.commit()
        };
        fill().map_err(unusable(&path))?;
        std::fs::rename(&draft, &path).map_err(unusable(&path))
    }

    fn select<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Problem> {
        self.with(|db| db.prepare_cached(sql)?.query_map(values, read)?.collect())
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Problem> {
        work(&self.db.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(unusable(&self.root.join(CATALOG_FILE)))
    }

    /// The objects that meet `condition`, each with its catalog.
    fn objects(&self, condition: &str, values: impl Params) -> Result<Vec<(String, HiveObject)>, Problem> {
        let sql = format!(
            "SELECT catalog, schema, name, kind, format, location, definition FROM objects WHERE {condition}"
        );
        self.select(&sql, values, |row| {
            let (catalog, schema, name, kind, format, location, definition): (
                String,
                String,
                String,
                String,
                Option<String>,
                Option<String>,
                String,
            ) = row.try_into()?;
            let source = Source::new(&schema, &name);
            let kind = serde_json::from_value(json!(kind)).unwrap_or(ObjectKind::Table);
            let object = match HiveObject::from_json(&definition) {
                Ok(mut object) => {
                    // A converted Hive table keeps these two in its definition only for an undo.
                    if matches!(format.as_deref(), Some("DELTA" | "ICEBERG")) {
                        (object.serde, object.bucketing) = (None, None);
                    }
                    if catalog != HIVE_CATALOG {
                        self.attribute(&mut object.properties);
                    }
                    HiveObject { format, location: location.map(|place| self.absolute(&place)), ..object }
                }
                Err(error) => {
                    let message = format!("The catalog's entry for {source} is damaged: {error}");
                    HiveObject::default().failed(Problem::new(
                        ErrorCode::Corrupt,
                        message,
                        "Repair or remove the entry.",
                    ))
                }
            };
            Ok((catalog, HiveObject { kind, source, ..object }))
        })
    }
}

fn insert(db: &Connection, contents: &Contents) -> rusqlite::Result<()> {
    let grant = |catalog: &str, securable: &str, grant: &Grant| {
        let values = params![catalog, securable, grant.principal, grant.action, grant.is_denial];
        db.execute("INSERT INTO grants VALUES (?1, ?2, ?3, ?4, ?5)", values).map(drop)
    };
    for (catalog, object) in &contents.objects {
        db.execute("INSERT OR IGNORE INTO catalogs VALUES (?1)", [catalog])?;
        let HiveObject { kind, source, format, location, .. } = object;
        let rest = HiveObject {
            source: Source::default(),
            format: None,
            location: None,
            grants: None,
            ..object.clone()
        };
        let mut definition = json!(rest);
        let comments = contents.column_comments.iter().filter(|(on, ..)| *on == source.to_string());
        comments.for_each(|(_, column, comment)| definition["column_comments"][column] = json!(comment));
        let values = params![
            catalog,
            source.schema,
            source.name,
            kind.word(),
            format,
            location,
            definition.to_string()
        ];
        db.execute("INSERT INTO objects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)", values)?;
        object.grants.iter().flatten().try_for_each(|one| grant(catalog, &object.id(), one))?;
    }
    contents.wide_grants.iter().try_for_each(|(on, one)| grant(HIVE_CATALOG, on.key(), one))?;
    for mount in &contents.mounts {
        db.execute("INSERT INTO mounts VALUES (?1, ?2)", *mount)?;
    }
    for (name, url) in &contents.external_locations {
        db.execute("INSERT OR IGNORE INTO external_locations VALUES (?1, ?2)", (name, url))?;
    }
    workspaces::insert(db, &contents.workspaces)
}

fn unusable<E: ToString>(path: &Path) -> impl FnOnce(E) -> Problem {
    move |error| {
        let message = format!("Cannot use the catalog {}: {}", path.display(), error.to_string());
        Problem::new(ErrorCode::Store, message, "Check the file, its permissions and the free space.")
    }
}
