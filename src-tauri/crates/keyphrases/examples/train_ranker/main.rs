//! Trains `models/ranker.bin` and prints its cross-validated scores: `train_ranker DATA_DIR`.

mod datasets;
mod network;

use std::path::PathBuf;

use anyhow::{Context, Result};
use catchword_keyphrases::catchword::{RANKER_MODEL, Ranker};
use catchword_keyphrases::metrics;
use datasets::{Dataset, ENGLISH_DATASET_COUNT, Example};
use embedder::{Device, Embedder, Model};
use rayon::prelude::*;

const FOLD_COUNT: usize = 10;

fn main() -> Result<()> {
    reader::serve_if_worker();
    let data_directory = PathBuf::from(std::env::args_os().nth(1).context("usage: train_ranker DATA_DIR")?);
    let embedder = Embedder::load(&Model::find(RANKER_MODEL)?, Device::Cpu, 1, &mut |_, _| {})?;
    let datasets = datasets::load_datasets(&data_directory, &embedder)?;
    let ranker = network::train_ranker(&datasets, |_, _| true);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/models/ranker.bin"), ranker.to_bytes())?;

    let train_without_fold = |fold| network::train_ranker(&datasets, |_, index| index % FOLD_COUNT != fold);
    let fold_rankers: Vec<_> = (0..FOLD_COUNT).into_par_iter().map(train_without_fold).collect();
    let scores = datasets.par_iter().map(|dataset| {
        let held_out_ranker = network::train_ranker(&datasets, |other, _| other.name != dataset.name);
        [
            compute_f1(dataset, |index| &fold_rankers[index % FOLD_COUNT]),
            compute_f1(dataset, |_| &held_out_ranker),
        ]
    });
    let scores: Vec<_> = scores.collect();
    let mean =
        [0, 1].map(|column| scores[..ENGLISH_DATASET_COUNT].iter().map(|row| row[column]).sum::<f64>());
    println!("| F1@10 | documents left out | set left out |\n|---|---|---|");
    let mean = ("mean of the English sets", mean.map(|sum| sum / ENGLISH_DATASET_COUNT as f64));
    for (name, [by_document, by_dataset]) in
        datasets.iter().map(|dataset| dataset.name).zip(scores).chain([mean])
    {
        println!("| {name} | {by_document:.1} | {by_dataset:.1} |");
    }
    Ok(())
}

/// Returns F1@10 on `dataset`. `get_ranker` maps a document's index to the ranker that scores it.
fn compute_f1<'a>(dataset: &Dataset, get_ranker: impl Fn(usize) -> &'a Ranker) -> f64 {
    let pairs = dataset.examples.iter().enumerate().map(|(index, Example { shortlist, gold, .. })| {
        let predicted =
            shortlist.select_top_k(get_ranker(index), 10).into_iter().map(|keyphrase| keyphrase.text);
        (gold, predicted.collect::<Vec<_>>())
    });
    let scores = metrics::evaluate(pairs, dataset.stemmer).scores;
    scores.iter().find(|scores| scores.k == 10).map_or(0.0, |scores| scores.f1)
}
