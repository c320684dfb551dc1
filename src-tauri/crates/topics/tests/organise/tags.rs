use catchword_topics::{Document, Tag};

use crate::fixtures::{
    EMBEDDER, compute_tags, generate_document, generate_german_documents, generate_library, generate_word,
    normalize_vector,
};

/// Generates a document on `subject` whose embedding includes that of `leading_phrases`.
fn generate_embedded_document(subject: u64, number: u64, leading_phrases: &[&str]) -> Document {
    let document = generate_document(subject, number, leading_phrases);
    let phrase_embedding = EMBEDDER.embed(&[&leading_phrases.join(", ")]).unwrap().remove(0);
    Document {
        vector: normalize_vector(
            document.vector.iter().zip(phrase_embedding).map(|(a, b)| a + 0.6 * b).collect(),
        ),
        ..document
    }
}

/// Tags a library of one document on subject 0 for each list in `keyphrases`, then 60 on three subjects.
fn compute_tags_with(keyphrases: &[&[&str]]) -> Vec<Tag> {
    let test_documents =
        (100..).zip(keyphrases).map(|(number, keyphrases)| generate_embedded_document(0, number, keyphrases));
    compute_tags(&test_documents.chain(generate_library(&[20; 3]).0).collect::<Vec<_>>())
}

fn list_tagged_documents(tags: &[Tag], name: &str) -> Vec<u32> {
    let matching = tags.iter().filter(|tag| tag.name == name);
    matching.flat_map(|tag| &tag.documents).map(|&(document, _)| document).collect()
}

fn count_tags_per_document(documents: &[Document]) -> Vec<usize> {
    let mut counts = vec![0; documents.len()];
    for (document, weight) in compute_tags(documents).into_iter().flat_map(|tag| tag.documents) {
        assert!(weight > 0.0 && weight <= 1.0);
        counts[document as usize] += 1;
    }
    counts
}

#[test]
fn variants_merge_under_the_most_frequent_spelling() {
    let tags = compute_tags_with(&[&["Stem Cells"], &["stem cells"], &["stem-cell"], &["stem cells"]]);
    assert_eq!(list_tagged_documents(&tags, "stem cells"), [0, 1, 2, 3]);
    assert_eq!(tags.iter().filter(|tag| tag.name.to_lowercase().contains("cell")).count(), 1);
}

#[test]
fn acronym_merges_with_its_long_form() {
    let tags = compute_tags_with(&[&["support vector machine=SVM"], &["SVMs"], &["support vector machine"]]);
    assert_eq!(list_tagged_documents(&tags, "support vector machine"), [0, 1, 2]);
    assert_eq!(tags.iter().filter(|tag| tag.variants.contains(&"svm".to_owned())).count(), 1);
}

#[test]
fn lower_case_word_does_not_match_an_acronym() {
    let tags = compute_tags_with(&[
        &["computed axial tomography=CAT"],
        &["computed axial tomography"],
        &["cat"],
        &["cats"],
    ]);
    assert_eq!(list_tagged_documents(&tags, "computed axial tomography"), [0, 1]);
}

#[test]
fn surname_merges_with_its_only_full_name() {
    let tags = compute_tags_with(&[&["Sherlock Holmes"], &["Holmes"], &["Sherlock Holmes"]]);
    assert_eq!(
        (list_tagged_documents(&tags, "Sherlock Holmes"), list_tagged_documents(&tags, "Holmes")),
        (vec![0, 1, 2], vec![])
    );
}

#[test]
fn titled_names_merge_but_compass_prefixes_do_not() {
    let (full, other): (&[&str], &[&str]) = (&["Sherlock Holmes"], &["Mycroft Holmes"]);
    let titled: &[&str] = &["Detective Sherlock Holmes"];
    let tags =
        compute_tags_with(&[full, full, full, full, full, full, &["Holmes"], titled, titled, other, other]);
    assert!(
        list_tagged_documents(&tags, "Sherlock Holmes").starts_with(&[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        "{tags:?}"
    );
    assert_eq!(list_tagged_documents(&tags, titled[0]), [0; 0]);
    let tags =
        compute_tags_with(&[&["Western Australia"], &["Western Australia"], &["Australia"], &["Australia"]]);
    assert!(!list_tagged_documents(&tags, "Western Australia").contains(&2));
}

#[test]
fn shared_but_irrelevant_word_is_not_a_tag() {
    let test_documents = (100..106).map(|number| Document {
        vector: generate_embedded_document(0, number, &["stock options"]).vector,
        ..generate_document(0, number, &["Company", "km2", "stock options"])
    });
    let tags = compute_tags(&test_documents.chain(generate_library(&[20; 3]).0).collect::<Vec<_>>());
    assert_eq!(
        ["Company", "km2", "stock options"].map(|name| list_tagged_documents(&tags, name).len()),
        [0, 0, 6]
    );
}

#[test]
fn nested_phrases_on_the_same_documents_give_one_tag() {
    let (both, broad): (&[&str], &[&str]) = (&["sourdough starter", "sourdough"], &["sourdough"]);
    for lists in [&[both; 5][..], &[both, both, both, broad, broad]] {
        let tags = compute_tags_with(lists);
        let names: Vec<_> =
            tags.iter().map(|tag| &tag.name).filter(|name| name.contains("sourdough")).collect();
        assert_eq!(names.len(), 1, "{names:?}");
        assert_eq!(list_tagged_documents(&tags, names[0]), [0, 1, 2, 3, 4]);
    }
}

#[test]
fn generic_words_are_not_tags() {
    let keyphrases: &[&str] = &["results", "chapter", "people"];
    let tags = compute_tags_with(&[keyphrases; 6]);
    assert!(keyphrases.iter().all(|word| list_tagged_documents(&tags, word).is_empty()));
}

#[test]
fn phrase_of_unrelated_documents_is_not_a_tag() {
    let generate_one =
        |number| generate_document(number % 10, number, if number < 10 { &["fine print"] } else { &[] });
    assert_eq!(
        list_tagged_documents(&compute_tags(&(0..100).map(generate_one).collect::<Vec<_>>()), "fine print"),
        [0; 0]
    );
}

#[test]
fn different_word_sense_is_not_tagged() {
    let test_documents = [0, 0, 0, 0, 1].into_iter().zip(100..).map(|(subject, number)| match subject {
        0 => generate_embedded_document(subject, number, &["python"]),
        _ => generate_document(subject, number, &["python"]),
    });
    let tags = compute_tags(&test_documents.chain(generate_library(&[20; 4]).0).collect::<Vec<_>>());
    assert_eq!(list_tagged_documents(&tags, "python"), [0, 1, 2, 3]);
}

#[test]
fn every_document_has_three_to_eight_tags() {
    for sizes in [&[1][..], &[3, 2], &[1; 5], &[5; 5], &[1; 25], &[30; 8]] {
        let counts = count_tags_per_document(&generate_library(sizes).0);
        assert!(counts.iter().all(|count| (3..=8).contains(count)), "{sizes:?}: {counts:?}");
    }
    assert!(
        count_tags_per_document(&vec![generate_document(0, 0, &[]); 100])
            .iter()
            .all(|count| (3..=8).contains(count))
    );
    assert!(
        count_tags_per_document(&[generate_german_documents(), generate_library(&[20; 3]).0].concat())
            .iter()
            .all(|count| (3..=8).contains(count))
    );
    assert_eq!(
        (count_tags_per_document(&[]), count_tags_per_document(&[Document::default()])),
        (vec![], vec![0])
    );
}

#[test]
fn outliers_are_tagged_with_few_singleton_tags() {
    let (documents, subjects) = generate_library(&[[10; 12], [1; 12]].concat());
    let tags = compute_tags(&documents);
    assert!(count_tags_per_document(&documents).iter().all(|&count| count > 0));
    let singletons: Vec<_> = tags.iter().filter(|tag| tag.documents.len() == 1).collect();
    assert!(singletons.len() * 3 <= tags.len());
    assert!(singletons.iter().all(|tag| subjects[tag.documents[0].0 as usize] >= 12));
    assert!(tags.is_sorted_by(|a, b| a.documents.len() >= b.documents.len()));
    assert!(
        list_tagged_documents(&tags, &generate_word(0, 0))
            .iter()
            .all(|&document| subjects[document as usize] == 0)
    );
}
