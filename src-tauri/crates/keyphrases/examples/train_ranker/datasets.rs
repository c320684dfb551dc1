//! Loads labelled documents, and generates their candidates with the production code.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use catchword_keyphrases::catchword::{Candidate, Shortlist};
use catchword_keyphrases::metrics::Stemmer;
use embedder::Embedder;
use rayon::prelude::*;
use serde::Deserialize;
use text::Text;

/// `(name, stemmer, training weight)` of each public dataset. Datasets on which every method scores low have
/// higher weights, because each of their documents gives a weaker training signal.
const PUBLIC_DATASETS: [(&str, &str, f32); 10] = [
    ("inspec", "porter", 1.0),
    ("semeval2017", "porter", 1.0),
    ("kdd", "porter", 1.6),
    ("www", "porter", 3.4),
    ("duc2001", "porter", 1.0),
    ("kpcrowd", "porter", 2.4),
    ("nus", "porter", 1.0),
    ("semeval2010", "porter", 1.0),
    ("wikinews-fr", "french", 0.3),
    ("bn-pt", "portuguese", 0.1),
];
/// The English datasets are the first elements of `PUBLIC_DATASETS`.
pub const ENGLISH_DATASET_COUNT: usize = 8;
/// Model-labelled keyphrases of everyday documents. Each line has a path under `documents/library`, a tab,
/// and the phrases in descending relevance.
const EVERYDAY_LABELS: &str = include_str!("everyday.tsv");
const EVERYDAY_WEIGHT: f32 = 1.2;
/// The weights of a document's first labels, which train the ranker to put the main topic first.
const EVERYDAY_RANK_WEIGHTS: [f32; 3] = [3.5, 2.0, 1.5];

pub struct Dataset {
    pub name: &'static str,
    pub stemmer: Stemmer,
    pub weight: f32,
    pub examples: Vec<Example>,
}

pub struct Example {
    pub shortlist: Shortlist,
    pub gold: Vec<String>,
    /// The gain from selecting each candidate of each segment.
    pub gains: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
struct Record {
    text: String,
    keyphrases: Vec<String>,
}

pub fn load_datasets(data_directory: &Path, embedder: &Embedder) -> Result<Vec<Dataset>> {
    let mut datasets = Vec::new();
    for (name, stemmer, weight) in PUBLIC_DATASETS {
        let stemmer = stemmer.parse()?;
        let path = data_directory.join(format!("keyphrases/{name}.jsonl"));
        let lines = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let examples = lines.par_lines().map(|line| {
            let Record { text, keyphrases } = serde_json::from_str(line)?;
            Example::new(&reader::parse_plain_text(&text), keyphrases, &[], stemmer, embedder)
        });
        datasets.push(Dataset { name, stemmer, weight, examples: examples.collect::<Result<_>>()? });
    }
    let (reader_pool, stemmer) = (reader::Pool::new(std::env::current_exe()?), Stemmer::default());
    let examples = EVERYDAY_LABELS.par_lines().map(|line| {
        let (name, phrases) = line.split_once('\t').context("a line of everyday.tsv has no tab")?;
        let document = reader_pool
            .read(&data_directory.join("documents/library").join(name))
            .with_context(|| name.to_owned())?;
        let gold = phrases.split("; ").map(String::from).collect();
        Example::new(&document.text, gold, &EVERYDAY_RANK_WEIGHTS, stemmer, embedder)
    });
    let examples = examples.collect::<Result<_>>()?;
    datasets.push(Dataset { name: "everyday (model-labelled)", stemmer, weight: EVERYDAY_WEIGHT, examples });
    Ok(datasets)
}

impl Example {
    fn new(
        text: &Text,
        gold: Vec<String>,
        rank_weights: &[f32],
        stemmer: Stemmer,
        embedder: &Embedder,
    ) -> Result<Self> {
        let shortlist = Shortlist::from_text(text, embedder)?;
        let gold_stems = stemmer.normalise(&gold);
        // The increase in the document's F1@10 from one more match.
        let f1_gain = 2.0 / (10 + gold_stems.len()) as f32;
        let compute_gain = |candidate: &Candidate| {
            let phrase = stemmer.normalise(&[&candidate.keyphrase.text]);
            let rank = gold_stems.iter().position(|stems| phrase.contains(stems));
            rank.map_or(0.0, |rank| f1_gain * rank_weights.get(rank).unwrap_or(&1.0))
        };
        let gains =
            shortlist.segments.iter().map(|segment| segment.iter().map(compute_gain).collect()).collect();
        Ok(Self { shortlist, gold, gains })
    }
}
