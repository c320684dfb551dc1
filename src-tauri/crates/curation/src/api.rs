//! The edits that a user can make.

use store::corrections::MetadataField;
use store::{DocumentId, TopicId};

text::api_types! {
    /// One step that `undo` reverts.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Edit {
        AddTag { name: String, documents: Vec<DocumentId> },
        RemoveTag { name: String, documents: Vec<DocumentId> },
        /// Renames one tag or merges several, with their children. `into` may be new or exist.
        MergeTags { names: Vec<String>, into: String },
        /// Undoes the merge or rename of `name`.
        UnmergeTag { name: String },
        HideTags { names: Vec<String>, hidden: bool },
        PinTags { names: Vec<String>, pinned: bool },
        ColourTags { names: Vec<String>, colour: Option<String> },
        DismissMerge { name: String, into: String },
        RenameTopic { topic: TopicId, name: String },
        MoveToTopic { topic: TopicId, documents: Vec<DocumentId> },
        TopicToTag { topic: TopicId, name: String },
        SaveSearch { name: String, query: String },
        ForgetSearch { name: String },
        /// An empty `value` says that the documents have none.
        SetField {
            field: MetadataField,
            value: String,
            documents: Vec<DocumentId>,
            /// Whether another name for the documents' issuer renames it everywhere. The window asks instead.
            #[serde(skip)]
            may_rename_issuer: bool,
        },
        ResetField { field: MetadataField, documents: Vec<DocumentId> },
        RenameIssuer { old: String, new: String },
        AddRule { tag: String, query: String },
        RemoveRule { tag: String },
        /// Gives `document` the decisions on `source`, which may be absent.
        AttachDecisions { source: DocumentId, document: DocumentId },
        DiscardDecisions { source: DocumentId },
    }

    /// Whatever matches `query` has `tag`.
    pub struct Rule {
        pub tag: String,
        pub query: String,
        pub documents: u32,
    }

    pub struct SavedSearch {
        pub name: String,
        pub query: String,
    }

    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum ListFormat { Text, Csv, Json }

    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum ExportFormat {
        /// The decisions, which `import` reads.
        Json,
        /// The catalogue.
        Csv,
        Bib,
        Ris,
    }
}
