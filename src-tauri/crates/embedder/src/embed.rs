//! The interface through which other crates use an embedding model.

use std::ops::{Deref, Range};

use crate::error::Result;
use crate::token_vectors::TokenVectors;

/// A text embedding model. [`crate::Embedder`] implements it, and so does any pointer to an implementation.
pub trait Embed {
    /// Returns the [`crate::Model::name`] of the model, which identifies its vector space.
    fn model_name(&self) -> &str;

    fn is_multilingual(&self) -> bool;

    /// Returns the length at which [`Embed::embed`] truncates a text, including special tokens.
    fn max_tokens(&self) -> usize;

    /// Returns the upper bound on the `max_tokens` argument of [`Embed::embed_tokens`].
    fn context_tokens(&self) -> usize;

    /// Returns one unit vector for each of `texts`.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;

    /// Returns the contextual token embeddings of each of `texts`. Each text is truncated to the smaller of
    /// `max_tokens` and [`Embed::context_tokens`], including special tokens.
    fn embed_tokens(&self, texts: &[&str], max_tokens: usize) -> Result<Vec<TokenVectors>>;

    /// Splits `text` into byte ranges of at most `max_tokens` tokens, including special tokens.
    fn split(&self, text: &str, max_tokens: usize) -> Result<Vec<Range<usize>>>;
}

/// Deref coercion does not apply when `&Arc<T>` is passed as `&dyn Embed`.
impl<P: Deref<Target: Embed>> Embed for P {
    fn model_name(&self) -> &str {
        (**self).model_name()
    }

    fn is_multilingual(&self) -> bool {
        (**self).is_multilingual()
    }

    fn max_tokens(&self) -> usize {
        (**self).max_tokens()
    }

    fn context_tokens(&self) -> usize {
        (**self).context_tokens()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        (**self).embed(texts)
    }

    fn embed_tokens(&self, texts: &[&str], max_tokens: usize) -> Result<Vec<TokenVectors>> {
        (**self).embed_tokens(texts, max_tokens)
    }

    fn split(&self, text: &str, max_tokens: usize) -> Result<Vec<Range<usize>>> {
        (**self).split(text, max_tokens)
    }
}
