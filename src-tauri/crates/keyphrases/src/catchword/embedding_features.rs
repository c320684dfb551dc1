//! Candidate features that are computed from the token embeddings of the excerpt.
//!
//! Each statistic is standardized over the excerpt's tokens, so one ranker works with every model.

use std::ops::Range;

use embedder::{TokenVectors, similarity};

use super::excerpt::Excerpt;

const FEATURE_COUNT: usize = 17;
/// The approximate length of a title.
const LEAD_TOKENS: usize = 20;

#[derive(Clone, Default)]
pub(super) struct EmbeddingFeatures {
    pub features: [f32; FEATURE_COUNT],
    /// The normalized sum of the phrase's token embeddings, minus the document's embedding.
    pub vector: Vec<f32>,
}

/// Returns the features of each shortlist entry. They are all zero if the model does not support the
/// language. For a phrase that is not in `excerpt`, only the first feature is set.
pub(super) fn compute_features(
    excerpt: &Excerpt,
    tokens: &TokenVectors,
    is_language_supported: bool,
) -> Vec<EmbeddingFeatures> {
    if !is_language_supported || tokens.ranges.is_empty() {
        return vec![EmbeddingFeatures::default(); excerpt.occurrences.len()];
    }
    let statistics = TokenStatistics::new(tokens);
    let compute_for_phrase = |occurrences: &Vec<Range<usize>>| {
        let spans = occurrences.iter().filter(|bytes| bytes.end <= tokens.end_offset()).map(|bytes| {
            let first = tokens.ranges.partition_point(|token| token.end <= bytes.start);
            first..tokens.ranges.partition_point(|token| token.start < bytes.end)
        });
        let spans: Vec<_> = spans.filter(|span| !span.is_empty()).collect();
        let mut features = [0.0; FEATURE_COUNT];
        features[0] = 1.0;
        if spans.is_empty() {
            return EmbeddingFeatures { features, vector: Vec::new() };
        }
        for span in &spans {
            for (mean, value) in features[4..].iter_mut().zip(statistics.summarize_span(span)) {
                *mean += value / spans.len() as f32;
            }
        }
        let weight: f32 = spans.iter().flat_map(|span| &statistics.relevance_fractions[span.clone()]).sum();
        let is_listed = occurrences[0].start >= excerpt.prose_end;
        features[1..4].copy_from_slice(&[1.0, is_listed.into(), (100.0 * weight).max(0.0).ln_1p()]);
        let embedding = normalize(sum_tokens(tokens, spans.into_iter().flatten()));
        EmbeddingFeatures {
            features,
            vector: embedding
                .iter()
                .zip(&tokens.pooled)
                .map(|(phrase_value, document_value)| phrase_value - document_value)
                .collect(),
        }
    };
    excerpt.occurrences.iter().map(compute_for_phrase).collect()
}

/// Each field has one value per token.
struct TokenStatistics {
    /// The dot product with the sum of all token embeddings.
    relevance: Vec<f32>,
    /// The same dot product, as a fraction of its total over all tokens.
    relevance_fractions: Vec<f32>,
    /// The dot product with the sum of the first `LEAD_TOKENS` embeddings.
    lead_similarity: Vec<f32>,
    /// The L2 norm, which is small for function words.
    norms: Vec<f32>,
    /// The cosine similarity to the previous token, which is high within a multi-word term.
    previous_similarity: Vec<f32>,
}

impl TokenStatistics {
    fn new(tokens: &TokenVectors) -> Self {
        let token_count = tokens.ranges.len();
        let map_tokens = |compute: &dyn Fn(usize) -> f32| Vec::from_fn(token_count, compute);
        let project_on_prefix = |prefix_length: usize| {
            let sum = sum_tokens(tokens, 0..prefix_length.min(token_count));
            map_tokens(&|index| similarity(tokens.get_token(index), &sum))
        };
        let relevance = project_on_prefix(token_count);
        let total = relevance.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let norms = map_tokens(&|index| similarity(tokens.get_token(index), tokens.get_token(index)).sqrt());
        let cosine = |a: usize, b: usize| {
            similarity(tokens.get_token(a), tokens.get_token(b))
                / (norms[a] * norms[b]).max(f32::MIN_POSITIVE)
        };
        Self {
            relevance_fractions: map_tokens(&|index| relevance[index] / total),
            lead_similarity: standardize(project_on_prefix(LEAD_TOKENS)),
            previous_similarity: standardize(map_tokens(&|index| {
                cosine(index, (index + token_count - 1) % token_count)
            })),
            relevance: standardize(relevance),
            norms: standardize(norms),
        }
    }

    fn summarize_span(&self, span: &Range<usize>) -> [f32; FEATURE_COUNT - 4] {
        let span_mean = |values: &[f32]| values[span.clone()].iter().sum::<f32>() / span.len() as f32;
        let get_min = |values: &[f32]| values.iter().copied().reduce(f32::min).unwrap_or(0.0);
        let get_or_zero = |values: &[f32], index: usize| values.get(index).copied().unwrap_or(0.0);
        let relevance = &self.relevance[span.clone()];
        [
            (span.len() as f32).ln(),
            span_mean(&self.relevance),
            get_min(relevance),
            relevance.iter().copied().fold(f32::MIN, f32::max),
            relevance[0],
            get_or_zero(&self.relevance, span.start.wrapping_sub(1)),
            get_or_zero(&self.relevance, span.end),
            span_mean(&self.lead_similarity),
            span_mean(&self.norms),
            get_min(&self.norms[span.clone()]),
            get_min(&self.previous_similarity[span.start + 1..span.end]),
            self.previous_similarity[span.start],
            get_or_zero(&self.previous_similarity, span.end),
        ]
    }
}

fn sum_tokens(tokens: &TokenVectors, indices: impl Iterator<Item = usize>) -> Vec<f32> {
    let mut sum = vec![0.0; tokens.get_token(0).len()];
    for index in indices {
        for (sum, value) in sum.iter_mut().zip(tokens.get_token(index)) {
            *sum += value;
        }
    }
    sum
}

fn standardize(mut values: Vec<f32>) -> Vec<f32> {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    for value in &mut values {
        *value -= mean;
    }
    let scale = (values.len() as f32).sqrt();
    normalize(values).into_iter().map(|value| value * scale).collect()
}

pub(super) fn normalize(mut vector: Vec<f32>) -> Vec<f32> {
    let norm = similarity(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    for value in &mut vector {
        *value /= norm;
    }
    vector
}
