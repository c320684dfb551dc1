//! Partitions documents into an automatically chosen number of groups: detects the communities of a neighbour
//! graph, merges similar ones, and refines their boundaries with k-means.

use super::communities::{self, Graph};
use super::outliers::Outlier;
use super::{merging, refinement};
use crate::document::Document;
use crate::feature_space::{FeatureSpace, compute_sparseness};
use crate::neighbours::{Neighbour, NeighbourIndex};
use crate::selection::take_prefix;

/// The number of documents clustered in a library, and in a topic. The others are assigned by their nearest
/// neighbours in the sample, so that time is linear in the size of the library.
pub(super) const TOPIC_SAMPLE_SIZE: usize = 4_000;
pub(super) const SUBTOPIC_SAMPLE_SIZE: usize = 1_500;
const RESOLUTION: f32 = 1.25;
/// Modularity merges distinct subjects when there are many, so the resolution increases with diversity.
const RESOLUTION_PER_DIVERSITY: f32 = 0.5;
const MAX_RESOLUTION: f32 = 2.0;
/// The relative increase for a small library, whose subjects have only a few documents each.
const SPARSE_RESOLUTION_INCREASE: f32 = 0.8;
/// A topic whose best partition has a lower modularity has no sub-topics.
const MIN_MODULARITY: f32 = 0.15;
const MIN_SUBTOPIC_SIZE: usize = 3;
/// A community with a smaller fraction of the documents is kept only if it is dissimilar to all larger ones.
const MIN_COMMUNITY_FRACTION: f32 = 0.015;
/// Reduces the total edge weight of a document whose neighbours are all distant.
const DAMPING: f32 = 0.005;
/// The minimum similarity of an edge, and its increase in a small library, where all documents are
/// neighbours.
const MIN_EDGE_SIMILARITY: f32 = 0.02;
const SPARSE_EDGE_SIMILARITY_INCREASE: f32 = 0.06;

#[derive(Clone, Copy)]
pub(super) enum Level<'a> {
    Top,
    /// Within a topic. Holds the feature space of the whole library.
    Sub(&'a FeatureSpace),
}

pub(super) fn partition_documents(
    documents: &[Document],
    members: &[u32],
    level: Level,
) -> (Vec<Vec<u32>>, Vec<Outlier>) {
    let index = NeighbourIndex::new(
        documents,
        take_prefix(
            members,
            if matches!(level, Level::Top) { TOPIC_SAMPLE_SIZE } else { SUBTOPIC_SAMPLE_SIZE },
        ),
    );
    let graph = build_neighbour_graph(&index, compute_sparseness(documents));
    let groups = match level {
        Level::Top => find_topic_groups(&index, &graph, compute_sparseness(documents)),
        Level::Sub(library_space) => find_subtopic_groups(&index, &graph, library_space),
    };
    if groups.len() < 2 && matches!(level, Level::Sub(_)) {
        return Default::default();
    }
    let groups = refinement::refine_groups(&index, &graph, groups);

    let cluster_labels = index.to_cluster_labels(&groups);
    let is_assigned = |position: usize| cluster_labels.get(position).is_some_and(Option::is_some);
    let unassigned: Vec<_> = (0..members.len())
        .filter(|&position| !is_assigned(position))
        .map(|position| members[position])
        .collect();
    let mut groups: Vec<Vec<_>> =
        groups.iter().map(|group| group.iter().map(|&position| members[position]).collect()).collect();
    let outliers = assign_by_neighbours(&index, &cluster_labels, &mut groups, &unassigned);
    (groups, outliers)
}

fn find_topic_groups(index: &NeighbourIndex, graph: &Graph, sparseness: f32) -> Vec<Vec<usize>> {
    let find_groups = |resolution| {
        let labels = merging::merge_duplicates(
            index,
            &index.space,
            &graph.detect_communities(resolution),
            merging::DUPLICATE_COSINE,
        );
        select_groups(index, &labels, 2)
    };
    let mut groups = find_groups(RESOLUTION);
    let diversity = merging::compute_diversity(index, &groups);
    let resolution = (RESOLUTION_PER_DIVERSITY * diversity).min(MAX_RESOLUTION)
        * (1.0 + SPARSE_RESOLUTION_INCREASE * sparseness.powi(2));
    if resolution > RESOLUTION {
        groups = find_groups(resolution);
    }
    merging::merge_related(index, groups, diversity)
}

/// Any topic has communities in its own feature space. They become sub-topics only if they also differ in
/// `library_space`; the larger the topic, the smaller the required difference.
fn find_subtopic_groups(
    index: &NeighbourIndex,
    graph: &Graph,
    library_space: &FeatureSpace,
) -> Vec<Vec<usize>> {
    let min_cosine = (0.2 + 0.11 * (index.members.len() as f32).ln()).min(0.9);
    let labels = merging::merge_duplicates(index, library_space, &graph.detect_communities(1.0), min_cosine);
    if graph.compute_modularity(&labels, 1.0) < MIN_MODULARITY {
        return Vec::new();
    }
    select_groups(index, &labels, (labels.len() / 2).isqrt().max(MIN_SUBTOPIC_SIZE))
}

/// Appends each of `new_documents` to the group of its neighbours. Returns those without a close neighbour.
pub(super) fn assign_by_neighbours(
    index: &NeighbourIndex,
    cluster_labels: &[Option<usize>],
    groups: &mut [Vec<u32>],
    new_documents: &[u32],
) -> Vec<Outlier> {
    let mut outliers = Vec::new();
    for (&document, vote) in new_documents.iter().zip(index.predict_groups(new_documents, cluster_labels)) {
        match vote {
            Some(vote) if vote.similarity >= index.space.noise_floor => groups[vote.group].push(document),
            _ => outliers.push((document, vote)),
        }
    }
    outliers
}

/// Connects each document to its nearest neighbours. A high degree keeps a broad subject connected, and
/// squared weights separate a narrow one. Each document's edge weights sum to about 1, so that a set of near
/// duplicates does not dominate the graph.
fn build_neighbour_graph(index: &NeighbourIndex, sparseness: f32) -> Graph {
    let neighbour_count = (9 * index.members.len()).isqrt();
    let min_similarity = MIN_EDGE_SIMILARITY + SPARSE_EDGE_SIMILARITY_INCREASE * sparseness;
    let compute_edge_weights = |neighbours: &[Neighbour]| {
        if neighbours.first().is_none_or(|&(_, nearest)| nearest < index.space.noise_floor) {
            return Vec::new();
        }
        let edges = neighbours.iter().filter(|&&(_, similarity)| similarity >= min_similarity);
        let total = edges.clone().map(|(_, similarity)| similarity.powi(2)).sum::<f32>() + DAMPING;
        edges.map(|&(other, similarity)| (other, similarity.powi(2) / total)).collect()
    };
    Graph::from_adjacency_lists(&index.find_nearest(
        index.members,
        neighbour_count,
        |_| true,
        compute_edge_weights,
    ))
}

/// Selects the communities that can be topics: the large ones, and small ones that are dissimilar to those.
fn select_groups(index: &NeighbourIndex, labels: &[usize], min_size: usize) -> Vec<Vec<usize>> {
    let min_large_size = ((MIN_COMMUNITY_FRACTION * labels.len() as f32) as usize).max(min_size);
    let (mut groups, small_communities): (Vec<_>, Vec<_>) = communities::group_by_label(labels)
        .into_iter()
        .partition(|community| community.len() >= min_large_size);
    let cluster_labels = index.to_cluster_labels(&groups);
    let is_isolated = |community: &Vec<usize>| {
        let members: Vec<_> = community.iter().map(|&position| index.members[position]).collect();
        let votes = index.predict_groups(&members, &cluster_labels);
        2 * votes.iter().flatten().filter(|vote| vote.similarity >= 1.5 * index.space.noise_floor).count()
            < members.len()
    };
    groups.extend(
        small_communities
            .into_iter()
            .filter(|community| community.len() >= min_large_size.min(5))
            .filter(is_isolated),
    );
    groups
}
