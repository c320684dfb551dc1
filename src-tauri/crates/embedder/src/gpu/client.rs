//! The parent's handle to the GPU worker process.

use std::path::PathBuf;
use std::time::Duration;

use worker::Worker;

use super::protocol::{Request, Response, WORKER_MARKER};
use super::server;
use crate::encoder::Output;
use crate::error::GpuError;
use crate::model::Model;
use crate::runtime::Provider;

/// Far longer than shader compilation or the largest request takes, even on a software GPU.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
/// A request exceeds this by less than the length of one text.
const MAX_REQUEST_TOKENS: usize = 16_384;

pub(super) struct GpuWorker {
    pub provider: Provider,
    process: Worker<Request, Response>,
}

impl GpuWorker {
    /// Starts a worker and finds its execution provider. [`Self::load_model`] is a separate step, so that
    /// no weights are downloaded if there is no GPU.
    pub fn spawn() -> Result<Self, GpuError> {
        server::is_worker_enabled().ok_or(GpuError::WorkerNotEnabled)?;
        let program = platform::process::get_executable_path().map_err(GpuError::ExecutablePath)?;
        let mut worker =
            Self { provider: Provider::Cpu, process: Worker::spawn(&program, WORKER_MARKER, &[])? };
        let Response::Provider(provider) = worker.send_request(&Request::FindProvider)? else {
            return Err(GpuError::UnexpectedResponse);
        };
        worker.provider = provider;
        Ok(worker)
    }

    pub fn load_model(&mut self, model: &Model, weights_path: PathBuf) -> Result<(), GpuError> {
        let request =
            Request::LoadModel { model_name: model.name().into(), weights_path, provider: self.provider };
        match self.send_request(&request)? {
            Response::ModelLoaded => Ok(()),
            _ => Err(GpuError::UnexpectedResponse),
        }
    }

    pub fn encode(&mut self, texts: &[Vec<u32>], output: Output) -> Result<Vec<Vec<f32>>, GpuError> {
        let max_length = texts.iter().map(Vec::len).max().unwrap_or(0).max(1);
        let mut vectors = Vec::new();
        for chunk in texts.chunks(MAX_REQUEST_TOKENS.div_ceil(max_length)) {
            match self.send_request(&Request::Encode { texts: chunk.to_vec(), output })? {
                Response::Vectors(chunk_vectors) => vectors.extend(chunk_vectors),
                _ => return Err(GpuError::UnexpectedResponse),
            }
        }
        vectors.iter().flatten().all(|value| value.is_finite()).ok_or(GpuError::NonFiniteOutput)?;
        Ok(vectors)
    }

    fn send_request(&mut self, request: &Request) -> Result<Response, GpuError> {
        match self.process.send_request(request, REQUEST_TIMEOUT)? {
            Response::Error(message) => Err(GpuError::Remote(message)),
            response => Ok(response),
        }
    }
}
