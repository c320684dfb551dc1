//! MiniLM on the CPU: int8 matrix multiplications, with one fused pass over the data between them.

use std::sync::{Mutex, PoisonError};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::attention::Attention;
use super::checkpoint::{Checkpoint, Embeddings};
use super::dimensions::{HIDDEN_SIZE, HiddenState, INTERMEDIATE_SIZE, NORM_EPSILON};
use super::linear::{IntegerOutput, Linear, QuantizedInput};
use super::simd::{Block, LANES, gelu};
use crate::batching::{BatchLimits, ThreadBudget};
use crate::error::Result;
use crate::runtime::Network;

pub(crate) struct Int8Encoder {
    embeddings: Embeddings,
    norm: LayerNorm,
    layers: Vec<Layer>,
    /// Buffers are reused across calls, because allocating them takes longer than encoding a short text.
    buffer_pool: Mutex<Vec<Buffers>>,
}

struct Layer {
    /// Computes each token's query, key and value.
    qkv_projection: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    up_projection: Linear,
    down_projection: Linear,
    output_norm: LayerNorm,
}

struct LayerNorm {
    weights: Vec<Block>,
    biases: Vec<Block>,
}

#[derive(Default)]
struct Buffers {
    input: QuantizedInput,
    output: IntegerOutput,
    attention: Attention,
    vectors: Vec<HiddenState>,
    context: Vec<HiddenState>,
}

impl Int8Encoder {
    pub fn load(checkpoint: &Checkpoint, thread_budget: &ThreadBudget) -> Result<Self> {
        let names: Vec<_> = checkpoint.iter_layer_names().collect();
        Ok(Self {
            embeddings: checkpoint.load_embeddings()?,
            norm: LayerNorm::load(checkpoint, "embeddings")?,
            layers: thread_budget.map_parallel(&names, |name| Layer::load(checkpoint, name))?,
            buffer_pool: Mutex::default(),
        })
    }

    /// Runs the network with the SIMD instruction set `level`.
    pub(super) fn run_with_simd_level(&self, level: Level, texts: &[&[u32]]) -> Result<Vec<f32>> {
        let lock_pool = || self.buffer_pool.lock().unwrap_or_else(PoisonError::into_inner);
        let mut buffers = lock_pool().pop().unwrap_or_default();
        let vectors = dispatch!(level, simd => self.forward(simd, texts, &mut buffers));
        lock_pool().push(buffers);
        vectors
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, texts: &[&[u32]], buffers: &mut Buffers) -> Result<Vec<f32>> {
        let Buffers { input, output, attention, vectors, context } = buffers;
        vectors.clear();
        for text in texts {
            let start = vectors.len();
            vectors.resize(start + text.len(), HiddenState::default());
            self.embeddings.add_embeddings(text, bytemuck::cast_slice_mut(&mut vectors[start..]));
        }
        if vectors.is_empty() {
            return Ok(Vec::new());
        }
        input.clear();
        for vector in &mut *vectors {
            self.norm.apply(simd, vector);
            input.push(simd, vector);
        }
        attention.start_batch(texts);
        context.resize(vectors.len(), HiddenState::default());
        let mut intermediate = [Block::default(); INTERMEDIATE_SIZE / LANES];
        for layer in &self.layers {
            layer.qkv_projection.apply(input, output)?;
            // Eight accumulator rows use half of the AVX-512 registers. Two use all registers of narrower
            // sets.
            if S::f32s::LEN == LANES {
                attention.compute_context::<S, 8>(simd, &layer.qkv_projection, output, context);
            } else {
                attention.compute_context::<S, 2>(simd, &layer.qkv_projection, output, context);
            }
            for vector in &*context {
                input.push(simd, vector);
            }
            add_and_norm(simd, (&layer.attention_output, &layer.attention_norm), input, output, vectors)?;

            layer.up_projection.apply(input, output)?;
            for token in 0..vectors.len() {
                layer.up_projection.dequantize(simd, output, (token, 0), &mut intermediate);
                for block in &mut intermediate {
                    block.store(gelu(block.load(simd)));
                }
                input.push(simd, &intermediate);
            }
            add_and_norm(simd, (&layer.down_projection, &layer.output_norm), input, output, vectors)?;
        }
        Ok(bytemuck::cast_slice(vectors).to_vec())
    }
}

/// Adds the output of `linear` to the residual `vectors`, applies `norm`, and quantizes the result into
/// `input`.
#[inline(always)]
fn add_and_norm<S: Simd>(
    simd: S,
    (linear, norm): (&Linear, &LayerNorm),
    input: &mut QuantizedInput,
    output: &mut IntegerOutput,
    vectors: &mut [HiddenState],
) -> Result<()> {
    linear.apply(input, output)?;
    let mut delta = HiddenState::default();
    for (token, vector) in vectors.iter_mut().enumerate() {
        linear.dequantize(simd, output, (token, 0), &mut delta);
        for (block, delta) in vector.iter_mut().zip(&delta) {
            block.store(block.load(simd) + delta.load(simd));
        }
        norm.apply(simd, vector);
        input.push(simd, vector);
    }
    Ok(())
}

impl Network for Int8Encoder {
    fn batch_limits(&self) -> BatchLimits {
        // Texts are concatenated, so there is no padding.
        BatchLimits { max_tokens: 192, max_padding: usize::MAX }
    }

    fn run(&self, texts: &[&[u32]]) -> Result<Vec<f32>> {
        self.run_with_simd_level(Level::new(), texts)
    }
}

impl Layer {
    fn load(checkpoint: &Checkpoint, layer: &str) -> Result<Self> {
        let load_linear = |modules: &[&str], input_size| {
            let modules: Vec<_> = modules.iter().map(|module| format!("{layer}.{module}")).collect();
            Linear::load(checkpoint, &modules, input_size)
        };
        Ok(Self {
            qkv_projection: load_linear(
                &["attention.self.query", "attention.self.key", "attention.self.value"],
                HIDDEN_SIZE,
            )?,
            attention_output: load_linear(&["attention.output.dense"], HIDDEN_SIZE)?,
            attention_norm: LayerNorm::load(checkpoint, &format!("{layer}.attention.output"))?,
            up_projection: load_linear(&["intermediate.dense"], HIDDEN_SIZE)?,
            down_projection: load_linear(&["output.dense"], INTERMEDIATE_SIZE)?,
            output_norm: LayerNorm::load(checkpoint, &format!("{layer}.output"))?,
        })
    }
}

impl LayerNorm {
    fn load(checkpoint: &Checkpoint, module: &str) -> Result<Self> {
        let read_parameter = |part| checkpoint.read_floats(&format!("{module}.LayerNorm.{part}"));
        Ok(Self {
            weights: Block::from_floats(&read_parameter("weight")?),
            biases: Block::from_floats(&read_parameter("bias")?),
        })
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, vector: &mut HiddenState) {
        let [mut sums, mut squares] = [f32x16::splat(simd, 0.0); 2];
        for block in &*vector {
            (sums, squares) = (sums + block.load(simd), block.load(simd).mul_add(block.load(simd), squares));
        }
        let mean = sums.reduce_sum() / HIDDEN_SIZE as f32;
        let variance = (squares.reduce_sum() / HIDDEN_SIZE as f32 - mean * mean).max(0.0);
        let scale = 1.0 / (variance + NORM_EPSILON).sqrt();
        for ((block, weights), biases) in vector.iter_mut().zip(&self.weights).zip(&self.biases) {
            block.store(((block.load(simd) - mean) * scale).mul_add(weights.load(simd), biases.load(simd)));
        }
    }
}
