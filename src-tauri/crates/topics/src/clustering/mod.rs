//! Clusters a library into topics, and each topic into sub-topics by the same method.

mod communities;
mod incremental;
mod merging;
mod outliers;
mod partition;
mod refinement;

use rayon::prelude::*;

pub use self::incremental::{extend_topics, match_topics};
use self::outliers::assign_outliers;
use self::partition::{Level, TOPIC_SAMPLE_SIZE, partition_documents};
use crate::document::Document;
use crate::feature_space::FeatureSpace;
use crate::selection::{list_indices, take_prefix};
use crate::topic::{Topic, build_topics_by_size};

/// The minimum number of documents in a topic that has sub-topics.
const MIN_PARENT_SIZE: usize = 8;

/// Returns the unnamed topics, largest first, followed by their sub-topics. A document that is in no topic is
/// Unsorted.
pub fn cluster_documents(documents: &[Document]) -> Vec<Topic> {
    let all_indices = list_indices(documents);
    let (mut groups, outliers) = partition_documents(documents, &all_indices, Level::Top);
    assign_outliers(&mut groups, &outliers, all_indices.len());
    let mut topics = build_topics_by_size(groups, None);
    let space = FeatureSpace::new(documents, take_prefix(&all_indices, TOPIC_SAMPLE_SIZE));
    let find_subtopics = |(parent, topic): (usize, &Topic)| {
        if topic.documents.len() < MIN_PARENT_SIZE {
            return Vec::new();
        }
        match partition_documents(documents, &topic.documents, Level::Sub(&space)) {
            (groups, _) if groups.len() < 2 => Vec::new(),
            (groups, _) => build_topics_by_size(groups, Some(parent)),
        }
    };
    let subtopics: Vec<_> = topics.par_iter().enumerate().flat_map_iter(find_subtopics).collect();
    topics.extend(subtopics);
    topics
}
