//! A household's documents in three languages, processed by the real keyphrase extractor and model.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use catchword_topics::{Document, Phrase, Tag, Terms, Topic, find_related};
use keyphrases::{Keyphrase, Options, extract};
use language::Language;
use text::{BlockKind, Text};

use crate::fixtures::{EMBEDDER, compute_tags, compute_topics, with_names};

/// Each document with its category. A line of the file has the category, the title and the body.
static DOCUMENTS: LazyLock<Vec<(&str, Document)>> = LazyLock::new(|| {
    let parse_line = |line: &'static str| {
        let parts: Vec<_> = line.split(" | ").collect();
        (parts[0], extract_document(parts[1], parts[2]))
    };
    include_str!("household.txt").lines().map(parse_line).collect()
});

fn extract_document(title: &str, body: &str) -> Document {
    let text = Text::from_iter([(BlockKind::Title, title), (BlockKind::Paragraph, body)]);
    let embedder: &embedder::Embedder = &EMBEDDER;
    let result = extract(&text, embedder, &Options { top: 30, ..Options::default() }).unwrap();
    let phrase = |Keyphrase { text, key, acronym, score, .. }| Phrase { text, key, acronym, score };
    Document {
        vector: result.vector,
        terms: Terms::from_text(&text, result.language),
        phrases: result.keyphrases.into_iter().map(phrase).collect(),
        language: result.language,
        is_language_supported: result.language == Language::ENGLISH,
    }
}

/// Returns the first `count` documents of each `(category, count)`.
fn select_documents(categories: &[(&str, usize)]) -> Vec<Document> {
    let select_category = |&(category, count): &(&str, usize)| {
        DOCUMENTS
            .iter()
            .filter(|entry| entry.0 == category)
            .take(count)
            .map(|entry| entry.1.clone())
            .collect::<Vec<_>>()
    };
    categories.iter().flat_map(select_category).collect()
}

fn list_all_documents() -> Vec<Document> {
    DOCUMENTS.iter().map(|entry| entry.1.clone()).collect()
}

#[test]
fn each_category_is_a_topic_with_a_localized_heading() {
    let topics = compute_topics(&list_all_documents());
    for (category, heading) in [
        ("bills", "Utility bills"),
        ("insurance", "Insurance"),
        ("manuals", "Manuals"),
        ("school", "School"),
        ("miete", "Miete"),
        ("santé", "Santé"),
        ("impôts", "Impôts"),
    ] {
        let expected: Vec<_> =
            (0..).zip(&*DOCUMENTS).filter(|(_, entry)| entry.0 == category).map(|(index, _)| index).collect();
        let is_expected = |topic: &&Topic| topic.documents == expected;
        assert!(
            topics.iter().find(is_expected).is_some_and(|topic| topic.name.starts_with(heading)),
            "{category}: {topics:?}"
        );
    }
}

#[test]
fn topics_with_the_same_heading_are_qualified_by_phrases() {
    let documents =
        select_documents(&[("insurance", 4), ("recipes", 4), ("manuals", 4), ("bills", 4), ("school", 3)]);
    let topic = |documents: Vec<u32>| Topic { documents, ..Topic::default() };
    let topics = with_names(&documents, [vec![0, 1, 3], vec![2], (4..19).collect()].map(topic).to_vec());
    assert!(topics[0].name.starts_with("Insurance"), "{topics:?}");
    assert!(topics[1].name != topics[0].name && !topics[1].name.ends_with('2'), "{topics:?}");
}

#[test]
fn five_documents_have_named_topics_and_tags() {
    let documents = select_documents(&[("recipes", 2), ("insurance", 2), ("miete", 1)]);
    let topics = compute_topics(&documents);
    let headings =
        topics.iter().map(|topic| (topic.name.split(':').next().unwrap(), topic.documents.clone()));
    let expected = [("Recipes", vec![0, 1]), ("Insurance", vec![2, 3]), ("Miete", vec![4])];
    assert_eq!(headings.collect::<BTreeSet<_>>(), expected.into());
    let tags = compute_tags(&documents);
    for document in 0..5 {
        assert!(tags.iter().flat_map(|tag| &tag.documents).filter(|entry| entry.0 == document).count() >= 3);
    }
}

#[test]
fn documents_on_one_subject_are_related_across_languages() {
    let mut documents = list_all_documents();
    documents.push(extract_document(
        "Soupe à l'oignon",
        "Pour cette recette, faites cuire l'oignon dans le beurre à la poêle. Ajoutez la farine, le sel et le \
         poivre, puis le bouillon. Après une demi-heure de cuisson, passez la soupe au four avec du pain.",
    ));
    let result = find_related(&documents, &[DOCUMENTS.len() as u32], 5);
    let categories: BTreeSet<_> = result.iter().map(|&(other, _)| DOCUMENTS[other as usize].0).collect();
    assert_eq!(categories, ["backen", "recipes"].into());
}

#[test]
fn shared_tags_stay_within_one_category() {
    let tags = compute_tags(&list_all_documents());
    for name in ["meter reading", "Nebenkosten", "ordonnance"] {
        assert!(tags.iter().any(|tag| tag.name == name && tag.documents.len() >= 3), "{name}: {tags:?}");
    }
    let count_categories = |tag: &&Tag| {
        tag.documents.iter().map(|entry| DOCUMENTS[entry.0 as usize].0).collect::<BTreeSet<_>>().len()
    };
    assert!(10 * tags.iter().filter(|tag| count_categories(tag) > 1).count() <= tags.len(), "{tags:?}");
}
