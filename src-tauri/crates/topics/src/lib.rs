//! Automatic tags, topics, related documents and the map of a library.
//!
//! [`cluster_documents`] or [`extend_topics`], followed by [`name_topics`], computes the topics.
//! [`choose_tags`] computes the tags of a whole library, and [`assign_tags`] those of one new document.
//!
//! Every function is pure, and its result does not depend on the number of threads. A document is
//! identified by its index in the slice. Pass documents sorted by content hash: large libraries are
//! sampled by taking a prefix, which is then unbiased and stable as the library grows.

mod clustering;
mod document;
mod feature_space;
mod fields;
mod headings;
mod label;
mod map;
mod merge_suggestions;
mod naming;
mod neighbours;
mod related;
mod selection;
mod tags;
mod term_hash;
mod terms;
mod topic;
mod vector_math;

pub use clustering::{cluster_documents, extend_topics, match_topics};
pub use document::{Document, Phrase, Phrases};
pub use map::{compute_map, extend_map};
pub use merge_suggestions::suggest_merges;
pub use naming::name_topics;
pub use related::{BACKGROUND_SAMPLE_SIZE, find_related, find_related_to};
pub use tags::{Assignment, KnownTag, Tag, TagVocabulary, assign_tags, choose_tags};
pub use terms::Terms;
pub use topic::Topic;

/// The cache key of [`Terms::from_text`]. Change it whenever that function's output changes, which
/// includes a change to the set of heading names and cue words.
pub const TERMS_KEY: &str = "terms/1";
/// The cache key of tags, topics, topic names and the map. Change it whenever their algorithms or the
/// subject headings change.
pub const CLUSTERING_KEY: &str = "clustering/1";
