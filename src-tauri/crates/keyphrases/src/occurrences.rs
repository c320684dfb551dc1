//! Finds keyphrase occurrences in the ranges of a long document that sampling skipped.

use aho_corasick::AhoCorasick;
use language::is_letter;

use crate::document::Document;
use crate::extraction::Keyphrase;

/// Bounds the memory that a very long, repetitive text takes.
const MAX_OCCURRENCE_COUNT: usize = 100_000;

/// Adds to `keyphrases` the exact matches of their known surface forms in `document.skipped_ranges`.
pub(crate) fn add_skipped_occurrences(keyphrases: &mut [Keyphrase], document: &Document) {
    if document.skipped_ranges.is_empty() {
        return;
    }
    let content = &document.text.content;
    let surface_forms = keyphrases.iter().enumerate().flat_map(|(index, keyphrase)| {
        keyphrase.occurrences.iter().map(move |occurrence| (index, &content[occurrence.clone()]))
    });
    let mut surface_forms: Vec<_> = surface_forms.collect();
    surface_forms.sort_unstable();
    surface_forms.dedup();
    let Ok(matcher) = AhoCorasick::new(surface_forms.iter().map(|(_, surface_form)| surface_form)) else {
        return;
    };
    let is_inside_word = |a: &str, b: &str| a.ends_with(is_letter) && b.starts_with(is_letter);
    for skipped in &document.skipped_ranges {
        for pattern_match in matcher.find_overlapping_iter(&content[skipped.clone()]) {
            let (index, surface_form) = surface_forms[pattern_match.pattern()];
            let occurrence = skipped.start + pattern_match.start()..skipped.start + pattern_match.end();
            if keyphrases[index].occurrences.len() < MAX_OCCURRENCE_COUNT
                && !is_inside_word(&content[..occurrence.start], surface_form)
                && !is_inside_word(surface_form, &content[occurrence.end..])
            {
                keyphrases[index].occurrences.push(occurrence);
            }
        }
    }
    for keyphrase in keyphrases {
        keyphrase.occurrences.sort_unstable_by_key(|occurrence| (occurrence.start, occurrence.end));
    }
}
