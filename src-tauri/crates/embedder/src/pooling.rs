//! Pools token embeddings into a text embedding.

use serde_json::Value;

use crate::dense::{DenseConfig, DenseLayer};
use crate::error::{ModelError, Result};
use crate::vector::similarity;

/// The pooling modes of sentence-transformers. The results of several modes are concatenated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pooling {
    Cls,
    Max,
    Mean,
    MeanSqrtLength,
    WeightedMean,
    LastToken,
}

/// Each mode with its `pooling_mode` value and its boolean configuration key.
const MODES: [(Pooling, &str, &str); 6] = [
    (Pooling::Cls, "cls", "pooling_mode_cls_token"),
    (Pooling::Max, "max", "pooling_mode_max_tokens"),
    (Pooling::Mean, "mean", "pooling_mode_mean_tokens"),
    (Pooling::MeanSqrtLength, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    (Pooling::WeightedMean, "weightedmean", "pooling_mode_weightedmean_tokens"),
    (Pooling::LastToken, "lasttoken", "pooling_mode_lasttoken"),
];

impl Pooling {
    /// Parses the modes in a pooling module's `config.json`. The default is the mean.
    pub fn from_config(config: &Value) -> Result<Vec<Self>, ModelError> {
        let parse_mode = |name: &Value| {
            let mode = MODES.iter().find(|mode| name == mode.1);
            mode.map(|mode| mode.0).ok_or_else(|| ModelError::UnsupportedPooling(name.to_string()))
        };
        let modes: Vec<_> = match &config["pooling_mode"] {
            Value::Null => MODES.iter().filter(|mode| config[mode.2] == true).map(|mode| mode.0).collect(),
            Value::Array(names) => names.iter().map(parse_mode).collect::<Result<_, _>>()?,
            name => vec![parse_mode(name)?],
        };
        Ok(if modes.is_empty() { vec![Self::Mean] } else { modes })
    }

    /// Returns the mode's name in a model's fingerprint. Changing a name invalidates stored vectors.
    pub fn fingerprint_name(self) -> &'static str {
        match self {
            Self::Cls => "First",
            Self::Max => "Max",
            Self::Mean => "Mean",
            Self::MeanSqrtLength => "SumOverRoot",
            Self::WeightedMean => "WeightedMean",
            Self::LastToken => "Last",
        }
    }

    fn apply(self, tokens: &[f32], hidden_size: usize) -> Vec<f32> {
        let rows = tokens.chunks_exact(hidden_size);
        let token_count = rows.len();
        let weighted_sum = |weight: &dyn Fn(usize) -> f32| {
            let mut sum = vec![0.0; hidden_size];
            for (index, row) in rows.clone().enumerate() {
                let weight = weight(index);
                for (sum, value) in sum.iter_mut().zip(row) {
                    *sum += weight * value;
                }
            }
            sum
        };
        match self {
            Self::Cls => weighted_sum(&|index| f32::from(index == 0)),
            Self::LastToken => weighted_sum(&|index| f32::from(index + 1 == token_count)),
            Self::Mean => weighted_sum(&|_| 1.0 / token_count as f32),
            Self::MeanSqrtLength => weighted_sum(&|_| 1.0 / (token_count as f32).sqrt()),
            Self::WeightedMean => {
                weighted_sum(&|index| (2 * index + 2) as f32 / (token_count * (token_count + 1)) as f32)
            }
            Self::Max => Vec::from_fn(hidden_size, |column| {
                rows.clone().map(|row| row[column]).reduce(f32::max).unwrap_or(0.0)
            }),
        }
    }
}

/// Applies pooling, dense layers and normalization to the network's output.
#[derive(Debug)]
pub(crate) struct PoolingHead {
    /// The dimension of a token embedding.
    pub hidden_size: usize,
    pooling: Vec<Pooling>,
    dense: Vec<DenseLayer>,
}

impl PoolingHead {
    pub fn new(hidden_size: usize, pooling: Vec<Pooling>) -> Self {
        Self { hidden_size, pooling, dense: Vec::new() }
    }

    pub fn load(hidden_size: usize, pooling: Vec<Pooling>, dense_modules: &[DenseConfig]) -> Result<Self> {
        let mut head = Self::new(hidden_size, pooling);
        for module in dense_modules {
            let dense = module.load(head.dimensions())?;
            head.dense.push(dense);
        }
        Ok(head)
    }

    pub fn dimensions(&self) -> usize {
        self.pool(&[]).len()
    }

    pub fn pool(&self, tokens: &[f32]) -> Vec<f32> {
        self.project_and_normalize(
            self.pooling.iter().flat_map(|mode| mode.apply(tokens, self.hidden_size)).collect(),
        )
    }

    /// Uses the mean in place of every mode, so that the result is comparable with that of [`Self::pool`].
    pub fn pool_mean(&self, tokens: &[f32]) -> Vec<f32> {
        self.project_and_normalize(Pooling::Mean.apply(tokens, self.hidden_size).repeat(self.pooling.len()))
    }

    fn project_and_normalize(&self, pooled: Vec<f32>) -> Vec<f32> {
        let mut vector = self.dense.iter().fold(pooled, |vector, dense| dense.apply(&vector));
        let norm = similarity(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
        for value in &mut vector {
            *value /= norm;
        }
        vector
    }
}
