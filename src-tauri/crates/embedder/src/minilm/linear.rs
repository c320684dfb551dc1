//! An int8 linear layer on ONNX Runtime's matrix multiplication kernels.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use ort::AsPointer;
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;
use ort::value::TensorElementType::{Int8, Int32, Uint8};
use ort::value::{TensorRef, TensorRefMut};

use super::checkpoint::Checkpoint;
use super::simd::{Block, LANES, ROUNDING_BIAS};
use crate::error::Result;
use crate::onnx::Graph;
use crate::runtime::{self, Provider};

/// A layer's quantized input. Each token has its own scale, so its result is independent of the batch.
#[derive(Default)]
pub(super) struct QuantizedInput {
    values: Vec<u8>,
    scales: Vec<QuantizationParameters>,
}

/// A quantized byte represents `min + byte * step`.
#[derive(Clone, Copy)]
struct QuantizationParameters {
    min: f32,
    step: f32,
}

impl QuantizedInput {
    pub fn clear(&mut self) {
        self.values.clear();
        self.scales.clear();
    }

    #[inline(always)]
    pub fn push<S: Simd, const N: usize>(&mut self, simd: S, vector: &[Block; N]) {
        let (mut min, mut max) = (vector[0].load(simd), vector[0].load(simd));
        for block in &vector[1..] {
            (min, max) = (min.min(block.load(simd)), max.max(block.load(simd)));
        }
        let min = min.reduce_min();
        let range = (max.reduce_max() - min).max(1e-20);
        let values = bytemuck::cast_slice::<_, f32>(vector);
        let (start, inverse_step) = (self.values.len(), 255.0 / range);
        self.values.resize(start + values.len(), 0);
        for (byte, value) in self.values[start..].iter_mut().zip(values) {
            *byte = ((value - min) * inverse_step + ROUNDING_BIAS).to_bits() as u8;
        }
        self.scales.push(QuantizationParameters { min, step: range / 255.0 });
    }
}

/// A layer's output for a batch, before dequantization.
#[derive(Default)]
pub(super) struct IntegerOutput {
    sums: Vec<Block<i32>>,
    scales: Vec<QuantizationParameters>,
}

pub(super) struct Linear {
    session: Session,
    columns: Vec<ColumnBlock>,
}

/// The dequantization parameters of one block of output columns.
struct ColumnBlock {
    weight_scales: Block,
    weight_sums: Block,
    biases: Block,
}

impl Linear {
    /// Fuses `modules`, which share an input, into one layer whose output concatenates theirs.
    pub fn load(checkpoint: &Checkpoint, modules: &[String], input_size: usize) -> Result<Self> {
        let (mut matrices, mut weight_scales, mut biases) = (Vec::new(), Vec::new(), Vec::new());
        for module in modules {
            let (values, scales) =
                checkpoint.read_quantized_matrix(&format!("{module}.weight"), input_size)?;
            matrices.push((values, scales.len()));
            weight_scales.extend(scales);
            biases.extend(checkpoint.read_floats(&format!("{module}.bias"))?);
        }
        let mut weights = Vec::with_capacity(input_size * weight_scales.len());
        for input in 0..input_size {
            for (values, output_size) in &matrices {
                weights.extend_from_slice(&values[input * output_size..][..*output_size]);
            }
        }

        let mut graph = Graph::default();
        let input = graph.add_input("input", Uint8);
        let weights = graph.add_constant(Int8, &[input_size, weight_scales.len()], weights.into());
        let result = graph.add_node("MatMulInteger", &[&input, &weights], None);
        let mut builder = runtime::create_session_builder(Provider::Cpu)?
            .with_optimization_level(GraphOptimizationLevel::Disable)?;
        let session = builder.commit_from_memory(&graph.serialize(&result, Int32))?;

        let mut sums = vec![0; weight_scales.len()];
        run_matmul(&session, 1, &vec![1; input_size], &mut sums)?;
        let weight_sums: Vec<_> =
            sums.iter().zip(&weight_scales).map(|(&sum, step)| sum as f32 * step).collect();
        let blocks = Block::from_floats(&weight_scales)
            .into_iter()
            .zip(Block::from_floats(&weight_sums))
            .zip(Block::from_floats(&biases));
        let columns = blocks
            .map(|((weight_scales, weight_sums), biases)| ColumnBlock { weight_scales, weight_sums, biases })
            .collect();
        Ok(Self { session, columns })
    }

    /// Multiplies `input` by the weights into `output`, and clears `input` for the next layer.
    pub fn apply(&self, input: &mut QuantizedInput, output: &mut IntegerOutput) -> Result<()> {
        let token_count = input.scales.len();
        let length = token_count * self.columns.len();
        output.sums.resize(output.sums.len().max(length), Block([0; LANES]));
        run_matmul(
            &self.session,
            token_count,
            &input.values,
            bytemuck::cast_slice_mut(&mut output.sums[..length]),
        )?;
        std::mem::swap(&mut output.scales, &mut input.scales);
        input.clear();
        Ok(())
    }

    /// Dequantizes `N` blocks of the row `token` of `output`, starting at `first_block`, into `outputs`.
    #[inline(always)]
    pub fn dequantize<S: Simd, const N: usize>(
        &self,
        simd: S,
        output: &IntegerOutput,
        (token, first_block): (usize, usize),
        outputs: &mut [Block; N],
    ) {
        let QuantizationParameters { min, step } = output.scales[token];
        let sums = &output.sums[token * self.columns.len() + first_block..][..N];
        let columns = &self.columns[first_block..][..N];
        for index in 0..N {
            let ColumnBlock { weight_scales, weight_sums, biases } = &columns[index];
            let sums: f32x16<S> = i32x16::load_array_ref(simd, &sums[index].0).to_float();
            outputs[index].store(sums.mul_add(
                weight_scales.load(simd) * step,
                weight_sums.load(simd).mul_add(min, biases.load(simd)),
            ));
        }
    }
}

fn run_matmul(session: &Session, token_count: usize, values: &[u8], sums: &mut [i32]) -> Result<()> {
    let input = TensorRef::from_array_view(([token_count, values.len() / token_count], values))?;
    let result = TensorRefMut::from_array_view_mut(([token_count, sums.len() / token_count], sums))?;
    // SAFETY: the session runs on the CPU, and `sums` is borrowed exclusively.
    unsafe { runtime::run_into(session, &[input.ptr()], 0, &mut result.ptr().cast_mut()) }
}
