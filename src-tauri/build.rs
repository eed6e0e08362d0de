use std::error::Error;

use tauri_build::{AppManifest, Attributes};

/// Listing a command denies it to the web view until `capabilities/main.json` allows it.
const COMMANDS: &[&str] = &[
    "connections",
    "open_folder",
    "choose_folder",
    "forget_connection",
    "default_sample_folder",
    "create_sample",
    "list_tables",
    "plan_convert",
    "plan_undo",
    "plan_cleanup",
    "save_plan",
    "load_plan",
    "run",
    "resume",
    "cancel",
    "history",
    "run_detail",
    "operation",
    "export_history",
];

fn main() -> Result<(), Box<dyn Error>> {
    // The binary embeds the built interface.
    println!("cargo:rerun-if-changed=../ui/dist");
    tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)))?;
    Ok(())
}
