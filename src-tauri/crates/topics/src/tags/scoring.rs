//! Scores candidate tags by label quality, centrality to their documents, and coherence of those documents.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::candidates::{Candidate, MIN_LEADING_STRENGTH, SMALL_LIBRARY_SIZE};
use crate::document::Document;
use crate::feature_space::{FeatureSpace, SKETCH_DIMENSIONS};
use crate::headings;
use crate::label::compute_specificity;
use crate::selection::{list_indices, select_top_k, take_prefix};
use crate::vector_math::{add_vector, dot};

const BACKGROUND_SAMPLE_SIZE: usize = 4_000;
/// The minimum mean cosine of a document's sketch with those of the candidate's other documents.
const MIN_MEAN_COSINE: f32 = 0.08;
/// The mean cosine at which coherence saturates.
const SATURATION_COSINE: f32 = 0.3;
/// Divided by a candidate's document count, this is added to its minimum mean cosine.
const SMALL_SAMPLE_PENALTY: f32 = 0.15;
/// A candidate on a larger fraction of the library is unselective, and needs a higher mean cosine.
const BROAD_TAG_FRACTION: f32 = 0.12;
/// Centrality uses the mean strength of this many of a candidate's strongest documents.
const TOP_DOCUMENT_COUNT: usize = 3;
/// Centrality is reduced below the first document count, and increased above the second count of documents in
/// which the phrase is leading.
const SATURATION_DOCUMENT_COUNT: f32 = 10.0;
const BOOST_LEADING_COUNT: f32 = 4.0;

/// The number of candidates that are embedded, and the mean cosine with their documents that avoids a
/// penalty.
const MAX_EMBEDDED_CANDIDATES: usize = 800;
const RELEVANT_COSINE: f32 = 0.38;
/// The mean strength that avoids a penalty for a candidate in an unsupported language.
const RELEVANT_STRENGTH: f32 = 0.8;

/// Quantized to one byte per dimension, to save memory.
type Sketch = [i8; SKETCH_DIMENSIONS];

/// Sets each candidate's `score`, and removes its outlier documents.
pub(super) fn score_candidates(candidates: &mut [Candidate], documents: &[Document]) {
    let space = FeatureSpace::new(documents, &list_indices(take_prefix(documents, BACKGROUND_SAMPLE_SIZE)));
    let get_sketch = |document| space.compute_sketch(document).map(|x| (x * 127.0).round() as i8);
    let sketches: Vec<Sketch> = documents.par_iter().map(get_sketch).collect();
    candidates.par_iter_mut().for_each(|candidate| {
        let quality = candidate.label.compute_quality();
        if quality > 0.0 {
            let coherence = compute_coherence(candidate, &sketches);
            candidate.score = quality * coherence * compute_centrality(candidate);
        }
    });
}

/// Removes the outlier documents of `candidate`, and returns its coherence, from 0 to 1.
fn compute_coherence(candidate: &mut Candidate, sketches: &[Sketch]) -> f32 {
    let document_count = candidate.documents.len();
    let get_sketch = |document: u32| sketches[document as usize].map(|x| f32::from(x) / 127.0);
    let mut sum = [0.0; SKETCH_DIMENSIONS];
    for &(document, _) in &candidate.documents {
        add_vector(&mut sum, &get_sketch(document));
    }
    let is_small = sketches.len() <= SMALL_LIBRARY_SIZE;
    let mut total = 0.0;
    candidate.documents.retain(|&(document, _)| {
        let sketch = get_sketch(document);
        let mean_cosine = (dot(&sketch, &sum) - dot(&sketch, &sketch)) / (document_count - 1) as f32;
        total += mean_cosine;
        is_small || mean_cosine >= MIN_MEAN_COSINE
    });
    let mean = total / document_count as f32;
    if is_small {
        return (mean / SATURATION_COSINE).clamp(0.5, 1.0);
    }
    let library_fraction = candidate.documents.len() as f32 / sketches.len() as f32;
    // The mean of a small sample is more likely to be high by chance.
    let min_cosine = if library_fraction > BROAD_TAG_FRACTION {
        MIN_MEAN_COSINE + library_fraction
    } else {
        MIN_MEAN_COSINE + SMALL_SAMPLE_PENALTY / document_count as f32
    };
    if mean < min_cosine { 0.0 } else { (mean / SATURATION_COSINE).min(1.0) }
}

/// High for a phrase that is a leading keyphrase of several documents and is rarely only mentioned.
fn compute_centrality(candidate: &Candidate) -> f32 {
    let mut top_documents = candidate.documents.clone();
    select_top_k(&mut top_documents, TOP_DOCUMENT_COUNT);
    let strength = compute_mean_strength(&top_documents);
    let keyphrase_fraction =
        candidate.keyphrase_count as f32 / (candidate.keyphrase_count + candidate.mention_count) as f32;
    let frequency_factor = (candidate.documents.len() as f32 / SATURATION_DOCUMENT_COUNT).min(1.0);
    let leading_count =
        candidate.documents.iter().filter(|&&(_, strength)| strength >= MIN_LEADING_STRENGTH).count();
    let leading_boost = (leading_count as f32 / BOOST_LEADING_COUNT).max(1.0);
    strength.powf(0.7) * keyphrase_fraction.powf(0.1) * frequency_factor.powf(0.4) * leading_boost.sqrt()
}

/// Penalizes frequent candidates whose embedding is dissimilar to their documents, such as "Company" in
/// contracts. In an unsupported language, it penalizes candidates with a low mean strength instead.
pub(super) fn penalize_irrelevant<E>(
    candidates: &mut [Candidate],
    documents: &[Document],
    embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>,
) -> Result<(), E> {
    candidates.sort_by_key(|candidate| Reverse(candidate.documents.len()));
    let list_supported_documents = |candidate: &Candidate| {
        let candidate_documents =
            candidate.documents.iter().map(|&(document, _)| &documents[document as usize]);
        candidate_documents.filter(|document| document.is_language_supported).collect::<Vec<_>>()
    };
    let non_headings = candidates.iter_mut().filter(|candidate| {
        headings::find_heading(&candidate.label.text, candidate.label.language).is_none()
    });
    let (mut supported, unsupported): (Vec<_>, Vec<_>) = non_headings
        .partition(|candidate| 2 * list_supported_documents(candidate).len() >= candidate.documents.len());
    for candidate in unsupported {
        candidate.score *= (compute_mean_strength(&candidate.documents) / RELEVANT_STRENGTH).min(1.0).powi(2);
    }
    supported.truncate(MAX_EMBEDDED_CANDIDATES);
    if supported.is_empty() {
        return Ok(());
    }
    let vectors = embed(&supported.iter().map(|candidate| &*candidate.label.text).collect::<Vec<_>>())?;
    for (candidate, vector) in supported.into_iter().zip(vectors) {
        let candidate_documents = list_supported_documents(candidate);
        let similarity =
            candidate_documents.iter().map(|document| dot(&vector, &document.vector)).sum::<f32>()
                / candidate_documents.len() as f32;
        // Embeddings of rare words are the least reliable, so their penalty is the smallest.
        let min_factor =
            0.3 + 0.5 * compute_specificity(&candidate.label.text, candidate.label.language, 0.0).powi(4);
        candidate.score *= (similarity / RELEVANT_COSINE).clamp(min_factor, 1.0).powi(2);
    }
    Ok(())
}

fn compute_mean_strength(documents: &[(u32, f32)]) -> f32 {
    documents.iter().map(|&(_, strength)| strength).sum::<f32>() / documents.len().max(1) as f32
}
