//! A left-to-right part-of-speech tagger: an averaged perceptron (Collins, 2002) whose features include the
//! predicted tags of preceding words and the lexicon tags of following words.

use super::labels::Tag;
use super::lexicon::{Entry, Lexicon};
use super::spelling::SpellingFeatures;
use super::weights::{Feature, Weight, argmax, compute_scores, features};

/// The number of tags, rounded up to whole vector registers.
pub const CLASS_COUNT: usize = Tag::ALL.len().next_multiple_of(8);
/// The number of context words on each side.
const CONTEXT_WINDOW: usize = 3;

#[derive(Clone, Copy, Default)]
struct Word {
    spelling: SpellingFeatures,
    entry: Entry,
    /// For an unknown compound, the most frequent tags of the part after its last hyphen.
    last_part: u32,
    /// The form of a known word, or the suffix of an unknown one.
    identity: u64,
}

impl Word {
    fn new(word: &str, lexicon: Lexicon) -> Self {
        let spelling = SpellingFeatures::from_word(word);
        let entry = lexicon.get(spelling.form);
        if entry.is_known() {
            return Self { spelling, entry, last_part: 0, identity: spelling.form };
        }
        let last_part = lexicon.get(spelling.last_part).get_top_tags(2);
        Self { spelling, entry, last_part, identity: spelling.get_suffix(2) }
    }
}

/// The capitalisation style of a sentence, which determines how informative a capital is.
#[derive(Clone, Copy)]
enum Casing {
    Sentence,
    Lower,
    Heading,
}

impl Casing {
    fn detect(words: &[Word]) -> Self {
        let capitalised_count = words.iter().filter(|word| word.spelling.is_capitalised()).count();
        // Headings leave short words such as "of" and "and" in lower case.
        let is_prose = |word: &Word| word.spelling.is_lower_case() && word.spelling.get_suffix(5) >> 32 != 0;
        let lower_case_count = words.iter().filter(|word| word.spelling.is_lower_case()).count();
        match capitalised_count {
            0 => Self::Lower,
            _ if capitalised_count >= lower_case_count && !words.iter().any(is_prose) => Self::Heading,
            _ => Self::Sentence,
        }
    }
}

/// The tagger's input features for one sentence.
pub struct Sentence {
    /// Padded with [`CONTEXT_WINDOW`] default words at each end.
    words: Vec<Word>,
    casing: Casing,
    /// Headings and list items end without punctuation, and rarely contain a verb.
    ends_in_word: bool,
}

impl Sentence {
    pub fn new(words: &[&str], lexicon: Lexicon) -> Self {
        let padding = [Word::default(); CONTEXT_WINDOW];
        let ends_in_word = words.last().is_some_and(|word| word.ends_with(char::is_alphanumeric));
        let words = words.iter().map(|word| Word::new(word, lexicon));
        let words: Vec<Word> = padding.into_iter().chain(words).chain(padding).collect();
        Self { casing: Casing::detect(&words), words, ends_in_word }
    }

    pub fn predict_tags(&self, table: &[impl Weight]) -> Vec<Tag> {
        self.predict_tags_with(|_, features| {
            Tag::ALL[argmax(&compute_scores::<CLASS_COUNT>(table, features)[..Tag::ALL.len()])]
        })
    }

    /// Tags the words in order. Calls `predict` for each word that is ambiguous in the lexicon.
    pub fn predict_tags_with(&self, mut predict: impl FnMut(usize, &[Feature]) -> Tag) -> Vec<Tag> {
        let mut previous_tags = [u8::MAX; 2];
        let windows = self.words.array_windows().enumerate();
        let tags = windows.map(|(index, window): (_, &[Word; 2 * CONTEXT_WINDOW + 1])| {
            let lexicon_tag = window[CONTEXT_WINDOW].entry.get_unambiguous_tag();
            let tag = lexicon_tag
                .unwrap_or_else(|| predict(index, self.extract_features(window, previous_tags).as_ref()));
            previous_tags = [previous_tags[1], tag as u8];
            tag
        });
        tags.collect()
    }

    #[inline]
    fn extract_features(
        &self,
        window: &[Word; 2 * CONTEXT_WINDOW + 1],
        [tag2, tag1]: [u8; 2],
    ) -> impl AsRef<[Feature]> {
        let [_, before2, before, word, after, after2, after3] = window;
        let (spelling, casing) = (&word.spelling, self.casing as u8);
        let is_first = tag1 == u8::MAX;
        let (tags, top_tag) = (word.entry.get_top_tags(3), word.entry.get_top_tags(1));
        let (next_tags, next) = (after.entry.get_top_tags(2), after.entry.get_top_tags(1));
        let (next2, next3) = (after2.entry.get_top_tags(1), after3.entry.get_top_tags(1));
        features![
            [word.identity],
            [word.identity, spelling.case, casing, is_first],
            [word.entry.0, word.last_part],
            [tags, spelling.case, casing, is_first],
            [spelling.shape, casing, is_first, word.entry.is_known()],
            [spelling.get_suffix(1), spelling.case],
            [spelling.get_suffix(2)],
            [spelling.get_suffix(3)],
            [spelling.get_suffix(4)],
            [spelling.get_suffix(6)],
            [spelling.prefix],
            [spelling.get_suffix(2), tag1],
            [spelling.get_suffix(2), next],
            [before.spelling.case, spelling.case, after.spelling.case, casing, top_tag],
            [tag1, tag2],
            [tag1, tags],
            [tag1, tag2, word.entry.get_top_tags(2)],
            [tag1, word.identity],
            [tag1, next_tags],
            [tag1, top_tag, next],
            [tag1, tags, self.ends_in_word, after.identity == 0],
            [before.identity],
            [before.identity, top_tag],
            [before.identity, word.identity],
            [before.spelling.get_suffix(3)],
            [before2.identity],
            [after.identity],
            [after.identity, top_tag],
            [after.identity, word.identity],
            [after.spelling.get_suffix(3)],
            [after.spelling.shape, casing],
            [after2.identity],
            [tags, next_tags],
            [word.identity, next_tags],
            [word.identity, next, next2],
            [word.identity, next2, next3],
            [top_tag, next, next2],
        ]
    }
}
