//! Expands a term to its inflected forms among the library's words.
//!
//! The index holds words as they are written. A plural matches, and a word of the same stem only adds
//! weight. Both depend on each document's own language, so what a document matches does not depend on the
//! rest of the library.

use language::search_tokens::is_unspaced;
use language::{Language, get_irregular_plural, make_phrase_key};
use store::Result;
use store::search_index::{Pattern, SearchIndexReader};

use crate::term::Term;

const SAME_STEM_WEIGHT: f32 = 0.7;
const PREFIX_WEIGHT: f32 = 0.4;
/// The most combinations of singular and plural that are searched for a phrase.
const MAX_PHRASE_FORMS: usize = 32;
/// The most words in all forms of a phrase, so that a very long one has fewer forms.
const MAX_PHRASE_FORM_WORDS: usize = 4_096;
const MAX_FORMS: usize = 255;
/// The most bytes by which a form is longer than the word.
const MAX_SUFFIX_BYTES: usize = 8;

/// A set of indices into the snapshot's languages.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LanguageSet(u128);

impl LanguageSet {
    const ALL: Self = Self(u128::MAX);

    pub fn from_predicate(languages: &[Language], predicate: impl Fn(usize, Language) -> bool) -> Self {
        let bits = languages
            .iter()
            .enumerate()
            .map(|(index, &language)| u128::from(predicate(index, language)) << index);
        Self(bits.sum())
    }

    pub fn contains(self, index: u8) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[derive(Debug, Clone)]
pub struct Form {
    pub words: Vec<String>,
    pub is_prefix: bool,
    pub weight: f32,
    /// The languages in which it adds to the score, and those in which it also makes a match.
    pub scores_in: LanguageSet,
    pub matches_in: LanguageSet,
}

impl Form {
    fn new(words: Vec<String>) -> Self {
        Self {
            words,
            is_prefix: false,
            weight: 1.0,
            scores_in: LanguageSet::ALL,
            matches_in: LanguageSet::ALL,
        }
    }

    pub fn as_pattern(&self) -> Pattern<'_> {
        Pattern { words: &self.words, is_prefix: self.is_prefix }
    }

    pub fn matches_word(&self, index: usize, word: &str) -> bool {
        let is_prefix = self.is_prefix && index + 1 == self.words.len();
        if is_prefix { word.starts_with(&self.words[index]) } else { word == self.words[index] }
    }

    pub fn occurs_in(&self, words: &[String]) -> bool {
        let is_match =
            |run: &[String]| run.iter().enumerate().all(|(index, word)| self.matches_word(index, word));
        words.windows(self.words.len()).any(is_match)
    }
}

pub fn expand_term(index: &SearchIndexReader, term: &Term, languages: &[Language]) -> Result<Vec<Form>> {
    let mut forms = match term.as_single_word() {
        Some(word) => expand_word(index, word, languages)?,
        None => expand_phrase(index, &term.words, languages)?,
    };
    if let Some(joined) = &term.joined {
        forms.extend(expand_word(index, joined, languages)?);
    }
    if term.is_prefix {
        // A whole word weighs more than a prefix, but a stop word's postings are not worth reading twice.
        forms.retain(|form| form.words != term.words || !is_stop_word(term, languages));
        let prefixes =
            [Some(term.words.clone()), term.joined.clone().map(|joined| vec![joined])].into_iter().flatten();
        forms.splice(
            ..0,
            prefixes.map(|words| Form { is_prefix: true, weight: PREFIX_WEIGHT, ..Form::new(words) }),
        );
    }
    forms.truncate(MAX_FORMS);
    Ok(forms)
}

/// Whether `term` is a stop word in the most common of the `languages`.
pub fn is_stop_word(term: &Term, languages: &[Language]) -> bool {
    let main = languages.iter().copied().find(|&language| language != Language::UNKNOWN);
    term.as_single_word().is_some_and(|word| main.unwrap_or(Language::ENGLISH).is_stop_word(word))
}

/// Whether `word` can have inflections or be misspelt.
pub fn is_inflectable(word: &str) -> bool {
    word.len() > 1 && !word.contains(|c: char| c.is_ascii_digit() || is_unspaced(c))
}

fn expand_phrase(index: &SearchIndexReader, words: &[String], languages: &[Language]) -> Result<Vec<Form>> {
    let mut phrases = vec![Form::new(words.to_vec())];
    let max_form_count = MAX_PHRASE_FORMS.min(MAX_PHRASE_FORM_WORDS / words.len().max(1));
    // From the end, where the plural most often is.
    for (word_index, word) in words.iter().enumerate().rev().take(MAX_PHRASE_FORMS) {
        let base_count = phrases.len();
        for variant in expand_word(index, word, languages)?.into_iter().skip(1) {
            for base in 0..base_count {
                let matches_in = LanguageSet(phrases[base].matches_in.0 & variant.matches_in.0);
                if !matches_in.is_empty() && phrases.len() < max_form_count {
                    let mut words = phrases[base].words.clone();
                    words[word_index].clone_from(&variant.words[0]);
                    phrases.push(Form { scores_in: matches_in, matches_in, ..Form::new(words) });
                }
            }
        }
    }
    Ok(phrases)
}

/// What a word shares with its forms in one language.
struct Roots {
    key: String,
    stem: String,
}

/// Returns `word`, then its plurals, then the other words of its stem.
fn expand_word(index: &SearchIndexReader, word: &str, languages: &[Language]) -> Result<Vec<Form>> {
    let mut forms = vec![Form::new(vec![word.to_owned()])];
    if word.chars().count() < 3 || !is_inflectable(word) {
        return Ok(forms);
    }
    // `None` for a language in which it is a stop word.
    let get_roots = |&language: &Language| {
        (!language.is_stop_word(word))
            .then(|| Roots { key: make_phrase_key(word, language), stem: language.stem(word) })
    };
    let roots: Vec<_> = languages.iter().map(get_roots).collect();
    let irregular = roots.iter().flatten().find_map(|roots| get_irregular_plural(&roots.key));
    let prefixes = roots
        .iter()
        .flatten()
        .flat_map(|roots| [&roots.key, &roots.stem].map(|root| get_stable_prefix(root)));
    let mut prefixes: Vec<&str> = prefixes.chain(irregular.as_deref()).collect();
    prefixes.sort_unstable();
    prefixes.dedup_by(|longer, shorter| longer.starts_with(*shorter));

    for prefix in prefixes {
        let max_bytes = word.len() + if prefix.len() > 3 { MAX_SUFFIX_BYTES } else { MAX_SUFFIX_BYTES / 2 };
        for other in index
            .list_words(prefix, |other| other.len() <= max_bytes && other != word && is_inflectable(other))?
        {
            let may_have = |root: &str| other.starts_with(get_stable_prefix(root));
            let matches_in = LanguageSet::from_predicate(languages, |index, language| {
                roots[index].as_ref().is_some_and(|Roots { key, .. }| {
                    (may_have(key) || irregular.as_ref() == Some(&other))
                        && make_phrase_key(&other, language) == *key
                })
            });
            let scores_in = LanguageSet::from_predicate(languages, |index, language| {
                let shares_stem =
                    |Roots { stem, .. }: &Roots| may_have(stem) && language.stem(&other) == *stem;
                matches_in.contains(index as u8) || roots[index].as_ref().is_some_and(shares_stem)
            });
            if !scores_in.is_empty() {
                let weight = if matches_in.is_empty() { SAME_STEM_WEIGHT } else { 1.0 };
                forms.push(Form { weight, scores_in, matches_in, ..Form::new(vec![other]) });
            }
        }
    }
    forms[1..].sort_by_key(|form| form.matches_in.is_empty());
    Ok(forms)
}

/// Returns the prefix of all words with this root. Its last letter may change: city, cities.
fn get_stable_prefix(root: &str) -> &str {
    let may_change = root.chars().count() > 3 || root.ends_with(['y', 'z']);
    let last = root.char_indices().next_back().map(|(index, _)| index);
    last.filter(|&last| may_change && last > 1).map_or(root, |last| &root[..last])
}
