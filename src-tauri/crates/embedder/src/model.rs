//! Resolves a model: a known model by name, or a sentence-transformers directory by path.

use std::path::Path;

use assets::models::{self, ModelFile};
use serde::Serialize;

use crate::config::ModelConfig;
use crate::directory::ModelDirectory;
use crate::error::{Error, Result};
use crate::pooling::Pooling;

/// The model that is used unless the user selects another.
pub const DEFAULT_MODEL: &str = "all-MiniLM-L6-v2";

/// A model that Catchword can download.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct KnownModel {
    pub name: &'static str,
    pub description: &'static str,
    pub download_bytes: u64,
    pub multilingual: bool,
    #[serde(skip)]
    pub(crate) max_tokens: usize,
    #[serde(skip)]
    pub(crate) tokenizer: ModelFile,
    #[serde(skip)]
    pub(crate) weights: ModelFile,
    /// The weights for GPU inference.
    #[serde(skip)]
    pub(crate) float_weights: ModelFile,
}

const KNOWN_MODELS: &[KnownModel] = &[
    KnownModel {
        name: "all-MiniLM-L6-v2",
        description: "Small and fast. Best in English.",
        download_bytes: models::MINILM_TOKENIZER.bytes + models::MINILM_INT8.bytes,
        multilingual: false,
        max_tokens: 256,
        tokenizer: models::MINILM_TOKENIZER,
        weights: models::MINILM_INT8,
        float_weights: models::MINILM_FLOAT,
    },
    KnownModel {
        name: "paraphrase-multilingual-MiniLM-L12-v2",
        description: "For 50 languages, and search across them. Half as fast.",
        download_bytes: models::MULTILINGUAL_TOKENIZER.bytes + models::MULTILINGUAL_FLOAT.bytes,
        multilingual: true,
        max_tokens: 128,
        tokenizer: models::MULTILINGUAL_TOKENIZER,
        weights: models::MULTILINGUAL_FLOAT,
        float_weights: models::MULTILINGUAL_FLOAT,
    },
];

pub fn list_known_models() -> &'static [KnownModel] {
    KNOWN_MODELS
}

/// A model that is resolved but not loaded.
#[derive(Debug, Clone, PartialEq)]
pub struct Model(pub(crate) Source);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Source {
    Known(&'static KnownModel),
    Directory(ModelDirectory),
}

impl Model {
    /// Resolves `name_or_path` to a known model, or validates it as a model directory. Downloads nothing.
    pub fn find(name_or_path: &str) -> Result<Self> {
        let name = name_or_path.trim_prefix("sentence-transformers/");
        if let Some(known) = KNOWN_MODELS.iter().find(|known| known.name.eq_ignore_ascii_case(name)) {
            return Ok(Self(Source::Known(known)));
        }
        let path = Path::new(name_or_path);
        if !path.exists() {
            let known_names = KNOWN_MODELS.iter().map(|known| known.name).collect::<Vec<_>>().join(", ");
            return Err(Error::UnknownModel { name: name_or_path.to_owned(), known_names });
        }
        ModelDirectory::open(path).map(|directory| Self(Source::Directory(directory)))
    }

    /// Returns the known name or the directory's absolute path, which [`Model::find`] accepts from any
    /// working directory.
    pub fn name(&self) -> &str {
        match &self.0 {
            Source::Known(known) => known.name,
            Source::Directory(directory) => &directory.name,
        }
    }

    /// Returns an identifier that is equal for models whose vectors are interchangeable. That of a directory
    /// depends on its content, not its path. Libraries store it, so its format must not change.
    pub fn id(&self) -> String {
        match &self.0 {
            Source::Known(known) => format!("{}@{}", known.name, &known.weights.repository.1[..8]),
            Source::Directory(directory) => format!("folder@{}", &directory.fingerprint[..16]),
        }
    }

    pub fn is_multilingual(&self) -> bool {
        self.get_config().multilingual
    }

    /// Whether the model can be loaded on the CPU without a download.
    pub fn is_downloaded(&self) -> bool {
        match &self.0 {
            Source::Known(known) => known.tokenizer.find().and(known.weights.find()).is_some(),
            Source::Directory(_) => true,
        }
    }

    pub(crate) fn get_config(&self) -> ModelConfig {
        match &self.0 {
            Source::Known(known) => ModelConfig {
                max_tokens: known.max_tokens,
                max_positions: 512,
                lowercase: false,
                pooling: vec![Pooling::Mean],
                dense: Vec::new(),
                multilingual: known.multilingual,
            },
            Source::Directory(directory) => directory.config.clone(),
        }
    }
}
