//! Resolves acronyms to the long forms that the library's documents define.

use language::make_phrase_key;
use rustc_hash::FxHashMap;

use crate::document::{Document, Phrase};
use crate::selection::select_top_k;

/// Maps the key of each defined acronym to the key of its most frequent long form.
pub(super) struct Acronyms<'a>(FxHashMap<String, &'a str>);

impl<'a> Acronyms<'a> {
    pub fn from_documents(documents: &'a [Document]) -> Self {
        let mut long_forms = FxHashMap::<String, FxHashMap<&str, f32>>::default();
        for document in documents {
            for phrase in document.phrases.iter() {
                let key = phrase.acronym.map(|acronym| make_phrase_key(acronym, document.language));
                if let Some(key) = key.filter(|key| key != phrase.key) {
                    *long_forms.entry(key).or_default().entry(phrase.key).or_default() += 1.0;
                }
            }
        }
        let select_most_frequent = |(acronym, long_forms): (String, FxHashMap<&'a str, f32>)| {
            let mut long_forms: Vec<_> = long_forms.into_iter().collect();
            select_top_k(&mut long_forms, 1);
            (acronym, long_forms[0].0)
        };
        Self(long_forms.into_iter().map(select_most_frequent).collect())
    }

    /// Returns the key of the long form if `phrase` is a known acronym, and its own key otherwise.
    pub fn resolve_key(&self, phrase: &Phrase<&'a str>) -> &'a str {
        has_acronym_case(phrase.text).then(|| self.0.get(phrase.key).copied()).flatten().unwrap_or(phrase.key)
    }
}

/// Whether `text` has a capital after its first letter. This distinguishes "CAT" from "cat", which have
/// the same key.
pub(super) fn has_acronym_case(text: &str) -> bool {
    text.chars().skip(1).any(char::is_uppercase)
}
