//! Scores matches: BM25 with weighted zones, plus semantic similarity, each scaled from 0 to 1.

use fixedbitset::FixedBitSet;
use store::{ContentId, Result};

use crate::Searcher;
use crate::api::Match;
use crate::matching::Strictness;
use crate::postings::Posting;
use crate::query::{Field, Query, TextClause};
use crate::query_expansion::{LanguageSet, is_stop_word};
use crate::semantic::SemanticMatches;
use crate::snapshot::iterate_set;
use crate::term::{Term, Zone};
use crate::vector_search::MIN_RELATED_COSINE;

const BM25_K1: f32 = 1.0;
const BM25_B: f32 = 0.5;
/// What an occurrence in each zone adds to the saturated term frequency.
const ZONE_BOOSTS: [(Zone, f32); 4] =
    [(Zone::Title, 0.2), (Zone::Name, 0.6), (Zone::UserTag, 1.5), (Zone::AutomaticTag, 0.1)];
/// The weight of two adjacent query words as a phrase.
const BIGRAM_WEIGHT: f32 = 0.1;
/// The weight of a compound, and of each of its parts.
const COMPOUND_WEIGHT: f32 = 0.6;

const UNRELATED_COSINE: f32 = 0.1;

/// The cosine of a good match. Semantic scores are scaled by it unless the best match exceeds it.
const GOOD_COSINE: f32 = 0.5;
/// The score from which a document with some of the words is related.
const MIN_RELATED_SCORE: f32 = 0.2;

/// A longer query is ranked by its first terms.
const MAX_RANKED_TERMS: usize = 96;
const MAX_RELATED_RESULTS: usize = 100;

#[derive(Clone, Copy)]
pub struct ScoredMatch {
    pub content_id: ContentId,
    /// Not negative, so the order of its bits is its own.
    pub score: f32,
    pub kind: Match,
}

struct LexicalScores {
    /// Indexed by content id.
    scores: Vec<f32>,
    /// The contents that have any of the terms.
    scored_ids: FixedBitSet,
}

pub struct WeightedTerm {
    pub term: Term,
    weight: f32,
}

impl Searcher<'_> {
    /// Returns every match, in no order.
    pub(crate) fn score_matches(
        &mut self,
        query: &Query,
        include_related: bool,
        semantic: Option<&SemanticMatches>,
    ) -> Result<Vec<ScoredMatch>> {
        let exact = self.find_matches(query, Strictness::Exact)?;
        let include_related = include_related && query.get_positive_terms().any(TextClause::is_optional);
        let mut candidates =
            if include_related { self.find_matches(query, Strictness::Related)? } else { exact.clone() };
        if candidates.is_clear() {
            return Ok(Vec::new());
        }
        let LexicalScores { scores: lexical, scored_ids: mut relevant } =
            self.compute_lexical_scores(query, &exact)?;
        // Any other document is no result, and does not affect the scale of the scores.
        relevant.union_with(&exact);
        if let Some(semantic) = semantic {
            relevant.union_with(&semantic.vectors.similar_ids);
        }
        candidates.intersect_with(&relevant);
        let (snapshot, ranks) = (self.snapshot, self.load_rank_column()?);
        let get_cosine = |id| {
            let semantic =
                semantic.filter(|it| it.languages.contains(snapshot.get_language_index(ranks.get(id))));
            semantic?.vectors.get_cosine(id)
        };
        let (mut max_lexical, mut max_cosine) = (f32::MIN_POSITIVE, GOOD_COSINE);
        for id in iterate_set(&candidates) {
            max_lexical = max_lexical.max(lexical[id.index()]);
            max_cosine = get_cosine(id).map_or(max_cosine, |cosine| cosine.max(max_cosine));
        }
        let (mut matches, mut related) = (Vec::with_capacity(exact.count_ones(..)), Vec::new());
        for content_id in iterate_set(&candidates) {
            let (lexical_score, cosine) = (lexical[content_id.index()] / max_lexical, get_cosine(content_id));
            // A document that the model cannot judge is neither promoted nor demoted by it.
            let scale =
                |cosine: f32| ((cosine - UNRELATED_COSINE) / (max_cosine - UNRELATED_COSINE)).max(0.0);
            let score = (lexical_score + cosine.map_or(lexical_score, scale)) / 2.0;
            if exact.contains(content_id.index()) {
                // Documents with all the words have the upper half of the scale.
                matches.push(ScoredMatch { content_id, score: (score + 1.0) / 2.0, kind: Match::Words });
            } else if lexical_score > 0.0 && score >= MIN_RELATED_SCORE
                || cosine.is_some_and(|cosine| cosine >= MIN_RELATED_COSINE)
            {
                related.push(ScoredMatch { content_id, score: score / 2.0, kind: Match::Related });
            }
        }
        crate::select_top_k(&mut related, MAX_RELATED_RESULTS, |it| (!it.score.to_bits(), it.content_id));
        matches.extend(related);
        Ok(matches)
    }

    fn compute_lexical_scores(&mut self, query: &Query, exact: &FixedBitSet) -> Result<LexicalScores> {
        let sum_boosts = |zones: usize| {
            ZONE_BOOSTS.iter().filter(|(zone, _)| zones as u8 & zone.bit() != 0).map(|(_, boost)| boost).sum()
        };
        let boosts: [f32; 256] = std::array::from_fn(sum_boosts);
        let (snapshot, ranks) = (self.snapshot, self.load_rank_column()?);
        let document_count = snapshot.document_count() as f32;
        let mean_word_count = (snapshot.columns.state.word_count as f32 / document_count).max(1.0);
        let (mut scores, mut scored_ids) = (vec![0.0; snapshot.id_limit()], snapshot.create_set([]));
        for WeightedTerm { term, weight } in
            self.list_ranked_terms(query).into_iter().chain(self.list_bigrams(query))
        {
            let stop_languages = LanguageSet::from_predicate(&snapshot.languages, |_, language| {
                term.as_single_word().is_some_and(|word| language.is_stop_word(word))
            });
            let found = self.find_postings(&term)?;
            let idf = compute_idf(found.postings.len() as f32, document_count);
            for &Posting { content_id, occurrences } in &found.postings {
                let entry = ranks.get(content_id);
                // A stop word does not make a document related.
                if !stop_languages.contains(snapshot.get_language_index(entry))
                    || exact.contains(content_id.index())
                {
                    scored_ids.insert(content_id.index());
                    let length_norm = 1.0 + BM25_B * (entry.word_count as f32 / mean_word_count - 1.0);
                    let frequency = occurrences.frequency;
                    let saturated = frequency * (BM25_K1 + 1.0) / (frequency + BM25_K1 * length_norm);
                    scores[content_id.index()] +=
                        weight * idf * (saturated + boosts[usize::from(occurrences.zones)]);
                }
            }
        }
        // Among the documents of a tag, those to which it is most central come first.
        for leaf in query.get_positive_leaves() {
            if let Query::Filter { field: Field::Tag, value, is_partial } = leaf {
                for member in self.list_filter_tag_members(value, *is_partial)? {
                    if exact.contains(member.content_id.index()) {
                        scores[member.content_id.index()] += member.weight;
                    }
                }
            }
        }
        Ok(LexicalScores { scores, scored_ids })
    }

    /// Lists each pair of adjacent words as a phrase: "stem cell" is more than a stem and a cell.
    fn list_bigrams(&self, query: &Query) -> Vec<WeightedTerm> {
        let Query::And(operands) = query else { return Vec::new() };
        let is_content = |clause: &TextClause| {
            clause.is_optional() && !is_stop_word(&clause.term, &self.snapshot.languages)
        };
        let bigrams = operands.windows(2).take(MAX_RANKED_TERMS).filter_map(|pair| match pair {
            [Query::Text(first), Query::Text(second)] if is_content(first) && is_content(second) => {
                let words = [&first.term.words[..], &second.term.words].concat();
                let term = Term { words, is_prefix: second.term.is_prefix, joined: None };
                Some(WeightedTerm { term, weight: BIGRAM_WEIGHT })
            }
            _ => None,
        });
        bigrams.collect()
    }

    /// Lists the terms that decide the order, and that snippets highlight.
    pub(crate) fn list_ranked_terms(&self, query: &Query) -> Vec<WeightedTerm> {
        let mut terms = Vec::<WeightedTerm>::new();
        for clause in query.get_positive_terms().take(MAX_RANKED_TERMS) {
            let parts = if clause.is_optional() { clause.term.split_parts() } else { Vec::new() };
            let weight = if parts.is_empty() { 1.0 } else { COMPOUND_WEIGHT };
            for term in [clause.term.clone()].into_iter().chain(parts) {
                if terms.len() < MAX_RANKED_TERMS && terms.iter().all(|listed| listed.term != term) {
                    terms.push(WeightedTerm { term, weight });
                }
            }
        }
        let is_content = |it: &WeightedTerm| !is_stop_word(&it.term, &self.snapshot.languages);
        if terms.iter().any(is_content) {
            terms.retain(is_content);
        }
        terms
    }
}

fn compute_idf(document_frequency: f32, document_count: f32) -> f32 {
    (1.0 + (document_count - document_frequency + 0.5) / (document_frequency + 0.5)).ln()
}
