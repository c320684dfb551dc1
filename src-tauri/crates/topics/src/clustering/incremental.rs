//! Keeps topics stable: assigns new documents to existing topics, and matches a new clustering to the old
//! one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outliers::{Outlier, assign_outliers};
use super::partition::{
    Level, SUBTOPIC_SAMPLE_SIZE, TOPIC_SAMPLE_SIZE, assign_by_neighbours, partition_documents,
};
use crate::document::Document;
use crate::neighbours::NeighbourIndex;
use crate::selection::{list_indices, select_top_k, take_prefix};
use crate::topic::{Topic, build_topics_by_size, iter_children};

/// The number of documents of each topic that are added to the sample, so that small topics are represented.
const REPRESENTATIVE_COUNT: usize = 5;
/// A new topic needs this many new documents, and they must be this fraction of their cluster.
const MIN_NEW_TOPIC_SIZE: usize = 3;
const MIN_NEW_FRACTION: f32 = 0.8;
const MAX_NEW_SAMPLE_SIZE: usize = 1_000;
/// The minimum Jaccard similarity of matching topics.
const MIN_JACCARD: f32 = 0.25;

/// Assigns the documents at `new_indices`, and any Unsorted ones, to topics. No other document moves.
/// `topics` keep their indices and names; new, unnamed topics are appended.
pub fn extend_topics(documents: &[Document], mut topics: Vec<Topic>, new_indices: &[u32]) -> Vec<Topic> {
    let all_indices = list_indices(documents);
    let new_set: FxHashSet<_> = new_indices.iter().copied().collect();
    for topic in &mut topics {
        topic.documents.retain(|document| !new_set.contains(document));
    }
    let top_level_indices: Vec<_> = iter_children(&topics, None).collect();
    let mut groups: Vec<_> =
        top_level_indices.iter().map(|&topic_index| topics[topic_index].documents.clone()).collect();
    groups.extend(find_new_groups(documents, new_indices, &new_set));

    let assigned: FxHashSet<_> = groups.iter().flatten().copied().collect();
    let unassigned: Vec<_> =
        all_indices.iter().copied().filter(|document| !assigned.contains(document)).collect();
    let outliers =
        assign_to_groups(documents, take_prefix(&all_indices, TOPIC_SAMPLE_SIZE), &mut groups, &unassigned);
    assign_outliers(&mut groups, &outliers, all_indices.len());

    let new_groups = groups.split_off(top_level_indices.len());
    for (topic_index, mut group) in top_level_indices.into_iter().zip(groups) {
        let new_documents = group[topics[topic_index].documents.len()..].to_vec();
        group.sort_unstable();
        let subtopics: Vec<_> = iter_children(&topics, Some(topic_index)).collect();
        let mut groups: Vec<_> =
            subtopics.iter().map(|&subtopic| topics[subtopic].documents.clone()).collect();
        if !groups.is_empty() {
            // The documents in no sub-topic form an extra group, so that similar documents also stay in none.
            let in_subtopics: FxHashSet<_> = groups.iter().flatten().collect();
            let remainder =
                topics[topic_index].documents.iter().filter(|document| !in_subtopics.contains(document));
            groups.push(remainder.copied().collect());
            assign_to_groups(
                documents,
                take_prefix(&group, SUBTOPIC_SAMPLE_SIZE),
                &mut groups,
                &new_documents,
            );
        }
        for (topic, mut group) in subtopics.into_iter().zip(groups).chain([(topic_index, group)]) {
            group.sort_unstable();
            topics[topic].documents = group;
        }
    }
    topics.extend(build_topics_by_size(new_groups, None));
    topics
}

/// Returns the groups that would consist almost entirely of new documents if the library were clustered
/// again.
fn find_new_groups(documents: &[Document], new_indices: &[u32], new_set: &FxHashSet<u32>) -> Vec<Vec<u32>> {
    if new_indices.len() < MIN_NEW_TOPIC_SIZE {
        return Vec::new();
    }
    let old_indices = (0..documents.len() as u32).filter(|document| !new_set.contains(document));
    let members: Vec<_> = take_prefix(new_indices, MAX_NEW_SAMPLE_SIZE)
        .iter()
        .copied()
        .chain(old_indices)
        .take(TOPIC_SAMPLE_SIZE)
        .collect();
    let select_new_group = |group: Vec<u32>| {
        let new_members: Vec<_> =
            group.iter().copied().filter(|document| new_set.contains(document)).collect();
        let min_size = MIN_NEW_TOPIC_SIZE.max((MIN_NEW_FRACTION * group.len() as f32).ceil() as usize);
        (new_members.len() >= min_size).then_some(new_members)
    };
    partition_documents(documents, &members, Level::Top).0.into_iter().filter_map(select_new_group).collect()
}

/// Appends each of `new_documents` to the group of its neighbours in `sample`. Returns the outliers.
fn assign_to_groups(
    documents: &[Document],
    sample: &[u32],
    groups: &mut [Vec<u32>],
    new_documents: &[u32],
) -> Vec<Outlier> {
    if new_documents.is_empty() {
        return Vec::new();
    }
    let group_by_document: FxHashMap<u32, usize> = groups
        .iter()
        .enumerate()
        .flat_map(|(index, group)| group.iter().map(move |&document| (document, index)))
        .collect();
    let mut members = sample.to_vec();
    members.extend(groups.iter().flat_map(|group| take_prefix(group, REPRESENTATIVE_COUNT)));
    members.sort_unstable();
    members.dedup();
    let cluster_labels: Vec<_> =
        members.iter().map(|member| group_by_document.get(member).copied()).collect();
    assign_by_neighbours(
        &NeighbourIndex::for_queries(documents, &members, new_documents),
        &cluster_labels,
        groups,
        new_documents,
    )
}

/// Returns the index in `old_topics` that matches each of `new_topics`. The matching is one-to-one, and may
/// cross levels. Both lists must use the same document indices.
pub fn match_topics(old_topics: &[Topic], new_topics: &[Topic]) -> Vec<Option<usize>> {
    let mut old_topics_by_document = FxHashMap::<u32, Vec<usize>>::default();
    for (index, topic) in old_topics.iter().enumerate() {
        for &document in &topic.documents {
            old_topics_by_document.entry(document).or_default().push(index);
        }
    }
    let mut pairs = Vec::new();
    for (new_index, topic) in new_topics.iter().enumerate() {
        // Documents that are in no old topic are ignored.
        let memberships: Vec<_> =
            topic.documents.iter().filter_map(|document| old_topics_by_document.get(document)).collect();
        let mut intersection = FxHashMap::<usize, usize>::default();
        for &old_index in memberships.iter().copied().flatten() {
            *intersection.entry(old_index).or_default() += 1;
        }
        for (old_index, intersection) in intersection {
            let jaccard = intersection as f32
                / (memberships.len() + old_topics[old_index].documents.len() - intersection) as f32;
            let is_same_level = topic.parent.is_some() == old_topics[old_index].parent.is_some();
            if jaccard >= MIN_JACCARD {
                pairs.push(((new_index, old_index), if is_same_level { jaccard } else { 0.7 * jaccard }));
            }
        }
    }
    select_top_k(&mut pairs, usize::MAX);
    let mut matches = vec![None; new_topics.len()];
    let mut matched_old_indices = FxHashSet::default();
    for ((new_index, old_index), _) in pairs {
        if matches[new_index].is_none() && matched_old_indices.insert(old_index) {
            matches[new_index] = Some(old_index);
        }
    }
    matches
}
