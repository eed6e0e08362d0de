//! Finds the engine for a connection, a typed table or a planned task.

use std::env;
use std::path::Path;
use std::time::Duration;

use lakeshift_core::{Connection, ErrorCode, Problem, Profile, Site, TableFormat, Task, Warehouse};
use lakeshift_databricks::Databricks;
use lakeshift_embedded::{Embedded, StoreUrl};

use crate::planning::invalid;
use crate::{Service, buckets, locked};

const PATIENCE_SECONDS: u64 = 120;

pub(crate) enum Engine<'a> {
    Folder(&'a Embedded),
    Workspace(Box<(Connection, Databricks)>),
}

impl Engine<'_> {
    pub fn warehouse(&self) -> &dyn Warehouse {
        match self {
            Self::Folder(engine) => *engine,
            Self::Workspace(workspace) => &workspace.1,
        }
    }

    pub fn site(&self, warehouse_id: Option<&str>) -> Option<Site> {
        match self {
            Self::Folder(_) => None,
            Self::Workspace(workspace) => Some(site_of(&workspace.0, warehouse_id)),
        }
    }
}

impl Service {
    /// Engines are kept for their access tokens, until their connection changes.
    pub(crate) fn databricks(&self, connection: &Connection) -> Result<Databricks, Problem> {
        let is_folder = || {
            invalid(
                &format!("`{}` is a folder, not a Databricks workspace", connection.name),
                "Choose another connection.",
            )
        };
        let settings = connection.databricks.as_ref().ok_or_else(is_folder)?;
        let id = self.store.secret_id(&connection.name)?.unwrap_or_else(|| Profile::ENVIRONMENT.into());
        let mut engines = locked(&self.workspaces);
        if let Some((_, engine)) = engines.get(&id).filter(|(made_for, _)| made_for == connection) {
            return Ok(engine.clone());
        }
        let vault = Box::new(self.secret_slot(connection, &id));
        let engine = Databricks::new(&connection.location, settings, vault, patience())?;
        engines.insert(id, (connection.clone(), engine.clone()));
        Ok(engine)
    }

    /// A local path is always converted here, and so is a URL in a bucket connection. A name or another URL goes to
    /// the workspace, if that is the connection.
    pub(crate) fn engine_for_table(
        &self,
        table: &str,
        connection: Option<&str>,
        warehouse_id: Option<&str>,
    ) -> Result<Engine<'_>, Problem> {
        match self.workspace_for_table(table, connection)? {
            Some(workspace) => self.workspace_engine(workspace, warehouse_id),
            None => Ok(Engine::Folder(&self.engine)),
        }
    }

    /// It makes no client, so an async handler may call it.
    fn workspace_for_table(
        &self,
        table: &str,
        connection: Option<&str>,
    ) -> Result<Option<Connection>, Problem> {
        let is_url = table.find(":/").is_some_and(|scheme| scheme > 1);
        let is_local = match is_url {
            true => connection.is_none() && table.trim_start().starts_with("file:"),
            false => {
                table.contains(std::path::is_separator)
                    || Path::new(table).is_absolute()
                    || (connection.is_none() && Path::new(table).exists())
            }
        };
        let has_workspace = || {
            Ok::<_, Problem>(
                self.usable_connections(connection)?.iter().any(|known| known.databricks.is_some()),
            )
        };
        let in_bucket = || {
            let url = StoreUrl::parse(table).ok().filter(|_| connection.is_none());
            Ok::<_, Problem>(
                self.connections()?
                    .iter()
                    .any(|known| url.as_ref().is_some_and(|url| buckets::holds(known, url))),
            )
        };
        if is_local || !has_workspace()? || in_bucket()? {
            return Ok(None);
        }
        Ok(Some(self.connection(connection)?).filter(|chosen| chosen.databricks.is_some()))
    }

    /// [`impossible_pair`], if the table would go to a warehouse.
    pub fn impossible_for(
        &self,
        table: &str,
        connection: Option<&str>,
        from: Option<TableFormat>,
        to: TableFormat,
    ) -> Option<String> {
        impossible_pair(from, to).filter(|_| !matches!(self.workspace_for_table(table, connection), Ok(None)))
    }

    /// A saved plan may come from a machine that calls the workspace something else.
    pub(crate) fn engine_for_task(&self, task: &Task) -> Result<Engine<'_>, Problem> {
        let Some(site) = &task.site else { return Ok(Engine::Folder(&self.engine)) };
        self.workspace_engine(self.connection_to(site, &task.fqn)?, site.warehouse_id.as_deref())
    }

    pub(crate) fn connection_to(&self, site: &Site, fqn: &str) -> Result<Connection, Problem> {
        let mut known = self.connections()?;
        known.extend(self.environment_connection());
        known.retain(|connection| site_of(connection, None).workspace() == site.workspace());
        let connection = known
            .into_iter()
            .min_by_key(|connection| (connection.name != site.connection, connection.read_only));
        let unknown = || {
            let message = format!("{fqn} is in {}, and no connection leads there", site.workspace());
            Problem::new(
                ErrorCode::NotFound,
                message,
                "Add one in Connections, or with `lakeshift connection add`.",
            )
        };
        connection.ok_or_else(unknown)
    }

    /// The refusal to run a task through a read-only connection.
    pub(crate) fn read_only_problem(&self, engine: &Engine, task: &Task) -> Result<Option<Problem>, Problem> {
        let guard = match engine {
            Engine::Workspace(workspace) => {
                Some(workspace.0.clone()).filter(|connection| connection.read_only)
            }
            Engine::Folder(_) => {
                let holds_table = |folder: &Connection| match StoreUrl::parse(&task.fqn) {
                    Ok(url) => buckets::holds(folder, &url),
                    Err(_) => Path::new(&task.fqn).starts_with(&folder.location),
                };
                let server = Embedded::server_of(task);
                let is_written =
                    |known: &Connection| holds_table(known) || Some(&known.location) == server.as_ref();
                self.connections()?.into_iter().find(|known| known.read_only && is_written(known))
            }
        };
        Ok(guard.as_ref().map(read_only))
    }

    fn workspace_engine(
        &self,
        connection: Connection,
        warehouse_id: Option<&str>,
    ) -> Result<Engine<'_>, Problem> {
        let engine = self.databricks(&connection)?.on_warehouse(warehouse_id);
        engine.warehouse_id()?;
        Ok(Engine::Workspace(Box::new((connection, engine))))
    }
}

/// Why a SQL warehouse cannot convert between these formats, which is known without looking at a table.
pub fn impossible_pair(from: Option<TableFormat>, to: TableFormat) -> Option<String> {
    let is_impossible = from != Some(to) && (from == Some(TableFormat::Hudi) || to == TableFormat::Hudi);
    is_impossible.then(|| "Hudi can be neither read nor written on this connection".into())
}

pub(crate) fn patience() -> Duration {
    let stated = env::var("LAKESHIFT_PATIENCE_SECONDS").ok().and_then(|text| text.parse().ok());
    Duration::from_secs(stated.unwrap_or(PATIENCE_SECONDS))
}

pub(crate) fn site_of(connection: &Connection, warehouse_id: Option<&str>) -> Site {
    Site {
        connection: connection.name.clone(),
        host: connection.location.clone(),
        workspace_id: connection.databricks.as_ref().and_then(|settings| settings.workspace_id.clone()),
        warehouse_id: warehouse_id.map(Into::into),
        target: connection.catalog.as_ref().and_then(|settings| settings.target.clone()),
    }
}

pub(crate) fn read_only(connection: &Connection) -> Problem {
    let message = format!("The connection `{}` is read-only", connection.name);
    Problem::new(
        ErrorCode::ReadOnly,
        message,
        "Make a dry run or save the plan, or turn read-only off in its settings.",
    )
}
