//! Contextual token embeddings.

use std::ops::Range;
use std::sync::Arc;

use crate::pooling::{Pooling, PoolingHead};

/// The contextual embeddings of a text's tokens.
#[derive(Debug, Clone)]
pub struct TokenVectors {
    /// The byte range of each token in the text, in order. Special tokens are excluded.
    pub ranges: Vec<Range<usize>>,
    /// The embedding of the truncated text, with unit length.
    pub pooled: Vec<f32>,
    pub(crate) vectors: Vec<f32>,
    pub(crate) head: Arc<PoolingHead>,
}

impl TokenVectors {
    /// Builds the result of a custom [`crate::Embed`] implementation. `vectors` is row-major, with one row
    /// of `hidden_size` values for each of `ranges`.
    ///
    /// # Panics
    /// Panics if `hidden_size` is 0 or the length of `vectors` does not match.
    pub fn with_mean_pooling(ranges: Vec<Range<usize>>, vectors: Vec<f32>, hidden_size: usize) -> Self {
        assert_eq!(vectors.len(), ranges.len() * hidden_size, "vectors must have one row per range");
        let head = Arc::new(PoolingHead::new(hidden_size, vec![Pooling::Mean]));
        Self { ranges, pooled: head.pool(&vectors), vectors, head }
    }

    /// Returns the unnormalized embedding of the token at `ranges[index]`.
    pub fn get_token(&self, index: usize) -> &[f32] {
        &self.vectors[index * self.head.hidden_size..][..self.head.hidden_size]
    }

    /// Returns the normalized mean of the tokens that overlap `bytes`, or `None` if no token does.
    pub fn pool_range(&self, bytes: Range<usize>) -> Option<Vec<f32>> {
        let start = self.ranges.partition_point(|token| token.end <= bytes.start);
        let end = self.ranges.partition_point(|token| token.start < bytes.end);
        let hidden_size = self.head.hidden_size;
        (start < end).then(|| self.head.pool_mean(&self.vectors[start * hidden_size..end * hidden_size]))
    }

    /// Returns the byte offset at which the last token ends.
    pub fn end_offset(&self) -> usize {
        self.ranges.last().map_or(0, |token| token.end)
    }
}
