//! Determines a document's type from its format, the heading that names it, and typical phrases and features.

mod evidence;
mod heading;

use evidence::Evidence;
pub use evidence::{is_closing, is_salutation};
use heading::find_headings;
use reader::{Format, Layout, ParsedDocument};
use text::BlockKind;

use crate::DocumentType::{self, *};
use crate::ranking::{select_best, sum_weights};
use crate::sheet::Sheet;

const MIN_TYPE_SCORE: f32 = 5.0;
/// Longer documents are not bills, letters, forms or recipes.
const MAX_SHORT_TEXT_BYTES: usize = 60_000;
const MIN_BOOK_BYTES: usize = 100_000;
const MAX_MARKDOWN_NOTE_BYTES: usize = 8000;
const MAX_TEXT_NOTE_BYTES: usize = 1000;

#[derive(Clone, Copy, Default)]
pub struct Classification {
    pub document_type: Option<DocumentType>,
    /// The index of the cell that names the type.
    pub heading_index: Option<usize>,
}

/// Returns the type that needs no look at the text.
pub fn classify_by_format(document: &ParsedDocument) -> Option<DocumentType> {
    match document.format {
        _ if document.details.mail.is_some() => Some(Mail),
        Format::Ppt | Format::Pptx | Format::Odp => Some(Slides),
        Format::Epub => Some(Book),
        Format::Csv => Some(Table),
        _ => None,
    }
}

pub fn classify_sheet(sheet: &Sheet) -> Classification {
    let headings = find_headings(sheet);
    let evidence = Evidence::collect(sheet, !headings.is_empty());
    let get_heading = |document_type| headings.iter().find(|heading| heading.document_type == document_type);
    // A till prints `Tax invoice` on what the customer has already paid.
    let is_till_slip =
        evidence.count_cues(Receipt) + 2 * usize::from(evidence.has_tender) + usize::from(evidence.has_time)
            > evidence.count_cues(Invoice) + 2;
    let get_own_heading = |document_type| match document_type {
        Receipt if is_till_slip => get_heading(Receipt)
            .into_iter()
            .chain(get_heading(Invoice))
            .max_by(|a, b| a.score.total_cmp(&b.score)),
        Invoice if evidence.has_payable && evidence.count_cues(Statement) <= 2 => {
            get_heading(Invoice).or(get_heading(Statement))
        }
        _ => get_heading(document_type),
    };
    let is_spreadsheet = matches!(sheet.document.format, Format::Xls | Format::Xlsx | Format::Ods);
    let candidates = DocumentType::ALL.into_iter().filter_map(|document_type| {
        let heading_score = get_own_heading(document_type).map_or(0.0, |heading| heading.score);
        // A budget also has totals and names bills.
        if is_spreadsheet
            && (heading_score < 4.0
                || !matches!(document_type, Invoice | Payslip)
                || evidence.count_cues(document_type) < 2)
        {
            return None;
        }
        Some((score_type(document_type, heading_score, &evidence, sheet)?, document_type))
    });
    let document_type = match sheet.document.details.invoice {
        Some(_) => Some(Invoice),
        None => select_best(candidates, MIN_TYPE_SCORE)
            .or(is_spreadsheet.then_some(Table))
            .or_else(|| classify_by_shape(sheet)),
    };
    let heading =
        document_type.and_then(get_own_heading).filter(|heading| !heading.is_field && heading.score >= 2.5);
    Classification { document_type, heading_index: heading.map(|heading| heading.cell_index) }
}

/// Returns `None` if the document lacks what every document of `document_type` has.
fn score_type(
    document_type: DocumentType,
    heading_score: f32,
    evidence: &Evidence,
    sheet: &Sheet,
) -> Option<f32> {
    let document = sheet.document;
    let cue_count = evidence.count_cues(document_type);
    let text_bytes = document.text.content.len();
    let is_short = text_bytes < MAX_SHORT_TEXT_BYTES;
    let is_titled = heading_score >= 4.0;
    let is_letter = evidence.has_salutation && evidence.has_closing;
    let is_addressed = evidence.has_addressee && evidence.prose_bytes > 100 && !evidence.has_total;
    let has_amount = evidence.amount_count > 0;
    let (is_possible, feature_score) = match document_type {
        Invoice => (
            is_short
                && (has_amount && (heading_score > 0.0 || cue_count >= 3) || is_titled && cue_count >= 2),
            sum_weights([
                (evidence.has_total, 2.0),
                (evidence.has_payable && !evidence.has_tender, 1.5),
                (evidence.has_postcode && !evidence.has_total, 0.5),
            ]),
        ),
        Receipt => (
            is_short
                && (evidence.has_total || has_amount && evidence.has_tender || is_titled && cue_count > 0)
                && (heading_score > 0.0 || evidence.has_tender || evidence.has_time),
            sum_weights([
                (evidence.has_total, 2.0),
                (evidence.has_tender, 1.5),
                (evidence.has_tender && evidence.has_date, 0.5),
                (evidence.has_time, 1.0),
            ]),
        ),
        Statement => {
            (is_short && evidence.amount_count >= 2 && cue_count >= if is_titled { 1 } else { 4 }, 2.0)
        }
        Payslip => (is_short && has_amount && cue_count >= if is_titled { 1 } else { 4 }, 2.5),
        Contract => (
            cue_count >= if heading_score > 0.0 { 2 } else { 6 },
            sum_weights([(cue_count >= 7, 2.5), (!is_letter && is_titled, 0.5)]),
        ),
        Policy => (cue_count >= if is_titled { 2 } else { 5 }, 1.5),
        Letter => (
            is_short
                && (evidence.has_postcode || document.format != Format::Html)
                && (evidence.has_salutation
                    || evidence.has_postcode
                        && (heading_score > 0.0 || evidence.has_closing || is_addressed)),
            sum_weights([
                (evidence.has_salutation, 3.5),
                (evidence.has_closing, 2.5),
                (evidence.has_postcode, 1.5),
                (evidence.has_date, 1.0),
                (is_letter, -1.0),
                (is_addressed && !evidence.has_salutation && !evidence.has_closing, 2.5),
            ]),
        ),
        Form => (
            is_short
                && (evidence.blank_count >= 4 && cue_count > 0
                    || heading_score > 0.0 && cue_count + evidence.blank_count >= 3),
            evidence.blank_count.min(6) as f32 * 0.6,
        ),
        Certificate => (
            text_bytes < 8000 && (is_titled && (cue_count > 0 || evidence.has_date) || cue_count >= 2),
            sum_weights([(true, 1.0), (cue_count >= 2, 1.5)]),
        ),
        Ticket => (
            is_short
                && cue_count >= if heading_score > 0.0 { 2 } else { 5 }
                && (evidence.has_date || evidence.has_time),
            sum_weights([(true, 1.0), (evidence.has_time, 1.0)]),
        ),
        Manual => (cue_count >= if heading_score > 0.0 { 1 } else { 6 }, 0.5),
        Recipe => (
            is_short && cue_count >= 2 && (evidence.measure_count > 0 || cue_count >= 4),
            evidence.measure_count.min(4) as f32 + 0.5,
        ),
        Paper => (
            (!matches!(document.format, Format::Markdown | Format::Html)
                || evidence.has_abstract && (evidence.has_affiliation || evidence.has_identifier))
                && (evidence.has_abstract
                    || evidence.has_identifier
                    || evidence.has_affiliation && (cue_count > 0 || evidence.has_email_address)
                    || evidence.has_venue
                    || evidence.has_byline && evidence.has_references)
                && !evidence.has_salutation
                && text_bytes > 200
                && evidence.prose_bytes > 80,
            sum_weights([
                (evidence.has_abstract, 3.0),
                (evidence.has_opening, 1.5),
                (evidence.has_byline, 2.0),
                (evidence.has_references, 1.0),
                (evidence.has_affiliation, 1.5),
                (evidence.has_email_address, 0.5),
                (evidence.has_venue, 1.5),
                (evidence.has_identifier || has_arxiv_stamp(document), 3.0),
                (document.format == Format::Latex, 2.0),
                (evidence.has_total, -3.0),
            ]),
        ),
        Book => (
            text_bytes > MIN_BOOK_BYTES
                && (cue_count > 0 || document.format == Format::Text && document.text.author.is_some()),
            5.0,
        ),
        Report => (heading_score >= 3.0 && text_bytes > 500, 0.0),
        Mail | Note | Article | Slides | Table => (false, 0.0),
    };
    is_possible.then_some(heading_score + cue_count.min(5) as f32 + feature_score)
}

fn has_arxiv_stamp(document: &ParsedDocument) -> bool {
    let Layout::Positioned(lines) = &document.details.layout else { return false };
    lines.iter().any(|line| line.is_stamp && line.text.starts_with("arXiv:"))
}

/// Classifies a document without typical words by its format, length and blocks.
fn classify_by_shape(sheet: &Sheet) -> Option<DocumentType> {
    const MIN_SLIDE_FONT_POINTS: f32 = 16.0;
    let (document, text) = (sheet.document, &sheet.document.text);
    let text_bytes = text.content.len();
    let page_count = document.page_count.unwrap_or(1) as usize;
    let leading_blocks = || text.blocks.iter().take(200);
    let row_count = leading_blocks().filter(|block| block.kind == BlockKind::Row).count();
    match document.format {
        _ if row_count >= 8 && row_count * 10 >= leading_blocks().count() * 7 => Some(Table),
        // Sizes from OCR are in pixels, and much larger than a slide's points.
        Format::Pdf
            if page_count >= 3
                && text_bytes < page_count * 1000
                && (MIN_SLIDE_FONT_POINTS..33.0).contains(&sheet.body_size) =>
        {
            Some(Slides)
        }
        Format::Markdown
            if text_bytes < MAX_MARKDOWN_NOTE_BYTES
                || !document.details.tags.is_empty() && !document.details.has_main_heading =>
        {
            Some(Note)
        }
        Format::Text if text_bytes < MAX_TEXT_NOTE_BYTES => Some(Note),
        Format::Html | Format::Eml
            if text_bytes < MIN_BOOK_BYTES
                && text.title.is_some()
                && text.body().filter(|(_, paragraph)| paragraph.len() > 200).nth(1).is_some() =>
        {
            Some(Article)
        }
        _ => None,
    }
}
