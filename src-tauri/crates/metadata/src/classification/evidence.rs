//! Counts the features of a document's first pages that indicate its type.

use crate::DocumentType;
use crate::sheet::{Cell, Sheet};
use crate::values::address::find_postcode;
use crate::values::date::has_time;
use crate::values::identifier::{find_arxiv_id, find_doi};
use crate::values::person::parse_names;
use crate::vocabulary::{Term, TermSet};

/// The amount of prose that is searched for cues, with and without a reason to expect any.
const MAX_PROSE_BYTES: usize = 4000;
const MAX_UNPROMPTED_PROSE_BYTES: usize = 300;
const MAX_CELLS: usize = 400;
/// Letterheads, salutations and bylines are within this much prose of the start.
const MAX_FRONT_PROSE_BYTES: usize = 600;

#[derive(Default)]
pub struct Evidence {
    /// Each distinct cue, as the hash of its words and its terms.
    cues: Vec<(u64, TermSet)>,
    pub has_salutation: bool,
    pub has_closing: bool,
    pub has_postcode: bool,
    pub has_date: bool,
    pub has_time: bool,
    /// Whether a row has an amount and a label of a total.
    pub has_total: bool,
    /// Whether that label asks for payment.
    pub has_payable: bool,
    /// Whether a line starts with an honorific, as an address does.
    pub has_addressee: bool,
    /// Whether a row gives the cash tendered, the change or a card payment.
    pub has_tender: bool,
    pub amount_count: usize,
    pub prose_bytes: usize,
    /// The number of lines to write on, and of check boxes.
    pub blank_count: usize,
    /// The number of lines that give a quantity in a kitchen measure.
    pub measure_count: usize,
    pub has_abstract: bool,
    pub has_opening: bool,
    pub has_references: bool,
    /// Whether a line of names follows a larger line at the top of the first page.
    pub has_byline: bool,
    pub has_affiliation: bool,
    pub has_email_address: bool,
    pub has_venue: bool,
    pub has_identifier: bool,
}

impl Evidence {
    /// `has_heading` tells whether a line names a type. Without it or other evidence, most prose is skipped,
    /// which bounds the time for articles and books.
    pub fn collect(sheet: &Sheet, has_heading: bool) -> Self {
        let (mut evidence, mut prose_bytes) = (Self::default(), 0);
        for (index, cell) in sheet.cells.iter().enumerate().take(MAX_CELLS) {
            let is_front = prose_bytes < MAX_FRONT_PROSE_BYTES;
            let is_prompted = has_heading
                || evidence.has_salutation
                || evidence.has_abstract
                || evidence.has_postcode
                || evidence.has_total
                || evidence.measure_count > 0
                || evidence.cues.len() > 2
                || sheet.has_geometry();
            if !is_prompted && !is_front {
                break;
            }
            if cell.is_prose() {
                let is_skipped =
                    prose_bytes > if is_prompted { MAX_PROSE_BYTES } else { MAX_UNPROMPTED_PROSE_BYTES };
                prose_bytes += cell.text.len();
                if is_skipped {
                    continue;
                }
            } else {
                evidence.record_line(sheet, index, is_front);
            }
            evidence.record_phrases(cell, is_front);
        }
        Self { prose_bytes, ..evidence }
    }

    pub fn count_cues(&self, document_type: DocumentType) -> usize {
        self.cues.iter().filter(|(_, terms)| terms.intersects(TermSet::from_cue(document_type))).count()
    }

    /// Records the features that can also occur in prose.
    fn record_phrases(&mut self, cell: &Cell, is_front: bool) {
        let tokens = cell.tokens();
        for cue in tokens.matches.iter().filter(|found| found.terms.intersects(TermSet::CUES)) {
            let hash = tokens.tokens[cue.start..cue.end].iter().fold(0, |hash, token| hash ^ token.hash);
            if !self.cues.iter().any(|(known_hash, _)| *known_hash == hash) {
                self.cues.push((hash, cue.terms));
            }
        }
        self.has_salutation |= is_front && is_salutation(cell);
        self.has_closing |= is_closing(cell);
        let is_label = |term: Term| {
            let label = tokens
                .find_at(term, usize::from(tokens.get_digits(0).is_some() || tokens.get_text(0) == "I"));
            cell.page <= 3
                && !cell.text.starts_with(char::is_lowercase)
                && label.is_some_and(|label| {
                    tokens.get_separator(label.end) != " "
                        || term == Term::Abstract
                            && !tokens.get_text(label.end).starts_with(char::is_lowercase)
                            && tokens.len() > 6
                })
        };
        self.has_abstract |= is_label(Term::Abstract);
        self.has_opening |= is_label(Term::Opening);
        self.has_references |= tokens.consists_of(Term::References)
            || cell.text.contains('[')
                && cell.is_prose()
                && ["[1]", "[2]", "[1,"].iter().any(|citation| cell.text.contains(citation));
        self.has_identifier |= cell.page <= 2
            && cell.text.len() > 12
            && cell.has_digit()
            && (find_doi(cell.text).is_some() || find_arxiv_id(cell.text).is_some());
        let is_blank = |window: &[u8]| matches!(window, b"___" | b"[ ]");
        let has_blank = cell.text.as_bytes().windows(3).any(is_blank)
            || !cell.text.is_ascii() && (cell.text.contains(['☐', '□']) || cell.text.contains("……"));
        self.blank_count += usize::from(has_blank || cell.text.ends_with("......"));
    }

    /// Records the features of a short line.
    fn record_line(&mut self, sheet: &Sheet, index: usize, is_front: bool) {
        let cell = &sheet.cells[index];
        let tokens = cell.tokens();
        if is_front || sheet.has_geometry() && cell.page == 1 {
            self.has_affiliation |= tokens.has(Term::Affiliation) && tokens.len() > 1;
            self.has_byline |= sheet.has_geometry()
                && (1..12).contains(&cell.row)
                && !self.has_byline
                && sheet.cells[..index].iter().any(|other| other.size > cell.size * 1.1)
                && !parse_names(cell.text).is_empty();
            self.has_email_address |= cell.text.contains('@');
            self.has_venue |= tokens.has(Term::Venue) && tokens.has_number();
        }
        self.has_addressee |= is_front
            && tokens.len() <= 8
            && tokens
                .find_at(Term::Honorific, 0)
                .is_some_and(|honorific| tokens.get_prefix(honorific.end).len() > 1);
        if !tokens.has_number() {
            return;
        }
        self.has_postcode |= find_postcode(tokens).is_some();
        self.has_date |= !cell.dates().is_empty();
        self.has_time |= has_time(tokens);
        self.measure_count += usize::from(
            tokens
                .find_all(Term::Measure)
                .any(|measure| measure.start > 0 && tokens.get_digits(measure.start - 1).is_some()),
        );
        if !cell.amounts().is_empty() {
            self.amount_count += 1;
            let neighbors =
                sheet.get_row(index).take_while(|&other| other <= index).chain(sheet.get_above(index));
            for label in neighbors.map(|other| sheet.cells[other].tokens()) {
                self.has_total |= label.has([Term::Payable, Term::GrossTotal, Term::Total]);
                self.has_payable |= label.has(Term::Payable);
                self.has_tender |= label.count_words() <= 4
                    && (label.has([Term::Change, Term::Card])
                        || label.starts_with(Term::Tendered)
                            && label.has(TermSet::from_cue(DocumentType::Receipt)));
            }
        }
    }
}

/// Whether `cell` starts with a greeting, such as `Dear Ms Adler,` or `Madame, Monsieur,`.
pub fn is_salutation(cell: &Cell) -> bool {
    let tokens = cell.tokens();
    let Some(greeting) =
        tokens.find_at(Term::Salutation, 0).filter(|_| cell.text.starts_with(char::is_uppercase))
    else {
        return false;
    };
    let Some(end) = cell.text.find([',', ':', '!']) else {
        // `Madame Adler` without punctuation starts an address.
        return !greeting.terms.intersects(Term::Honorific)
            && tokens.len() <= 5
            && !tokens.has_number()
            && (greeting.end > 1
                || tokens.get_text(1).starts_with(char::is_uppercase)
                || tokens.has(Term::Honorific));
    };
    end <= 60 && !cell.text[..end].contains(|c: char| c.is_ascii_digit())
}

/// Whether `cell` starts with the closing formula of a letter.
pub fn is_closing(cell: &Cell) -> bool {
    let tokens = cell.tokens();
    let closing = tokens.find_at(Term::Closing, 0).filter(|_| cell.text.starts_with(char::is_uppercase));
    closing.is_some_and(|closing| {
        closing.end > 1 || tokens.len() == 1 || tokens.get_separator(1).starts_with(',')
    })
}
