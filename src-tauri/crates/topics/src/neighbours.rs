//! Exact nearest neighbours among a few thousand documents: a matrix product and an inverted index.

use ndarray::{Array1, Array2, aview1};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::feature_space::{FeatureSpace, FeatureVector};
use crate::selection::select_top_k;
use crate::term_hash::TermHash;

const QUERY_BATCH_SIZE: usize = 128;
const NEIGHBOUR_COUNT: usize = 15;

/// A position among the members of a [`NeighbourIndex`], and its similarity to the query.
pub(crate) type Neighbour = (u32, f32);

pub(crate) struct NeighbourIndex<'a> {
    documents: &'a [Document],
    pub members: &'a [u32],
    pub space: FeatureSpace,
    dense_matrix: Array2<f32>,
    postings: FxHashMap<TermHash, Vec<Neighbour>>,
}

/// The result of k-nearest-neighbour classification.
#[derive(Clone, Copy)]
pub(crate) struct Vote {
    pub group: usize,
    /// The similarity of the nearest neighbour.
    pub similarity: f32,
}

impl<'a> NeighbourIndex<'a> {
    pub fn new(documents: &'a [Document], members: &'a [u32]) -> Self {
        Self::build(documents, members, |_| true)
    }

    /// Builds an index that is valid only for searching with `queries`. It omits the posting lists of all
    /// other terms, which dominate the cost when there are few queries.
    pub fn for_queries(documents: &'a [Document], members: &'a [u32], queries: &[u32]) -> Self {
        let query_terms: FxHashSet<TermHash> = queries
            .iter()
            .flat_map(|&query| documents[query as usize].terms.iter())
            .map(|(term, _)| term)
            .collect();
        Self::build(documents, members, |term| query_terms.contains(&term))
    }

    fn build(documents: &'a [Document], members: &'a [u32], is_indexed: impl Fn(TermHash) -> bool) -> Self {
        let space = FeatureSpace::new(documents, members);
        let feature_vectors: Vec<_> =
            members.par_iter().map(|&member| space.project_document(&documents[member as usize])).collect();
        let mut postings = FxHashMap::<TermHash, Vec<Neighbour>>::default();
        for (position, features) in feature_vectors.iter().enumerate() {
            for &(term, weight) in &features.terms {
                if is_indexed(term) {
                    postings.entry(term).or_default().push((position as u32, weight));
                }
            }
        }
        Self {
            documents,
            members,
            dense_matrix: stack_dense_parts(&feature_vectors, space.dimensions),
            space,
            postings,
        }
    }

    pub fn get_document(&self, position: usize) -> &Document {
        &self.documents[self.members[position] as usize]
    }

    /// Returns the index in `groups`, if any, of each member.
    pub fn to_cluster_labels(&self, groups: &[Vec<usize>]) -> Vec<Option<usize>> {
        let mut cluster_labels = vec![None; self.members.len()];
        for (group, positions) in groups.iter().enumerate() {
            for &position in positions {
                cluster_labels[position] = Some(group);
            }
        }
        cluster_labels
    }

    /// Returns a row for each member, with its cosine to the sum of each group. A member is excluded from the
    /// sum of its own group.
    pub fn compute_group_cosines(&self, groups: &[Vec<usize>]) -> Array2<f32> {
        let cluster_labels = self.to_cluster_labels(groups);
        let mut sums = Array2::zeros((groups.len(), self.space.dimensions));
        for (mut sum, group) in sums.rows_mut().into_iter().zip(groups) {
            for &position in group {
                sum += &self.dense_matrix.row(position);
            }
        }
        let mut products = self.dense_matrix.dot(&sums.t());
        let mut self_products: Vec<_> =
            self.dense_matrix.rows().into_iter().map(|row| row.dot(&row)).collect();
        let mut totals = Array1::zeros(groups.len());
        for posting_list in self.postings.values() {
            totals.fill(0.0);
            for &(position, weight) in posting_list {
                if let Some(group) = cluster_labels[position as usize] {
                    totals[group] += weight;
                }
                self_products[position as usize] += weight * weight;
            }
            for &(position, weight) in posting_list {
                products.row_mut(position as usize).scaled_add(weight, &totals);
            }
        }
        let compute_squared_norm = |(group, positions): (usize, &Vec<usize>)| {
            positions.iter().map(|&position| products[[position, group]]).sum()
        };
        let squared_norms: Vec<f32> = groups.iter().enumerate().map(compute_squared_norm).collect();
        for ((position, group), product) in products.indexed_iter_mut() {
            let self_product =
                if cluster_labels[position] == Some(group) { self_products[position] } else { 0.0 };
            let exclusion_term = if self_product > 0.0 { self_product - 2.0 * *product } else { 0.0 };
            *product = (*product - self_product) / (squared_norms[group] + exclusion_term).max(1e-3).sqrt();
        }
        products
    }

    /// Calls `reduce` with the `count` nearest eligible members of each query, best first. A document is
    /// never its own neighbour.
    pub fn find_nearest<T: Send>(
        &self,
        queries: &[u32],
        count: usize,
        is_eligible: impl Fn(usize) -> bool + Sync,
        reduce: impl Fn(&[Neighbour]) -> T + Sync,
    ) -> Vec<T> {
        let search_batch = |queries: &[u32]| -> Vec<T> {
            let feature_vectors: Vec<_> = queries
                .iter()
                .map(|&query| self.space.project_document(&self.documents[query as usize]))
                .collect();
            let mut similarities =
                stack_dense_parts(&feature_vectors, self.space.dimensions).dot(&self.dense_matrix.t());
            let mut neighbours = Vec::new();
            let rows = similarities.rows_mut().into_iter().zip(&feature_vectors).zip(queries);
            rows.map(|((mut row, features), &query)| {
                for (term, weight) in &features.terms {
                    for &(position, other) in self.postings.get(term).into_iter().flatten() {
                        row[position as usize] += weight * other;
                    }
                }
                neighbours.clear();
                // The threshold rises as better neighbours are found, so most members cost one comparison.
                let mut threshold = 0.0;
                for (position, &similarity) in row.iter().enumerate() {
                    if similarity > threshold && self.members[position] != query && is_eligible(position) {
                        neighbours.push((position as u32, similarity));
                        if neighbours.len() == 4 * count {
                            select_top_k(&mut neighbours, count);
                            threshold = neighbours[count - 1].1;
                        }
                    }
                }
                select_top_k(&mut neighbours, count);
                reduce(&neighbours)
            })
            .collect()
        };
        queries.par_chunks(QUERY_BATCH_SIZE).flat_map_iter(search_batch).collect()
    }

    /// Classifies each query by a weighted vote of its neighbours. `groups` has the group of each member.
    pub fn predict_groups(&self, queries: &[u32], groups: &[Option<usize>]) -> Vec<Option<Vote>> {
        let count_votes = |neighbours: &[Neighbour]| {
            let mut votes = FxHashMap::<usize, f32>::default();
            for &(position, similarity) in neighbours {
                *votes.entry(groups[position as usize]?).or_default() += similarity.powi(3);
            }
            let mut votes: Vec<_> = votes.into_iter().collect();
            select_top_k(&mut votes, 1);
            Some(Vote { group: votes.first()?.0, similarity: neighbours[0].1 })
        };
        self.find_nearest(queries, NEIGHBOUR_COUNT, |position| groups[position].is_some(), count_votes)
    }
}

fn stack_dense_parts(feature_vectors: &[FeatureVector], dimensions: usize) -> Array2<f32> {
    let mut matrix = Array2::zeros((feature_vectors.len(), dimensions));
    for (mut row, features) in matrix.rows_mut().into_iter().zip(feature_vectors) {
        row.assign(&aview1(&features.dense));
    }
    matrix
}
