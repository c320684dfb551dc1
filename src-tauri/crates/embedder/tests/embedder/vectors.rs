//! Tests of the default model's embeddings on the CPU.

use std::thread;

use catchword_embedder::{DEFAULT_MODEL, Embed, similarity};
use libtest_mimic::Trial;

use crate::support::{
    EMBEDDER, SENTENCES, TestModelDirectory, assert_similar, embed_all, generate_texts, load_embedder,
};

pub fn list_trials() -> Vec<Trial> {
    trials![
        vectors_have_unit_length_and_reflect_meaning,
        vectors_match_the_published_onnx_graph,
        vectors_are_independent_of_batch_order_and_thread_count,
        text_is_truncated_at_max_tokens,
        special_token_name_is_tokenized_as_text,
        token_embedding_depends_on_context,
        chunks_cover_the_text_and_respect_max_tokens
    ]
}

fn vectors_have_unit_length_and_reflect_meaning() {
    let vectors = embed_all(&EMBEDDER, &SENTENCES);
    assert!(similarity(&vectors[0], &vectors[1]) > similarity(&vectors[0], &vectors[3]) + 0.3);
    let edge_cases = ["", " \n", "\0", "?!", "🙂", &"x".repeat(100_000), &" ".repeat(100_000)];
    for vector in vectors.iter().chain(&embed_all(&EMBEDDER, &edge_cases)) {
        assert_eq!(vector.len(), EMBEDDER.dimensions());
        assert!((similarity(vector, vector) - 1.0).abs() < 1e-4);
    }
    assert!(EMBEDDER.embed(&[]).unwrap().is_empty());
}

fn vectors_match_the_published_onnx_graph() {
    let published = TestModelDirectory::new().load();
    let mut texts = generate_texts([1, 14, 15, 30, 31, 100, 400]);
    texts.extend(SENTENCES.map(String::from));
    let expected: Vec<_> = texts.iter().flat_map(|text| embed_all(&published, &[text])).collect();
    assert_similar(&embed_all(&EMBEDDER, &texts), &expected, 0.98);
}

fn vectors_are_independent_of_batch_order_and_thread_count() {
    let mut texts = generate_texts((0..40).chain([63, 64, 190, 300]));
    let mut unbatched: Vec<_> = texts.iter().flat_map(|text| embed_all(&EMBEDDER, &[text])).collect();
    assert!(embed_all(&EMBEDDER, &texts) == unbatched);

    texts.reverse();
    unbatched.reverse();
    let shared = load_embedder(DEFAULT_MODEL, 3).unwrap();
    assert!(embed_all(&shared, &texts) == unbatched);
    thread::scope(|scope| {
        for (texts, unbatched) in texts.chunks(11).zip(unbatched.chunks(11)) {
            let shared = &shared;
            scope.spawn(move || assert!(embed_all(shared, texts) == unbatched));
        }
    });
}

fn text_is_truncated_at_max_tokens() {
    let repeat_word = |count| "house ".repeat(count);
    let content_budget = EMBEDDER.max_tokens() - 2;
    let cases = [
        repeat_word(content_budget),
        repeat_word(content_budget) + "reef",
        repeat_word(content_budget - 1) + "reef",
        repeat_word(1_000_000),
    ];
    let vectors = embed_all(&EMBEDDER, &cases);
    assert_eq!(vectors[0], vectors[1]);
    assert_eq!(vectors[0], vectors[3]);
    assert_ne!(vectors[0], vectors[2]);
}

fn special_token_name_is_tokenized_as_text() {
    assert!(embed_all(&EMBEDDER, &["a [SEP] b"]) == embed_all(&EMBEDDER, &["a [ sep ] b"]));
}

fn token_embedding_depends_on_context() {
    let sentences = [
        "Près du café, the bank lent us money.",
        "The bank raised its interest rate.",
        "We fished from the river bank.",
    ];
    let tokens = EMBEDDER.embed_tokens(&sentences, 512).unwrap();
    let embed_bank = |index: usize| {
        let start = sentences[index].find("bank").unwrap();
        assert!(tokens[index].ranges.contains(&(start..start + 4)));
        tokens[index].pool_range(start..start + 4).unwrap()
    };
    assert!(similarity(&embed_bank(0), &embed_bank(1)) > similarity(&embed_bank(1), &embed_bank(2)));
    assert!(tokens[0].pooled == embed_all(&EMBEDDER, &sentences)[0]);
    assert!(tokens[0].pool_range(1000..1004).is_none());
}

fn chunks_cover_the_text_and_respect_max_tokens() {
    for text in [
        generate_texts([500]).remove(0),
        "東京の天気は晴れです。".repeat(40),
        "a-".repeat(300),
        String::new(),
    ] {
        let chunks = EMBEDDER.split(&text, 40).unwrap();
        let parts: Vec<_> = chunks.iter().map(|chunk| &text[chunk.clone()]).collect();
        assert_eq!(parts.concat().replace(' ', ""), text.replace(' ', ""));
        assert!(EMBEDDER.embed_tokens(&parts, 512).unwrap().iter().all(|part| part.ranges.len() <= 38));
    }
}
