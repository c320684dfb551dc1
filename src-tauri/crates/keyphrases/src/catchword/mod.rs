//! The default method: a small neural ranker over noun phrases, with one short forward pass of the embedder.
//!
//! `docs/keyphrases.md` describes the steps. The public items exist for the `train_ranker` example.

mod author_keywords;
mod candidate;
mod context_features;
mod embedding_features;
mod excerpt;
mod features;
mod generation;
mod ranges;
mod ranker;
mod segmentation;
mod selection;
mod vocabulary;

use embedder::Embed;
use language::{Language, PartOfSpeech};
use text::Text;

use crate::document::Document;
use crate::error::Result;
use crate::extraction::{Extraction, Keyphrase};
use crate::options::Options;
pub use candidate::Candidate;
use embedding_features::EmbeddingFeatures;
use excerpt::Excerpt;
pub use features::DOCUMENT_FEATURE_COUNT;
use generation::ShortlistEntry;
pub use ranker::{RANKER_MODEL, Ranker, softmax};
use vocabulary::Vocabulary;

/// The maximum body size that is processed in full, about 25 pages.
pub(crate) const MAX_BODY_BYTES: usize = 96_000;
/// An English excerpt rarely exceeds this length.
const MAX_EXCERPT_TOKENS: usize = 320;
/// Added to the logit of an author keyword. It is not learned, because the training sets omit keyword lists.
const AUTHOR_KEYWORD_BONUS: f32 = 1.5;
/// A score is the probability that the phrase is drawn at least once in this many samples from the ranker's
/// softmax.
const DRAW_COUNT: i32 = 8;
/// Maximal marginal relevance selects from a pool of this many times `Options::top` keyphrases.
const DIVERSITY_POOL_FACTOR: usize = 3;

/// A document's most probable candidates, with their features.
pub struct Shortlist {
    /// The candidates of each topical segment. Most documents have one segment.
    pub segments: Vec<Vec<Candidate>>,
    vector: Vec<f32>,
}

pub(crate) fn extract_keyphrases(
    document: &Document,
    embedder: &dyn Embed,
    options: &Options,
) -> Result<Extraction> {
    let shortlist = Shortlist::from_document(document, embedder)?;
    let keyphrases = if options.diversity > 0.0 {
        let pool =
            shortlist.select_top_k(Ranker::get_bundled(), options.top.saturating_mul(DIVERSITY_POOL_FACTOR));
        selection::select_diverse(&pool, embedder, options)?
    } else {
        shortlist.select_top_k(Ranker::get_bundled(), options.top)
    };
    Ok(Extraction { language: document.language, keyphrases, vector: shortlist.vector, ..Default::default() })
}

impl Shortlist {
    pub fn from_text(text: &Text, embedder: &dyn Embed) -> Result<Self> {
        Self::from_document(&Document::from_text(text, MAX_BODY_BYTES), embedder)
    }

    /// Returns at most `top` keyphrases, sorted by descending score.
    pub fn select_top_k(&self, ranker: &Ranker, top: usize) -> Vec<Keyphrase> {
        let scored = self.segments.iter().flat_map(|segment| {
            let compute_logit = |candidate: &Candidate| {
                ranker.compute_logit(candidate)
                    + AUTHOR_KEYWORD_BONUS * f32::from(candidate.is_author_keyword)
            };
            let probabilities = softmax(segment.iter().map(compute_logit).collect());
            segment.iter().zip(probabilities)
        });
        let selected = selection::select_distinct(scored.collect(), top).into_iter();
        let to_keyphrase = |(candidate, probability): (&Candidate, f32)| Keyphrase {
            score: 1.0 - (1.0 - probability).powi(DRAW_COUNT),
            ..candidate.keyphrase.clone()
        };
        selected.map(to_keyphrase).collect()
    }

    fn from_document(document: &Document, embedder: &dyn Embed) -> Result<Self> {
        let vocabulary = Vocabulary::new(document);
        let Some(sentence) = segmentation::find_topic_boundary(document, &vocabulary) else {
            return Self::from_segment(document, &vocabulary, embedder);
        };
        let [first, second] =
            document.split_at(sentence).map(|segment| Self::from_document(&segment, embedder));
        let (first, second) = (first?, second?);
        let first_weight =
            first.segments.len() as f32 / (first.segments.len() + second.segments.len()) as f32;
        let weighted_mean =
            first.vector.iter().zip(&second.vector).map(|(a, b)| first_weight * a + (1.0 - first_weight) * b);
        let vector = embedding_features::normalize(weighted_mean.collect());
        Ok(Self { segments: first.segments.into_iter().chain(second.segments).collect(), vector })
    }

    fn from_segment(document: &Document, vocabulary: &Vocabulary, embedder: &dyn Embed) -> Result<Self> {
        let shortlist = generation::generate_shortlist(document, vocabulary);
        let excerpt = Excerpt::new(document, &shortlist);
        let tokens = embedder.embed_tokens(&[&excerpt.text], MAX_EXCERPT_TOKENS)?.remove(0);
        let is_language_supported = document.language == Language::ENGLISH || embedder.is_multilingual();
        let is_ranker_model = embedder.model_name() == RANKER_MODEL;
        let embeddings = embedding_features::compute_features(&excerpt, &tokens, is_language_supported);
        let extractor = features::FeatureExtractor::new(document, vocabulary, &shortlist);
        let to_candidate = |(entry, embedding): (&ShortlistEntry, EmbeddingFeatures)| {
            let standalone_occurrences =
                entry.phrase.mentions.iter().filter(|mention| mention.is_standalone());
            Candidate {
                keyphrase: entry.phrase.to_keyphrase(document, 0.0),
                features: [&extractor.compute_features(entry)[..], &embedding.features].concat(),
                vector: if is_ranker_model { embedding.vector } else { Vec::new() },
                stems: vocabulary
                    .iter_terms(&entry.words)
                    .map(|term| vocabulary.get_stem(term).text.clone())
                    .collect(),
                standalone_occurrences: standalone_occurrences
                    .map(|mention| document.get_byte_range(&mention.words))
                    .collect(),
                is_author_keyword: entry.is_author_keyword,
                is_name: document.classes[entry.words.clone()]
                    .iter()
                    .all(|&class| class == PartOfSpeech::ProperNoun),
            }
        };
        Ok(Self {
            segments: vec![shortlist.iter().zip(embeddings).map(to_candidate).collect()],
            vector: tokens.pooled,
        })
    }
}
