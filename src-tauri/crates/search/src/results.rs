//! Runs a search from its request to its results.

use store::DocumentId;

use crate::api::{Match, SearchRequest, SearchResults};
use crate::query::{Query, parse_query};
use crate::ranking::ScoredMatch;
use crate::semantic::SemanticMatches;
use crate::{Result, Searcher};

impl Searcher<'_> {
    /// While typing, a search does not wait for the model, and calls `request_warm_up` if it is not loaded.
    pub fn search(&mut self, request: &SearchRequest, request_warm_up: &dyn Fn()) -> Result<SearchResults> {
        let query = parse_query(&request.query, request.typing)?;
        let (matches, semantic) = self.run_query(&query, request, request_warm_up)?;
        let total = matches.len() as u32;
        let related = matches.iter().filter(|it| it.kind == Match::Related).count() as u32;
        let mut counts = None;
        if request.include_counts && request.offset == 0 {
            counts =
                Some(self.count_facets(&self.snapshot.create_set(matches.iter().map(|it| it.content_id)))?);
        }
        let page = request.offset as usize..request.offset.saturating_add(request.limit) as usize;
        let page = self.select_page(matches, page, request.sort)?;
        let highlighter =
            if page.is_empty() { Default::default() } else { self.create_query_highlighter(&query)? };
        let hits = self.create_hits(page, &highlighter, semantic.as_ref().map(|it| &it.vectors))?;
        let correction = if total == related { self.correct_spelling(&request.query, &query)? } else { None };
        Ok(SearchResults { total, related, hits, counts, correction })
    }

    /// Lists every match, in the order of the results.
    pub fn list_matches(&mut self, request: &SearchRequest) -> Result<Vec<DocumentId>> {
        let (matches, _) = self.run_query(&parse_query(&request.query, request.typing)?, request, &|| {})?;
        let page = self.select_page(matches, 0..usize::MAX, request.sort)?;
        Ok(page.into_iter().map(|(_, row)| row.document_id).collect())
    }

    fn run_query(
        &mut self,
        query: &Query,
        request: &SearchRequest,
        request_warm_up: &dyn Fn(),
    ) -> Result<(Vec<ScoredMatch>, Option<SemanticMatches>)> {
        let semantic = if request.exact {
            None
        } else {
            self.match_semantically(query, request.typing, request_warm_up)?
        };
        Ok((self.score_matches(query, !request.exact, semantic.as_ref())?, semantic))
    }
}
