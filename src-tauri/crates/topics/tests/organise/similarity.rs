use catchword_topics::{Document, compute_map, extend_map, find_related, find_related_to, suggest_merges};

use crate::fixtures::{EMBEDDER, generate_document, generate_german_documents, generate_library};

#[test]
fn related_documents_have_the_same_subject() {
    let (documents, subjects) = generate_library(&[12, 12, 12, 1]);
    for (index, subject) in (0..).zip(&subjects) {
        let results = find_related(&documents, &[index], 20);
        assert_eq!(results.len(), if *subject == 3 { 0 } else { 11 });
        assert!(results.iter().all(|&(other, _)| other != index && subjects[other as usize] == *subject));
        assert!(results.is_sorted_by(|a, b| a.1 >= b.1));
    }
    let results = find_related_to(&documents, &generate_document(2, 99, &[]), 5);
    assert_eq!(results.iter().map(|&(other, _)| subjects[other as usize]).collect::<Vec<_>>(), [2; 5]);
}

#[test]
fn a_shared_language_does_not_relate_documents() {
    let documents = [generate_german_documents(), generate_library(&[10, 10]).0].concat();
    let mut results: Vec<_> =
        find_related(&documents, &[4], 10).into_iter().map(|(other, _)| other).collect();
    results.sort_unstable();
    assert_eq!(results, [5, 6, 7]);
}

#[test]
fn examples_find_the_rest_of_their_subject() {
    let documents: Vec<_> = (0..30).map(|number| generate_document(number / 10, number, &[])).collect();
    let mut results: Vec<_> =
        find_related(&documents, &[10, 11, 12], 30).into_iter().map(|(other, _)| other).collect();
    results.sort_unstable();
    assert_eq!(results, (13..20).collect::<Vec<_>>());
    assert_eq!(find_related(&documents, &[], 30), []);
}

#[test]
fn map_separates_subjects() {
    for sizes in [&[5, 5, 5][..], &[1_500, 1_000, 300]] {
        let (documents, subjects) = generate_library(sizes);
        let points = compute_map(&documents);
        for (index, point) in points.iter().enumerate().step_by(7) {
            let distance = |other: &usize| (points[*other][0] - point[0]).hypot(points[*other][1] - point[1]);
            let others = (0..points.len()).filter(|&other| other != index);
            let nearest = others.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
            assert_eq!(subjects[nearest], subjects[index], "{sizes:?}");
        }
    }
}

#[test]
fn map_points_are_distinct_and_in_the_unit_square() {
    for size in [0, 1, 2, 5, 25] {
        for documents in [
            generate_library(&vec![1; size]).0,
            vec![generate_document(0, 0, &[]); size],
            vec![Document::default(); size],
        ] {
            let points = compute_map(&documents);
            assert_eq!(points.len(), size);
            assert!(points.iter().flatten().all(|x| (0.0..=1.0).contains(x)), "{points:?}");
            assert!((0..size).all(|index| !points[..index].contains(&points[index])));
        }
    }
}

#[test]
fn points_of_a_dense_cluster_do_not_overlap() {
    let points = compute_map(&generate_library(&[10; 10]).0);
    let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let distances = pairs.map(|(a, b)| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]));
    let min_distance = distances.fold(1.0, f32::min);
    assert!(min_distance > 0.015, "{min_distance}");
}

#[test]
fn extend_map_positions_a_new_document_near_its_subject() {
    let (mut documents, subjects) = generate_library(&[20; 4]);
    let before = compute_map(&documents);
    documents.insert(0, generate_document(2, 99, &[]));
    let known_points: Vec<_> = [None].into_iter().chain(before.iter().copied().map(Some)).collect();
    let after = extend_map(&documents, &known_points);
    assert_eq!(after[1..], before);
    let distance = |index: &usize| (before[*index][0] - after[0][0]).hypot(before[*index][1] - after[0][1]);
    assert_eq!(subjects[(0..80).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()], 2);
    assert_eq!(extend_map(&documents, &[]), compute_map(&documents));
}

#[test]
fn only_synonyms_are_suggested_for_merging() {
    let names = [
        "Academy Awards",
        "Oscar",
        "cancer cells",
        "tumor cells",
        "Windows 7",
        "Windows 10",
        "土豆",
        "面包",
        "garlic",
        "garlic paste",
        "Arbeitgeber",
        "Arbeitnehmer",
    ];
    let tags: Vec<_> = names.into_iter().zip(1..).collect();
    let suggested = suggest_merges(&tags, &EMBEDDER.embed(&names).unwrap(), 10);
    assert_eq!(
        suggested.iter().map(|&(source, target, _)| (source, target)).collect::<Vec<_>>(),
        [(2, 3), (0, 1)]
    );
}
