//! The per-document input of tagging and clustering, packed so that 100,000 documents fit in memory.

use language::Language;
use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Debug, Clone, Default)]
pub struct Document {
    /// The embedding, of approximately unit length.
    pub vector: Vec<f32>,
    pub terms: Terms,
    pub phrases: Phrases,
    pub language: Language,
    /// Whether the embedding model supports `language`. If not, `vector` mostly encodes the language itself.
    pub is_language_supported: bool,
}

/// A keyphrase.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Phrase<S = String> {
    pub text: S,
    /// From [`language::make_phrase_key`].
    pub key: S,
    /// The acronym that the document defines for the phrase.
    pub acronym: Option<S>,
    pub score: f32,
}

/// A document's top keyphrases. Collect it from [`Phrase`]s, best first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrases {
    /// The concatenated text, key and acronym of each phrase.
    strings: Box<str>,
    /// The byte lengths of those three strings, and the score.
    entries: Box<[([u8; 3], f32)]>,
}

impl Phrases {
    pub fn iter(&self) -> impl Iterator<Item = Phrase<&str>> {
        let mut rest = &*self.strings;
        self.entries.iter().map(move |&(lengths, score)| {
            let [text, key, acronym] = lengths.map(|length| {
                let (string, after) = rest.split_at(length.into());
                rest = after;
                string
            });
            Phrase { text, key, acronym: (!acronym.is_empty()).then_some(acronym), score }
        })
    }

    /// Yields each phrase with its strength, from 0 to 1. Strength is a function of rank, because each
    /// extraction method has its own score scale.
    pub(crate) fn iter_with_strength(&self) -> impl Iterator<Item = (Phrase<&str>, f32)> {
        self.iter().enumerate().map(|(rank, phrase)| (phrase, 1.0 / (1.0 + rank as f32 / 8.0)))
    }
}

impl FromIterator<Phrase> for Phrases {
    /// Skips phrases that are blank or longer than 255 bytes.
    fn from_iter<I: IntoIterator<Item = Phrase>>(phrases: I) -> Self {
        let (mut strings, mut entries) = (String::new(), Vec::new());
        for phrase in phrases {
            let parts = [phrase.text.trim(), &phrase.key, phrase.acronym.as_deref().unwrap_or_default()];
            if let [Ok(text @ 1..), Ok(key @ 1..), Ok(acronym)] = parts.map(|part| u8::try_from(part.len())) {
                strings.extend(parts);
                entries.push(([text, key, acronym], phrase.score));
            }
        }
        Self { strings: strings.as_str().into(), entries: entries.as_slice().into() }
    }
}
