//! Trains the ranker with Adam on a listwise cross-entropy loss over each document's candidates.

use catchword_keyphrases::catchword::{Candidate, DOCUMENT_FEATURE_COUNT, Ranker, softmax};
use ndarray::{Array, Array1, Array2, ArrayView2, Axis, Dimension, Ix1, Ix2, Zip, aview1, concatenate};

use crate::datasets::Dataset;

/// Networks from different seeds are averaged by concatenating their hidden layers.
const ENSEMBLE_SIZE: u64 = 4;
const HIDDEN_SIZE: usize = 48;
const STEP_COUNT: i32 = 1_600;
const BATCH_SIZE: usize = 16;
const LEARNING_RATE: f32 = 4e-3;
const WEIGHT_DECAY: f32 = 2e-3;
/// Twice the standard deviation of the noise, in standard deviations of the feature.
const NOISE_SCALE: f32 = 1.6;

/// The candidates of one document.
struct RankingList<'a> {
    candidates: &'a [Candidate],
    /// The standardized features, with one row per candidate.
    features: Array2<f32>,
    gains: Array1<f32>,
}

/// Trains on the documents for which `is_training_example(dataset, index)` is true.
pub fn train_ranker(datasets: &[Dataset], is_training_example: impl Fn(&Dataset, usize) -> bool) -> Ranker {
    let (mut lists, mut sampling_weights) = (Vec::new(), Vec::new());
    for dataset in datasets {
        let examples =
            dataset.examples.iter().enumerate().filter(|&(index, _)| is_training_example(dataset, index));
        let segments =
            examples.flat_map(|(_, example)| example.shortlist.segments.iter().zip(&example.gains));
        let labelled: Vec<_> = segments.filter(|(_, gains)| gains.iter().any(|&gain| gain > 0.0)).collect();
        sampling_weights.extend(labelled.iter().map(|_| dataset.weight / labelled.len() as f32));
        lists.extend(labelled.into_iter().map(|(segment, gains)| RankingList {
            candidates: segment,
            features: build_feature_matrix(segment),
            gains: gains.clone().into(),
        }));
    }
    let (mean, std_dev) = standardize(&mut lists);
    let mut total = 0.0;
    for sampling_weight in &mut sampling_weights {
        total += std::mem::replace(sampling_weight, total + *sampling_weight);
    }
    let networks: Vec<_> =
        (0..ENSEMBLE_SIZE).map(|seed| fit_network(&lists, &sampling_weights, seed)).collect();

    // Fold the standardization into the weights, so that inference takes raw features.
    let hidden: Vec<_> = networks.iter().map(|network| network.hidden.value.view()).collect();
    let hidden = concatenate(Axis(1), &hidden).expect("all networks have the same shape")
        / std_dev.insert_axis(Axis(1));
    let bias = Array1::from_iter(networks.iter().flat_map(|network| network.bias.value.to_vec()));
    let output = networks.iter().flat_map(|network| &network.output.value);
    let directions = networks.iter().map(|network| network.direction.value.clone());
    Ranker {
        output: output.map(|weight| weight / ENSEMBLE_SIZE as f32).collect(),
        bias: (bias - mean.dot(&hidden)).to_vec(),
        hidden: hidden.iter().copied().collect(),
        direction: (directions.reduce(|sum, direction| sum + direction).expect("ENSEMBLE_SIZE is not zero")
            / ENSEMBLE_SIZE as f32)
            .to_vec(),
    }
}

fn build_feature_matrix(candidates: &[Candidate]) -> Array2<f32> {
    let shape = (candidates.len(), candidates[0].features.len());
    Array2::from_shape_fn(shape, |(row, column)| candidates[row].features[column])
}

/// Standardizes the features in place, and returns their original means and standard deviations.
fn standardize(lists: &mut [RankingList]) -> (Array1<f32>, Array1<f32>) {
    let rows: Vec<ArrayView2<f32>> = lists.iter().map(|list| list.features.view()).collect();
    let all_features = concatenate(Axis(0), &rows).expect("the training set is not empty");
    let mean = all_features.mean_axis(Axis(0)).expect("every list has a candidate");
    // The lower bound keeps a rare feature from being scaled up excessively.
    let std_dev = all_features.std_axis(Axis(0), 0.0).mapv(|std_dev| std_dev.max(0.1));
    for RankingList { features, .. } in lists {
        *features = (&*features - &mean) / &std_dev;
    }
    (mean, std_dev)
}

struct Network {
    hidden: Parameter<Ix2>,
    bias: Parameter<Ix1>,
    output: Parameter<Ix1>,
    direction: Parameter<Ix1>,
}

/// Trains one network. `sampling_weights` holds the cumulative sampling weights of `lists`.
fn fit_network(lists: &[RankingList], sampling_weights: &[f32], seed: u64) -> Network {
    let mut rng = fastrand::Rng::with_seed(seed);
    let features = lists[0].features.ncols();
    let candidates = lists.iter().flat_map(|list| list.candidates);
    let dimensions = candidates.map(|candidate| candidate.vector.len()).max().unwrap_or(0);
    let mut sample_uniform = |scale: f32| scale * (2.0 * rng.f32() - 1.0);
    let mut network = Network {
        hidden: Parameter::new(Array2::from_shape_simple_fn((features, HIDDEN_SIZE), || {
            sample_uniform(0.08)
        })),
        bias: Parameter::new(Array1::zeros(HIDDEN_SIZE)),
        output: Parameter::new(Array1::from_shape_simple_fn(HIDDEN_SIZE, || sample_uniform(0.2))),
        direction: Parameter::new(Array1::zeros(dimensions)),
    };
    for step in 1..=STEP_COUNT {
        for _ in 0..BATCH_SIZE {
            let sample = rng.f32() * sampling_weights[sampling_weights.len() - 1];
            let list = &lists[sampling_weights.partition_point(|&total| total < sample)];
            network.accumulate_gradient(list, &add_noise(&list.features, &mut rng));
        }
        let learning_rate = LEARNING_RATE * (1.0 - step as f32 / STEP_COUNT as f32);
        network.hidden.apply_adam_step(step, learning_rate, WEIGHT_DECAY);
        network.bias.apply_adam_step(step, learning_rate, WEIGHT_DECAY);
        network.output.apply_adam_step(step, learning_rate, WEIGHT_DECAY);
        // The components of a unit vector are small, so their weights must be larger.
        network.direction.apply_adam_step(step, 3.0 * learning_rate, WEIGHT_DECAY / 5.0);
    }
    network
}

/// Adds noise to the document features, which would otherwise let the network identify the dataset and fit
/// its labelling conventions.
fn add_noise(features: &Array2<f32>, rng: &mut fastrand::Rng) -> Array2<f32> {
    let mut features = features.clone();
    for mut column in features.columns_mut().into_iter().take(DOCUMENT_FEATURE_COUNT) {
        column += NOISE_SCALE * (rng.f32() + rng.f32() + rng.f32() - 1.5);
    }
    features
}

impl Network {
    /// Accumulates the gradient of the cross-entropy between `gains` and the predicted probabilities.
    fn accumulate_gradient(
        &mut self,
        RankingList { candidates, gains, .. }: &RankingList,
        features: &Array2<f32>,
    ) {
        let activations =
            (features.dot(&self.hidden.value) + &self.bias.value).mapv_into(|activation| activation.max(0.0));
        let vectors = || candidates.iter().map(|candidate| aview1(&candidate.vector));
        let embedding_terms =
            vectors().map(|vector| if vector.is_empty() { 0.0 } else { vector.dot(&self.direction.value) });
        let probabilities = Array1::from(softmax(
            (activations.dot(&self.output.value) + Array1::from_iter(embedding_terms)).to_vec(),
        ));
        let errors = (probabilities * gains.sum() - gains) / BATCH_SIZE as f32;
        self.output.gradient += &errors.dot(&activations);
        for (vector, &error) in vectors().zip(&errors).filter(|(vector, _)| !vector.is_empty()) {
            self.direction.gradient.scaled_add(error, &vector);
        }
        let mut hidden_gradient = activations;
        for (mut row, error) in hidden_gradient.rows_mut().into_iter().zip(errors) {
            row.zip_mut_with(&self.output.value, |activation, weight| {
                *activation = f32::from(*activation > 0.0) * error * weight
            });
        }
        self.bias.gradient += &hidden_gradient.sum_axis(Axis(0));
        self.hidden.gradient += &features.t().dot(&hidden_gradient);
    }
}

/// A weight tensor with its Adam state (Kingma and Ba, 2015).
struct Parameter<D: Dimension> {
    value: Array<f32, D>,
    gradient: Array<f32, D>,
    /// The exponential moving averages of the gradient and of its square.
    moments: Array<(f32, f32), D>,
}

impl<D: Dimension> Parameter<D> {
    fn new(value: Array<f32, D>) -> Self {
        Self { gradient: value.map(|_| 0.0), moments: value.map(|_| (0.0, 0.0)), value }
    }

    fn apply_adam_step(&mut self, step: i32, learning_rate: f32, decay: f32) {
        let bias_correction = (1.0 - 0.9_f32.powi(step), 1.0 - 0.99_f32.powi(step));
        let cells = Zip::from(&mut self.value).and(&mut self.gradient).and(&mut self.moments);
        cells.for_each(|value, gradient, (first, second)| {
            let gradient = std::mem::take(gradient) + decay * *value;
            *first += 0.1 * (gradient - *first);
            *second += 0.01 * (gradient * gradient - *second);
            *value -=
                learning_rate * *first / bias_correction.0 / ((*second / bias_correction.1).sqrt() + 1e-8);
            // Flush to zero, because subnormal arithmetic is slow.
            if value.abs() < 1e-12 {
                *value = 0.0;
            }
        });
    }
}
