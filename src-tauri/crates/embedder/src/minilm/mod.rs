//! The network of the known models: MiniLM, a small BERT, assembled from its pinned weights.
//!
//! An exported graph spends most of its time outside the matrix multiplications. It also quantizes a batch
//! with one scale, so a text's vector depends on the other texts. This implementation avoids both.

mod attention;
mod checkpoint;
mod dimensions;
mod float32;
mod int8;
mod linear;
mod simd;
#[cfg(test)]
mod tests;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use float32::Float32Encoder;
pub(crate) use int8::Int8Encoder;
