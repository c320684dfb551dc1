//! Trains the lexicon and the tagger.

use catchword_language::english::Tag;
use catchword_language::english::lexicon::Lexicon;
use catchword_language::english::tagger::{self, CLASS_COUNT};
use fastrand::Rng;

use crate::augmentation::{augment_sentence, merge_tokens};
use crate::corpus::{Sentence, get_words};
use crate::perceptron::Perceptron;

const TABLE_BYTES: usize = 2_000_000;
const FOLD_COUNT: usize = 8;
const EPOCH_COUNT: usize = 8;
const MARGIN: i16 = 60;
const DROPOUT_PERCENT: u8 = 20;
/// The percentages of the treebank and of the spaCy corpus that are augmented in each epoch.
const AUGMENTED_PERCENTS: [u8; 2] = [50, 20];

/// Returns the fold of sentence `index`. Adjacent sentences share a fold, since they share rare words.
pub fn get_fold(index: usize, fold_count: usize) -> usize {
    index / 200 % fold_count
}

pub struct Tagger {
    pub lexicon: Vec<u8>,
    pub table: Vec<u8>,
}

impl Tagger {
    pub fn tag_sentence(&self, sentence: &Sentence) -> Vec<Tag> {
        tagger::Sentence::new(&get_words(sentence), Lexicon(&self.lexicon)).predict_tags(&self.table)
    }

    pub fn train(treebank: &[Sentence], spacy: &[Sentence]) -> Self {
        let merged: Vec<Sentence> = spacy.iter().map(|sentence| merge_tokens(sentence, false)).collect();
        let build_lexicon_without = |held_out_fold: Option<usize>| {
            let sentences = [treebank, &merged].into_iter().flat_map(|corpus| corpus.iter().enumerate());
            let kept = sentences.filter(|&(index, _)| Some(get_fold(index, FOLD_COUNT)) != held_out_fold);
            Lexicon::build(kept.flat_map(|(_, tokens)| tokens).map(|token| (token.word.as_str(), token.tag)))
        };
        // Each sentence is trained with a lexicon built without its fold, so that unknown words occur.
        let lexicons: Vec<Vec<u8>> = (0..FOLD_COUNT).map(|fold| build_lexicon_without(Some(fold))).collect();

        let mut model = Perceptron::<CLASS_COUNT>::new(TABLE_BYTES, DROPOUT_PERCENT);
        let mut rng = Rng::with_seed(1);
        for _ in 0..EPOCH_COUNT {
            let mut examples: Vec<(usize, Sentence)> = treebank.iter().cloned().enumerate().collect();
            for (corpus, percent) in [treebank, spacy].into_iter().zip(AUGMENTED_PERCENTS) {
                for (index, sentence) in corpus.iter().enumerate() {
                    if rng.u8(..100) < percent {
                        examples.push((index, augment_sentence(sentence, &mut rng)));
                    }
                }
            }
            rng.shuffle(&mut examples);
            for (index, sentence) in &examples {
                let lexicon = Lexicon(&lexicons[get_fold(*index, FOLD_COUNT)]);
                tagger::Sentence::new(&get_words(sentence), lexicon).predict_tags_with(|word, features| {
                    Tag::ALL[model.train_step(
                        features,
                        Tag::ALL.len(),
                        sentence[word].accepted_tags.into(),
                        MARGIN,
                    )]
                });
            }
        }
        Self { lexicon: build_lexicon_without(None), table: model.finish() }
    }
}
