//! Read-only queries: `query -> terms -> matches -> scores -> a page with snippets and counts`.
//!
//! The search index only supplies postings. Boolean logic, ranking and counting happen here, over every
//! match, on the catalog's columns. [`SearchEngine`] hands out a [`Searcher`] for each request.

mod analysis;
pub mod api;
mod completion;
mod counts;
mod directory_tree;
mod documents;
mod engine;
mod error;
mod filters;
mod highlighter;
mod hits;
mod matching;
mod paging;
mod postings;
mod preview;
mod query;
mod query_expansion;
mod ranges;
mod ranking;
mod related;
mod results;
mod semantic;
mod snapshot;
mod snippets;
mod spelling;
mod tag_views;
mod term;
mod topic_tree;
mod vector_search;
mod versions;

pub use documents::DocumentCounts;
pub use engine::{SearchEngine, Searcher};
pub use error::{Error, Result};
pub use query::{MAX_QUERY_BYTES, parse_query_terms, rewrite_filters};

/// Keeps the `count` items with the least keys, in order.
fn select_top_k<T, K: Ord>(items: &mut Vec<T>, count: usize, get_key: impl Fn(&T) -> K) {
    if count < items.len() {
        items.select_nth_unstable_by_key(count, &get_key);
        items.truncate(count);
    }
    items.sort_unstable_by_key(get_key);
}
