//! Selects a library's automatic tags from the keyphrases that its documents share.
//!
//! A phrase becomes a tag if its documents are similar to each other and to the phrase's embedding. This
//! rejects words that are uninformative in this library, and documents that use a word in another sense.

mod acronyms;
mod assignment;
mod candidates;
mod incremental;
mod scoring;
mod variants;

use std::cmp::Reverse;

use self::acronyms::Acronyms;
pub use self::assignment::Tag;
use self::assignment::TagAssigner;
pub use self::incremental::{Assignment, KnownTag, TagVocabulary, assign_tags};
use crate::document::Document;

/// Returns the automatic tags, most used first. `embed` is as for [`name_topics`](crate::name_topics).
pub fn choose_tags<E>(
    documents: &[Document],
    embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>,
) -> Result<Vec<Tag>, E> {
    let acronyms = Acronyms::from_documents(documents);
    let mut candidates = candidates::collect_candidates(documents, &acronyms);
    variants::merge_word_forms(&mut candidates);
    variants::merge_surnames(&mut candidates);
    scoring::score_candidates(&mut candidates, documents);
    candidates.retain(|candidate| candidate.score > 0.0);
    scoring::penalize_irrelevant(&mut candidates, documents, embed)?;
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut assigner = TagAssigner::new(candidates, documents.len());
    assigner.assign_shared_tags();
    assigner.assign_own_keyphrases(documents, &acronyms);
    let mut tags = assigner.into_tags();
    tags.sort_by_key(|tag| Reverse(tag.documents.len()));
    Ok(tags)
}
