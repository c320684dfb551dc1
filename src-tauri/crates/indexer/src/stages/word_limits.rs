//! Limits on the words of one document, which the search index holds in memory whole.

use std::hash::BuildHasher;

use language::search_tokens::for_each_token;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// `docs/formats.md` lists the values. Compounds count as words.
const WORD_LIMITS: WordLimits =
    WordLimits { max_count: 16_000_000, max_distinct_count: 2_000_000, max_folded_bytes: 96 << 20 };
/// A text of at most this size cannot exceed the limits.
const MAX_UNCHECKED_BYTES: usize = 4 << 20;

struct WordLimits {
    max_count: usize,
    max_distinct_count: usize,
    /// Folding can expand one character to many.
    max_folded_bytes: usize,
}

impl WordLimits {
    fn accepts(&self, text: &str) -> bool {
        let (mut count, mut folded_bytes, mut hashes) = (0, 0, FxHashSet::default());
        for_each_token(text, |token| {
            count += 1;
            folded_bytes += token.word.len() + 1;
            if hashes.len() <= self.max_distinct_count {
                hashes.insert(FxBuildHasher.hash_one(token.word));
            }
        });
        count <= self.max_count
            && hashes.len() <= self.max_distinct_count
            && folded_bytes <= self.max_folded_bytes
    }
}

pub fn check_word_limits(text: &str) -> Result<(), reader::Error> {
    (text.len() <= MAX_UNCHECKED_BYTES || WORD_LIMITS.accepts(text)).ok_or(reader::PARENT_MEMORY_ERROR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_is_inclusive() {
        let limits = WordLimits { max_count: 4, max_distinct_count: 2, max_folded_bytes: 10 };
        for (text, expected) in [
            ("a b A b", true),
            ("a b a b a", false),
            ("a b c", false),
            ("abcdefghi", true),
            ("abcdefghij", false),
        ] {
            assert_eq!(limits.accepts(text), expected, "{text}");
        }
    }
}
