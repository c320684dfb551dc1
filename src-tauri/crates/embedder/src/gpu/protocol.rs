//! The messages and environment variables of the GPU worker process.
//!
//! The GPU runs in a separate process because a driver can crash or hang its host process, and because
//! ONNX Runtime crashes at exit after it has failed to find a GPU.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::encoder::Output;
use crate::runtime::Provider;

/// The command-line argument that starts a program as the GPU worker.
pub(super) const WORKER_MARKER: &str = "--gpu-worker";
/// The path of another ONNX Runtime library for the worker to load, such as a CUDA build.
pub(super) const RUNTIME_VARIABLE: &str = "CATCHWORD_ONNXRUNTIME";

/// A client sends `FindProvider`, then `LoadModel`, then any number of `Encode` requests.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    FindProvider,
    LoadModel { model_name: String, weights_path: PathBuf, provider: Provider },
    Encode { texts: Vec<Vec<u32>>, output: Output },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Response {
    Provider(Provider),
    ModelLoaded,
    Vectors(Vec<Vec<f32>>),
    /// The request failed with this message.
    Error(String),
}
