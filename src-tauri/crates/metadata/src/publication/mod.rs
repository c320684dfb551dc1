//! The fields of papers and books.

mod authors;
mod date;
mod title;

pub use date::find_dateline;
use reader::{Format, Layout, ParsedDocument};

use crate::sheet::Sheet;
use crate::values::identifier::{find_arxiv_id, find_doi, find_isbn, parse_isbn};
use crate::vocabulary::Term;
use crate::{DateSource, DocumentType, Metadata};

/// An imprint page is within this distance of the start or the end of a book.
const IMPRINT_BYTES: usize = 12_000;

/// Extracts the fields of a paper or a book. Any other document with a fixed layout gets them only if it has a
/// convincing byline.
pub fn extract_fields(sheet: &Sheet, document_type: Option<DocumentType>, metadata: &mut Metadata) {
    const MIN_UNCONFIRMED_BYLINE_SCORE: f32 = 2.0;
    let is_paper = document_type == Some(DocumentType::Paper);
    if !is_paper && !sheet.has_geometry() {
        return;
    }
    let is_publication = is_paper || document_type == Some(DocumentType::Book);
    let title = sheet
        .has_geometry()
        .then(|| title::find_title(sheet))
        .flatten()
        .or_else(|| title::locate_title(sheet));
    let min_score = if is_publication { 0.0 } else { MIN_UNCONFIRMED_BYLINE_SCORE };
    let authors = title.as_ref().map_or_default(|title| authors::find_authors(sheet, title, min_score));
    if !is_publication && authors.is_empty() {
        return;
    }
    metadata.title = title.map(|title| title.text).or(metadata.title.take());
    // Markup names the authors exactly.
    let has_marked_authors = matches!(sheet.document.format, Format::Html | Format::Latex)
        && metadata.authors.len() >= authors.len();
    if !authors.is_empty() && !has_marked_authors {
        metadata.authors = authors;
    }
    metadata.offer_date(date::find_publication_date(sheet), DateSource::Content);
    if is_paper {
        metadata.doi = metadata.doi.take().or_else(|| find_own_doi(sheet));
        metadata.arxiv_id = find_own_arxiv_id(sheet);
    }
}

/// Sets the DOI and the ISBN that the file's properties declare, and the ISBN in a book's imprint.
pub fn extract_identifiers(document: &ParsedDocument, metadata: &mut Metadata) {
    let identifiers = &document.details.identifiers;
    metadata.doi = identifiers.iter().find_map(|identifier| find_doi(identifier)).map(String::from);
    metadata.isbn =
        identifiers.iter().find_map(|identifier| find_isbn(identifier).or_else(|| parse_isbn(identifier)));
    if metadata.document_type == Some(DocumentType::Book) && metadata.isbn.is_none() {
        let content = &document.text.content;
        metadata.isbn = find_isbn(&content[..content.floor_char_boundary(IMPRINT_BYTES)]);
    }
}

/// Returns the first DOI of the first two pages that is not in a list of references.
fn find_own_doi(sheet: &Sheet) -> Option<String> {
    let first_page = sheet.cells.first()?.page;
    let cells = sheet.cells.iter().enumerate().take_while(|(_, cell)| {
        cell.page <= first_page + 1 && !(cell.text.len() < 30 && cell.tokens().consists_of(Term::References))
    });
    cells.filter(|(_, cell)| cell.text.contains("10.")).find_map(|(index, cell)| {
        let is_wrapped = cell.text.ends_with(['/', '-', '.']) && find_doi(cell.text).is_none();
        let next_line =
            sheet.get_below(index).filter(|_| is_wrapped).map_or("", |below| sheet.cells[below].text);
        find_doi(&[cell.text, next_line].concat()).map(String::from)
    })
}

/// Returns the id in arXiv's stamp, or in a line of its own on the first page.
fn find_own_arxiv_id(sheet: &Sheet) -> Option<String> {
    let stamps = match &sheet.document.details.layout {
        Layout::Positioned(lines) => lines.as_slice(),
        _ => &[],
    };
    let stamps = stamps.iter().filter(|line| line.is_stamp && line.page == 1).map(|line| line.text.as_str());
    let lines = stamps.chain(sheet.get_first_page().iter().map(|cell| cell.text));
    lines.filter(|line| line.starts_with("arXiv:")).find_map(find_arxiv_id).map(String::from)
}
