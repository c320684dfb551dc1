//! SIMD arithmetic on 16 lanes of `f32`.
//!
//! Every function with a `Simd` parameter is inlined into one function, which is compiled once per
//! instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

pub(super) const LANES: usize = 16;

/// 1.5 × 2²³. Adding it to a small float leaves the nearest integer in the low mantissa bits.
pub(super) const ROUNDING_BIAS: f32 = 12_582_912.0;

/// One aligned cache line. A load that crosses a line boundary costs as much as two loads.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Block<T = f32>(pub [T; LANES]);

// SAFETY: all-zero bits are a valid `f32`.
unsafe impl bytemuck::Zeroable for Block<f32> {}
// SAFETY: every bit pattern is a valid `f32`, and 16 of them fill the 64 bytes without padding.
unsafe impl bytemuck::Pod for Block<f32> {}
// SAFETY: all-zero bits are a valid `i32`.
unsafe impl bytemuck::Zeroable for Block<i32> {}
// SAFETY: every bit pattern is a valid `i32`, and 16 of them fill the 64 bytes without padding.
unsafe impl bytemuck::Pod for Block<i32> {}

impl Block {
    pub fn from_floats(values: &[f32]) -> Vec<Self> {
        values.as_chunks().0.iter().map(|&lanes| Self(lanes)).collect()
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lanes: f32x16<S>) {
        lanes.store_array(&mut self.0);
    }
}

/// Approximates `2^exponent` for `exponent <= 60`, with a relative error of 1e-4. Returns zero below -60,
/// which avoids slow subnormals.
#[inline(always)]
pub(super) fn exp2<S: Simd>(exponent: f32x16<S>) -> f32x16<S> {
    let rounded = exponent + ROUNDING_BIAS;
    let fraction = exponent - (rounded - ROUNDING_BIAS);
    let polynomial = fraction
        .mul_add(fraction.mul_add(fraction.mul_add(0.055_171_67, 0.242_611_12), 0.693_261), 0.999_928_06);
    let bits: u32x16<S> = polynomial.to_bits() + (rounded.to_bits() << 23);
    exponent.simd_gt(-60.0).select(f32x16::from_bits(bits), f32x16::splat(exponent.simd, 0.0))
}

/// The tanh approximation of GELU (Hendrycks and Gimpel, 2016), with an absolute error of 0.0005.
#[inline(always)]
pub(super) fn gelu<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    x / (exp2((x * (x * x).mul_add(-0.102_943_24, -2.302_208_2)).min(60.0)) + 1.0)
}
