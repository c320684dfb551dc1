use std::collections::BTreeSet;

use catchword_topics::{Assignment, Document, KnownTag, TagVocabulary, assign_tags};
use language::{Language, make_phrase_key};

use crate::fixtures::{build_document, compute_tags, generate_library, generate_word};

/// Tags `document`, given known tags as `(spellings, document_count)`. Spellings are separated by `/`, and
/// the first is the name. Returns the assigned names, those of new tags prefixed with `+`.
fn assign_names(document: &Document, tags: &[(&str, u32)]) -> Vec<String> {
    let language = Language::ENGLISH;
    let mut known_tags = Vec::new();
    let mut index_by_key = rustc_hash::FxHashMap::default();
    for (index, &(spellings, document_count)) in tags.iter().enumerate() {
        known_tags.push(KnownTag {
            name: spellings.split('/').next().unwrap().into(),
            language,
            document_count,
        });
        index_by_key
            .extend(spellings.split('/').map(|spelling| (make_phrase_key(spelling, language), index)));
    }
    let get_name = |(assignment, _)| match assignment {
        Assignment::Known(index) => known_tags[index].name.clone(),
        Assignment::New { name, .. } => format!("+{name}"),
    };
    assign_tags(document, &TagVocabulary::new(known_tags.clone(), index_by_key))
        .into_iter()
        .map(get_name)
        .collect()
}

fn build_with_keyphrases(keyphrases: &[&str]) -> Document {
    build_document(Language::ENGLISH, Vec::new(), keyphrases, "")
}

#[test]
fn held_out_documents_get_the_tags_of_a_full_run() {
    let (documents, _) = generate_library(&[30; 4]);
    let known_count = 100;
    let tags = compute_tags(&documents[..known_count]);
    let known_tags: Vec<_> = tags
        .iter()
        .map(|tag| KnownTag {
            name: tag.name.clone(),
            language: Language::ENGLISH,
            document_count: tag.documents.len() as u32,
        })
        .collect();
    let index_by_key = (0..)
        .zip(&tags)
        .flat_map(|(index, tag)| tag.variants.iter().map(move |key| (key.clone(), index)))
        .collect();

    let vocabulary = TagVocabulary::new(known_tags, index_by_key);
    let mut actual = BTreeSet::new();
    for (index, document) in documents.iter().enumerate().skip(known_count) {
        for (assignment, weight) in assign_tags(document, &vocabulary) {
            let Assignment::Known(tag_index) = assignment else { panic!("unexpected {assignment:?}") };
            actual.insert((index, tags[tag_index].key.clone(), weight.to_bits()));
        }
    }
    let mut expected = BTreeSet::new();
    for tag in compute_tags(&documents) {
        for &(index, weight) in tag.documents.iter().filter(|&&(index, _)| index as usize >= known_count) {
            expected.insert((index as usize, tag.key.clone(), weight.to_bits()));
        }
    }
    let shared_count = actual.intersection(&expected).count();
    let max_count = actual.len().max(expected.len());
    assert!(shared_count > 0 && 10 * shared_count >= 6 * max_count, "{shared_count} of {max_count} agree");
}

#[test]
fn at_most_eight_tags_are_assigned_in_rank_order() {
    let words: Vec<_> = (0..12).map(|subject| generate_word(subject, 0)).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let tags: Vec<_> = words.iter().rev().map(|&word| (word, 20)).collect();
    assert_eq!(assign_names(&build_with_keyphrases(&words), &tags), words[..8]);
}

#[test]
fn at_most_two_tags_share_a_stem() {
    let names = ["quantum dot", "quantum well", "quantum wire", "laser"];
    let assigned = assign_names(&build_with_keyphrases(&names), &names.map(|name| (name, 20)));
    assert_eq!(assigned, ["quantum dot", "quantum well", "laser"]);
}

#[test]
fn variants_give_one_tag_and_acronyms_are_case_sensitive() {
    let tags = [("computed axial tomography/CAT", 20), ("radiology", 20)];
    let document = build_with_keyphrases(&["CAT", "computed axial tomography"]);
    assert_eq!(assign_names(&document, &tags), ["computed axial tomography"]);
    assert_eq!(assign_names(&build_with_keyphrases(&["cat", "whiskers"]), &tags), ["+whiskers"]);
}

#[test]
fn prominent_term_matches_a_known_tag() {
    assert_eq!(assign_names(&build_with_keyphrases(&["Gobi Desert"]), &[("desert", 20)]), ["desert"]);
}

#[test]
fn new_tag_is_created_only_for_an_untagged_document() {
    let document = build_with_keyphrases(&["results", "mycorrhiza", "truffle"]);
    assert_eq!(assign_names(&document, &[]), ["+mycorrhiza"]);
    assert_eq!(assign_names(&document, &[("truffle", 20)]), ["truffle"]);
    assert_eq!(assign_names(&Document::default(), &[("truffle", 20)]), [""; 0]);
}
