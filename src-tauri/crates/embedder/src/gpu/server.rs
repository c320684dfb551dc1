//! The request handler of the GPU worker process.

use std::env;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::protocol::{RUNTIME_VARIABLE, Request, Response, WORKER_MARKER};
use crate::encoder::Encoder;
use crate::error::Error;
use crate::model::Model;
use crate::runtime::{self, Provider};

/// ONNX Runtime reads this variable while it loads, before `with_telemetry(false)` can take effect.
const TELEMETRY_VARIABLE: &str = "ORT_DISABLE_TELEMETRY";

static IS_WORKER_ENABLED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
enum RequestError {
    #[error(transparent)]
    Embedder(#[from] Error),
    #[error("{RUNTIME_VARIABLE}: {0}")]
    CustomRuntime(#[source] Error),
    #[error("WebGPU found no adapter with a working driver")]
    NoAdapter(#[source] Error),
    #[error("WebGPU found no adapter, and for CUDA {0}")]
    NoAdapterOrCuda(#[source] Error),
    #[error("no model is loaded")]
    ModelNotLoaded,
}

/// Serves GPU requests and never returns if this process was started as the GPU worker. Otherwise it
/// enables GPU use, which starts this executable again as the worker.
///
/// It also sets `ORT_DISABLE_TELEMETRY=1`, so call it at the start of `main`, before any thread is spawned.
pub fn serve_if_worker() {
    if env::var_os(TELEMETRY_VARIABLE).is_none_or(|value| value != "1") {
        // SAFETY: this runs at the start of `main`, so no other thread can be reading the environment.
        unsafe { env::set_var(TELEMETRY_VARIABLE, "1") };
    }
    if worker::is_worker_process(WORKER_MARKER) {
        let mut encoder = None;
        worker::serve(|request| {
            handle_request(request, &mut encoder).unwrap_or_else(|error| Response::Error(error.to_string()))
        });
    }
    IS_WORKER_ENABLED.store(true, Relaxed);
}

/// Whether this program has called [`serve_if_worker`], and so can be started as a worker.
pub(super) fn is_worker_enabled() -> bool {
    IS_WORKER_ENABLED.load(Relaxed)
}

fn handle_request(request: Request, encoder: &mut Option<Encoder>) -> Result<Response, RequestError> {
    match request {
        Request::FindProvider => find_provider().map(Response::Provider),
        Request::LoadModel { model_name, weights_path, provider } => {
            *encoder = Some(Encoder::load_on_provider(&Model::find(&model_name)?, &weights_path, provider)?);
            Ok(Response::ModelLoaded)
        }
        Request::Encode { texts, output } => {
            let encoder = encoder.as_ref().ok_or(RequestError::ModelNotLoaded)?;
            Ok(Response::Vectors(encoder.encode(&texts, output)?))
        }
    }
}

/// Only a runtime from `RUNTIME_VARIABLE` can include CUDA, which is then preferred to WebGPU.
fn find_provider() -> Result<Provider, RequestError> {
    let try_provider = |provider| runtime::create_session_builder(provider).map(|_| provider);
    let Some(library_path) = env::var_os(RUNTIME_VARIABLE) else {
        return try_provider(Provider::WebGpu).map_err(RequestError::NoAdapter);
    };
    runtime::load_library(library_path.as_ref()).map_err(RequestError::CustomRuntime)?;
    try_provider(Provider::Cuda).or_else(|cuda_error| {
        try_provider(Provider::WebGpu).map_err(|_| RequestError::NoAdapterOrCuda(cuda_error))
    })
}
