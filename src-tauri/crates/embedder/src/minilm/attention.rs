//! Self-attention, computed one head at a time so that its data stays in the CPU cache.
//!
//! Each SIMD lane holds one query, so softmax needs no horizontal sums and short texts share a register. A
//! key from another text gets a weight of exactly zero, so it does not change any sum.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::dimensions::{BLOCKS_PER_VECTOR, HEAD_SIZE, HiddenState};
use super::linear::{IntegerOutput, Linear};
use super::simd::{Block, LANES, exp2};

/// One head's slice of a hidden state, or one value for each of `HEAD_SIZE` queries.
type HeadVector = [Block; 2];

/// The scratch buffers for one attention head.
#[derive(Default)]
pub(super) struct Attention {
    /// For each token, the token range of its text.
    text_ranges: Vec<Range<usize>>,
    keys: Vec<HeadVector>,
    values: Vec<HeadVector>,
    /// For each key, its attention weight for each query.
    weights: Vec<HeadVector>,
}

impl Attention {
    pub fn start_batch(&mut self, texts: &[&[u32]]) {
        self.text_ranges.clear();
        for text in texts {
            let range = self.text_ranges.len()..self.text_ranges.len() + text.len();
            self.text_ranges.resize(range.end, range);
        }
        // The padding rows let the last iteration read a full tile of keys.
        for rows in [&mut self.keys, &mut self.values, &mut self.weights] {
            rows.resize(self.text_ranges.len() + LANES, HeadVector::default());
        }
    }

    /// Computes `context` from the queries, keys and values in `output`. `ROWS` is the tile size, chosen so
    /// that the accumulators fit in registers.
    #[inline(always)]
    pub fn compute_context<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        layer: &Linear,
        output: &IntegerOutput,
        context: &mut [HiddenState],
    ) {
        let (mut query, mut queries) = (HeadVector::default(), [HeadVector::default(); HEAD_SIZE]);
        for head in (0..BLOCKS_PER_VECTOR).step_by(2) {
            for token in 0..context.len() {
                layer.dequantize(simd, output, (token, BLOCKS_PER_VECTOR + head), &mut self.keys[token]);
                layer.dequantize(
                    simd,
                    output,
                    (token, 2 * BLOCKS_PER_VECTOR + head),
                    &mut self.values[token],
                );
            }
            for (context, start) in context.chunks_mut(HEAD_SIZE).zip((0..).step_by(HEAD_SIZE)) {
                for lane in 0..context.len() {
                    layer.dequantize(simd, output, (start + lane, head), &mut query);
                    for (index, row) in queries.iter_mut().enumerate() {
                        row[lane / LANES].0[lane % LANES] = as_floats(&query)[index];
                    }
                }
                let inverse_sums =
                    self.compute_weights::<S, ROWS>(simd, &queries, start..start + context.len());
                for (context, lane) in context.chunks_mut(ROWS).zip((0..=HEAD_SIZE - ROWS).step_by(ROWS)) {
                    let keys = self.get_key_range(start + lane..start + lane + context.len());
                    let mut sums = [[f32x16::splat(simd, 0.0); 2]; ROWS];
                    for (weights, value) in self.weights[keys.clone()].iter().zip(&self.values[keys]) {
                        let weights = &as_floats(weights)[lane..][..ROWS];
                        for row in 0..ROWS {
                            accumulate_scaled(&mut sums[row], weights[row], value);
                        }
                    }
                    for (row, [low, high]) in sums.into_iter().enumerate() {
                        if let Some(context) = context.get_mut(row) {
                            context[head].store(low * as_floats(&inverse_sums)[lane + row]);
                            context[head + 1].store(high * as_floats(&inverse_sums)[lane + row]);
                        }
                    }
                }
            }
        }
    }

    /// Returns the range of keys that any of `tokens` attends to.
    fn get_key_range(&self, tokens: Range<usize>) -> Range<usize> {
        self.text_ranges[tokens.start].start..self.text_ranges[tokens.end - 1].end
    }

    /// Stores the unnormalized softmax weights of the queries of `tokens` in `self.weights`, and returns the
    /// reciprocal of each query's sum.
    #[inline(always)]
    fn compute_weights<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        queries: &[HeadVector; HEAD_SIZE],
        tokens: Range<usize>,
    ) -> HeadVector {
        let keys = self.get_key_range(tokens.clone());
        for start in keys.clone().step_by(ROWS) {
            let rows = &self.keys[start..][..ROWS];
            let mut sums = [[f32x16::splat(simd, 0.0); 2]; ROWS];
            for (index, queries) in queries.iter().enumerate() {
                for row in 0..ROWS {
                    accumulate_scaled(&mut sums[row], as_floats(&rows[row])[index], queries);
                }
            }
            for (scores, [low, high]) in self.weights[start..][..ROWS].iter_mut().zip(sums) {
                scores[0].store(low);
                scores[1].store(high);
            }
        }

        let mut inverse_sums = HeadVector::default();
        for (half, text_ranges) in self.text_ranges[tokens].chunks(LANES).enumerate() {
            let (mut starts, mut ends) = (Block::default(), Block::default());
            for (lane, text) in text_ranges.iter().enumerate() {
                (starts.0[lane], ends.0[lane]) = (text.start as f32, text.end as f32);
            }
            let (starts, ends) = (starts.load(simd), ends.load(simd));
            let keys = text_ranges[0].start..text_ranges[text_ranges.len() - 1].end;
            let masked = f32x16::splat(simd, f32::MIN);
            let (mut max_scores, mut key) = (masked, f32x16::splat(simd, keys.start as f32));
            for row in &mut self.weights[keys.clone()] {
                let scores = (key.simd_ge(starts) & key.simd_lt(ends)).select(row[half].load(simd), masked);
                row[half].store(scores);
                (max_scores, key) = (max_scores.max(scores), key + 1.0);
            }
            let mut total = f32x16::splat(simd, 0.0);
            for row in &mut self.weights[keys] {
                let weights =
                    exp2((row[half].load(simd) - max_scores) * (LOG2_E / (HEAD_SIZE as f32).sqrt()));
                row[half].store(weights);
                total += weights;
            }
            inverse_sums[half].store(total.recip());
        }
        inverse_sums
    }
}

#[inline(always)]
fn accumulate_scaled<S: Simd>([low, high]: &mut [f32x16<S>; 2], factor: f32, vector: &HeadVector) {
    *low = vector[0].load(low.simd).mul_add(factor, *low);
    *high = vector[1].load(low.simd).mul_add(factor, *high);
}

#[inline(always)]
fn as_floats(vector: &HeadVector) -> &[f32; HEAD_SIZE] {
    bytemuck::cast_ref(vector)
}
