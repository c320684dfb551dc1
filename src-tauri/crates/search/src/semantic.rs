//! Decides whether a search uses the model, and embeds the query.

use embedder::{Embedder, Model};
use language::Language;

use crate::query::{Query, TextClause};
use crate::query_expansion::LanguageSet;
use crate::term::Term;
use crate::vector_search::{VectorMatches, search_vectors};
use crate::{Result, Searcher};

/// A model splits a real word into tokens of at least about this many letters, and gibberish into shorter.
const MIN_LETTERS_PER_TOKEN: usize = 4;
const SPECIAL_TOKEN_COUNT: usize = 2;
const MAX_CHECKED_WORDS: usize = 16;

pub struct SemanticMatches {
    pub vectors: VectorMatches,
    /// Those that the model supports. In any other, all documents are similar to any query in it.
    pub languages: LanguageSet,
}

impl Searcher<'_> {
    /// Returns `None` if the query is out of vocabulary or the model is unavailable. A search never
    /// downloads the model, and one that `is_typing` never waits for it.
    pub(crate) fn match_semantically(
        &mut self,
        query: &Query,
        is_typing: bool,
        request_warm_up: &dyn Fn(),
    ) -> Result<Option<SemanticMatches>> {
        if !query.get_positive_terms().any(TextClause::is_optional) {
            return Ok(None);
        }
        let options = self.engine.store.read_effective_settings(self.db)?.embedder_options();
        // A missing model directory must not stop keyword search.
        let Ok(model) = Model::find(&options.model) else { return Ok(None) };
        let Some(records) = self.load_vector_records(&model)? else { return Ok(None) };
        let embedder = match self.engine.embedders.get_loaded(&options) {
            Some(embedder) => embedder,
            None if !model.is_downloaded() => return Ok(None),
            None if is_typing => {
                request_warm_up();
                return Ok(None);
            }
            None => self.engine.embedders.load(&options, &mut |_, _| {})?,
        };
        if !self.is_query_in_vocabulary(query, &embedder)? {
            return Ok(None);
        }
        let text = query.get_positive_terms().map(|clause| &*clause.text).collect::<Vec<_>>().join(" ");
        let vectors = search_vectors(records, &embedder.embed(&[&text])?[0], self.snapshot.id_limit());
        let languages = LanguageSet::from_predicate(&self.snapshot.languages, |_, language| {
            embedder.is_multilingual() || matches!(language, Language::ENGLISH | Language::UNKNOWN)
        });
        Ok(Some(SemanticMatches { vectors, languages }))
    }

    /// Loads the model, if it is downloaded, and pages the vectors in. Returns whether it had to be loaded.
    pub fn warm_up(&mut self) -> Result<bool> {
        let options = self.engine.store.read_effective_settings(self.db)?.embedder_options();
        let model = Model::find(&options.model)?;
        if !model.is_downloaded() || self.engine.embedders.get_loaded(&options).is_some() {
            return Ok(false);
        }
        let embedder = self.engine.embedders.load(&options, &mut |_, _| {})?;
        if let Some(records) = self.load_vector_records(&model)? {
            search_vectors(records, &vec![0.0; embedder.dimensions()], 0);
        }
        Ok(true)
    }

    /// Whether the library or the model knows most of the query's words.
    fn is_query_in_vocabulary(&mut self, query: &Query, embedder: &Embedder) -> Result<bool> {
        let (mut known_count, mut unknown_count) = (0, 0);
        for clause in query.get_positive_terms().take(MAX_CHECKED_WORDS) {
            let mut terms = clause.term.split_parts();
            if terms.is_empty() {
                terms.push(clause.term.clone());
            }
            for term in terms.iter().take(MAX_CHECKED_WORDS) {
                if term.words.iter().all(|word| self.is_any_stop_word(word)) {
                    continue;
                } else if self.is_in_vocabulary(term, embedder)? {
                    known_count += 1;
                } else {
                    unknown_count += 1;
                }
            }
        }
        Ok(known_count > 0 && known_count >= unknown_count)
    }

    fn is_in_vocabulary(&mut self, term: &Term, embedder: &Embedder) -> Result<bool> {
        if !self.find_postings(term)?.postings.is_empty() {
            return Ok(true);
        }
        let word = term.words.concat();
        let token_count = (word.chars().count() / MIN_LETTERS_PER_TOKEN).max(1);
        let is_readable =
            word.chars().all(char::is_alphabetic) && (word.is_ascii() || embedder.is_multilingual());
        Ok(is_readable && embedder.split(&word, SPECIAL_TOKEN_COUNT + token_count)?.len() == 1)
    }
}
