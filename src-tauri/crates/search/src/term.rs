//! A term: the words or phrase that one clause of a query searches for.

use language::search_tokens::{for_each_token, is_unspaced};

/// While typing, the last word is a prefix from this many characters.
const MIN_PREFIX_CHARS: usize = 3;

/// A part of a document in which a term can occur.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Zone {
    Body,
    Title,
    Author,
    Name,
    UserTag,
    AutomaticTag,
    Note,
}

impl Zone {
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// Folded words that must be adjacent.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub words: Vec<String>,
    /// Whether the last word may continue.
    pub is_prefix: bool,
    /// The words without their hyphens, as one.
    pub joined: Option<String>,
}

impl Term {
    /// Returns `None` if `text` has no word. `is_partial` means that it is still being typed.
    pub fn new(text: &str, is_partial: bool) -> Option<Self> {
        let (mut words, mut span, mut joined) = (Vec::new(), 0..0, None);
        for_each_token(text, |token| {
            if !token.is_compound {
                span = if words.is_empty() { token.range } else { span.start..token.range.end };
                words.push(token.word.to_owned());
                joined = None;
            } else if token.range.start == span.start && token.word.len() > words[0].len() {
                joined = Some(token.word.to_owned());
            }
        });
        // "c++" is not "c".
        if words.len() == 1 {
            words = joined.take().map_or(words, |signed| vec![signed]);
        }
        let (last, suffix) = (words.last()?, &text[span.end..]);
        let is_typed_prefix = is_partial && suffix.is_empty() && last.chars().count() >= MIN_PREFIX_CHARS;
        let is_prefix = (is_typed_prefix || suffix.starts_with('*')) && !last.starts_with(is_unspaced);
        Some(Self { words, is_prefix, joined })
    }

    pub fn from_words(words: Vec<String>) -> Self {
        Self { words, is_prefix: false, joined: None }
    }

    pub fn as_single_word(&self) -> Option<&str> {
        if let [word] = &self.words[..] { Some(word) } else { None }
    }

    /// Returns the parts by which a document can match partially: words, or bigrams of an unspaced script.
    pub fn split_parts(&self) -> Vec<Self> {
        let is_character = |word: &String| word.starts_with(is_unspaced);
        let runs = self.words.chunk_by(|a, b| is_character(a) && is_character(b));
        let parts =
            runs.flat_map(|run| run.windows(run.len().min(2))).filter(|part| part.len() < self.words.len());
        parts.map(|part| Self::from_words(part.to_vec())).collect()
    }
}
