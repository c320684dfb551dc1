//! MiniLM as one graph of standard float32 operators, which every GPU provider supports.

use ort::value::Tensor;
use ort::value::TensorElementType::{Float32, Int64};

use super::checkpoint::{Checkpoint, Embeddings};
use super::dimensions::{HEAD_SIZE, HIDDEN_SIZE, INTERMEDIATE_SIZE, NORM_EPSILON};
use crate::batching::BatchLimits;
use crate::error::Result;
use crate::onnx::{Attribute, Graph};
use crate::runtime::{self, Network, Provider, SharedSession};

/// Added to the attention score of a padding token, which makes its weight zero.
const MASK_BIAS: f32 = -1e9;

pub(crate) struct Float32Encoder {
    /// Looked up on the CPU, because a multilingual table exceeds the maximum buffer size of many GPUs.
    embeddings: Embeddings,
    session: SharedSession,
}

impl Float32Encoder {
    pub fn load(checkpoint: &Checkpoint, provider: Provider) -> Result<Self> {
        let mut builder = GraphBuilder { checkpoint, graph: Graph::default() };
        let vectors = builder.graph.add_input("vectors", Float32);
        let mask = builder.graph.add_input("mask", Float32);
        let mut vectors = builder.add_layer_norm("embeddings", &vectors)?;
        for layer in checkpoint.iter_layer_names() {
            let context = builder.add_attention(&format!("{layer}.attention.self"), &vectors, &mask)?;
            vectors = builder.add_residual_block(
                &format!("{layer}.attention.output"),
                &context,
                HIDDEN_SIZE,
                &vectors,
            )?;
            let intermediate =
                builder.add_linear(&format!("{layer}.intermediate.dense"), &vectors, HIDDEN_SIZE)?;
            let intermediate = builder.graph.add_node("Gelu", &[&intermediate], None);
            vectors = builder.add_residual_block(
                &format!("{layer}.output"),
                &intermediate,
                INTERMEDIATE_SIZE,
                &vectors,
            )?;
        }
        let model_bytes = builder.graph.serialize(&vectors, Float32);
        let session = runtime::create_session_builder(provider)?.commit_from_memory(&model_bytes)?;
        Ok(Self { embeddings: checkpoint.load_embeddings()?, session: SharedSession::new(session, provider) })
    }
}

impl Network for Float32Encoder {
    fn batch_limits(&self) -> BatchLimits {
        BatchLimits::GPU
    }

    fn run(&self, texts: &[&[u32]]) -> Result<Vec<f32>> {
        let max_length = texts.iter().map(|text| text.len()).max().unwrap_or(0).max(1);
        let mut vectors = vec![0.0; texts.len() * max_length * HIDDEN_SIZE];
        let mut mask = vec![MASK_BIAS; texts.len() * max_length];
        for ((text, vectors), mask) in
            texts.iter().zip(vectors.chunks_mut(max_length * HIDDEN_SIZE)).zip(mask.chunks_mut(max_length))
        {
            self.embeddings.add_embeddings(text, vectors);
            mask[..text.len()].fill(0.0);
        }
        let vectors = Tensor::from_array(([texts.len(), max_length, HIDDEN_SIZE], vectors))?;
        let mask = Tensor::from_array(([texts.len(), 1, 1, max_length], mask))?;
        self.session.run_padded(&[vectors.into_dyn(), mask.into_dyn()], 0, texts)
    }
}

/// Each method adds nodes to `graph`, and returns the name of their output.
struct GraphBuilder<'a> {
    checkpoint: &'a Checkpoint,
    graph: Graph,
}

impl GraphBuilder<'_> {
    fn add_attention(&mut self, module: &str, vectors: &str, mask: &str) -> Result<String> {
        let mut project_heads = |part: &str, permutation: [i64; 4]| -> Result<String> {
            let projection = self.add_linear(&format!("{module}.{part}"), vectors, HIDDEN_SIZE)?;
            let heads =
                self.add_reshape(&projection, &[0, 0, (HIDDEN_SIZE / HEAD_SIZE) as i64, HEAD_SIZE as i64]);
            Ok(self.add_transpose(&heads, permutation))
        };
        let queries = project_heads("query", [0, 2, 1, 3])?;
        let keys = project_heads("key", [0, 2, 3, 1])?;
        let values = project_heads("value", [0, 2, 1, 3])?;
        let scale = self.add_floats(&[1], &[1.0 / (HEAD_SIZE as f32).sqrt()]);
        let queries = self.graph.add_node("Mul", &[&queries, &scale], None);
        let scores = self.graph.add_node("MatMul", &[&queries, &keys], None);
        let scores = self.graph.add_node("Add", &[&scores, mask], None);
        let weights = self.graph.add_node("Softmax", &[&scores], None);
        let context = self.graph.add_node("MatMul", &[&weights, &values], None);
        let context = self.add_transpose(&context, [0, 2, 1, 3]);
        Ok(self.add_reshape(&context, &[0, 0, HIDDEN_SIZE as i64]))
    }

    fn add_residual_block(
        &mut self,
        module: &str,
        input: &str,
        input_size: usize,
        vectors: &str,
    ) -> Result<String> {
        let delta = self.add_linear(&format!("{module}.dense"), input, input_size)?;
        let sum = self.graph.add_node("Add", &[&delta, vectors], None);
        self.add_layer_norm(module, &sum)
    }

    fn add_linear(&mut self, module: &str, input: &str, input_size: usize) -> Result<String> {
        let matrix = self.checkpoint.read_float_matrix(&format!("{module}.weight"), input_size)?;
        let matrix = self.add_floats(&[input_size, matrix.len() / input_size], &matrix);
        let biases = self.add_parameter(&format!("{module}.bias"))?;
        let product = self.graph.add_node("MatMul", &[input, &matrix], None);
        Ok(self.graph.add_node("Add", &[&product, &biases], None))
    }

    fn add_layer_norm(&mut self, module: &str, input: &str) -> Result<String> {
        let weights = self.add_parameter(&format!("{module}.LayerNorm.weight"))?;
        let biases = self.add_parameter(&format!("{module}.LayerNorm.bias"))?;
        let epsilon = Attribute::from_float("epsilon", NORM_EPSILON);
        Ok(self.graph.add_node("LayerNormalization", &[input, &weights, &biases], Some(epsilon)))
    }

    /// A 0 in `shape` keeps that dimension of `input`.
    fn add_reshape(&mut self, input: &str, shape: &[i64]) -> String {
        let shape =
            self.graph.add_constant(Int64, &[shape.len()], bytemuck::cast_slice(shape).to_vec().into());
        self.graph.add_node("Reshape", &[input, &shape], None)
    }

    fn add_transpose(&mut self, input: &str, permutation: [i64; 4]) -> String {
        self.graph.add_node("Transpose", &[input], Some(Attribute::from_integers("perm", &permutation)))
    }

    fn add_parameter(&mut self, name: &str) -> Result<String> {
        let values = self.checkpoint.read_floats(name)?;
        Ok(self.add_floats(&[values.len()], &values))
    }

    fn add_floats(&mut self, shape: &[usize], values: &[f32]) -> String {
        self.graph.add_constant(Float32, shape, bytemuck::cast_slice(values).to_vec().into())
    }
}
