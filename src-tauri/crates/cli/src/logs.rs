//! `lakeshift logs`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use lakeshift_core::Problem;
use lakeshift_core::text::printable;
use lakeshift_service::logs;
use serde_json::json;

use crate::output::Output;

#[derive(Args)]
pub struct LogsArgs {
    /// Write it as one file for a bug report. An earlier export is replaced, and no other file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    export: Option<PathBuf>,
}

pub fn run(output: Output, args: LogsArgs) -> Result<(), Problem> {
    if let Some(file) = args.export {
        logs::export(&file)?;
        output.result(&json!({ "file": file.to_string_lossy() }), || {
            let advice = "It names tables, folders and hosts: read it before you share it.";
            printable(&format!("Wrote the log to {}. {advice}", file.display()))
        });
        return Ok(());
    }
    let (folder, text) = (logs::folder()?, logs::read()?);
    let document = json!({ "folder": folder.to_string_lossy(), "lines": Vec::from_iter(text.lines()) });
    output.result(&document, || match text.is_empty() {
        true => printable(&format!("Nothing has been logged in {} yet.", folder.display())),
        false => output.for_terminal(&text),
    });
    Ok(())
}
