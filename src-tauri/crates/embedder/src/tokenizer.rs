//! The model's tokenizer. It processes only the prefix of a text that the token limit needs.

use std::ops::Range;
use std::path::Path;

use tokenizers::Encoding;
use tokenizers::normalizers::{Lowercase, NormalizerWrapper, Sequence};

use crate::error::{Error, ModelError, Result};

/// Few tokens are longer, so a window of this many bytes per token is nearly always large enough.
const ESTIMATED_BYTES_PER_TOKEN: usize = 6;

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// The special tokens that precede every text.
    pub prefix_ids: Vec<u32>,
    suffix_ids: Vec<u32>,
}

impl Tokenizer {
    pub fn load(path: &Path, lowercase: bool) -> Result<Self> {
        let to_error = |source| Error::invalid_model(path, ModelError::Tokenizer(source));
        let mut inner = tokenizers::Tokenizer::from_file(path).map_err(to_error)?;
        inner.with_padding(None).with_truncation(None).map_err(to_error)?;
        if lowercase {
            let normalizers =
                [NormalizerWrapper::from(Lowercase)].into_iter().chain(inner.get_normalizer().cloned());
            inner.with_normalizer(Some(Sequence::new(normalizers.collect()))).map_err(to_error)?;
        }
        // A literal "[SEP]" in a document is tokenized as ordinary text.
        inner.set_encode_special_tokens(true);
        let sample = inner.encode("a", true).map_err(to_error)?;
        let (ids, special) = (sample.get_ids(), sample.get_special_tokens_mask());
        let prefix_ids = ids[..special.iter().take_while(|&&special| special == 1).count()].to_vec();
        let suffix_ids = ids
            [special.iter().rposition(|&special| special == 0).map_or(ids.len(), |last| last + 1)..]
            .to_vec();
        Ok(Self { inner, prefix_ids, suffix_ids })
    }

    pub fn get_max_id(&self) -> u32 {
        self.inner.get_vocab_size(false).saturating_sub(1) as u32
    }

    /// Returns at most `max_tokens` ids for a prefix of `text`, including special tokens.
    pub fn encode_ids(&self, text: &str, max_tokens: usize) -> Result<Vec<u32>> {
        // Some tokenizers emit a token for surrounding whitespace, which sentence-transformers strips.
        let (text, content_budget) = (text.trim(), self.compute_content_budget(max_tokens));
        let encoding = encode_prefix(text, content_budget, |text| self.inner.encode_fast(text, false))?;
        Ok(self.add_special_tokens(&encoding, content_budget))
    }

    /// Like [`Self::encode_ids`], and also returns the byte range of each non-special token.
    pub fn encode_with_offsets(
        &self,
        text: &str,
        max_tokens: usize,
    ) -> Result<(Vec<u32>, Vec<Range<usize>>)> {
        let content_budget = self.compute_content_budget(max_tokens);
        let encoding = encode_prefix(text, content_budget, |text| self.inner.encode(text, false))?;
        let ranges = encoding.get_offsets().iter().take(content_budget).map(|&(start, end)| start..end);
        Ok((self.add_special_tokens(&encoding, content_budget), ranges.collect()))
    }

    fn add_special_tokens(&self, encoding: &Encoding, content_budget: usize) -> Vec<u32> {
        [&self.prefix_ids, &encoding.get_ids()[..encoding.len().min(content_budget)], &self.suffix_ids]
            .concat()
    }

    /// Returns the byte range of the first chunk of `text`, of at most `max_tokens` tokens. It ends at a
    /// sentence boundary, or else a word boundary, if its last quarter has one.
    pub fn find_first_chunk(&self, text: &str, max_tokens: usize) -> Result<Option<Range<usize>>> {
        let content_budget = self.compute_content_budget(max_tokens);
        let encoding = encode_prefix(text, content_budget, |text| self.inner.encode(text, false))?;
        let (offsets, word_ids) = (encoding.get_offsets(), encoding.get_word_ids());
        let token_count = if offsets.len() <= content_budget {
            offsets.len()
        } else {
            let boundaries = (content_budget - content_budget / 4..=content_budget).rev();
            let word_ends = boundaries.filter(|&boundary| word_ids[boundary] != word_ids[boundary - 1]);
            let mut sentence_ends =
                word_ends.clone().filter(|&boundary| is_sentence_end(text, offsets[boundary - 1].1));
            sentence_ends.next().or(word_ends.clone().next()).unwrap_or(content_budget)
        };
        Ok(offsets[..token_count].last().map(|last| offsets[0].0..last.1))
    }

    fn compute_content_budget(&self, max_tokens: usize) -> usize {
        max_tokens.saturating_sub(self.prefix_ids.len() + self.suffix_ids.len()).max(1)
    }
}

/// Encodes a prefix of `text` that has more than `token_count` tokens, or all of `text`.
fn encode_prefix(
    text: &str,
    token_count: usize,
    encode: impl Fn(&str) -> tokenizers::Result<Encoding>,
) -> Result<Encoding> {
    // If the window ends inside a word, the last tokens differ from those of the full text.
    let target_count = token_count.saturating_add(16);
    let mut window_bytes = target_count.saturating_mul(ESTIMATED_BYTES_PER_TOKEN);
    loop {
        let prefix = &text[..text.floor_char_boundary(window_bytes)];
        let encoding = encode(prefix).map_err(Error::Tokenizer)?;
        if encoding.len() > target_count || prefix.len() == text.len() {
            return Ok(encoding);
        }
        window_bytes *= 2;
    }
}

fn is_sentence_end(text: &str, position: usize) -> bool {
    let (before, after) = text.split_at(position);
    after.starts_with("\n\n")
        || before.ends_with(['。', '！', '？'])
        || before.ends_with(['.', '!', '?']) && after.starts_with(char::is_whitespace)
}
