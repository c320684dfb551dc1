//! Extracts the [`Text`] of a file.
//!
//! A [`Pool`] sends each file to a worker process. The worker detects the format from the content, the
//! format's parser appends blocks to a `TextBuilder`, and `structure` detects the title and the boilerplate.
//! Positioned lines, from a PDF or from OCR, pass through `layout` first.

mod builder;
mod bytes;
mod dates;
mod decode;
mod dehyphenation;
mod details;
mod detect;
mod error;
mod format;
mod formats;
mod heuristics;
mod layout;
mod limits;
mod normalize;
mod ocr;
mod pool;
mod render;
mod source;
mod structure;

use serde::{Deserialize, Serialize};
use text::Text;

pub use details::{Details, EmbeddedInvoice, Layout, MailParties, PositionedLine};
pub use detect::has_document_signature;
pub use error::{Cause, Crash, Defect, Error, ExceededLimit, SetupError, UnsupportedKind};
pub use format::Format;
pub use limits::{Limits, MAX_TEXT_BYTES, PARENT_MEMORY_ERROR, check_file_size, limit_received_text};
pub use ocr::is_ocr_available;
pub use pool::{Pool, serve_if_worker};
pub use render::RenderedPage;

/// Increment this when a parser's output changes, so that libraries read their files again.
pub const VERSION: u32 = 3;

type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ParsedDocument {
    pub text: Text,
    /// The detected format, which can differ from the extension's.
    pub format: Format,
    /// The number of pages or slides, in formats that have them.
    pub page_count: Option<u32>,
    /// Whether scanned pages were skipped. If so, `text` may be empty.
    pub needs_ocr: bool,
    pub details: Box<Details>,
}

impl ParsedDocument {
    /// Parses `content` in this process and without OCR, as a file with the extension of `extension_format`.
    /// Unlike a [`Pool`], it has no timeout or memory limit, so `content` must be trusted.
    pub fn from_bytes(content: Vec<u8>, extension_format: Format) -> Result<Self> {
        let mut context = formats::ParseContext { use_ocr: false, depth: 0, report_progress: &mut |_| {} };
        formats::parse_source(content.into(), Some(extension_format), &mut context)
    }
}

/// Parses `source` in this process, with the same result as a `.txt` file.
pub fn parse_plain_text(source: &str) -> Text {
    let mut builder = builder::TextBuilder::default();
    formats::plain::parse_text(source, &mut builder);
    builder.finish()
}
