//! Word rarity in general language.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::chinese;
use crate::language::Language;
use crate::lexicon::Lexicon;
use crate::phrase_key::make_phrase_key;
use crate::script::is_han;

/// The frequency rank of each English phrase key, from 1. `examples/count_words.rs` generates the list.
static ENGLISH_RANKS: LazyLock<FxHashMap<&str, usize>> =
    LazyLock::new(|| include_str!("../lexicon/en-frequent.txt").lines().zip(1..).collect());
/// Words up to this rank have a rarity of 0.
const MAX_COMMON_RANK: f32 = 100.0;

impl Language {
    /// Returns the rarity of `word`, from 0 for a common word to 1 for one that general language hardly uses.
    pub fn get_rarity(self, word: &str) -> f32 {
        estimate_rarity(word, self).clamp(0.0, 1.0)
    }
}

fn estimate_rarity(word: &str, language: Language) -> f32 {
    match language {
        _ if language.is_stop_word(word) => 0.0,
        Language::ENGLISH => match ENGLISH_RANKS.get(make_phrase_key(word, language).as_str()) {
            Some(&rank) => {
                (rank as f32 / MAX_COMMON_RANK).log(1.5 * ENGLISH_RANKS.len() as f32 / MAX_COMMON_RANK)
            }
            None => 1.0,
        },
        _ if language.is_generic_word(word) => 0.1,
        _ if Lexicon::get(language).is_common_word(word) => 0.2,
        Language::CHINESE if word.starts_with(is_han) => {
            1.25 - (chinese::get_frequency(word) as f32).log10() / 4.5
        }
        // Without frequency data, length is the best predictor: common words are short.
        Language::JAPANESE => 0.3 + word.chars().count() as f32 / 10.0,
        _ => 0.35 + word.chars().count() as f32 / 25.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn technical_words_are_rarer_than_common_words() {
        for (language, words) in [
            (Language::ENGLISH, ["the", "Problems", "harvest", "mycorrhiza"]),
            (Language::CHINESE, ["的", "政策", "酒精", "五花肉"]),
            (Language::GERMAN, ["und", "Entscheidung", "Lohn", "Kündigungsschutz"]),
        ] {
            let rarities = words.map(|word| language.get_rarity(word));
            assert!(rarities.is_sorted(), "{rarities:?}");
            assert_eq!(rarities[0], 0.0);
            assert!(rarities[3] > 0.9, "{rarities:?}");
        }
    }
}
