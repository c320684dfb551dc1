//! Finds the line in which a document names its own type, such as `Invoice No. 7` or `Mietvertrag`.

use crate::DocumentType;
use crate::ranking::sum_weights;
use crate::sheet::Sheet;
use crate::tokens::Match;
use crate::values::address::is_address;
use crate::vocabulary::{Term, TermSet};

const MAX_HEADING_CELLS: usize = 120;
const MAX_PRECEDING_PROSE_BYTES: usize = 900;
const MAX_HEADING_BYTES: usize = 140;
/// A heading in a later row is probably a section's.
const MAX_TOP_ROWS: usize = 32;

#[derive(Clone, Copy)]
pub struct Heading {
    pub document_type: DocumentType,
    pub cell_index: usize,
    pub score: f32,
    /// Whether the line is a field such as `Invoice number: 7`, and not a title.
    pub is_field: bool,
}

/// Returns the best heading for each type that has one.
pub fn find_headings(sheet: &Sheet) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut prose_bytes = 0;
    for (cell_index, cell) in sheet.get_first_page().iter().enumerate().take(MAX_HEADING_CELLS) {
        if cell.text.len() > MAX_HEADING_BYTES || cell.is_prose() && !sheet.is_prominent(cell) {
            prose_bytes += cell.text.len();
            if prose_bytes > MAX_PRECEDING_PROSE_BYTES {
                break;
            }
            continue;
        }
        for (rank, found) in cell.tokens().find_all(TermSet::HEADINGS).enumerate() {
            let Some((score, is_field)) = score_heading(sheet, cell_index, found) else { continue };
            let score = score + sum_weights([(prose_bytes > 400, -2.0), (rank > 0, -0.5)]);
            for document_type in DocumentType::ALL
                .into_iter()
                .filter(|&candidate| found.terms.intersects(TermSet::from_heading(candidate)))
            {
                let heading = Heading { document_type, cell_index, score, is_field };
                match headings.iter_mut().find(|best| best.document_type == document_type) {
                    Some(best) if best.score < score => *best = heading,
                    Some(_) => {}
                    None => headings.push(heading),
                }
            }
        }
    }
    headings
}

/// Returns the score of the type name `found`, and whether it labels a number.
fn score_heading(sheet: &Sheet, cell_index: usize, found: Match) -> Option<(f32, bool)> {
    let cell = &sheet.cells[cell_index];
    let tokens = cell.tokens();
    let labels = [
        Term::OwnDate,
        Term::GenericDate,
        Term::OtherDate,
        Term::SecondaryDate,
        Term::BuyerLabel,
        Term::GrossTotal,
        Term::Payable,
        Term::Partial,
    ];
    let is_inside_label = tokens.find_all(labels).any(|label| {
        label.start <= found.start
            && label.end >= found.end
            && label.end - label.start > found.end - found.start
    });
    let is_prominent = sheet.is_prominent(cell);
    let is_sentence = cell.text.ends_with(['.', ',']) && tokens.count_words() > 3 && !cell.is_uppercase();
    let is_lowercase = cell.text.starts_with(char::is_lowercase) && !is_prominent;
    if is_inside_label || is_sentence || is_lowercase || is_address(tokens) && tokens.count_words() > 3 {
        return None;
    }
    let has_number_label = tokens.find_at(Term::NumberLabel, found.end).is_some()
        || tokens.get_separator(found.end).contains([':', '#']);
    let is_large = cell.size > sheet.body_size * 1.12;
    let row = sheet.get_row(cell_index);
    let is_field = !is_large && has_number_label && (cell.text.contains(':') || !tokens.has_number());
    let is_column_header = row.len() > 2 && !is_large;
    let ignored_terms = TermSet::HEADINGS.union(TermSet::MONTHS).union([
        Term::NumberLabel,
        Term::DateFiller,
        Term::SubjectLabel,
        Term::Noise,
    ]);
    let other_word_count = tokens.count_other_words(ignored_terms, 0..tokens.len());
    let score = sum_weights([
        (true, 2.5),
        (other_word_count <= 3, 0.5),
        (other_word_count == 0 || found.start == 0 && tokens.get_digits(found.end + 1).is_some(), 1.0),
        (is_prominent || cell.row == 0, 1.0),
        (is_large, 0.5),
        (is_field, -2.0),
        (is_column_header, -1.0),
        (sheet.cells[row].iter().any(|other| !other.amounts().is_empty()) && !is_large, -2.0),
        (cell.row > MAX_TOP_ROWS, -1.0),
    ]);
    Some((score, is_field || is_column_header && !is_prominent))
}
