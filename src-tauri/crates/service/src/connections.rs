//! Choosing a connection, listing its tables, and finding a table from what a person typed.

use std::path::{Path, PathBuf};

use lakeshift_core::storage::is_url;
use lakeshift_core::{Connection, ErrorCode, Problem, Profile, TableListing, Warehouse};
use lakeshift_embedded::{Embedded, KnownCatalog, LocalCatalog, StoreUrl, sample};
use url::Url;

use crate::{Service, buckets};

impl Service {
    /// Most recently opened first.
    pub fn connections(&self) -> Result<Vec<Connection>, Problem> {
        self.store.connections()
    }

    /// Remembers a folder of tables, or one table's folder, under the folder's name.
    pub fn open_folder(&self, folder: &Path) -> Result<Connection, Problem> {
        let location = self.engine.locate(&as_path(&folder.to_string_lossy()))?;
        // One of its own would hide the keys and the endpoint of the connection around it.
        let around = StoreUrl::parse(&location)
            .ok()
            .map(|url| Ok::<_, Problem>(buckets::innermost(self.connections()?, &url)));
        if let Some(around) = around.transpose()?.flatten() {
            return self.store.open_connection(&around.name, &around.location);
        }
        let name = Path::new(&location).file_name().map_or("root".into(), |name| name.to_string_lossy());
        self.store.open_connection(&name, &location)
    }

    pub fn default_sample_folder(&self) -> PathBuf {
        dirs::home_dir().unwrap_or_else(|| self.home.clone()).join("lakeshift-sample")
    }

    pub fn create_sample(&self, folder: &Path) -> Result<Connection, Problem> {
        let folder = as_path(&folder.to_string_lossy());
        if is_url(&folder) || folder.is_empty() {
            return Err(Problem::new(
                ErrorCode::InvalidInput,
                format!("`{folder}` is not a local folder"),
                "Choose a new or empty folder for the sample.",
            ));
        }
        sample::create(Path::new(&folder))?;
        self.connect_sample("sample", self.engine.locate(&folder)?)
    }

    /// Adds a workspace that shares the sample's Unity Catalog and some of its tables. It creates the sample if need be.
    pub fn add_second_sample(&self, folder: &Path) -> Result<Connection, Problem> {
        let root = self.engine.locate(&as_path(&folder.to_string_lossy())).ok();
        let first = match self.connections()?.into_iter().find(|known| Some(&known.location) == root.as_ref())
        {
            Some(known) => known,
            None => self.create_sample(folder)?,
        };
        let root = sample::add_second(Path::new(&first.location))?;
        let location = self.engine.locate(&root.to_string_lossy())?;
        match self.connections()?.into_iter().find(|known| known.location == location) {
            Some(known) => Ok(known),
            None => self.connect_sample("sample-emea", location),
        }
    }

    fn connect_sample(&self, name: &str, location: String) -> Result<Connection, Problem> {
        let connection = Connection { name: name.into(), location, ..Connection::default() };
        if self.connections()?.iter().any(|known| known.name == connection.name && known.databricks.is_some())
        {
            return self.store.open_connection(&connection.name, &connection.location);
        }
        self.store.put_connection(&connection, None, None)?;
        Ok(connection)
    }

    /// `connection` may be left out when there is only one. On Databricks, `within` is a catalog or `catalog.schema`.
    pub fn list_tables(
        &self,
        connection: Option<&str>,
        within: Option<&str>,
    ) -> Result<TableListing, Problem> {
        let connection = self.connection(connection)?;
        if connection.catalog.is_some() {
            return self.list_server(connection, within);
        } else if connection.databricks.is_some() {
            let engine = self.databricks(&connection)?;
            let (namespaces, tables) = match within {
                Some(schema) if schema.contains('.') => (Vec::new(), engine.list_tables(schema)?),
                catalog => (engine.namespaces(catalog)?, Vec::new()),
            };
            return Ok(TableListing { connection, namespaces, tables });
        }
        let mut tables = self.engine.list_tables(&connection.location)?;
        for table in &mut tables {
            self.remember_borrowing(&table.fqn, &table.borrows_from)?;
            if let Some(problem) = &mut table.problem {
                self.offer_recovery(&table.fqn, problem)?;
            }
        }
        Ok(TableListing { connection, namespaces: Vec::new(), tables })
    }

    /// The variables make a connection when it is named, or when there is no other.
    pub(crate) fn usable_connections(&self, name: Option<&str>) -> Result<Vec<Connection>, Problem> {
        let mut known = self.connections()?;
        let is_named =
            name == Some(Profile::ENVIRONMENT) && known.iter().all(|other| Some(other.name.as_str()) != name);
        let has_variables = std::env::var("DATABRICKS_HOST").is_ok_and(|host| !host.trim().is_empty());
        if has_variables && (known.is_empty() || is_named) {
            known.push(self.environment_connection().map_or_else(|| self.profile(Profile::ENVIRONMENT), Ok)?);
        }
        Ok(known)
    }

    /// `name` may be left out when there is only one.
    pub fn connection(&self, name: Option<&str>) -> Result<Connection, Problem> {
        let mut known = self.usable_connections(name)?;
        let names = known.iter().map(|connection| connection.name.as_str()).collect::<Vec<_>>().join(", ");
        let next_step = match known.len() {
            0 => "Open a folder of tables, add a workspace (lakeshift connection add), or create the sample (lakeshift demo FOLDER).".to_owned(),
            _ => format!("Choose one (--connection NAME) of: {names}."),
        };
        known.retain(|connection| name.is_none_or(|name| connection.name == name));
        let message = match (known.pop(), name) {
            (Some(connection), _) if known.is_empty() => return Ok(connection),
            (Some(_), _) => "There are several connections".to_owned(),
            (None, Some(name)) => format!("There is no connection named `{name}`"),
            (None, None) => "There is no connection".to_owned(),
        };
        Err(Problem::new(ErrorCode::InvalidInput, message, next_step))
    }

    /// The path of a table, given as a path, a URL, or a name such as `sales.orders` in a connection.
    ///
    /// A folder in the working directory wins over a name, unless a connection is stated. The inner error is the
    /// refusal of a name that leads to no folder.
    pub(crate) fn find_table(
        &self,
        text: &str,
        connection: Option<&str>,
    ) -> Result<Result<String, Problem>, Problem> {
        let path = as_path(text);
        let is_name = !path.contains(['/', '\\']) && !path.is_empty() && !path.starts_with('.');
        let found_in = |connection: &Connection| {
            let root = Path::new(&connection.location);
            if connection.bucket.is_some() {
                return self.find_in_bucket(connection, &path).map(|url| Ok(url.into()));
            }
            let is_own_name = root.file_name().is_some_and(|name| *name == *path);
            let candidates = [root.join(path.replace('.', "/")), root.join(&path)];
            let mut candidates = candidates.into_iter().chain(is_own_name.then(|| root.to_owned()));
            let entry = self
                .known_catalog(connection)
                .and_then(|catalog| catalog.open().ok()??.entry_named(&path).ok()?);
            let in_catalog =
                entry.map(|entry| entry.folder.clone().map_err(|problem| entry.refusal().unwrap_or(problem)));
            // The catalog may not know a mount that leads to the folder of that name.
            let mut on_disk = || candidates.find(|folder| folder.is_dir()).map(Ok);
            match in_catalog {
                Some(Ok(folder)) => Some(Ok(folder)),
                refused => on_disk().or(refused),
            }
        };
        let folder = match connection {
            _ if !is_name || (connection.is_none() && Path::new(&path).exists()) => None,
            None if !self
                .connections()?
                .iter()
                .any(|connection| connection.bucket.is_some() || found_in(connection).is_some()) =>
            {
                Some(Err(Problem::new(
                    ErrorCode::NotFound,
                    format!(
                        "There is no folder `{path}` here, and no opened folder has a table of that name"
                    ),
                    "Check the path, or look the name up (lakeshift tables).",
                )))
            }
            _ => {
                let connection = self.connection(connection)?;
                let guess = || Ok(Path::new(&connection.location).join(path.replace('.', "/")));
                Some(found_in(&connection).unwrap_or_else(guess))
            }
        };
        let path = folder.map_or(Ok(path), |folder| Ok(folder?.to_string_lossy().into_owned()));
        Ok(path.map(|path| self.engine.locate(&path).unwrap_or(path)))
    }

    /// A dot in a name may stand for a slash, or for itself.
    fn find_in_bucket(&self, connection: &Connection, name: &str) -> Option<String> {
        let root = &connection.location;
        let mut candidates = vec![format!("{root}/{}", name.replace('.', "/"))];
        candidates.extend(name.contains('.').then(|| format!("{root}/{name}")));
        candidates.extend(root.ends_with(&format!("/{name}")).then(|| root.clone()));
        let found = candidates.iter().position(|url| candidates.len() == 1 || self.engine.holds_files(url));
        candidates.into_iter().nth(found.unwrap_or(0))
    }

    /// The embedded engine, which then knows of the tables that a catalog keeps outside its own folder.
    pub(crate) fn engine_with_catalogs(&self) -> Result<Embedded, Problem> {
        Ok(self
            .engine
            .knowing(self.connections()?.iter().filter_map(|known| self.known_catalog(known)).collect()))
    }

    fn known_catalog(&self, connection: &Connection) -> Option<KnownCatalog> {
        let root = PathBuf::from(&connection.location);
        catalog_in(&root)?;
        let mut mounts = self.estate_row(connection).ok()?.imported_mounts;
        mounts.retain(|mount| mount.source.starts_with("file:"));
        Some(KnownCatalog { root, mounts })
    }
}

/// The table's name in the most recently opened connection that holds it.
pub(crate) fn name_in(connections: &[Connection], fqn: &str) -> Option<String> {
    let (root, relative) = connections.iter().find_map(|connection| {
        Some((Path::new(&connection.location), Path::new(fqn).strip_prefix(&connection.location).ok()?))
    })?;
    if let Some(entry) =
        catalog_in(root).and_then(|catalog| catalog.entries_at(Path::new(fqn)).ok()?.into_iter().next())
    {
        return Some(entry.short_name());
    }
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    (!parts.is_empty()).then(|| parts.join("."))
}

/// None if the folder has no catalog that can be read.
fn catalog_in(root: &Path) -> Option<LocalCatalog> {
    (!is_url(&root.to_string_lossy())).then(|| LocalCatalog::open(root).ok().flatten())?
}

/// Understands a path as people paste it: in quotes, with `~`, or as a `file:` URL.
pub(crate) fn as_path(text: &str) -> String {
    if Path::new(text).exists() {
        return text.into();
    }
    let text = text.trim().trim_matches(['"', '\'']);
    let from_home = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
    let path = match from_home.zip(dirs::home_dir()) {
        Some((rest, home)) => Some(home.join(rest.trim_start_matches(['/', '\\']))),
        None => {
            Url::parse(text).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok())
        }
    };
    path.map_or_else(|| text.into(), |path| path.to_string_lossy().into_owned())
}
