//! Tags one document from an existing tag set, without reading the rest of the library.
//!
//! This approximates [`choose_tags`](crate::choose_tags). Tag scores are not available here, so a tag's
//! document count stands in for its score, and there is no coherence test.

use language::{Language, make_phrase_key};
use rustc_hash::FxHashMap;

use super::acronyms::has_acronym_case;
use super::assignment::{
    FALLBACK_TAG_LIMIT, MAX_TAGS_PER_DOCUMENT, is_within_stem_limit, select_own_keyphrase,
};
use super::candidates::{
    MAX_MENTION_STRENGTH, MIN_FIELD_WEIGHT, MIN_LEADING_STRENGTH, get_min_mention_weight,
};
use crate::document::{Document, Phrase};
use crate::fields::compute_field_vector;
use crate::headings::find_heading;
use crate::label::Label;
use crate::term_hash::{TermHash, hash_term};

/// A tag on fewer documents is treated as a fallback tag.
const MIN_ESTABLISHED_DOCUMENT_COUNT: u32 = 4;

/// An existing automatic tag.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownTag {
    pub name: String,
    /// The language of `name`.
    pub language: Language,
    pub document_count: u32,
}

/// The tags that [`assign_tags`] chooses from.
pub struct TagVocabulary {
    known_tags: Vec<KnownTag>,
    index_by_key: FxHashMap<String, usize>,
    key_by_term: FxHashMap<TermHash, String>,
}

impl TagVocabulary {
    /// `index_by_key` maps [`Tag::variants`](crate::Tag::variants) keys to indices into `known_tags`. It must
    /// cover the documents' phrase keys. Further keys are matched against their terms, which improves recall.
    pub fn new(known_tags: Vec<KnownTag>, index_by_key: FxHashMap<String, usize>) -> Self {
        let key_by_term = index_by_key.keys().map(|key| (hash_term(key), key.clone())).collect();
        Self { known_tags, index_by_key, key_by_term }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assignment {
    /// An index into `known_tags`.
    Known(usize),
    /// A tag to create, from one of the document's keyphrases.
    New { key: String, name: String },
}

/// A known tag that the document has as a keyphrase or mentions.
struct TagMatch {
    tag_index: usize,
    label: Label,
    strength: f32,
}

/// Returns the tags of `document`, each with its weight as in [`Tag::documents`](crate::Tag::documents).
///
/// An [`Assignment::New`] is returned only if the document would otherwise have no tag.
pub fn assign_tags(document: &Document, vocabulary: &TagVocabulary) -> Vec<(Assignment, f32)> {
    let TagVocabulary { known_tags, index_by_key, .. } = vocabulary;
    let matches = find_matches(document, vocabulary);
    let mut assigned: Vec<&TagMatch> = Vec::new();
    for (min_document_count, min_strength, tag_limit) in [
        (MIN_ESTABLISHED_DOCUMENT_COUNT, MIN_LEADING_STRENGTH, MAX_TAGS_PER_DOCUMENT),
        (MIN_ESTABLISHED_DOCUMENT_COUNT, 0.0, MAX_TAGS_PER_DOCUMENT),
        (0, MIN_LEADING_STRENGTH, FALLBACK_TAG_LIMIT),
    ] {
        for candidate in &matches {
            if assigned.len() < tag_limit
                && candidate.strength >= min_strength
                && known_tags[candidate.tag_index].document_count >= min_document_count
                && assigned.iter().all(|other| other.tag_index != candidate.tag_index)
                && is_within_stem_limit(&candidate.label, assigned.iter().map(|other| &other.label))
            {
                assigned.push(candidate);
            }
        }
    }
    if !assigned.is_empty() {
        return assigned.iter().map(|tag| (Assignment::Known(tag.tag_index), tag.strength)).collect();
    }

    // A key that belongs to a known tag cannot be the key of a new one.
    let is_available = |phrase: &Phrase<&str>| {
        index_by_key.get(phrase.key).is_none_or(|&tag_index| is_variant_of(phrase, &known_tags[tag_index]))
    };
    let Some((phrase, label, strength)) = select_own_keyphrase(document, is_available, |_| false) else {
        return Vec::new();
    };
    let assignment = match index_by_key.get(phrase.key) {
        Some(&tag_index) => Assignment::Known(tag_index),
        None => Assignment::New { key: phrase.key.to_owned(), name: label.text },
    };
    vec![(assignment, strength)]
}

/// Returns the known tags that apply to `document`, strongest first. A tag may occur more than once.
fn find_matches(document: &Document, vocabulary: &TagVocabulary) -> Vec<TagMatch> {
    let TagVocabulary { known_tags, index_by_key, key_by_term } = vocabulary;
    let fields = compute_field_vector(document);
    let mut matches = Vec::new();
    for (phrase, strength) in document.phrases.iter_with_strength() {
        let Some(&tag_index) = index_by_key.get(phrase.key) else { continue };
        let tag = &known_tags[tag_index];
        let heading = find_heading(&tag.name, tag.language);
        if is_variant_of(&phrase, tag)
            && heading.is_none_or(|heading| fields[heading.field_index] >= MIN_FIELD_WEIGHT / 2.0)
        {
            matches.push(TagMatch { tag_index, label: Label::new(&tag.name, tag.language), strength });
        }
    }
    for (term, weight) in document.terms.iter() {
        let Some(key) = key_by_term.get(&term) else { continue };
        let tag_index = index_by_key[key];
        let tag = &known_tags[tag_index];
        let label = Label::new(&tag.name, tag.language);
        let heading = find_heading(&tag.name, tag.language);
        // Terms are case-insensitive, so only the tag's own key is matched: a variant may be an acronym.
        if *key == make_phrase_key(&tag.name, tag.language)
            && document.phrases.iter().all(|phrase| phrase.key != key)
            && weight >= get_min_mention_weight(&label, heading)
            && heading.is_none_or(|heading| fields[heading.field_index] >= MIN_FIELD_WEIGHT)
        {
            matches.push(TagMatch { tag_index, label, strength: MAX_MENTION_STRENGTH * weight });
        }
    }
    matches.sort_by(|a, b| {
        b.strength
            .total_cmp(&a.strength)
            .then_with(|| a.label.text.cmp(&b.label.text))
            .then(a.tag_index.cmp(&b.tag_index))
    });
    matches
}

/// Whether `phrase`, whose key is listed for `tag`, refers to it. "cat" has the key of the acronym "CAT",
/// but is not a variant of "computed axial tomography".
fn is_variant_of(phrase: &Phrase<&str>, tag: &KnownTag) -> bool {
    has_acronym_case(phrase.text)
        || phrase.key == make_phrase_key(&tag.name, tag.language)
        || Label::new(phrase.text, tag.language).shares_stem_with(&Label::new(&tag.name, tag.language))
}
