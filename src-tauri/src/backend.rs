//! The service, as the window's commands reach it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lakeshift_core::{Problem, UnderWay};
use lakeshift_service::{Service, logs};

/// Opens the service on first use, so that a failure to open it is shown in the window and can be retried.
#[derive(Clone, Default)]
pub struct Backend {
    service: Arc<OnceLock<Service>>,
    opening: Arc<Mutex<()>>,
}

impl Backend {
    /// A large inventory takes about as long to read as the web view takes to start, so both begin at once.
    pub fn reading_ahead() -> Self {
        let backend = Self::default();
        let reader = backend.clone();
        // The screen that asks again is the one to show a failure.
        std::thread::spawn(move || drop(reader.service().and_then(Service::read_ahead)));
        backend
    }

    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let backend = self.clone();
        blocking(move || work(backend.service()?)).await
    }

    /// It never waits, so the window's own thread may ask.
    pub fn under_way(&self) -> Option<UnderWay> {
        self.service.get()?.under_way()
    }

    fn service(&self) -> Result<&Service, Problem> {
        let _opening = self.opening.lock().unwrap_or_else(PoisonError::into_inner);
        match self.service.get() {
            Some(service) => Ok(service),
            None => Service::open_default().map(|opened| self.service.get_or_init(|| opened)),
        }
    }
}

/// Keeps slow work off the threads that serve the window.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let answer = tauri::async_runtime::spawn_blocking(work).await;
    answer.unwrap_or_else(|error| Err(Problem::internal(error.to_string()))).inspect_err(logs::problem)
}
