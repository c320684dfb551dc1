//! What a parser knows about a document besides its text: the input of metadata extraction. It is not stored.

use serde::{Deserialize, Serialize};

use crate::normalize::normalize_lines;

/// The length of the excerpts at the start and at the end of a plain text file.
const PLAIN_HEAD_BYTES: usize = 6000;
const PLAIN_TAIL_BYTES: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// The title in the file's properties, headers or front matter. The next three fields have that source too.
    pub title: Option<String>,
    pub authors: Vec<String>,
    /// `YYYY-MM-DD`, or `YYYY`.
    pub date: Option<String>,
    /// Unvalidated values that may contain a DOI, an arXiv id or an ISBN.
    pub identifiers: Vec<String>,
    /// The date on which a photograph or scan was taken, from EXIF.
    pub capture_date: Option<String>,
    /// Whether a Markdown file has a title in its front matter, or a level-1 heading that covers all its text.
    pub has_main_heading: bool,
    /// The tags in front matter, and the `#tags` in Markdown text.
    pub tags: Vec<String>,
    /// The parties of a message. `None` for a saved web page.
    pub mail: Option<MailParties>,
    pub invoice: Option<EmbeddedInvoice>,
    pub layout: Layout,
}

/// Each party is a display name, or an address if it has no name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MailParties {
    pub sender: Option<String>,
    pub recipients: Vec<String>,
}

/// The header of a Factur-X, ZUGFeRD or XRechnung invoice. Dates are `YYYY-MM-DD`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EmbeddedInvoice {
    pub seller: Option<String>,
    pub buyer: Option<String>,
    pub issue_date: Option<String>,
    pub due_date: Option<String>,
    /// The total including tax, as an XML decimal.
    pub total: Option<String>,
    pub currency: Option<String>,
}

/// The first and last pages as they are printed, before lines are joined to blocks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// The format has no fixed layout, so the blocks are all that is known.
    #[default]
    Blocks,
    /// From a PDF or from OCR, in content stream order.
    Positioned(Vec<PositionedLine>),
    /// The start and the end of a plain text file, with its spaces and tabs. A form feed starts a page.
    Plain(String),
}

impl Layout {
    pub(crate) fn from_plain_text(source: &str) -> Self {
        if source.len() <= PLAIN_HEAD_BYTES + PLAIN_TAIL_BYTES {
            return Self::Plain(normalize_lines(source));
        }
        let head = &source[..source.floor_char_boundary(PLAIN_HEAD_BYTES)];
        let tail = &source[source.floor_char_boundary(source.len() - PLAIN_TAIL_BYTES)..];
        // A partial line could contain a part of a number.
        let head = head.rsplit_once(['\n', '\r']).map_or(head, |(lines, _)| lines);
        let tail = tail.split_once(['\n', '\r']).map_or("", |(_, lines)| lines);
        Self::Plain(normalize_lines(&[head, "\n\x0c", tail].concat()))
    }
}

/// A line, or one cell of a row. Coordinates have any unit that is consistent within the page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PositionedLine {
    pub text: String,
    /// From 1.
    pub page: u32,
    pub left: f32,
    pub right: f32,
    /// Increases down the page.
    pub baseline: f32,
    /// The font size.
    pub size: f32,
    pub is_bold: bool,
    /// Whether the line is rotated against the page, as a margin stamp is.
    pub is_stamp: bool,
}
