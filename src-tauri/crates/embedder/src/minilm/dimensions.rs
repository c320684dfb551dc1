//! The architecture constants of MiniLM.

use super::simd::{Block, LANES};

/// The dimension of a token's hidden state.
pub(super) const HIDDEN_SIZE: usize = 384;
/// The dimension of one attention head.
pub(super) const HEAD_SIZE: usize = 32;
/// The inner dimension of the feed-forward layer.
pub(super) const INTERMEDIATE_SIZE: usize = 4 * HIDDEN_SIZE;
pub(super) const NORM_EPSILON: f32 = 1e-12;

pub(super) const BLOCKS_PER_VECTOR: usize = HIDDEN_SIZE / LANES;
pub(super) type HiddenState = [Block; BLOCKS_PER_VECTOR];
