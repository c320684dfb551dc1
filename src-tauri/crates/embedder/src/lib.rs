//! Computes text embeddings with a sentence-transformers model on ONNX Runtime.
//!
//! ```no_run
//! use catchword_embedder::{DEFAULT_MODEL, Device, Embedder, Model};
//!
//! let embedder = Embedder::load(&Model::find(DEFAULT_MODEL)?, Device::Auto, 4, &mut |_, _| {})?;
//! let vectors = embedder.embed(&["stem cells", "bone marrow"])?;
//! # Ok::<(), catchword_embedder::Error>(())
//! ```

mod batching;
mod cache;
mod config;
mod dense;
mod device;
mod directory;
mod embed;
mod embedder;
mod encoder;
mod error;
mod exported;
mod gpu;
mod minilm;
mod model;
mod onnx;
mod pooling;
mod runtime;
mod token_vectors;
mod tokenizer;
mod vector;

pub use assets::DownloadObserver;
pub use cache::{EmbedderCache, EmbedderOptions};
pub use device::Device;
pub use embed::Embed;
pub use embedder::Embedder;
pub use error::{Error, GpuError, ModelError, Result};
pub use gpu::{describe_device, serve_if_worker};
pub use model::{DEFAULT_MODEL, KnownModel, Model, list_known_models};
pub use token_vectors::TokenVectors;
pub use vector::similarity;
