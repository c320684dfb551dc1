//! Selects a list without duplicates from scored candidates.

use std::ops::Range;

use embedder::Embed;

use super::candidate::Candidate;
use super::ranges::find_enclosing;
use crate::error::Result;
use crate::extraction::Keyphrase;
use crate::options::Options;
use crate::{acronyms, diversity};

const OVERLAP_PENALTY: f32 = 0.4;
/// These prefixes form a different name: "Sudan" is not short for "South Sudan".
const REGION_PREFIXES: [&str; 9] =
    ["North", "South", "East", "West", "Central ", "Inner ", "Upper ", "Lower ", "New "];

/// Greedily selects up to `top` of the `(candidate, probability)` pairs. Each selection lowers the
/// probabilities of its subphrases.
pub(super) fn select_distinct(mut remaining: Vec<(&Candidate, f32)>, top: usize) -> Vec<(&Candidate, f32)> {
    let is_numbered =
        |candidate: &&Candidate| !candidate.is_name && candidate.keyphrase.text.ends_with(char::is_numeric);
    let numbered: Vec<_> = remaining.iter().map(|&(candidate, _)| candidate).filter(is_numbered).collect();
    remaining.retain(|(candidate, _)| !candidate.is_truncated_name(&numbered));
    let mut selected: Vec<(&Candidate, f32)> = Vec::new();
    while selected.len() < top
        && let Some(index) =
            (0..remaining.len()).rev().max_by(|&a, &b| remaining[a].1.total_cmp(&remaining[b].1))
    {
        let (best, probability) = remaining.remove(index);
        if !selected.iter().any(|(higher_ranked, _)| best.is_duplicate_of(higher_ranked))
            && best.is_independent_of(&selected)
        {
            for (other, probability) in &mut remaining {
                *probability *= other.compute_novelty(best);
            }
            selected.push((best, probability));
        }
    }
    selected
}

impl Candidate {
    /// Whether this is an incomplete name: "van Beethoven" after "Ludwig", or "Apollo" if `numbered`
    /// contains "Apollo 11".
    fn is_truncated_name(&self, numbered: &[&Self]) -> bool {
        let is_name_suffix =
            self.standalone_occurrences.is_empty() && self.keyphrase.text.starts_with(char::is_lowercase);
        self.is_name && (is_name_suffix || numbered.iter().any(|full| full.stems == self.stems))
    }

    fn is_duplicate_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.keyphrase, &other.keyphrase);
        let is_surname_of = |short: &Self, full: &Self| {
            let is_region = REGION_PREFIXES.iter().any(|region| full.keyphrase.text.starts_with(region));
            short.is_name
                && full.is_name
                && short.stems.len() == 1
                && full.stems.ends_with(&short.stems)
                && !is_region
        };
        a.key == b.key
            || self.stems == other.stems
            || acronyms::is_initialism_of(&a.text, &b.text)
            || acronyms::is_initialism_of(&b.text, &a.text)
            || is_surname_of(self, other)
            || is_surname_of(other, self)
    }

    /// Whether this is a subphrase of none of `selected`, or also occurs as a complete noun phrase outside
    /// them.
    fn is_independent_of(&self, selected: &[(&Self, f32)]) -> bool {
        let mut superphrases =
            selected.iter().filter(|(higher_ranked, _)| self.is_subphrase_of(higher_ranked)).peekable();
        superphrases.peek().is_none()
            || self.standalone_occurrences.iter().any(|occurrence| {
                !superphrases.clone().any(|(higher_ranked, _)| higher_ranked.contains_range(occurrence))
            })
    }

    /// Returns a factor that decreases with the fraction of occurrences that lie inside `higher_ranked`.
    fn compute_novelty(&self, higher_ranked: &Self) -> f32 {
        if !self.is_subphrase_of(higher_ranked) {
            return 1.0;
        }
        let occurrences = &self.keyphrase.occurrences;
        let contained_count =
            occurrences.iter().filter(|occurrence| higher_ranked.contains_range(occurrence)).count();
        1.0 - OVERLAP_PENALTY * contained_count as f32 / occurrences.len() as f32
    }

    fn is_subphrase_of(&self, other: &Self) -> bool {
        other.stems.windows(self.stems.len().max(1)).any(|window| window == self.stems)
    }

    fn contains_range(&self, occurrence: &Range<usize>) -> bool {
        find_enclosing(&self.keyphrase.occurrences, occurrence, |range| range).is_some()
    }
}

/// Selects `options.top` keyphrases from `pool` by maximal marginal relevance, preserving their order.
pub(super) fn select_diverse(
    pool: &[Keyphrase],
    embedder: &dyn Embed,
    options: &Options,
) -> Result<Vec<Keyphrase>> {
    let vectors = embedder.embed(&pool.iter().map(|keyphrase| &*keyphrase.text).collect::<Vec<_>>())?;
    let items =
        pool.iter().zip(&vectors).map(|(keyphrase, vector)| (keyphrase.score / pool[0].score, &vector[..]));
    let mut selected: Vec<_> =
        diversity::rank_by_mmr(items.collect(), options.diversity).take(options.top).collect();
    selected.sort_unstable();
    Ok(selected.into_iter().map(|index| pool[index].clone()).collect())
}
