//! An app that is started from the Finder or a launcher lacks what the shell's start-up files set: the `PATH` on
//! which `az`, `databricks` and an AWS `credential_process` lie, and the variables that name profiles and proxies.
//!
//! Libraries read the process's own environment, so the app starts again with those added.

use std::env;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// Set in the second start, and for the shell, whose start-up files can then skip what is slow.
const STARTED_AGAIN: &str = "LAKESHIFT_READS_SHELL";
const BOUNDARY: &str = "lakeshift-environment";
const PATIENCE: Duration = Duration::from_secs(3);
const PREFIXES: [&str; 7] = ["ARM_", "AWS_", "AZURE_", "DATABRICKS_", "GOOGLE_", "LAKESHIFT_", "SSL_CERT_"];
const NAMES: [&str; 6] = ["PATH", "HADOOP_USER_NAME", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];

/// Returns only if the app goes on as it is: with the reason, if it should have started again.
pub fn adopt_environment() -> Result<(), String> {
    let is_from_terminal = env::var_os("TERM").is_some_and(|name| name != "dumb");
    let shell = env::var_os("SHELL").filter(|_| !is_from_terminal && env::var_os(STARTED_AGAIN).is_none());
    let Some(shell) = shell else { return Ok(()) };
    let lines = printed_by(&shell)?;
    let program = env::current_exe().map_err(|error| error.to_string())?;
    let mut again = Command::new(program);
    for (name, value) in lines.iter().filter_map(|line| line.split_once('=')) {
        if is_wanted(name) && (name == "PATH" || env::var_os(name).is_none()) {
            again.env(name, value);
        }
    }
    Err(again.args(env::args_os().skip(1)).env(STARTED_AGAIN, "1").exec().to_string())
}

fn is_wanted(name: &str) -> bool {
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || PREFIXES.iter().any(|start| name.starts_with(start))
}

fn printed_by(shell: &OsStr) -> Result<Vec<String>, String> {
    let script = format!("echo {BOUNDARY}; /usr/bin/env; echo {BOUNDARY}");
    let mut command = Command::new(shell);
    command.args(["-i", "-l", "-c", &script]).env(STARTED_AGAIN, "1");
    let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = started.map_err(|error| format!("{} did not start: {error}", shell.display()))?;
    let (output, (answer, answered)) = (child.stdout.take(), mpsc::channel());
    // Start-up files print greetings, and leave agents behind that keep the pipe open.
    thread::spawn(move || {
        let lines = BufReader::new(output?).split(b'\n').map_while(Result::ok);
        let mut lines = lines.filter_map(|line| String::from_utf8(line).ok());
        lines.find(|line| line.ends_with(BOUNDARY))?;
        answer.send(lines.take_while(|line| line != BOUNDARY).collect()).ok()
    });
    let lines = answered.recv_timeout(PATIENCE);
    drop(child.kill().and_then(|()| child.wait()));
    lines.map_err(|_| format!("{} gave no answer within {} s", shell.display(), PATIENCE.as_secs()))
}
