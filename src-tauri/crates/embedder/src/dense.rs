//! A sentence-transformers `Dense` module: a linear layer after pooling, which ONNX exports omit.

use std::fs;
use std::path::{Path, PathBuf};

use safetensors::{Dtype, SafeTensors};
use serde_json::Value;

use crate::error::{Error, ModelError, Result};
use crate::vector::similarity;

/// The configuration of a module whose weights are not loaded yet.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DenseConfig {
    pub weights_path: PathBuf,
    pub has_tanh: bool,
}

impl DenseConfig {
    pub fn new(directory: &Path, config: &Value) -> Result<Self> {
        let has_tanh = match config["activation_function"].as_str().and_then(|name| name.rsplit('.').next()) {
            None | Some("Tanh") => true,
            Some("Identity") => false,
            Some(other) => {
                return Err(Error::invalid_model(
                    directory,
                    ModelError::UnsupportedActivation(other.to_owned()),
                ));
            }
        };
        let weights_path = directory.join("model.safetensors");
        if !weights_path.is_file() {
            return Err(Error::invalid_model(directory, ModelError::MissingFile("model.safetensors")));
        }
        Ok(Self { weights_path, has_tanh })
    }

    pub fn load(&self, input_size: usize) -> Result<DenseLayer> {
        let content = fs::read(&self.weights_path)
            .map_err(|source| Error::invalid_model(&self.weights_path, source))?;
        let file = SafeTensors::deserialize(&content)
            .map_err(|source| Error::invalid_model(&self.weights_path, source))?;
        let read_floats = |name: &str| {
            let tensor = file.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::F32)?;
            let values = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            Some((values.collect::<Vec<f32>>(), tensor.shape().last().copied()))
        };
        let Some((weights, _)) =
            read_floats("linear.weight").filter(|(_, columns)| *columns == Some(input_size))
        else {
            return Err(Error::invalid_model(
                &self.weights_path,
                ModelError::InvalidDenseWeights { input_size },
            ));
        };
        let mut biases = read_floats("linear.bias").unwrap_or_default().0;
        biases.resize(weights.len() / input_size, 0.0);
        Ok(DenseLayer { weights, biases, has_tanh: self.has_tanh })
    }
}

#[derive(Debug)]
pub(crate) struct DenseLayer {
    /// Row-major, with one row per output.
    weights: Vec<f32>,
    biases: Vec<f32>,
    has_tanh: bool,
}

impl DenseLayer {
    pub fn apply(&self, vector: &[f32]) -> Vec<f32> {
        let rows = self.weights.chunks(vector.len()).zip(&self.biases);
        let sums = rows.map(|(row, bias)| similarity(row, vector) + bias);
        sums.map(|sum| if self.has_tanh { sum.tanh() } else { sum }).collect()
    }
}
