//! Which connections are workspaces, which of them are one and the same, and their groups.

use std::collections::BTreeMap;
use std::path::Path;

use lakeshift_core::account::{KnownWorkspace, LastCrawl, WorkspaceList, WorkspaceScope};
use lakeshift_core::text::is_same_name;
use lakeshift_core::{Connection, Problem};
use lakeshift_embedded::LocalCatalog;

use crate::Service;
use crate::planning::invalid;
use crate::store::EstateRow;

const MAX_GROUP_CHARS: usize = 64;

/// One real workspace, or one folder with a catalog.
pub(crate) struct Workspace {
    /// The connection that stands for it.
    pub connection: Connection,
    /// That connection's estate, with the workspace's group.
    pub estate: EstateRow,
    /// The other connections that lead there.
    pub others: Vec<(Connection, EstateRow)>,
}

impl Workspace {
    pub fn is_reached_by(&self, name: &str) -> bool {
        self.connection.name == name || self.others.iter().any(|(other, _)| other.name == name)
    }

    fn estate_ids(&self) -> impl Iterator<Item = i64> {
        self.others.iter().map(|(_, estate)| estate.id).chain([self.estate.id])
    }
}

impl Service {
    /// It sends nothing, and loads no inventory.
    pub fn list_workspaces(&self) -> Result<WorkspaceList, Problem> {
        let known = self.known_workspaces()?;
        let groups = groups_of(&known);
        let entry = |Workspace { connection, estate, others }| {
            let crawl = estate.crawl.as_ref().map(|crawl| {
                Ok::<_, Problem>(LastCrawl {
                    state: self.crawl_state(estate.id, crawl)?,
                    started_at: crawl.started_at,
                    finished_at: crawl.finished_at,
                    tables: self.store.count_relations(estate.id)?,
                })
            });
            Ok(KnownWorkspace {
                other_connections: others.into_iter().map(|(other, _)| other.name).collect(),
                workspace_id: workspace_id(&connection, &estate).map(Into::into),
                crawl: crawl.transpose()?,
                group: estate.group,
                needs_warehouse: connection
                    .databricks
                    .as_ref()
                    .is_some_and(|settings| settings.warehouse_id.is_none()),
                connection,
            })
        };
        Ok(WorkspaceList {
            workspaces: known.into_iter().map(entry).collect::<Result<_, Problem>>()?,
            groups,
        })
    }

    /// Moves the workspaces behind these connections into a group, or with `None` out of theirs.
    ///
    /// A name is 1 to 64 printable characters. One that differs only in case from another workspace's group joins
    /// that group. A group lasts while it holds a workspace.
    pub fn set_group(&self, connections: &[String], group: Option<&str>) -> Result<(), Problem> {
        let group = group.map(group_name).transpose()?;
        let known = self.known_workspaces()?;
        if let Some(name) = connections.iter().find(|name| !known.iter().any(|one| one.is_reached_by(name))) {
            self.connection(Some(name))?;
            return Err(invalid(
                &format!("`{name}` is not a saved workspace, or a folder with a catalog"),
                "Only those can be in a group. See `lakeshift workspaces`.",
            ));
        }
        let (moved, staying): (Vec<_>, Vec<_>) =
            known.iter().partition(|one| connections.iter().any(|name| one.is_reached_by(name)));
        let mut in_use = staying.iter().filter_map(|one| one.estate.group.as_deref());
        let group = group.map(|name| in_use.find(|other| is_same_name(other, name)).unwrap_or(name));
        self.store.put_group(&moved.into_iter().flat_map(Workspace::estate_ids).collect::<Vec<_>>(), group)
    }

    /// One entry for each real workspace, in order of name. It sends nothing.
    pub(crate) fn workspaces_in(
        &self,
        scope: &WorkspaceScope,
    ) -> Result<Vec<(Connection, EstateRow)>, Problem> {
        let known = match scope {
            WorkspaceScope::Workspace { connection } => {
                let connection = self.connection(connection.as_deref())?;
                let estate = self.estate_row(&connection)?;
                return Ok(vec![(connection, estate)]);
            }
            WorkspaceScope::Group { name } => only_group(self.known_workspaces()?, name.trim())?,
            WorkspaceScope::Account => self.known_workspaces()?,
        };
        Ok(known.into_iter().map(|one| (one.connection, one.estate)).collect())
    }

    /// In order of name.
    pub(crate) fn known_workspaces(&self) -> Result<Vec<Workspace>, Problem> {
        let mut by_identity = BTreeMap::<String, Vec<(Connection, EstateRow)>>::new();
        // The variables may name an account console, which makes no connection.
        for connection in self.usable_connections(None).or_else(|_| self.connections())? {
            let estate = self.estate_row(&connection)?;
            if is_workspace(&connection, &estate) {
                let identity = workspace_id(&connection, &estate).unwrap_or(&connection.location);
                by_identity.entry(identity.to_owned()).or_default().push((connection, estate));
            }
        }
        let mut known: Vec<_> = by_identity.into_values().filter_map(as_one).collect();
        known.sort_by_cached_key(|one| (one.connection.name.to_lowercase(), one.connection.name.clone()));
        Ok(known)
    }
}

/// The names of the groups, in order.
pub(crate) fn groups_of(known: &[Workspace]) -> Vec<String> {
    let names = known.iter().filter_map(|one| one.estate.group.clone());
    names.map(|name| (name.to_lowercase(), name)).collect::<BTreeMap<_, _>>().into_values().collect()
}

pub(crate) fn group_name(typed: &str) -> Result<&str, Problem> {
    let name = typed.trim();
    if name.is_empty() || name.chars().count() > MAX_GROUP_CHARS || name.contains(char::is_control) {
        let message = format!("A group's name is 1 to {MAX_GROUP_CHARS} printable characters");
        return Err(invalid(&message, "Choose another name."));
    }
    Ok(name)
}

/// Databricks' id of the workspace, from its last crawl or else from its address.
pub(crate) fn workspace_id<'a>(connection: &'a Connection, estate: &'a EstateRow) -> Option<&'a str> {
    estate.workspace_id.as_deref().or(connection.databricks.as_ref()?.workspace_id.as_deref())
}

/// A folder that has gone missing stays a workspace, so that it is reported instead of passed over.
pub(crate) fn is_workspace(connection: &Connection, estate: &EstateRow) -> bool {
    connection.databricks.is_some()
        || connection
            .catalog
            .as_ref()
            .is_some_and(|settings| settings.kind != lakeshift_core::CatalogKind::Unity)
        || estate.crawl.is_some()
        || estate.group.is_some()
        || !matches!(LocalCatalog::open(Path::new(&connection.location)), Ok(None))
}

/// A crawled estate comes first, so that a second address does not hide the inventory.
fn as_one(mut ways: Vec<(Connection, EstateRow)>) -> Option<Workspace> {
    ways.sort_by_cached_key(|(connection, estate)| {
        (estate.crawl.is_none(), connection.read_only, estate.id, connection.name.clone())
    });
    let group = ways.iter().find_map(|(_, estate)| estate.group.clone());
    let mut ways = ways.into_iter();
    let (connection, estate) = ways.next()?;
    Some(Workspace { connection, estate: EstateRow { group, ..estate }, others: ways.collect() })
}

fn only_group(mut known: Vec<Workspace>, name: &str) -> Result<Vec<Workspace>, Problem> {
    let groups = groups_of(&known);
    if !groups.iter().any(|group| is_same_name(group, name)) {
        let next_step = match groups.is_empty() {
            true => "Make one with `lakeshift workspaces group GROUP WORKSPACE…`.".to_owned(),
            false => format!("Choose one of: {}.", groups.join(", ")),
        };
        return Err(invalid(&format!("There is no group named `{name}`"), &next_step));
    }
    known.retain(|one| one.estate.group.as_deref().is_some_and(|group| is_same_name(group, name)));
    Ok(known)
}
