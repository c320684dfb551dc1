//! Maps the tags of the trained English model to [`PartOfSpeech`], and corrects its systematic errors.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::token_rules::{is_acronym_at, tag_by_role, tag_by_shape};
use crate::english::{self, Tag};
use crate::folding::to_lexicon_form;
use crate::lexicon::{Lexicon, Role};
use crate::part_of_speech::PartOfSpeech;
use crate::script::is_han;

/// Non-English particles that occur within names.
const NAME_PARTICLES: [&str; 12] =
    ["al", "da", "de", "del", "der", "d'", "d’", "di", "du", "el", "la", "von"];

pub(super) fn tag_tokens(
    tokens: &[&str],
    sentences: &[Range<usize>],
    lexicon: &Lexicon,
) -> Vec<PartOfSpeech> {
    let parts_of_speech = sentences.iter().flat_map(|range| tag_sentence(&tokens[range.clone()], lexicon));
    retag_false_imperatives(parts_of_speech.collect(), tokens, sentences)
}

fn tag_sentence(sentence: &[&str], lexicon: &Lexicon) -> Vec<PartOfSpeech> {
    let tags = english::tag_sentence(sentence);
    let tag_word = |(index, &word): (usize, &&str)| {
        let predicted = match tags[index] {
            Tag::Noun | Tag::PluralNoun => PartOfSpeech::Noun,
            Tag::ProperNoun => PartOfSpeech::ProperNoun,
            Tag::Adjective => PartOfSpeech::Adjective,
            Tag::Participle => PartOfSpeech::Participle,
            Tag::Gerund => PartOfSpeech::Gerund,
            Tag::Verb | Tag::Infinitive | Tag::Auxiliary => PartOfSpeech::Verb,
            Tag::Adposition => PartOfSpeech::Preposition,
            Tag::Numeral => PartOfSpeech::Number,
            _ => PartOfSpeech::Other,
        };
        let starts_name = || {
            let next = sentence.get(index + 1).is_some_and(|next| next.starts_with(char::is_uppercase));
            next && word.starts_with(char::is_uppercase) && tags[index + 1] == Tag::ProperNoun
        };
        let is_name = |index: usize| tags.get(index) == Some(&Tag::ProperNoun);
        tag_by_shape(word).unwrap_or_else(|| match lexicon.get_role(word) {
            _ if is_name(index.wrapping_sub(1)) && continues_name(&sentence[index..]) => {
                PartOfSpeech::ProperNoun
            }
            None if predicted == PartOfSpeech::ProperNoun && ends_citation(&sentence[index + 1..]) => {
                PartOfSpeech::Other
            }
            None if is_foreign(word) => PartOfSpeech::Other,
            None => predicted,
            Some(Role::Filler) if starts_name() => predicted,
            Some(_) if predicted == PartOfSpeech::ProperNoun && is_acronym_at(sentence, index) => predicted,
            Some(_) if matches!(predicted, PartOfSpeech::Verb | PartOfSpeech::Number) => predicted,
            Some(role) => tag_by_role(role),
        })
    };
    sentence.iter().enumerate().map(tag_word).collect()
}

/// Retags a sentence-initial verb as a noun if it and the next word occur elsewhere as two nouns: "Support
/// vector machines are…" is not an imperative.
fn retag_false_imperatives(
    mut parts_of_speech: Vec<PartOfSpeech>,
    tokens: &[&str],
    sentences: &[Range<usize>],
) -> Vec<PartOfSpeech> {
    let is_noun = |part_of_speech: &PartOfSpeech| {
        matches!(part_of_speech, PartOfSpeech::Noun | PartOfSpeech::ProperNoun)
    };
    let get_bigram = |first: usize| [tokens[first], tokens[first + 1]].map(to_lexicon_form);
    let mut imperatives: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for start in sentences.iter().filter(|sentence| sentence.len() > 2).map(|sentence| sentence.start) {
        if parts_of_speech[start] == PartOfSpeech::Verb && is_noun(&parts_of_speech[start + 1]) {
            imperatives.entry(get_bigram(start)).or_default().push(start);
        }
    }
    for index in 1..parts_of_speech.len() {
        if !imperatives.is_empty() && parts_of_speech[index - 1..=index].iter().all(is_noun) {
            for start in imperatives.remove(&get_bigram(index - 1)).unwrap_or_default() {
                parts_of_speech[start] = PartOfSpeech::Noun;
            }
        }
    }
    parts_of_speech
}

/// Whether `words` complete a citation, so that the preceding name is a cited author.
fn ends_citation(words: &[&str]) -> bool {
    let is_year =
        |word: &str| word.len() <= 5 && (word.starts_with("19") || word.starts_with("20")) && word.len() >= 4;
    match words {
        ["et", ..] => true,
        ["," | "(", year, ")" | ";", ..] => is_year(year),
        ["and" | "&", _, "," | "(", year, ")" | ";", ..] => is_year(year),
        _ => false,
    }
}

/// Whether `words` continue a name, as "van Beethoven" continues "Ludwig".
fn continues_name(words: &[&str]) -> bool {
    let particle_count = words
        .iter()
        .take(2)
        .take_while(|&&word| NAME_PARTICLES.contains(&word) || matches!(word, "bin" | "van"))
        .count();
    particle_count > 0 && words.get(particle_count).is_some_and(|word| word.starts_with(char::is_uppercase))
}

/// Whether `word` is Han or a foreign function word. The model tags such unknown words as nouns.
fn is_foreign(word: &str) -> bool {
    const FUNCTION_WORDS: [&str; 12] =
        ["des", "en", "l'", "l’", "las", "le", "les", "los", "que", "sur", "und", "y"];
    word.starts_with(is_han)
        || word.len() <= 4 && (NAME_PARTICLES.contains(&word) || FUNCTION_WORDS.contains(&word))
}
