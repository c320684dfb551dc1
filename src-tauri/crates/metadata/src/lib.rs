//! Extracts what a document is: its type, date, parties, amount, title, authors and identifiers.
//!
//! `sheet` arranges the first and last pages as cells with positions. `tokens` finds the phrases of the
//! `vocabulary` in a cell, and `values` the dates, amounts, names and addresses. `classification` chooses the
//! type, and then `paperwork` or `publication` scores the candidates for each field of that type.

mod classification;
mod date_order;
mod document_type;
mod extract;
mod fields;
mod file_name;
mod paperwork;
mod properties;
mod publication;
mod ranking;
mod sheet;
mod tokens;
mod values;
mod vocabulary;

pub use document_type::{DocumentType, UnknownDocumentType};
pub use extract::{describe_document, extract_metadata};
pub use fields::{DateSource, Metadata};
pub use values::amount::parse_amount;
pub use values::organization::make_issuer_key;

/// Increment this when the output changes, so that libraries extract their documents' metadata again.
pub const VERSION: u32 = 1;
