//! Tags, and suggestions about them.

use store::DocumentId;
use store::catalog::{TagRow, TagSource};

use super::Hit;
use crate::query::format_filter;

text::api_types! {
    /// A tag is identified by its name, in any case. A `/` nests it.
    pub struct Tag {
        pub name: String,
        pub source: TagSource,
        /// With those of its children.
        pub documents: u32,
        pub colour: Option<String>,
        pub pinned: bool,
        pub filter: String,
    }

    /// A tag on one document.
    pub struct TagLabel {
        pub name: String,
        pub source: TagSource,
        pub colour: Option<String>,
        pub filter: String,
    }

    pub struct MergeSuggestion {
        pub tag: Tag,
        pub into: Tag,
    }

    /// A tag that was renamed or merged, which also holds for later documents.
    pub struct TagMerge {
        pub name: String,
        pub into: String,
    }

    /// A document, present or absent, as the holder of decisions.
    pub struct DecisionHolder {
        pub id: DocumentId,
        /// Its path, or the last that it had.
        pub path: String,
        /// Each decision in a few words, such as a tag's name.
        pub decisions: Vec<String>,
    }

    /// A document that is probably a version of `source`, but not certainly enough to inherit.
    pub struct VersionSuggestion {
        pub document: DocumentId,
        pub path: String,
        pub source: DecisionHolder,
    }

    pub struct TagSuggestions {
        /// Tags that often occur with it, each counting the documents that they share.
        pub related: Vec<Tag>,
        /// Further documents that may deserve a tag of the user's own.
        pub documents: Vec<Hit>,
    }
}

impl From<TagRow> for Tag {
    fn from(TagRow { name, source, document_count, colour, is_pinned, .. }: TagRow) -> Self {
        Self {
            filter: format_filter("tag", &name),
            name,
            source,
            documents: document_count,
            colour,
            pinned: is_pinned,
        }
    }
}

impl TagLabel {
    pub(crate) fn new(row: &TagRow, source: TagSource) -> Self {
        Self {
            name: row.name.clone(),
            source,
            colour: row.colour.clone(),
            filter: format_filter("tag", &row.name),
        }
    }
}
