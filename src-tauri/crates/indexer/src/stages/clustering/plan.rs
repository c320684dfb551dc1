//! Decides how much of the library an update of the tags and topics processes.
//!
//! Above a small size, work on the whole library is done only after a fixed fraction of it has changed, so
//! the amortized cost of one document does not depend on the library's size.

use store::clusters::ClusteringState;

/// The fraction of a library that may change before it is clustered again. Until then new documents join
/// the existing topics, so that topics are stable.
const MAX_CLUSTER_DRIFT: f64 = 0.2;
/// The fraction that may change before all tags are chosen again.
const MAX_TAG_DRIFT: f64 = 0.02;
/// Up to this size, every change chooses all tags again.
const MAX_ALWAYS_RETAGGED: u32 = 1_000;
/// Bounds the memory of clustering. Further documents are appended to the result.
pub const MAX_CLUSTERED_DOCUMENTS: usize = 150_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ClusteringMode {
    /// Does what the changes since the last update call for.
    Incremental,
    Full,
    /// Like `Full`, for a library that is still being tagged and must be clustered again at the end.
    Preview,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    /// Gives the new documents existing tags and topics.
    Append,
    /// Keeps the topics, and chooses all tags again.
    Retag,
    Recluster,
}

#[derive(Debug, Clone, Copy)]
pub struct BacklogSize {
    pub added: u32,
    pub removed: u32,
}

/// Returns the action and the state after it, or `None` if there is nothing to do. After `Recluster` the
/// caller sets the `clustered_count`.
pub fn plan_clustering(
    mode: ClusteringMode,
    key: String,
    previous: &ClusteringState,
    backlog: BacklogSize,
    document_count: u32,
) -> Option<(Action, ClusteringState)> {
    // An edited document is both removed and added.
    let change_count = i64::from(backlog.added.max(backlog.removed));
    let is_incremental = mode == ClusteringMode::Incremental && key == previous.key;
    if is_incremental && change_count == 0 {
        return None;
    }
    let clustered_count = previous.clustered_count;
    let (cluster_drift, tag_drift) =
        (previous.cluster_drift + change_count, previous.tag_drift + change_count);
    let needs_retag = document_count <= MAX_ALWAYS_RETAGGED
        || tag_drift as f64 > MAX_TAG_DRIFT * f64::from(document_count)
            && (document_count as usize) < MAX_CLUSTERED_DOCUMENTS;
    Some(if !is_incremental || cluster_drift as f64 > MAX_CLUSTER_DRIFT * f64::from(clustered_count) {
        (Action::Recluster, ClusteringState { key, ..ClusteringState::default() })
    } else if needs_retag {
        (Action::Retag, ClusteringState { key, clustered_count, cluster_drift, tag_drift: 0 })
    } else {
        (Action::Append, ClusteringState { key, clustered_count, cluster_drift, tag_drift })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_state(clustered_count: u32) -> ClusteringState {
        ClusteringState { key: "key".into(), clustered_count, ..ClusteringState::default() }
    }

    fn plan_addition(previous: &ClusteringState, added: u32) -> Option<(Action, ClusteringState)> {
        let backlog = BacklogSize { added, removed: 0 };
        plan_clustering(
            ClusteringMode::Incremental,
            "key".into(),
            previous,
            backlog,
            previous.clustered_count + added,
        )
    }

    #[test]
    fn the_action_depends_on_the_fraction_that_changed() {
        for (document_count, added, expected) in [
            (100, 0, None),
            (0, 1, Some(Action::Recluster)),
            (100, 1, Some(Action::Retag)),
            (100, 21, Some(Action::Recluster)),
            (100_000, 1, Some(Action::Append)),
            (100_000, 3_000, Some(Action::Retag)),
            (1_000_000, 30_000, Some(Action::Append)),
            (1_000_000, 200_001, Some(Action::Recluster)),
        ] {
            let action = plan_addition(&create_state(document_count), added).map(|(action, _)| action);
            assert_eq!(action, expected, "{added} added to {document_count}");
        }
    }

    #[test]
    fn single_additions_accumulate() {
        let (mut state, mut actions) = (create_state(10_000), Vec::new());
        while actions.last() != Some(&Action::Recluster) {
            let (action, next) = plan_addition(&state, 1).unwrap();
            state = next;
            actions.push(action);
        }
        let retag_count = actions.iter().filter(|&&action| action == Action::Retag).count();
        assert_eq!((actions.len(), retag_count), (2_001, 9));
    }

    #[test]
    fn a_new_cache_key_reclusters_an_unchanged_library() {
        let backlog = BacklogSize { added: 0, removed: 0 };
        let plan = plan_clustering(ClusteringMode::Incremental, "new".into(), &create_state(50), backlog, 50);
        assert_eq!(plan.map(|(action, state)| (action, state.key)), Some((Action::Recluster, "new".into())));
    }
}
