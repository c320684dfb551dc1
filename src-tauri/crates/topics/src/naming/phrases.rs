//! Selects keyphrases that are frequent within a topic, rare outside it, and together cover its documents.

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::label::{Label, SpellingCounts};
use crate::selection::select_top_k;
use crate::term_hash::{TermHash, hash_term};
use crate::vector_math::{add_vector, dot};

/// The number of phrases that are scored, and the number of those that are embedded.
const SCORED_PHRASE_COUNT: usize = 120;
const SHORTLIST_SIZE: usize = 10;
const MAX_NAME_LENGTH: usize = 36;
/// A further phrase needs this fraction of the first phrase's score.
const MIN_RELATIVE_SCORE: f32 = 0.35;
/// The penalty factor for a phrase's frequency outside the topic.
const BACKGROUND_PENALTY: f32 = 3.0;
/// The maximum fraction by which a selected phrase reduces the weight of a document that it covers.
const COVERAGE_DISCOUNT: f32 = 0.6;
/// Score factors, relative to 1 for a single common noun.
const PROPER_NAME_FACTOR: f32 = 0.7;
const MULTIWORD_FACTOR: f32 = 1.2;
/// The fraction of a large sub-topic that its phrases must cover.
const MIN_COVERAGE: f32 = 0.25;

pub(super) struct Candidate {
    pub term: TermHash,
    pub label: Label,
    /// The phrase's strength in each of the topic's documents.
    strengths: Vec<f32>,
    pub mean_strength: f32,
    /// The number of those documents that contain it.
    pub document_frequency: usize,
    /// The product of its distinctiveness and its label quality.
    quality: f32,
    /// The cosine of its embedding with the topic's centroid, or 1 if it has not been embedded.
    pub similarity: f32,
}

/// Greedy coverage: selects the best phrase, down-weights the documents that it covers, and repeats.
pub(super) fn select_phrases<'a>(
    candidates: impl IntoIterator<Item = &'a Candidate>,
    max_count: usize,
) -> Vec<&'a Candidate> {
    let (mut candidates, mut selected): (Vec<_>, Vec<_>) = (candidates.into_iter().collect(), Vec::new());
    let mut document_weights = vec![1.0; candidates.first().map_or(0, |candidate| candidate.strengths.len())];
    let (mut min_score, mut remaining_length) = (0.0, MAX_NAME_LENGTH);
    while selected.len() < max_count {
        let compute_score = |candidate: &&Candidate| {
            candidate.quality * candidate.similarity.powi(2) * dot(&candidate.strengths, &document_weights)
        };
        let mut scores: Vec<_> = candidates.iter().map(compute_score).enumerate().collect();
        select_top_k(&mut scores, 1);
        let Some(&(best, score)) = scores.first().filter(|&&(_, score)| score >= min_score) else { break };
        let best = candidates.remove(best);
        min_score = f32::max(min_score, MIN_RELATIVE_SCORE * score);
        remaining_length = remaining_length.saturating_sub(best.label.text.chars().count() + 2);
        for (weight, strength) in document_weights.iter_mut().zip(&best.strengths) {
            *weight *= 1.0 - COVERAGE_DISCOUNT * strength.sqrt();
        }
        candidates.retain(|other| {
            other.label.text.chars().count() <= remaining_length && !other.label.shares_stem_with(&best.label)
        });
        selected.push(best);
    }
    selected
}

/// Whether enough documents contain one of `phrases`: nearly all of a small topic, about a third of a large
/// one.
pub(super) fn has_sufficient_coverage(phrases: &[&Candidate]) -> bool {
    let document_count = phrases.first().map_or(1, |phrase| phrase.strengths.len());
    let covered_count = (0..document_count)
        .filter(|&index| phrases.iter().any(|phrase| phrase.strengths[index] > 0.0))
        .count();
    covered_count as f32 >= MIN_COVERAGE * document_count as f32 + (document_count as f32).sqrt()
}

pub(super) fn find_candidates(
    topic_documents: &[&Document],
    background_documents: &[&Document],
) -> Vec<Candidate> {
    let phrases = find_top_phrases(topic_documents);
    let index_by_term: FxHashMap<TermHash, usize> =
        phrases.iter().enumerate().map(|(index, &(term, _))| (term, index)).collect();
    let strength_rows: Vec<_> =
        topic_documents.iter().map(|document| compute_strengths(document, &index_by_term)).collect();
    let mut background = vec![0.0; phrases.len()];
    for document in background_documents {
        add_vector(&mut background, &compute_strengths(document, &index_by_term));
    }

    let build_candidate = |(index, (term, label)): (usize, (TermHash, Label))| {
        let strengths: Vec<_> = strength_rows.iter().map(|strengths| strengths[index]).collect();
        let rate = strengths.iter().sum::<f32>() / topic_documents.len() as f32;
        let background_rate = background[index] / background_documents.len().max(1) as f32;
        let distinctiveness = rate / (rate + BACKGROUND_PENALTY * background_rate);
        // Penalizes phrases that occur in few documents.
        let document_frequency = strengths.iter().filter(|&&strength| strength > 0.0).count();
        let frequency_factor = (1.0 - 0.8 / document_frequency as f32).max(0.1);
        let form_factor = if label.is_proper_name() { PROPER_NAME_FACTOR } else { 1.0 }
            * if label.stems.len() > 1 { MULTIWORD_FACTOR } else { 1.0 };
        // The exponent tolerates more common words in a topic name than in a tag.
        let quality = distinctiveness * frequency_factor * form_factor * label.compute_quality().powf(0.7);
        Candidate {
            term,
            label,
            strengths,
            mean_strength: rate,
            document_frequency,
            quality,
            similarity: 1.0,
        }
    };
    let mut candidates: Vec<_> = phrases
        .into_iter()
        .enumerate()
        .map(build_candidate)
        .filter(|candidate| candidate.quality > 0.0)
        .collect();
    let compute_score = |candidate: &Candidate| candidate.quality * candidate.strengths.iter().sum::<f32>();
    candidates.sort_by(|a, b| compute_score(b).total_cmp(&compute_score(a)));
    candidates.truncate(SHORTLIST_SIZE);
    candidates
}

/// Returns the phrases with the highest total strength in `documents`.
fn find_top_phrases(documents: &[&Document]) -> Vec<(TermHash, Label)> {
    let mut statistics = FxHashMap::<TermHash, (f32, SpellingCounts)>::default();
    for document in documents {
        for (phrase, strength) in document.phrases.iter_with_strength() {
            let (total, spellings) = statistics.entry(hash_term(phrase.key)).or_default();
            *total += strength;
            spellings.add(phrase.text, document.language);
        }
    }
    let mut totals: Vec<_> = statistics.iter().map(|(&term, &(total, _))| (term, total)).collect();
    select_top_k(&mut totals, SCORED_PHRASE_COUNT);
    totals.into_iter().map(|(term, _)| (term, statistics[&term].1.to_most_frequent_label())).collect()
}

/// Returns the strength of each candidate in `document`, from 0 to 1.
fn compute_strengths(document: &Document, index_by_term: &FxHashMap<TermHash, usize>) -> Vec<f32> {
    let mut strengths = vec![0.0; index_by_term.len()];
    let as_terms = document.terms.iter().map(|(term, weight)| (term, weight * weight));
    let as_phrases =
        document.phrases.iter_with_strength().map(|(phrase, strength)| (hash_term(phrase.key), strength));
    for (term, strength) in as_terms.chain(as_phrases) {
        if let Some(&index) = index_by_term.get(&term) {
            strengths[index] = f32::min(strengths[index] + strength / 2.0, 1.0);
        }
    }
    strengths
}
