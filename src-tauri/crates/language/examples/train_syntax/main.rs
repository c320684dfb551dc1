//! Trains the English tagger and parser, and prints their scores on the treebank's test split.
//!
//! `DATA_DIR/treebank` holds UD English-EWT. `MODEL_DIR` is `models/english` unless it is given.

mod augmentation;
mod corpus;
mod parsing;
mod perceptron;
mod report;
mod tagging;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};

use crate::tagging::Tagger;

const USAGE: &str = "usage: train_syntax [--score-only] DATA_DIR [MODEL_DIR]";
const MODEL_FILES: [&str; 4] = ["lexicon.bin", "tagger.bin", "parser.bin", "labeller.bin"];
/// The number of sentences held out from the start of the spaCy corpus, which begins with the abstracts.
const HELD_OUT_SENTENCES: usize = 1000;

fn main() -> Result<()> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        env::args_os().skip(1).map(PathBuf::from).partition(|argument| argument == "--score-only");
    let (data_directory, model_directory) = match &paths[..] {
        [data_directory] => (data_directory, &Path::new(env!("CARGO_MANIFEST_DIR")).join("models/english")),
        [data_directory, model_directory] => (data_directory, model_directory),
        _ => bail!(USAGE),
    };
    if flags.is_empty() {
        for (name, model) in MODEL_FILES.into_iter().zip(train_models(data_directory)?) {
            fs::write(model_directory.join(name), model)?;
        }
    }
    let [lexicon, table, parser, labeller] = MODEL_FILES.map(|name| fs::read(model_directory.join(name)));
    let (tagger, test) =
        (Tagger { lexicon: lexicon?, table: table? }, corpus::load_treebank(data_directory, "test")?);
    report::print_tagging_scores(&tagger, &test);
    report::print_parsing_scores(&tagger, &parser?, &labeller?, &test);
    Ok(())
}

/// Trains all models, and returns the contents of [`MODEL_FILES`].
fn train_models(data_directory: &Path) -> Result<[Vec<u8>; 4]> {
    let treebank = corpus::load_treebank(data_directory, "train")?;
    let spacy = corpus::load_spacy_corpus(data_directory, &treebank)?;
    let (abstracts, spacy) = spacy.split_at(HELD_OUT_SENTENCES);
    let tagger = Tagger::train(&treebank, spacy);
    report::print_spacy_agreement(&tagger, abstracts);

    let mut examples = parsing::build_examples(&treebank, spacy);
    let (parser, labeller) = (parsing::train_parser(&mut examples), parsing::train_labeller(&mut examples));
    Ok([tagger.lexicon, tagger.table, parser, labeller])
}
