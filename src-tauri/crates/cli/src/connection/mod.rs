//! `lakeshift connection`.

mod args;
mod edit;

use std::thread;
use std::time::{Duration, Instant};

pub use args::{ConnectionCommand, Method, Place};
use comfy_table::Color;
pub use edit::{changed_sign_in, read_secret, show_sign_in_address};
use lakeshift_core::text::printable;
use lakeshift_core::{Check, CheckState, Connection, ErrorCode, Problem, Profile, SqlWarehouse};
use lakeshift_service::Service;
use serde_json::json;

use crate::output::{Output, cell, optional_cell, table, words};
use crate::progress::while_spinning;

const TIME_TO_START: Duration = Duration::from_secs(15 * 60);

/// `chosen` is the global `--connection`.
pub fn run(
    service: &Service,
    output: Output,
    chosen: Option<String>,
    command: ConnectionCommand,
) -> Result<bool, Problem> {
    let named = |name: Option<String>| service.connection(name.or(chosen.clone()).as_deref());
    match command {
        ConnectionCommand::Add { name, profile, settings } => {
            print_saved(output, &edit::add(service, output, name, profile, settings)?)
        }
        ConnectionCommand::Set { name, rename, settings } => {
            print_saved(output, &edit::set(service, name, rename, settings)?)
        }
        ConnectionCommand::SignIn { name } => {
            print_saved(output, &edit::sign_in(service, output, named(name)?)?)
        }
        ConnectionCommand::List => {
            let connections = service.connections()?;
            output.result(&json!({ "connections": connections }), || connections_text(&connections));
        }
        ConnectionCommand::Profiles => {
            let profiles = service.profiles()?;
            output.result(&json!({ "profiles": profiles }), || profiles_text(&profiles));
        }
        ConnectionCommand::Warehouses { name, start } => {
            let connection = named(name)?;
            if start {
                while_spinning("Starting the warehouse", || start_warehouse(service, &connection))?;
            }
            let warehouses = service.warehouses(Some(&connection.name))?;
            output.result(&json!({ "warehouses": warehouses }), || warehouses_text(&connection, &warehouses));
        }
        ConnectionCommand::Test { name, deep, schema } => {
            let name = named(name)?.name;
            let checks = match schema.as_deref() {
                Some(schema) if deep => service.deep_test_connection(Some(&name), schema, &|check| {
                    output.remark(&format!("{}: {}", check.name, words(check.state)))
                }),
                schema => while_spinning("Testing", || service.test_connection(Some(&name), schema)),
            }?;
            let passed = checks.iter().all(|check| check.state != CheckState::Failed);
            output.result(&json!({ "connection": name, "passed": passed, "checks": checks }), || {
                checks_text(&checks)
            });
            return Ok(passed);
        }
        ConnectionCommand::Remove { name } => {
            service.forget_connection(&name)?;
            output.result(&json!({ "removed": name }), || printable(&format!("Removed `{name}`.")));
        }
    }
    Ok(true)
}

/// The first answers may still say that it is stopped.
fn start_warehouse(service: &Service, connection: &Connection) -> Result<(), Problem> {
    let (name, start) = (Some(connection.name.as_str()), Instant::now());
    service.start_warehouse(name)?;
    while !service
        .warehouses(name)?
        .iter()
        .any(|warehouse| Some(&warehouse.id) == warehouse_id(connection) && warehouse.state == "RUNNING")
    {
        if start.elapsed() > TIME_TO_START {
            return Err(Problem::new(
                ErrorCode::Unreachable,
                "The warehouse did not start within 15 minutes",
                "Look at its events in Databricks.",
            ));
        }
        thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}

fn warehouse_id(connection: &Connection) -> Option<&String> {
    connection.databricks.as_ref()?.warehouse_id.as_ref()
}

fn print_saved(output: Output, connection: &Connection) {
    let next = match warehouse_id(connection) {
        None if connection.databricks.is_some() => {
            "Next, pick a warehouse: `lakeshift connection warehouses`, then `lakeshift connection set NAME --warehouse ID`."
        }
        _ => "Next: `lakeshift connection test`.",
    };
    output.result(connection, || format!("{}\n{next}", connections_text(std::slice::from_ref(connection))));
}

fn connections_text(connections: &[Connection]) -> String {
    if connections.is_empty() {
        return "There is no connection. Add one with `lakeshift connection add`.".into();
    }
    let row = |connection: &Connection| {
        let settings = connection.databricks.as_ref();
        vec![
            cell(&connection.name),
            cell(&connection.location),
            optional_cell(method(connection)),
            optional_cell(
                settings
                    .filter(|settings| settings.sign_in.has_secret())
                    .map(|settings| words(settings.secrets))
                    .or(connection
                        .bucket
                        .as_ref()
                        .filter(|bucket| bucket.has_keys)
                        .map(|_| "keyring".into())),
            ),
            optional_cell(warehouse_id(connection)),
            cell(if connection.read_only { "read-only" } else { "read-write" }),
        ]
    };
    table(&["NAME", "LOCATION", "SIGN-IN", "SECRET", "WAREHOUSE", "ACCESS"], connections.iter().map(row))
}

fn method(connection: &Connection) -> Option<String> {
    if let Some(settings) = &connection.catalog {
        let profile = settings.profile.as_ref().map(|name| format!("profile {name}"));
        return settings.token.map(|_| "token".into()).or(profile);
    } else if let Some(bucket) = &connection.bucket {
        let profile =
            bucket.profile.as_ref().map_or("cloud profile".into(), |name| format!("profile {name}"));
        return Some(if bucket.has_keys { "keys".into() } else { profile });
    }
    Some(words(&json!(connection.databricks.as_ref()?.sign_in)["method"]))
}

fn profiles_text(profiles: &[Profile]) -> String {
    if profiles.is_empty() {
        return "There is no ~/.databrickscfg with a profile, and DATABRICKS_HOST is not set.".into();
    }
    let row = |profile: &Profile| {
        vec![
            cell(format!("{}{}", profile.name, if profile.is_default { " (default)" } else { "" })),
            optional_cell(profile.connection.as_ref().map(|connection| &connection.location)),
            optional_cell(
                profile
                    .connection
                    .as_ref()
                    .and_then(method)
                    .or(profile.problem.as_ref().map(|problem| problem.message.clone())),
            ),
        ]
    };
    table(&["PROFILE", "HOST", "SIGN-IN"], profiles.iter().map(row))
}

fn warehouses_text(connection: &Connection, warehouses: &[SqlWarehouse]) -> String {
    let row = |warehouse: &SqlWarehouse| {
        let mark = if Some(&warehouse.id) == warehouse_id(connection) { " (chosen)" } else { "" };
        vec![
            cell(&warehouse.id),
            cell(format!("{}{mark}", warehouse.name)),
            optional_cell(warehouse.size.as_ref()),
            cell(warehouse.state.to_lowercase()),
        ]
    };
    table(&["ID", "NAME", "SIZE", "STATE"], warehouses.iter().map(row))
}

fn checks_text(checks: &[Check]) -> String {
    let row = |check: &Check| {
        let colour = match check.state {
            CheckState::Passed => Color::Green,
            CheckState::Failed => Color::Red,
            CheckState::NotRun => Color::DarkGrey,
        };
        vec![cell(&check.name), cell(words(check.state)).fg(colour), cell(&check.detail)]
    };
    let remedies = checks
        .iter()
        .filter_map(|check| Some(printable(&format!("{}: {}", check.name, check.remedy.as_ref()?)) + "\n"));
    format!(
        "{}\n\n{}",
        table(&["CHECK", "RESULT", "DETAIL"], checks.iter().map(row)),
        remedies.collect::<String>()
    )
}
