//! The input of the ranker and of selection.

use std::ops::Range;

use crate::extraction::Keyphrase;

pub struct Candidate {
    pub keyphrase: Keyphrase,
    pub features: Vec<f32>,
    /// The phrase's contextual embedding minus the document's embedding. It is empty unless the embedder
    /// runs the model that the ranker was trained on.
    pub vector: Vec<f32>,
    /// The stems of the phrase's content words.
    pub(super) stems: Vec<String>,
    /// The byte ranges of the occurrences that are complete noun phrases.
    pub(super) standalone_occurrences: Vec<Range<usize>>,
    pub(super) is_name: bool,
    pub(super) is_author_keyword: bool,
}
