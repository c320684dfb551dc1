//! Tagging rules that all languages share: token shapes, listed words and acronyms.

use crate::lexicon::{Lexicon, Role};
use crate::part_of_speech::PartOfSpeech;

/// Tags punctuation, numbers, addresses and listed words, whose tag does not depend on the context.
pub(super) fn tag_without_context(token: &str, lexicon: &Lexicon) -> Option<PartOfSpeech> {
    tag_by_shape(token).or_else(|| lexicon.get_role(token).map(tag_by_role))
}

pub(super) fn tag_by_role(role: Role) -> PartOfSpeech {
    match role {
        Role::Article => PartOfSpeech::Article,
        Role::Link => PartOfSpeech::Link,
        Role::Preposition => PartOfSpeech::Preposition,
        _ => PartOfSpeech::Other,
    }
}

pub(super) fn tag_by_shape(token: &str) -> Option<PartOfSpeech> {
    const MAX_WORD_LENGTH: usize = 45;
    // "XVIII" and the French "XVIe"; shorter ones may be acronyms.
    if token.len() > 2 && token.trim_suffix('e').bytes().all(|byte| b"IVX".contains(&byte)) {
        return Some(PartOfSpeech::Number);
    }
    if token.len() <= MAX_WORD_LENGTH && token.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    if !token.contains(char::is_alphabetic) {
        return Some(if token.contains(char::is_numeric) {
            PartOfSpeech::Number
        } else {
            PartOfSpeech::Punctuation
        });
    }
    let is_address = token.contains(['@', ':', '_'])
        || token.starts_with("www.")
        || [".com", ".org", ".edu", ".gov", ".html", ".pdf"].iter().any(|suffix| token.ends_with(suffix));
    let is_formula = token.contains(|c| matches!(c, '\u{1d400}'..='\u{1d7ff}'));
    if is_address || is_formula || token.chars().count() > MAX_WORD_LENGTH {
        return Some(PartOfSpeech::Other);
    }
    // "200g" and "19th", but not "3D" or "5-fluorouracil".
    let unit = token.trim_start_matches(|c: char| !c.is_alphabetic());
    (token.starts_with(char::is_numeric) && unit.len() <= 4 && !unit.contains(char::is_uppercase))
        .then_some(PartOfSpeech::Number)
}

/// Whether `sentence[index]` is a short upper-case word, like "WHO" or "IT", among lower-case words.
pub(super) fn is_acronym_at(sentence: &[&str], index: usize) -> bool {
    let is_upper_case = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let window = &sentence[index.saturating_sub(1)..sentence.len().min(index + 2)];
    is_upper_case(sentence[index])
        && sentence[index].len() <= 3
        && window.iter().filter(|word| is_upper_case(word)).count() == 1
        && window.iter().any(|word| word.starts_with(char::is_lowercase))
}
