//! Loads ONNX Runtime, and shares one session between threads.

use std::ffi::CString;
use std::path::Path;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex, OnceLock};

use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::memory::DeviceType;
use ort::session::Session;
use ort::session::builder::SessionBuilder;
use ort::sys::OrtValue;
use ort::value::{DynValue, Outlet};
use ort::{AsPointer, ep};
use serde::{Deserialize, Serialize};

use crate::batching::BatchLimits;
use crate::error::{Error, Result};

/// A model's network, loaded on some device.
pub(crate) trait Network: Send + Sync {
    fn batch_limits(&self) -> BatchLimits;

    /// Returns the concatenated embeddings of all tokens of `texts`, without padding.
    fn run(&self, texts: &[&[u32]]) -> Result<Vec<f32>>;
}

/// An ONNX Runtime execution provider. The variant names are stored in the benchmark cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Provider {
    Cpu,
    WebGpu,
    Cuda,
}

type SharedError = Arc<dyn std::error::Error + Send + Sync>;

static ENVIRONMENT: OnceLock<Result<Environment, SharedError>> = OnceLock::new();

fn get_environment() -> Result<&'static Environment> {
    match ENVIRONMENT.get() {
        Some(Ok(environment)) => Ok(environment),
        _ => load_library(&assets::find_native_library("onnxruntime")?),
    }
}

/// Initializes ONNX Runtime from `library_path`. Only the first call in a process has an effect.
pub(crate) fn load_library(library_path: &Path) -> Result<&'static Environment> {
    let environment = ENVIRONMENT.get_or_init(|| {
        let builder = ort::init_from(library_path).map_err(|source| Arc::new(source) as SharedError)?;
        let environment =
            builder.with_telemetry(false).build().map_err(|source| Arc::new(source) as SharedError)?;
        // Failures are returned as errors, which the log would only duplicate on the terminal.
        environment.set_log_level(LogLevel::Fatal);
        Ok(environment)
    });
    environment.as_ref().map_err(|source| Error::RuntimeInitialization(source.clone()))
}

/// Whether the system lists a hardware GPU. This loads no driver, and software GPUs are not listed.
pub(crate) fn has_gpu_hardware() -> bool {
    get_environment().is_ok_and(|environment| {
        environment.devices().any(|device| device.hardware_device().ty() == DeviceType::GPU)
    })
}

/// Returns a builder for a single-threaded session. Parallelism comes from running one batch per thread.
pub(crate) fn create_session_builder(provider: Provider) -> Result<SessionBuilder> {
    let provider = match provider {
        Provider::Cpu => ep::CPU::default().with_arena_allocator(true).build(),
        Provider::WebGpu => ep::WebGPU::default().build(),
        Provider::Cuda => ep::CUDA::default().build(),
    };
    // Memory patterns are cached per input shape, and shapes rarely repeat here.
    let builder = Session::builder(get_environment()?)?.with_intra_threads(1)?.with_memory_pattern(false)?;
    Ok(builder.with_log_level(LogLevel::Fatal)?.with_execution_providers([provider.error_on_failure()])?)
}

/// A session that any thread may run. Runs are concurrent on the CPU and serialized on a GPU.
pub(crate) struct SharedSession {
    session: Session,
    run_lock: Option<Mutex<()>>,
}

impl SharedSession {
    pub fn new(session: Session, provider: Provider) -> Self {
        Self { session, run_lock: (provider != Provider::Cpu).then(Mutex::default) }
    }

    pub fn is_on_cpu(&self) -> bool {
        self.run_lock.is_none()
    }

    pub fn inputs(&self) -> &[Outlet] {
        self.session.inputs()
    }

    /// Computes the output at `output_index`, which has one padded row for each of `texts`, and removes the
    /// padding.
    pub fn run_padded(&self, inputs: &[DynValue], output_index: usize, texts: &[&[u32]]) -> Result<Vec<f32>> {
        let _guard = self.run_lock.as_ref().map(Mutex::lock);
        let inputs: Vec<_> = inputs.iter().map(AsPointer::ptr).collect();
        let mut value = ptr::null_mut();
        // SAFETY: `run_lock` is held if there is one, the inputs outlive the call, and the caller of `Run`
        // owns the output.
        let value = unsafe {
            run_into(&self.session, &inputs, output_index, &mut value)?;
            let value = NonNull::new(value).ok_or(Error::MissingOutput)?;
            DynValue::from_ptr(value, Some(self.session.allocator()))
        };
        let (shape, padded) = value.try_extract_tensor::<f32>()?;
        let max_length = texts.iter().map(|text| text.len()).max().unwrap_or(0);
        match **shape {
            [rows, tokens @ (1..), hidden_size @ (1..)]
                if rows as usize == texts.len() && tokens as usize >= max_length =>
            {
                let rows = padded.chunks((tokens * hidden_size) as usize).zip(texts);
                Ok(rows
                    .map(|(row, text)| &row[..text.len() * hidden_size as usize])
                    .collect::<Vec<_>>()
                    .concat())
            }
            _ => Err(Error::OutputShape(shape.to_vec())),
        }
    }
}

/// Computes the output at `output_index` into `value`, or into a new value if `value` is null. `inputs` must
/// be in the session's input order.
///
/// ort requires `&mut Session` because some GPU providers do not support concurrent runs. The CPU provider
/// does, and calling the C API lets all threads share one copy of the weights.
///
/// # Safety
/// The values must be valid. Unless the session is on the CPU, no other thread may be running it.
pub(crate) unsafe fn run_into(
    session: &Session,
    inputs: &[*const OrtValue],
    output_index: usize,
    value: &mut *mut OrtValue,
) -> Result<()> {
    let to_c_string =
        |outlet: &Outlet| CString::new(outlet.name()).map_err(|source| Error::Runtime(source.into()));
    let names = session.inputs().iter().map(to_c_string).collect::<Result<Vec<_>>>()?;
    let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
    let output_name = to_c_string(&session.outputs()[output_index])?;
    let (session, input_count) = (session.ptr().cast_mut(), names.len().min(inputs.len()));
    // SAFETY: there are `input_count` names and values, which outlive the call.
    unsafe {
        let run = ort::api().Run;
        let status = run(
            session,
            ptr::null(),
            names.as_ptr(),
            inputs.as_ptr(),
            input_count,
            &output_name.as_ptr(),
            1,
            value,
        );
        Ok(ort::Error::result_from_status(status)?)
    }
}
