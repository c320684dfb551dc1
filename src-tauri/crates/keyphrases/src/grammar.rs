//! Finds the word spans that can be noun phrases.
//!
//! A language's grammar consists of the attachment strength between the parts of speech of two adjacent
//! words, and the parts of speech that may start and end a phrase.

use std::ops::Range;

use language::Language;
use language::PartOfSpeech::{self, *};
use rustc_hash::FxHashMap;

use crate::document::Document;

/// Linking words and their articles are not counted.
const MAX_PHRASE_WORDS: usize = 6;
/// The minimum number of times that two words must be adjacent to form a collocation.
const MIN_COLLOCATION_COUNT: usize = 3;
/// The minimum Dice coefficient of a collocation.
const MIN_COLLOCATION_DICE: f32 = 0.4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Attachment {
    None,
    /// Ambiguous: the words may form one phrase ("data mining tools") or not ("rules governing trade").
    Weak,
    /// A linking word joins two phrases into a longer one: "division of labour".
    Linked,
    Strong,
}

/// One occurrence of a candidate phrase.
#[derive(Debug, Clone)]
pub(crate) struct Span {
    pub words: Range<usize>,
    /// The preceding word is not part of the same noun phrase.
    pub is_left_boundary: bool,
    /// The following word is not part of the same noun phrase.
    pub is_right_boundary: bool,
    /// The grammar alone identifies the span as a phrase. An ambiguous span must recur to be accepted.
    pub is_unambiguous: bool,
}

impl Span {
    /// Whether the span is a complete noun phrase rather than part of a longer one.
    pub fn is_standalone(&self) -> bool {
        self.is_left_boundary && self.is_right_boundary
    }
}

/// Returns every span that can be a phrase, sorted by start and then by length.
pub(crate) fn find_spans(document: &Document) -> Vec<Span> {
    let (language, classes) = (document.language, &document.classes);
    let attachments = compute_attachments(document);
    let mut spans = Vec::new();
    for start in (0..classes.len()).filter(|&start| can_start(classes[start])) {
        let is_left_boundary = start == 0 || attachments[start - 1] != Attachment::Strong;
        let (mut word_count, mut link_count, mut is_unambiguous) = (0, 0, classes[start] != Ambiguous);
        for last in start..classes.len() {
            word_count += usize::from(!matches!(classes[last], Link | Preposition | Article));
            link_count += usize::from(matches!(classes[last], Link | Preposition));
            is_unambiguous &= classes[last] != Preposition;
            if word_count > MAX_PHRASE_WORDS || link_count > 1 + usize::from(language.is_head_initial()) {
                break;
            }
            let is_nominal_gerund = classes[start..=last] == [Gerund] && is_used_as_noun(classes, last);
            let is_numbered = classes[start..=last].ends_with(&[ProperNoun, Number])
                && is_version(document.words[last].text);
            if is_nominal_gerund || is_numbered || can_end(language, &classes[start..=last]) {
                let is_right_boundary = attachments[last] != Attachment::Strong;
                // A linking word joins only complete phrases.
                if link_count == 0 || is_left_boundary && is_right_boundary {
                    // Without a tagger, the last word may be an adjective that modifies the next word.
                    let may_continue =
                        language.is_head_initial() && link_count > 0 && attachments[last] == Attachment::Weak;
                    let is_unambiguous = is_unambiguous && classes[last] != Gerund && !may_continue;
                    spans.push(Span {
                        words: start..last + 1,
                        is_left_boundary,
                        is_right_boundary,
                        is_unambiguous,
                    });
                }
            }
            match attachments[last] {
                Attachment::None => break,
                Attachment::Weak => is_unambiguous = false,
                Attachment::Linked => is_unambiguous &= language.is_head_initial() && link_count < 2,
                Attachment::Strong => {}
            }
        }
    }
    spans
}

/// Whether the gerund at index `gerund` has no object, as in "costs of caching." and "Caching is".
fn is_used_as_noun(classes: &[PartOfSpeech], gerund: usize) -> bool {
    let follows_verb = gerund > 0 && matches!(classes[gerund - 1], Verb | Other);
    !follows_verb && matches!(classes.get(gerund + 1), None | Some(Punctuation | Verb | Link))
}

/// Whether `number` resembles a version, as in "Apollo 11" and "Web 2.0", rather than a year or an amount.
fn is_version(number: &str) -> bool {
    number.len() <= 3 && number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

fn can_start(class: PartOfSpeech) -> bool {
    matches!(class, Noun | ProperNoun | Adjective | Participle | Gerund | Ambiguous)
}

fn can_end(language: Language, classes: &[PartOfSpeech]) -> bool {
    match classes {
        [.., Noun | ProperNoun | Ambiguous] | [.., Noun | ProperNoun | Adjective, Gerund] => true,
        [Noun | ProperNoun, .., Adjective] => language.is_head_initial(),
        _ => false,
    }
}

/// Returns the attachment of each word to the next word.
fn compute_attachments(document: &Document) -> Vec<Attachment> {
    let (language, classes) = (document.language, &document.classes);
    let mut attachments = vec![Attachment::None; classes.len()];
    for sentence in &document.sentences {
        // Iterate in reverse, because a modifier attaches only if its noun follows.
        for index in (sentence.words.start..sentence.words.end - 1).rev() {
            let previous = if index > sentence.words.start { classes[index - 1] } else { Punctuation };
            let (word, next) = (&document.words[index], &document.words[index + 1]);
            let is_separated = !language.is_spaced()
                && word.range.end < next.range.start
                && !(word.text.is_ascii() && next.text.is_ascii());
            let has_continuation = attachments[index + 1] != Attachment::None
                || can_end(language, &classes[index..=index + 1])
                || classes[index] == ProperNoun && is_version(next.text);
            if has_continuation && !is_separated {
                let attachment = classify_attachment(language, previous, classes[index], classes[index + 1]);
                // An uppercase letter may start a sentence whose line break was lost.
                let is_sentence_start = language == Language::ENGLISH
                    && classes[index] == Noun
                    && word.text.starts_with(char::is_lowercase)
                    && next.text.starts_with(char::is_uppercase);
                // "Museo del Prado" is one name.
                let is_linked_name =
                    |start_index: usize| classes[start_index..].starts_with(&[ProperNoun, Link, ProperNoun]);
                let is_in_name = language.is_head_initial()
                    && attachment == Attachment::Linked
                    && (is_linked_name(index) || index > sentence.words.start && is_linked_name(index - 1));
                attachments[index] = match attachment {
                    _ if is_in_name => Attachment::Strong,
                    _ if is_sentence_start => attachment.min(Attachment::Weak),
                    _ => attachment,
                };
            }
        }
    }
    strengthen_collocations(document, &mut attachments);
    attachments
}

/// Upgrades weak attachments within collocations, such as "código abierto" and "decision making".
fn strengthen_collocations(document: &Document, attachments: &mut [Attachment]) {
    let get_bigram = |index: usize| [document.words[index].text, document.words[index + 1].text];
    let mut bigram_positions: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for index in (0..attachments.len()).filter(|&index| attachments[index] == Attachment::Weak) {
        bigram_positions.entry(get_bigram(index)).or_default().push(index);
    }
    bigram_positions.retain(|_, positions| positions.len() >= MIN_COLLOCATION_COUNT);
    let mut word_counts: FxHashMap<_, _> = bigram_positions.keys().flatten().map(|&word| (word, 0)).collect();
    for word in &document.words {
        word_counts.entry(word.text).and_modify(|count| *count += 1);
    }
    for ([first, second], positions) in bigram_positions {
        if 2.0 * positions.len() as f32
            >= MIN_COLLOCATION_DICE * (word_counts[first] + word_counts[second]) as f32
        {
            for index in positions {
                attachments[index] = Attachment::Strong;
            }
        }
    }
}

fn classify_attachment(
    language: Language,
    previous: PartOfSpeech,
    word: PartOfSpeech,
    next: PartOfSpeech,
) -> Attachment {
    match (previous, word, next) {
        (_, ProperNoun, ProperNoun) => Attachment::Strong,
        (_, Noun | ProperNoun, Link) | (_, Link, Noun | ProperNoun | Adjective | Article) => {
            Attachment::Linked
        }
        (Noun, Link, Ambiguous) => Attachment::Weak,
        (Link, Article, Noun | ProperNoun | Adjective) => Attachment::Linked,
        // "pompe à chaleur"
        (_, Noun, Preposition) | (Noun, Preposition, Noun) if language.is_head_initial() => {
            Attachment::Linked
        }
        (_, ProperNoun, Number) => Attachment::Weak,
        (_, Noun, Number) | (Noun | ProperNoun, Number, Noun) if language == Language::ENGLISH => {
            Attachment::Weak
        }
        _ if !can_start(word) || !can_start(next) => Attachment::None,
        (_, Ambiguous, _) | (_, _, Ambiguous) => Attachment::Weak,
        _ if language == Language::ENGLISH => classify_english_attachment(previous, word, next),
        (_, Noun | ProperNoun | Adjective, Adjective) if language.is_head_initial() => Attachment::Strong,
        (_, Adjective, Noun | ProperNoun | Adjective) if !language.is_head_initial() => Attachment::Strong,
        (_, Noun, Noun) if !language.is_spaced() => Attachment::Strong,
        _ => Attachment::Weak,
    }
}

fn classify_english_attachment(previous: PartOfSpeech, word: PartOfSpeech, next: PartOfSpeech) -> Attachment {
    match (previous, word, next) {
        (_, Noun | ProperNoun, Adjective | Participle | Gerund) => Attachment::Weak,
        (Article | Adjective, Gerund | Participle, _) => Attachment::Strong,
        (_, Gerund, _) | (Noun | ProperNoun | Verb, Participle, _) => Attachment::Weak,
        _ => Attachment::Strong,
    }
}
