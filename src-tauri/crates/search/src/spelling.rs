//! Offers the library's nearest word for one that matches nothing.

use std::cmp::Reverse;

use store::Result;

use crate::Searcher;
use crate::query::Query;
use crate::query_expansion::is_inflectable;
use crate::term::Term;

const MAX_CORRECTED_WORDS: usize = 4;
/// Of the nearest words, this many are compared by document frequency.
const MAX_CANDIDATES: usize = 8;

impl Searcher<'_> {
    /// Returns `source`, the text of `query`, with its unknown words replaced.
    pub(crate) fn correct_spelling(&mut self, source: &str, query: &Query) -> Result<Option<String>> {
        let (mut replacements, mut attempt_count) = (Vec::new(), 0);
        for clause in query.get_positive_terms().filter(|clause| !clause.is_quoted) {
            let Some(word) = clause.term.as_single_word() else { continue };
            let is_correctable = word.chars().count() >= 4 && word.chars().all(char::is_alphabetic);
            if is_correctable
                && attempt_count < MAX_CORRECTED_WORDS
                && !self.is_any_stop_word(word)
                && self.count_matches(&clause.term)? == 0
            {
                attempt_count += 1;
                replacements
                    .extend(self.find_nearest_word(word)?.map(|nearest| (clause.range.clone(), nearest)));
            }
        }
        let mut corrected = source.to_owned();
        for (range, word) in replacements.iter().rev() {
            corrected.replace_range(range.clone(), word);
        }
        Ok((!replacements.is_empty()).then_some(corrected))
    }

    /// Whether `word` is a stop word in any of the library's languages.
    pub(crate) fn is_any_stop_word(&self, word: &str) -> bool {
        self.snapshot.languages.iter().any(|language| language.is_stop_word(word))
    }

    fn count_matches(&mut self, term: &Term) -> Result<usize> {
        Ok(self.find_postings(term)?.postings.iter().filter(|it| it.occurrences.matching_zones != 0).count())
    }

    fn find_nearest_word(&mut self, word: &str) -> Result<Option<String>> {
        let letters: Vec<char> = word.chars().collect();
        let max_edits = if letters.len() > 5 { 2 } else { 1 };
        let (first, rest) = word.split_at(letters[0].len_utf8());
        let is_plausible = |other: &str| {
            other.len().abs_diff(word.len()) <= max_edits * first.len()
                && other.chars().filter(|c| !letters.contains(c)).count() <= max_edits
                && is_inflectable(other)
        };
        let index = self.load_search_index()?;
        let mut candidates = index.list_words(first, is_plausible)?;
        // An error in the first letter is rare, and must be the only one.
        let transposed = [letters[1], letters[0]].iter().chain(&letters[2..]).collect();
        let edited = ('a'..='z').flat_map(|c| [format!("{c}{rest}"), format!("{c}{word}")]);
        for other in edited.chain([rest.to_owned(), transposed]) {
            if !other.starts_with(first) && is_plausible(&other) && index.contains_word(&other)? {
                candidates.push(other);
            }
        }
        let measured = candidates.into_iter().map(|other| (strsim::osa_distance(word, &other), other));
        let mut nearest: Vec<_> = measured.filter(|(edits, _)| *edits <= max_edits).collect();
        nearest.sort_unstable();
        let mut ranked = Vec::new();
        for (edits, other) in nearest.into_iter().take(MAX_CANDIDATES) {
            let document_frequency = self.count_matches(&Term::from_words(vec![other.clone()]))?;
            ranked.extend((document_frequency > 0).then_some((edits, Reverse(document_frequency), other)));
        }
        Ok(ranked.into_iter().min().map(|(.., word)| word))
    }
}
