//! Assigns tags greedily, best first, subject to a limit per document.
//!
//! Each tag is assigned to all its documents at once. If each document chose independently, one could take
//! "quantum" and another "quantum computer", and they would share no tag.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::acronyms::Acronyms;
use super::candidates::{Candidate, MIN_LEADING_STRENGTH, SMALL_LIBRARY_SIZE};
use crate::document::{Document, Phrase};
use crate::feature_space::compute_sparseness;
use crate::label::Label;
use crate::selection::select_top_k;

const MIN_TAGS_PER_DOCUMENT: usize = 3;
/// Low-scoring tags are assigned only to documents with fewer tags than this.
pub(super) const FALLBACK_TAG_LIMIT: usize = MIN_TAGS_PER_DOCUMENT + 1;
pub(super) const MAX_TAGS_PER_DOCUMENT: usize = 8;
/// Score thresholds: for the full per-document limit, for a proportionally lower limit, and for two tiers of
/// fallback tags.
const EXCELLENT_SCORE: f32 = 0.6;
const GOOD_SCORE: f32 = 0.35;
const FAIR_SCORE: f32 = 0.2;
const MIN_SCORE: f32 = 0.02;
const SMALL_LIBRARY_SCORE_INCREASE: f32 = 0.1;
/// The maximum number of a document's tags that share a stem.
const MAX_TAGS_PER_STEM: usize = 2;
/// The number of single-document tags per shared tag in a small library. A large library has them only for
/// documents that would otherwise have no tag.
const SINGLETON_RATIO: f32 = 0.25;
/// A document's own tags are selected from this many of its top keyphrases.
const OWN_KEYPHRASE_COUNT: usize = 8;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tag {
    /// The canonical phrase key.
    pub key: String,
    /// The most frequent spelling.
    pub name: String,
    /// The phrase keys of all its variants, `key` first.
    pub variants: Vec<String>,
    /// Document indices in ascending order, each with the tag's weight in that document, from 0 to 1.
    pub documents: Vec<(u32, f32)>,
}

pub(super) struct TagAssigner<'a> {
    /// In descending order of score.
    candidates: Vec<Candidate<'a>>,
    /// The current assignment, indexed both ways. A tag is an index into `candidates`.
    documents_by_tag: Vec<Vec<(u32, f32)>>,
    tags_by_document: Vec<Vec<u32>>,
}

impl<'a> TagAssigner<'a> {
    pub fn new(candidates: Vec<Candidate<'a>>, document_count: usize) -> Self {
        Self {
            documents_by_tag: vec![Vec::new(); candidates.len()],
            tags_by_document: vec![Vec::new(); document_count],
            candidates,
        }
    }

    pub fn assign_shared_tags(&mut self) {
        // 2 in a library of hundreds, 3 in thousands and 7 in 100,000.
        let min_document_count =
            ((self.tags_by_document.len() as f32).powf(0.22) / 1.7).round().max(2.0) as usize;
        let count_with_min_score =
            |min_score: f32| self.candidates.partition_point(|candidate| candidate.score >= min_score);
        // In a small library, a document's own keyphrase is preferred to a low-scoring shared tag.
        let small_library_factor = (SMALL_LIBRARY_SIZE as f32 / self.tags_by_document.len() as f32).min(1.0);
        let [good_count, fair_count, usable_count] =
            [GOOD_SCORE, FAIR_SCORE, MIN_SCORE + small_library_factor * SMALL_LIBRARY_SCORE_INCREASE]
                .map(count_with_min_score);
        for min_strength in [MIN_LEADING_STRENGTH, 0.0] {
            for tag in 0..good_count {
                // The per-document limit is proportional to the tag's score.
                let relative_score = (self.candidates[tag].score / EXCELLENT_SCORE).min(1.0);
                let tag_limit = (relative_score * MAX_TAGS_PER_DOCUMENT as f32) as usize;
                self.try_assign_tag(tag, min_strength, tag_limit, min_document_count..=usize::MAX);
            }
        }
        // Fallback tags go only to documents with few tags, strongest first.
        for tag in 0..fair_count {
            self.try_assign_tag(tag, MIN_LEADING_STRENGTH, FALLBACK_TAG_LIMIT, 2..=usize::MAX);
        }
        for tag in 0..usable_count {
            self.try_assign_tag(tag, 0.0, FALLBACK_TAG_LIMIT, 2..=min_document_count);
        }
    }

    /// Assigns `tag` to its documents that have `min_strength` and fewer than `tag_limit` tags, strongest
    /// first, keeping its document count within `count_range`.
    fn try_assign_tag(
        &mut self,
        tag: usize,
        min_strength: f32,
        tag_limit: usize,
        count_range: RangeInclusive<usize>,
    ) {
        let Candidate { documents, label, .. } = &self.candidates[tag];
        let is_eligible = |&&(document, strength): &&(u32, f32)| {
            let tags = &self.tags_by_document[document as usize];
            strength >= min_strength
                && tags.len() < tag_limit
                && !tags.contains(&(tag as u32))
                && is_within_stem_limit(label, self.iter_labels(document))
        };
        let mut eligible_documents: Vec<_> = documents.iter().filter(is_eligible).copied().collect();
        select_top_k(
            &mut eligible_documents,
            count_range.end().saturating_sub(self.documents_by_tag[tag].len()),
        );
        if self.documents_by_tag[tag].is_empty()
            && (eligible_documents.len() < *count_range.start() || !self.resolve_redundancy(tag))
        {
            return;
        }
        for (document, strength) in eligible_documents {
            self.add_assignment(tag, document, strength);
        }
    }

    /// Resolves redundancy between `tag` and assigned tags with nested words on mostly the same documents,
    /// such as "availability" and "high availability". Returns whether `tag` may be assigned.
    ///
    /// It replaces those tags if it reaches [`FAIR_SCORE`] and is clearly broader. Tags with very different
    /// document counts, such as "license" and "MIT license", are not redundant.
    fn resolve_redundancy(&mut self, tag: usize) -> bool {
        let candidate = &self.candidates[tag];
        let mut overlap = FxHashMap::<u32, usize>::default();
        for &other in
            candidate.documents.iter().flat_map(|&(document, _)| &self.tags_by_document[document as usize])
        {
            *overlap.entry(other).or_default() += 1;
        }
        let document_count = candidate.documents.len();
        overlap.retain(|&other, &mut overlap| {
            let other = &self.candidates[other as usize];
            2 * overlap > document_count.max(other.documents.len())
                && other.label.is_nested_with(&candidate.label)
        });
        let is_broader = |(&other, &overlap): (&u32, &usize)| {
            document_count > self.candidates[other as usize].documents.len()
                && 4 * overlap < 3 * document_count
        };
        let is_accepted =
            overlap.is_empty() || candidate.score >= FAIR_SCORE && overlap.iter().all(is_broader);
        if !is_accepted {
            return false;
        }
        for redundant_tag in overlap.into_keys() {
            for (document, _) in std::mem::take(&mut self.documents_by_tag[redundant_tag as usize]) {
                self.tags_by_document[document as usize].retain(|&other| other != redundant_tag);
            }
        }
        true
    }

    /// Assigns their own best keyphrases to the documents with the fewest tags.
    pub fn assign_own_keyphrases(&mut self, documents: &'a [Document], acronyms: &Acronyms<'a>) {
        let keys = self
            .candidates
            .iter()
            .enumerate()
            .flat_map(|(tag, candidate)| candidate.keys.iter().map(move |&key| (key, tag)));
        let mut tag_by_key: FxHashMap<&str, usize> = keys.collect();
        let is_unshared: Vec<_> = self.documents_by_tag.iter().map(Vec::is_empty).collect();
        let shared_tag_count = is_unshared.iter().filter(|&&is_unshared| !is_unshared).count();
        // Covers every document of a small library, and decreases with the library size.
        let small_library_limit = MIN_TAGS_PER_DOCUMENT * SMALL_LIBRARY_SIZE.pow(2) / documents.len().max(1);
        let proportional_limit =
            (compute_sparseness(documents) * SINGLETON_RATIO * shared_tag_count as f32) as usize;
        let max_singleton_count = small_library_limit.max(proportional_limit).max(MAX_TAGS_PER_DOCUMENT);
        let mut singleton_count = 0;
        for tag_count in 0..MIN_TAGS_PER_DOCUMENT {
            for (document_index, document) in (0..).zip(documents) {
                if self.tags_by_document[document_index as usize].len() != tag_count {
                    continue;
                }
                // A shared tag has already been considered for this document, and was rejected.
                let is_available = |key: &str| match tag_by_key
                    .get(key)
                    .filter(|&&tag| !self.documents_by_tag[tag].is_empty())
                {
                    _ if tag_count == 0 => true,
                    Some(&tag) => {
                        is_unshared.get(tag).is_none_or(|&is_unshared| is_unshared)
                            && !self.tags_by_document[document_index as usize].contains(&(tag as u32))
                    }
                    None => singleton_count < max_singleton_count,
                };
                let is_redundant = |label: &Label| {
                    self.iter_labels(document_index).any(|other| other.shares_stem_with(label))
                };
                let Some((phrase, label, strength)) = select_own_keyphrase(
                    document,
                    |phrase| is_available(acronyms.resolve_key(phrase)),
                    is_redundant,
                ) else {
                    continue;
                };
                let key = acronyms.resolve_key(&phrase);
                let tag = *tag_by_key.entry(key).or_insert_with(|| {
                    self.candidates.push(Candidate { keys: vec![key], label, ..Candidate::default() });
                    self.documents_by_tag.push(Vec::new());
                    self.candidates.len() - 1
                });
                self.add_assignment(tag, document_index, strength);
                match self.documents_by_tag[tag].len() {
                    1 => singleton_count += 1,
                    2 => singleton_count = singleton_count.saturating_sub(1),
                    _ => {}
                }
            }
        }
    }

    fn iter_labels(&self, document: u32) -> impl Iterator<Item = &Label> {
        self.tags_by_document[document as usize].iter().map(|&tag| &self.candidates[tag as usize].label)
    }

    fn add_assignment(&mut self, tag: usize, document: u32, strength: f32) {
        self.documents_by_tag[tag].push((document, strength));
        self.tags_by_document[document as usize].push(tag as u32);
    }

    pub fn into_tags(self) -> Vec<Tag> {
        let assigned_tags = self
            .candidates
            .into_iter()
            .zip(self.documents_by_tag)
            .filter(|(_, documents)| !documents.is_empty());
        let build_tag = |(Candidate { keys, label, .. }, mut documents): (Candidate, Vec<(u32, f32)>)| {
            documents.sort_unstable_by_key(|&(document, _)| document);
            let variants = keys.iter().map(|&key| key.to_owned()).collect();
            Tag { key: keys[0].to_owned(), name: label.text, variants, documents }
        };
        assigned_tags.map(build_tag).collect()
    }
}

/// Whether `label` can be added to a document's `assigned` labels within [`MAX_TAGS_PER_STEM`].
pub(super) fn is_within_stem_limit<'a>(label: &Label, assigned: impl Iterator<Item = &'a Label>) -> bool {
    assigned.filter(|other| other.shares_stem_with(label)).count() < MAX_TAGS_PER_STEM
}

/// Returns the best available, non-redundant keyphrase of `document`, with its label and strength.
pub(super) fn select_own_keyphrase<'a>(
    document: &'a Document,
    is_available: impl Fn(&Phrase<&'a str>) -> bool,
    is_redundant: impl Fn(&Label) -> bool,
) -> Option<(Phrase<&'a str>, Label, f32)> {
    let mut choices: Vec<_> = document
        .phrases
        .iter_with_strength()
        .take(OWN_KEYPHRASE_COUNT)
        .filter(|(phrase, _)| is_available(phrase))
        .map(|(phrase, strength)| (phrase, Label::new(phrase.text, document.language), strength))
        .filter(|(_, label, _)| !is_redundant(label))
        .collect();
    let mut scores: Vec<_> = choices
        .iter()
        .map(|(_, label, strength)| label.compute_quality().min(1.0) * strength)
        .enumerate()
        .filter(|&(_, score)| score > 0.0)
        .collect();
    select_top_k(&mut scores, 1);
    Some(choices.swap_remove(scores.first()?.0))
}
