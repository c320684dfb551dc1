//! Linear models over hashed features (Weinberger et al., 2009), stored as one flat table.
//!
//! A feature's hash selects an offset in the table, where its row of per-class weights starts. Rows may
//! overlap: most weights are zero, so this takes far less space than aligned rows.

/// A hash of a template's number and its values.
pub type Feature = u64;

/// A table element: a signed byte in a model file, `i16` in training.
pub trait Weight: Copy {
    fn value(self) -> i16;
}

impl Weight for u8 {
    #[inline(always)]
    fn value(self) -> i16 {
        self.cast_signed().into()
    }
}

impl Weight for i16 {
    #[inline(always)]
    fn value(self) -> i16 {
        self
    }
}

/// Mixes `value` into `hash`. The trained models depend on this exact function.
#[inline(always)]
pub(super) fn mix_hash(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(27) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Maps `hash` uniformly to `0..count`.
#[inline(always)]
pub fn reduce_hash(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

/// Sums the weights of `features` for each of `N` classes.
#[inline]
pub fn compute_scores<const N: usize>(table: &[impl Weight], features: &[Feature]) -> [i16; N] {
    let mut sums = [0_i16; N];
    for &feature in features {
        let row = &table[reduce_hash(feature, table.len() - N)..][..N];
        for class in 0..N {
            sums[class] = sums[class].wrapping_add(row[class].value());
        }
    }
    sums
}

/// Returns the index of the first maximum of `scores`.
#[inline]
pub(super) fn argmax(scores: &[i16]) -> usize {
    let max_score = scores.iter().max();
    scores.iter().position(|score| Some(score) == max_score).unwrap_or(0)
}

/// Builds an array with one [`Feature`] for each bracketed template.
macro_rules! features {
    ($([$($value:expr),*]),* $(,)?) => {{
        let mut template = 0;
        [$({
            template += 1;
            let hash = $crate::english::weights::mix_hash(0, template);
            $(let hash = $crate::english::weights::mix_hash(hash, u64::from($value));)*
            hash
        }),*]
    }};
}
pub(super) use features;
