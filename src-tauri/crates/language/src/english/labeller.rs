//! Labels the arcs of a complete tree, so that the features can include a word's own dependents.

use super::labels::{Dependency, Relation};
use super::parser::{Sentence, bucket_distance};
use super::weights::{Feature, Weight, argmax, compute_scores, features};

/// The number of relations, rounded up to whole vector registers.
pub const CLASS_COUNT: usize = Relation::ALL.len().next_multiple_of(8);
/// The number of relations that an arc can have: all that precede [`Relation::Root`].
pub const CANDIDATE_COUNT: usize = Relation::Root as usize;

/// Returns the labelled dependencies of `sentence`, given the head index of each word.
pub fn label_arcs(table: &[impl Weight], sentence: &Sentence, heads: &[Option<usize>]) -> Vec<Dependency> {
    label_arcs_with(sentence, heads, |_, features| {
        Relation::ALL[argmax(&compute_scores::<CLASS_COUNT>(table, features)[..CANDIDATE_COUNT])]
    })
}

/// Labels the words in order. Calls `predict` for each word except the root.
pub fn label_arcs_with(
    sentence: &Sentence,
    heads: &[Option<usize>],
    mut predict: impl FnMut(usize, &[Feature]) -> Relation,
) -> Vec<Dependency> {
    let mut dependents_by_head = vec![Dependents::default(); heads.len()];
    for (index, &head) in heads.iter().enumerate().rev() {
        let Some(head) = head else { continue };
        let dependents = &mut dependents_by_head[head];
        if index < head {
            dependents.left_tags |= sentence.words[index + 1].tag_bit;
            dependents.leftmost = [index + 1, dependents.leftmost[0]];
        } else {
            dependents.right_tags |= sentence.words[index + 1].tag_bit;
        }
    }
    let dependencies = heads.iter().enumerate().map(|(index, &head)| {
        let relation = head.map_or(Relation::Root, |head| {
            let relation =
                predict(index, extract_arc_features(sentence, &dependents_by_head, index, head).as_ref());
            dependents_by_head[head].relations |= 1 << relation as u64;
            dependents_by_head[head].last_relation = relation as u8 + 1;
            relation
        });
        Dependency { head, relation }
    });
    dependencies.collect()
}

/// A summary of a word's dependents.
#[derive(Clone, Copy, Default)]
struct Dependents {
    leftmost: [usize; 2],
    left_tags: u32,
    right_tags: u32,
    /// The bit set of the relations assigned so far, and the last one assigned.
    relations: u64,
    last_relation: u8,
}

fn extract_arc_features(
    sentence: &Sentence,
    dependents_by_head: &[Dependents],
    index: usize,
    head: usize,
) -> impl AsRef<[Feature]> + use<> {
    let (children, siblings) = (&dependents_by_head[index], &dependents_by_head[head]);
    let (is_left, distance) = (index < head, bucket_distance(index.abs_diff(head)));
    let [before, word, after, head] =
        [index, index + 1, index + 2, head + 1].map(|position| &sentence.words[position]);
    let [first, second] = children.leftmost.map(|position| &sentence.words[position]);
    features![
        [is_left, word.tag],
        [is_left, word.form],
        [is_left, head.tag],
        [is_left, word.tag, head.tag],
        [is_left, word.form, head.tag],
        [is_left, word.tag, head.form],
        [is_left, word.tag, head.tag, distance],
        [is_left, word.tag, head.tag, first.tag],
        [is_left, word.tag, first.form],
        [is_left, head.tag, first.tag, second.tag],
        [is_left, head.tag, children.relations],
        [is_left, word.tag, children.right_tags],
        [is_left, word.tag, head.tag, siblings.last_relation],
        [is_left, word.tag, siblings.relations],
        [is_left, word.tag, siblings.left_tags],
        [is_left, word.tag, siblings.right_tags],
        [is_left, word.tag, before.tag, after.tag],
        [is_left, word.tag, before.form],
        [is_left, word.tag, after.form],
    ]
}
