use std::error::Error;

use tauri_build::{AppManifest, Attributes};

/// Listing a command denies it to the web view until `capabilities/main.json` allows it.
const COMMANDS: &[&str] = &[
    "connections",
    "open_folder",
    "save_connection",
    "forget_connection",
    "default_sample_folder",
    "create_sample",
    "profiles",
    "check_keyring",
    "sign_in",
    "cancel_sign_in",
    "warehouses",
    "start_warehouse",
    "test_connection",
    "deep_test_connection",
    "list_tables",
    "plan_convert",
    "plan_undo",
    "plan_cleanup",
    "plan_retry",
    "plan_sql",
    "run",
    "resume",
    "cancel",
    "history",
    "sync_history",
    "run_detail",
    "operation",
    "choose_folder",
    "save_plan",
    "save_sql",
    "load_plan",
    "export_history",
];

fn main() -> Result<(), Box<dyn Error>> {
    // The binary embeds the built interface.
    println!("cargo:rerun-if-changed=../ui/dist");
    tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)))?;
    Ok(())
}
