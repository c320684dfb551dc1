//! Finds a query's terms in a text, to highlight them.

use std::cmp::Reverse;
use std::ops::Range;

use language::search_tokens::for_each_token;
use store::catalog;
use store::{ContentId, Result, extractions};
use text::{Block, Text};

use crate::Searcher;
use crate::api::{HighlightTarget, Span};
use crate::query::{Field, Query, parse_query};
use crate::query_expansion::Form;
use crate::term::Term;

#[derive(Debug, Clone, PartialEq)]
pub struct Highlight {
    pub range: Range<usize>,
    /// The index of its term, hit or keyphrase.
    pub index: u32,
}

#[derive(Default)]
pub struct Highlighter {
    /// Each with the index of its term.
    pub forms: Vec<(Form, u32)>,
    pub term_count: u32,
}

/// A phrase whose first words have matched.
struct PartialMatch {
    form_index: usize,
    word_count: usize,
    start: usize,
}

impl Highlighter {
    fn add_term(&mut self, forms: &[Form]) {
        self.forms.extend(forms.iter().map(|form| (form.clone(), self.term_count)));
        self.term_count += 1;
    }

    /// Returns the highlights in `block`, in order and without overlaps, as ranges of the whole text.
    pub fn find_highlights(&self, text: &Text, block: &Block) -> Vec<Highlight> {
        let mut highlights = Vec::new();
        if self.forms.is_empty() {
            return highlights;
        }
        let mut is_first_byte = [false; 256];
        for (form, _) in &self.forms {
            is_first_byte[usize::from(form.words[0].as_bytes()[0])] = true;
        }
        let mut partial_matches = Vec::<PartialMatch>::new();
        for_each_token(&text.content[block.range.clone()], |token| {
            let may_start = is_first_byte[usize::from(token.word.as_bytes()[0])];
            if !may_start && partial_matches.is_empty() {
                return;
            }
            let started = (0..if may_start { self.forms.len() } else { 0 }).map(|form_index| PartialMatch {
                form_index,
                word_count: 0,
                start: token.range.start,
            });
            let continued = if token.is_compound { Vec::new() } else { std::mem::take(&mut partial_matches) };
            for partial in continued.into_iter().chain(started) {
                let (form, index) = &self.forms[partial.form_index];
                if !form.matches_word(partial.word_count, token.word) {
                    continue;
                }
                if partial.word_count + 1 == form.words.len() {
                    let range = block.range.start + partial.start..block.range.start + token.range.end;
                    highlights.push(Highlight { range, index: *index });
                } else if !token.is_compound {
                    partial_matches.push(PartialMatch { word_count: partial.word_count + 1, ..partial });
                }
            }
        });
        remove_overlaps(highlights)
    }
}

/// Sorts `highlights`, and of those that overlap keeps the first and longest.
pub fn remove_overlaps(mut highlights: Vec<Highlight>) -> Vec<Highlight> {
    highlights.sort_by_key(|highlight| (highlight.range.start, Reverse(highlight.range.end)));
    highlights.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    highlights
}

/// Splits `range` of `content` at those of the sorted `highlights` that lie in it.
pub fn split_spans(content: &str, range: Range<usize>, highlights: &[Highlight]) -> Vec<Span> {
    let inside = highlights[highlights.partition_point(|it| it.range.start < range.start)..].iter();
    let (mut spans, mut position) = (Vec::new(), range.start);
    let mut push_span = |end: usize, mark| {
        spans.extend((end > position).then(|| Span { text: content[position..end].to_owned(), mark }));
        position = end;
    };
    for highlight in inside.take_while(|highlight| highlight.range.end <= range.end) {
        push_span(highlight.range.start, None);
        push_span(highlight.range.end, Some(highlight.index));
    }
    push_span(range.end, None);
    spans
}

impl Searcher<'_> {
    /// Creates the highlighter for `target` in the text of content `id`.
    pub(crate) fn create_highlighter(
        &mut self,
        target: &HighlightTarget,
        id: ContentId,
    ) -> Result<Highlighter> {
        let (name, tag) = match target {
            // A query that is too long matches nothing.
            HighlightTarget::Query(query) => {
                return self
                    .create_query_highlighter(&parse_query(query, true).unwrap_or(Query::Or(Vec::new())));
            }
            HighlightTarget::Phrase(phrase) => (phrase, None),
            HighlightTarget::Tag(name) => (name, catalog::find_tag(self.db, name)?),
        };
        let variants = tag.map_or(Ok(Vec::new()), |tag| catalog::list_tag_variants(self.db, &tag))?;
        let mut spellings = vec![name.clone()];
        for phrase in extractions::get_keyphrases(self.db, id)?.phrases {
            if phrase.text == *name || variants.contains(&phrase.key) {
                spellings.extend([phrase.text].into_iter().chain(phrase.acronym));
            }
        }
        self.create_term_highlighter(spellings.iter().filter_map(|spelling| Term::new(spelling, false)))
    }

    /// Highlights a query's words or, if it has none, the names of its tags.
    pub(crate) fn create_query_highlighter(&mut self, query: &Query) -> Result<Highlighter> {
        let mut terms: Vec<_> = self.list_ranked_terms(query).into_iter().map(|ranked| ranked.term).collect();
        if terms.is_empty() {
            for leaf in query.get_positive_leaves() {
                if let Query::Filter { field: Field::Tag, value, .. } = leaf
                    && let Some(tag) = catalog::find_tag(self.db, value)?
                {
                    terms.extend(tag.name.rsplit('/').next().and_then(|level| Term::new(level, false)));
                }
            }
        }
        self.create_term_highlighter(terms)
    }

    fn create_term_highlighter(&mut self, terms: impl IntoIterator<Item = Term>) -> Result<Highlighter> {
        let mut highlighter = Highlighter::default();
        for term in terms {
            let found = self.find_postings(&term)?;
            // With a term that no document has, the search for a snippet with all terms would never end early.
            if !found.postings.is_empty() {
                highlighter.add_term(&found.forms);
            }
        }
        Ok(highlighter)
    }
}
