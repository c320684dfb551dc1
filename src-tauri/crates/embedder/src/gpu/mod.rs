//! Selects between the GPU and the CPU, and falls back to the CPU if the GPU fails.

mod benchmark;
mod client;
mod protocol;
mod server;

use std::sync::{Mutex, MutexGuard, PoisonError};

use benchmark::BenchmarkCache;
use client::GpuWorker;
use protocol::RUNTIME_VARIABLE;
pub use server::serve_if_worker;

use crate::device::Device;
use crate::encoder::{Encoder, Output};
use crate::error::{GpuError, Result};
use crate::model::{Model, Source};
use crate::runtime::{self, Provider};

/// With [`Device::Auto`], a call with fewer tokens, such as a query or a page, runs on the CPU, which
/// finishes it in less than the GPU's startup time.
const MIN_GPU_CALL_TOKENS: usize = 2048;

pub(crate) struct Gpu {
    model: Model,
    device: Device,
    thread_count: usize,
    state: Mutex<State>,
    /// Separate from `state`, so that reading it never blocks on a running batch.
    description: Mutex<String>,
}

enum State {
    Uninitialized,
    Active(GpuWorker),
    Disabled,
}

impl Gpu {
    pub fn new(
        model: &Model,
        device: Device,
        thread_count: usize,
        observer: &mut dyn assets::DownloadObserver,
    ) -> Result<Self> {
        let (state, description) = match device {
            Device::Cpu => (State::Disabled, describe_provider(Provider::Cpu)),
            Device::Auto => (State::Uninitialized, describe_device(model, device)),
            Device::Gpu => {
                let mut worker = GpuWorker::spawn()?;
                let [weights_path] = match &model.0 {
                    Source::Known(known) => {
                        assets::models::ensure_downloaded([known.float_weights], observer)?
                    }
                    Source::Directory(directory) => [directory.network_path.clone()],
                };
                worker.load_model(model, weights_path)?;
                tracing::info!(provider = ?worker.provider, reason = "requested", "device selected");
                let description = describe_provider(worker.provider);
                (State::Active(worker), description)
            }
        };
        Ok(Self {
            model: model.clone(),
            device,
            thread_count,
            state: state.into(),
            description: description.into(),
        })
    }

    pub fn get_description(&self) -> String {
        lock(&self.description).clone()
    }

    /// Encodes `texts` on the GPU. Returns `None` if the caller must encode them on the CPU instead.
    pub fn encode(&self, texts: &[Vec<u32>], output: Output, cpu: &Encoder) -> Option<Vec<Vec<f32>>> {
        if self.device != Device::Gpu && texts.iter().map(Vec::len).sum::<usize>() < MIN_GPU_CALL_TOKENS {
            return None;
        }
        let mut state = lock(&self.state);
        if let State::Uninitialized = *state {
            let worker = self.spawn_worker_if_faster(cpu);
            *lock(&self.description) =
                describe_provider(worker.as_ref().map_or(Provider::Cpu, |worker| worker.provider));
            *state = worker.map_or(State::Disabled, State::Active);
        }
        let State::Active(worker) = &mut *state else { return None };
        let result = worker.encode(texts, output);
        if let Err(error) = &result {
            tracing::warn!(error = error.kind(), "GPU failed; falling back to the CPU");
            *state = State::Disabled;
            *lock(&self.description) = format!("cpu (the GPU failed: {error})");
            BenchmarkCache::for_model(&self.model).write_provider(Provider::Cpu);
        }
        result.ok()
    }

    fn spawn_worker_if_faster(&self, cpu: &Encoder) -> Option<GpuWorker> {
        let cache = BenchmarkCache::for_model(&self.model);
        let cached_provider = cache.read_provider();
        if cached_provider == Some(Provider::Cpu) {
            tracing::info!(provider = ?Provider::Cpu, reason = "cached benchmark", "device selected");
            return None;
        }
        let may_have_cuda = std::env::var_os(RUNTIME_VARIABLE).is_some();
        if cached_provider.is_none() && !may_have_cuda && !runtime::has_gpu_hardware() {
            tracing::info!(provider = ?Provider::Cpu, reason = "no GPU hardware", "device selected");
            return None;
        }
        let (worker, reason) = match self.spawn_worker_without_download() {
            Ok(worker) if cached_provider.is_some() => (Some(worker), "cached benchmark"),
            Ok(mut worker) => {
                let is_faster = benchmark::is_gpu_faster(&mut worker, cpu, self.thread_count);
                (is_faster.then_some(worker), "benchmark")
            }
            Err(error) => {
                tracing::warn!(error = error.kind(), "GPU failed to start");
                (None, "GPU unavailable")
            }
        };
        let provider = worker.as_ref().map_or(Provider::Cpu, |worker| worker.provider);
        tracing::info!(?provider, reason, "device selected");
        if cached_provider != Some(provider) {
            cache.write_provider(provider);
        }
        worker
    }

    /// [`Device::Auto`] never downloads, so it dequantizes the CPU's weights if the float ones are missing.
    fn spawn_worker_without_download(&self) -> Result<GpuWorker, GpuError> {
        let weights_path = match &self.model.0 {
            Source::Known(known) => known.float_weights.find().or_else(|| known.weights.find()),
            Source::Directory(directory) => Some(directory.network_path.clone()),
        };
        let mut worker = GpuWorker::spawn()?;
        worker.load_model(&self.model, weights_path.ok_or(GpuError::MissingWeights)?)?;
        Ok(worker)
    }
}

/// Returns what [`crate::Embedder::device`] would return, without loading `model`.
pub fn describe_device(model: &Model, device: Device) -> String {
    match device {
        Device::Cpu => describe_provider(Provider::Cpu),
        Device::Auto => {
            describe_provider(BenchmarkCache::for_model(model).read_provider().unwrap_or(Provider::Cpu))
        }
        Device::Gpu => match GpuWorker::spawn() {
            Ok(worker) => describe_provider(worker.provider),
            Err(error) => format!("none (no usable GPU: {error})"),
        },
    }
}

fn describe_provider(provider: Provider) -> String {
    String::from(match provider {
        Provider::Cpu => "cpu",
        Provider::WebGpu => "gpu (WebGPU)",
        Provider::Cuda => "gpu (CUDA)",
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
