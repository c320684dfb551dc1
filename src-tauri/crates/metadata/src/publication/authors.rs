//! Finds the authors in the byline near a title.

use language::{Language, fold_text};

use super::title::Title;
use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::tokens::Tokens;
use crate::values::address::is_address;
use crate::values::person::{has_initials, parse_names};
use crate::vocabulary::Term;

const MAX_BYLINE_ROWS: usize = 40;

struct NameLine {
    index: usize,
    names: Vec<String>,
}

/// Returns the names in the font that most resembles a byline's. A town or a subtitle can also have the form of
/// a name, but rarely has the authors' font.
pub fn find_authors(sheet: &Sheet, title: &Title, min_score: f32) -> Vec<String> {
    let lines = collect_name_lines(sheet, title);
    let scored_lines = lines
        .iter()
        .enumerate()
        .map(|(rank, line)| (score_line(sheet, line) - rank.min(4) as f32 * 0.75, line));
    let Some(best) = select_best(scored_lines, min_score) else { return Vec::new() };
    let mut authors: Vec<String> = Vec::new();
    let mut accepted_indexes = Vec::new();
    for line in lines.iter().filter(|line| is_same_font(&sheet.cells[line.index], &sheet.cells[best.index])) {
        if line.index == best.index || is_further_byline(sheet, line, best.index, &accepted_indexes) {
            accepted_indexes.push(line.index);
            for name in &line.names {
                if !authors.contains(name) {
                    authors.push(name.clone());
                }
            }
        }
    }
    authors
}

/// Small capitals and footnote markers make the measured size of a name vary.
fn is_same_font(a: &Cell, b: &Cell) -> bool {
    (a.size - b.size).abs() < a.size * if a.row == b.row { 0.3 } else { 0.04 }
        && (a.is_bold == b.is_bold || a.row == b.row)
}

fn collect_name_lines(sheet: &Sheet, title: &Title) -> Vec<NameLine> {
    let (first, last) = (&sheet.cells[title.first_index], &sheet.cells[title.last_index]);
    let is_near = |cell: &Cell| cell.page == last.page && cell.row <= last.row + MAX_BYLINE_ROWS;
    let (mut lines, mut prose_count, mut wrapped_indexes) = (Vec::<NameLine>::new(), 0, Vec::new());
    for (index, cell) in
        sheet.cells.iter().enumerate().skip(title.last_index + 1).take_while(|(_, cell)| is_near(cell))
    {
        let tokens = cell.tokens();
        let is_in_column = cell.measure_overlap(first) > 0.0 || !sheet.has_geometry();
        let mut names = if wrapped_indexes.contains(&index) { Vec::new() } else { parse_names(cell.text) };
        if names.len() >= 2 {
            (names, wrapped_indexes) = join_wrapped_list(sheet, index);
        }
        let starts_body = tokens
            .find_at([Term::Abstract, Term::Opening], usize::from(tokens.get_digits(0).is_some()))
            .is_some()
            && !cell.text.starts_with(['(', '[']);
        prose_count += usize::from(
            names.is_empty() && is_in_column && cell.is_prose() && !tokens.has(Term::Affiliation),
        );
        if (starts_body || prose_count >= 3) && (!lines.is_empty() || prose_count >= 12)
            || tokens.starts_with(Term::ContributorLead) && !lines.is_empty() && is_in_column
        {
            break;
        }
        let is_contributor = sheet
            .get_above(index)
            .is_some_and(|above| sheet.cells[above].tokens().consists_of(Term::ContributorLead));
        if !names.is_empty() && !is_contributor {
            lines.push(NameLine { index, names });
        }
    }
    if lines.is_empty() {
        // Some journals print the byline above the title or beside it.
        let preceding = (0..title.last_index).rev().take(8).filter(|&index| {
            sheet.cells[index].page == first.page && !sheet.cells[index].has_same_font(first)
        });
        lines.extend(
            preceding.map(|index| NameLine { index, names: parse_names(sheet.cells[index].text) }).filter(
                |line| {
                    !line.names.is_empty()
                        && score_line(sheet, line)
                            >= if line.index + 1 == title.first_index
                                && sheet.cells[line.index].size > sheet.body_size * 0.95
                            {
                                1.0
                            } else {
                                2.0
                            }
                },
            ),
        );
        lines.reverse();
    }
    lines
}

/// Returns the names of the list that starts in the cell `index`, and the cells on which it continues. A line
/// break can fall within a name.
fn join_wrapped_list(sheet: &Sheet, index: usize) -> (Vec<String>, Vec<usize>) {
    let (mut text, mut indexes) = (sheet.cells[index].text.to_owned(), Vec::new());
    let mut names = parse_names(&text);
    for below in sheet
        .iter_below(index)
        .take(MAX_BYLINE_ROWS)
        .take_while(|&below| is_same_font(&sheet.cells[below], &sheet.cells[index]))
    {
        let next = sheet.cells[below].text;
        let separator = if text.ends_with('-') { "" } else { " " };
        let [split, joined] = [", ", separator]
            .map(|separator| [&text, separator, next].concat())
            .map(|text| (parse_names(&text), text));
        let longest = if joined.0.len() > split.0.len() { joined } else { split };
        if longest.0.len() <= names.len() && longest.0.last() == names.last() {
            break;
        }
        (names, text) = longest;
        indexes.push(below);
    }
    (names, indexes)
}

fn precedes_affiliation(sheet: &Sheet, index: usize) -> bool {
    let mut cells =
        std::iter::once(index).chain(sheet.iter_below(index).take(2)).map(|index| &sheet.cells[index]);
    cells.any(|cell| cell.text.contains('@') || cell.tokens().has(Term::Affiliation))
}

fn score_line(sheet: &Sheet, line: &NameLine) -> f32 {
    let cell = &sheet.cells[line.index];
    let words = || line.names.iter().flat_map(|name| name.split([' ', '-'])).filter(|word| word.len() > 2);
    let mentions = sheet
        .cells
        .iter()
        .take(150)
        .map(|cell| cell.text)
        .filter(|text| text.contains('@'))
        .chain(sheet.document.details.authors.iter().map(String::as_str));
    let mentions = fold_text(&mentions.collect::<String>());
    sum_weights([
        (true, 1.0),
        (line.names.len() > 1, 1.5),
        (line.names.iter().any(|name| has_initials(name)), 1.5),
        (cell.tokens().starts_with(Term::AuthorLead), 1.5),
        (precedes_affiliation(sheet, line.index), 1.0),
        (
            words().any(|word| {
                word.len() > 3
                    && mentions.contains(&fold_text(word))
                    && !mentions.contains(&format!("@{}", fold_text(word)))
            }),
            1.0,
        ),
        (words().all(|word| Language::ENGLISH.get_rarity(word) < 0.75), -1.5),
        (is_address(cell.tokens()) && line.names.len() == 1, -3.0),
    ])
}

/// Whether `line`, which has the font of the best line, also lists authors.
fn is_further_byline(sheet: &Sheet, line: &NameLine, best_index: usize, accepted_indexes: &[usize]) -> bool {
    let cell = &sheet.cells[line.index];
    if accepted_indexes.iter().chain([&best_index]).any(|&index| sheet.cells[index].row == cell.row) {
        return true;
    }
    let above = sheet.get_above(line.index);
    let is_separated = above.is_none_or(|above| {
        cell.measure_pitch(&sheet.cells[above]) > 1.6
            || !sheet.cells[above].has_same_font(cell)
            || sheet.cells[above].text.contains('@')
    });
    let is_list = line.names.len() > 1
        || line.names.iter().any(|name| has_initials(name))
        || cell.text.starts_with("and ");
    let continues_list = above.is_some_and(|above| accepted_indexes.contains(&above))
        && !Tokens::new(&line.names[0]).has([Term::Organization, Term::Country]);
    let is_location = cell.tokens().has(Term::Country) && !cell.tokens().has(Term::Affiliation)
        || is_address(cell.tokens()) && !is_list;
    !is_location
        && (is_list
            || continues_list
            || is_separated
                && (precedes_affiliation(sheet, line.index)
                    || sheet.has_geometry() && (cell.size - sheet.body_size).abs() > 0.3))
}
