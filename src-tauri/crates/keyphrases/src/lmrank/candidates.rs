//! LMRank's candidates: the noun chunks that pass the paper's filters.

use std::ops::Range;

use language::english::{self, Tag};
use language::{Language, PartOfSpeech};

use crate::document::Document;
use crate::grammar::Span;
use crate::papers;

/// A longer sentence is parsed in segments of this many words, which bounds the parser's memory.
const MAX_SENTENCE_WORDS: usize = 1_000;

pub(super) fn find_candidates(document: &Document, keep_nouns_adjs: bool) -> Vec<Span> {
    let mut chunks = match document.language {
        Language::ENGLISH => find_english_chunks(document, keep_nouns_adjs),
        _ => papers::find_noun_phrases(document),
    };
    // Two characters can be a complete word in Chinese or Japanese.
    let min_chars = if document.language.is_spaced() { 3 } else { 2 };
    chunks.retain(|words| {
        let phrase = document.get_surface_form(words);
        !document.language.is_stop_word(phrase)
            && phrase.chars().count() >= min_chars
            && !phrase.starts_with(char::is_numeric)
    });
    chunks.into_iter().map(papers::make_standalone_span).collect()
}

fn find_english_chunks(document: &Document, keep_nouns_adjs: bool) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let segments = papers::split_english_sentences(document).into_iter().flat_map(|Range { start, end }| {
        (start..end).step_by(MAX_SENTENCE_WORDS).map(move |start| start..end.min(start + MAX_SENTENCE_WORDS))
    });
    for sentence in segments {
        let words: Vec<&str> = document.words[sentence.clone()].iter().map(|word| word.text).collect();
        let classes = &document.classes[sentence.clone()];
        let tags = english::tag_sentence(&words);
        for chunk in english::find_noun_chunks(&tags, &english::parse_sentence(&words, &tags)) {
            let chunk = trim_chunk(chunk, &tags, classes);
            let classes = &classes[chunk.clone()];
            // `PartOfSpeech` also distinguishes an address or "Fig." from a noun.
            let is_kept = matches!(classes.last(), Some(PartOfSpeech::Noun | PartOfSpeech::ProperNoun))
                && chunk.len() <= papers::MAX_PHRASE_WORDS
                && !matches!(tags[chunk.start], Tag::Pronoun | Tag::Particle)
                && (!keep_nouns_adjs || classes.iter().all(is_noun_or_adjective));
            if is_kept {
                chunks.push(sentence.start + chunk.start..sentence.start + chunk.end);
            }
        }
    }
    chunks
}

fn is_noun_or_adjective(class: &PartOfSpeech) -> bool {
    matches!(class, PartOfSpeech::Noun | PartOfSpeech::ProperNoun | PartOfSpeech::Adjective)
}

/// Removes the words up to the last punctuation mark of `chunk`, and then leading words such as "the" or
/// "various".
fn trim_chunk(chunk: Range<usize>, tags: &[Tag], classes: &[PartOfSpeech]) -> Range<usize> {
    let last_punctuation = chunk.clone().rfind(|&word| classes[word] == PartOfSpeech::Punctuation);
    let is_function_word = |&word: &usize| {
        tags[word] == Tag::Determiner || tags[word] == Tag::Adjective && classes[word] == PartOfSpeech::Other
    };
    let remainder = last_punctuation.map_or(chunk.start, |last_punctuation| last_punctuation + 1)..chunk.end;
    remainder.start + remainder.clone().take_while(is_function_word).count()..remainder.end
}
