//! The window. Its commands only forward to the service, which holds every rule.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod account;
mod backend;
mod batches;
mod closing;
mod connections;
mod dashboard;
mod dialogs;
mod faults;
mod inspection;
mod inventory;
#[cfg(unix)]
mod login_shell;
mod mapping;
mod operations;
mod upgrade;
mod window;

use lakeshift_service::logs;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> tauri::Result<()> {
    #[cfg(unix)]
    let adopted = login_shell::adopt_environment();
    logs::start("lakeshift-app");
    #[cfg(unix)]
    if let Err(cause) = adopted {
        logs::note(&format!("The login shell's variables are missing: {cause}"));
    }

    let mut builder = tauri::Builder::default();
    if cfg!(target_os = "macos") {
        builder = builder.menu(closing::menu).on_menu_event(closing::on_menu_event);
    }
    let app = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(window::remembered())
        .manage(backend::Backend::reading_ahead())
        .manage(closing::Unheard::default())
        .on_window_event(closing::on_window_event)
        .setup(|app| Ok(window::show(app)?))
        .invoke_handler(tauri::generate_handler![
            account::list_workspaces,
            account::set_group,
            account::set_up_workspace,
            account::estimate_crawl,
            account::crawl_workspaces,
            account::cancel_workspace_crawls,
            account::accounts,
            account::account_profiles,
            account::save_account,
            account::forget_account,
            account::sign_in_to_account,
            account::account_workspaces,
            account::import_workspaces,
            closing::under_way,
            closing::stop_everything,
            closing::quit,
            connections::connections,
            connections::open_folder,
            connections::save_connection,
            connections::forget_connection,
            connections::default_sample_folder,
            connections::create_sample,
            connections::add_second_sample,
            connections::profiles,
            connections::check_keyring,
            connections::sign_in,
            connections::cancel_sign_in,
            connections::warehouses,
            connections::start_warehouse,
            connections::test_connection,
            connections::deep_test_connection,
            connections::list_tables,
            operations::plan_convert,
            operations::plan_register,
            operations::plan_undo,
            operations::plan_cleanup,
            operations::plan_retry,
            operations::plan_sql,
            operations::run,
            operations::resume,
            operations::stop_time,
            operations::cancel,
            operations::history,
            operations::sync_history,
            operations::run_detail,
            operations::operation,
            dialogs::choose_folder,
            dialogs::save_plan,
            dialogs::save_sql,
            dialogs::load_plan,
            dialogs::export_history,
            dialogs::export_inventory,
            dialogs::export_report,
            dialogs::export_shared,
            dialogs::export_terraform,
            dialogs::import_mounts,
            dialogs::import_access_list,
            dialogs::preview_mapping_file,
            dialogs::export_mapping,
            dialogs::export_log,
            faults::log_fault,
            inspection::inspect_table,
            inspection::sample_rows,
            inspection::scan_health,
            inspection::cancel_health_scan,
            inspection::known_health,
            inspection::plan_maintenance,
            inspection::advise_format,
            inspection::engine_choices,
            inspection::glossary,
            inventory::crawl,
            inventory::read_details,
            inventory::cancel_crawl,
            inventory::inventory,
            inventory::object_detail,
            inventory::skip,
            inventory::locations,
            inventory::terraform,
            inventory::paste_mounts,
            inventory::forget_imported_mounts,
            mapping::open_mapping,
            mapping::mapping_status,
            mapping::find_mapping_row,
            mapping::mapping_rows,
            mapping::mapping_problems,
            mapping::next_mapping_problem,
            mapping::edit_mapping,
            mapping::check_mapping_cell,
            mapping::complete_mapping_cell,
            mapping::copy_mapping_cells,
            mapping::preview_mapping_replace,
            mapping::preview_mapping_defaults,
            mapping::preview_mapping_download,
            mapping::upload_mapping,
            dashboard::dashboard,
            dashboard::last_dashboard,
            dashboard::dashboard_rows,
            dashboard::dashboard_conversions,
            dashboard::shared_tables,
            dashboard::resolve_shared,
            upgrade::plan_upgrade,
            upgrade::plan_group_upgrade,
            upgrade::plan_verify,
            upgrade::plan_revert,
            upgrade::plan_move,
            upgrade::upgrade_status,
            upgrade::upgrade_settings,
            upgrade::edit_upgrade_settings,
            upgrade::unity_schemas,
            upgrade::unity_relations,
        ])
        .build(tauri::generate_context!())?;
    app.run(|_, event| {
        if matches!(event, tauri::RunEvent::Exit) {
            logs::note("Ended");
        }
    });
    Ok(())
}
