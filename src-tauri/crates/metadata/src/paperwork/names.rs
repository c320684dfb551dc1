//! Extracts the name of a party from a line, and finds the name that a label refers to.

use std::ops::Range;

use crate::classification::{is_closing, is_salutation};
use crate::sheet::{Cell, Sheet};
use crate::tokens::{Tokens, measure_spaced_word};
use crate::values::address::{has_contact, is_address};
use crate::values::organization::find_legal_form;
use crate::values::person::is_person_name;
use crate::vocabulary::{Term, TermSet};

const MAX_NAME_WORDS: usize = 9;
/// Customer and location numbers can precede a party's name.
const MAX_PARTY_LINES: usize = 6;
const PARTY_LABELS: [Term; 3] = [Term::SellerLabel, Term::BuyerLabel, Term::OtherPartyLabel];

/// Returns the name at the start of `line`, without the address or the numbers after it.
pub fn parse_name(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    if line.ends_with(':') {
        return None;
    }
    let is_separator = |&(offset, c): &(usize, char)| match c {
        '·' | '•' | '|' | '∙' | '▪' | ';' => true,
        '–' | '—' | '-' | '/' | '*' => {
            line[..offset].ends_with(' ') && line[offset + c.len_utf8()..].starts_with(' ')
        }
        _ => false,
    };
    let segment =
        line[..line.char_indices().find(is_separator).map_or(line.len(), |(offset, _)| offset)].trim_end();
    let segment_cell = Cell::from_text(segment);
    let tokens = segment_cell.tokens();
    let legal_form = find_legal_form(tokens).filter(|form| {
        tokens.get_prefix(form.start).matches(',').count() <= 1
            && !is_address(&Tokens::new(tokens.get_prefix(form.start)))
    });
    let end = match legal_form {
        Some(form) => {
            tokens.get_prefix(form.end).len()
                + usize::from(
                    tokens.get_separator(form.end).starts_with('.')
                        && tokens.get_text(form.end - 1).len()
                            <= if form.end == tokens.len() { 4 } else { 2 },
                )
        }
        None => {
            let detail = tokens
                .find_all([Term::Register, Term::Contact])
                .find(|detail| detail.start > 0 && (tokens.has_number() || segment.contains(':')));
            let end = detail.map_or(segment.len(), |detail| tokens.get_prefix(detail.start).len());
            segment[..end].find([',', '(']).unwrap_or(end)
        }
    };
    let name = segment[..end].trim_end_matches(|c: char| !c.is_alphanumeric() && !".)!".contains(c));
    let name_cell = Cell::from_text(name);
    is_name(if name.len() == segment.len() { &segment_cell } else { &name_cell }, legal_form.is_some())
        .then_some(name)
}

/// Returns the cached result of [`parse_name`].
pub fn get_name<'a>(cell: &Cell<'a>) -> Option<&'a str> {
    *cell.name.get_or_init(|| parse_name(cell.text))
}

fn is_name(cell: &Cell, has_legal_form: bool) -> bool {
    let letter_count = cell.text.chars().filter(|c| c.is_alphabetic()).count();
    let lowercase_count =
        cell.text.split(' ').filter(|word| word.len() > 3 && word.starts_with(char::is_lowercase)).count();
    let has_form = letter_count >= 2
        && letter_count * 2 >= cell.text.chars().count()
        && cell.tokens().count_words() <= MAX_NAME_WORDS
        && !cell.text.contains([':', '@', '_', '=', '?', '#', '[', ']', '~', '{', '}', '\\', '<', '>'])
        && (cell.text.contains(char::is_uppercase)
            || !cell.text.contains(' ') && letter_count > 3
            || !cell.text.contains(char::is_lowercase))
        && lowercase_count <= 2;
    if !has_form {
        return false;
    }
    let tokens = cell.tokens();
    if has_legal_form {
        return tokens.count_other_words(Term::LegalForm, 0..tokens.len()) > 0
            && !tokens.starts_with([Term::Register, Term::BankDetail, Term::Published, Term::IssuerLead]);
    }
    let labels = TermSet::from([
        Term::Noise,
        Term::Reference,
        Term::NumberLabel,
        Term::GenericDate,
        Term::OwnDate,
        Term::DueDate,
        Term::OtherDate,
        Term::SecondaryDate,
        Term::DateFiller,
        Term::Honorific,
        Term::Total,
        Term::Payable,
        Term::GrossTotal,
        Term::Tax,
        Term::Partial,
        Term::Country,
        Term::LegalForm,
        Term::Contact,
        Term::FunctionWord,
        Term::Conjunction,
    ])
    .union(PARTY_LABELS)
    .union(TermSet::MONTHS)
    .union(TermSet::CUES);
    let is_organization = tokens.has(Term::Organization);
    letter_count >= 3
        && (!tokens.consists_of(labels)
            || is_organization
                && tokens.len() > 1
                && tokens.find_at(PARTY_LABELS, 0).is_none_or(|label| label.end < tokens.len()))
        && (!tokens.has(TermSet::HEADINGS)
            || is_organization
                && !tokens.starts_with(TermSet::HEADINGS)
                && tokens.find_at(TermSet::HEADINGS, tokens.len() - 1).is_none())
        && !tokens.starts_with([
            Term::Register,
            Term::BankDetail,
            Term::Reference,
            Term::IssuerLead,
            Term::SubjectLabel,
            Term::OwnDate,
        ])
        && tokens.find_at(Term::Noise, 0).is_none_or(|noise| noise.end == 1 && !tokens.has_number())
        && !(is_address(tokens)
            || has_contact(tokens)
            || is_salutation(cell) && !tokens.starts_with(Term::Honorific)
            || is_closing(cell))
        && !tokens.tokens.iter().any(|token| token.is_number && token.end - token.start > 3)
        && !(cell.text.ends_with(['.', '!']) && lowercase_count > 0)
        && cell.dates().is_empty()
        && cell.amounts().is_empty()
}

/// Joins the letters of `B O O K S`, and collapses white space.
pub fn clean_text(text: &str) -> String {
    let (mut cleaned, mut rest) = (String::new(), text.trim());
    while !rest.is_empty() {
        let word_end = measure_spaced_word(rest).max(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        cleaned.extend((!cleaned.is_empty()).then_some(' '));
        cleaned.extend(rest[..word_end].chars().filter(|&c| c != ' '));
        rest = rest[word_end..].trim_start();
    }
    cleaned
}

/// A name after a label such as `Bill to:`.
pub struct LabelledName<'a> {
    pub terms: TermSet,
    pub name: &'a str,
    pub cell_index: usize,
}

/// Finds the names that a label of a party precedes: in the same cell, to its right, or below it.
pub fn find_labelled_names<'a>(sheet: &Sheet<'a>) -> Vec<LabelledName<'a>> {
    let parse_labelled = |(index, cell): (usize, &Cell<'a>)| {
        let tokens = cell.tokens();
        let label = tokens.find_at(PARTY_LABELS, 0).filter(|_| cell.text.starts_with(char::is_uppercase))?;
        let make_name = |cell_index: usize, text: &'a str| {
            Some(LabelledName { terms: label.terms, name: parse_name(text)?, cell_index })
        };
        if label.end < tokens.len() {
            let has_colon = tokens.get_separator(label.end).contains(':');
            let is_formula = label.terms.intersects(Term::Honorific) || label.end > 1 && !tokens.has_number();
            return make_name(index, tokens.get_suffix(label.end)).filter(|_| has_colon || is_formula);
        }
        let right = sheet.get_right(index).filter(|&right| {
            let other = &sheet.cells[right];
            !other.tokens().starts_with(PARTY_LABELS)
                && !other.text.ends_with(':')
                && (other.left - cell.right < cell.size * if cell.text.ends_with(':') { 14.0 } else { 9.0 }
                    || !sheet.has_geometry() && sheet.get_row(index).len() == 2 && cell.text.ends_with(':'))
        });
        // In a row of column headers, the cell to the right is another header.
        let right = right.filter(|_| {
            cell.text.ends_with(':')
                || sheet.get_row(index).len().is_multiple_of(2)
                    && sheet.get_below(index).is_none_or(|below| !is_person_name(sheet.cells[below].text))
        });
        right
            .into_iter()
            .chain(
                sheet
                    .iter_below(index)
                    .take(MAX_PARTY_LINES)
                    .filter(|&below| !is_number_field(sheet, below))
                    .take(2),
            )
            .find_map(|other| {
                let tokens = sheet.cells[other].tokens();
                let name_label = tokens
                    .find_at(Term::NameLabel, 0)
                    .filter(|label| tokens.get_separator(label.end).contains(':'));
                make_name(other, name_label.map_or(tokens.text, |label| tokens.get_suffix(label.end)))
            })
    };
    sheet
        .get_first_page()
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.is_prose())
        .filter_map(parse_labelled)
        .collect()
}

/// Whether the cell `index` labels a number, in the same cell or in the next.
fn is_number_field(sheet: &Sheet, index: usize) -> bool {
    let tokens = sheet.cells[index].tokens();
    let has_value = tokens.has_number()
        || sheet.get_right(index).is_some_and(|right| sheet.cells[right].text.starts_with(':'));
    has_value
        && tokens.has([Term::NumberLabel, Term::Reference, Term::Register])
        && !tokens.has(Term::LegalForm)
}

/// Returns the range of the capitalized words that end with the token before `end`, as in a sentence that
/// names a firm.
pub fn find_capitalized_run(tokens: &Tokens, end: usize) -> Range<usize> {
    let continues_name = |&index: &usize| {
        tokens.get_text(index).starts_with(char::is_uppercase)
            && (index + 1 == end
                || matches!(tokens.get_separator(index + 1), " " | " & " | "-" | ". " | "." | "'" | "’"))
    };
    (0..end).rev().take_while(continues_name).last().unwrap_or(end)..end
}
