//! Merges the variants of a phrase that have different keys: derived word forms, and the surname of a full
//! name.

use language::Language;
use rustc_hash::FxHashMap;

use super::candidates::Candidate;

/// Prefixes that are not first names. Words below [`MIN_FIRST_NAME_RARITY`] are excluded too.
const NON_NAME_PREFIXES: [&str; 8] = ["North", "South", "East", "West", "Central", "Upper", "Lower", "Latin"];
const MIN_FIRST_NAME_RARITY: f32 = 0.35;
/// The minimum ratio of a full name's document count to that of all other names with the same surname.
const MIN_DOMINANCE_RATIO: usize = 3;
/// The minimum ratio of a full name's document count to that of its surname.
const MIN_FULL_NAME_RATIO: f32 = 0.4;

/// Merges candidates with equal stems, such as "licensing" and "license", if their documents overlap. The
/// overlap test keeps "organ" and "organisation" separate.
pub(super) fn merge_word_forms(candidates: &mut Vec<Candidate>) {
    let mut indices_by_frequency: Vec<_> = (0..candidates.len()).collect();
    indices_by_frequency.sort_by_key(|&index| std::cmp::Reverse(candidates[index].documents.len()));
    let mut index_by_stems = FxHashMap::<Vec<String>, usize>::default();
    for index in indices_by_frequency {
        let first = *index_by_stems.entry(candidates[index].label.stems.clone()).or_insert(index);
        let (variant_documents, target_documents) =
            (&candidates[index].documents, &candidates[first].documents);
        let shared_count = variant_documents
            .iter()
            .filter(|entry| target_documents.binary_search_by_key(&entry.0, |other| other.0).is_ok())
            .count();
        if first != index && 3 * shared_count >= variant_documents.len() {
            merge_candidate(candidates, index, first);
        }
    }
    candidates.retain(|candidate| !candidate.documents.is_empty());
}

/// Merges a surname such as "Darwin" into the dominant full name, "Charles Darwin".
pub(super) fn merge_surnames(candidates: &mut Vec<Candidate>) {
    let is_name = |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let surnames: FxHashMap<String, usize> = (candidates.iter().enumerate())
        .filter(|(_, candidate)| candidate.label.stems.len() == 1 && is_name(&candidate.label.text))
        .map(|(index, candidate)| (candidate.label.text.clone(), index))
        .collect();
    let mut full_names = FxHashMap::<usize, Vec<usize>>::default();
    for (index, Candidate { label, .. }) in candidates.iter().enumerate() {
        if let Some((first, last)) = label.text.split_once(' ')
            && let Some(&surname) = surnames.get(last)
            && label.language != Language::GERMAN
            && is_name(first)
            && !NON_NAME_PREFIXES.iter().any(|word| first.starts_with(word))
            && label.language.get_rarity(first) >= MIN_FIRST_NAME_RARITY
        {
            full_names.entry(surname).or_default().push(index);
        }
    }
    let mut index_by_full_name = FxHashMap::<String, usize>::default();
    for (surname, full_names) in full_names {
        let count_documents = |index: &usize| candidates[*index].documents.len();
        let full_name =
            full_names.iter().copied().max_by_key(count_documents).expect("each entry has a full name");
        let other_count = full_names.iter().map(count_documents).sum::<usize>() - count_documents(&full_name);
        if count_documents(&full_name) >= MIN_DOMINANCE_RATIO * other_count
            && count_documents(&full_name) as f32 >= MIN_FULL_NAME_RATIO * count_documents(&surname) as f32
        {
            index_by_full_name.insert(candidates[full_name].label.text.clone(), full_name);
            merge_candidate(candidates, surname, full_name);
        }
    }
    // Merges names with a title, such as "President Abraham Lincoln".
    for titled_name in 0..candidates.len() {
        let text = &candidates[titled_name].label.text;
        let name = text.rmatch_indices(' ').nth(1).map(|(space, _)| &text[space + 1..]);
        if let Some(&person) = name.and_then(|name| index_by_full_name.get(name)) {
            merge_candidate(candidates, titled_name, person);
        }
    }
    candidates.retain(|candidate| !candidate.documents.is_empty());
}

fn merge_candidate(candidates: &mut [Candidate], variant: usize, target: usize) {
    let variant = std::mem::take(&mut candidates[variant]);
    let target = &mut candidates[target];
    target.keys.extend(variant.keys);
    target.keyphrase_count = target.keyphrase_count.max(variant.keyphrase_count);
    target.documents.extend(variant.documents);
    target.documents.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    target.documents.dedup_by_key(|&mut (document, _)| document);
}
