//! Upgrading, and what follows it.

mod args;
mod settings;
mod status;

use std::sync::Arc;

pub use args::UpgradeCommand;
use args::{MoveArgs, Selection, UpgradeArgs};
use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::assessment::{InventoryQuery, ObjectSelection};
use lakeshift_core::upgrade::{MoveRequest, RevertRequest, UpgradeRequest, VerifyRequest};
use lakeshift_core::{Problem, Review};
use lakeshift_service::Service;

use crate::change::args::RunArgs;
use crate::change::carry_out;
use crate::output::Output;

/// Returns whether everything was done, or already so.
pub fn run(
    service: &Arc<Service>,
    output: Output,
    connection: Option<&str>,
    command: UpgradeCommand,
) -> Result<bool, Problem> {
    let selected = |selection: &Selection| selection.of(&|names| service.object_ids(connection, names));
    match command {
        UpgradeCommand::Upgrade(args) => upgrade(service, output, connection, *args),
        UpgradeCommand::Verify(args) => {
            let request = VerifyRequest { selection: selected(&args.selection)?, verify: args.verify.into() };
            carry_out(service, output, RunArgs { yes: true, ..RunArgs::default() }, || {
                service.plan_verify(connection, &request)
            })
        }
        UpgradeCommand::Revert(args) => {
            let request =
                RevertRequest { selection: selected(&args.selection)?, delete_managed: args.delete_managed };
            carry_out(service, output, args.run, || service.plan_revert(connection, &request))
        }
        UpgradeCommand::Move(args) => relocate(service, output, connection, args, false),
        UpgradeCommand::Alias(args) => relocate(service, output, connection, args, true),
        UpgradeCommand::Status(workspaces) => status::print(service, output, &workspaces.scope(connection)?),
        UpgradeCommand::Access(command) => settings::access(service, output, connection, command),
        UpgradeCommand::ViewSql { view, file, .. } => {
            settings::view_sql(service, output, connection, view, file)
        }
    }
}

fn upgrade(
    service: &Arc<Service>,
    output: Output,
    connection: Option<&str>,
    args: UpgradeArgs,
) -> Result<bool, Problem> {
    args.target.iter().try_for_each(|target| service.set_upgrade_target(connection, target).map(drop))?;
    let scope = args.workspaces.scope(connection)?;
    let is_group = !matches!(scope, WorkspaceScope::Workspace { .. });
    // A group has no one inventory to look names up in, and its planner refuses them.
    let ids =
        |names: &[String]| if is_group { Ok(names.to_vec()) } else { service.object_ids(connection, names) };
    let request = UpgradeRequest {
        selection: args.selection.of(&ids)?,
        with_dependencies: args.with_dependencies,
        managed_location: args.managed_location,
        storage_credential: args.create_locations,
        accept_widening: args.accept_widening,
        accepted: if is_group { args.accept } else { service.task_ids(connection, &args.accept)? },
        grant_proposed: args.grant_proposed,
        grant_browse: args.grant_browse,
        sync_again: args.sync_again,
        accept_fewer_rows: args.accept_fewer_rows,
        skip_privilege_check: args.skip_privilege_check,
        verify: args.verify.into(),
    };
    if is_group {
        return carry_out(service, output, args.run, || {
            Ok(service.plan_group_upgrade(&scope, &request)?.review)
        });
    }
    let is_for_real = !args.run.dry_run && args.run.save_plan.is_none() && args.run.save_sql.is_none();
    let plan = || -> Result<Review, Problem> { Ok(service.plan_upgrade(connection, &request)?.review) };
    let is_done = carry_out(service, output, args.run, plan)?;
    if let Some(offer) =
        status::conversion_offer(&service.upgrade_status(connection)?).filter(|_| is_for_real)
    {
        output.aside(&offer);
    }
    Ok(is_done)
}

fn relocate(
    service: &Arc<Service>,
    output: Output,
    connection: Option<&str>,
    args: MoveArgs,
    as_alias: bool,
) -> Result<bool, Problem> {
    let MoveArgs { from, to, names, accept_widening, accept_loss, run } = args;
    let request = MoveRequest { from, to, names, as_alias, accept_widening, accept_loss };
    carry_out(service, output, run, || service.plan_move(connection, &request))
}

impl Selection {
    fn of(
        &self,
        ids: &impl Fn(&[String]) -> Result<Vec<String>, Problem>,
    ) -> Result<Option<ObjectSelection>, Problem> {
        if !self.names.is_empty() {
            return Ok(Some(ObjectSelection::Ids { ids: ids(&self.names)? }));
        }
        let (mut query, except) = (self.filters.query()?, ids(&self.except)?);
        query.filters.retain(|_, values| !values.is_empty());
        Ok((query != InventoryQuery::default() || !except.is_empty())
            .then_some(ObjectSelection::Query { query, except }))
    }
}
