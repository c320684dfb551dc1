//! Features of the context of one mention: its block, its sentence and the adjacent words.

use language::PartOfSpeech::{self, *};
use text::BlockKind;

use super::vocabulary::Vocabulary;
use crate::document::Document;
use crate::grammar::Span;

pub(super) const FEATURE_COUNT: usize = 36;
/// A sentence of at most this length in a paragraph is a label, a byline or a list item.
const MAX_LABEL_WORDS: usize = 8;

pub(super) fn compute_features(
    mention: &Span,
    document: &Document,
    vocabulary: &Vocabulary,
) -> [f32; FEATURE_COUNT] {
    let (first, last) = (mention.words.start, mention.words.end - 1);
    let sentence = document.get_sentence(first);
    let (previous, next) = (first.wrapping_sub(1), last + 1);
    let get_class =
        |word: usize| if sentence.words.contains(&word) { document.classes[word] } else { Punctuation };
    let get_text = |word: usize| if sentence.words.contains(&word) { document.words[word].text } else { "" };
    let has_class = |word: usize, classes: &[PartOfSpeech]| classes.contains(&get_class(word));
    let is_list_separator = |word: usize| matches!(get_text(word), "and" | "or" | "," | ";" | "、");
    // The adjacent words that belong to the noun phrase but not to the mention.
    let get_excluded_term =
        |word: usize, is_boundary: bool| vocabulary.get_term(word).filter(|_| !is_boundary);
    let (left_term, right_term) = (
        get_excluded_term(previous, mention.is_left_boundary),
        get_excluded_term(next, mention.is_right_boundary),
    );
    let is_paragraph = sentence.kind == BlockKind::Paragraph;
    let flags = [
        mention.is_standalone(),
        mention.is_left_boundary,
        mention.is_right_boundary,
        mention.is_unambiguous,
        has_class(first, &[ProperNoun]) && has_class(last, &[ProperNoun]),
        has_class(first, &[ProperNoun]) && has_class(previous, &[ProperNoun]),
        has_class(last, &[ProperNoun]) && has_class(next, &[ProperNoun]),
        get_text(first).starts_with(char::is_uppercase),
        get_text(last).ends_with('s'),
        has_class(first, &[Adjective]),
        has_class(first, &[Participle]),
        has_class(first, &[Gerund]),
        has_class(last, &[Gerund, Ambiguous]),
        has_class(previous, &[Article]),
        has_class(previous, &[Preposition]),
        has_class(previous, &[Link]),
        has_class(previous, &[Adjective, Participle]),
        has_class(previous, &[Verb, Gerund]),
        has_class(previous, &[Number]),
        has_class(previous, &[Other]),
        matches!(get_text(previous), "(" | "\"" | "“" | "'" | "«" | "「"),
        first == sentence.words.start,
        has_class(next, &[Link]),
        has_class(next, &[Preposition]),
        has_class(next, &[Punctuation]),
        has_class(next, &[Verb, Participle]),
        has_class(next, &[Gerund, Noun, ProperNoun, Adjective, Ambiguous]),
        has_class(next, &[Number]),
        get_text(next) == "(",
        is_list_separator(previous) || is_list_separator(next),
        right_term.is_some_and(|term| term.is_vague),
        sentence.kind == BlockKind::Row,
        is_paragraph && sentence.words.len() <= MAX_LABEL_WORDS,
        matches!(sentence.kind, BlockKind::Title | BlockKind::Heading),
    ];
    let rarities = [left_term, right_term].map(|term| term.map_or(0.0, |term| term.rarity));
    std::array::from_fn(|index| {
        flags.get(index).map_or_else(|| rarities[index - flags.len()], |&flag| flag.into())
    })
}
