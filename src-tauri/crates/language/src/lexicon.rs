//! The word lists of each language. A file in `lexicon/` is a series of `[section]`s of words.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::folding::to_lexicon_form;
use crate::language::Language;
use crate::phrase_key::make_phrase_key;
use crate::script::is_hiragana;

impl Language {
    /// Whether `word` is a function word of this language. Case-insensitive.
    pub fn is_stop_word(self, word: &str) -> bool {
        let is_kana_suffix = self == Self::JAPANESE && word.chars().all(is_hiragana);
        is_kana_suffix || Lexicon::get(self).get_role(word).is_some_and(Role::is_stop_word)
    }

    /// Whether `word` is too generic to be a keyphrase by itself: "result", "chapter", "people".
    pub fn is_generic_word(self, word: &str) -> bool {
        let lexicon = Lexicon::get(self);
        lexicon.contains_key(&lexicon.generic_keys, "generic words", word)
    }
}

/// The syntactic role of a listed word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Starts a noun phrase, which may be part of a longer one after a [`Role::Link`].
    Article,
    /// Any other word that starts a noun phrase.
    Determiner,
    /// Joins two nouns into one phrase: "of", "de".
    Link,
    Preposition,
    /// A pronoun, auxiliary or negation: the next word is not a noun.
    BeforeVerb,
    /// Any other word that is excluded from keyphrases.
    Stop,
    /// An adjective that is excluded from a phrase unless the phrase is a name: "various", "new".
    Filler,
}

impl Role {
    pub fn is_stop_word(self) -> bool {
        self != Self::Filler
    }
}

#[derive(Default)]
pub(crate) struct Lexicon {
    language: Language,
    roles: FxHashMap<&'static str, Role>,
    /// Phrase keys are computed on first use: they cost more than the rest, and search never reads them.
    generic_keys: OnceLock<FxHashSet<String>>,
    common_keys: OnceLock<FxHashSet<String>>,
    units: FxHashSet<&'static str>,
    pub noun_suffixes: Vec<&'static str>,
    pub adjective_suffixes: Vec<&'static str>,
    pub verb_suffixes: Vec<&'static str>,
}

impl Lexicon {
    /// Returns the lexicon of `language`, and loads it on first use.
    pub fn get(language: Language) -> &'static Self {
        static LEXICONS: [OnceLock<Box<Lexicon>>; Language::INDEX_COUNT] =
            [const { OnceLock::new() }; Language::INDEX_COUNT];
        LEXICONS[language.index()].get_or_init(|| Box::new(Self::load(language)))
    }

    fn load(language: Language) -> Self {
        let mut lexicon = Self { language, ..Self::default() };
        if get_source(language).is_none() {
            let stop_words = stop_words::lookup(language.code()).unwrap_or_default();
            lexicon.roles = stop_words.iter().map(|&word| (word, Role::Stop)).collect();
        }
        for (section, words) in iter_sections(language) {
            let words = words.split_ascii_whitespace();
            match section {
                "generic words" | "common words" => {}
                "units" => lexicon.units.extend(words),
                "noun suffixes" => lexicon.noun_suffixes.extend(words),
                "adjective suffixes" => lexicon.adjective_suffixes.extend(words),
                "verb suffixes" => lexicon.verb_suffixes.extend(words),
                _ => {
                    let role = parse_role(section);
                    lexicon.roles.extend(words.map(|word| (word, role)));
                }
            }
        }
        lexicon
    }

    pub fn get_role(&self, word: &str) -> Option<Role> {
        self.roles.get(&*to_lexicon_form(word)).copied()
    }

    pub fn iter_stop_words(&self) -> impl Iterator<Item = &'static str> {
        self.roles.iter().filter(|(_, role)| role.is_stop_word()).map(|(&word, _)| word)
    }

    /// Whether `word` is a unit of measurement when it follows a number.
    pub fn is_unit(&self, word: &str) -> bool {
        self.units.contains(&*to_lexicon_form(word))
    }

    /// Whether `word` is common in texts on any subject.
    pub fn is_common_word(&self, word: &str) -> bool {
        self.contains_key(&self.common_keys, "common words", word)
    }

    /// Whether a word of `section` has the phrase key of `word`. `cache` holds the section's keys.
    fn contains_key(&self, cache: &OnceLock<FxHashSet<String>>, section: &str, word: &str) -> bool {
        let keys = cache.get_or_init(|| {
            iter_sections(self.language)
                .filter(|&(name, _)| name == section)
                .flat_map(|(_, words)| words.split_ascii_whitespace())
                .map(|word| make_phrase_key(word, self.language))
                .collect()
        });
        keys.contains(&make_phrase_key(word, self.language))
    }
}

/// Yields the name and the body of each section of the lexicon file of `language`.
fn iter_sections(language: Language) -> impl Iterator<Item = (&'static str, &'static str)> {
    get_source(language).unwrap_or_default().split('[').filter_map(|section| section.split_once(']'))
}

pub(crate) fn get_source(language: Language) -> Option<&'static str> {
    Some(match language {
        Language::ENGLISH => include_str!("../lexicon/en.txt"),
        Language::GERMAN => include_str!("../lexicon/de.txt"),
        Language::FRENCH => include_str!("../lexicon/fr.txt"),
        Language::SPANISH => include_str!("../lexicon/es.txt"),
        Language::PORTUGUESE => include_str!("../lexicon/pt.txt"),
        Language::ITALIAN => include_str!("../lexicon/it.txt"),
        Language::DUTCH => include_str!("../lexicon/nl.txt"),
        Language::RUSSIAN => include_str!("../lexicon/ru.txt"),
        Language::CHINESE => include_str!("../lexicon/zh.txt"),
        Language::JAPANESE => include_str!("../lexicon/ja.txt"),
        _ => return None,
    })
}

fn parse_role(section: &str) -> Role {
    match section {
        "articles" => Role::Article,
        "determiners" => Role::Determiner,
        "links" => Role::Link,
        "prepositions" => Role::Preposition,
        "before verbs" => Role::BeforeVerb,
        "stop words" => Role::Stop,
        "fillers" => Role::Filler,
        _ => unreachable!("unknown lexicon section [{section}]"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_words_depend_on_the_language() {
        assert!(Language::GERMAN.is_stop_word("Die"));
        assert!(!Language::ENGLISH.is_stop_word("die"));
        assert!(Language::from_code("sv").is_stop_word("och"));
        assert!(!Language::UNKNOWN.is_stop_word("the"));
    }

    #[test]
    fn generic_words_are_not_stop_words() {
        assert!(Language::ENGLISH.is_generic_word("Results"));
        assert!(!Language::ENGLISH.is_stop_word("results"));
    }
}
