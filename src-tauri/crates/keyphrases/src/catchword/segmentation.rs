//! Topic segmentation: finds where a document changes topic, as a collection or a batch of scans does.
//!
//! The ranker favours early phrases, so each segment is ranked as a separate document.

use super::vocabulary::Vocabulary;
use crate::document::Document;

/// Shorter segments share few words even if their topic is the same.
const MIN_SEGMENT_WORDS: usize = 1_500;
/// The minimum fraction of the document's words in a segment.
const MIN_SEGMENT_FRACTION: f64 = 0.3;
/// Two segments have different topics if the cosine of their weighted term counts is below this value.
const MAX_BOUNDARY_COSINE: f64 = 0.17;

/// Returns the index of the first sentence of the second segment, or `None` if there is one topic.
pub(super) fn find_topic_boundary(document: &Document, vocabulary: &Vocabulary) -> Option<usize> {
    let word_count = document.words.len();
    let min_words = MIN_SEGMENT_WORDS.max((word_count as f64 * MIN_SEGMENT_FRACTION) as usize);
    let mut left_counts = vec![0.0; vocabulary.stems.len()];
    let weights: Vec<_> = vocabulary.stems.iter().map(|stem| f64::from(stem.rarity).powi(2)).collect();
    let total_counts: Vec<_> = vocabulary.stems.iter().map(|stem| f64::from(stem.count)).collect();
    // Moving one word from the right segment to the left updates the cosine in constant time.
    let (mut dot_product, mut left_squared_norm) = (0.0, 0.0);
    let mut right_squared_norm: f64 =
        total_counts.iter().zip(&weights).map(|(count, weight)| weight * count * count).sum();
    let cosines = document.sentences.iter().enumerate().filter_map(|(index, sentence)| {
        let is_valid_boundary =
            sentence.words.start >= min_words && word_count - sentence.words.start >= min_words;
        let cosine = dot_product / f64::sqrt(left_squared_norm * right_squared_norm);
        for stem in vocabulary.iter_terms(&sentence.words).map(|term| term.stem as usize) {
            let right_count = total_counts[stem] - left_counts[stem];
            dot_product += weights[stem] * (right_count - left_counts[stem] - 1.0);
            left_squared_norm += weights[stem] * (2.0 * left_counts[stem] + 1.0);
            right_squared_norm -= weights[stem] * (2.0 * right_count - 1.0);
            left_counts[stem] += 1.0;
        }
        (is_valid_boundary && cosine < MAX_BOUNDARY_COSINE).then_some((index, cosine))
    });
    cosines.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
