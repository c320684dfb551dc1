//! A model's weights, keyed by their Hugging Face names, from a safetensors file or a quantized ONNX file.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use prost::Message;
use prost::bytes::Bytes;
use safetensors::SafeTensors;

use super::dimensions::HIDDEN_SIZE;
use super::simd::ROUNDING_BIAS;
use crate::error::{Error, ModelError, Result};
use crate::onnx;

/// The maximum magnitude of a quantized weight. Without VNNI, x86 CPUs add two products of a weight and an
/// input of up to 255 in 16 bits, which larger weights would saturate.
pub(super) const MAX_QUANTIZED_WEIGHT: i8 = 64;

/// A tensor in a memory-mapped file. Only the rows that are accessed are paged in.
#[derive(Clone)]
pub(super) enum Tensor {
    /// A matrix has one row per output.
    Float(Bytes),
    /// A matrix has one row per input, signed values and one scale per output. An embedding table has
    /// unsigned values, a `zero_point` and one scale.
    Quantized { values: Bytes, scales: Vec<f32>, zero_point: f32 },
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    tensors: HashMap<String, Tensor>,
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: a model file is installed by an atomic rename, and is never modified.
        let map = File::open(path).and_then(|file| unsafe { memmap2::Mmap::map(&file) });
        let content = Bytes::from_owner(map.map_err(|source| Error::invalid_model(path, source))?);
        let is_onnx = path.extension().is_some_and(|extension| extension == "onnx");
        let tensors = if is_onnx { read_onnx(content) } else { read_safetensors(&content) };

        Ok(Self {
            path: path.to_owned(),
            tensors: tensors.map_err(|source| Error::invalid_model(path, source))?,
        })
    }

    /// Yields the tensor name prefix of each encoder layer.
    pub(super) fn iter_layer_names(&self) -> impl Iterator<Item = String> {
        let names = (0..).map(|layer| format!("encoder.layer.{layer}"));
        names.take_while(|layer| self.tensors.contains_key(&format!("{layer}.output.dense.bias")))
    }

    pub(super) fn get_tensor(&self, name: &str) -> Result<&Tensor> {
        self.tensors
            .get(name)
            .ok_or_else(|| Error::invalid_model(&self.path, ModelError::MissingTensor(name.to_owned())))
    }

    pub(super) fn read_floats(&self, name: &str) -> Result<Vec<f32>> {
        match self.get_tensor(name)? {
            Tensor::Float(bytes) => Ok(decode_floats(bytes).collect()),
            Tensor::Quantized { .. } => {
                Err(Error::invalid_model(&self.path, ModelError::QuantizedTensor(name.to_owned())))
            }
        }
    }

    /// Returns the matrix `name` as floats, with one row per input.
    pub(super) fn read_float_matrix(&self, name: &str, input_size: usize) -> Result<Vec<f32>> {
        Ok(match self.get_tensor(name)? {
            Tensor::Float(bytes) => transpose(&decode_floats(bytes).collect::<Vec<_>>(), input_size),
            Tensor::Quantized { values, scales, .. } => values
                .iter()
                .zip(scales.iter().cycle())
                .map(|(&value, scale)| f32::from(value as i8) * scale)
                .collect(),
        })
    }

    /// Returns the matrix `name` as int8 values with one row per input, and the scale of each output.
    pub(super) fn read_quantized_matrix(&self, name: &str, input_size: usize) -> Result<(Bytes, Vec<f32>)> {
        if let Tensor::Quantized { values, scales, .. } = self.get_tensor(name)? {
            return Ok((values.clone(), scales.clone()));
        }
        let matrix = self.read_floats(name)?;
        let max_magnitude =
            |row: &[f32]| row.iter().map(|weight| weight.abs()).fold(f32::MIN_POSITIVE, f32::max);
        let scales: Vec<_> = matrix
            .chunks(input_size)
            .map(|row| max_magnitude(row) / f32::from(MAX_QUANTIZED_WEIGHT))
            .collect();
        let mut values = Vec::with_capacity(matrix.len());
        for (row, scale) in matrix.chunks(input_size).zip(&scales) {
            values.extend(row.iter().map(|weight| (weight / scale + ROUNDING_BIAS).to_bits() as u8));
        }
        Ok((transpose(&values, input_size).into(), scales))
    }

    pub(super) fn load_embeddings(&self) -> Result<Embeddings> {
        let get_table = |kind| self.get_tensor(&format!("embeddings.{kind}_embeddings.weight")).cloned();
        Ok(Embeddings([get_table("word")?, get_table("position")?, get_table("token_type")?]))
    }
}

/// The word, position and token type embedding tables.
pub(super) struct Embeddings([Tensor; 3]);

impl Embeddings {
    /// Adds the input embedding of each token of `text` to its row of `vectors`.
    #[inline(always)]
    pub fn add_embeddings(&self, text: &[u32], vectors: &mut [f32]) {
        for (position, (&id, vector)) in text.iter().zip(vectors.as_chunks_mut::<HIDDEN_SIZE>().0).enumerate()
        {
            for (table, row) in self.0.iter().zip([id as usize, position, 0]) {
                match table {
                    Tensor::Float(bytes) => {
                        let row = decode_floats(&bytes[4 * HIDDEN_SIZE * row..]);
                        for (sum, value) in vector.iter_mut().zip(row) {
                            *sum += value;
                        }
                    }
                    Tensor::Quantized { values, scales, zero_point } => {
                        let row =
                            values[HIDDEN_SIZE * row..].iter().map(|&value| f32::from(value) - zero_point);
                        for (sum, value) in vector.iter_mut().zip(row) {
                            *sum += value * scales[0];
                        }
                    }
                }
            }
        }
    }
}

fn decode_floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
}

fn transpose<T: Copy>(matrix: &[T], columns: usize) -> Vec<T> {
    let mut transposed = Vec::with_capacity(matrix.len());
    for column in 0..columns {
        transposed.extend(matrix.chunks_exact(columns).map(|row| row[column]));
    }
    transposed
}

fn read_safetensors(content: &Bytes) -> Result<HashMap<String, Tensor>, ModelError> {
    let file =
        SafeTensors::deserialize(content).map_err(|source| ModelError::Corrupted(Some(source.into())))?;
    Ok(file.iter().map(|(name, view)| (name.into(), Tensor::Float(content.slice_ref(view.data())))).collect())
}

fn read_onnx(content: Bytes) -> Result<HashMap<String, Tensor>, ModelError> {
    let graph =
        onnx::Model::decode(content).map_err(|source| ModelError::Corrupted(Some(source.into())))?.graph;
    let initializers: HashMap<_, _> =
        graph.initializers.iter().map(|initializer| (&*initializer.name, initializer)).collect();
    let read_tensor = |name: &str| {
        let values = initializers.get(name)?.bytes.clone();
        let Some(stem) = name.strip_suffix("_quantized") else { return Some(Tensor::Float(values)) };
        let scales = initializers.get(&*format!("{stem}_scale"))?.floats.clone();
        let zero_point = *initializers.get(&*format!("{stem}_zero_point"))?.integers.first()? as f32;
        Some(Tensor::Quantized { values, scales, zero_point })
    };
    let named_tensors = initializers
        .keys()
        .map(|&name| Some((name.trim_end_matches("_quantized").into(), read_tensor(name)?)));
    // The export replaced the matrices' names by numbers, but the nodes that use them keep the module names.
    let matrices = graph.nodes.iter().filter(|node| node.operator == "MatMulInteger").map(|node| {
        let module = node.name.strip_prefix('/')?.rsplit_once('/')?.0.replace('/', ".");
        Some((format!("{module}.weight"), read_tensor(node.inputs.get(1)?)?))
    });
    named_tensors.chain(matrices).collect::<Option<_>>().ok_or(ModelError::Corrupted(None))
}
