//! Groups spans into phrases. Surface forms that differ only in case, number, hyphenation or a defined
//! acronym are one phrase.

use std::ops::Range;

use language::{Language, make_phrase_key};
use rustc_hash::FxHashMap;
use text::BlockKind;

use crate::acronyms::{self, AcronymDefinition};
use crate::document::Document;
use crate::extraction::Keyphrase;
use crate::grammar::Span;

pub(crate) struct Phrase<'a> {
    /// Sorted by position, and never empty.
    pub mentions: Vec<Span>,
    pub acronym: Option<&'a str>,
}

/// Groups `spans` by normalized key. Returns the phrases in order of first mention.
pub(crate) fn group_spans<'a>(
    document: &Document<'a>,
    spans: impl IntoIterator<Item = Span>,
) -> Vec<Phrase<'a>> {
    let mut key_builder = KeyBuilder { document, word_keys: FxHashMap::default() };
    let mut spans: Vec<_> = spans.into_iter().collect();
    let mut acronyms = FxHashMap::default();
    let mut key = String::new();
    for AcronymDefinition { acronym, words } in acronyms::find_definitions(document) {
        // An acronym gets the key of its long form, which also merges "SVM kernel" with its expansion.
        key_builder.write_key(&words, &mut key);
        key_builder.word_keys.insert(acronym.to_owned(), key.clone());
        key_builder.word_keys.insert(format!("{acronym}s"), key.clone());
        acronyms.insert(key.clone(), acronym);
        spans.push(Span { words, is_left_boundary: true, is_right_boundary: true, is_unambiguous: true });
    }
    spans.sort_by_key(|span| {
        (span.words.start, span.words.end, !span.is_standalone() || !span.is_unambiguous)
    });
    spans.dedup_by_key(|span| span.words.clone());

    let mut phrases: Vec<Phrase> = Vec::new();
    let mut index_by_key: FxHashMap<String, usize> = FxHashMap::default();
    for span in spans {
        key_builder.write_key(&span.words, &mut key);
        match index_by_key.get(&key) {
            Some(&index) => phrases[index].mentions.push(span),
            None => {
                index_by_key.insert(key.clone(), phrases.len());
                phrases.push(Phrase { mentions: vec![span], acronym: acronyms.get(&key).copied() });
            }
        }
    }
    phrases
}

struct KeyBuilder<'d> {
    document: &'d Document<'d>,
    word_keys: FxHashMap<String, String>,
}

impl KeyBuilder<'_> {
    fn write_key(&mut self, words: &Range<usize>, key: &mut String) {
        key.clear();
        for word in &self.document.words[words.clone()] {
            if let Some(cached_key) = self.word_keys.get(word.text) {
                *key += cached_key;
            } else {
                let word_key = compute_word_key(word.text, self.document.language);
                *key += &word_key;
                self.word_keys.insert(word.text.to_owned(), word_key);
            }
        }
    }
}

/// Returns the normalized key of `word`. Each part of a hyphenated word is normalized separately.
fn compute_word_key(word: &str, language: Language) -> String {
    // Out of context, a German adjective would be treated as a noun and keep its suffix.
    if language == Language::GERMAN && word.starts_with(char::is_lowercase) {
        return language.stem(word);
    }
    word.split('-').map(|part| make_phrase_key(part, language)).collect()
}

impl Phrase<'_> {
    /// Returns the mention to display: the long form, in the surface form that is most frequent in prose.
    pub fn select_display_mention(&self, document: &Document) -> &Span {
        let mut votes: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
        for (index, mention) in self.mentions.iter().enumerate() {
            let sentence = document.get_sentence(mention.words.start);
            let is_prose =
                sentence.kind == BlockKind::Paragraph && sentence.words.start < mention.words.start;
            votes.entry(document.get_surface_form(&mention.words)).or_insert((0, index)).0 +=
                if is_prose { 4 } else { 1 };
        }
        let max_votes = votes.values().map(|&(votes, _)| votes).max().unwrap_or_default();
        let has_case_inflection = matches!(document.language, Language::GERMAN | Language::RUSSIAN);
        let get_priority = |(surface_form, (votes, index)): &(&str, (usize, usize))| {
            let is_long_form =
                self.acronym.is_none() || acronyms::parse_acronym(surface_form) != self.acronym;
            let has_lowercase =
                surface_form.contains(char::is_lowercase) || votes * 2 > max_votes && surface_form.len() <= 8;
            // The nominative is nearly always the shortest case.
            let inflected_length = if has_case_inflection { surface_form.chars().count() } else { 0 };
            (
                is_long_form,
                has_lowercase,
                votes * 8 >= max_votes,
                std::cmp::Reverse(inflected_length),
                *votes,
                std::cmp::Reverse(*index),
            )
        };
        &self.mentions[votes.into_iter().max_by_key(get_priority).map_or(0, |(_, (_, index))| index)]
    }

    pub fn to_keyphrase(&self, document: &Document, score: f32) -> Keyphrase {
        let text = document.get_surface_form(&self.select_display_mention(document).words);
        Keyphrase {
            key: make_phrase_key(text, document.language),
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            acronym: self.acronym.map(str::to_owned),
            score,
            occurrences: self
                .mentions
                .iter()
                .map(|mention| document.get_byte_range(&mention.words))
                .collect(),
        }
    }
}
