//! A model's tokenization and pooling configuration.

use crate::dense::DenseConfig;
use crate::pooling::Pooling;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ModelConfig {
    /// The truncation length that the model's authors specify, including special tokens.
    pub max_tokens: usize,
    /// The number of position embeddings, which bounds the input length.
    pub max_positions: usize,
    pub lowercase: bool,
    pub pooling: Vec<Pooling>,
    pub dense: Vec<DenseConfig>,
    pub multilingual: bool,
}
