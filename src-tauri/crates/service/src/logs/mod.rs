//! The log that goes with a bug report, in `logs/` of the home.
//!
//! - Only Lakeshift's own records are taken: a library's may hold a header, a URL or a statement.
//! - Every line is scrubbed of secrets.
//! - A log that cannot be written fails nothing.

mod events;
mod files;
mod scrub;

use std::backtrace::Backtrace;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, panic, process, thread};

use chrono::{SecondsFormat, Utc};
use lakeshift_core::{ErrorCode, HistoryFilter, Problem};
use log::{Level, LevelFilter, Log, Metadata, Record};

pub(crate) use self::events::{crawl_ended, operation_ended, run_event};
use self::files::LogFiles;
pub(crate) use self::scrub::keep_out;
use crate::output_file::OutputFile;
use crate::{Service, default_home, file_problem, locked};

const HEADING: &str = "Lakeshift log";

struct Logger {
    files: LogFiles,
    /// The line that tells of this process's start, until there is a home to write it in.
    opening: Mutex<Option<String>>,
}

/// Logs this process from here on, its panics too. `program` is its name and command, never its arguments.
pub fn start(program: &str) {
    let Ok(home) = default_home() else { return };
    scrub::keep_out_variables(env::vars_os());
    let opening = line(Level::Info, &format!("Started `{program}`: {}", build()));
    let logger = Logger { files: LogFiles::under(&home), opening: Mutex::new(Some(opening)) };
    logger.write("");
    if log::set_boxed_logger(Box::new(logger)).is_err() {
        return;
    }
    log::set_max_level(LevelFilter::Info);
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // Apart, because scrubbing can take the rest of a text with it.
        log::error!("Thread {} {panic}", thread::current().name().unwrap_or("without a name"));
        log::error!("Backtrace:\n{}", Backtrace::force_capture());
        usual(panic);
    }));
}

pub fn note(text: &str) {
    log::info!("{text}");
}

/// A problem that a person or a script was given.
pub fn problem(problem: &Problem) {
    let level = match problem.code {
        ErrorCode::Internal => Level::Error,
        ErrorCode::Cancelled => Level::Info,
        _ => Level::Warn,
    };
    log::log!(level, "{}", events::described(problem));
}

pub fn folder() -> Result<PathBuf, Problem> {
    Ok(LogFiles::under(&default_home()?).folder)
}

/// All that is kept, oldest first.
pub fn read() -> Result<String, Problem> {
    let files = LogFiles::under(&default_home()?);
    files.read().map_err(|error| file_problem(ErrorCode::Io, "read the log in", &files.folder, &error))
}

/// Writes all that is kept as one file. It works when the store does not, which is when it is needed most.
pub fn export(path: &Path) -> Result<(), Problem> {
    let text = read()?;
    let history = Service::open_default().and_then(|service| service.history(&HistoryFilter::default()));
    let runs = history.map(|page| page.rows).unwrap_or_default();
    OutputFile { path, kind: "an exported log", marks: &[HEADING] }
        .write(runs.iter().map(|run| run.fqn.as_str()), |file| {
            write!(file, "{HEADING}, exported at {} by {}\n\n{text}", now(), build())
        })
}

impl Logger {
    fn write(&self, lines: &str) {
        let mut opening = locked(&self.opening);
        if self.files.append(&[opening.as_deref().unwrap_or_default(), lines].concat()).is_ok() {
            *opening = None;
        }
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("lakeshift")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            self.write(&line(record.level(), &record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// The process id tells apart the programs that share the file.
fn line(level: Level, text: &str) -> String {
    format!("{} {level:<5} [{}] {}\n", now(), process::id(), scrub::scrubbed(text))
}

fn now() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true)
}

fn build() -> String {
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let system = whoami::distro().unwrap_or_else(|_| "an unknown system".into());
    let (version, os, architecture) = (env!("CARGO_PKG_VERSION"), env::consts::OS, env::consts::ARCH);
    format!("version {version} ({profile}) for {os} {architecture}, on {system}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A process has one logger, so the test starts itself again to be the one that panics.
    #[test]
    fn a_panic_is_logged_with_its_place_and_without_its_secret() {
        if env::var_os("LAKESHIFT_TEST_PANICS").is_some() {
            start("doomed");
            panic!("Cannot parse s3://key:hush@lake");
        }
        let home = tempfile::tempdir().unwrap();
        let mut again = process::Command::new(env::current_exe().unwrap());
        again.arg("a_panic_is_logged").env("LAKESHIFT_TEST_PANICS", "1").env("LAKESHIFT_HOME", home.path());

        assert!(!again.output().unwrap().status.success());

        let text = LogFiles::under(home.path()).read().unwrap();
        let parts =
            ["Started `doomed`", concat!("panicked at ", file!()), "Cannot parse s3://", "Backtrace:"];
        assert!(parts.iter().all(|part| text.contains(part)) && !text.contains("hush"), "{text}");
    }

    #[test]
    fn a_library_is_not_heard() {
        let home = tempfile::tempdir().unwrap();
        let logger = Logger { files: LogFiles::under(home.path()), opening: Mutex::default() };

        for target in ["reqwest::connect", "lakeshift_service::runner", "aws_config"] {
            logger.log(&Record::builder().target(target).args(format_args!("From {target}")).build());
        }

        let text = logger.files.read().unwrap();
        assert!(text.lines().count() == 1 && text.ends_with("] From lakeshift_service::runner\n"), "{text}");
    }
}
