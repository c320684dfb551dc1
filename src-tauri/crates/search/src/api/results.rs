//! Queries and their results.

use store::{DocumentId, TopicId};

use super::{DocumentMetadata, DocumentState, Span, Tag, TagLabel};

text::api_types! {
    #[serde(default)]
    pub struct SearchRequest {
        /// An empty query matches every document.
        pub query: String,
        pub sort: Sort,
        pub offset: u32,
        pub limit: u32,
        /// Leaves out related results.
        pub exact: bool,
        /// The query is being typed: its last word is a prefix, and nothing waits for the model.
        pub typing: bool,
        /// Whether the first page has `counts`. The window always needs them.
        #[serde(skip)]
        pub include_counts: bool,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "lowercase")]
    pub enum Sort { #[default] Relevance, Date, Title }

    pub struct SearchResults {
        /// All the matches, of which the last `related` ones are related.
        pub total: u32,
        pub related: u32,
        pub hits: Vec<Hit>,
        /// Over all the matches. Only the first page has them.
        pub counts: Option<FacetCounts>,
        /// The query with misspelt words replaced by the library's nearest.
        pub correction: Option<String>,
    }

    pub struct Hit {
        pub id: DocumentId,
        pub path: String,
        /// How many paths hold this document.
        pub copies: u32,
        pub title: String,
        pub format: String,
        /// The document's own date, which may be only a month or a year, or else its file's.
        pub date: String,
        pub metadata: DocumentMetadata,
        pub state: DocumentState,
        pub score: f32,
        pub snippet: Vec<Span>,
        /// The index of the snippet's paragraph.
        pub paragraph: u32,
        pub page: Option<u32>,
        pub r#match: Match,
        pub tags: Vec<TagLabel>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum Match { Words, Related }

    pub struct FacetCounts {
        /// Pinned first, then the most used; at most 200.
        pub tags: Vec<Tag>,
        pub topics: Vec<Topic>,
        pub types: Vec<FacetCount>,
        pub folders: Vec<FacetCount>,
    }

    pub struct FacetCount {
        pub name: String,
        /// The query term that narrows to it, such as `ext:pdf`. A `-` before it excludes.
        pub filter: String,
        pub documents: u32,
    }

    /// Topics are listed in pre-order. Unsorted has the id 0.
    pub struct Topic {
        pub id: TopicId,
        pub name: String,
        pub parent: Option<TopicId>,
        pub filter: String,
        pub documents: u32,
    }

    /// A top-level topic with the tags that have most of their documents in it. The user's own tags come first, with no topic.
    pub struct TagGroup {
        pub topic: Option<Topic>,
        pub tags: Vec<Tag>,
    }

    pub struct Completion {
        pub label: String,
        /// The whole query, completed.
        pub query: String,
        pub documents: Option<u32>,
    }

    /// One term at the top of a query, as the search box shows it.
    pub struct QueryTerm {
        /// The term as it is written. Joined by spaces, the terms give the query back.
        pub source: String,
        /// Such as `tag`, where the term is a single filter.
        pub field: Option<String>,
        pub value: String,
        pub negated: bool,
    }

    /// Every document's coordinates, from 0 to 1, in parallel lists.
    #[derive(Default)]
    pub struct TopicMap {
        pub ids: Vec<DocumentId>,
        pub x: Vec<f32>,
        pub y: Vec<f32>,
        /// The deepest topic of each.
        pub topics: Vec<TopicId>,
    }
}

impl Default for SearchRequest {
    fn default() -> Self {
        Self {
            query: String::new(),
            sort: Sort::Relevance,
            offset: 0,
            limit: 20,
            exact: false,
            typing: false,
            include_counts: true,
        }
    }
}
