//! Making a workspace ready for a crawl: that it signs in, and has a SQL warehouse.

use lakeshift_core::account::WorkspaceSetup;
use lakeshift_core::text::{is_same_name, shell_word, some_of};
use lakeshift_core::{Connection, ConnectionDraft, ErrorCode, Problem, SqlWarehouse};

use crate::Service;

const SIZES: [&str; 9] =
    ["2X-Small", "X-Small", "Small", "Medium", "Large", "X-Large", "2X-Large", "3X-Large", "4X-Large"];

impl Service {
    /// Gives a workspace the SQL warehouse named `warehouse`. Without a name it keeps the one that it has, or gets
    /// the smallest that runs, or else the smallest. None is started.
    pub fn set_up_workspace(&self, name: &str, warehouse: Option<&str>) -> Result<WorkspaceSetup, Problem> {
        let connection = self.connection(Some(name))?;
        let engine = self.databricks(&connection)?;
        let wanted = warehouse.map(str::trim).filter(|name| !name.is_empty());
        let chosen = engine.warehouses().map_err(|problem| with_remedy(problem, name)).and_then(|all| {
            let chosen = choose(all, wanted, engine.warehouse_id().ok(), name)?;
            if engine.warehouse_id().ok() != Some(&chosen.id) {
                self.give_warehouse(connection.clone(), &chosen.id)?;
            }
            Ok(chosen)
        });
        Ok(WorkspaceSetup {
            name: connection.name,
            location: connection.location,
            is_new: false,
            warehouse: chosen.clone().ok(),
            problem: chosen.err(),
        })
    }

    fn give_warehouse(&self, mut connection: Connection, id: &str) -> Result<(), Problem> {
        connection.databricks.iter_mut().for_each(|settings| settings.warehouse_id = Some(id.into()));
        let replaces = Some(connection.name.clone());
        self.save_connection(ConnectionDraft { connection, replaces, ..ConnectionDraft::default() }).map(drop)
    }
}

fn choose(
    mut all: Vec<SqlWarehouse>,
    wanted: Option<&str>,
    current: Option<&str>,
    workspace: &str,
) -> Result<SqlWarehouse, Problem> {
    all.sort_by_cached_key(|one| {
        let size = SIZES.iter().position(|size| Some(*size) == one.size.as_deref()).unwrap_or(SIZES.len());
        (Some(one.id.as_str()) != current, one.state != "RUNNING", size, one.name.clone())
    });
    let is_wanted =
        |one: &&SqlWarehouse| wanted.is_none_or(|name| is_same_name(&one.name, name) || one.id == name);
    all.iter().find(is_wanted).cloned().ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|one| one.name.as_str()).collect();
        let (message, next_step) = match wanted.filter(|_| !all.is_empty()) {
            Some(name) => (
                format!("`{workspace}` has no SQL warehouse named `{name}`"),
                format!("It has {}. Choose one, or leave the choice to Lakeshift.", some_of(&names)),
            ),
            None => (
                format!("`{workspace}` has no SQL warehouse that this sign-in may use"),
                "Create one, or ask a workspace admin for CAN USE on one. Then set the workspace up again."
                    .into(),
            ),
        };
        Problem::new(ErrorCode::NotFound, message, next_step)
    })
}

fn with_remedy(problem: Problem, name: &str) -> Problem {
    let again = format!("`lakeshift workspaces set-up {}`", shell_word(name));
    let next_step = match problem.code {
        ErrorCode::PermissionDenied => format!(
            "Have an account admin assign this user or service principal to the workspace. Then set it up in Workspaces, or with {again}."
        ),
        ErrorCode::NotSignedIn if problem.message.contains("is not signed in") => {
            format!("Each workspace has its own browser sign-in. Set it up in Workspaces, or with {again}.")
        }
        _ => format!("{} Then set it up in Workspaces, or with {again}.", problem.next_step),
    };
    Problem { next_step, ..problem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_warehouse_wins_then_the_present_one_then_the_smallest_that_runs() {
        let all = [("Tiny", "2X-Small", "STOPPED"), ("BI", "Large", "RUNNING"), ("ETL", "Small", "RUNNING")];
        let all = all.map(|(name, size, state)| SqlWarehouse {
            id: format!("id-{name}"),
            name: name.into(),
            size: Some(size.into()),
            state: state.into(),
        });
        let chosen = |wanted, current| choose(all.to_vec(), wanted, current, "ws").map(|one| one.name);

        assert_eq!(chosen(Some("bi"), Some("id-Tiny")).unwrap(), "BI");
        assert_eq!(chosen(None, Some("id-Tiny")).unwrap(), "Tiny");
        assert_eq!(chosen(None, Some("deleted")).unwrap(), "ETL");
        assert!(chosen(Some("Other"), None).unwrap_err().next_step.contains("ETL, BI, Tiny"));
        assert!(choose(Vec::new(), None, None, "ws").unwrap_err().next_step.contains("CAN USE"));
    }
}
