//! Evaluates predicted keyphrases against gold keyphrases.
//!
//! Phrases are compared as sequences of lowercase stems, after deduplication.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use frostem::Algorithm;
use serde::Serialize;

/// The values of `k` at which the top `k` keyphrases are scored.
pub const CUTOFFS: [usize; 3] = [5, 10, 15];

/// A Snowball stemmer, such as `porter` (the default, as in the literature), `french` or `pt`.
#[derive(Debug, Clone, Copy)]
pub struct Stemmer(Algorithm);

impl Default for Stemmer {
    fn default() -> Self {
        Self(Algorithm::Porter)
    }
}

impl FromStr for Stemmer {
    type Err = UnknownStemmer;

    fn from_str(name: &str) -> Result<Self, UnknownStemmer> {
        Algorithm::from_name(name).map(Self).map_err(|_| UnknownStemmer(name.to_owned()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown stemmer \"{0}\": expected porter, or a language such as french")]
pub struct UnknownStemmer(String);

/// The stems of a phrase's words.
pub type Stems = Vec<String>;

impl Stemmer {
    /// Stems `phrases`, and removes duplicates and empty phrases while preserving order.
    pub fn normalise(self, phrases: &[impl AsRef<str>]) -> Vec<Stems> {
        let stemmer = frostem::Stemmer::new(self.0);
        let stems = phrases.iter().map(|phrase| {
            let phrase = phrase.as_ref().to_lowercase();
            let words = phrase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.map(|word| stemmer.stem(word).into_owned()).collect::<Stems>()
        });
        let mut seen = HashSet::new();
        stems.filter(|stems| !stems.is_empty() && seen.insert(stems.clone())).collect()
    }
}

/// `Display` formats the scores as a table.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Evaluation {
    pub documents: usize,
    /// One element for each of [`CUTOFFS`].
    pub scores: [Scores; CUTOFFS.len()],
}

/// The scores of the top `k` keyphrases, macro-averaged over the documents, in percent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Scores {
    pub k: usize,
    /// Exact matches divided by `k`, even if fewer than `k` keyphrases were predicted.
    pub precision: f64,
    /// Exact matches divided by the number of gold phrases, including those absent from the text.
    pub recall: f64,
    pub f1: f64,
    /// F1 where a keyphrase matches the gold phrase with which it shares the most words, if any.
    pub partial_f1: f64,
    /// BLEU's clipped unigram precision, with the gold phrases as references.
    pub bleu: f64,
    /// The reciprocal rank of the first exact match.
    pub mrr: f64,
}

/// Scores `pairs`, which holds `(gold phrases, predicted phrases in rank order)` for each document.
pub fn evaluate<S: AsRef<str>>(
    pairs: impl IntoIterator<Item = (impl AsRef<[S]>, impl AsRef<[S]>)>,
    stemmer: Stemmer,
) -> Evaluation {
    let pairs = pairs.into_iter();
    let pairs: Vec<_> = pairs
        .map(|(gold, predicted)| (stemmer.normalise(gold.as_ref()), stemmer.normalise(predicted.as_ref())))
        .collect();
    let scores = CUTOFFS.map(|k| {
        let compute_mean = |score: &dyn Fn(&[Stems], &[Stems]) -> f64| {
            let scores =
                pairs.iter().map(|(gold, predicted)| score(gold, &predicted[..k.min(predicted.len())]));
            100.0 * scores.fold(0.0, |sum, score| sum + score) / pairs.len().max(1) as f64
        };
        Scores {
            k,
            precision: compute_mean(&|gold, predicted| {
                compute_ratio(count_exact_matches(gold, predicted), k)
            }),
            recall: compute_mean(&|gold, predicted| {
                compute_ratio(count_exact_matches(gold, predicted), gold.len())
            }),
            f1: compute_mean(&|gold, predicted| {
                compute_ratio(2 * count_exact_matches(gold, predicted), k + gold.len())
            }),
            partial_f1: compute_mean(&|gold, predicted| {
                compute_ratio(2 * count_partial_matches(gold, predicted), k + gold.len())
            }),
            bleu: compute_mean(&compute_clipped_precision),
            mrr: compute_mean(&compute_reciprocal_rank),
        }
    });
    Evaluation { documents: pairs.len(), scores }
}

fn compute_ratio(numerator: usize, denominator: usize) -> f64 {
    numerator as f64 / denominator.max(1) as f64
}

fn count_exact_matches(gold: &[Stems], predicted: &[Stems]) -> usize {
    predicted.iter().filter(|phrase| gold.contains(phrase)).count()
}

/// Counts the distinct gold phrases that share a word with a predicted phrase. Ties go to the shortest gold
/// phrase, so every exact match is also a partial match.
fn count_partial_matches(gold: &[Stems], predicted: &[Stems]) -> usize {
    let matched = predicted.iter().filter_map(|phrase| {
        let count_missing_words =
            |gold_phrase: &Stems| phrase.iter().filter(|word| !gold_phrase.contains(word)).count();
        let overlapping = gold.iter().filter(|gold_phrase| count_missing_words(gold_phrase) < phrase.len());
        overlapping.min_by_key(|&gold_phrase| {
            (gold_phrase != phrase, count_missing_words(gold_phrase), gold_phrase.len())
        })
    });
    matched.collect::<HashSet<_>>().len()
}

fn compute_clipped_precision(gold: &[Stems], predicted: &[Stems]) -> f64 {
    let count_word = |words: &[String], word: &String| words.iter().filter(|&other| other == word).count();
    // The nth occurrence of a word in a keyphrase is correct if some gold phrase contains it n times.
    let is_correct = |phrase: &Stems, index: usize| {
        let occurrence_count = count_word(&phrase[..=index], &phrase[index]);
        gold.iter().any(|gold_phrase| count_word(gold_phrase, &phrase[index]) >= occurrence_count)
    };
    let correct_counts =
        predicted.iter().map(|phrase| (0..phrase.len()).filter(|&index| is_correct(phrase, index)).count());
    compute_ratio(correct_counts.sum(), predicted.iter().map(Vec::len).sum())
}

fn compute_reciprocal_rank(gold: &[Stems], predicted: &[Stems]) -> f64 {
    predicted.iter().position(|phrase| gold.contains(phrase)).map_or(0.0, |index| compute_ratio(1, index + 1))
}

impl fmt::Display for Evaluation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "top  precision  recall     F1  partial F1   BLEU    MRR")?;
        for Scores { k, precision, recall, f1, partial_f1, bleu, mrr } in self.scores {
            write!(formatter, "\n{k:3} {precision:10.1} {recall:7.1} {f1:6.1}")?;
            write!(formatter, " {partial_f1:11.1} {bleu:6.1} {mrr:6.1}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score_top_five(gold: &[&str], predicted: &[&str]) -> Scores {
        evaluate([(gold, predicted)], Stemmer::default()).scores[0]
    }

    #[test]
    fn exact_scores_divide_by_k_and_by_the_gold_count() {
        let scores =
            score_top_five(&["stem cell", "Bone-Marrow", "absent"], &["blood", "Stem Cells", "bone marrow"]);
        assert_eq!((scores.precision, scores.f1, scores.mrr), (40.0, 50.0, 50.0));
        assert_eq!(scores.recall.round(), 67.0);
    }

    #[test]
    fn duplicates_and_empty_phrases_are_removed_before_the_cutoff() {
        let predicted = ["cell", "cells", "--", "a", "b", "c", "marrow", "blood"];
        let evaluation = evaluate([(["marrow", "blood", "Blood"], predicted)], Stemmer::default());
        assert_eq!(evaluation.scores.map(|scores| scores.recall), [50.0, 100.0, 100.0]);
    }

    #[test]
    fn a_partial_match_needs_a_shared_word_and_counts_once() {
        let gold = ["machine learning", "deep machine learning", "graph"];
        assert_eq!(score_top_five(&gold, &["tree"]).partial_f1, 0.0);
        assert_eq!(score_top_five(&gold, &["learning rate", "learning curve"]).partial_f1, 25.0);
        assert_eq!(score_top_five(&gold, &gold).partial_f1, score_top_five(&gold, &gold).f1);
    }

    #[test]
    fn bleu_clips_repeated_words() {
        assert_eq!(score_top_five(&["peer review", "network"], &["peer to peer network"]).bleu, 50.0);
    }

    #[test]
    fn empty_input_scores_zero() {
        assert_eq!(score_top_five(&[], &[]), Scores { k: 5, ..Scores::default() });
        let no_documents = evaluate::<&str>([([], []); 0], Stemmer::default());
        assert!(
            no_documents.to_string().ends_with(" 15        0.0     0.0    0.0         0.0    0.0    0.0")
        );
    }

    #[test]
    fn stemmer_is_selected_by_name() {
        let recall =
            |name: &str| evaluate([(["chevaux"], ["cheval"])], name.parse().unwrap()).scores[0].recall;
        assert_eq!((recall("porter"), recall("french")), (0.0, 100.0));
        assert!("klingon".parse::<Stemmer>().unwrap_err().to_string().contains("klingon"));
    }
}
