//! The library API that only the window calls.

use library::api::*;

use crate::support::*;

fn list_highlights(paragraphs: &[Paragraph]) -> Vec<String> {
    let spans = paragraphs.iter().flat_map(|paragraph| &paragraph.spans);
    spans.filter(|span| span.mark.is_some()).map(|span| span.text.to_lowercase()).collect()
}

#[test]
fn a_long_preview_opens_at_the_hit() {
    let paragraphs = (0..3000)
        .map(|seed| generate_text(seed, 1) + if seed % 2000 == 900 { "Two lighthouses.\n\n" } else { "\n" });
    let env = TestEnvironment::with_files(&[("book.txt", &paragraphs.collect::<String>())]);
    let library = env.open_library();
    let (id, target) = (
        library.find_document(&env.get_path("book.txt")).unwrap().0,
        HighlightTarget::Query("lighthouse".into()),
    );
    let preview = library.get_preview(id, &target, None).unwrap();
    assert_eq!(
        (preview.hits.len(), preview.best, list_highlights(&preview.paragraphs)),
        (2, Some(0), vec!["lighthouses".into()])
    );
    let next_preview = library.get_preview(id, &target, Some(preview.hits[1].paragraph)).unwrap();
    assert!(
        next_preview.first > preview.first
            && next_preview.paragraphs.len() < 3000
            && list_highlights(&next_preview.paragraphs).len() == 1
    );
}

#[test]
fn the_samples_have_evidence_pages_a_map_and_completions() {
    let env = TestEnvironment::with_samples();
    let library = env.open_library();
    for id in library.list_matches(&SearchRequest::default()).unwrap() {
        for tag in library.get_document(id).unwrap().tags {
            assert_ne!(
                library.get_preview(id, &HighlightTarget::Tag(tag.name.clone()), None).unwrap().hits,
                [],
                "{}",
                tag.name
            );
        }
    }
    let (pdf_id, _) = library.find_document(&env.get_path("Research/Reefs/bleaching-review.pdf")).unwrap();
    let page = library.render_page(pdf_id, 1, 400, &HighlightTarget::Query("coral".into())).unwrap();
    assert!(page.image.starts_with("data:image/") && page.width == 400 && !page.marks.is_empty());
    assert_eq!(library.get_topic_map().unwrap().ids.len(), 30);

    let tags = library.list_tags().unwrap();
    assert_eq!(
        library.list_tag_groups("").unwrap().iter().map(|group| group.tags.len()).sum::<usize>(),
        tags.len()
    );
    let get_first_completion = |query: &str| library.complete_query(query).unwrap().remove(0).query;
    assert_eq!(
        [get_first_completion("rye -aut"), get_first_completion("ext:p"), get_first_completion("is:")],
        ["rye -author:", "ext:pdf ", "is:duplicate "]
    );
    assert_eq!(get_first_completion(&format!("a tag:\"{}", tags[0].name)), format!("a {} ", tags[0].filter));

    let counts = library.search(&SearchRequest::default()).unwrap().counts.unwrap();
    let facet_counts =
        counts.folders.into_iter().chain(counts.types).map(|count| (count.filter, count.documents));
    for (filter, expected_count) in
        facet_counts.chain(counts.topics.into_iter().map(|topic| (topic.filter, topic.documents)))
    {
        assert_eq!(
            library
                .search(&SearchRequest { query: filter.clone(), ..SearchRequest::default() })
                .unwrap()
                .total,
            expected_count,
            "{filter}"
        );
    }
}

#[test]
fn a_dropped_file_is_compared_with_the_library_and_not_indexed() {
    let env = TestEnvironment::with_samples();
    env.write_file(
        "../drop.txt",
        env.run(["text", "Research/Reefs/bleaching-review.pdf"]) + "Coral bleaching goes on.",
    );
    let library = env.open_library();
    let text = library.read_file(&env.root.join("drop.txt"), &mut |_| {}).unwrap();
    let options = AnalysisOptions { method: keyphrases::Method::PhraseRank, top: 8, diversity: 0.0 };
    let analysis = library.analyse_text(&text, &options, &mut |_| {}).unwrap();
    assert!(list_highlights(&analysis.paragraphs).contains(&analysis.keyphrases[0].text.to_lowercase()));
    assert!(
        analysis.similar[0].path.ends_with("bleaching-review.pdf")
            && analysis.graph.is_some()
            && !analysis.tags.is_empty()
    );
    assert_eq!(library.get_status().unwrap().documents, 30);
}
