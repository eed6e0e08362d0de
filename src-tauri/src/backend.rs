//! The service, as the window's commands reach it.

use std::sync::{Arc, Mutex, PoisonError};

use lakeshift_core::Problem;
use lakeshift_service::Service;

/// Opens the service on first use, so that a failure to open it is shown in the window and can be retried.
#[derive(Clone, Default)]
pub struct Backend(Arc<Mutex<Option<Arc<Service>>>>);

impl Backend {
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let backend = self.clone();
        blocking(move || work(&*backend.service()?)).await
    }

    fn service(&self) -> Result<Arc<Service>, Problem> {
        let mut opened = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*opened {
            Some(service) => Ok(service.clone()),
            None => Ok(opened.insert(Arc::new(Service::open_default()?)).clone()),
        }
    }
}

/// Keeps slow work off the threads that serve the window.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    tauri::async_runtime::spawn_blocking(work).await.map_err(|error| Problem::internal(error.to_string()))?
}
