//! The interface's own faults, which belong in the log beside the service's.

use lakeshift_core::Problem;
use lakeshift_service::logs;

#[tauri::command]
pub async fn log_fault(text: String) {
    logs::problem(&Problem::internal(format!("The interface failed: {text}")));
}
