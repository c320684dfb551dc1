//! The averaged perceptron (Collins, 2002) with a margin. It uses integer arithmetic, so training is
//! reproducible on every machine.

use catchword_language::english::weights::{Feature, compute_scores, reduce_hash};
use fastrand::Rng;

/// The number of largest weights that are clipped, which gives finer quantization steps for the rest.
const CLIPPED_WEIGHT_COUNT: usize = 100;

/// A table of weights in training, for `N` classes.
pub struct Perceptron<const N: usize> {
    pub weights: Vec<i16>,
    /// The sum of each weight's deltas multiplied by their step, from which its average is computed.
    weighted_deltas: Vec<i64>,
    step: i64,
    /// The percentage of features omitted from each update, for regularization.
    dropout_percent: u8,
    pub rng: Rng,
}

impl<const N: usize> Perceptron<N> {
    pub fn new(size: usize, dropout_percent: u8) -> Self {
        let (weights, weighted_deltas) = (vec![0; size], vec![0; size]);
        Self { weights, weighted_deltas, step: 1, dropout_percent, rng: Rng::with_seed(1) }
    }

    pub fn next_example(&mut self) {
        self.step += 1;
    }

    /// Adds each `(class, delta)` of `deltas` to the weights of `features`.
    pub fn update(&mut self, features: &[Feature], deltas: &[(usize, i16)]) {
        for &feature in features {
            if self.rng.u8(..100) < self.dropout_percent {
                continue;
            }
            let row = reduce_hash(feature, self.weights.len() - N);
            for &(class, delta) in deltas {
                self.weights[row + class] += delta;
                self.weighted_deltas[row + class] += i64::from(delta) * self.step;
            }
        }
    }

    /// Updates the weights unless a class in the bit set `gold_classes` outscores all others by `margin`.
    /// Returns the predicted class.
    pub fn train_step(
        &mut self,
        features: &[Feature],
        class_count: usize,
        gold_classes: u64,
        margin: i16,
    ) -> usize {
        self.next_example();
        let scores = compute_scores::<N>(&self.weights, features);
        let [best_gold, best_other] = [1, 0].map(|is_gold| {
            let candidates = (0..class_count).filter(|class| gold_classes >> class & 1 == is_gold);
            candidates
                .max_by_key(|&class| scores[class])
                .expect("gold_classes must be a non-empty proper subset")
        });
        if scores[best_gold] < scores[best_other] + margin {
            self.update(features, &[(best_gold, 1), (best_other, -1)]);
        }
        if scores[best_gold] >= scores[best_other] { best_gold } else { best_other }
    }

    /// Returns the averaged weights, quantized to signed bytes.
    pub fn finish(self) -> Vec<u8> {
        let sums = self.weights.iter().zip(&self.weighted_deltas);
        let sums: Vec<i64> = sums.map(|(&weight, deltas)| i64::from(weight) * self.step - deltas).collect();
        let mut magnitudes: Vec<i64> = sums.iter().map(|sum| sum.abs()).collect();
        let clip_threshold = *magnitudes.select_nth_unstable(sums.len() - CLIPPED_WEIGHT_COUNT).1;
        let rounded = sums.iter().map(|sum| (254 * sum + clip_threshold).div_euclid(2 * clip_threshold));
        rounded.map(|weight| weight.clamp(-127, 127) as u8).collect()
    }
}
