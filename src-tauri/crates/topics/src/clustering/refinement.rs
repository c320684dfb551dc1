//! Refines group boundaries with k-means.
//!
//! Community detection follows chains of near neighbours, and can assign a few documents to the wrong group.
//! Here each document is represented by its affinity to every group, through its neighbours and through the
//! group's centroid, and k-means is initialized from the current groups.

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::{KMeans, KMeansInit};
use ndarray::{Array2, Axis};

use super::communities::Graph;
use crate::neighbours::NeighbourIndex;
use crate::vector_math::normalize_rows;

/// The weight of neighbour affinity relative to centroid affinity.
const NEIGHBOUR_WEIGHT: f32 = 1.5;
const MAX_ITERATION_COUNT: u64 = 10;

pub(super) fn refine_groups(
    index: &NeighbourIndex,
    graph: &Graph,
    groups: Vec<Vec<usize>>,
) -> Vec<Vec<usize>> {
    if groups.len() < 2 {
        return groups;
    }
    let cluster_labels = index.to_cluster_labels(&groups);
    let mut edge_weights = Array2::zeros((cluster_labels.len(), groups.len()));
    for position in 0..cluster_labels.len() {
        for (group, weight) in graph
            .iter_neighbours(position)
            .filter_map(|(other, weight)| Some((cluster_labels[other]?, weight)))
        {
            edge_weights[[position, group]] += weight;
        }
    }
    let cosines = index.compute_group_cosines(&groups).mapv(|cosine| cosine.max(0.0));
    let affinities =
        normalize_rows(normalize_rows(cosines) + NEIGHBOUR_WEIGHT * normalize_rows(edge_weights));

    let mut centroids = Array2::zeros((groups.len(), groups.len()));
    for (mut centroid, group) in centroids.rows_mut().into_iter().zip(&groups) {
        for &position in group.iter() {
            centroid.scaled_add(1.0 / group.len() as f32, &affinities.row(position));
        }
    }
    let assigned = groups.concat();
    let observations = DatasetBase::from(affinities.select(Axis(0), &assigned));
    let k_means = KMeans::params(groups.len()).init_method(KMeansInit::Precomputed(centroids));
    let Ok(model) = k_means.n_runs(1).max_n_iterations(MAX_ITERATION_COUNT).fit(&observations) else {
        return groups;
    };

    let mut refined = vec![Vec::new(); groups.len()];
    for (position, group) in assigned.into_iter().zip(model.predict(observations.records())) {
        refined[group].push(position);
    }
    refined.retain(|group| group.len() > 1);
    refined
}
