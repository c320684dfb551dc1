//! Times each stage, for `bench/topics.py`: `time_topics COUNT < DOCUMENTS.jsonl`.
//!
//! If the input has fewer than `COUNT` documents, it is extended with copies whose embeddings are mixed with
//! that of a random other document.

use std::time::Instant;

use anyhow::{Context, Result};
use catchword_topics::{
    Document, Phrase, Terms, Topic, choose_tags, cluster_documents, compute_map, match_topics, name_topics,
};
use embedder::{DEFAULT_MODEL, Device, Embedder, Model};
use language::{Language, make_phrase_key};
use rayon::prelude::*;
use text::{BlockKind, Text};

#[derive(serde::Deserialize)]
struct Row {
    text: String,
    vector: Vec<f32>,
    keyphrases: Vec<String>,
}

fn main() -> Result<()> {
    let document_count: usize =
        std::env::args().nth(1).context("usage: time_topics COUNT < DOCUMENTS.jsonl")?.parse()?;
    let rows = std::io::stdin().lines().map(|line| Ok(serde_json::from_str(&line?)?));
    let rows: Vec<Row> = rows.collect::<Result<_>>()?;
    let model = Model::find(DEFAULT_MODEL)?;
    let embedder = Embedder::load(&model, Device::Cpu, rayon::current_num_threads(), &mut |_, _| {})?;
    let embed = |texts: &[&str]| embedder.embed(texts);

    let (mut documents, terms): (Vec<_>, _) =
        measure_seconds(|| rows.par_iter().map(build_document).collect());
    let mut rng = fastrand::Rng::with_seed(0);
    while documents.len() < document_count {
        let mut copy = documents[documents.len() % rows.len()].clone();
        let other = &rows[rng.usize(..rows.len())].vector;
        for (x, other) in copy.vector.iter_mut().zip(other) {
            *x = 0.9 * *x + 0.4 * other;
        }
        documents.push(copy);
    }
    let (mut topics, clustering) = measure_seconds(|| cluster_documents(&documents));
    let (naming_result, naming) = measure_seconds(|| name_topics(&documents, &mut topics, embed));
    let (tags, tagging) = measure_seconds(|| choose_tags(&documents, embed));
    naming_result.and(tags)?;
    let (_, mapping) = measure_seconds(|| compute_map(&documents));
    let stability = (documents.len() == rows.len()).then(|| compute_stability(&documents, &topics));
    let report = serde_json::json!({
        "terms": terms, "clustering": clustering, "names": naming, "tags": tagging, "map": mapping, "steady": stability,
    });
    println!("{report}");
    Ok(())
}

fn measure_seconds<T>(step: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (step(), start.elapsed().as_secs_f64())
}

fn build_document(row: &Row) -> Document {
    let language = Language::ENGLISH;
    let text: Text = row.text.split("\n\n").map(|block| (BlockKind::Paragraph, block)).collect();
    let phrase = |text: &String| Phrase {
        text: text.clone(),
        key: make_phrase_key(text, language),
        acronym: None,
        score: 1.0,
    };
    Document {
        vector: row.vector.clone(),
        terms: Terms::from_text(&text, language),
        phrases: row.keyphrases.iter().map(phrase).collect(),
        language,
        is_language_supported: true,
    }
}

/// Returns the fraction of documents that keep their top-level topic when the last 5% are added and the
/// library is clustered again.
fn compute_stability(documents: &[Document], topics: &[Topic]) -> f32 {
    let old = &documents[..documents.len() * 100 / 105];
    let old_topics = cluster_documents(old);
    let matches =
        match_topics(&old_topics, topics).into_iter().zip(topics).filter(|(_, topic)| topic.parent.is_none());
    let count_retained = |(old_topic, topic): (Option<usize>, &Topic)| {
        let old_topic = Some(&old_topics[old_topic?]).filter(|old_topic| old_topic.parent.is_none())?;
        Some(
            old_topic
                .documents
                .iter()
                .filter(|document| topic.documents.binary_search(document).is_ok())
                .count(),
        )
    };
    matches.filter_map(count_retained).sum::<usize>() as f32 / old.len() as f32
}
