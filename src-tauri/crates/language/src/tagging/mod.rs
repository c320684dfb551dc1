//! Part-of-speech tagging: selects the tagger for each language.

mod english_tagger;
mod heuristic_tagger;
mod token_rules;

use std::ops::Range;

use self::token_rules::tag_without_context;
use crate::chinese;
use crate::language::Language;
use crate::lexicon::{self, Lexicon};
use crate::part_of_speech::PartOfSpeech;
use crate::script::{is_han, is_hiragana};

impl Language {
    /// Tags each of a document's `tokens`. `sentences` are consecutive index ranges that cover `tokens`.
    pub fn tag_parts_of_speech(self, tokens: &[&str], sentences: &[Range<usize>]) -> Vec<PartOfSpeech> {
        let lexicon = Lexicon::get(self);
        let tag_each_token = |fallback: &dyn Fn(usize) -> PartOfSpeech| {
            (0..tokens.len())
                .map(|index| tag_without_context(tokens[index], lexicon).unwrap_or_else(|| fallback(index)))
                .collect()
        };
        let mut parts_of_speech: Vec<_> = match self {
            Self::ENGLISH => english_tagger::tag_tokens(tokens, sentences, lexicon),
            Self::CHINESE => tag_each_token(&|index| match tokens[index] {
                word if word.starts_with(is_han) => chinese::tag_word(word),
                word => tag_latin_word(word),
            }),
            Self::JAPANESE => tag_each_token(&|index| {
                tag_japanese_word(tokens[index], tokens.get(index + 1).copied().unwrap_or_default())
            }),
            _ if lexicon::get_source(self).is_some() => heuristic_tagger::tag_tokens(self, tokens, sentences),
            _ => tag_each_token(&|_| PartOfSpeech::Ambiguous),
        };
        // A unit is tagged as part of its number, so that "2 cups flour" gives the phrase "flour".
        for index in sentences.iter().flat_map(|sentence| sentence.clone().skip(1)) {
            if parts_of_speech[index - 1] == PartOfSpeech::Number && lexicon.is_unit(tokens[index]) {
                parts_of_speech[index] = PartOfSpeech::Number;
            }
        }
        parts_of_speech
    }
}

/// Tags a Latin-script word within Chinese or Japanese text.
fn tag_latin_word(word: &str) -> PartOfSpeech {
    if Language::ENGLISH.is_stop_word(word) { PartOfSpeech::Other } else { PartOfSpeech::ProperNoun }
}

/// Nouns are written in kanji or katakana. Hiragana after kanji is a particle or a verb inflection.
fn tag_japanese_word(word: &str, next: &str) -> PartOfSpeech {
    const PARTICLES: [char; 12] = ['の', 'は', 'が', 'を', 'に', 'で', 'と', 'も', 'や', 'へ', 'か', 'だ'];
    if word.is_ascii() {
        tag_latin_word(word)
    } else if word.starts_with(is_hiragana) {
        PartOfSpeech::Other
    } else if !next.starts_with(is_hiragana) || next.starts_with("など") || next.starts_with(PARTICLES) {
        PartOfSpeech::Noun
    } else if next.starts_with(['す', 'し', 'さ']) && word.chars().count() > 1 {
        PartOfSpeech::Ambiguous
    } else if word.starts_with(is_han) || next.starts_with('な') {
        PartOfSpeech::Other
    } else {
        PartOfSpeech::Noun
    }
}
