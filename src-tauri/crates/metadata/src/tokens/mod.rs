//! Finds the vocabulary's phrases in a line.

mod splitting;

use std::cell::OnceCell;
use std::ops::Range;

pub use splitting::{Token, measure_spaced_word, split_tokens};

use crate::values::address::Postcode;
use crate::vocabulary::{TermSet, VOCABULARY, extend_hash};

/// A shorter word is not a compound.
const MIN_COMPOUND_BYTES: usize = 6;

/// An occurrence of a vocabulary phrase. `start` and `end` are token indexes.
#[derive(Debug, Clone, Copy)]
pub struct Match {
    pub start: usize,
    pub end: usize,
    pub terms: TermSet,
}

/// A text with its tokens and phrases.
pub struct Tokens<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// Ordered by start, then by end. Matches can overlap.
    pub matches: Vec<Match>,
    terms: TermSet,
    /// The cached result of `find_postcode`, which most steps ask for.
    pub postcode: OnceCell<Option<Postcode>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let (vocabulary, mut tokens, mut matches) =
            (&*VOCABULARY, Vec::with_capacity(text.len() / 4 + 1), Vec::new());
        // The phrases that the next token may continue, as (first token, hash).
        let mut open_phrases: Vec<(usize, u64)> = Vec::new();
        split_tokens(text, |token, folded| {
            let (index, end) = (tokens.len(), tokens.len() + 1);
            tokens.push(token);
            let mut record_match = |start: usize, terms: TermSet| {
                if !terms.is_empty() {
                    matches.push(Match { start, end, terms });
                }
            };
            open_phrases.retain_mut(|(start, hash)| {
                *hash = extend_hash(*hash, token.hash);
                let node = vocabulary.get_node(*hash).unwrap_or_default();
                record_match(*start, node.terms);
                node.has_children
            });
            let node = vocabulary.get_node(token.hash).unwrap_or_default();
            let is_compound = !token.is_number && folded.len() >= MIN_COMPOUND_BYTES;
            record_match(
                index,
                if is_compound {
                    node.terms.add_inherited(vocabulary.match_affixes(folded))
                } else {
                    node.terms
                },
            );
            if node.has_children {
                open_phrases.push((index, token.hash));
            }
        });
        matches.sort_unstable_by_key(|found| (found.start, found.end));
        let terms = matches.iter().fold(TermSet::default(), |terms, found| terms.union(found.terms));
        Self { text, tokens, matches, terms, postcode: OnceCell::new() }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn has(&self, terms: impl Into<TermSet>) -> bool {
        self.terms.intersects(terms)
    }

    /// Iterates over the matches of `terms` that are not part of a longer match of `terms`.
    pub fn find_all(&self, terms: impl Into<TermSet>) -> impl Iterator<Item = Match> {
        let (terms, mut covered_end) = (terms.into(), 0);
        let matches = if self.has(terms) { self.matches.as_slice() } else { &[] };
        let longest_matches = matches
            .chunk_by(|a, b| a.start == b.start)
            .filter_map(move |group| group.iter().rfind(|found| found.terms.intersects(terms)).copied());
        longest_matches.filter(move |found| {
            let is_covered = found.end <= covered_end;
            covered_end = covered_end.max(found.end);
            !is_covered
        })
    }

    pub fn find(&self, terms: impl Into<TermSet>) -> Option<Match> {
        self.find_all(terms).next()
    }

    /// Returns the last match of `terms` within the tokens of `range`.
    pub fn find_last(&self, terms: impl Into<TermSet>, range: Range<usize>) -> Option<Match> {
        self.find_all(terms).filter(|found| range.start <= found.start && found.end <= range.end).last()
    }

    /// Returns the longest match of `terms` that starts at the token `index`.
    pub fn find_at(&self, terms: impl Into<TermSet>, index: usize) -> Option<Match> {
        let terms = Some(terms.into()).filter(|&terms| self.has(terms))?;
        let later_matches = &self.matches[self.matches.partition_point(|found| found.start < index)..];
        let matches = later_matches.iter().take_while(|found| found.start == index);
        matches.filter(|found| found.terms.intersects(terms)).last().copied()
    }

    pub fn starts_with(&self, terms: impl Into<TermSet>) -> bool {
        self.find_at(terms, 0).is_some()
    }

    /// Counts the words in `range` that are not part of a match of `terms`.
    pub fn count_other_words(&self, terms: impl Into<TermSet>, range: Range<usize>) -> usize {
        let count_words = |range: Range<usize>| {
            self.tokens.get(range).unwrap_or_default().iter().filter(|token| !token.is_number).count()
        };
        let (mut word_count, mut index) = (0, range.start);
        for found in self.find_all(terms).take_while(|found| found.start < range.end) {
            word_count += count_words(index..found.start);
            index = index.max(found.end);
        }
        word_count + count_words(index..range.end)
    }

    /// Whether there are words, and all belong to matches of `terms`.
    pub fn consists_of(&self, terms: impl Into<TermSet> + Copy) -> bool {
        self.has(terms) && self.count_other_words(terms, 0..self.len()) == 0
    }

    /// Returns the text of the token `index`, or an empty string if there is none.
    pub fn get_text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.start..token.end])
    }

    /// Returns the text between the token `index` and the previous one. `index` may be the token count.
    pub fn get_separator(&self, index: usize) -> &'a str {
        let start = self.get_prefix(index).len();
        &self.text[start..self.tokens.get(index).map_or(self.text.len(), |token| token.start)]
    }

    /// Returns the text up to the end of the first `token_count` tokens.
    pub fn get_prefix(&self, token_count: usize) -> &'a str {
        &self.text[..self.tokens[..token_count.min(self.len())].last().map_or(0, |token| token.end)]
    }

    /// Returns the text from the token `index` on.
    pub fn get_suffix(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.start..])
    }

    /// Returns the digits of the token `index`, if it is a number.
    pub fn get_digits(&self, index: usize) -> Option<&'a str> {
        self.tokens.get(index).filter(|token| token.is_number).map(|_| self.get_text(index))
    }

    /// Whether the tokens of `other` occur here in sequence. If `is_exact`, no other token may.
    pub fn contains_tokens(&self, other: &Tokens, is_exact: bool) -> bool {
        let is_equal = |window: &[Token]| window.iter().zip(&other.tokens).all(|(a, b)| a.hash == b.hash);
        other.len() > 0
            && (!is_exact || self.len() == other.len())
            && self.tokens.windows(other.len()).any(is_equal)
    }

    pub fn has_number(&self) -> bool {
        self.tokens.iter().any(|token| token.is_number)
    }

    pub fn count_words(&self) -> usize {
        self.tokens.iter().filter(|token| !token.is_number).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DocumentType;
    use crate::vocabulary::Term;

    #[test]
    fn matching_ignores_case_accents_spacing_and_ocr_confusions() {
        for text in ["FÄLLIG AM", "faellig am", "Falllg am:", "Échéance", "ECHEANCE"] {
            assert!(Tokens::new(text).starts_with(Term::DueDate), "{text}");
        }
        for text in ["T0TAL", "TOTAI", "T O T A L"] {
            assert!(Tokens::new(text).consists_of(Term::Total), "{text}");
        }
    }

    #[test]
    fn longest_suffix_classifies_a_compound() {
        let invoice = TermSet::from_heading(DocumentType::Invoice);
        assert!(Tokens::new("Wasserrechnung").has(invoice));
        assert!(!Tokens::new("Rentenberechnung").has(invoice));
    }

    #[test]
    fn longer_phrase_hides_the_phrase_inside_it() {
        let tokens = Tokens::new("Date of birth");
        let labels: Vec<_> = tokens.find_all([Term::GenericDate, Term::OtherDate]).collect();
        assert_eq!(labels.len(), 1, "{labels:?}");
        assert!(labels[0].terms.intersects(Term::OtherDate));
    }
}
