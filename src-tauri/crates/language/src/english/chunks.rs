//! Noun chunk extraction from a dependency tree.

use std::ops::Range;

use super::labels::{Dependency, Relation, Tag};

/// Returns the base noun phrases, in order and without overlap: each noun or pronoun that modifies no other,
/// with its preceding determiners and modifiers and the following parts of its name.
///
/// Prepositions, clauses and conjuncts are excluded, so "switch and valve" gives two chunks.
pub fn find_noun_chunks(tags: &[Tag], tree: &[Dependency]) -> Vec<Range<usize>> {
    // Left dependents precede their heads, so one pass computes the start of every subtree.
    let mut subtree_starts: Vec<usize> = (0..tree.len()).collect();
    let mut phrases: Vec<Range<usize>> = (0..tree.len()).map(|index| index..index + 1).collect();
    let mut is_name_part = vec![false; tree.len()];
    let mut min_start = 0;
    for (index, &Dependency { head, relation }) in tree.iter().enumerate() {
        // A phrase that spans one of the tags below is a parse error, which is common in headings.
        phrases[index].start = phrases[index].start.max(min_start);
        if matches!(tags[index], Tag::Adposition | Tag::Subordinator | Tag::Verb | Tag::Auxiliary) {
            min_start = index + 1;
        }
        let Some(head) = head else { continue };
        if index < head {
            subtree_starts[head] = subtree_starts[head].min(subtree_starts[index]);
            if is_premodifier(relation) {
                phrases[head].start = phrases[head].start.min(subtree_starts[index]);
            }
        } else if relation == Relation::Flat && phrases[head].end == index {
            phrases[head].end += 1;
            is_name_part[index] = true;
        }
    }

    // Reverse order visits the head of a phrase before the nouns that modify it.
    let mut chunks: Vec<Range<usize>> = Vec::new();
    for (index, phrase) in phrases.into_iter().enumerate().rev() {
        let is_nominal = tags[index].is_noun() || tags[index] == Tag::Pronoun;
        if is_nominal && !is_name_part[index] && chunks.last().is_none_or(|next| phrase.end <= next.start) {
            chunks.push(phrase);
        }
    }
    chunks.reverse();
    chunks
}

fn is_premodifier(relation: Relation) -> bool {
    use Relation::{AdjectivalModifier, Compound, Determiner, NumericModifier, Possessor};
    matches!(relation, AdjectivalModifier | Compound | Determiner | NumericModifier | Possessor)
}
