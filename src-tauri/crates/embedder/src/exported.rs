//! Runs an exported ONNX network unchanged, on padded batches.

use std::path::Path;

use ort::value::{DynValue, Outlet, Tensor, TensorElementType};

use crate::batching::BatchLimits;
use crate::error::{Error, ModelError, Result};
use crate::runtime::{self, Network, Provider, SharedSession};

pub(crate) struct ExportedNetwork {
    session: SharedSession,
    output_index: usize,
}

impl ExportedNetwork {
    pub fn load(path: &Path, provider: Provider) -> Result<Self> {
        let session = runtime::create_session_builder(provider)?
            .commit_from_file(path)
            .map_err(|source| Error::invalid_model(path, source))?;
        let is_token_vectors = |output: &Outlet| {
            output.name() != "logits" && output.dtype().tensor_shape().is_some_and(|shape| shape.len() == 3)
        };
        let output_index = session.outputs().iter().position(is_token_vectors);
        let output_index =
            output_index.ok_or_else(|| Error::invalid_model(path, ModelError::MissingTokenOutput))?;
        if let Some(input) = session.inputs().iter().find(|input| get_input_mapper(input.name()).is_none()) {
            return Err(Error::invalid_model(path, ModelError::UnknownInput(input.name().to_owned())));
        }
        Ok(Self { session: SharedSession::new(session, provider), output_index })
    }
}

/// Returns the function from a token's position and id to its value in `input`, or `None` if the name is
/// unknown. Padding is zero in every input.
fn get_input_mapper(input: &str) -> Option<fn(usize, u32) -> i64> {
    match input {
        "input_ids" | "ids" | "tokens" => Some(|_, id| id.into()),
        "attention_mask" | "input_mask" | "mask" => Some(|_, _| 1),
        "token_type_ids" | "segment_ids" => Some(|_, _| 0),
        "position_ids" => Some(|position, _| position as i64),
        _ => None,
    }
}

fn build_input_tensor(input: &Outlet, texts: &[&[u32]], max_length: usize) -> Result<DynValue> {
    let mut values = vec![0; texts.len() * max_length];
    if let Some(map_token) = get_input_mapper(input.name()) {
        for (row, text) in values.chunks_mut(max_length).zip(texts) {
            for (position, &id) in text.iter().enumerate() {
                row[position] = map_token(position, id);
            }
        }
    }
    let shape = [texts.len(), max_length];
    Ok(if input.dtype().tensor_type() == Some(TensorElementType::Int32) {
        Tensor::from_array((shape, values.iter().map(|&value| value as i32).collect::<Vec<_>>()))?.into_dyn()
    } else {
        Tensor::from_array((shape, values))?.into_dyn()
    })
}

impl Network for ExportedNetwork {
    fn batch_limits(&self) -> BatchLimits {
        if self.session.is_on_cpu() {
            BatchLimits { max_tokens: 256, max_padding: 16 }
        } else {
            BatchLimits::GPU
        }
    }

    fn run(&self, texts: &[&[u32]]) -> Result<Vec<f32>> {
        let max_length = texts.iter().map(|text| text.len()).max().unwrap_or(0).max(1);
        let inputs = self.session.inputs().iter().map(|input| build_input_tensor(input, texts, max_length));
        self.session.run_padded(&inputs.collect::<Result<Vec<_>>>()?, self.output_index, texts)
    }
}
