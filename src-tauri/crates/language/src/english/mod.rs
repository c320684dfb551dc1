//! English syntax: parts of speech, dependency trees and noun chunks.
//!
//! Every function takes one sentence, with punctuation as separate tokens.
//!
//! ```
//! use catchword_language::english::{find_noun_chunks, parse_sentence, tag_sentence};
//!
//! let words: Vec<&str> = "carbonator float switch and pressure relief valve".split(' ').collect();
//! let tags = tag_sentence(&words);
//! assert_eq!(find_noun_chunks(&tags, &parse_sentence(&words, &tags)), [0..3, 4..7]);
//! ```
//!
//! The models are tables embedded in the executable and read in place. Only the models are specific to
//! English: the public submodules work with any Universal Dependencies treebank, and the `train_syntax`
//! example uses them for training.

mod chunks;
pub mod labeller;
mod labels;
pub mod lexicon;
pub mod parser;
mod spelling;
pub mod tagger;
pub mod weights;

pub use chunks::find_noun_chunks;
pub use labels::{Dependency, Relation, Tag};
use lexicon::Lexicon;

static LEXICON: &[u8] = include_bytes!("../../models/english/lexicon.bin");
static TAGGER: &[u8] = include_bytes!("../../models/english/tagger.bin");
static PARSER: &[u8] = include_bytes!("../../models/english/parser.bin");
static LABELLER: &[u8] = include_bytes!("../../models/english/labeller.bin");

/// Returns the part-of-speech tag of each of `words`.
pub fn tag_sentence(words: &[&str]) -> Vec<Tag> {
    tagger::Sentence::new(words, Lexicon(LEXICON)).predict_tags(TAGGER)
}

/// Returns the dependency of each of `words`. The dependencies form one projective tree.
pub fn parse_sentence(words: &[&str], tags: &[Tag]) -> Vec<Dependency> {
    let sentence = parser::Sentence::new(words, tags);
    labeller::label_arcs(LABELLER, &sentence, &sentence.predict_heads(PARSER))
}

#[cfg(test)]
mod tests;
