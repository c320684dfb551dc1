//! Finds the subject line, which serves as the title.

use super::names::clean_text;
use crate::classification::{Classification, is_salutation};
use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::values::address::{has_contact, is_address};
use crate::values::organization::find_legal_form;
use crate::vocabulary::{Term, TermSet};
use crate::{DocumentType, make_issuer_key};

const MIN_SUBJECT_SCORE: f32 = 3.5;
const MAX_SUBJECT_BYTES: usize = 160;
const MAX_SUBJECT_ROW: usize = 40;

/// `party_keys` holds the [`make_issuer_key`] of the issuer and the recipient. `address_indexes` holds the
/// cells of the recipient's address.
pub fn find_subject(
    sheet: &Sheet,
    classification: Classification,
    party_keys: &[String],
    address_indexes: &[usize],
) -> Option<String> {
    let cells = sheet.get_first_page();
    let salutation_index = cells.iter().position(is_salutation);
    let first_prose_row = cells
        .iter()
        .find(|cell| cell.is_prose() && !sheet.is_prominent(cell) && cell.row > 1)
        .map_or(usize::MAX, |cell| cell.row);
    let address_end = address_indexes.iter().map(|&index| cells[index].row).max().unwrap_or(0);
    let candidates = cells.iter().enumerate().take_while(|(_, cell)| cell.row < MAX_SUBJECT_ROW).filter_map(
        |(index, cell)| {
            if let Some((subject_index, subject)) = parse_labelled_subject(sheet, index) {
                return Some((10.0, (subject_index, subject)));
            }
            if classification.heading_index == Some(index) {
                return Some((7.0, (index, cell.text)));
            }
            // A receipt has no subject line, only its heading.
            if classification.document_type == Some(DocumentType::Receipt)
                || address_indexes.contains(&index)
                || !is_subject_candidate(cell, party_keys)
            {
                return None;
            }
            if sheet.cells[sheet.get_row(index)].iter().any(|other| {
                !other.amounts().is_empty() && (other.text != cell.text || cell.tokens().len() < 7)
            }) {
                return None;
            }
            let row_distance =
                salutation_index.map(|salutation| cells[salutation].row as isize - cell.row as isize);
            let is_alone = sheet.get_row(index).len() == 1;
            let score = sum_weights([
                (cell.size > sheet.body_size * 1.12, 2.0),
                (
                    cell.is_bold || cell.is_uppercase() && (cell.tokens().len() > 2 || !sheet.has_geometry()),
                    2.0,
                ),
                (row_distance == Some(1) && is_alone, 3.0),
                (row_distance == Some(2) && is_alone && is_continuation(sheet, cell, &cells[index + 1]), 3.5),
                (
                    row_distance == Some(-1)
                        && is_alone
                        && (sheet.is_prominent(cell)
                            || !cell.text.ends_with(['.', ',', ':'])
                                && !cell.is_prose()
                                && cell.text.starts_with(char::is_uppercase)),
                    2.5,
                ),
                (row_distance.is_none() && first_prose_row == cell.row + 1, 1.5),
                (is_alone, 1.0),
                (cell.tokens().has(TermSet::HEADINGS), 1.0),
                (cell.row < address_end || cell.row == 0, -1.5),
                (cell.row > first_prose_row, -2.5),
                (cell.tokens().count_words() == 1, -0.5),
            ]);
            Some((score, (index, cell.text)))
        },
    );
    let (index, subject) = select_best(candidates, MIN_SUBJECT_SCORE)?;
    Some(
        clean_text(&join_wrapped_lines(sheet, index, subject, party_keys))
            .trim_matches(|c: char| " *-=:#".contains(c))
            .to_owned(),
    )
}

/// Returns the index and the text of the subject, if the cell `index` starts with a label such as `Objet :`.
fn parse_labelled_subject<'a>(sheet: &Sheet<'a>, index: usize) -> Option<(usize, &'a str)> {
    let cell = &sheet.cells[index];
    let tokens = cell.tokens();
    let label = tokens
        .find_at(Term::SubjectLabel, 0)
        .filter(|_| cell.text.starts_with(char::is_uppercase) && cell.text.len() < 2 * MAX_SUBJECT_BYTES)?;
    if label.end < tokens.len() {
        return tokens
            .get_separator(label.end)
            .contains([':', '.'])
            .then(|| (index, tokens.get_suffix(label.end)));
    }
    let is_header = !cell.text.ends_with(':') && sheet.get_row(index).len() > 2;
    let value_index = sheet.get_right(index).filter(|_| !is_header).or_else(|| sheet.get_below(index))?;
    Some((value_index, sheet.cells[value_index].text))
}

fn is_subject_candidate(cell: &Cell, party_keys: &[String]) -> bool {
    let tokens = cell.tokens();
    let is_party = || {
        let key = make_issuer_key(cell.text);
        party_keys.iter().any(|party_key| party_key.contains(&key) || key.starts_with(party_key))
    };
    let labels = TermSet::MONTHS.union([
        Term::Noise,
        Term::DateFiller,
        Term::Conjunction,
        Term::GenericDate,
        Term::OwnDate,
        Term::Reference,
        Term::BuyerLabel,
        Term::SellerLabel,
        Term::Honorific,
    ]);
    let is_date_line = !cell.dates().is_empty()
        && (cell.text.contains([',', ':']) && tokens.count_words() <= 6 || tokens.has(Term::GenericDate));
    let is_field = tokens.starts_with([Term::Reference, Term::Register, Term::BankDetail])
        && (tokens.has_number() || cell.text.contains(':'));
    cell.text.len() <= MAX_SUBJECT_BYTES
        && !cell.text.starts_with(char::is_lowercase)
        && !cell.text.ends_with([',', ':', ';'])
        && tokens.tokens.iter().any(|token| !token.is_number && token.end - token.start > 3)
        && !(tokens.consists_of(labels)
            || is_date_line
            || is_field
            || is_salutation(cell)
            || has_contact(tokens))
        && !(is_address(tokens) && (tokens.count_words() <= 4 || cell.text.contains(['·', '|', '•'])))
        && find_legal_form(tokens).is_none_or(|form| form.end < tokens.len())
        && !is_party()
}

/// Whether `next` is the second line of the heading `cell`.
fn is_continuation(sheet: &Sheet, cell: &Cell, next: &Cell) -> bool {
    let tokens = cell.tokens();
    let is_open = cell.text.ends_with([',', '-', '–', '/', '&'])
        || tokens
            .find_at([Term::FunctionWord, Term::Conjunction, Term::Particle], tokens.len().saturating_sub(1))
            .is_some()
            && tokens.len() > 2;
    let is_full = cell.right - cell.left > cell.size * 24.0
        && sheet.is_prominent(cell)
        && cell.is_uppercase() == next.is_uppercase()
        && sheet.has_geometry();
    cell.has_same_font(next)
        && next.measure_pitch(cell) < 1.7
        && cell.text.len() + next.text.len() < MAX_SUBJECT_BYTES
        && !is_salutation(next)
        && (is_open || is_full || next.text.starts_with(char::is_lowercase) && !next.is_prose())
}

fn join_wrapped_lines(sheet: &Sheet, index: usize, subject: &str, party_keys: &[String]) -> String {
    let cell = &sheet.cells[index];
    let above = sheet.get_above(index).map(|above| &sheet.cells[above]).filter(|above| {
        subject == cell.text
            && is_continuation(sheet, above, cell)
            && !above.is_prose()
            && (above.text.ends_with(',') || is_subject_candidate(above, party_keys))
            && !is_salutation(above)
    });
    let below = sheet
        .get_below(index)
        .map(|below| &sheet.cells[below])
        .filter(|below| is_continuation(sheet, cell, below));
    let lines = [above.map(|above| above.text), Some(subject), below.map(|below| below.text)];
    lines.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
