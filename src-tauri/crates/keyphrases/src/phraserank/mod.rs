//! PhraseRank (Saad and Al Hameed, Kufa Journal of Engineering 16(2), 2025): PageRank on a graph of phrases,
//! weighted by proximity and cosine similarity. `docs/papers.md` lists the departures from the paper.

pub(crate) mod graph;

use std::ops::Range;

use embedder::Embed;
use language::{Language, PartOfSpeech};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::error::Result;
use crate::extraction::{Extraction, Graph, Keyphrase};
use crate::options::Options;
use crate::papers::{self, Body, ScoredPhrase, WeightedMean};
use crate::phraserank::graph::Mention;
use crate::phrases::{self, Phrase};

/// Context beyond a paragraph hardly changes a phrase's vector, and attention takes quadratic time.
const CONTEXT_TOKENS: usize = 256;
/// Large enough to keep all cores busy, and small enough to bound the memory for token vectors.
const CHUNKS_PER_BATCH: usize = 32;
/// Added to each position, so that the first word does not outweigh the rest of the opening.
const POSITION_OFFSET: f32 = 30.0;
/// The returned graph contains the keyphrases, plus the next best phrases up to this node count.
const DISPLAY_NODE_COUNT: usize = 30;

pub(crate) fn extract_keyphrases(
    document: &Document,
    embedder: &dyn Embed,
    options: &Options,
) -> Result<Extraction> {
    let phrases = phrases::group_spans(
        document,
        find_candidates(document).into_iter().map(papers::make_standalone_span),
    );
    let mentions = phrases.iter().enumerate().flat_map(|(index, phrase)| {
        phrase.mentions.iter().map(move |span| Mention { phrase: index, words: span.words.clone() })
    });
    let mut mentions: Vec<Mention> = mentions.collect();
    mentions.sort_by_key(|mention| mention.words.start);
    let (vector, vectors) = embed_phrases(document, phrases.len(), &mentions, embedder)?;
    let graph = graph::build_graph(mentions, &vectors);
    let scores =
        graph::compute_page_rank(&graph, &phrases.iter().map(compute_restart_weight).collect::<Vec<_>>());

    let max_score = scores.iter().copied().fold(0.0, f32::max);
    let scores: Vec<f32> = scores.into_iter().map(|score| score / max_score).collect();
    let scored = phrases.iter().zip(&vectors).zip(&scores);
    let scored = scored.map(|((phrase, vector), &score)| ScoredPhrase { phrase, vector, score });
    let keyphrases = papers::select_top_k(document, scored.collect(), options);
    let graph = Some(build_display_graph(document, &graph, &phrases, &scores, &keyphrases));
    Ok(Extraction { language: document.language, keyphrases, vector, graph, ..Extraction::default() })
}

/// Returns the noun phrases, except single generic words ("approach", "Abstract") and single letters.
fn find_candidates(document: &Document) -> Vec<Range<usize>> {
    let mut ranges = match document.language {
        Language::ENGLISH => find_adjective_noun_sequences(document),
        _ => papers::find_noun_phrases(document),
    };
    ranges.retain(|words| {
        let phrase = document.get_surface_form(words);
        words.len() > 1 || phrase.chars().count() > 1 && !document.language.is_generic_word(phrase)
    });
    ranges
}

/// Returns the maximal sequences of adjectives followed by nouns.
fn find_adjective_noun_sequences(document: &Document) -> Vec<Range<usize>> {
    let is_noun = |class: &PartOfSpeech| matches!(class, PartOfSpeech::Noun | PartOfSpeech::ProperNoun);
    let continues_phrase = |class: &PartOfSpeech, next: &PartOfSpeech| match class {
        PartOfSpeech::Adjective => *next == PartOfSpeech::Adjective || is_noun(next),
        _ => is_noun(class) && is_noun(next),
    };
    let (mut ranges, mut end) = (Vec::new(), 0);
    for sentence in papers::split_english_sentences(document) {
        for sequence in document.classes[sentence].chunk_by(continues_phrase) {
            end += sequence.len();
            if sequence.last().is_some_and(is_noun) && sequence.len() <= papers::MAX_PHRASE_WORDS {
                ranges.push(end - sequence.len()..end);
            }
        }
    }
    ranges
}

/// Returns the document's embedding and each phrase's, which is the mean of the contextual embeddings of its
/// `mentions`.
fn embed_phrases(
    document: &Document,
    phrase_count: usize,
    mentions: &[Mention],
    embedder: &dyn Embed,
) -> Result<(Vec<f32>, Vec<Vec<f32>>)> {
    let body = Body::new(document);
    let mut pending_mentions =
        mentions.iter().map(|mention| (mention.phrase, body.get_byte_range(&mention.words))).peekable();
    let (mut document_mean, mut phrase_means) =
        (WeightedMean::default(), vec![WeightedMean::default(); phrase_count]);
    let chunks = embedder.split(&body.text, CONTEXT_TOKENS.min(embedder.context_tokens()))?;
    for batch in chunks.chunks(CHUNKS_PER_BATCH) {
        let texts: Vec<&str> = batch.iter().map(|chunk| &body.text[chunk.clone()]).collect();
        for (chunk, tokens) in batch.iter().zip(embedder.embed_tokens(&texts, embedder.context_tokens())?) {
            document_mean.add(&tokens.pooled, chunk.len());
            while let Some((phrase, bytes)) = pending_mentions.next_if(|(_, bytes)| bytes.start < chunk.end) {
                let [start, end] = [bytes.start, bytes.end].map(|byte| byte.saturating_sub(chunk.start));
                if let Some(vector) = tokens.pool_range(start..end) {
                    phrase_means[phrase].add(&vector, 1);
                }
            }
        }
    }
    let vectors = phrase_means.into_iter().map(WeightedMean::into_unit_vector).collect();
    Ok((papers::finish_document_vector(document, embedder, document_mean)?, vectors))
}

/// Returns PositionRank's bias (Florescu and Caragea, 2017): the summed inverse positions of the words of
/// `phrase`.
fn compute_restart_weight(phrase: &Phrase) -> f32 {
    let positions = phrase.mentions.iter().flat_map(|mention| mention.words.clone());
    positions.map(|position| 1.0 / (position as f32 + POSITION_OFFSET)).sum()
}

fn build_display_graph(
    document: &Document,
    graph: &graph::PhraseGraph,
    phrases: &[Phrase],
    scores: &[f32],
    selected: &[Keyphrase],
) -> Graph {
    let first_occurrences: FxHashSet<&Range<usize>> =
        selected.iter().map(|keyphrase| &keyphrase.occurrences[0]).collect();
    let is_selected = |index: usize| {
        first_occurrences.contains(&document.get_byte_range(&phrases[index].mentions[0].words))
    };
    let mut order: Vec<usize> = (0..phrases.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order.sort_by_cached_key(|&index| !is_selected(index));
    order.truncate(DISPLAY_NODE_COUNT.max(selected.len()));

    let nodes = order.iter().map(|&index| (phrases[index].to_keyphrase(document, 0.0).text, scores[index]));
    let node_indices: FxHashMap<usize, u32> = order.iter().copied().zip(0..).collect();
    let edges = graph.edge_references().filter_map(|edge| {
        Some((
            *node_indices.get(&edge.source().index())?,
            *node_indices.get(&edge.target().index())?,
            *edge.weight(),
        ))
    });
    Graph { nodes: nodes.collect(), edges: edges.collect() }
}
