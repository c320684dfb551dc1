//! Detects acronyms that a document defines, as in "support vector machine (SVM)".
//!
//! Letters are matched backwards, after Schwartz and Hearst, "A simple algorithm for identifying
//! abbreviation definitions in biomedical text" (2003).

use std::ops::Range;

use language::{PartOfSpeech, Word};

use crate::document::Document;

const MAX_ACRONYM_CHARS: usize = 8;

pub(crate) struct AcronymDefinition<'a> {
    /// Without a plural "s".
    pub acronym: &'a str,
    /// The word indices of the long form.
    pub words: Range<usize>,
}

pub(crate) fn find_definitions<'a>(document: &Document<'a>) -> impl Iterator<Item = AcronymDefinition<'a>> {
    document.words.array_windows().enumerate().filter_map(|(index, [open, short_form, close])| {
        if !matches!((open.text, close.text), ("(", ")" | ";" | ",")) {
            return None;
        }
        let acronym = parse_acronym(short_form.text)?;
        let min_start = document.get_sentence(index).words.start.max(index.saturating_sub(acronym.len() + 2));
        let start = min_start + find_long_form_start(acronym, &document.words[min_start..index])?;
        let is_content_word = |word: usize| !document.language.is_stop_word(document.words[word].text);
        let is_phrase = is_content_word(start)
            && is_content_word(index - 1)
            && !document.classes[start..index].contains(&PartOfSpeech::Punctuation)
            && document.get_surface_form(&(start..index)).len() > 2 * acronym.len();
        is_phrase.then_some(AcronymDefinition { acronym, words: start..index })
    })
}

/// Returns `word` without its plural "s", or `None` if it is not capitalized like an acronym.
pub(crate) fn parse_acronym(word: &str) -> Option<&str> {
    let word = word.trim_suffix('s');
    let (uppercase_count, char_count) =
        (word.chars().filter(|c| c.is_uppercase()).count(), word.chars().count());
    (uppercase_count >= 2 && char_count <= MAX_ACRONYM_CHARS && uppercase_count * 2 >= char_count)
        .then_some(word)
}

/// Returns the highest index in `words` at which a long form can start: its first letter is that of
/// `acronym`, and it contains the other letters as a subsequence.
fn find_long_form_start(acronym: &str, words: &[Word]) -> Option<usize> {
    let acronym_letters: Vec<_> = acronym.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    (0..words.len()).rev().find(|&start| {
        let mut letters =
            words[start..].iter().flat_map(|word| word.text.chars()).flat_map(char::to_lowercase);
        letters.next() == Some(acronym_letters[0])
            && acronym_letters[1..].iter().all(|&letter| letters.any(|c| c == letter))
    })
}

/// Whether `acronym` consists of the initials of the words of `phrase`.
pub(crate) fn is_initialism_of(acronym: &str, phrase: &str) -> bool {
    let Some(acronym) = parse_acronym(acronym) else { return false };
    let collect_initials = |min_word_bytes: usize| {
        let words = phrase.split([' ', '-']).filter(|word| word.len() >= min_word_bytes);
        words.filter_map(|word| word.chars().next()).flat_map(char::to_uppercase).collect::<String>()
    };
    // Short words such as "of" may or may not contribute an initial.
    [collect_initials(1), collect_initials(4)].contains(&acronym.replace('.', "").to_uppercase())
}
