use std::collections::BTreeSet;

use catchword_topics::{Document, Topic, cluster_documents, extend_topics, match_topics, name_topics};
use language::Language;

use crate::fixtures::{
    blend_vectors, build_document, compute_topics, generate_document, generate_german_documents,
    generate_library, generate_word, with_names,
};

/// Asserts the invariants of `topics`, and returns the documents of each top-level topic.
fn validate_topics(topics: &[Topic], size: usize) -> BTreeSet<Vec<u32>> {
    let names: BTreeSet<_> = topics.iter().map(|topic| (topic.parent, topic.name.to_lowercase())).collect();
    assert_eq!(names.len(), topics.len(), "{names:?}");
    for topic in topics {
        assert!(!topic.name.trim().is_empty(), "{topic:?}");
        assert!(!topic.documents.is_empty(), "{topic:?}");
        assert!(topic.documents.is_sorted(), "{topic:?}");
        if let Some(parent) = topic.parent.map(|parent| &topics[parent]) {
            assert_eq!(parent.parent, None);
            assert!(topic.documents.iter().all(|document| parent.documents.contains(document)), "{topic:?}");
        }
    }
    let top_level = topics.iter().filter(|topic| topic.parent.is_none());
    let groups: BTreeSet<_> = top_level.map(|topic| topic.documents.clone()).collect();
    let assigned: BTreeSet<_> = groups.iter().flatten().collect();
    assert_eq!(assigned.len(), groups.iter().map(Vec::len).sum::<usize>(), "a document is in two topics");
    assert!((size - assigned.len()) * 50 <= size, "{} of {size} documents are assigned", assigned.len());
    groups
}

fn compute_groups(documents: &[Document]) -> BTreeSet<Vec<u32>> {
    validate_topics(&compute_topics(documents), documents.len())
}

fn group_by_subject(subjects: &[u64]) -> BTreeSet<Vec<u32>> {
    let select_subject = |subject: &u64| {
        (0..).zip(subjects).filter(|(_, other)| *other == subject).map(|(index, _)| index).collect()
    };
    subjects.iter().map(select_subject).collect()
}

#[test]
fn finds_the_subjects_and_their_number() {
    for sizes in [&[][..], &[1], &[3, 2], &[5; 5], &[20; 12], &[300, 60, 20, 6], &[40]] {
        let (documents, subjects) = generate_library(sizes);
        assert_eq!(compute_groups(&documents), group_by_subject(&subjects), "{sizes:?}");
    }
}

#[test]
fn documents_outside_the_sample_join_their_subject() {
    let (documents, subjects) = generate_library(&[2_000, 1_500, 700]);
    assert_eq!(compute_groups(&documents), group_by_subject(&subjects));
}

#[test]
fn identical_documents_are_one_topic() {
    for size in [2, 5, 25, 300] {
        let topics = compute_topics(&vec![generate_document(0, 0, &[]); size]);
        assert_eq!((topics.len(), topics[0].documents.len()), (1, size));
    }
}

#[test]
fn unrelated_documents_are_not_grouped() {
    for size in [5, 25] {
        assert_eq!(compute_groups(&generate_library(&vec![1; size]).0).len(), size);
    }
    assert!(!compute_groups(&generate_library(&[1; 120]).0).is_empty());
}

#[test]
fn empty_documents_do_not_affect_clustering() {
    for size in [1, 5, 60] {
        assert!(!compute_groups(&vec![Document::default(); size]).is_empty());
    }
    let (mut documents, subjects) = generate_library(&[50, 50]);
    documents.extend([Document::default(), Document { vector: vec![0.0; 384], ..Document::default() }]);
    assert_eq!(compute_groups(&documents), group_by_subject(&subjects));
}

#[test]
fn unsupported_language_does_not_form_a_topic() {
    for sizes in [&[][..], &[6, 6], &[40, 30, 20]] {
        let documents = [generate_german_documents(), generate_library(sizes).0].concat();
        let groups = compute_groups(&documents);
        assert!(groups.contains(&vec![0, 1, 2, 3]) && groups.contains(&vec![4, 5, 6, 7]), "{groups:?}");
    }
}

#[test]
fn related_subjects_are_sub_topics_of_one_topic() {
    let generate_one = |number: u64| {
        let (broad, narrow) = (number % 3, number % 6);
        let shared: Vec<_> =
            (0..6).map(|index| generate_word(100 + broad, (number / 6 + index) % 12)).collect();
        let vector = blend_vectors(&[(0.55, 100 + broad), (0.4, narrow), (0.7, 5_000 + number)]);
        Document {
            vector,
            ..generate_document(narrow, number, &shared.iter().map(String::as_str).collect::<Vec<_>>())
        }
    };
    let topics = compute_topics(&(0..180).map(generate_one).collect::<Vec<_>>());
    let subjects = |count: u64| group_by_subject(&(0..180).map(|number| number % count).collect::<Vec<_>>());
    assert_eq!(validate_topics(&topics, 180), subjects(3));
    let subtopics = topics.into_iter().filter(|topic| topic.parent.is_some());
    assert_eq!(subtopics.map(|topic| topic.documents).collect::<BTreeSet<_>>(), subjects(6));
}

#[test]
fn small_subjects_in_different_fields_are_not_merged() {
    let cues = [
        ["football", "goal", "striker"],
        ["election", "minister", "parliament"],
        ["film", "actor", "cinema"],
    ];
    let (mut documents, mut subjects) = generate_library(&[300]);
    for number in 0..120 {
        let subject = 1 + number % 3;
        // All news articles share a style component that is stronger than their subject component.
        let vector = blend_vectors(&[(0.6, 50), (0.35, subject), (0.7, 7_000 + number)]);
        documents
            .push(Document { vector, ..generate_document(subject, number, &cues[subject as usize - 1]) });
        subjects.push(subject);
    }
    assert_eq!(compute_groups(&documents), group_by_subject(&subjects));
}

#[test]
fn name_without_a_heading_uses_distinctive_phrases() {
    let generate_one = |number: u64| generate_document(number % 2, number, &["results", "newsletter"]);
    for topic in compute_topics(&(0..14).map(generate_one).collect::<Vec<_>>()) {
        let subject_phrases: Vec<_> =
            (0..8).map(|number| generate_word(u64::from(topic.documents[0] % 2), number)).collect();
        assert!(
            topic.name.split(", ").all(|part| subject_phrases.contains(&part.to_lowercase())),
            "{}",
            topic.name
        );
    }
    let singleton =
        compute_topics(&[build_document(Language::ENGLISH, blend_vectors(&[(1.0, 1)]), &["iPod"], "")]);
    assert_eq!(singleton[0].name, "iPod");
}

#[test]
fn sub_topic_without_a_name_is_removed() {
    let (documents, _) = generate_library(&[8]);
    let documents = [documents, (1..5).map(|subject| generate_document(subject, 0, &[])).collect()].concat();
    let topic = |parent, documents: std::ops::Range<u32>| Topic {
        parent,
        documents: documents.collect(),
        name: String::new(),
    };
    let topics =
        with_names(&documents, vec![topic(None, 0..12), topic(Some(0), 8..12), topic(Some(0), 0..8)]);
    assert_eq!(topics.iter().map(|topic| topic.documents.len()).collect::<Vec<_>>(), [12, 8]);
}

#[test]
fn named_topics_need_no_model() {
    let (documents, _) = generate_library(&[5, 5]);
    let mut topics = compute_topics(&documents);
    assert_eq!(name_topics(&documents, &mut topics, |_| Err("embed was called")), Ok(()));
}

#[test]
fn a_new_document_joins_a_sub_topic_only_if_it_is_like_it() {
    let documents: Vec<_> =
        (0..22).map(|number| generate_document(number % 2, number, &["shared", "in common"])).collect();
    let topic =
        |parent, step| Topic { parent, documents: (0..20).step_by(step).collect(), name: format!("{step}") };
    let extended = extend_topics(&documents, vec![topic(None, 1), topic(Some(0), 2)], &[20, 21]);
    assert_eq!((extended[0].documents.len(), extended[1].documents.last()), (22, Some(&20)));
}

#[test]
fn the_same_library_gives_the_same_topics_on_any_number_of_threads() {
    let (documents, _) = generate_library(&[150, 90, 40, 1, 1]);
    let run_with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| with_names(&documents, cluster_documents(&documents)))
    };
    assert_eq!(run_with_threads(1), run_with_threads(3));
}

#[test]
fn a_new_document_joins_its_topic_and_changes_nothing_else() {
    let (mut documents, subjects) = generate_library(&[30, 20, 10]);
    let mut expected = compute_topics(&documents);
    documents.push(generate_document(1, 99, &[]));
    let extended = extend_topics(&documents, expected.clone(), &[60]);
    let expected_topic =
        expected.iter_mut().find(|topic| subjects[topic.documents[0] as usize] == 1).unwrap();
    expected_topic.documents.push(60);
    assert_eq!(extended, expected);
}

#[test]
fn new_documents_on_a_new_subject_form_a_topic() {
    let (mut documents, mut subjects) = generate_library(&[40, 30]);
    let before = compute_topics(&documents);
    for (number, subject) in (100..).zip([0, 7, 7, 7, 7, 7, 1]) {
        documents.push(generate_document(subject, number, &[]));
        subjects.push(subject);
    }
    let after =
        with_names(&documents, extend_topics(&documents, before.clone(), &(70..77).collect::<Vec<_>>()));
    assert_eq!(validate_topics(&after, 77), group_by_subject(&subjects));
    assert!(!before.is_empty() && after.len() >= before.len(), "{} and {} topics", before.len(), after.len());
    assert!(before.iter().zip(&after).all(|(before, after)| before.name == after.name));
}

#[test]
fn few_new_outliers_stay_unsorted() {
    let (mut documents, _) = generate_library(&[50, 40]);
    let before = compute_topics(&documents);
    documents.extend((10..20).map(|subject| generate_document(subject, 0, &[])));
    assert_eq!(
        validate_topics(&extend_topics(&documents, before, &(90..100).collect::<Vec<_>>()), 100).len(),
        2
    );
}

#[test]
fn topic_matches_the_old_topic_with_the_largest_overlap() {
    let topic =
        |documents: std::ops::Range<u32>| Topic { documents: documents.collect(), ..Topic::default() };
    let old = [topic(0..10), topic(10..20), topic(20..22)];
    let new = [topic(17..20), topic(10..17), topic(1..10), topic(20..90), topic(90..95)];
    assert_eq!(match_topics(&old, &new), [None, Some(1), Some(0), Some(2), None]);
}
