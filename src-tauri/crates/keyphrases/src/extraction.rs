//! The result types of keyphrase extraction.

use std::ops::Range;

use language::Language;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extraction {
    pub language: Language,
    /// Sorted by descending score.
    pub keyphrases: Vec<Keyphrase>,
    /// Up to three keyphrases that represent the document.
    pub themes: Vec<String>,
    /// The document's embedding, with unit length.
    pub vector: Vec<f32>,
    /// The phrase graph, if the method ranks on one.
    pub graph: Option<Graph>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Keyphrase {
    /// A surface form from the document, with normalized whitespace.
    pub text: String,
    /// The [`language::make_phrase_key`] of `text`.
    pub key: String,
    /// The acronym that the document defines for the phrase.
    pub acronym: Option<String>,
    /// In `0.0..=1.0`.
    pub score: f32,
    /// The sorted byte ranges in [`text::Text::content`] of all surface forms of the phrase.
    pub occurrences: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graph {
    /// `(phrase, score)` pairs.
    pub nodes: Vec<(String, f32)>,
    /// `(source, target, weight)` triples, where `source` and `target` index `nodes`.
    pub edges: Vec<(u32, u32, f32)>,
}
