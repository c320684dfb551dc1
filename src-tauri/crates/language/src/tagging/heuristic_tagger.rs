//! A rule-based tagger for languages without a trained model. It uses suffixes, capitalisation and context.
//!
//! A word that follows an article anywhere in the document is probably a noun everywhere in it.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::token_rules::{is_acronym_at, tag_without_context};
use crate::folding::to_lexicon_form;
use crate::language::Language;
use crate::lexicon::{Lexicon, Role};
use crate::part_of_speech::PartOfSpeech;

/// The maximum length of a fragment: a heading or list item, which rarely contains a verb.
const MAX_FRAGMENT_TOKENS: usize = 5;

/// The number of occurrences of a word in each kind of context.
#[derive(Default, Clone, Copy)]
struct ContextCounts {
    noun_context: u32,
    verb_context: u32,
    lower_case: u32,
    /// Counts only positions where punctuation does not require a capital.
    capitalised: u32,
}

/// One token and its context in the sentence.
struct Context<'a> {
    lexicon_form: &'a str,
    counts: ContextCounts,
    is_capitalised: bool,
    is_in_fragment: bool,
    /// The role of the preceding word, skipping fillers.
    previous_role: Option<Role>,
    previous: PartOfSpeech,
    next: &'a str,
}

pub(super) fn tag_tokens(
    language: Language,
    tokens: &[&str],
    sentences: &[Range<usize>],
) -> Vec<PartOfSpeech> {
    let lexicon = Lexicon::get(language);
    let lexicon_form: Vec<_> = tokens.iter().map(|token| to_lexicon_form(token)).collect();
    let find_previous_role = |sentence: &Range<usize>, index: usize| {
        let roles =
            (sentence.start..index).rev().take(3).map(|before| lexicon.get_role(&lexicon_form[before]));
        roles.take_while(Option::is_some).flatten().find(|&role| role != Role::Filler)
    };
    // Capitalisation is uninformative at the start of a sentence, quotation or cell, and in upper-case text.
    let is_case_informative = |sentence: &Range<usize>, index: usize| {
        index > sentence.start && (tokens[index - 1] == "," || tokens[index - 1].contains(char::is_lowercase))
    };

    let mut counts_by_word: FxHashMap<&Cow<str>, ContextCounts> = FxHashMap::default();
    for sentence in sentences {
        for index in sentence.clone() {
            let counts = counts_by_word.entry(&lexicon_form[index]).or_default();
            match find_previous_role(sentence, index) {
                Some(Role::Article | Role::Determiner | Role::Link | Role::Preposition) => {
                    counts.noun_context += 1
                }
                Some(Role::BeforeVerb) => counts.verb_context += 1,
                _ => {}
            }
            if tokens[index].starts_with(char::is_lowercase) {
                counts.lower_case += 1;
            } else if is_case_informative(sentence, index) {
                counts.capitalised += 1;
            }
        }
    }

    let mut parts_of_speech = Vec::with_capacity(tokens.len());
    for sentence in sentences {
        let mut previous = PartOfSpeech::Punctuation;
        for index in sentence.clone() {
            let counts = counts_by_word[&lexicon_form[index]];
            let next = if index + 1 < sentence.end { tokens[index + 1] } else { "" };
            let is_capitalised = tokens[index].starts_with(char::is_uppercase)
                && (is_case_informative(sentence, index) || counts.capitalised > counts.lower_case);
            let word = Context {
                lexicon_form: &lexicon_form[index],
                counts,
                is_capitalised,
                is_in_fragment: sentence.len() <= MAX_FRAGMENT_TOKENS
                    && !matches!(tokens[sentence.end - 1], "." | "!" | "?"),
                previous_role: find_previous_role(sentence, index),
                previous,
                next,
            };
            previous = match tag_without_context(tokens[index], lexicon) {
                Some(_) if is_acronym_at(&tokens[sentence.clone()], index - sentence.start) => {
                    PartOfSpeech::ProperNoun
                }
                Some(_) if is_capitalised && lexicon.get_role(word.lexicon_form) == Some(Role::Filler) => {
                    PartOfSpeech::ProperNoun
                }
                Some(part_of_speech) => part_of_speech,
                None if language == Language::GERMAN => tag_german_word(&word, tokens[index], lexicon),
                None if is_capitalised => PartOfSpeech::ProperNoun,
                None if language.is_head_initial() => tag_romance_word(&word, tokens[index], lexicon),
                None if language == Language::DUTCH => tag_dutch_word(&word, lexicon),
                None => tag_russian_word(&word, lexicon),
            };
            parts_of_speech.push(previous);
        }
    }
    parts_of_speech
}

impl Context<'_> {
    /// Returns the part of speech of the longest matching suffix.
    fn tag_by_suffix(&self, lexicon: &Lexicon) -> Option<PartOfSpeech> {
        let lists = [
            (PartOfSpeech::Verb, &lexicon.verb_suffixes),
            (PartOfSpeech::Adjective, &lexicon.adjective_suffixes),
            (PartOfSpeech::Noun, &lexicon.noun_suffixes),
        ];
        let suffixes = lists.into_iter().flat_map(|(part_of_speech, suffixes)| {
            suffixes.iter().map(move |suffix| (part_of_speech, suffix))
        });
        let matches = suffixes.filter(|(_, suffix)| {
            self.lexicon_form.strip_suffix(**suffix).is_some_and(|root| root.len() > 1)
        });
        matches.max_by_key(|(_, suffix)| suffix.len()).map(|(part_of_speech, _)| part_of_speech)
    }

    fn follows_determiner(&self) -> bool {
        matches!(self.previous_role, Some(Role::Article | Role::Determiner))
    }

    fn starts_phrase(&self) -> bool {
        self.follows_determiner() || matches!(self.previous_role, Some(Role::Link | Role::Preposition))
    }

    fn has_object(&self, lexicon: &Lexicon) -> bool {
        let can_start_phrase = |role| !matches!(role, Role::Stop | Role::BeforeVerb);
        self.next.starts_with(char::is_alphabetic) && lexicon.get_role(self.next).is_none_or(can_start_phrase)
    }

    fn is_mostly_noun(&self) -> bool {
        self.counts.noun_context > self.counts.verb_context
    }

    fn follows_noun(&self) -> bool {
        matches!(
            self.previous,
            PartOfSpeech::Noun | PartOfSpeech::ProperNoun | PartOfSpeech::Adjective | PartOfSpeech::Ambiguous
        )
    }
}

/// Nouns are capitalised. An adjective precedes a noun and has an inflectional suffix.
fn tag_german_word(word: &Context, token: &str, lexicon: &Lexicon) -> PartOfSpeech {
    let suffix_tag = word.tag_by_suffix(lexicon);
    let precedes_noun = word.next.starts_with(char::is_uppercase);
    let is_always_capitalised = token.starts_with(char::is_uppercase) && word.counts.lower_case == 0;
    let is_inflected = ["e", "en", "er", "es", "em"].iter().any(|suffix| word.lexicon_form.ends_with(suffix));
    if precedes_noun
        && suffix_tag == Some(PartOfSpeech::Adjective)
        && !(word.is_capitalised && word.counts.capitalised > 3)
    {
        PartOfSpeech::Adjective
    } else if word.is_capitalised
        || is_always_capitalised && (word.is_in_fragment || suffix_tag == Some(PartOfSpeech::Noun))
    {
        PartOfSpeech::Noun
    } else if precedes_noun && is_inflected && word.starts_phrase() {
        PartOfSpeech::Adjective
    } else {
        PartOfSpeech::Other
    }
}

fn tag_romance_word(word: &Context, token: &str, lexicon: &Lexicon) -> PartOfSpeech {
    let is_always_capitalised = token.starts_with(char::is_uppercase) && word.counts.lower_case == 0;
    match word.tag_by_suffix(lexicon) {
        // An infinitive rarely follows a noun, but adjectives such as "solar" and "nuclear" do.
        Some(PartOfSpeech::Verb)
            if word.previous == PartOfSpeech::Noun && word.lexicon_form.ends_with("ar") =>
        {
            PartOfSpeech::Ambiguous
        }
        // "contrato de alquiler", but not "hora de pagar la renta".
        Some(PartOfSpeech::Verb) if word.previous_role == Some(Role::Link) && !word.has_object(lexicon) => {
            PartOfSpeech::Ambiguous
        }
        Some(PartOfSpeech::Verb) if !word.follows_determiner() || word.counts.verb_context > 0 => {
            PartOfSpeech::Verb
        }
        _ if word.previous_role == Some(Role::BeforeVerb) => PartOfSpeech::Verb,
        _ if word.starts_phrase() => PartOfSpeech::Noun,
        Some(PartOfSpeech::Adjective) => PartOfSpeech::Adjective,
        Some(PartOfSpeech::Noun) if !word.follows_noun() => PartOfSpeech::Noun,
        _ if word.counts.verb_context > word.counts.noun_context => PartOfSpeech::Verb,
        _ if word.follows_noun() => PartOfSpeech::Ambiguous,
        _ if word.is_mostly_noun() || word.is_in_fragment || word.previous == PartOfSpeech::Number => {
            PartOfSpeech::Noun
        }
        _ if is_always_capitalised && word.next.starts_with(char::is_uppercase) => PartOfSpeech::ProperNoun,
        _ => PartOfSpeech::Other,
    }
}

fn tag_dutch_word(word: &Context, lexicon: &Lexicon) -> PartOfSpeech {
    let precedes_content_word =
        word.next.starts_with(char::is_alphabetic) && lexicon.get_role(word.next).is_none();
    match word.tag_by_suffix(lexicon) {
        Some(PartOfSpeech::Noun) => PartOfSpeech::Noun,
        Some(PartOfSpeech::Adjective) => PartOfSpeech::Adjective,
        _ if word.previous_role == Some(Role::BeforeVerb) && !word.is_mostly_noun() => PartOfSpeech::Verb,
        _ if word.starts_phrase() && precedes_content_word && word.lexicon_form.ends_with('e') => {
            PartOfSpeech::Adjective
        }
        _ if word.starts_phrase() || word.previous == PartOfSpeech::Adjective || word.is_mostly_noun() => {
            PartOfSpeech::Noun
        }
        None if word.is_in_fragment || word.previous == PartOfSpeech::Number => PartOfSpeech::Noun,
        _ => PartOfSpeech::Other,
    }
}

/// Suffixes identify verbs and adjectives. All other words are nouns.
fn tag_russian_word(word: &Context, lexicon: &Lexicon) -> PartOfSpeech {
    match word.tag_by_suffix(lexicon) {
        Some(PartOfSpeech::Verb) if word.is_mostly_noun() => PartOfSpeech::Noun,
        Some(part_of_speech) => part_of_speech,
        None if word.counts.verb_context > word.counts.noun_context => PartOfSpeech::Verb,
        None => PartOfSpeech::Noun,
    }
}
