//! Statistics of each distinct word and stem of a document, computed once.

use std::ops::Range;

use language::{PartOfSpeech, split_words};
use rustc_hash::FxHashMap;
use text::BlockKind;

use crate::document::Document;

/// The maximum number of words of the first sentence that substitute for a title.
const MAX_TITLE_WORDS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Term {
    /// An index into [`Vocabulary::stems`].
    pub stem: u32,
    pub rarity: f32,
    pub is_vague: bool,
}

#[derive(Default)]
pub(super) struct Stem {
    pub text: String,
    /// The minimum rarity among the words with this stem.
    pub rarity: f32,
    pub count: u32,
    /// The sum of `10 / (position + 10)` over all occurrences.
    pub position_weight: f32,
    /// The number of occurrences as a verb or a participle.
    pub verb_count: u32,
    pub is_in_title: bool,
}

pub(super) struct Vocabulary {
    /// One element per word of the document; `None` unless it is a content word.
    terms: Vec<Option<Term>>,
    pub stems: Vec<Stem>,
    /// The stem indices of the title, or of the first sentence if there is no title.
    pub title: Vec<u32>,
}

impl Vocabulary {
    pub fn new(document: &Document) -> Self {
        let language = document.language;
        let mut term_cache: FxHashMap<&str, Term> = FxHashMap::default();
        let mut stem_indices: FxHashMap<String, u32> = FxHashMap::default();
        let mut stems: Vec<Stem> = Vec::new();
        let mut intern_word = |word: &str| {
            let rarity = language.get_rarity(word);
            let stem = *stem_indices.entry(language.stem(word)).or_insert_with_key(|text| {
                stems.push(Stem { text: text.clone(), rarity, ..Stem::default() });
                stems.len() as u32 - 1
            });
            stems[stem as usize].rarity = rarity.min(stems[stem as usize].rarity);
            Term { stem, rarity, is_vague: language.is_generic_word(word) }
        };
        let terms = document.words.iter().zip(&document.classes).map(|(word, &class)| {
            is_content_class(class)
                .then(|| *term_cache.entry(word.text).or_insert_with(|| intern_word(word.text)))
        });
        let terms: Vec<_> = terms.collect();
        let title: Vec<_> = match document.title {
            Some(title) => {
                let words = split_words(title).filter(|word| !language.is_stop_word(word.text));
                words.take(2 * MAX_TITLE_WORDS).map(|word| intern_word(word.text).stem).collect()
            }
            None => {
                let titles = document.sentences.iter().filter(|sentence| sentence.kind == BlockKind::Title);
                let first =
                    titles.chain(&document.sentences).next().map_or(0..0, |first| first.words.clone());
                let starts_new_sentence = |&word: &usize| {
                    let text = document.words[word].text;
                    text.starts_with(char::is_uppercase)
                        && document.classes[word] != PartOfSpeech::ProperNoun
                        && text.chars().skip(1).all(char::is_lowercase)
                        && document.words[word - 1].text.starts_with(char::is_lowercase)
                        && language == language::Language::ENGLISH
                };
                let first = first.start..first.clone().skip(2).find(starts_new_sentence).unwrap_or(first.end);
                terms[first].iter().take(MAX_TITLE_WORDS).flatten().map(|term| term.stem).collect()
            }
        };

        for (position, (term, class)) in terms.iter().zip(&document.classes).enumerate() {
            let Some(term) = term else { continue };
            let stem = &mut stems[term.stem as usize];
            stem.count += 1;
            stem.position_weight += 10.0 / (position + 10) as f32;
            stem.verb_count += u32::from(matches!(class, PartOfSpeech::Verb | PartOfSpeech::Participle));
        }
        for &stem in &title {
            stems[stem as usize].is_in_title = true;
        }
        Self { terms, stems, title }
    }

    /// Yields the content words in the word range `words`.
    pub fn iter_terms(&self, words: &Range<usize>) -> impl DoubleEndedIterator<Item = &Term> + Clone {
        self.terms[words.clone()].iter().flatten()
    }

    pub fn get_term(&self, word: usize) -> Option<&Term> {
        self.terms.get(word)?.as_ref()
    }

    pub fn get_stem(&self, term: &Term) -> &Stem {
        &self.stems[term.stem as usize]
    }
}

fn is_content_class(class: PartOfSpeech) -> bool {
    use PartOfSpeech::*;
    matches!(class, Noun | ProperNoun | Adjective | Participle | Gerund | Ambiguous | Verb)
}
