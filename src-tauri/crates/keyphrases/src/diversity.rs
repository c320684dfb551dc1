//! Maximal marginal relevance (Carbonell and Goldstein, 1998).

use embedder::similarity;

/// Yields the indices of `items`, which are `(score, unit vector)` pairs, in selection order. Each step
/// maximizes `(1 - diversity) * score - diversity * max_similarity`. Ties go to the lowest index.
pub(crate) fn rank_by_mmr(items: Vec<(f32, &[f32])>, diversity: f32) -> impl Iterator<Item = usize> {
    // `(index, maximum cosine to a selected item)` pairs, by ascending score.
    let mut remaining: Vec<_> = (0..items.len()).rev().map(|index| (index, 0.0_f32)).collect();
    remaining.sort_by(|a, b| items[a.0].0.total_cmp(&items[b.0].0));
    std::iter::from_fn(move || {
        if diversity == 0.0 {
            return Some(remaining.pop()?.0);
        }
        let mmr_score =
            |index: usize| (1.0 - diversity) * items[remaining[index].0].0 - diversity * remaining[index].1;
        let best_index = (0..remaining.len()).max_by(|&a, &b| mmr_score(a).total_cmp(&mmr_score(b)))?;
        let (selected, _) = remaining.remove(best_index);
        for (other, max_similarity) in &mut remaining {
            *max_similarity = max_similarity.max(similarity(items[*other].1, items[selected].1));
        }
        Some(selected)
    })
}
