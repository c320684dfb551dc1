//! Chooses the date of issue and the due date among the dates on a page.

use jiff::civil::Date;
use text::Text;

use super::date_label::{DateLabel, find_label, parse_inline_label};
use crate::DocumentType;
use crate::date_order::DateResolver;
use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::values::date::{DateValue, has_time};
use crate::vocabulary::{Term, TermSet};

const MIN_DATE_SCORE: f32 = 4.0;
/// A date without a label is the document's own only within this many rows of the top.
const MAX_HEADER_ROWS: usize = 25;
const MAX_DAYS_UNTIL_DUE: i32 = 400;

/// Returns the date that is printed as the document's own. The caller resolves it, so that a lesser date
/// never replaces an ambiguous one.
pub fn find_issue_date(sheet: &Sheet, document_type: DocumentType) -> Option<DateValue> {
    let cells = sheet.cells.iter().enumerate().filter(|(_, cell)| cell.has_digit());
    let candidates = cells.flat_map(|(cell_index, cell)| {
        let dates = cell.dates().iter().enumerate();
        dates.map(move |(date_index, date)| {
            (score_date(sheet, document_type, cell_index, date_index), date.value)
        })
    });
    select_best(candidates, MIN_DATE_SCORE)
}

fn score_date(sheet: &Sheet, document_type: DocumentType, cell_index: usize, date_index: usize) -> f32 {
    use DocumentType::{Certificate, Contract, Form, Letter, Receipt, Statement, Ticket};
    let cell = &sheet.cells[cell_index];
    let row = &sheet.cells[sheet.get_row(cell_index)];
    let is_first_page = cell.page == sheet.cells[0].page;
    let is_in_header = is_first_page && cell.row < MAX_HEADER_ROWS;
    let has_time = row.iter().any(|other| has_time(other.tokens()));
    let is_alone =
        cell.tokens().count_other_words(TermSet::MONTHS.union(Term::DateFiller), 0..cell.tokens().len()) == 0;
    let label = find_label(sheet, cell_index, date_index);
    let label_score = match label {
        DateLabel::Known(Term::OwnDate)
            if cell.is_prose() && document_type != Certificate && !cell.text.contains(':') =>
        {
            4.0
        }
        DateLabel::Known(Term::OwnDate) => 10.0,
        _ if cell.is_prose() && document_type != Receipt && label != DateLabel::Town => return 0.0,
        // A statement's heading gives the end of its period.
        DateLabel::Heading(terms)
            if document_type == Statement && terms.intersects(TermSet::from_heading(Statement)) =>
        {
            5.0
        }
        DateLabel::Heading(terms)
            if terms.intersects(TermSet::from_heading(document_type))
                && (document_type != Ticket || cell.tokens().has(Term::NumberLabel)) =>
        {
            8.5
        }
        DateLabel::Known(Term::GenericDate) | DateLabel::Town => 8.0,
        DateLabel::Known(Term::SecondaryDate) if matches!(document_type, Receipt | Ticket) => 8.5,
        DateLabel::Known(Term::SecondaryDate) if document_type != Letter => 5.0,
        DateLabel::Known(_) => return 0.0,
        _ if document_type == Receipt => 5.5 + sum_weights([(has_time, 2.0), (cell.is_prose(), -1.0)]),
        DateLabel::Absent
            if is_alone && (is_in_header || matches!(document_type, Contract | Certificate | Form)) =>
        {
            6.5
        }
        DateLabel::Absent | DateLabel::Qualified if is_in_header => 4.5,
        DateLabel::Unknown | DateLabel::Heading(_)
            if is_in_header && has_time && document_type == DocumentType::Invoice =>
        {
            4.5
        }
        _ => return 0.0,
    };
    let starts_with_date = |index: Option<usize>| {
        index.is_some_and(|index| sheet.cells[index].dates().first().is_some_and(|date| date.start == 0))
    };
    let is_in_column =
        starts_with_date(sheet.get_above(cell_index)) || starts_with_date(sheet.get_below(cell_index));
    let has_own_label = parse_inline_label(cell, date_index) != DateLabel::Absent
        || sheet.get_left(cell_index).is_some_and(|left| sheet.cells[left].tokens().has(Term::GenericDate));
    let is_weak = label_score <= 8.0 && !has_own_label && document_type != Receipt;
    let has_amount = row.iter().any(|other| !other.amounts().is_empty());
    label_score
        + sum_weights([
            // A column of dates lists transactions or journeys.
            (is_weak && is_in_column, -4.5),
            (is_weak && has_amount, if document_type == Statement { -5.0 } else { -3.0 }),
            (is_weak && has_time && document_type == Ticket, -3.0),
            (!is_first_page && label != DateLabel::Town, -1.5),
        ])
}

/// Returns the date by which the amount is to be paid, or on which it is debited.
pub fn find_due_date(sheet: &Sheet, resolver: &DateResolver, issue_date: Option<Date>) -> Option<Date> {
    let due_label = DateLabel::Known(Term::DueDate);
    let mut candidates = Vec::new();
    for (cell_index, cell) in sheet.cells.iter().enumerate().filter(|(_, cell)| !cell.is_prose()) {
        let dates = cell
            .dates()
            .iter()
            .enumerate()
            .filter(|(date_index, _)| find_label(sheet, cell_index, *date_index) == due_label);
        candidates
            .extend(dates.map(|(_, date)| (if cell.text.contains('%') { 1.0 } else { 3.0 }, date.value)));
    }
    // A sentence matters only if no field gives the date.
    let paragraphs = if candidates.is_empty() { sheet.get_paragraphs() } else { &[] };
    for paragraph in paragraphs.iter().filter(|paragraph| paragraph.has_digit()) {
        let tokens = paragraph.tokens();
        for (date_index, date) in paragraph.dates().iter().enumerate() {
            // German and Dutch put the verb after the date.
            let verb = tokens
                .find_all(Term::DueDate)
                .find(|verb| verb.start >= date.end && verb.start <= date.end + 8);
            let precedes_verb = paragraph.text.ends_with('.')
                && verb.is_some_and(|verb| {
                    !tokens.get_prefix(verb.end)[tokens.get_prefix(date.end).len()..].contains(['.', ','])
                        && tokens.get_text(verb.start).ends_with(['n', 't', 'g'])
                });
            if precedes_verb || parse_inline_label(paragraph, date_index) == due_label {
                candidates.push((2.0, date.value));
            }
        }
    }
    let is_plausible = |due_date: &Date| {
        issue_date
            .is_none_or(|issue_date| (0..MAX_DAYS_UNTIL_DUE).contains(&(*due_date - issue_date).get_days()))
    };
    select_best(
        candidates
            .into_iter()
            .filter_map(|(score, value)| Some((score, resolver.resolve_date(value).filter(is_plausible)?))),
        0.0,
    )
}

/// Returns the date in a contract's opening paragraphs, as in `This agreement is made as of 1 May 2021`.
pub fn find_effective_date(sheet: &Sheet) -> Option<DateValue> {
    const MAX_OPENING_BYTES: usize = 2500;
    let (mut candidates, mut offset, mut prose_rank) = (Vec::new(), 0, 0);
    for paragraph in sheet.get_paragraphs() {
        let tokens = paragraph.tokens();
        for date in paragraph.dates() {
            let label = tokens
                .find_last(Term::EffectiveDate, 0..date.start)
                .filter(|label| tokens.count_other_words(Term::DateFiller, label.end..date.start) <= 3);
            let is_defined = tokens
                .find_all(Term::EffectiveDate)
                .any(|name| (date.end..date.end + 3).contains(&name.start) && name.end > name.start + 1);
            // `the merger agreement dated ...` in a recital is another contract.
            let is_opening = prose_rank == 0
                || tokens.get_prefix(date.start).len() < 200
                    && tokens.get_text(0).eq_ignore_ascii_case("this");
            let score = sum_weights([
                (label.is_some(), 2.0),
                (is_defined, 4.0),
                (is_opening, 2.0),
                (
                    is_opening
                        && prose_rank == 0
                        && paragraph.is_prose()
                        && tokens.get_text(date.start.saturating_sub(1)) == "this",
                    2.0,
                ),
                (
                    label.is_some_and(|label| {
                        tokens.get_text(label.start.saturating_sub(1)).eq_ignore_ascii_case("effective")
                            || tokens.get_text(label.start).eq_ignore_ascii_case("effective")
                    }),
                    0.5,
                ),
            ]);
            candidates.push((score, date.value));
        }
        offset += paragraph.text.len();
        prose_rank += usize::from(paragraph.is_prose() && paragraph.text.len() > 120);
        if offset > MAX_OPENING_BYTES {
            break;
        }
    }
    select_best(candidates, 4.0)
}

/// Returns the date in a closing formula, such as `executed on 1 May 2021` or `se expide en Lugo a 1 de mayo`.
pub fn find_signing_date(sheet: &Sheet) -> Option<DateValue> {
    sheet.get_paragraphs().iter().rev().find_map(|paragraph| {
        let follows_label = |start: usize| {
            paragraph
                .tokens()
                .find_last(Term::SigningDate, 0..start)
                .is_some_and(|label| start - label.end <= 16)
        };
        paragraph.dates().iter().find(|date| follows_label(date.start)).map(|date| date.value)
    })
}

/// Returns the date beside the last signature. Schedules can follow it, so it is not on the last pages.
pub fn find_signature_date(text: &Text) -> Option<DateValue> {
    const MAX_BLOCKS: usize = 1000;
    const MAX_LINE_BYTES: usize = 90;
    let short_blocks =
        text.blocks.iter().take(MAX_BLOCKS).filter(|block| block.range.len() <= MAX_LINE_BYTES);
    short_blocks.rev().map(|block| Cell::from_text(&text.content[block.range.clone()])).find_map(|cell| {
        let date = cell.dates().first()?;
        matches!(
            parse_inline_label(&cell, 0),
            DateLabel::Known(Term::GenericDate | Term::OwnDate) | DateLabel::Town
        )
        .then_some(date.value)
    })
}
