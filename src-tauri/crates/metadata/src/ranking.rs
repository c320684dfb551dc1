//! Selects among scored candidates.

/// Returns the first candidate with the highest score, unless that score is below `min_score`.
pub fn select_best<T>(candidates: impl IntoIterator<Item = (f32, T)>, min_score: f32) -> Option<T> {
    let accepted = candidates.into_iter().filter(|(score, _)| *score >= min_score);
    accepted
        .reduce(|best, candidate| if candidate.0 > best.0 { candidate } else { best })
        .map(|(_, value)| value)
}

/// Sums the weights of the features that are present.
pub fn sum_weights<const N: usize>(features: [(bool, f32); N]) -> f32 {
    features.iter().filter(|(is_present, _)| *is_present).map(|(_, weight)| weight).sum()
}
