//! The phrase co-occurrence graph, and weighted PageRank on it.

use std::ops::Range;

use embedder::similarity;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;

/// Mentions that start more than this many words apart are ignored: a word pair would add less than 0.0004.
pub(crate) const WINDOW_WORDS: usize = 50;
const DAMPING: f32 = 0.85;
/// Each iteration multiplies the error by `DAMPING`, so less than 0.01% of it remains.
const ITERATION_COUNT: usize = 60;

/// Node indices equal phrase indices.
pub(crate) type PhraseGraph = UnGraph<(), f32>;

pub(crate) struct Mention {
    pub phrase: usize,
    pub words: Range<usize>,
}

/// Builds the graph. An edge's weight is the phrases' summed inverse squared distances times the cosine of
/// their `vectors`. Edges without a positive weight are omitted.
pub(crate) fn build_graph(mut mentions: Vec<Mention>, vectors: &[Vec<f32>]) -> PhraseGraph {
    mentions.sort_by_key(|mention| mention.words.start);
    let mut pairs = Vec::new();
    for (index, first) in mentions.iter().enumerate() {
        let distance = |second: &Mention| second.words.start - first.words.start;
        for second in mentions[index + 1..].iter().take_while(|second| distance(second) <= WINDOW_WORDS) {
            if first.phrase != second.phrase && first.words.end <= second.words.start {
                let pair = (first.phrase.min(second.phrase), first.phrase.max(second.phrase));
                pairs.push((pair, compute_proximity(&first.words, &second.words)));
            }
        }
    }
    pairs.sort_by_key(|&(pair, _)| pair);

    let mut graph = PhraseGraph::default();
    let nodes: Vec<NodeIndex> = vectors.iter().map(|_| graph.add_node(())).collect();
    for cooccurrences in pairs.chunk_by(|a, b| a.0 == b.0) {
        let (a, b) = cooccurrences[0].0;
        let weight = cooccurrences.iter().map(|cooccurrence| cooccurrence.1).sum::<f32>()
            * similarity(&vectors[a], &vectors[b]);
        if weight > 0.0 {
            graph.add_edge(nodes[a], nodes[b], weight);
        }
    }
    graph
}

/// Evaluates the paper's equation 2 over all word pairs of two mentions. `first` must precede `second`.
fn compute_proximity(first: &Range<usize>, second: &Range<usize>) -> f32 {
    let distances = first.clone().flat_map(|a| second.clone().map(move |b| b - a));
    distances.map(|distance| (distance as f32).powi(-2)).sum()
}

/// Returns the weighted degree of each node.
pub(crate) fn compute_strengths(graph: &PhraseGraph) -> Vec<f32> {
    let compute_strength = |node| graph.edges(node).fold(0.0, |sum, edge| sum + edge.weight());
    graph.node_indices().map(compute_strength).collect()
}

/// Returns the stationary distribution of a random walk that follows edges in proportion to their weights.
/// It restarts in proportion to `restart_weights`, and always does so from an isolated node.
pub(crate) fn compute_page_rank(graph: &PhraseGraph, restart_weights: &[f32]) -> Vec<f32> {
    let (strengths, total) = (compute_strengths(graph), restart_weights.iter().sum::<f32>());
    let mut scores: Vec<f32> = restart_weights.iter().map(|weight| weight / total).collect();
    for _ in 0..ITERATION_COUNT {
        let outflow: Vec<f32> =
            scores.iter().zip(&strengths).map(|(score, sum)| DAMPING * score / sum).collect();
        scores.fill(0.0);
        for edge in graph.edge_references() {
            let (a, b) = (edge.source().index(), edge.target().index());
            scores[a] += outflow[b] * edge.weight();
            scores[b] += outflow[a] * edge.weight();
        }
        let restart_mass = 1.0 - scores.iter().sum::<f32>();
        for (score, weight) in scores.iter_mut().zip(restart_weights) {
            *score += restart_mass * weight / total;
        }
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_edges(mentions: &[(usize, usize)], vectors: &[[f32; 2]]) -> Vec<(usize, usize, f32)> {
        let mentions = mentions.iter().map(|&(phrase, word)| Mention { phrase, words: word..word + 1 });
        let graph = build_graph(
            mentions.collect(),
            &vectors.iter().map(|vector| vector.to_vec()).collect::<Vec<_>>(),
        );
        graph
            .edge_references()
            .map(|edge| (edge.source().index(), edge.target().index(), *edge.weight()))
            .collect()
    }

    #[test]
    fn an_edge_sums_inverse_squared_distances_times_the_cosine() {
        let actual = build_edges(&[(0, 0), (0, 6), (1, 2)], &[[1.0, 0.0], [0.5, 0.75_f32.sqrt()]]);
        assert_eq!(actual, [(0, 1, (1.0 / 4.0 + 1.0 / 16.0) * 0.5)]);
    }

    #[test]
    fn proximity_sums_over_all_word_pairs() {
        assert_eq!(compute_proximity(&(0..2), &(2..3)), 1.0 / 4.0 + 1.0);
    }

    #[test]
    fn opposite_distant_and_overlapping_phrases_have_no_edge() {
        assert_eq!(build_edges(&[(0, 0), (1, 1)], &[[1.0, 0.0], [-1.0, 0.0]]), []);
        assert_eq!(build_edges(&[(0, 0), (1, WINDOW_WORDS + 1)], &[[1.0, 0.0]; 2]), []);
        assert_eq!(build_edges(&[(0, 3), (1, 3)], &[[1.0, 0.0]; 2]), []);
    }

    #[test]
    fn ranks_solve_the_score_equation() {
        let mut graph = PhraseGraph::from_edges([(0, 1, 3.0), (1, 2, 1.0)]);
        graph.add_node(());
        let [a, b, c, isolated] = compute_page_rank(&graph, &[4.0, 1.0, 2.0, 3.0])[..] else {
            panic!("four nodes")
        };
        let restart_weights = 1.0 - DAMPING + DAMPING * isolated;
        let expected = [
            DAMPING * b * 0.75 + restart_weights * 0.4,
            DAMPING * (a + c) + restart_weights * 0.1,
            restart_weights * 0.3,
        ];
        assert!(
            [a, b, isolated].iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-4)
        );
        assert!((a + b + c + isolated - 1.0).abs() < 1e-5);
    }
}
