//! Code shared by LMRank and PhraseRank.

use std::ops::Range;

use embedder::{Embed, similarity};
use language::PartOfSpeech;
use rustc_hash::FxHashSet;

use crate::diversity;
use crate::document::Document;
use crate::error::Result;
use crate::extraction::Keyphrase;
use crate::grammar::{self, Span};
use crate::options::Options;
use crate::phrases::{self, Phrase};

/// The maximum body size that is processed in full, about 700 pages. A longer body is sampled down to this
/// size.
pub(crate) const MAX_BODY_BYTES: usize = 2_000_000;
/// A longer sequence of nouns is a list or a table row that has lost its delimiters.
pub(crate) const MAX_PHRASE_WORDS: usize = 6;

/// The concatenated sentences of a document, without code and boilerplate.
pub(crate) struct Body<'a> {
    document: &'a Document<'a>,
    pub text: String,
    /// The byte range of each sentence in `text`.
    sentences: Vec<Range<usize>>,
}

impl<'a> Body<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut text = String::new();
        let sentences = document.sentences.iter().map(|sentence| {
            let start = text.len();
            text += document.get_surface_form(&sentence.words);
            text += " ";
            start..text.len() - 1
        });
        Self { document, sentences: sentences.collect(), text }
    }

    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.sentences.iter().map(|bytes| &self.text[bytes.clone()])
    }

    /// Returns the byte range in `self.text` of `words`, which must lie within one sentence.
    pub fn get_byte_range(&self, words: &Range<usize>) -> Range<usize> {
        let sentences = &self.document.sentences;
        let index = sentences.partition_point(|sentence| sentence.words.end <= words.start);
        let (sentence_start, bytes) = (
            self.document.get_byte_range(&sentences[index].words).start,
            self.document.get_byte_range(words),
        );
        let start = self.sentences[index].start + bytes.start - sentence_start;
        start..start + bytes.len()
    }
}

/// Returns the word ranges of the English sentences, split wherever a capitalized word follows a noun: at a
/// name ("on one occasion Beethoven"), or after a title ("for web services Service discovery is").
pub(crate) fn split_english_sentences(document: &Document) -> Vec<Range<usize>> {
    let starts_lowercase = |word: &str| word.starts_with(char::is_lowercase);
    let words = &document.words;
    let lowercase_words: FxHashSet<&str> =
        words.iter().map(|word| word.text).filter(|word| starts_lowercase(word)).collect();
    let starts_new_phrase = |&index: &usize| {
        let (previous, word) = (words[index - 1].text, words[index].text);
        // As in "quantum Hall effect".
        let is_name_inside_term = || {
            document.classes[index..].starts_with(&[PartOfSpeech::ProperNoun, PartOfSpeech::Noun])
                && !lowercase_words.contains(&*word.to_lowercase())
        };
        document.classes[index - 1] == PartOfSpeech::Noun
            && starts_lowercase(previous)
            && word.starts_with(char::is_uppercase)
            && word.chars().nth(1).is_some_and(char::is_lowercase)
            && !is_name_inside_term()
    };
    let parts = document.sentences.iter().flat_map(|sentence| {
        let Range { mut start, end } = sentence.words;
        let ends = (start + 1..end).filter(starts_new_phrase).chain([end]);
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    });
    parts.collect()
}

/// Returns `words` as an unambiguous, complete noun phrase.
pub(crate) fn make_standalone_span(words: Range<usize>) -> Span {
    Span { words, is_left_boundary: true, is_right_boundary: true, is_unambiguous: true }
}

/// Returns the longest non-overlapping noun phrases, in order, for a language without a tagger. A phrase
/// must be unambiguous or repeated.
pub(crate) fn find_noun_phrases(document: &Document) -> Vec<Range<usize>> {
    let spans: Vec<Span> = grammar::find_spans(document).into_iter().filter(Span::is_standalone).collect();
    let has_grammar = spans.iter().any(|span| span.is_unambiguous);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for Phrase { mentions, .. } in phrases::group_spans(document, spans) {
        let is_kept =
            |span: &&Span| span.is_unambiguous || mentions.len() > 1 || !has_grammar && span.words.len() == 1;
        ranges.extend(mentions.iter().filter(is_kept).map(|span| span.words.clone()));
    }
    ranges.sort_by_key(|words| (words.start, std::cmp::Reverse(words.end)));
    ranges.dedup_by(|later, kept| later.start < kept.end);
    ranges
}

/// An accumulator for the weighted mean of vectors.
#[derive(Clone, Default)]
pub(crate) struct WeightedMean(Vec<f32>);

impl WeightedMean {
    pub fn add(&mut self, vector: &[f32], weight: usize) {
        self.0.resize(vector.len(), 0.0);
        for (sum, value) in self.0.iter_mut().zip(vector) {
            *sum += weight as f32 * value;
        }
    }

    /// Returns the normalized mean, which is empty if no vector was added.
    pub fn into_unit_vector(self) -> Vec<f32> {
        let norm = similarity(&self.0, &self.0).sqrt().max(f32::MIN_POSITIVE);
        self.0.into_iter().map(|value| value / norm).collect()
    }
}

/// Returns the normalized `chunk_mean`, or the title's embedding if the document has no body.
pub(crate) fn finish_document_vector(
    document: &Document,
    embedder: &dyn Embed,
    chunk_mean: WeightedMean,
) -> Result<Vec<f32>> {
    if chunk_mean.0.is_empty() {
        return Ok(embedder.embed(&[document.text.title.as_deref().unwrap_or("")])?.remove(0));
    }
    Ok(chunk_mean.into_unit_vector())
}

pub(crate) struct ScoredPhrase<'a> {
    pub phrase: &'a Phrase<'a>,
    pub vector: &'a [f32],
    pub score: f32,
}

/// Selects `options.top` phrases by maximal marginal relevance, and sorts them by descending score.
pub(crate) fn select_top_k(
    document: &Document,
    scored: Vec<ScoredPhrase>,
    options: &Options,
) -> Vec<Keyphrase> {
    let items = scored.iter().map(|scored| (scored.score, scored.vector)).collect();
    let mmr_order = diversity::rank_by_mmr(items, options.diversity).map(|index| &scored[index]);
    let mut seen_keys = FxHashSet::default();
    let keyphrases =
        mmr_order.map(|scored| scored.phrase.to_keyphrase(document, scored.score.clamp(0.0, 1.0)));
    let mut selected: Vec<_> =
        keyphrases.filter(|keyphrase| seen_keys.insert(keyphrase.key.clone())).take(options.top).collect();
    selected.sort_by(|a, b| b.score.total_cmp(&a.score));
    selected
}
