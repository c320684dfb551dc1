//! One document, in the library or dropped on it.

use store::{DocumentId, Failure};

use super::{DocumentMetadata, Hit, TagLabel, Topic};

text::api_types! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum DocumentState { Ready, Pending, Failed, Offline }

    pub struct Document {
        pub id: DocumentId,
        pub paths: Vec<String>,
        pub title: String,
        pub date: String,
        pub metadata: DocumentMetadata,
        pub format: String,
        pub pages: Option<u32>,
        pub language: String,
        pub state: DocumentState,
        pub reason: Option<String>,
        pub keyphrases: Vec<Keyphrase>,
        pub themes: Vec<String>,
        pub tags: Vec<TagLabel>,
        /// The top-level topic, then the sub-topic.
        pub topics: Vec<Topic>,
    }

    pub struct Keyphrase {
        pub text: String,
        pub score: f32,
    }

    /// A run of text. `mark` is the index of its hit (in a preview) or keyphrase (in an analysis).
    pub struct Span {
        pub text: String,
        pub mark: Option<u32>,
    }

    pub struct Paragraph {
        pub kind: ParagraphKind,
        pub page: Option<u32>,
        pub spans: Vec<Span>,
    }

    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum ParagraphKind { Title, Heading, Paragraph, Row, Code, Boilerplate }

    /// What a preview marks.
    #[serde(tag = "type", content = "text", rename_all = "lowercase")]
    pub enum HighlightTarget {
        Query(String),
        /// A keyphrase or a theme.
        Phrase(String),
        /// The evidence for a tag.
        Tag(String),
    }

    /// A document's text, or the part of a long one around the requested hit.
    pub struct Preview {
        pub paragraphs: Vec<Paragraph>,
        /// The index of the first of them, and how many the document has.
        pub first: u32,
        pub length: u32,
        /// Every hit in the document, in order: `Span::mark` is an index into it.
        pub hits: Vec<HitLocation>,
        /// The hit to open at: the one that the snippet shows.
        pub best: Option<u32>,
        /// The number of pages, where `render_page` can render them.
        pub pages: Option<u32>,
    }

    pub struct HitLocation {
        pub paragraph: u32,
        pub page: Option<u32>,
    }

    pub struct PageImage {
        /// A `data:` URL.
        pub image: String,
        pub width: u32,
        pub height: u32,
        /// x, y, width and height, as fractions of the page.
        pub marks: Vec<[f32; 4]>,
    }

    pub struct AnalysisOptions {
        #[ts(type = r#""catchword" | "lmrank" | "phraserank""#)]
        pub method: keyphrases::Method,
        pub top: u32,
        pub diversity: f32,
    }

    /// The keyphrases and related documents of a dropped file or pasted text.
    pub struct Analysis {
        pub title: Option<String>,
        pub language: String,
        pub keyphrases: Vec<Keyphrase>,
        pub themes: Vec<String>,
        /// The start of the text, with the keyphrases marked; `is_truncated` if there is more.
        pub paragraphs: Vec<Paragraph>,
        pub is_truncated: bool,
        /// The library's tags among the keyphrases, and its documents that are similar.
        pub tags: Vec<TagLabel>,
        pub similar: Vec<Hit>,
        pub graph: Option<Graph>,
    }

    /// PhraseRank's graph. An edge is two indices into `nodes`, and a weight.
    pub struct Graph {
        pub nodes: Vec<Keyphrase>,
        pub edges: Vec<(u32, u32, f32)>,
    }

    /// A document that could not be read.
    pub struct FailedDocument {
        pub document: DocumentId,
        pub path: String,
        pub failure: Failure,
    }
}

impl DocumentState {
    pub const ALL: [Self; 4] = [Self::Ready, Self::Pending, Self::Failed, Self::Offline];

    /// Returns the name that `is:`, the command line and CSV exports use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Pending => "pending",
            Self::Failed => "failed",
            Self::Offline => "offline",
        }
    }
}

impl std::fmt::Display for DocumentState {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(self.as_str())
    }
}
