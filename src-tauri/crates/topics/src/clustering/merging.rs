//! Merges communities. Modularity splits every large subject into parts, which are recognized by centroids
//! that point in the same direction from the library's mean.

use std::cmp::Reverse;

use ndarray::{Array2, Axis, aview1};

use super::communities::{self, Labels};
use crate::feature_space::{FeatureSpace, SKETCH_DIMENSIONS};
use crate::fields::compute_field_vector;
use crate::headings;
use crate::neighbours::NeighbourIndex;
use crate::selection::select_top_k;
use crate::vector_math::{add_vector, compute_cosine, dot};

/// Communities whose mean sketches have at least this cosine are merged in any library.
pub(super) const DUPLICATE_COSINE: f32 = 0.5;
/// The diversity at which the merge threshold would reach a cosine of 1.
const MAX_DIVERSITY: f32 = 10.0;
const MIN_MERGE_COSINE: f32 = 0.1;
/// After centring on a few large clusters, all small clusters point in the same direction. Merging therefore
/// also requires these cosines of the uncentred embeddings and of the field vectors.
const MIN_EMBEDDING_COSINE: f32 = 0.4;
const MIN_FIELD_COSINE: f32 = 0.55;
/// The minimum norm at which a mean field vector is informative.
const MIN_FIELD_NORM: f32 = 0.15;

/// A set of index members, with the sums of their sketches, uncentred embeddings and field vectors.
struct Cluster {
    positions: Vec<usize>,
    sketch: [f32; SKETCH_DIMENSIONS],
    embedding: Vec<f32>,
    fields: Vec<f32>,
}

impl Cluster {
    fn new(index: &NeighbourIndex, space: &FeatureSpace, positions: Vec<usize>) -> Self {
        let mut sketch = [0.0; SKETCH_DIMENSIONS];
        let (mut embedding, mut fields) = (vec![0.0; space.dimensions], vec![0.0; headings::count_fields()]);
        for document in positions.iter().map(|&position| index.get_document(position)) {
            add_vector(&mut sketch, &space.compute_sketch(document));
            add_vector(&mut embedding, &document.vector);
            add_vector(&mut fields, &compute_field_vector(document));
        }
        Self { positions, sketch, embedding, fields }
    }

    /// Returns the cosine of the sketches, or 0 if the clusters are in different fields.
    fn compute_similarity(&self, other: &Self) -> f32 {
        let has_field = |cluster: &Self| {
            dot(&cluster.fields, &cluster.fields).sqrt() >= MIN_FIELD_NORM * cluster.positions.len() as f32
        };
        let fields_differ = has_field(self)
            && has_field(other)
            && compute_cosine(&self.fields, &other.fields) < MIN_FIELD_COSINE;
        if fields_differ { 0.0 } else { compute_cosine(&self.sketch, &other.sketch) }
    }

    fn merge_cluster(&mut self, other: Self) {
        self.positions.extend(other.positions);
        add_vector(&mut self.sketch, &other.sketch);
        add_vector(&mut self.embedding, &other.embedding);
        add_vector(&mut self.fields, &other.fields);
    }
}

/// Merges each community into the most similar larger one, if their similarity reaches `min_cosine`.
pub(super) fn merge_duplicates(
    index: &NeighbourIndex,
    space: &FeatureSpace,
    labels: &[usize],
    min_cosine: f32,
) -> Labels {
    let mut communities = communities::group_by_label(labels);
    communities.sort_by_key(|community| Reverse(community.len()));
    let mut clusters: Vec<Cluster> = Vec::new();
    for community in communities.into_iter().map(|positions| Cluster::new(index, space, positions)) {
        let mut similarities: Vec<_> =
            clusters.iter().map(|cluster| cluster.compute_similarity(&community)).enumerate().collect();
        select_top_k(&mut similarities, 1);
        match similarities.first().filter(|&&(_, similarity)| similarity >= min_cosine) {
            Some(&(nearest, _)) => clusters[nearest].merge_cluster(community),
            None => clusters.push(community),
        }
    }
    let groups: Vec<_> = clusters.into_iter().map(|cluster| cluster.positions).collect();
    index.to_cluster_labels(&groups).into_iter().flatten().collect()
}

/// Merges related groups, such as football and tennis, into broad ones. The threshold falls with `diversity`,
/// so that a library of a few broad subjects has those as its top-level topics.
pub(super) fn merge_related(
    index: &NeighbourIndex,
    groups: Vec<Vec<usize>>,
    diversity: f32,
) -> Vec<Vec<usize>> {
    let mut clusters: Vec<_> =
        groups.into_iter().map(|group| Cluster::new(index, &index.space, group)).collect();
    let min_cosine = (diversity / MAX_DIVERSITY).powi(2).clamp(MIN_MERGE_COSINE, DUPLICATE_COSINE);
    loop {
        let pairs = (0..clusters.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let mut mergeable_pairs: Vec<_> = pairs
            .map(|(a, b)| ((a, b), clusters[a].compute_similarity(&clusters[b])))
            .filter(|&((a, b), similarity)| {
                similarity >= min_cosine
                    && compute_cosine(&clusters[a].embedding, &clusters[b].embedding) >= MIN_EMBEDDING_COSINE
            })
            .collect();
        select_top_k(&mut mergeable_pairs, 1);
        let Some(&((earlier, later), _)) = mergeable_pairs.first() else { break };
        let other = clusters.remove(later);
        clusters[earlier].merge_cluster(other);
    }
    clusters.into_iter().map(|cluster| cluster.positions).collect()
}

/// Returns the effective dimensionality of the group centroids: the participation ratio of their covariance.
pub(super) fn compute_diversity(index: &NeighbourIndex, groups: &[Vec<usize>]) -> f32 {
    let mut rows = Array2::zeros((groups.len(), SKETCH_DIMENSIONS));
    for (mut row, group) in rows.axis_iter_mut(Axis(0)).zip(groups) {
        row.scaled_add(
            (group.len() as f32).sqrt().recip(),
            &aview1(&Cluster::new(index, &index.space, group.clone()).sketch),
        );
    }
    let gram_matrix = rows.dot(&rows.t());
    gram_matrix.diag().sum().powi(2) / gram_matrix.pow2().sum().max(f32::MIN_POSITIVE)
}
