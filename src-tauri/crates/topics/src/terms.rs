//! A document's highest-weighted words and bigrams, as hashes with weights.

use language::{Language, Word, make_phrase_key, split_words};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use text::{BlockKind, Text};

use crate::headings::LocalizedHeadings;
use crate::label::compute_specificity;
use crate::selection::select_top_k;
use crate::term_hash::{TermHash, hash_term};

const MAX_TERM_COUNT: usize = 128;
/// A longer document is sampled in evenly spaced segments that total this size.
const MAX_SAMPLE_BYTES: usize = 100_000;
const SEGMENT_BYTES: usize = 1_000;
/// The weights of a common word, a heading's cue word and a bigram, relative to 1 for a rare word.
const COMMON_WORD_WEIGHT: f32 = 0.4;
const CUE_WEIGHT: f32 = 0.85;
const BIGRAM_WEIGHT: f32 = 1.2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// In ascending order.
    terms: Box<[TermHash]>,
    /// Scaled so that the maximum is 255.
    weights: Box<[u8]>,
}

impl Terms {
    /// Selects the terms of `text`. Stored results are valid for one [`TERMS_KEY`](crate::TERMS_KEY).
    pub fn from_text(text: &Text, language: Language) -> Self {
        let mut statistics = FxHashMap::<TermHash, (u32, f32)>::default();
        for (spelling, count, is_bigram) in count_spellings(text, language) {
            let (total, rarity) =
                statistics.entry(hash_term(&make_phrase_key(spelling, language))).or_insert((0, f32::MAX));
            *total += count;
            *rarity = rarity.min(
                compute_specificity(spelling, language, COMMON_WORD_WEIGHT)
                    * if is_bigram { BIGRAM_WEIGHT } else { 1.0 },
            );
        }
        let localized_headings = LocalizedHeadings::get(language);
        let compute_weight = |(term, (count, rarity)): (TermHash, (u32, f32))| {
            let is_cue =
                localized_headings.is_some_and(|headings| !headings.get_cued_headings(term).is_empty());
            (term, (1.0 + (count as f32).ln()) * if is_cue { rarity.max(CUE_WEIGHT) } else { rarity })
        };
        // Heading names are kept at any frequency, because they are good tags.
        let is_heading = |&(term, _): &(TermHash, f32)| {
            localized_headings.is_some_and(|headings| headings.is_heading(term))
        };
        let (headings, mut selected): (Vec<_>, Vec<_>) =
            statistics.into_iter().map(compute_weight).partition(is_heading);
        select_top_k(&mut selected, MAX_TERM_COUNT);
        selected.extend(headings);
        let max_weight = selected.iter().map(|&(_, weight)| weight).fold(0.0, f32::max);
        selected.sort_unstable_by_key(|&(term, _)| term);
        Self {
            terms: selected.iter().map(|&(term, _)| term).collect(),
            weights: selected.iter().map(|&(_, weight)| (255.0 * weight / max_weight).ceil() as u8).collect(),
        }
    }

    /// Yields each term with its weight, from 0 to 1.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (TermHash, f32)> {
        self.terms.iter().zip(&self.weights).map(|(&term, &weight)| (term, f32::from(weight) / 255.0))
    }
}

/// Yields `(spelling, count, is_bigram)` for each content word and each repeated bigram of content words.
/// Occurrences in the title and in headings count double.
fn count_spellings(text: &Text, language: Language) -> impl Iterator<Item = (&str, u32, bool)> {
    // Non-content words map to `None`, so that each spelling is classified once.
    let mut unigrams = FxHashMap::<&str, Option<u32>>::default();
    let mut bigrams = FxHashMap::<&str, (u32, u32)>::default();
    for (kind, segment) in sample_segments(text) {
        let increment = if matches!(kind, BlockKind::Title | BlockKind::Heading) { 2 } else { 1 };
        let mut previous: Option<Word> = None;
        for word in split_words(segment) {
            let unigram = unigrams
                .entry(word.text)
                .or_insert_with(|| is_content_word(word.text, language).then_some(0));
            let Some(count) = unigram else { continue };
            *count += increment;
            if let Some(previous_word) =
                previous.filter(|previous| matches!(&segment[previous.range.end..word.range.start], "" | " "))
            {
                let (occurrences, count) =
                    bigrams.entry(&segment[previous_word.range.start..word.range.end]).or_default();
                *occurrences += 1;
                *count += increment;
            }
            previous = Some(word);
        }
    }
    let bigrams = bigrams
        .into_iter()
        .filter_map(|(bigram, (occurrences, count))| (occurrences > 1).then_some((bigram, count, true)));
    unigrams.into_iter().filter_map(|(word, count)| Some((word, count?, false))).chain(bigrams)
}

fn is_content_word(word: &str, language: Language) -> bool {
    word.len() > 1
        && word.chars().any(char::is_alphabetic)
        && !word.contains(['@', '/'])
        && !language.is_stop_word(word)
}

/// Yields segments of the body that total about [`MAX_SAMPLE_BYTES`].
fn sample_segments(text: &Text) -> impl Iterator<Item = (BlockKind, &str)> {
    let stride = text.body().map(|(_, block)| block.len()).sum::<usize>().div_ceil(MAX_SAMPLE_BYTES).max(1);
    let sentence_ends = ['.', '\n', '。'];
    let segments = text.body().flat_map(move |(block, content)| {
        let mut length = 0;
        let ends_segment = move |character: char| {
            length += character.len_utf8();
            let is_end =
                length > 2 * SEGMENT_BYTES || length > SEGMENT_BYTES && sentence_ends.contains(&character);
            if is_end {
                length = 0;
            }
            is_end
        };
        content.split_inclusive(ends_segment).map(|segment| (block.kind, segment))
    });
    let mut position = 0;
    segments.filter(move |(_, segment)| {
        let is_sampled = (position / SEGMENT_BYTES).is_multiple_of(stride);
        position += segment.len();
        is_sampled
    })
}
