//! Community detection in a weighted graph, by modularity.
//!
//! One run is the Louvain method (Blondel et al. 2008) with multilevel refinement. Runs are randomized, so
//! several are combined: nodes that share a community in every run are contracted to one node, and the
//! smaller graph is solved again (Ovelgönne and Geyer-Schulz 2013).

use fastrand::Rng;
use petgraph::csr::Csr;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

const RUN_COUNT: u64 = 8;
const MAX_SWEEP_COUNT: usize = 20;
/// A node is revisited only after neighbours with this fraction of its degree have moved.
const MIN_MOVED_FRACTION: f32 = 0.05;
/// In a large graph, modularity merges any two small groups that are connected. A node therefore joins a
/// community only if its edges to it have this fraction of its degree.
const MIN_EDGE_FRACTION: f32 = 0.03;

/// An undirected graph. Each edge is stored in both directions.
pub(crate) struct Graph {
    edges: Csr<(), f32>,
    degrees: Vec<f32>,
    total_weight: f32,
}

/// The community of each node, numbered from 0 without gaps.
pub(crate) type Labels = Vec<usize>;

impl Graph {
    /// Builds the graph from directed adjacency lists, by adding the reverse of each edge.
    pub fn from_adjacency_lists(rows: &[Vec<(u32, f32)>]) -> Self {
        let mut undirected_rows = rows.to_vec();
        for (node, row) in rows.iter().enumerate() {
            for &(other, weight) in row {
                undirected_rows[other as usize].push((node as u32, weight));
            }
        }
        let mut sums = SparseAccumulator::new(rows.len());
        Self::from_rows(undirected_rows.into_iter().map(|row| {
            for (other, weight) in row {
                sums.add(other as usize, weight);
            }
            sums.drain().collect()
        }))
    }

    fn from_rows(rows: impl Iterator<Item = Vec<(usize, f32)>>) -> Self {
        let (mut edges, mut degrees) = (Vec::new(), Vec::new());
        for (node, mut row) in rows.enumerate() {
            if row.is_empty() {
                // `Csr` omits nodes that have no edge.
                row.push((node, 0.0));
            }
            row.sort_unstable_by_key(|&(other, _)| other);
            degrees.push(row.iter().map(|&(_, weight)| weight).sum());
            edges.extend(row.into_iter().map(|(other, weight)| (node as u32, other as u32, weight)));
        }
        let edges = Csr::from_sorted_edges(&edges).expect("edges are sorted and unique");
        Self { edges, total_weight: degrees.iter().sum::<f32>().max(f32::MIN_POSITIVE), degrees }
    }

    pub fn iter_neighbours(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        let (others, weights) =
            (self.edges.neighbors_slice(node as u32), self.edges.edges_slice(node as u32));
        others.iter().zip(weights).map(|(&other, &weight)| (other as usize, weight))
    }

    /// A `resolution` above 1 gives smaller communities than standard modularity.
    pub fn detect_communities(&self, resolution: f32) -> Labels {
        let runs = self.run_ensemble(resolution);
        let cores = renumber_labels(
            (0..self.degrees.len()).map(|node| runs.iter().map(|run| run[node]).collect::<Vec<_>>()),
        );
        let coarse = self.contract_communities(&cores);
        let scored = coarse
            .run_ensemble(resolution)
            .into_iter()
            .map(|run| (coarse.compute_modularity(&run, resolution), run));
        let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("RUN_COUNT is positive");
        self.move_nodes(cores.iter().map(|&core| best[core]).collect(), resolution, &mut Rng::with_seed(0))
    }

    /// Returns the fraction of edge weight within communities, minus `resolution` times its expected value.
    pub fn compute_modularity(&self, labels: &[usize], resolution: f32) -> f32 {
        let coarse = self.contract_communities(labels);
        let compute_gain = |(node, degree): (usize, &f32)| {
            let internal_weight = coarse
                .iter_neighbours(node)
                .find(|&(other, _)| other == node)
                .map_or(0.0, |(_, weight)| weight);
            internal_weight / self.total_weight - resolution * (degree / self.total_weight).powi(2)
        };
        coarse.degrees.iter().enumerate().map(compute_gain).sum()
    }

    fn run_ensemble(&self, resolution: f32) -> Vec<Labels> {
        (0..RUN_COUNT)
            .into_par_iter()
            .map(|seed| self.run_louvain(resolution, &mut Rng::with_seed(seed)))
            .collect()
    }

    fn run_louvain(&self, resolution: f32, rng: &mut Rng) -> Labels {
        let labels = self.move_nodes((0..self.degrees.len()).collect(), resolution, rng);
        if count_communities(&labels) == labels.len() {
            return labels;
        }
        let merged = self.contract_communities(&labels).run_louvain(resolution, rng);
        self.move_nodes(labels.iter().map(|&label| merged[label]).collect(), resolution, rng)
    }

    /// Moves each node to the community with the highest modularity gain, until almost no node moves.
    fn move_nodes(&self, mut labels: Labels, resolution: f32, rng: &mut Rng) -> Labels {
        let mut volumes = vec![0.0; labels.len()];
        for (&label, degree) in labels.iter().zip(&self.degrees) {
            volumes[label] += degree;
        }
        let mut order: Vec<_> = (0..labels.len()).collect();
        rng.shuffle(&mut order);
        let mut edge_weights = SparseAccumulator::new(labels.len());
        // The edge weight of the neighbours that have moved to another community since each node's last
        // visit.
        let mut moved_weights = self.degrees.clone();
        for _ in 0..MAX_SWEEP_COUNT {
            let mut move_count = 0;
            for &node in &order {
                let (current_label, degree) = (labels[node], self.degrees[node]);
                if moved_weights[node] < MIN_MOVED_FRACTION * degree {
                    continue;
                }
                moved_weights[node] = 0.0;
                for (other, weight) in self.iter_neighbours(node).filter(|&(other, _)| other != node) {
                    edge_weights.add(labels[other], weight);
                }
                volumes[current_label] -= degree;
                let compute_gain = |label: usize, edge_weight: f32| {
                    edge_weight - resolution * degree * volumes[label] / self.total_weight
                };
                let mut best = (current_label, compute_gain(current_label, edge_weights.sums[current_label]));
                for (label, edge_weight) in edge_weights.drain() {
                    if compute_gain(label, edge_weight) > best.1 && edge_weight >= MIN_EDGE_FRACTION * degree
                    {
                        best = (label, compute_gain(label, edge_weight));
                    }
                }
                labels[node] = best.0;
                volumes[best.0] += degree;
                if best.0 != current_label {
                    move_count += 1;
                    for (other, weight) in self.iter_neighbours(node) {
                        moved_weights[other] += if labels[other] == best.0 { 0.0 } else { weight };
                    }
                }
            }
            if move_count <= labels.len() / 500 {
                break;
            }
        }
        renumber_labels(labels)
    }

    /// Returns the graph whose nodes are the communities of `labels`.
    fn contract_communities(&self, labels: &[usize]) -> Self {
        let mut edge_weights = SparseAccumulator::new(count_communities(labels));
        Self::from_rows(group_by_label(labels).iter().map(|nodes| {
            for (other, weight) in nodes.iter().flat_map(|&node| self.iter_neighbours(node)) {
                edge_weights.add(labels[other], weight);
            }
            edge_weights.drain().collect()
        }))
    }
}

fn count_communities(labels: &[usize]) -> usize {
    labels.iter().max().map_or(0, |last| last + 1)
}

/// Returns the nodes of each community.
pub(crate) fn group_by_label(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); count_communities(labels)];
    for (node, &label) in labels.iter().enumerate() {
        members[label].push(node);
    }
    members
}

pub(crate) fn renumber_labels<T: Eq + std::hash::Hash>(labels: impl IntoIterator<Item = T>) -> Labels {
    let mut numbers = FxHashMap::default();
    let get_number = |label| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    };
    labels.into_iter().map(get_number).collect()
}

/// A sparse accumulator: draining takes time proportional to the number of non-zero entries.
struct SparseAccumulator {
    sums: Vec<f32>,
    touched: Vec<usize>,
}

impl SparseAccumulator {
    fn new(size: usize) -> Self {
        Self { sums: vec![0.0; size], touched: Vec::new() }
    }

    fn add(&mut self, index: usize, weight: f32) {
        if self.sums[index] == 0.0 && weight > 0.0 {
            self.touched.push(index);
        }
        self.sums[index] += weight;
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, f32)> {
        self.touched.drain(..).map(|index| (index, std::mem::take(&mut self.sums[index])))
    }
}
