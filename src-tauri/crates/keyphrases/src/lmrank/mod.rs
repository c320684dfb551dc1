//! LMRank (Giarelis and Karacapilidis, IEEE Access 11, 2023): noun chunks, ranked by their cosine
//! with the document. `docs/papers.md` lists the departures from the paper.

mod candidates;
mod duplicates;

use embedder::{Embed, similarity};

use crate::document::Document;
use crate::error::Result;
use crate::extraction::Extraction;
use crate::options;
pub use crate::options::{LmRankOptions as Options, SetUp};
use crate::papers::{self, Body, ScoredPhrase, WeightedMean};
use crate::phrases::{self, Phrase};

pub(crate) fn extract_keyphrases(
    document: &Document,
    embedder: &dyn Embed,
    options: &options::Options,
) -> Result<Extraction> {
    let set_up = options.lmrank.set_up;
    let spans = candidates::find_candidates(document, set_up != SetUp::Deduplicate);
    let mut phrases = phrases::group_spans(document, spans);
    let get_surface_form =
        |phrase: &Phrase| document.get_surface_form(&phrase.select_display_mention(document).words);
    if matches!(set_up, SetUp::Deduplicate | SetUp::DeduplicateNounsAdjs) {
        let mut keep_mask =
            duplicates::compute_keep_mask(&phrases.iter().map(get_surface_form).collect::<Vec<_>>())
                .into_iter();
        phrases.retain(|_| keep_mask.next() == Some(true));
    }

    let vector = embed_document(document, embedder)?;
    let vectors = embedder.embed(&phrases.iter().map(get_surface_form).collect::<Vec<_>>())?;
    let max_weight = phrases.first().map_or(0.0, compute_position_weight);
    let scored = phrases.iter().zip(&vectors).map(|(phrase, phrase_vector)| {
        // Every divisor preserves the softmax's order. `max_weight` keeps scores on the cosine's scale.
        let weight =
            if set_up == SetUp::NounsAdjsPos { compute_position_weight(phrase) / max_weight } else { 1.0 };
        ScoredPhrase { phrase, vector: phrase_vector, score: weight * similarity(phrase_vector, &vector) }
    });
    let keyphrases = papers::select_top_k(document, scored.collect(), options);
    Ok(Extraction { language: document.language, keyphrases, vector, ..Extraction::default() })
}

/// Returns the numerator of the paper's equation 7, with μ = 1.
fn compute_position_weight(phrase: &Phrase) -> f32 {
    (1.0 / (phrase.mentions[0].words.start as f32 + 1.0)).exp()
}

fn embed_document(document: &Document, embedder: &dyn Embed) -> Result<Vec<f32>> {
    let body = Body::new(document);
    let mut chunks = Vec::new();
    for part in if document.language.is_spaced() { vec![&*body.text] } else { body.sentences().collect() } {
        chunks.extend(embedder.split(part, embedder.max_tokens())?.into_iter().map(|chunk| &part[chunk]));
    }
    let mut mean = WeightedMean::default();
    for (chunk, vector) in chunks.iter().zip(embedder.embed(&chunks)?) {
        mean.add(&vector, chunk.len());
    }
    papers::finish_document_vector(document, embedder, mean)
}
