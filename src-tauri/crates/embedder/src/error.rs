//! The crate's error types. Each message includes that of its source.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ort::session::builder::SessionBuilder;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{name}` is neither a directory nor a known model ({known_names})")]
    UnknownModel { name: String, known_names: String },
    #[error("{} cannot be used as a model: {source}", path.display())]
    InvalidModel { path: PathBuf, source: ModelError },
    #[error("`{0}` is not a device: choose auto, cpu or gpu")]
    UnknownDevice(String),
    #[error("no usable GPU was found ({0}): choose the device auto or cpu")]
    GpuUnavailable(#[from] GpuError),
    #[error(transparent)]
    Asset(#[from] assets::Error),
    /// The source is shared because initialization is attempted once per process.
    #[error("ONNX Runtime failed to initialize: {0}")]
    RuntimeInitialization(#[source] Arc<dyn std::error::Error + Send + Sync>),
    #[error("ONNX Runtime failed: {0}")]
    Runtime(#[from] ort::Error),
    #[error("the network returned no output")]
    MissingOutput,
    #[error("the network's output has the shape {0:?}; expected [batch, tokens, hidden size]")]
    OutputShape(Vec<i64>),
    #[error("the model's tokenizer failed: {0}")]
    Tokenizer(#[source] tokenizers::Error),
}

impl Error {
    /// Whether a [`crate::DownloadObserver`] cancelled the load.
    pub fn is_cancellation(&self) -> bool {
        matches!(self, Self::Asset(assets::Error::Cancelled))
    }

    pub(crate) fn invalid_model(path: &Path, source: impl Into<ModelError>) -> Self {
        Self::InvalidModel { path: path.to_owned(), source: source.into() }
    }
}

impl From<ort::Error<SessionBuilder>> for Error {
    fn from(error: ort::Error<SessionBuilder>) -> Self {
        Self::Runtime(error.into())
    }
}

/// The reason why a model's file or directory cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    SafeTensors(#[from] safetensors::SafeTensorError),
    #[error(transparent)]
    Runtime(#[from] ort::Error),
    #[error(transparent)]
    Tokenizer(tokenizers::Error),
    #[error("the test inference failed: {0}")]
    Inference(#[source] Box<Error>),
    #[error("the path is a file; expected the directory that contains tokenizer.json")]
    NotADirectory,
    #[error("model.onnx or onnx/model.onnx is missing; export the model to ONNX first")]
    MissingNetwork,
    #[error("{0} is missing")]
    MissingFile(&'static str),
    #[error("the file is corrupted; delete it to download it again")]
    Corrupted(#[source] Option<Box<dyn std::error::Error + Send + Sync>>),
    #[error("the tensor {0} is missing")]
    MissingTensor(String),
    #[error("the tensor {0} is quantized; expected float32")]
    QuantizedTensor(String),
    #[error("linear.weight is not a float32 matrix with {input_size} columns")]
    InvalidDenseWeights { input_size: usize },
    #[error("the activation function {0} is not supported")]
    UnsupportedActivation(String),
    #[error("the {0} module is not supported")]
    UnsupportedModule(String),
    #[error("the pooling mode {0} is not supported")]
    UnsupportedPooling(String),
    #[error("the network has an unknown input, {0}")]
    UnknownInput(String),
    #[error("the network has no output with one vector per token")]
    MissingTokenOutput,
    #[error("the network's vocabulary is smaller than that of tokenizer.json")]
    VocabularyMismatch(#[source] Box<Error>),
}

/// The reason why the GPU cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("this program does not call serve_if_worker")]
    WorkerNotEnabled,
    #[error("the executable's path is unavailable: {0}")]
    ExecutablePath(#[source] io::Error),
    #[error(transparent)]
    Worker(#[from] worker::Error),
    /// The message of an error in the worker process. Its source cannot cross the process boundary.
    #[error("{0}")]
    Remote(String),
    #[error("the worker's response does not match the request")]
    UnexpectedResponse,
    #[error("the model's weights are missing")]
    MissingWeights,
    #[error("the output contains non-finite values")]
    NonFiniteOutput,
}

impl GpuError {
    /// Returns a label for logs, which must not contain the paths that the message can.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::WorkerNotEnabled => "worker_not_enabled",
            Self::ExecutablePath(_) => "executable_path",
            Self::Worker(_) => "worker",
            Self::Remote(_) => "remote",
            Self::UnexpectedResponse => "unexpected_response",
            Self::MissingWeights => "missing_weights",
            Self::NonFiniteOutput => "non_finite_output",
        }
    }
}
