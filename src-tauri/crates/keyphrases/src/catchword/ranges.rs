//! Binary search over sorted ranges.

use std::ops::Range;

/// Returns the index of the item whose range contains `inner`. `items` must be sorted by range.
pub(super) fn find_enclosing<T>(
    items: &[T],
    inner: &Range<usize>,
    get_range: impl Fn(&T) -> &Range<usize>,
) -> Option<usize> {
    let index = items.partition_point(|item| get_range(item).end < inner.end);
    items.get(index).is_some_and(|item| get_range(item).start <= inner.start).then_some(index)
}
