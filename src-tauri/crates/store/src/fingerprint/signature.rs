//! Recognises an edited text by the smallest hashes of its word pairs (a bottom-k MinHash).
//!
//! Libraries and exports store signatures, so the algorithm must never change.

use serde::{Deserialize, Serialize};

const SIGNATURE_SIZE: usize = 128;

/// Sorted hashes, without duplicates.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MinHashSignature(pub Vec<u32>);

/// The fractions of word pairs that two texts share.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Similarity {
    /// Of the pairs in either text.
    pub jaccard: f32,
    /// Of the pairs in the shorter text.
    pub containment: f32,
}

impl Similarity {
    pub fn is_at_least(self, threshold: Self) -> bool {
        self.jaccard >= threshold.jaccard && self.containment >= threshold.containment
    }
}

/// FNV-1a, ignoring ASCII case.
pub fn hash_word(word: &str) -> u64 {
    word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
    })
}

/// The multiplication mixes both values into the high bits.
pub fn hash_pair(first: u64, second: u64) -> u32 {
    ((first.rotate_left(29) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl MinHashSignature {
    pub fn from_text(text: &str) -> Self {
        // Without short words, unrelated texts share almost no pairs.
        let words = text.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| word.len() > 3 || word.contains(|c: char| c.is_ascii_digit()));
        let mut previous = 0;
        let hash_with_previous = |word: &str| {
            let hash = hash_word(word);
            hash_pair(std::mem::replace(&mut previous, hash), hash)
        };
        let mut hashes: Vec<u32> = words.map(hash_with_previous).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes.into_iter().take(SIGNATURE_SIZE).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Up to the smaller last hash of a full signature, both hold every hash of their texts.
    fn get_samples<'a>(&'a self, other: &'a Self) -> [&'a [u32]; 2] {
        let get_bound = |signature: &Self| signature.0.get(SIGNATURE_SIZE - 1).copied().unwrap_or(u32::MAX);
        let bound = get_bound(self).min(get_bound(other));
        [self, other].map(|signature| &signature.0[..signature.0.partition_point(|&hash| hash <= bound)])
    }

    /// Returns the number of pairs of the shorter text on which an estimate rests.
    pub fn get_sample_size(&self, other: &Self) -> usize {
        let [left, right] = self.get_samples(other);
        left.len().min(right.len())
    }

    pub fn estimate_similarity(&self, other: &Self) -> Similarity {
        let [left, right] = self.get_samples(other);
        let shared_count = left.iter().filter(|hash| right.binary_search(hash).is_ok()).count();
        let divide_by = |count: usize| shared_count as f32 / count.max(1) as f32;
        Similarity {
            jaccard: divide_by(left.len() + right.len() - shared_count),
            containment: divide_by(left.len().min(right.len())),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn compare(left: Range<u32>, right: Range<u32>) -> Similarity {
        let [left, right] = [left, right].map(|numbers| {
            MinHashSignature::from_text(&numbers.map(|number| format!("word{number} ")).collect::<String>())
        });
        left.estimate_similarity(&right)
    }

    #[test]
    fn similarity_is_estimated_for_texts_of_any_length() {
        for length in [20, 400, 40_000] {
            let similarity = compare(0..length, length / 2..length * 3 / 2);
            assert!((similarity.containment - 0.5).abs() < 0.15, "{length}: {similarity:?}");
            assert!((similarity.jaccard - 0.33).abs() < 0.15, "{length}: {similarity:?}");
            assert_eq!(compare(0..length, 0..length * 5).containment, 1.0);
            assert_eq!(compare(0..length, length..length * 2).containment, 0.0);
        }
    }
}
