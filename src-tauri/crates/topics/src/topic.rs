//! The [`Topic`] type and its hierarchy.

use std::cmp::Reverse;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Topic {
    /// Empty until [`name_topics`](crate::name_topics) sets it.
    pub name: String,
    /// The index of the parent topic in the same list.
    pub parent: Option<usize>,
    /// Document indices in ascending order, including those of the sub-topics.
    pub documents: Vec<u32>,
}

/// Yields the indices of the topics whose parent is `parent`.
pub(crate) fn iter_children(topics: &[Topic], parent: Option<usize>) -> impl Iterator<Item = usize> {
    (0..topics.len()).filter(move |&topic| topics[topic].parent == parent)
}

pub(crate) fn build_topics_by_size(mut groups: Vec<Vec<u32>>, parent: Option<usize>) -> Vec<Topic> {
    for group in &mut groups {
        group.sort_unstable();
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups.into_iter().map(|documents| Topic { name: String::new(), parent, documents }).collect()
}
