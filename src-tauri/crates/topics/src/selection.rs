//! Prefix and top-k selection.

/// Returns the first `count` items, or all of them if there are fewer.
pub(crate) fn take_prefix<T>(items: &[T], count: usize) -> &[T] {
    &items[..items.len().min(count)]
}

pub(crate) fn list_indices<T>(items: &[T]) -> Vec<u32> {
    (0..items.len() as u32).collect()
}

/// Truncates `scored` to its `count` highest scores, in descending order. Ties go to the lower id, so the
/// result does not depend on the input order.
pub(crate) fn select_top_k<Id: Ord>(scored: &mut Vec<(Id, f32)>, count: usize) {
    let compare = |a: &(Id, f32), b: &(Id, f32)| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0));
    if count < scored.len() {
        scored.select_nth_unstable_by(count, compare);
        scored.truncate(count);
    }
    scored.sort_unstable_by(compare);
}
