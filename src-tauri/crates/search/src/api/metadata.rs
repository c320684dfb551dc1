//! What a document is, besides its title and date.

use metadata::{DateSource, DocumentType, Metadata};
use store::catalog::CatalogRow;
use store::corrections::MetadataField;

text::api_types! {
    pub struct DocumentMetadata {
        #[ts(type = "string | null")]
        pub r#type: Option<DocumentType>,
        pub issuer: Option<String>,
        pub recipient: Option<String>,
        /// A decimal with two places.
        pub amount: Option<String>,
        pub currency: Option<String>,
        pub due_date: Option<String>,
        pub authors: Vec<String>,
        pub doi: Option<String>,
        pub arxiv_id: Option<String>,
        pub isbn: Option<String>,
        /// With `file`, the date is a guess from the file's name or time.
        #[ts(type = r#""user" | "content" | "properties" | "file" | null"#)]
        pub date_source: Option<DateSource>,
        pub note: Option<String>,
        /// The day on which it entered the library.
        pub added: Option<String>,
        /// The fields that the user has set.
        pub corrected: Vec<MetadataField>,
    }
}

impl From<Metadata> for DocumentMetadata {
    fn from(fields: Metadata) -> Self {
        Self {
            r#type: fields.document_type,
            issuer: fields.issuer,
            recipient: fields.recipient,
            amount: fields.amount,
            currency: fields.currency,
            due_date: fields.due_date,
            authors: fields.authors,
            doi: fields.doi,
            arxiv_id: fields.arxiv_id,
            isbn: fields.isbn,
            date_source: fields.date_source,
            note: None,
            added: None,
            corrected: Vec::new(),
        }
    }
}

impl From<&CatalogRow> for DocumentMetadata {
    fn from(row: &CatalogRow) -> Self {
        Self {
            issuer: row.get_issuer().cloned(),
            note: row.metadata.note.clone(),
            added: Some(row.added.clone()),
            corrected: row.metadata.corrected.clone(),
            ..row.metadata.fields.clone().into()
        }
    }
}

impl DocumentMetadata {
    /// Returns all authors as one line.
    pub fn format_authors(&self) -> Option<String> {
        (!self.authors.is_empty()).then(|| self.authors.join(", "))
    }
}
