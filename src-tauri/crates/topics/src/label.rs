//! The display form of a phrase, and its quality as the name of a tag or topic.

use language::{Language, Word, fold_text, split_words};

use crate::headings;

/// Quality factors, relative to 1 for a single rare word.
const HEADING_QUALITY: f32 = 1.4;
const MULTIWORD_FACTOR: f32 = 1.3;
const PROPER_NAME_FACTOR: f32 = 0.85;
const GENERIC_HEAD_FACTOR: f32 = 0.7;
const COMMON_WORD_QUALITY: f32 = 0.3;

/// The spellings of one phrase, each with its language and number of occurrences.
#[derive(Clone, Default)]
pub(crate) struct SpellingCounts<'a>(Vec<(&'a str, Language, u32)>);

impl<'a> SpellingCounts<'a> {
    pub fn add(&mut self, text: &'a str, language: Language) {
        match self.0.iter_mut().find(|(other, ..)| *other == text) {
            Some((.., count)) => *count += 1,
            None => self.0.push((text, language, 1)),
        }
    }

    /// Capitals often come from headings, so ties go to lower case, and all-caps spellings rank last.
    pub fn to_most_frequent_label(&self) -> Label {
        let best = self.0.iter().max_by_key(|&&(text, _, count)| (!is_all_caps(text), count, text));
        best.map(|&(text, language, _)| Label::new(text, language)).unwrap_or_default()
    }
}

/// Whether `text` is in upper case and is not an acronym.
fn is_all_caps(text: &str) -> bool {
    let is_long = |word: &str| word.chars().filter(|letter| letter.is_uppercase()).count() >= 5;
    !text.contains(char::is_lowercase) && text.contains(' ') && text.split(' ').any(is_long)
}

/// A phrase as the name of a tag or a topic.
#[derive(Debug, Clone, Default)]
pub(crate) struct Label {
    pub text: String,
    pub language: Language,
    /// The folded stems of its content words.
    pub stems: Vec<String>,
}

impl Label {
    pub fn new(text: &str, language: Language) -> Self {
        let content_words = split_words(text).filter(|word| !language.is_stop_word(word.text));
        let stems = content_words.map(|word| fold_text(&language.stem(word.text))).collect();
        let to_title_case = |word: &str| match word.to_lowercase() {
            lower if language.is_stop_word(word) => lower,
            lower if word.len() > 3 => capitalise_name(&lower),
            _ => word.to_owned(),
        };
        let text = if is_all_caps(text) {
            text.split(' ').map(to_title_case).collect::<Vec<_>>().join(" ")
        } else {
            text.into()
        };
        Self { text, language, stems }
    }

    /// Scores the words alone: 0 if they are too generic to be a label, about 1 for a rare word.
    pub fn compute_quality(&self) -> f32 {
        let Self { text, language, .. } = self;
        let words: Vec<_> = split_words(text).collect();
        let is_generic =
            |word: &Word| language.is_generic_word(word.text) || language.is_stop_word(word.text);
        // Units and symbols: "sq mi", "d’", "y.o.y".
        let is_symbol = text
            .split(|c: char| !c.is_alphanumeric())
            .all(|part| part.trim_end_matches(char::is_numeric).len() <= 2)
            && text.chars().filter(|c| c.is_uppercase() || matches!(c, '+' | '#')).count() < 2;
        let is_acronym = words.len() == 1 && text.chars().skip(1).any(char::is_uppercase) && text.len() <= 4;
        if is_symbol || !is_acronym && words.iter().all(is_generic) {
            return 0.0;
        }
        let head = if language.is_head_initial() { words.first() } else { words.last() };
        let form_factor = match self.stems.len() {
            0 | 1 => 1.0,
            _ if head.is_some_and(is_generic) => GENERIC_HEAD_FACTOR,
            // Capitalised phrases are often defined terms, such as "Qualified Financing" in a contract.
            _ if self.is_proper_name() => PROPER_NAME_FACTOR,
            2 | 3 => MULTIWORD_FACTOR,
            _ => 1.0,
        };
        if headings::find_heading(text, *language).is_some() {
            return HEADING_QUALITY;
        }
        form_factor * compute_specificity(text, *language, COMMON_WORD_QUALITY)
    }

    /// Whether the text is capitalised like a proper name. Always `false` in German, which capitalises all
    /// nouns.
    pub fn is_proper_name(&self) -> bool {
        self.text.starts_with(char::is_uppercase) && self.language != Language::GERMAN
    }

    /// Whether either label contains all the words of the other.
    pub fn is_nested_with(&self, other: &Self) -> bool {
        let contains_words = |a: &Self, b: &Self| {
            b.stems.iter().all(|stem| a.stems.contains(stem))
                || !a.language.is_spaced() && a.text.contains(&b.text)
        };
        contains_words(self, other) || contains_words(other, self)
    }

    /// Whether the labels share a stem or a stem prefix, as "music" and "musician" do.
    pub fn shares_stem_with(&self, other: &Self) -> bool {
        let is_stem_prefix = |short: &String, long: &String| {
            long.starts_with(short) && (short.len() > 4 || long.len() <= short.len() + 1)
        };
        self.stems.iter().any(|a| other.stems.iter().any(|b| is_stem_prefix(a, b) || is_stem_prefix(b, a)))
    }
}

/// Returns the rarity of the rarest non-generic word of `phrase`, scaled to the range from `floor` to 1.
pub(crate) fn compute_specificity(phrase: &str, language: Language, floor: f32) -> f32 {
    let get_rarity =
        |word: Word| if language.is_generic_word(word.text) { 0.0 } else { language.get_rarity(word.text) };
    floor + (1.0 - floor) * split_words(phrase).map(get_rarity).fold(0.0, f32::max)
}

/// Converts the first letter to upper case, unless the first word already has a capital, as "iPod" does.
pub(crate) fn capitalise_name(name: &str) -> String {
    let has_capitals = name.split([' ', ',']).next().is_some_and(|word| word.chars().any(char::is_uppercase));
    let mut letters = name.chars();
    match letters.next() {
        Some(initial) if !has_capitals => initial.to_uppercase().chain(letters).collect(),
        _ => name.to_owned(),
    }
}
