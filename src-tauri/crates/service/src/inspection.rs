//! The inspector, and the maintenance that follows from it. Inspecting only reads.

use chrono::Utc;
use lakeshift_core::inspect::{
    InspectRequest, Inspection, MAX_SAMPLE_ROWS, MaintenanceAction, MaintenanceRequest, RowSample,
    TableHealth,
};
use lakeshift_core::text::number;
use lakeshift_core::{Connection, ErrorCode, OperationKind, Problem, Review, Task, concurrently};
use lakeshift_databricks::{Databricks, canonical_name};
use lakeshift_embedded::{Depth, StoreUrl};

use crate::connections::name_in;
use crate::engines::{Engine, site_of};
use crate::planning::invalid;
use crate::{Service, TABLES_AT_ONCE};

/// A hundred years.
const MAX_RETAIN_HOURS: u32 = 876_000;

/// A table, and the engine that reads it.
#[derive(Clone)]
pub(crate) enum Located {
    /// One that was named on a catalog server has that connection, and an Iceberg table its pointer.
    Folder {
        path: String,
        name: String,
        connection: Option<String>,
        pointer: Option<String>,
    },
    Workspace {
        workspace: Box<(Connection, Databricks)>,
        fqn: String,
    },
}

impl Located {
    /// Its key in the store: the workspace, and the full name.
    pub fn key(&self) -> (String, &str) {
        match self {
            Self::Folder { path, .. } => (String::new(), path),
            Self::Workspace { workspace, fqn } => (site_of(&workspace.0, None).workspace(), fqn),
        }
    }
}

impl Service {
    pub fn inspect(&self, request: &InspectRequest) -> Result<Inspection, Problem> {
        let (table, began) = (self.locate_requested(request)?, Utc::now());
        let inspection = self.inspect_located(&table, request, Depth::Everything)?;
        if inspection.state.is_current && request.format.is_none() && request.iceberg_metadata.is_none() {
            let (workspace, fqn) = table.key();
            // It is only a cache, so a full disk must not keep the table from being shown.
            drop(self.store.put_health(&workspace, began, &[(fqn, Some(&TableHealth::from(&inspection)))]));
        }
        Ok(inspection)
    }

    pub fn sample_rows(&self, request: &InspectRequest, limit: u32) -> Result<RowSample, Problem> {
        if limit > MAX_SAMPLE_ROWS {
            let message = format!("A sample has at most {} rows", number(MAX_SAMPLE_ROWS.into()));
            return Err(invalid(&message, "Ask for fewer, or query the table with its own engine."));
        }
        match self.locate_requested(request)? {
            Located::Folder { path, pointer, .. } => {
                self.engine.sample_rows(&path, &pointing(request, pointer), limit as usize)
            }
            Located::Workspace { workspace, .. } => workspace.1.sample_rows(request, limit as usize),
        }
    }

    pub fn plan_maintenance(&self, request: &MaintenanceRequest) -> Result<Review, Problem> {
        let takes_retention =
            matches!(request.action, MaintenanceAction::Vacuum | MaintenanceAction::SetRetention);
        match request.retain_hours {
            _ if request.tables.is_empty() => {
                return Err(invalid("No table was named", "Name at least one table."));
            }
            Some(_) if !takes_retention => {
                return Err(invalid("Only a vacuum has a retention", "Leave the retention out."));
            }
            Some(hours) if hours > MAX_RETAIN_HOURS => {
                return Err(invalid("The retention is over a hundred years", "Give it in hours."));
            }
            _ => {}
        }
        let mut tables = Vec::<Located>::new();
        for table in &request.tables {
            let table = self.locate(table, request.connection.as_deref())?;
            if tables.iter().all(|known| known.key() != table.key()) {
                tables.push(table);
            }
        }
        let tasks = concurrently(TABLES_AT_ONCE, &tables, |table| {
            Ok(match table {
                Located::Workspace { workspace, fqn } => Task {
                    site: Some(site_of(&workspace.0, None)),
                    ..workspace.1.plan_maintenance(fqn, request)
                },
                Located::Folder { path, name, .. } => {
                    let message =
                        format!("{path} is in a folder, and Lakeshift runs maintenance only on Databricks");
                    let next_step =
                        "Run the Spark statement that the inspector shows (lakeshift inspect --maintenance).";
                    Task {
                        name: name.clone(),
                        verdict: Problem::new(ErrorCode::Unsupported, message, next_step).into(),
                        ..Task::new(path)
                    }
                }
            })
        })?;
        self.review_tasks(OperationKind::Maintain, tasks)
    }

    pub(crate) fn inspect_located(
        &self,
        table: &Located,
        request: &InspectRequest,
        depth: Depth,
    ) -> Result<Inspection, Problem> {
        match table {
            Located::Folder { path, name, connection, pointer } => {
                let inspection =
                    self.engine.inspect(path, name, &pointing(request, pointer.clone()), depth)?;
                Ok(Inspection { connection: connection.clone(), ..inspection })
            }
            Located::Workspace { workspace, fqn } => {
                let request = InspectRequest { table: fqn.clone(), ..request.clone() };
                let inspection = workspace.1.inspect(&request, depth == Depth::Everything)?;
                Ok(Inspection { connection: Some(workspace.0.name.clone()), ..inspection })
            }
        }
    }

    /// Finds it as a conversion would.
    pub(crate) fn locate(&self, table: &str, connection: Option<&str>) -> Result<Located, Problem> {
        if table.trim().is_empty() {
            return Err(invalid("No table was named", "Give a path, a URL or a name."));
        } else if StoreUrl::without_secrets(table) != table {
            self.engine.locate(table)?;
        }
        connection.map(|name| self.connection(Some(name))).transpose()?;
        if let Some(named) = self.named_on_server(table, connection)? {
            let (path, pointer) = self.engine.side(&named.address)?.locate(&named.name)?;
            return Ok(Located::Folder {
                path,
                name: lakeshift_embedded::servers::short_name(&named.name),
                connection: self.server_connection(&named)?,
                pointer,
            });
        }
        Ok(match self.engine_for_table(table, connection, None)? {
            Engine::Workspace(workspace) => Located::Workspace { workspace, fqn: canonical_name(table) },
            Engine::Folder(_) => {
                let path = self.find_table(table, connection)??;
                Located::Folder {
                    name: name_in(&self.connections()?, &path).unwrap_or(Task::new(&path).name),
                    path,
                    connection: None,
                    pointer: None,
                }
            }
        })
    }

    fn locate_requested(&self, request: &InspectRequest) -> Result<Located, Problem> {
        let mut connection = request.connection.clone();
        if let (None, Some(workspace)) = (&connection, &request.workspace) {
            let mut known = self.connections()?.into_iter().chain(self.environment_connection());
            let unknown = || {
                let message = format!("{} is in {workspace}, and no connection leads there", request.table);
                Problem::new(ErrorCode::NotFound, message, "Add one in Connections.")
            };
            connection = Some(
                known.find(|known| site_of(known, None).workspace() == *workspace).ok_or_else(unknown)?.name,
            );
        }
        self.locate(&request.table, connection.as_deref())
    }
}

fn pointing(request: &InspectRequest, pointer: Option<String>) -> InspectRequest {
    InspectRequest { iceberg_metadata: request.iceberg_metadata.clone().or(pointer), ..request.clone() }
}
