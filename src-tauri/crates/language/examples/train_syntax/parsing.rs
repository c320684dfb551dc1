//! Trains the parser, with max-violation updates (Huang et al., 2012), and the labeller.

use catchword_language::english::parser::{self, Action, BeamSearch};
use catchword_language::english::weights::{Feature, compute_scores, reduce_hash};
use catchword_language::english::{Relation, labeller};
use fastrand::Rng;

use crate::augmentation::augment_sentence;
use crate::corpus::{Sentence, get_heads, get_words};
use crate::perceptron::Perceptron;
use crate::tagging::{Tagger, get_fold};

const PARSER_BYTES: usize = 4_000_000;
const PARSER_EPOCH_COUNT: usize = 10;
const PARSER_MARGIN: i64 = 100;
/// The percentage of features omitted from each update.
const PARSER_DROPOUT_PERCENT: usize = 20;
const LABELLER_BYTES: usize = 600_000;
const LABELLER_EPOCH_COUNT: usize = 5;
const LABELLER_MARGIN: i16 = 20;
const FOLD_COUNT: usize = 4;

pub struct TrainingExample {
    gold: Sentence,
    tagged: parser::Sentence,
    actions: Vec<Action>,
}

/// Tags `treebank` by cross-validation, so that the parser is trained on realistic tagging errors.
pub fn build_examples(treebank: &[Sentence], spacy: &[Sentence]) -> Vec<TrainingExample> {
    let mut rng = Rng::with_seed(1);
    let mut examples = Vec::new();
    for held_out_fold in 0..FOLD_COUNT {
        let select_sentences = |is_held_out: bool| {
            let sentences = treebank.iter().enumerate();
            sentences
                .filter(move |&(index, _)| (get_fold(index, FOLD_COUNT) == held_out_fold) == is_held_out)
                .map(|pair| pair.1)
        };
        let tagger = Tagger::train(&select_sentences(false).cloned().collect::<Vec<_>>(), spacy);
        for sentence in select_sentences(true) {
            let variant =
                Some(augment_sentence(sentence, &mut rng)).filter(|variant| variant.len() < sentence.len());
            for gold in variant.into_iter().chain([sentence.clone()]) {
                let tagged = parser::Sentence::new(&get_words(&gold), &tagger.tag_sentence(&gold));
                examples.extend(compute_oracle_actions(&get_heads(&gold)).map(|actions| TrainingExample {
                    gold,
                    tagged,
                    actions,
                }));
            }
        }
    }
    examples
}

/// Returns the actions that build the tree `heads`, or `None` if it is non-projective or has several roots.
fn compute_oracle_actions(heads: &[Option<usize>]) -> Option<Vec<Action>> {
    let (mut stack, mut actions) = (Vec::new(), Vec::new());
    for next in 0..heads.len() {
        stack.push(next);
        actions.push(Action::Shift);
        while let [.., second, top] = stack[..] {
            if heads[second] == Some(top) {
                stack.remove(stack.len() - 2);
                actions.push(Action::Left);
            } else if heads[top] == Some(second) && !heads[next + 1..].contains(&Some(top)) {
                stack.pop();
                actions.push(Action::Right);
            } else {
                break;
            }
        }
    }
    (stack.len() == 1).then_some(actions)
}

pub fn train_parser(examples: &mut [TrainingExample]) -> Vec<u8> {
    let mut model = Perceptron::new(PARSER_BYTES, 0);
    for _ in 0..PARSER_EPOCH_COUNT {
        model.rng.shuffle(examples);
        for example in &*examples {
            train_on_tree(&mut model, example);
        }
    }
    model.finish()
}

fn train_on_tree(model: &mut Perceptron<{ parser::CLASS_COUNT }>, example: &TrainingExample) {
    model.next_example();
    let mut search = BeamSearch::new(&example.tagged);
    let beams = search.run(&model.weights);

    // Follows the gold parse, also after it leaves the beam, to find the step with the maximum violation.
    let (mut gold_state, mut max_violation_states, mut max_violation) = (0, None, -PARSER_MARGIN);
    for (beam, &action) in beams.into_iter().zip(&example.actions) {
        let in_beam = beam.clone().find(|&state| search.states[state].predecessor == (gold_state, action));
        gold_state = in_beam.unwrap_or_else(|| {
            let scores = compute_scores::<{ parser::CLASS_COUNT }>(
                &model.weights,
                search.extract_features(gold_state).as_ref(),
            );
            search.apply(
                gold_state,
                action,
                search.states[gold_state].score + i64::from(scores[action as usize]),
            )
        });
        let Some(predicted_state) = beam.into_iter().find(|&state| state != gold_state) else { continue };
        let violation = search.states[predicted_state].score - search.states[gold_state].score;
        if violation > max_violation {
            (max_violation_states, max_violation) = (Some((gold_state, predicted_state)), violation);
        }
    }
    let Some((gold_state, predicted_state)) = max_violation_states else { return };
    // Both paths drop the same features, so that the updates of shared features cancel.
    let salt = model.rng.u64(..) | 1;
    let is_kept = |feature: &Feature| reduce_hash(feature.wrapping_mul(salt), 100) >= PARSER_DROPOUT_PERCENT;
    for (gold_state, predicted_state) in search
        .trace_path(gold_state)
        .zip(search.trace_path(predicted_state))
        .take_while(|(gold_state, predicted_state)| gold_state != predicted_state)
    {
        for ((state, action), delta) in [(gold_state, 1), (predicted_state, -1)] {
            let features: Vec<Feature> =
                search.extract_features(state).as_ref().iter().copied().filter(is_kept).collect();
            model.update(&features, &[(action as usize, delta)]);
        }
    }
}

pub fn train_labeller(examples: &mut [TrainingExample]) -> Vec<u8> {
    let mut model = Perceptron::<{ labeller::CLASS_COUNT }>::new(LABELLER_BYTES, 0);
    for _ in 0..LABELLER_EPOCH_COUNT {
        model.rng.shuffle(examples);
        for TrainingExample { gold, tagged, .. } in &*examples {
            labeller::label_arcs_with(tagged, &get_heads(gold), |word, features| {
                let gold_classes = 1 << gold[word].relation as u64;
                Relation::ALL
                    [model.train_step(features, labeller::CANDIDATE_COUNT, gold_classes, LABELLER_MARGIN)]
            });
        }
    }
    model.finish()
}
