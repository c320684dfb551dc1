//! Combines the sources of each field in order of priority.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::civil::Date;
use language::Language;
use reader::{Format, ParsedDocument};
use text::BlockKind;

use crate::classification::{classify_by_format, classify_sheet};
use crate::date_order::DateResolver;
use crate::sheet::Sheet;
use crate::{DateSource, DocumentType, Metadata, paperwork, properties, publication};

/// Detects the main language of `document`, and calls [`extract_metadata`]. A panic costs only the metadata.
pub fn describe_document(document: &mut ParsedDocument) -> (Language, Metadata) {
    let language = language::detect_language(&document.text.content);
    let metadata = catch_unwind(AssertUnwindSafe(|| extract_metadata(document, language)));
    (
        language,
        metadata.unwrap_or_else(|_| Metadata { title: document.text.title.clone(), ..Metadata::default() }),
    )
}

/// Extracts the metadata of `document`, whose main language is `language`. The result depends on the content
/// alone; [`Metadata::apply_file_name`] adds what depends on a path. Only the first and last pages are read.
///
/// In paperwork, the blocks of letterheads, addresses, reference blocks, salutations and legal footers become
/// [`BlockKind::Boilerplate`], and the subject line becomes the [`BlockKind::Title`]. No word changes.
pub fn extract_metadata(document: &mut ParsedDocument, language: Language) -> Metadata {
    let mut metadata = Metadata {
        title: document.text.title.clone(),
        authors: properties::collect_authors(document),
        tags: properties::collect_tags(document),
        document_type: classify_by_format(document),
        ..Metadata::default()
    };
    let details = &document.details;
    if let Some(mail) = &details.mail {
        metadata.issuer.clone_from(&mail.sender);
        metadata.recipient = Some(mail.recipients.join(", ")).filter(|recipients| !recipients.is_empty());
    }
    // The author wrote these dates, whereas a program sets those of other formats.
    if details.mail.is_some() || matches!(document.format, Format::Markdown | Format::Latex | Format::Rst) {
        metadata.offer_date(details.date.clone(), DateSource::Content);
    }
    publication::extract_identifiers(document, &mut metadata);
    if metadata.document_type.is_none() {
        let block_kinds = extract_from_pages(document, language, &mut metadata);
        paperwork::apply_block_kinds(&mut document.text, &block_kinds);
        if metadata.document_type.is_some_and(DocumentType::is_paperwork) {
            paperwork::split_salutation(&mut document.text);
        }
        // Keyphrases and the vector take the title from here, where it may be a letterhead.
        document.text.title.clone_from(&metadata.title);
    }

    let details = &document.details;
    metadata.offer_date(details.capture_date.clone(), DateSource::Properties);
    // A web page and a book declare their date of publication, and not that of the file.
    let is_file_date = !matches!(document.format, Format::Html | Format::Eml | Format::Epub);
    metadata.has_fallback_date = metadata.date.is_none() && details.date.is_some() && is_file_date;
    metadata.offer_date(details.date.clone(), DateSource::Properties);
    metadata.has_fallback_title = document.format == Format::Markdown
        && !details.has_main_heading
        && !metadata.document_type.is_some_and(DocumentType::is_paperwork);
    metadata.date_source = metadata.date_source.filter(|_| metadata.date.is_some());
    metadata
}

/// Classifies the document and extracts the fields of its type. Returns the blocks whose kind is to change.
fn extract_from_pages(
    document: &ParsedDocument,
    language: Language,
    metadata: &mut Metadata,
) -> Vec<(usize, BlockKind)> {
    let sheet = Sheet::new(document);
    let classification = classify_sheet(&sheet);
    metadata.document_type = classification.document_type;
    match classification.document_type {
        Some(document_type) if document_type.is_paperwork() => {
            // The properties name the clerk or the printer.
            metadata.authors.clear();
            paperwork::extract_fields(&sheet, classification, document_type, language, metadata);
            return paperwork::classify_blocks(&sheet, metadata);
        }
        Some(DocumentType::Manual) => {
            paperwork::extract_fields(&sheet, classification, DocumentType::Manual, language, metadata)
        }
        Some(DocumentType::Paper | DocumentType::Book | DocumentType::Report) | None => {
            publication::extract_identifiers(document, metadata);
            publication::extract_fields(&sheet, classification.document_type, metadata);
        }
        Some(DocumentType::Table) => return Vec::new(),
        _ => {}
    }
    if metadata.date.is_none()
        && classification.document_type != Some(DocumentType::Book)
        && let Some(value) = publication::find_dateline(&sheet)
    {
        let date = DateResolver::new(&sheet, language).resolve_date(value);
        metadata.offer_date(date.as_ref().map(Date::to_string), DateSource::Content);
    }
    Vec::new()
}
