//! The `lakeshift` command. It parses, asks and prints; every rule lives below it.

mod account;
mod args;
mod change;
mod connection;
mod estate;
mod inspect;
mod listings;
mod logs;
mod output;
mod progress;
mod report;
mod results;
mod scope;
mod serve;
mod shared;
mod upgrade;

use std::process::ExitCode;
use std::sync::Arc;

use args::{Cli, Command};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use lakeshift_core::{ErrorCode, Problem};
use lakeshift_service::{Service, logs as log};
use output::Output;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let (cli, name) = match parse() {
        Ok(parsed) => parsed,
        Err(error) if error.use_stderr() && wants_json() => {
            return fail(Output { json: true }, &usage_problem(&error)).into();
        }
        Err(error) => error.exit(),
    };
    let output = Output { json: cli.json };
    // Every new shell may ask for completions.
    if !matches!(cli.command, Command::Completions { .. } | Command::Logs(_)) {
        log::start(&name);
    }
    let status = dispatch(cli, output).map_or_else(|problem| fail(output, &problem), |done| u8::from(!done));
    log::note(&format!("Ended with status {status}"));
    status.into()
}

/// Also gives the command's name, such as `lakeshift connection add`, without any argument.
fn parse() -> Result<(Cli, String), clap::Error> {
    let mut command = Cli::command();
    let matches = command.try_get_matches_from_mut(std::env::args_os())?;
    let levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
    let name =
        format!("lakeshift {}", Vec::from_iter(levels.filter_map(ArgMatches::subcommand_name)).join(" "));
    Ok((Cli::from_arg_matches(&matches).map_err(|error| error.format(&mut command))?, name))
}

fn fail(output: Output, problem: &Problem) -> u8 {
    log::problem(problem);
    output.problem(problem);
    let is_wrong_usage = matches!(problem.code, ErrorCode::InvalidInput | ErrorCode::ConfirmationRequired);
    if is_wrong_usage { 2 } else { 1 }
}

/// For arguments that could not be parsed.
fn wants_json() -> bool {
    std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json")
}

fn usage_problem(error: &clap::Error) -> Problem {
    let text = error.to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Problem::new(ErrorCode::InvalidInput, cause, "See the command's --help.")
}

/// Returns whether everything was done, or already so.
fn dispatch(cli: Cli, output: Output) -> Result<bool, Problem> {
    let service = || Service::open_default().map(Arc::new);
    match cli.command {
        Command::Estate(command) => estate::run(output, cli.connection.as_deref(), command),
        Command::Upgrade(command) => upgrade::run(&service()?, output, cli.connection.as_deref(), command),
        Command::Inspect(command) => inspect::run(&service()?, output, cli.connection, command),
        Command::Shared(args) => shared::run(&*service()?, output, cli.connection, args),
        Command::Convert(args) => change::convert(&service()?, output, cli.connection, args),
        Command::Refresh(args) => change::refresh(&service()?, output, cli.connection, args),
        Command::Register(args) => change::register(&service()?, output, cli.connection, args),
        Command::Apply(args) => change::apply(&service()?, output, args),
        Command::Undo(args) => change::undo(&service()?, output, args),
        Command::Cleanup(args) => change::cleanup(&service()?, output, args),
        Command::Retry(args) => change::retry(&service()?, output, args),
        Command::Connection(command) => connection::run(&*service()?, output, cli.connection, command),
        Command::Account(command) => account::run(&*service()?, output, command),
        Command::Workspaces { command } => account::workspaces::run(&*service()?, output, command),
        Command::Serve { port } => serve::run(service()?, output, cli.connection, port).map(|()| true),
        Command::Resume(args) => change::resume(&service()?, output, args),
        Command::History(args) => listings::history(&*service()?, output, args).map(|()| true),
        Command::Logs(args) => logs::run(output, args).map(|()| true),
        Command::Report(args) => {
            report::run(&*service()?, output, cli.connection.as_deref(), args).map(|()| true)
        }
        Command::Tables { place } => {
            listings::tables(&*service()?, output, cli.connection, place).map(|()| true)
        }
        Command::Demo { folder, second_workspace } => {
            let demo = if second_workspace { listings::second_demo } else { listings::demo };
            demo(&*service()?, output, &folder).map(|()| true)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lakeshift", &mut script);
            let script = String::from_utf8_lossy(&script);
            output.result(&serde_json::json!({ "script": script }), || script.to_string());
            Ok(true)
        }
    }
}
