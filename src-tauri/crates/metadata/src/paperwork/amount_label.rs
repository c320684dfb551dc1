//! Finds what each amount stands for, from the words before it, to its left or above it.

use crate::DocumentType;
use crate::ranking::sum_weights;
use crate::sheet::{Cell, Sheet};
use crate::tokens::Tokens;
use crate::values::amount::{Amount, parse_currency};
use crate::vocabulary::Term;

const MAX_AMOUNTS: usize = 600;
const MAX_LABEL_WORDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A total, with its label's score.
    Total(f32),
    Tendered,
    Card,
    Change,
    /// A subtotal, a tax or a discount.
    Part,
    Unknown,
}

pub struct LabelledAmount {
    pub amount: Amount,
    pub role: Role,
}

/// Returns the amounts in reading order: at most [`MAX_AMOUNTS`], from the start and the end.
pub fn collect_amounts(sheet: &Sheet, document_type: DocumentType) -> Vec<LabelledAmount> {
    let mut amounts = Vec::new();
    for (cell_index, cell) in sheet.cells.iter().enumerate() {
        let mut label_start = 0;
        for (amount_index, &amount) in cell.amounts().iter().enumerate() {
            let inline_label = &cell.text[label_start..amount.start];
            label_start = amount.end;
            let role = if cell.is_prose() {
                parse_prose_role(inline_label, document_type)
            } else {
                find_role(sheet, cell_index, amount_index, inline_label, document_type)
            };
            amounts.push(LabelledAmount { amount, role });
        }
    }
    if amounts.len() > MAX_AMOUNTS {
        amounts.drain(MAX_AMOUNTS / 2..amounts.len() - MAX_AMOUNTS / 2);
    }
    amounts
}

/// Parses the end of a sentence such as `Please transfer the total amount of`.
fn parse_prose_role(text: &str, document_type: DocumentType) -> Role {
    let start = text.trim_end().rmatch_indices(' ').nth(5).map_or(0, |(offset, _)| offset);
    let last_clause = text[start..].rsplit([',', ';']).next().unwrap_or_default();
    match parse_role(&Tokens::new(last_clause), document_type) {
        Role::Total(score) => Role::Total((score - 3.5).max(3.0)),
        _ => Role::Unknown,
    }
}

/// Whether `text` has a word other than a currency or a tax code.
fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1 && parse_currency(word).is_none())
}

/// Uses the words before the amount in its row or, if they say nothing, the header of its column.
fn find_role(
    sheet: &Sheet,
    cell_index: usize,
    amount_index: usize,
    inline_label: &str,
    document_type: DocumentType,
) -> Role {
    let cell = &sheet.cells[cell_index];
    let parse_text = |text: &str| {
        let words: Vec<&str> = text
            .split(' ')
            .filter(|word| parse_currency(word.trim_matches(['(', ')', ':'])).is_none())
            .collect();
        parse_role(&Tokens::new(&words.join(" ")), document_type)
    };
    let mut follows_amount = amount_index > 0 && !has_word(inline_label);
    let mut label =
        if follows_amount { &cell.text[..cell.amounts()[0].start] } else { inline_label }.to_owned();
    let left_cells = sheet.cells[sheet.get_row(cell_index).start..cell_index].iter().rev();
    for left in left_cells.take(MAX_LABEL_WORDS) {
        if has_word(&label) && (left.has_digit() || parse_text(&label) != Role::Unknown) {
            break;
        }
        follows_amount |= !left.amounts().is_empty();
        label = format!("{} {label}", left.text);
    }
    // In a row of net, tax and gross, the label applies to the last.
    let precedes_amount = match cell.amounts().get(amount_index + 1) {
        Some(next) => !has_word(&cell.text[cell.amounts()[amount_index].end..next.start]),
        None => sheet.get_right(cell_index).is_some_and(|right| is_bare_amount(&sheet.cells[right])),
    };
    // The amount is in a box of its own, beside other amounts with their labels.
    if follows_amount
        && amount_index == 0
        && let role @ Role::Total(_) = find_column_role(sheet, cell_index, true, document_type)
        && !matches!(parse_text(&label), Role::Total(_))
    {
        return role;
    }
    match parse_text(&label) {
        // The pay for the year to date follows that for the period.
        role @ Role::Total(_) if document_type == DocumentType::Payslip && !follows_amount => role,
        Role::Total(_) if precedes_amount => Role::Part,
        Role::Total(score) if follows_amount => Role::Total(score - 1.5),
        Role::Unknown if !has_word(inline_label) => {
            find_column_role(sheet, cell_index, has_word(&label), document_type)
        }
        role => role,
    }
}

fn is_bare_amount(cell: &Cell) -> bool {
    !cell.amounts().is_empty() && !has_word(cell.text)
}

/// Returns the role that a header gives to the last amount of its column. In a row with words, such as a line
/// item, only a specific header directly above counts.
fn find_column_role(
    sheet: &Sheet,
    cell_index: usize,
    has_row_label: bool,
    document_type: DocumentType,
) -> Role {
    const MAX_COLUMN_AMOUNTS: usize = 4;
    let cells_above = std::iter::successors(sheet.get_above(cell_index), |&above| sheet.get_above(above));
    let mut cells_above = cells_above.take(if has_row_label { 1 } else { MAX_COLUMN_AMOUNTS }).enumerate();
    let Some((distance, header)) = cells_above.find(|(_, above)| sheet.cells[*above].amounts().is_empty())
    else {
        return Role::Unknown;
    };
    let is_last = sheet
        .get_below(cell_index)
        .is_none_or(|below| !is_bare_amount(&sheet.cells[below]) || sheet.get_row(below).len() <= 2);
    match parse_role(sheet.cells[header].tokens(), document_type) {
        Role::Total(score) if !is_last || score < 8.0 && (has_row_label || distance > 0) => Role::Unknown,
        Role::Total(score) if has_row_label => Role::Total(score - 4.0),
        Role::Total(score) => Role::Total(score - 1.0),
        role if distance == 0 && !has_row_label && !sheet.cells[header].has_digit() => role,
        _ => Role::Unknown,
    }
}

fn parse_role(label: &Tokens, document_type: DocumentType) -> Role {
    let specific_term = match document_type {
        DocumentType::Payslip => Some(Term::NetPay),
        DocumentType::Policy => Some(Term::Premium),
        DocumentType::Ticket => Some(Term::Fare),
        _ => None,
    };
    let specific_label = specific_term.and_then(|term| label.find(term));
    let strong_label = specific_label.or_else(|| label.find([Term::Payable, Term::GrossTotal]));
    // A word inside the label's phrase, as in `net à payer`, does not qualify it.
    let find_qualifier = |term: Term| {
        let is_outside =
            |start: usize| strong_label.is_none_or(|strong| !(strong.start..strong.end).contains(&start));
        label.find_all(term).find(|found| {
            is_outside(found.start) && label.find_last(Term::Including, 0..found.start).is_none()
        })
    };
    let is_including = label.has(Term::Including) && label.has(Term::Tax);
    let is_tax = find_qualifier(Term::Tax)
        .is_some_and(|tax| label.find_at(Term::Including, tax.end).is_none() || tax.start == 0);
    let has_total = label.has([Term::Payable, Term::GrossTotal, Term::Total]);
    if label.has(Term::Change) && strong_label.is_none() {
        return Role::Change;
    }
    if is_tax || find_qualifier(Term::Partial).is_some() {
        // In some countries `net total` is the amount to pay, which arithmetic can confirm.
        return if has_total && !is_tax && document_type == DocumentType::Receipt {
            Role::Total(1.5)
        } else {
            Role::Part
        };
    }
    let other_word_count = label.count_other_words(
        [Term::Payable, Term::GrossTotal, Term::Total, Term::Including, Term::Tax],
        0..label.len(),
    );
    let score = match specific_label {
        _ if label.count_words() > MAX_LABEL_WORDS + 2 => return Role::Unknown,
        Some(_) => 8.0 + sum_weights([(has_total, 1.0)]),
        None if document_type == DocumentType::Payslip => return Role::Unknown,
        None if label.has(Term::Payable) => 10.5,
        None if label.has(Term::GrossTotal) => 9.0,
        None if label.has(Term::Card) => return Role::Card,
        None if label.has(Term::Tendered) && (!has_total || other_word_count > 0) => return Role::Tendered,
        None if has_total && is_including => 8.5,
        None if has_total && label.has(Term::Noise) && other_word_count == 0 => 5.0,
        None if has_total => 7.0 - other_word_count.min(4) as f32 * 0.6,
        None => return Role::Unknown,
    };
    Role::Total(score)
}
