//! Encodes token ids into embeddings on one device.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::batching::ThreadBudget;
use crate::error::{Error, ModelError, Result};
use crate::exported::ExportedNetwork;
use crate::minilm::{Checkpoint, Float32Encoder, Int8Encoder};
use crate::model::{Model, Source};
use crate::pooling::PoolingHead;
use crate::runtime::{Network, Provider};

/// The output to compute for each text.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Output {
    /// One unit vector.
    Pooled,
    /// The concatenated token embeddings.
    Tokens,
}

pub(crate) struct Encoder {
    network: Box<dyn Network>,
    pub head: Arc<PoolingHead>,
    thread_budget: ThreadBudget,
}

impl Encoder {
    pub fn load_on_cpu(model: &Model, weights_path: &Path, thread_count: usize) -> Result<Self> {
        let thread_budget = ThreadBudget::new(thread_count);
        let network: Box<dyn Network> = match &model.0 {
            Source::Known(_) => {
                Box::new(Int8Encoder::load(&Checkpoint::open(weights_path)?, &thread_budget)?)
            }
            Source::Directory(_) => Box::new(ExportedNetwork::load(weights_path, Provider::Cpu)?),
        };
        Self::new(model, weights_path, network, thread_budget)
    }

    /// A known model runs in float32 here, even if its weights are quantized.
    pub fn load_on_provider(model: &Model, weights_path: &Path, provider: Provider) -> Result<Self> {
        let network: Box<dyn Network> = match &model.0 {
            Source::Known(_) => Box::new(Float32Encoder::load(&Checkpoint::open(weights_path)?, provider)?),
            Source::Directory(_) => Box::new(ExportedNetwork::load(weights_path, provider)?),
        };
        Self::new(model, weights_path, network, ThreadBudget::new(1))
    }

    /// Runs a test inference, which validates `network` and determines its hidden size.
    fn new(
        model: &Model,
        weights_path: &Path,
        network: Box<dyn Network>,
        thread_budget: ThreadBudget,
    ) -> Result<Self> {
        let sample = [2, 3, 4];
        let vectors = network
            .run(&[&sample])
            .map_err(|source| Error::invalid_model(weights_path, ModelError::Inference(source.into())))?;
        let config = model.get_config();
        let head = Arc::new(PoolingHead::load(vectors.len() / sample.len(), config.pooling, &config.dense)?);
        Ok(Self { network, head, thread_budget })
    }

    pub fn encode(&self, texts: &[Vec<u32>], output: Output) -> Result<Vec<Vec<f32>>> {
        let batches =
            self.network.batch_limits().group_into_batches(&texts.iter().map(Vec::len).collect::<Vec<_>>());
        let results = self.thread_budget.map_parallel(&batches, |batch| {
            let batch: Vec<_> = batch.iter().map(|&index| &*texts[index]).collect();
            let vectors = self.network.run(&batch)?;
            let mut remaining = &*vectors;
            let vectors_by_text = batch
                .iter()
                .map(|text| remaining.split_off(..text.len() * self.head.hidden_size).unwrap_or_default());
            Ok(match output {
                Output::Pooled => vectors_by_text.map(|tokens| self.head.pool(tokens)).collect::<Vec<_>>(),
                Output::Tokens => vectors_by_text.map(<[f32]>::to_vec).collect(),
            })
        })?;
        let mut vectors = vec![Vec::new(); texts.len()];
        for (&index, vector) in batches.iter().flatten().zip(results.into_iter().flatten()) {
            vectors[index] = vector;
        }
        Ok(vectors)
    }
}
