//! Finds the date of publication on a title page.

use reader::Layout;

use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::values::address::is_address;
use crate::values::date::{DateValue, find_month_and_year, parse_year};
use crate::vocabulary::{Term, TermSet};

const MAX_PAGE: u32 = 3;
/// The rows at the top and at the bottom of a page that can hold a journal's citation.
const MAX_MARGIN_ROWS: usize = 2;

/// Returns `YYYY-MM-DD`, `YYYY-MM` or `YYYY`. Each mention is scored, and the year with the best mentions wins.
pub fn find_publication_date(sheet: &Sheet) -> Option<String> {
    let mut mentions: Vec<(f32, String)> = Vec::new();
    let (mut page, mut prose_count) = (0, 0);
    for (index, cell) in sheet.cells.iter().enumerate().take_while(|(_, cell)| cell.page <= MAX_PAGE) {
        if cell.page != page {
            (page, prose_count) = (cell.page, 0);
        }
        prose_count += usize::from(cell.is_prose());
        if !cell.text.contains("19") && !cell.text.contains("20") && !cell.text.contains("18") {
            continue;
        }
        let page_cells = &sheet.cells[sheet.cells.partition_point(|other| other.page < page)
            ..sheet.cells.partition_point(|other| other.page <= page)];
        let is_margin = sheet.has_geometry()
            && (cell.row < page_cells[0].row + MAX_MARGIN_ROWS
                || cell.row + MAX_MARGIN_ROWS > page_cells[page_cells.len() - 1].row);
        let is_front = prose_count <= 4 && cell.row < page_cells[0].row + 40 && page <= 2;
        let follows_stamp =
            sheet.get_above(index).is_some_and(|above| sheet.cells[above].tokens().has(Term::Repository))
                && !cell.tokens().has(Term::Venue);
        if !follows_stamp {
            mentions.extend(score_mentions(cell, is_margin, is_front, cell.size < sheet.body_size * 0.95));
        }
    }
    if let Layout::Positioned(lines) = &sheet.document.details.layout {
        let stamps = lines.iter().filter(|line| line.page == 1 && line.text.starts_with("arXiv:"));
        mentions.extend(stamps.filter_map(|stamp| {
            Some((6.5, Cell::from_text(&stamp.text).dates().first()?.value.resolve(None)?.to_string()))
        }));
    }
    let scored = mentions.iter().map(|(score, date)| {
        let agreement_count = mentions.iter().filter(|(_, other)| other[..4] == date[..4]).count();
        (score + agreement_count.min(4) as f32 * 0.5, date)
    });
    let best = select_best(scored, 4.0)?;
    // A copyright line gives the year of the full date that is printed elsewhere.
    let refinements =
        mentions.iter().filter(|(score, date)| *score >= 5.5 && date.starts_with(best.as_str()));
    Some(
        select_best(refinements.map(|(score, date)| (date.len() as f32 + score, date)), 0.0)
            .unwrap_or(best)
            .clone(),
    )
}

/// Scores each year in `cell`, with the month and day that belong to it.
fn score_mentions(cell: &Cell, is_margin: bool, is_front: bool, is_small: bool) -> Vec<(f32, String)> {
    let tokens = cell.tokens();
    if tokens.has(Term::Repository) && !tokens.has(Term::Venue)
        || tokens.get_text(0).starts_with("Download")
        || cell.text.starts_with('[')
        || !is_front && cell.text.contains(['“', '”'])
    {
        return Vec::new();
    }
    let is_short = !cell.is_prose();
    let is_alone = tokens.count_other_words(
        TermSet::MONTHS.union([Term::DateFiller, Term::GenericDate, Term::NonName, Term::Received]),
        0..tokens.len(),
    ) == 0;
    let mut mentions = Vec::new();
    for index in 0..tokens.len() {
        let is_part_of_number = |separator: &str, neighbor: usize| {
            matches!(separator, "-" | "–" | "." | "/" | "") && tokens.get_digits(neighbor).is_some()
        };
        let full_date = cell.dates().iter().find(|date| (date.start..date.end).contains(&index));
        let is_embedded = is_part_of_number(tokens.get_separator(index + 1), index + 1)
            || index > 0 && is_part_of_number(tokens.get_separator(index), index - 1);
        let Some(year) = parse_year(tokens, index)
            .filter(|year| (1800..2050).contains(year) && (full_date.is_some() || !is_embedded))
        else {
            continue;
        };
        let month = find_month_and_year(tokens).filter(|(start, month)| {
            *start < index && index - start <= 2 && month.starts_with(&year.to_string())
        });
        let start =
            full_date.map(|date| date.start).or(month.as_ref().map(|(start, _)| *start)).unwrap_or(index);
        let label = tokens.find_last([Term::Published, Term::Received], start.saturating_sub(4)..start);
        let prefix = &cell.text[..tokens.tokens[start].start];
        let has_symbol = prefix.trim_end().ends_with('©')
            || prefix.ends_with("(c) ")
            || prefix.ends_with("c ") && tokens.get_text(start.saturating_sub(1)) == "c"
            || cell.text.starts_with('©');
        let is_outside_body = is_short || is_small || is_margin;
        let score = match label {
            Some(label) if label.terms.intersects(Term::Received) => {
                if is_outside_body {
                    4.0 + index as f32 * 0.01
                } else {
                    0.0
                }
            }
            Some(_) if is_outside_body => 8.0,
            _ if has_symbol => 8.0,
            _ if is_alone && is_front => {
                if start < index || full_date.is_some() {
                    7.5
                } else {
                    5.0
                }
            }
            _ if tokens.has(Term::Venue) && (is_margin || is_front && is_outside_body) => 7.0,
            _ if is_margin && (is_short || is_small) && !is_address(tokens) => 5.5,
            _ if is_outside_body
                && cell.page == 1
                && (tokens.has(Term::Venue) || tokens.has(TermSet::MONTHS) && (is_small || is_front)) =>
            {
                4.5
            }
            _ if is_front && is_short && prefix.ends_with('(') => 3.5,
            _ => 0.0,
        };
        let date = match full_date.map(|date| date.value) {
            Some(DateValue::Certain(date) | DateValue::Ordered(date, _)) => date.to_string(),
            _ => month.map_or(year.to_string(), |(_, month)| month),
        };
        mentions.extend((score > 0.0).then_some((
            score + sum_weights([(cell.page > 1 && !is_margin, -1.0), (is_front && cell.page == 1, 0.4)]),
            date,
        )));
    }
    mentions
}

/// Returns the date that stands alone, or after a label, in the first lines of an article, a report or a note.
pub fn find_dateline(sheet: &Sheet) -> Option<DateValue> {
    const MAX_DATELINE_CELLS: usize = 12;
    let labels = TermSet::MONTHS.union([Term::DateFiller, Term::GenericDate, Term::OwnDate, Term::Published]);
    let leading_cells = sheet
        .get_first_page()
        .iter()
        .take(MAX_DATELINE_CELLS)
        .take_while(|cell| !cell.is_prose() || cell.row < 2);
    let mut datelines = leading_cells
        .enumerate()
        .filter(|(_, cell)| !cell.is_prose() && cell.dates().len() == 1)
        .filter(|(index, cell)| {
            let tokens = cell.tokens();
            let is_in_table = sheet.get_row(*index).len() > 2
                || sheet.get_left(*index).is_some_and(|left| !sheet.cells[left].tokens().consists_of(labels));
            let has_label = tokens.starts_with([Term::GenericDate, Term::Published, Term::AuthorLead])
                && cell.dates()[0].start <= 6
                && !tokens.has(Term::OtherDate);
            !is_in_table && (has_label || tokens.count_other_words(labels, 0..tokens.len()) == 0)
        });
    let (_, dateline) = datelines.next()?;
    // Several dates are a list, as in a log.
    datelines
        .all(|(_, other)| other.tokens().has([Term::Published, Term::GenericDate]))
        .then(|| dateline.dates()[0].value)
}
