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
    "export_inventory",
    "export_terraform",
    "import_mounts",
    "preview_mapping_file",
    "export_mapping",
    "crawl",
    "read_details",
    "cancel_crawl",
    "inventory",
    "object_detail",
    "skip",
    "locations",
    "terraform",
    "paste_mounts",
    "forget_imported_mounts",
    "open_mapping",
    "mapping_rows",
    "mapping_problems",
    "next_mapping_problem",
    "edit_mapping",
    "check_mapping_cell",
    "complete_mapping_cell",
    "copy_mapping_cells",
    "preview_mapping_replace",
    "preview_mapping_defaults",
    "preview_mapping_download",
    "upload_mapping",
];

fn main() -> Result<(), Box<dyn Error>> {
    // The binary embeds the built interface.
    println!("cargo:rerun-if-changed=../ui/dist");
    tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)))?;
    Ok(())
}
