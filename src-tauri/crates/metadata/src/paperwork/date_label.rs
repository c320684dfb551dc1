//! Finds what a date stands for, from the words before it, to its left or above it.

use std::ops::Range;

use crate::sheet::{Cell, Sheet};
use crate::tokens::Tokens;
use crate::vocabulary::{Term, TermSet};

/// In order of precedence, for a phrase that has several.
const LABEL_TERMS: [Term; 5] =
    [Term::OwnDate, Term::DueDate, Term::SecondaryDate, Term::GenericDate, Term::OtherDate];
const MAX_LABEL_WORDS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateLabel {
    /// One of [`LABEL_TERMS`].
    Known(Term),
    /// The word for a date with an unknown qualifier.
    Qualified,
    /// A town, as in `Lyon, le 3 mai 2021`.
    Town,
    /// A document's type and number, as in `Fattura n. 7 del`.
    Heading(TermSet),
    /// Other words.
    Unknown,
    Absent,
}

/// Returns the label of the date `date_index` within its cell's text.
pub fn parse_inline_label(cell: &Cell, date_index: usize) -> DateLabel {
    let (tokens, dates) = (cell.tokens(), cell.dates());
    let date = dates[date_index];
    let is_range = |end: usize, start: usize| {
        end == start && tokens.get_separator(start).contains(['-', '–', '—'])
            || tokens.find_at(Term::RangeWord, end).is_some_and(|word| word.end == start)
    };
    let previous_end = date_index.checked_sub(1).map(|previous| dates[previous].end);
    if previous_end.is_some_and(|end| is_range(end, date.start))
        || dates.get(date_index + 1).is_some_and(|next| is_range(date.end, next.start))
    {
        return DateLabel::Known(Term::OtherDate);
    }
    let range = previous_end.unwrap_or(0)..date.start;
    if previous_end.is_none() && date.end + 1 >= tokens.len() && is_town(tokens, date.start) {
        return DateLabel::Town;
    }
    parse_label(tokens, range)
}

/// Returns the label of the date `date_index` of the cell `cell_index`, which may be in a neighbouring cell.
pub fn find_label(sheet: &Sheet, cell_index: usize, date_index: usize) -> DateLabel {
    let inline_label = parse_inline_label(&sheet.cells[cell_index], date_index);
    if inline_label != DateLabel::Absent || date_index > 0 {
        return inline_label;
    }
    let parse_neighbor = |index: Option<usize>| {
        let neighbor = &sheet.cells[index?];
        let tokens = neighbor.tokens();
        // A label that its own value follows is not this date's.
        let has_value =
            tokens.get_digits(tokens.len().checked_sub(1)?).is_some() || !neighbor.dates().is_empty();
        (!has_value && tokens.count_words() <= MAX_LABEL_WORDS).then(|| parse_label(tokens, 0..tokens.len()))
    };
    let (left, above) = (sheet.get_left(cell_index), sheet.get_above(cell_index));
    let is_known = |label: &DateLabel| matches!(label, DateLabel::Known(_) | DateLabel::Qualified);
    let has_colon = left.is_some_and(|left| {
        sheet.cells[left].text.ends_with(':') || sheet.cells[cell_index].text.starts_with(':')
    });
    let has_preposition = left.map(|left| sheet.cells[left].tokens()).is_some_and(|tokens| {
        tokens.len() > 1
            && tokens.find_at(Term::DateFiller, tokens.len() - 1).is_some()
            && tokens.get_text(tokens.len() - 1).starts_with(char::is_lowercase)
    });
    let left_label = parse_neighbor(left).filter(|label| is_known(label) || has_colon || has_preposition);
    let above_label = parse_neighbor(above).filter(is_known);
    // A label above with a date to its right belongs to that date.
    let is_above_taken = above
        .and_then(|above| sheet.get_right(above))
        .is_some_and(|right| sheet.cells[right].dates().first().is_some_and(|date| date.start == 0));
    let get_caption_label = || {
        parse_neighbor(sheet.get_caption(cell_index))
            .filter(|label| matches!(label, DateLabel::Known(Term::OwnDate | Term::DueDate)))
    };
    left_label
        .or(above_label.filter(|_| !is_above_taken))
        .or_else(get_caption_label)
        .unwrap_or(DateLabel::Absent)
}

/// Parses the label that ends at the end of the tokens of `range`.
fn parse_label(tokens: &Tokens, range: Range<usize>) -> DateLabel {
    let count_words = |range: Range<usize>| tokens.count_other_words(Term::DateFiller, range);
    let labels =
        tokens.find_all(LABEL_TERMS).filter(|label| range.start <= label.start && label.end <= range.end);
    let near_labels: Vec<_> =
        labels.filter(|label| count_words(label.end..range.end) <= MAX_LABEL_WORDS).collect();
    // In `payable without deduction by` and `fällig bis`, the last word alone would be a period's label.
    let due_label = near_labels.iter().rev().take(2).find(|label| {
        label.terms.intersects(Term::DueDate)
            && !tokens.get_prefix(range.end)[tokens.tokens[label.start].start..].contains([';', '|'])
    });
    let is_last_specific = near_labels
        .last()
        .is_some_and(|label| label.terms.intersects([Term::OwnDate, Term::SecondaryDate, Term::GenericDate]));
    // `Invoice date / delivery date` labels one date that is both.
    if due_label.is_none()
        && near_labels
            .iter()
            .any(|label| label.terms.intersects(Term::OwnDate) && count_words(label.end..range.end) <= 3)
    {
        return DateLabel::Known(Term::OwnDate);
    }
    if let Some(label) = due_label.filter(|_| !is_last_specific).or(near_labels.last()) {
        let term =
            LABEL_TERMS.into_iter().find(|&term| label.terms.intersects(term)).unwrap_or(Term::OtherDate);
        let gap_word_count = count_words(label.end..range.end);
        let has_qualifier = label.start > range.start
            && tokens.get_separator(label.start) == " "
            && tokens.get_digits(label.start - 1).is_none()
            && tokens.get_suffix(label.start).starts_with(char::is_lowercase);
        match term {
            Term::GenericDate if gap_word_count > 0 || has_qualifier => return DateLabel::Qualified,
            Term::DueDate => return DateLabel::Known(term),
            _ if gap_word_count <= 1
                && (term != Term::OtherDate
                    || !tokens.starts_with(TermSet::HEADINGS)
                    || label.end - label.start > 1
                    || tokens.get_text(label.start).len() > 3) =>
            {
                return DateLabel::Known(term);
            }
            _ => {}
        }
    }
    let heading = tokens
        .find_last(TermSet::HEADINGS, range.clone())
        .filter(|heading| heading.start <= range.start + 3 && count_words(heading.end..range.end) <= 5);
    match heading {
        Some(heading) => DateLabel::Heading(heading.terms),
        None if count_words(range) == 0 => DateLabel::Absent,
        None => DateLabel::Unknown,
    }
}

/// Whether the tokens before `date_start` are a town and a comma, or a formula such as `Fait à Lyon le`.
fn is_town(tokens: &Tokens, date_start: usize) -> bool {
    let is_filler = |index: usize| tokens.find_at(Term::DateFiller, index).is_some();
    let town_end = (0..date_start).rfind(|&index| !is_filler(index)).map_or(0, |index| index + 1);
    let is_formula = tokens.has(Term::SigningDate) && town_end <= 8;
    let has_label = tokens
        .find_last(LABEL_TERMS, 0..date_start)
        .is_some_and(|label| label.end >= town_end && label.start < town_end);
    let is_separated = tokens.get_separator(town_end).contains(',')
        || town_end < date_start
            && town_end <= 2
            && tokens.get_text(town_end).starts_with(char::is_lowercase);
    let is_name = (1..=5).contains(&town_end)
        && tokens.get_text(town_end - 1).starts_with(char::is_uppercase)
        && !tokens.get_prefix(date_start).contains(|c: char| c == ':' || c.is_ascii_digit())
        && !tokens.has(TermSet::HEADINGS)
        && tokens.get_text(0).starts_with(char::is_uppercase);
    !has_label && (is_formula || is_name && is_separated)
}
