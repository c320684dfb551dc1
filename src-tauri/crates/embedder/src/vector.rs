//! Vector arithmetic.

/// Returns the dot product of `a` and `b`, which for unit vectors is their cosine similarity.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    // Independent accumulators let the compiler vectorize the loop.
    let ((a, a_remainder), (b, b_remainder)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_remainder.iter().zip(b_remainder).map(|(a, b)| a * b)).sum()
}
