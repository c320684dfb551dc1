//! Matches a document's terms against the cue words of the subject headings.

use language::Language;

use crate::document::Document;
use crate::headings::{HEADINGS, LocalizedHeadings, count_fields};
use crate::vector_math::dot;

/// The evidence at which a field vector has length 0.5. It is halved for languages other than English, which
/// have fewer cue words.
const HALF_SATURATION_EVIDENCE: f32 = 2.0;

/// Yields the index of each heading that a term of `document` is a cue for, with a weight of up to 1.
pub(crate) fn iter_heading_cues(document: &Document) -> impl Iterator<Item = (usize, f32)> {
    let localized_headings = LocalizedHeadings::get(document.language);
    let matches = document
        .terms
        .iter()
        .filter_map(move |(term, weight)| Some((localized_headings?.headings_by_cue.get(&term)?, weight)));
    matches.flat_map(|(headings, weight)| {
        headings.iter().map(move |&heading| (heading, weight / (headings.len() as f32).sqrt()))
    })
}

/// Returns the weight of each field (broad heading) for `document`. The vector's length approaches 1 with
/// strong evidence, and is near 0 with only one or two cues.
pub(crate) fn compute_field_vector(document: &Document) -> Vec<f32> {
    let mut evidence = vec![0.0; HEADINGS.len()];
    for (heading, weight) in iter_heading_cues(document) {
        evidence[heading] += weight;
    }
    // Squaring rewards cues that agree on one heading.
    let mut fields = vec![0.0; count_fields()];
    for (heading, sum) in HEADINGS.iter().zip(evidence) {
        fields[heading.field_index] += sum * sum;
    }
    let half_saturation = if document.language == Language::ENGLISH {
        HALF_SATURATION_EVIDENCE
    } else {
        HALF_SATURATION_EVIDENCE / 2.0
    };
    let norm = dot(&fields, &fields).sqrt() + half_saturation;
    fields.iter().map(|x| x / norm).collect()
}
