//! Computes a candidate's logit: a network with one hidden layer over its features, plus a linear term in
//! its embedding.

use std::sync::LazyLock;

use embedder::similarity;

use super::candidate::Candidate;

/// The embedding model that the bundled ranker was trained on. [`Ranker::direction`] is valid only in its
/// vector space. It is independent of the application's default model: change it only by retraining.
pub const RANKER_MODEL: &str = "all-MiniLM-L6-v2";

/// Written by the `train_ranker` example: each field of [`Ranker`] as length-prefixed little-endian `f32`s.
const BUNDLED_WEIGHTS: &[u8] = include_bytes!("../../models/ranker.bin");

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranker {
    /// The output layer's weight for each hidden unit.
    pub output: Vec<f32>,
    pub bias: Vec<f32>,
    /// The hidden layer's weights, row-major, with one row per feature.
    pub hidden: Vec<f32>,
    /// The weights of the linear term, in the vector space of [`RANKER_MODEL`].
    pub direction: Vec<f32>,
}

impl Ranker {
    pub fn get_bundled() -> &'static Self {
        static RANKER: LazyLock<Ranker> = LazyLock::new(|| Ranker::from_bytes(BUNDLED_WEIGHTS));
        &RANKER
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut values = bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value));
        let [output, bias, hidden, direction] = [(); 4].map(|()| {
            let length = values.next().unwrap_or_default() as usize;
            values.by_ref().take(length).collect()
        });
        Self { output, bias, hidden, direction }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fields = [&self.output, &self.bias, &self.hidden, &self.direction].into_iter();
        let values = fields.flat_map(|field| [field.len() as f32].into_iter().chain(field.iter().copied()));
        values.flat_map(f32::to_le_bytes).collect()
    }

    /// Returns the candidate's logit. Logits are comparable only within one document.
    pub(super) fn compute_logit(&self, Candidate { features, vector, .. }: &Candidate) -> f32 {
        similarity(&self.compute_activations(features), &self.output) + similarity(vector, &self.direction)
    }

    fn compute_activations(&self, features: &[f32]) -> Vec<f32> {
        assert_eq!(
            features.len() * self.bias.len(),
            self.hidden.len(),
            "the feature count does not match the weights: retrain the ranker"
        );
        let mut activations = self.bias.clone();
        for (&feature, weights) in features.iter().zip(self.hidden.chunks_exact(self.bias.len())) {
            if feature != 0.0 {
                for (activation, weight) in activations.iter_mut().zip(weights) {
                    *activation += feature * weight;
                }
            }
        }
        for activation in &mut activations {
            *activation = activation.max(0.0);
        }
        activations
    }
}

/// Converts `logits` to probabilities that sum to 1.
pub fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let max_logit = logits.iter().copied().fold(f32::MIN, f32::max);
    for logit in &mut logits {
        *logit = (*logit - max_logit).exp();
    }
    let sum: f32 = logits.iter().sum();
    for probability in &mut logits {
        *probability /= sum;
    }
    logits
}
