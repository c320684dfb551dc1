//! Handles the documents that are similar to no group.

use crate::neighbours::Vote;
use crate::selection::select_top_k;

/// The maximum fraction of a library that stays Unsorted.
const MAX_UNSORTED_FRACTION: f32 = 0.02;
/// In a smaller library, each outlier becomes a topic.
const SMALL_LIBRARY_SIZE: usize = 50;

/// A document that is similar to no group, with its nearest group, if any.
pub(super) type Outlier = (u32, Option<Vote>);

/// Leaves the most distant `outliers` Unsorted, and adds each of the others to its nearest group.
pub(super) fn assign_outliers(groups: &mut Vec<Vec<u32>>, outliers: &[Outlier], library_size: usize) {
    if library_size < SMALL_LIBRARY_SIZE {
        groups.extend(outliers.iter().map(|&(outlier, _)| vec![outlier]));
    } else if groups.is_empty() {
        groups.push(outliers.iter().map(|&(outlier, _)| outlier).collect());
    } else {
        let get_nearest_group = |&(outlier, vote): &Outlier| {
            vote.map_or(((outlier, 0), 0.0), |vote| ((outlier, vote.group), vote.similarity))
        };
        let mut assignments: Vec<_> = outliers.iter().map(get_nearest_group).collect();
        select_top_k(
            &mut assignments,
            outliers.len().saturating_sub((MAX_UNSORTED_FRACTION * library_size as f32) as usize),
        );
        for ((outlier, group), _) in assignments {
            groups[group].push(outlier);
        }
    }
}
