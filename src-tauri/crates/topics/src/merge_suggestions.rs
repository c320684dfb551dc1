//! Suggests merging tags whose names are probable synonyms.

use language::{fold_text, split_words};
use ndarray::Array2;

use crate::selection::select_top_k;

/// The minimum cosine of two names for a suggestion.
const MIN_COSINE: f32 = 0.8;
/// The minimum for names that share a word, which raises the cosine: "garlic" and "garlic paste".
const MIN_COSINE_WITH_SHARED_WORD: f32 = 0.88;
/// Words with a common prefix and different remainders, all at least this long, are distinct compounds:
/// "Arbeitgeber", "Arbeitnehmer".
const MIN_COMPOUND_PART_LENGTH: usize = 5;

/// Returns up to `limit` triples `(source, target, cosine)`, best first. `target` is the more used tag.
/// `tags` has each tag's name and document count.
/// `name_vectors` has the unit embedding of each tag's name; tags beyond its end are ignored.
pub fn suggest_merges(
    tags: &[(&str, u32)],
    name_vectors: &[Vec<f32>],
    limit: usize,
) -> Vec<(usize, usize, f32)> {
    let tag_count = tags.len().min(name_vectors.len());
    let dimensions = name_vectors.iter().map(Vec::len).min().unwrap_or(0);
    let vectors =
        Array2::from_shape_fn((tag_count, dimensions), |(tag, dimension)| name_vectors[tag][dimension]);
    let cosines = vectors.dot(&vectors.t());
    let mut pairs: Vec<_> = cosines
        .indexed_iter()
        .filter(|&((a, b), &cosine)| {
            a < b && cosine >= MIN_COSINE && may_be_synonyms(tags[a].0, tags[b].0, cosine)
        })
        .map(|((a, b), &cosine)| (if tags[a].1 < tags[b].1 { (a, b) } else { (b, a) }, cosine))
        .collect();
    select_top_k(&mut pairs, usize::MAX);
    let mut is_suggested = vec![false; tag_count];
    pairs.retain(|&((source, _), _)| !std::mem::replace(&mut is_suggested[source], true));
    pairs.into_iter().take(limit).map(|((source, target), cosine)| (source, target, cosine)).collect()
}

/// Rejects false positives: embeddings are close for "Windows 7" and "Windows 10", and for any two words in a
/// script that the model does not support.
fn may_be_synonyms(a: &str, b: &str, cosine: f32) -> bool {
    let extract_digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let is_latin = |name: &str| fold_text(name).is_ascii();
    let share_a_word = || {
        split_words(a).any(|word| split_words(b).any(|other| fold_text(word.text) == fold_text(other.text)))
    };
    let prefix_length = fold_text(a).chars().zip(fold_text(b).chars()).take_while(|(a, b)| a == b).count();
    let are_compounds = prefix_length >= MIN_COMPOUND_PART_LENGTH
        && a.chars().count().min(b.chars().count()) >= prefix_length + MIN_COMPOUND_PART_LENGTH;
    extract_digits(a) == extract_digits(b)
        && if share_a_word() {
            cosine >= MIN_COSINE_WITH_SHARED_WORD
        } else {
            is_latin(a) && is_latin(b) && !are_compounds
        }
}
