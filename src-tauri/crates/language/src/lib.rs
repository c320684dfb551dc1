//! Language detection, tokenization, normalization and part-of-speech tagging.
//!
//! There are two tokenizers. [`Language::tokenize`] keeps `state-of-the-art` and `U.S.` whole, for the
//! taggers. [`search_tokens`] splits at every non-alphanumeric character, for the full-text index.

mod chinese;
mod detection;
pub mod english;
mod folding;
mod language;
mod lexicon;
mod part_of_speech;
mod phrase_key;
mod rarity;
mod script;
pub mod search_tokens;
mod tagging;
mod tokenizer;

pub use detection::detect_language;
pub use folding::fold_text;
pub use language::Language;
pub use part_of_speech::PartOfSpeech;
pub use phrase_key::{get_irregular_plural, make_phrase_key};
pub use script::is_letter;
pub use tokenizer::{Word, find_sentence_ranges, split_sentences, split_words};
