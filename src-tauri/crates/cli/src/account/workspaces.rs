//! `lakeshift workspaces`.

use chrono::{DateTime, Utc};
use comfy_table::Color;
use lakeshift_core::account::{KnownWorkspace, WorkspaceList, WorkspaceSetup};
use lakeshift_core::inventory::CrawlState;
use lakeshift_core::text::{count, number, printable};
use lakeshift_core::{ErrorCode, Problem, SignIn};
use lakeshift_service::Service;
use serde_json::json;

use super::WorkspacesCommand;
use crate::connection::show_sign_in_address;
use crate::output::{Output, cell, optional_cell, table};

/// Returns whether everything was done, or already so.
pub fn run(service: &Service, output: Output, command: Option<WorkspacesCommand>) -> Result<bool, Problem> {
    match command {
        None => {}
        Some(WorkspacesCommand::Group { group, workspaces }) => {
            service.set_group(&workspaces, Some(&group))?
        }
        Some(WorkspacesCommand::Ungroup { workspaces }) => service.set_group(&workspaces, None)?,
        Some(WorkspacesCommand::SetUp { mut workspaces, warehouse }) => {
            if workspaces.is_empty() {
                let lacking =
                    service.list_workspaces()?.workspaces.into_iter().filter(|one| one.needs_warehouse);
                workspaces.extend(lacking.map(|one| one.connection.name));
            }
            let setups = workspaces.iter().map(|name| set_up(service, output, name, warehouse.as_deref()));
            return Ok(print_setups(output, &setups.collect::<Result<Vec<_>, _>>()?));
        }
    }
    let list = service.list_workspaces()?;
    output.result(&list, || list_text(&list));
    Ok(true)
}

fn set_up(
    service: &Service,
    output: Output,
    name: &str,
    warehouse: Option<&str>,
) -> Result<WorkspaceSetup, Problem> {
    let setup = service.set_up_workspace(name, warehouse)?;
    let sign_in = service.connection(Some(name))?.databricks.map(|settings| settings.sign_in);
    let is_signed_out = setup.problem.as_ref().is_some_and(|problem| problem.code == ErrorCode::NotSignedIn);
    if !is_signed_out || !matches!(sign_in, Some(SignIn::Browser { .. })) {
        return Ok(setup);
    }
    match service.sign_in(name, &|url| show_sign_in_address(output, url)) {
        Ok(()) => service.set_up_workspace(name, warehouse),
        Err(problem) => Ok(WorkspaceSetup { problem: Some(problem), ..setup }),
    }
}

/// Returns whether all are ready.
pub(super) fn print_setups(output: Output, setups: &[WorkspaceSetup]) -> bool {
    let are_ready = setups.iter().all(|setup| setup.problem.is_none());
    output.result(&json!({ "workspaces": setups }), || {
        if setups.is_empty() {
            return "Every workspace has a SQL warehouse.".into();
        }
        let row = |setup: &WorkspaceSetup| {
            let (state, colour) =
                if setup.problem.is_none() { ("ready", Color::Green) } else { ("not ready", Color::Red) };
            vec![
                cell(&setup.name),
                cell(state).fg(colour),
                optional_cell(setup.warehouse.as_ref().map(|one| &one.name)),
            ]
        };
        let problems = setups.iter().filter_map(|setup| {
            Some(printable(&format!("{}: {}", setup.name, setup.problem.as_ref()?)) + "\n")
        });
        let next = if are_ready {
            "Next: `lakeshift crawl --all-workspaces --estimate`, or with --group NAME."
        } else {
            ""
        };
        format!(
            "{}\n\n{}{next}",
            table(&["WORKSPACE", "STATE", "WAREHOUSE"], setups.iter().map(row)),
            problems.collect::<String>()
        )
    });
    are_ready
}

fn list_text(list: &WorkspaceList) -> String {
    if list.workspaces.is_empty() {
        return "There is no workspace. Add one with `lakeshift connection add`, or many with `lakeshift account add`.".into();
    }
    let mut by_group: Vec<_> = list.workspaces.iter().collect();
    by_group.sort_by_key(|one| (one.group.is_none(), one.group.as_deref().map(str::to_lowercase)));
    let row = |one: &KnownWorkspace| {
        let crawled = match one.crawl.as_ref().map(|crawl| (crawl.state, crawl.finished_at)) {
            _ if one.needs_warehouse => "needs a warehouse".into(),
            None => "never".into(),
            Some((_, Some(at))) => age(at),
            Some((CrawlState::Running, _)) => "running".into(),
            Some(_) => "unfinished".into(),
        };
        vec![
            cell(&one.connection.name),
            optional_cell(one.group.as_ref()),
            cell(crawled),
            optional_cell(one.crawl.as_ref().map(|crawl| number(crawl.tables))),
            optional_cell(one.workspace_id.as_ref()),
            cell(&one.connection.location),
        ]
    };
    table(&["NAME", "GROUP", "CRAWLED", ">TABLES AND VIEWS", "ID", "LOCATION"], by_group.into_iter().map(row))
}

fn age(moment: DateTime<Utc>) -> String {
    match u64::try_from((Utc::now() - moment).num_minutes()).unwrap_or_default() {
        0 => "just now".into(),
        minutes @ ..60 => format!("{} ago", count(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}
