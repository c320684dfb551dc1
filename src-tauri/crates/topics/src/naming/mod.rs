//! Names each topic with a subject heading, if one fits, and with the keyphrases that add to the heading.

mod composition;
mod heading_classifier;
mod phrases;

use rayon::prelude::*;

use self::composition::NameCandidates;
use self::heading_classifier::{HeadingClassifier, HeadingDistribution};
use crate::document::Document;
use crate::selection::{list_indices, take_prefix};
use crate::topic::{Topic, iter_children};

/// The number of documents sampled from a topic, and from the rest of its parent.
const TOPIC_SAMPLE_SIZE: usize = 200;
const BACKGROUND_SAMPLE_SIZE: usize = 600;

/// Names the `topics` whose name is empty, each differently from its parent and siblings. A sub-topic for
/// which no name is found is removed; its documents stay in the parent.
///
/// `embed` returns a unit vector for each text, from the model that embedded `documents`. It is called only
/// if a topic is unnamed. Its first call always has the same texts, the subject headings, so it can be
/// cached.
pub fn name_topics<E>(
    documents: &[Document],
    topics: &mut Vec<Topic>,
    embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>,
) -> Result<(), E> {
    let unnamed: Vec<_> = (0..topics.len()).filter(|&index| topics[index].name.is_empty()).collect();
    if unnamed.is_empty() {
        return Ok(());
    }
    let name_candidates =
        build_name_candidates(documents, topics, &unnamed, &HeadingClassifier::new(&embed)?);
    for (index, candidates) in unnamed.into_iter().zip(name_candidates) {
        let parent = topics[index].parent;
        let parent_name = parent.map(|parent| topics[parent].name.as_str());
        let siblings: Vec<_> =
            iter_children(topics, parent).map(|other| topics[other].name.as_str()).collect();
        topics[index].name = candidates.compose_name(parent_name, &siblings, &embed)?.unwrap_or_default();
    }
    // Parents precede all sub-topics, so removing a sub-topic does not invalidate a `parent` index.
    topics.retain(|topic| !topic.name.is_empty());
    Ok(())
}

fn build_name_candidates(
    documents: &[Document],
    topics: &[Topic],
    unnamed: &[usize],
    classifier: &HeadingClassifier,
) -> Vec<NameCandidates> {
    let select_documents =
        |indices: &[u32]| indices.iter().map(|&index| &documents[index as usize]).collect::<Vec<_>>();
    let sample_topic = |topic: &Topic| select_documents(take_prefix(&topic.documents, TOPIC_SAMPLE_SIZE));
    // Only the unnamed topics and their siblings are compared.
    let is_compared = |topic: &Topic| unnamed.iter().any(|&index| topics[index].parent == topic.parent);
    let distributions: Vec<HeadingDistribution> = topics
        .par_iter()
        .map(|topic| {
            if is_compared(topic) {
                classifier.classify_documents(&sample_topic(topic))
            } else {
                HeadingDistribution::default()
            }
        })
        .collect();
    let all_indices = list_indices(documents);
    let build_for_topic = |&index: &usize| {
        let topic = &topics[index];
        let parent_documents = topic.parent.map_or(&all_indices, |parent| &topics[parent].documents);
        let others = parent_documents.iter().filter(|index| topic.documents.binary_search(index).is_err());
        let others: Vec<_> = others.copied().take(BACKGROUND_SAMPLE_SIZE).collect();
        let siblings = iter_children(topics, topic.parent).filter(|&other| other != index);
        let background = HeadingDistribution::compute_mean(
            siblings.map(|other| (&distributions[other], topics[other].documents.len())),
        );
        let topic_documents = sample_topic(topic);
        let headings = distributions[index].propose_headings(&background, &topic_documents);
        NameCandidates::new(
            headings,
            phrases::find_candidates(&topic_documents, &select_documents(&others)),
            &topic_documents,
        )
    };
    unnamed.par_iter().map(build_for_topic).collect()
}
