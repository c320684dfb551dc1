//! A shift-reduce dependency parser: arc-standard transitions (Nivre, 2004), a linear model and a
//! beam (Zhang and Clark, 2008). It predicts heads in linear time; the labeller labels the arcs.

use std::cmp::Reverse;
use std::ops::Range;

use super::labels::Tag;
use super::spelling::SpellingFeatures;
use super::weights::{Feature, Weight, compute_scores, features};

/// The number of actions, rounded up to a machine word.
pub const CLASS_COUNT: usize = 4;
const BEAM_WIDTH: usize = 8;
const LOOKAHEAD: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    pub form: u64,
    /// The tag. For punctuation it is the form, since punctuation marks differ as much as tags do.
    pub tag: u64,
    /// The tag as one bit of a set.
    pub tag_bit: u32,
    /// The number of punctuation tokens up to and including this word.
    punctuation_count: u32,
}

/// The parser's input features for one sentence. Word indices start at 1; index 0 is the null word.
pub struct Sentence {
    pub(super) words: Vec<Word>,
    length: usize,
}

impl Sentence {
    pub fn new(words: &[&str], tags: &[Tag]) -> Self {
        assert_eq!(words.len(), tags.len(), "words and tags must have the same length");
        let mut punctuation_count = 0;
        let words = words.iter().zip(tags).map(|(word, &tag)| {
            let (form, is_punctuation) = (SpellingFeatures::from_word(word).form, tag == Tag::Punctuation);
            punctuation_count += u32::from(is_punctuation);
            Word {
                form,
                tag: if is_punctuation { form } else { tag as u64 + 1 },
                tag_bit: 1 << tag as u32,
                punctuation_count,
            }
        });
        let words = [Word::default()].into_iter().chain(words).chain([Word::default(); LOOKAHEAD]);
        Self { words: words.collect(), length: tags.len() }
    }

    /// Returns the index of each word's head, or `None` for the root.
    pub fn predict_heads(&self, table: &[impl Weight]) -> Vec<Option<usize>> {
        let mut search = BeamSearch::new(self);
        let best_state = search.run(table).last().map_or(0, |beam| beam.start);
        let mut heads = vec![None; self.length];
        for (predecessor, action) in search.trace_path(best_state) {
            let state = &search.states[predecessor];
            let (top, second) = (state.top.head as usize, search.states[state.below].top.head as usize);
            match action {
                Action::Shift => {}
                Action::Left => heads[second - 1] = Some(top - 1),
                Action::Right => heads[top - 1] = Some(second - 1),
            }
        }
        heads
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Moves the next word onto the stack.
    #[default]
    Shift,
    /// Makes the second subtree of the stack a dependent of the top one.
    Left,
    /// Makes the top subtree a dependent of the second one.
    Right,
}

/// A word's dependents on one side.
#[derive(Clone, Copy, Default)]
struct Side {
    outermost: u32,
    inner: u32,
    /// The bit set of their tags.
    tags: u32,
}

#[derive(Clone, Copy, Default)]
struct Subtree {
    head: u32,
    /// The index of its first word.
    start: u32,
    left: Side,
    right: Side,
}

/// A partial parse. States share the lower part of their stacks, so creating one takes constant time.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub score: i64,
    /// The index of the predecessor state, and the action applied to it.
    pub predecessor: (usize, Action),
    top: Subtree,
    /// The state that holds the rest of the stack. State 0 has the empty stack.
    below: usize,
    words_read: u32,
}

pub struct BeamSearch<'a> {
    sentence: &'a Sentence,
    pub states: Vec<State>,
}

impl<'a> BeamSearch<'a> {
    pub fn new(sentence: &'a Sentence) -> Self {
        let mut states = Vec::with_capacity(2 * BEAM_WIDTH * sentence.length + 1);
        states.push(State::default());
        Self { sentence, states }
    }

    /// Runs the beam search. Returns the index range of the states kept at each step, best first.
    pub fn run(&mut self, table: &[impl Weight]) -> Vec<Range<usize>> {
        let mut beam = 0..1;
        let mut transitions = Vec::with_capacity(3 * BEAM_WIDTH);
        let steps = (1..2 * self.sentence.length).map(|_| {
            for predecessor in beam.clone() {
                let state = &self.states[predecessor];
                let scores =
                    compute_scores::<CLASS_COUNT>(table, self.extract_features(predecessor).as_ref());
                let score_action =
                    |action| (Reverse(state.score + i64::from(scores[action as usize])), predecessor, action);
                if (state.words_read as usize) < self.sentence.length {
                    transitions.push(score_action(Action::Shift));
                }
                if state.below != 0 {
                    transitions.extend([Action::Left, Action::Right].map(score_action));
                }
            }
            transitions.sort_unstable();
            let start = self.states.len();
            for (Reverse(score), predecessor, action) in transitions.drain(..).take(BEAM_WIDTH) {
                self.apply(predecessor, action, score);
            }
            beam = start..self.states.len();
            beam.clone()
        });
        steps.collect()
    }

    /// Adds the state that results from applying `action` to `predecessor`, and returns its index.
    pub fn apply(&mut self, predecessor: usize, action: Action, score: i64) -> usize {
        let State { top, below, words_read, .. } = self.states[predecessor];
        let State { top: second, below: rest, .. } = self.states[below];
        let attach = |side: Side, dependent: u32| Side {
            outermost: dependent,
            inner: side.outermost,
            tags: side.tags | self.sentence.words[dependent as usize].tag_bit,
        };
        let next = words_read + 1;
        let (top, below, words_read) = match action {
            Action::Shift => (Subtree { head: next, start: next, ..Subtree::default() }, predecessor, next),
            Action::Left => (
                Subtree { left: attach(top.left, second.head), start: second.start, ..top },
                rest,
                words_read,
            ),
            Action::Right => (Subtree { right: attach(second.right, top.head), ..second }, rest, words_read),
        };
        self.states.push(State { score, predecessor: (predecessor, action), top, below, words_read });
        self.states.len() - 1
    }

    /// Yields the transitions that led to `state`, in reverse order.
    pub fn trace_path(&self, mut state: usize) -> impl Iterator<Item = (usize, Action)> {
        std::iter::from_fn(move || {
            let step = (state != 0).then(|| self.states[state].predecessor)?;
            state = step.0;
            Some(step)
        })
    }

    #[inline]
    pub fn extract_features(&self, state: usize) -> impl AsRef<[Feature]> + use<> {
        let state = &self.states[state];
        let below_state = &self.states[state.below];
        let (top, second, third) = (&state.top, &below_state.top, &self.states[below_state.below].top);
        let word = |index: u32| &self.sentence.words[index as usize];
        // Conventional names: s for the stack from its top, b for the buffer, l and r for dependents.
        let (s0, s1, s2) = (word(top.head), word(second.head), word(third.head));
        let (b0, b1, b2) =
            (word(state.words_read + 1), word(state.words_read + 2), word(state.words_read + 3));
        let (s0l, s0l2, s0r) = (word(top.left.outermost), word(top.left.inner), word(top.right.outermost));
        let (s1l, s1r, s1r2) =
            (word(second.left.outermost), word(second.right.outermost), word(second.right.inner));
        let s2l = word(third.left.outermost);
        let (first, before, last) =
            (word(top.start), word(top.start.saturating_sub(1)), word(state.words_read));
        let distance = bucket_distance((top.head - second.head) as usize);
        let punctuation_count = (s0.punctuation_count - s1.punctuation_count).min(2);
        features![
            [s0.form, s0.tag],
            [s1.form, s1.tag],
            [b0.form, b0.tag],
            [s0.tag, s1.tag],
            [s0.tag, b0.tag],
            [s0.form, s1.form],
            [s0.form, s1.tag],
            [s0.tag, s1.form],
            [s0.form, b0.form],
            [s0.form, b0.tag],
            [s0.tag, b0.form],
            [s0.form, s0.tag, s1.tag, b0.tag],
            [s0.tag, s1.tag, s1.form, b0.tag],
            [s0.tag, s1.tag, b0.tag],
            [s0.tag, s1.tag, b0.form],
            [s0.tag, s1.tag, s2.tag],
            [s0.tag, s1.tag, s2.form],
            [s0.tag, s1.tag, s2.tag, b0.tag],
            [s0.tag, s1.tag, s2.tag, s0l.form],
            [s0.tag, s1.tag, s1l.tag, s2.tag, s2l.tag],
            [s0.tag, b0.tag, b1.tag],
            [s0.form, b0.tag, b1.tag],
            [s0.tag, b0.form, b1.tag],
            [s0.tag, b0.tag, b1.form],
            [s0.tag, s1.tag, b0.tag, b1.tag],
            [s0.tag, b0.tag, b1.tag, b2.tag],
            [s0.tag, s1.tag, s0l.tag],
            [s0.tag, s1.tag, s0l.form],
            [s0.tag, s1.form, s0l.form],
            [s0.form, s1.tag, s0l.form],
            [s0.tag, s1.tag, s0r.tag],
            [s0.tag, s1.tag, s1l.tag],
            [s0.tag, s1.tag, s1l.form],
            [s0.tag, s1.tag, s1r.tag],
            [s0.tag, s1.tag, s1r.form],
            [s0.tag, s1.tag, s0l.tag, s1l.tag],
            [s0.tag, s1.tag, s0l.form, s1l.form],
            [s0.tag, s1.tag, s0l.tag, s1r.tag],
            [s0.tag, s1.tag, s0l.tag, s0l2.tag],
            [s0.tag, s0l.form, s0l2.form],
            [s0.tag, s1.tag, s1r.tag, s1r2.tag],
            [s0.tag, s0l.tag, b0.tag],
            [s0.tag, s0l.form, b0.form],
            [s0.form, s0r.tag, b0.tag],
            [s0.tag, s0r.tag, b0.form],
            [s0.tag, top.left.tags],
            [s0.form, top.left.tags],
            [s0.tag, top.left.tags, s1.tag],
            [s0.tag, top.right.tags, b0.tag],
            [s0.tag, s1.tag, second.left.tags],
            [s0.tag, s1.tag, second.right.tags],
            [s1.form, second.right.tags],
            [s0.tag, s1.tag, distance],
            [s0.form, distance],
            [s1.form, distance],
            [s0l.form, s1.tag, distance],
            [s0.tag, s1.tag, punctuation_count, s0l.tag],
            [s0.tag, s1.tag, before.tag, first.tag],
            [s1.tag, before.form, first.form],
            [s0.tag, last.tag, b0.tag],
        ]
    }
}

/// Returns the bucket of a distance in words: exact below 5, logarithmic from there.
#[inline]
pub(super) fn bucket_distance(distance: usize) -> u32 {
    if distance < 5 { distance as u32 } else { (distance.ilog2() + 3).min(7) }
}
