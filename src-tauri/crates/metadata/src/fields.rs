//! The result of extraction.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::DocumentType;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateSource {
    /// A correction.
    User,
    /// The text, a message's header, front matter or embedded invoice data.
    Content,
    /// EXIF or the file's properties.
    Properties,
    /// The file's name or modification time.
    File,
}

impl DateSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Content => "content",
            Self::Properties => "properties",
            Self::File => "file",
        }
    }
}

/// Stored as JSON, without its empty fields.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    /// `YYYY-MM-DD`; `YYYY-MM` or `YYYY` if that is all that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_source: Option<DateSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document_type: Option<DocumentType>,
    /// Who issued paperwork, or sent a message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
    /// The recipients of a message are joined with `, `.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipient: Option<String>,
    /// A decimal with two places, such as `1249.50`. It is negative if it is printed so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<String>,
    /// An ISO 4217 code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doi: Option<String>,
    /// Without a version suffix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arxiv_id: Option<String>,
    /// Without hyphens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isbn: Option<String>,
    /// The tags that are written in the document.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Whether `date` only tells when the file was created, so that a date in the file name overrides it.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_fallback_date: bool,
    /// Whether `title` is a lower heading of a note, so that the file name overrides it.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_fallback_title: bool,
}

impl Metadata {
    /// Sets the date unless one is set, so callers try their sources in order of priority.
    pub(crate) fn offer_date(&mut self, date: Option<String>, source: DateSource) {
        if self.date.is_none() && date.is_some() {
            (self.date, self.date_source) = (date, Some(source));
        }
    }
}
