//! Collects the keyphrases that are candidate tags, each with its documents.
//!
//! A document *mentions* a phrase if it has it among its terms but not among its keyphrases.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::acronyms::Acronyms;
use crate::document::Document;
use crate::fields::compute_field_vector;
use crate::headings::{self, Heading};
use crate::label::{Label, SpellingCounts};
use crate::selection::select_top_k;
use crate::term_hash::{TermHash, hash_term};

/// A library of up to this size has too few documents to estimate coherence or to share many phrases.
pub(super) const SMALL_LIBRARY_SIZE: usize = 30;
/// The minimum strength of a leading keyphrase: one of a document's first ten.
pub(super) const MIN_LEADING_STRENGTH: f32 = 0.45;

/// The minimum term weight at which a mention counts, as "desert" does in a document whose keyphrase is "Gobi
/// Desert": for a word, a heading name and a bigram.
const MIN_WORD_MENTION_WEIGHT: f32 = 0.45;
const MIN_HEADING_MENTION_WEIGHT: f32 = 0.3;
const MIN_BIGRAM_MENTION_WEIGHT: f32 = 0.25;
/// The minimum field weight of a document that mentions a heading name. Half of it suffices if the name is a
/// keyphrase.
pub(super) const MIN_FIELD_WEIGHT: f32 = 0.35;
/// The strength of a mention with term weight 1: just below [`MIN_LEADING_STRENGTH`].
pub(super) const MAX_MENTION_STRENGTH: f32 = 0.44;
/// The minimum keyphrase count of a candidate increases by 1 for each multiple of this library size.
const DOCUMENTS_PER_REQUIRED_OCCURRENCE: usize = 40_000;
/// Up to this library size, one keyphrase occurrence suffices if other documents mention the phrase.
const MEDIUM_LIBRARY_SIZE: usize = 3_000;

#[derive(Default)]
pub(super) struct Candidate<'a> {
    /// The phrase keys of all its variants, the canonical key first.
    pub keys: Vec<&'a str>,
    pub label: Label,
    /// Document indices in ascending order, each with the phrase's strength.
    pub documents: Vec<(u32, f32)>,
    /// The documents that mention it, each with the term weight.
    pub mentions: Vec<(u32, f32)>,
    /// The number of documents that have it as a keyphrase.
    pub keyphrase_count: usize,
    /// The number of documents that mention it.
    pub mention_count: usize,
    /// Its quality as a tag; 0 if it is rejected.
    pub score: f32,
}

/// Returns the candidates that have at least two documents, sorted by key.
pub(super) fn collect_candidates<'a>(
    documents: &'a [Document],
    acronyms: &Acronyms<'a>,
) -> Vec<Candidate<'a>> {
    let keys = find_frequent_keys(documents, acronyms);
    let index_by_term: FxHashMap<TermHash, usize> =
        keys.iter().enumerate().map(|(index, key)| (hash_term(key), index)).collect();
    let index_by_key: FxHashMap<&str, usize> =
        keys.iter().enumerate().map(|(index, &key)| (key, index)).collect();
    let create_entry =
        |&key| (Candidate { keys: vec![key], ..Candidate::default() }, SpellingCounts::default());
    let mut entries: Vec<_> = keys.iter().map(create_entry).collect();
    for (document_index, document) in (0..).zip(documents) {
        let is_counted =
            |candidate: &Candidate| candidate.documents.last().is_some_and(|last| last.0 == document_index);
        for (phrase, strength) in document.phrases.iter_with_strength() {
            let Some(&index) = index_by_key.get(acronyms.resolve_key(&phrase)) else { continue };
            let (candidate, spellings) = &mut entries[index];
            spellings.add(phrase.text, document.language);
            if !candidate.keys.contains(&phrase.key) && !index_by_key.contains_key(phrase.key) {
                candidate.keys.push(phrase.key);
            }
            if !is_counted(candidate) {
                candidate.documents.push((document_index, strength));
                candidate.keyphrase_count += 1;
            }
        }
        for (term, weight) in document.terms.iter() {
            let candidate = index_by_term.get(&term).map(|&index| &mut entries[index].0);
            if let Some(candidate) = candidate.filter(|candidate| !is_counted(candidate)) {
                candidate.mention_count += 1;
                candidate.mentions.push((document_index, weight));
            }
        }
    }
    let finish_candidate = |(mut candidate, spellings): (Candidate<'a>, SpellingCounts)| {
        if candidate.keyphrase_count + candidate.mention_count < 2 {
            return None;
        }
        candidate.label = spellings.to_most_frequent_label();
        candidate.apply_mentions(documents);
        (candidate.documents.len() >= 2).then_some(candidate)
    };
    entries.into_par_iter().filter_map(finish_candidate).collect()
}

impl Candidate<'_> {
    /// Moves the sufficiently strong `mentions` into `documents`.
    fn apply_mentions(&mut self, documents: &[Document]) {
        let mut mentions = std::mem::take(&mut self.mentions);
        let heading = headings::find_heading(&self.label.text, self.label.language);
        let min_weight = get_min_mention_weight(&self.label, heading);
        mentions.retain(|&(_, weight)| weight >= min_weight);
        if let Some(heading) = heading {
            // A heading applies only to documents in its field: "Nature" does not match "the nature of
            // truth".
            let get_field_weight =
                |document: u32| compute_field_vector(&documents[document as usize])[heading.field_index];
            self.documents.retain(|&(document, _)| get_field_weight(document) >= MIN_FIELD_WEIGHT / 2.0);
            mentions.retain(|&(document, _)| get_field_weight(document) >= MIN_FIELD_WEIGHT);
            self.mention_count = 0;
            // If much of the library is in that field, only the strongest mentions are kept.
            select_top_k(
                &mut mentions,
                (documents.len() / 12).max(SMALL_LIBRARY_SIZE).saturating_sub(self.keyphrase_count),
            );
        }
        self.documents
            .extend(mentions.into_iter().map(|(document, weight)| (document, MAX_MENTION_STRENGTH * weight)));
        self.documents.sort_unstable_by_key(|&(document, _)| document);
    }
}

/// Returns the minimum term weight at which a mention of `label` counts. `heading` is the one it names.
pub(super) fn get_min_mention_weight(label: &Label, heading: Option<&Heading>) -> f32 {
    match (label.stems.len(), heading) {
        (0 | 1, None) => MIN_WORD_MENTION_WEIGHT,
        (0 | 1, Some(_)) => MIN_HEADING_MENTION_WEIGHT,
        (_, None) => MIN_BIGRAM_MENTION_WEIGHT,
        (_, Some(_)) => 0.0,
    }
}

/// Returns the sorted keys that are frequent enough to be candidates. It counts hashes rather than strings,
/// because most of the millions of phrases in a large library occur once.
fn find_frequent_keys<'a>(documents: &'a [Document], acronyms: &Acronyms<'a>) -> Vec<&'a str> {
    let min_count = if documents.len() <= MEDIUM_LIBRARY_SIZE {
        1
    } else {
        2 + documents.len() / DOCUMENTS_PER_REQUIRED_OCCURRENCE
    };
    let iter_keys = || {
        documents
            .iter()
            .flat_map(|document| document.phrases.iter())
            .map(|phrase| acronyms.resolve_key(&phrase))
    };
    let mut terms: Vec<_> = iter_keys().map(hash_term).collect();
    terms.par_sort_unstable();
    let recurring = terms.chunk_by(TermHash::eq).filter(|run| run.len() >= min_count);
    let mut unresolved_terms: FxHashSet<_> = recurring.map(|run| run[0]).collect();
    let mut keys: Vec<_> = iter_keys().filter(|key| unresolved_terms.remove(&hash_term(key))).collect();
    keys.par_sort_unstable();
    keys
}
