//! Writes `lexicon/en-frequent.txt`, the most frequent English words: `count_words DATA_DIR`.
//!
//! A word's frequency is its geometric mean over news, forum posts, scientific abstracts and web text, so
//! that the jargon of one corpus counts as rare. The keyphrase evaluation sets are not read.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use catchword_language::{Language, make_phrase_key, split_words};

const LIST_LENGTH: usize = 12_000;
/// The relative frequency assigned to a word that is absent from a corpus.
const MIN_FREQUENCY: f64 = 1e-6;

fn main() -> Result<()> {
    let data_directory = PathBuf::from(std::env::args_os().nth(1).context("usage: count_words DATA_DIR")?);
    let treebank = read_file(&data_directory.join("treebank/en_ewt-ud-train.conllu"))?;
    let corpora = [
        read_texts(&data_directory.join("topics/bbc.jsonl"))?,
        read_texts(&data_directory.join("topics/newsgroups.jsonl"))?,
        read_texts(&data_directory.join("search/scifact-documents.jsonl"))?,
        treebank.lines().filter_map(|line| line.strip_prefix("# text = ")).map(String::from).collect(),
    ];
    let mut frequencies = HashMap::<_, f64>::new();
    for corpus in &corpora {
        let mut counts = HashMap::<_, f64>::new();
        for word in corpus.iter().flat_map(|text| split_words(text)) {
            if word.text.chars().all(|c| c.is_ascii_alphabetic()) {
                *counts.entry(make_phrase_key(word.text, Language::ENGLISH)).or_default() += 1.0;
            }
        }
        let total: f64 = counts.values().sum();
        for (key, count) in counts {
            *frequencies.entry(key).or_default() += (count / total / MIN_FREQUENCY).ln_1p();
        }
    }
    let mut ranked: Vec<_> = frequencies.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let list: String = ranked.into_iter().take(LIST_LENGTH).map(|(key, _)| key + "\n").collect();
    Ok(fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/lexicon/en-frequent.txt"), list)?)
}

fn read_file(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_texts(path: &Path) -> Result<Vec<String>> {
    let parse_line = |line| -> Result<_> {
        let row: serde_json::Value = serde_json::from_str(line)?;
        Ok(row["text"].as_str().context("a row has no `text` field")?.to_owned())
    };
    read_file(path)?.lines().map(parse_line).collect()
}
