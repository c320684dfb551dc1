//! Finds the documents most similar to one document, or to a set of examples.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::feature_space::{FeatureSpace, NOISE_FLOOR};
use crate::selection::{list_indices, select_top_k, take_prefix};
use crate::term_hash::TermHash;
use crate::vector_math::{add_vector, dot};

/// The number of leading documents from which means and IDF are estimated. A caller may pass only those,
/// followed by a shortlist of candidates, instead of a whole large library.
pub const BACKGROUND_SAMPLE_SIZE: usize = 1_000;
const MAX_EXAMPLE_COUNT: usize = 500;

/// Returns up to `limit` documents similar to those at `example_indices`, best first, with similarities of up
/// to 1. The examples are excluded.
pub fn find_related(documents: &[Document], example_indices: &[u32], limit: usize) -> Vec<(u32, f32)> {
    let examples: Vec<_> = take_prefix(example_indices, MAX_EXAMPLE_COUNT)
        .iter()
        .map(|&index| &documents[index as usize])
        .collect();
    rank_by_similarity(documents, &examples, &example_indices.iter().copied().collect(), limit)
}

/// Like [`find_related`], for a `query` document that is not in `documents`.
pub fn find_related_to(documents: &[Document], query: &Document, limit: usize) -> Vec<(u32, f32)> {
    rank_by_similarity(documents, &[query], &FxHashSet::default(), limit)
}

fn rank_by_similarity(
    documents: &[Document],
    examples: &[&Document],
    excluded: &FxHashSet<u32>,
    limit: usize,
) -> Vec<(u32, f32)> {
    let space = FeatureSpace::new(documents, &list_indices(take_prefix(documents, BACKGROUND_SAMPLE_SIZE)));
    let mut dense = vec![0.0; space.dimensions];
    let mut terms = FxHashMap::<TermHash, f32>::default();
    for features in examples.iter().map(|example| space.project_document(example)) {
        add_vector(&mut dense, &features.dense);
        for (term, weight) in features.terms {
            *terms.entry(term).or_default() += weight;
        }
    }
    let compute_similarity = |document| {
        let features = space.project_document(document);
        let term_product: f32 =
            features.terms.iter().filter_map(|(term, weight)| Some(weight * terms.get(term)?)).sum();
        (term_product + dot(&dense, &features.dense)) / examples.len().max(1) as f32
    };
    // A mean over many examples is lower and less noisy than a single similarity.
    let min_similarity = NOISE_FLOOR * (0.7 + 0.8 / (examples.len() as f32).sqrt());
    let scored = documents
        .par_iter()
        .enumerate()
        .map(|(index, document)| (index as u32, compute_similarity(document)));
    let mut matches: Vec<_> =
        scored.filter(|(index, score)| *score >= min_similarity && !excluded.contains(index)).collect();
    select_top_k(&mut matches, limit);
    matches.into_iter().map(|(index, score)| (index, score.min(1.0))).collect()
}
