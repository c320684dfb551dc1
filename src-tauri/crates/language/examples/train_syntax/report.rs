//! Prints the models' accuracy and speed on held-out sentences.

use std::hint::black_box;
use std::time::{Duration, Instant};

use catchword_language::english::{Dependency, Tag, labeller, parser};

use crate::augmentation::{apply_title_case, map_case, merge_tokens};
use crate::corpus::{Sentence, get_words};
use crate::tagging::Tagger;

pub fn print_tagging_scores(tagger: &Tagger, test: &[Sentence]) {
    let print_accuracy = |name: &str, transform: fn(&mut Sentence)| {
        let mut test = test.to_vec();
        for sentence in &mut test {
            transform(sentence);
        }
        let pairs = test.iter().flat_map(|sentence| sentence.iter().zip(tagger.tag_sentence(sentence)));
        let accuracy =
            compute_percentage(pairs.map(|(gold, tag)| gold.tag.universal_label() == tag.universal_label()));
        println!("Tag accuracy, {name}: {accuracy:.2}%");
    };
    print_accuracy("the treebank's tokens", |_| {});
    print_accuracy("whole words", |sentence| *sentence = merge_tokens(sentence, true));
    print_accuracy("Title Case", apply_title_case);
    print_accuracy("lower case", |sentence| map_case(sentence, str::to_lowercase));
    print_accuracy("capitals", |sentence| map_case(sentence, str::to_uppercase));
    println!(
        "Tagging: {:.0} words a second",
        measure_throughput(test, |index| tagger.tag_sentence(&test[index]))
    );
}

pub fn print_spacy_agreement(tagger: &Tagger, abstracts: &[Sentence]) {
    let abstracts: Vec<Sentence> = abstracts.iter().map(|sentence| merge_tokens(sentence, false)).collect();
    let pairs = abstracts.iter().flat_map(|sentence| sentence.iter().zip(tagger.tag_sentence(sentence)));
    let agreement = compute_percentage(
        pairs.map(|(spacy_token, predicted)| spacy_token.accepted_tags >> predicted as u32 & 1 == 1),
    );
    println!("Agreement with spaCy on scientific abstracts: {agreement:.2}%");
}

/// Prints attachment scores over all tokens, including punctuation, with predicted tags.
pub fn print_parsing_scores(tagger: &Tagger, parser: &[u8], labeller: &[u8], test: &[Sentence]) {
    let tags: Vec<Vec<Tag>> = test.iter().map(|sentence| tagger.tag_sentence(sentence)).collect();
    let parse = |index: usize| {
        let sentence = parser::Sentence::new(&get_words(&test[index]), &tags[index]);
        labeller::label_arcs(labeller, &sentence, &sentence.predict_heads(parser))
    };
    let predicted: Vec<Dependency> = (0..test.len()).flat_map(parse).collect();
    let pairs = || test.iter().flatten().zip(&predicted);
    let unlabelled = compute_percentage(pairs().map(|(gold, predicted)| gold.head == predicted.head));
    let labelled = compute_percentage(
        pairs().map(|(gold, predicted)| (gold.head, gold.relation) == (predicted.head, predicted.relation)),
    );
    println!("Attachment: {unlabelled:.2}% unlabelled, {labelled:.2}% labelled");
    println!("Parsing: {:.0} words a second", measure_throughput(test, parse));
}

fn compute_percentage(results: impl Iterator<Item = bool>) -> f64 {
    let (correct_count, total_count) = results.fold((0, 0), |(correct_count, total_count), result| {
        (correct_count + u32::from(result), total_count + 1)
    });
    100.0 * f64::from(correct_count) / f64::from(total_count)
}

/// Returns the single-threaded throughput in words per second, from the fastest of nine passes.
fn measure_throughput<T>(test: &[Sentence], process_sentence: impl Fn(usize) -> T) -> f64 {
    let passes = (0..9).map(|_| {
        let start = Instant::now();
        for index in 0..test.len() {
            black_box(process_sentence(index));
        }
        start.elapsed()
    });
    test.iter().flatten().count() as f64 / passes.min().unwrap_or(Duration::MAX).as_secs_f64()
}
