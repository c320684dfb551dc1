//! Finds the keyword list that a document's authors provide.

use std::ops::Range;

use language::{PartOfSpeech, fold_text};

use crate::document::{Document, Sentence};
use crate::phrases::Phrase;

/// The labels that introduce a keyword list, normalized by [`fold`].
#[rustfmt::skip]
const LABELS: [&str; 14] = [
    "keywords", "key words", "index terms", "additional key words", "schlusselworter", "schlagworter",
    "mots-cles", "palabras clave", "palavras-chave", "parole chiave", "trefwoorden", "ключевые слова",
    "关键词", "キーワード",
];
/// The list must start before this word index, which is on the first pages.
const MAX_START_WORD: usize = 1_500;
const MAX_LABEL_WORDS: usize = 6;

/// The word range of the keyword list. It is empty if the document has none.
pub(super) struct AuthorKeywords(Range<usize>);

impl AuthorKeywords {
    pub fn new(document: &Document) -> Self {
        let leading_sentences =
            document.sentences.iter().take_while(|sentence| sentence.words.start < MAX_START_WORD);
        let find_list = |(index, Sentence { words, .. }): (usize, &Sentence)| {
            let mut first_words = words.clone().take(MAX_LABEL_WORDS);
            let delimiter = first_words.find(|&word| document.classes[word] == PartOfSpeech::Punctuation);
            let label = words.start..delimiter.or((words.len() <= MAX_LABEL_WORDS).then_some(words.end))?;
            let label = fold_text(document.get_surface_form(&Some(label).filter(|label| !label.is_empty())?));
            LABELS.iter().find(|known_label| label.trim_end_matches(" and phrases") == **known_label)?;
            let remainder =
                delimiter.map(|delimiter| delimiter + 1..words.end).filter(|remainder| !remainder.is_empty());
            remainder.or_else(|| Some(document.sentences.get(index + 1)?.words.clone()))
        };
        Self(leading_sentences.enumerate().find_map(find_list).unwrap_or_default())
    }

    /// Whether `phrase` is a complete item of the list.
    pub fn contains_phrase(&self, phrase: &Phrase, document: &Document) -> bool {
        let is_boundary =
            |word: usize| !self.0.contains(&word) || document.classes[word] == PartOfSpeech::Punctuation;
        let mut listed_mentions =
            phrase.mentions.iter().filter(|mention| self.0.contains(&mention.words.start));
        listed_mentions.any(|mention| is_boundary(mention.words.start - 1) && is_boundary(mention.words.end))
    }
}
