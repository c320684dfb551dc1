//! Finds a paper's title among the large lines of its first pages.

use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::values::person::{has_initials, parse_names};
use crate::vocabulary::Term;

const MAX_TITLE_LINES: usize = 5;
const MAX_TITLE_PAGES: u32 = 3;

pub struct Title {
    pub text: String,
    /// The indexes of the title's first and last cell.
    pub first_index: usize,
    pub last_index: usize,
}

/// Returns the letters and digits of `text`, folded.
fn make_key(text: &str) -> String {
    language::fold_text(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Locates the reader's title among the cells.
pub fn locate_title(sheet: &Sheet) -> Option<Title> {
    let text = sheet.document.text.title.as_deref()?;
    let key = make_key(text);
    let is_part =
        |cell: &Cell| Some(make_key(cell.text)).is_some_and(|part| !part.is_empty() && key.contains(&part));
    let first_index = sheet
        .cells
        .iter()
        .take(60)
        .position(|cell| cell.text.len() > 3 && is_part(cell) && key.starts_with(&make_key(cell.text)))?;
    let last_index =
        first_index + sheet.cells[first_index + 1..].iter().take_while(|cell| is_part(cell)).count();
    Some(Title { text: strip_markers(text), first_index, last_index })
}

/// Scores each run of lines in one font by its size, its length, and the byline below it.
pub fn find_title(sheet: &Sheet) -> Option<Title> {
    let known_keys = [&sheet.document.details.title, &sheet.document.text.title]
        .map(|title| title.as_deref().map(make_key));
    let (mut candidates, mut used_indexes) = (Vec::new(), Vec::new());
    for (index, cell) in sheet.cells.iter().enumerate().take_while(|(_, cell)| cell.page <= MAX_TITLE_PAGES) {
        let is_prominent = cell.size > sheet.body_size * 1.08
            || cell.size > sheet.body_size * 0.95 && (cell.is_bold || cell.is_uppercase()) && cell.row < 12;
        if !is_prominent || used_indexes.contains(&index) || !cell.text.contains(char::is_alphabetic) {
            continue;
        }
        let mut lines = vec![index];
        while let Some(below) = sheet.get_below(lines[lines.len() - 1]).filter(|&below| {
            lines.len() < MAX_TITLE_LINES
                && is_next_line(&sheet.cells[lines[lines.len() - 1]], &sheet.cells[below])
        }) {
            lines.push(below);
        }
        used_indexes.extend(&lines);
        let title =
            Title { text: join_lines(sheet, &lines), first_index: index, last_index: lines[lines.len() - 1] };
        let key = make_key(&title.text);
        let score = score_title(sheet, &title)
            + sum_weights([
                (known_keys[0].as_ref() == Some(&key), 3.0),
                (known_keys[1].as_ref() == Some(&key), 1.0),
            ]);
        candidates.push((score, title));
    }
    let mut title = select_best(candidates, 2.0)?;
    // The reader has already removed hyphens at line ends.
    if let Some(text) =
        sheet.document.text.title.as_ref().filter(|text| make_key(text) == make_key(&title.text))
    {
        title.text.clone_from(text);
    }
    title.text = strip_markers(&title.text);
    append_subtitle(sheet, &mut title);
    Some(title)
}

/// Whether `text` is mostly names, and has several or one with initials. Two capitalized words can be a title.
fn is_byline(text: &str) -> bool {
    let names = parse_names(text);
    names.iter().map(String::len).sum::<usize>() * 2 > text.len()
        && (names.len() > 2 || names.iter().any(|name| has_initials(name)) || text.starts_with("By "))
}

fn is_next_line(line: &Cell, next: &Cell) -> bool {
    (line.size - next.size).abs() < line.size * 0.03
        && (line.is_bold == next.is_bold
            || parse_names(next.text).is_empty() && !next.is_prose() && line.size > 13.0)
        && next.measure_pitch(line) < 2.1
        && !next.tokens().consists_of([Term::Abstract, Term::Opening])
// A journal prints the kind of article above the title, in the same size.
&& !line.tokens().consists_of(Term::Noise)
        && !is_byline(next.text)
        && (parse_names(next.text).len() < 2 || line.size > 13.0)
        && (line.is_uppercase() || !next.is_uppercase() || next.text.len() < 12)
}

fn join_lines(sheet: &Sheet, lines: &[usize]) -> String {
    let mut text = String::new();
    for &index in lines {
        // Wide word spaces, a formula or small capitals split a line into cells.
        let first = &sheet.cells[index];
        let row = sheet.get_row(index);
        let is_joined = |a: usize, b: usize| {
            (sheet.cells[a].size - sheet.cells[b].size).abs() < first.size * 0.03
                && sheet.cells[b].left - sheet.cells[a].right < first.size * 2.0
        };
        let start =
            (row.start..index).rev().take_while(|&other| is_joined(other, other + 1)).last().unwrap_or(index);
        let end =
            (index + 1..row.end).take_while(|&other| is_joined(other - 1, other)).last().unwrap_or(index);
        for cell in &sheet.cells[start..=end] {
            text.extend((!text.is_empty() && !text.ends_with('-')).then_some(' '));
            text.push_str(cell.text);
        }
    }
    text
}

fn score_title(sheet: &Sheet, title: &Title) -> f32 {
    let (first, text) = (&sheet.cells[title.first_index], Cell::from_text(&title.text));
    let tokens = text.tokens();
    let word_count = tokens.count_words();
    let page_start = sheet.cells.partition_point(|cell| cell.page < first.page);
    let following =
        || sheet.cells[title.last_index + 1..].iter().take(6).filter(|cell| cell.page == first.page);
    let precedes_byline = following().any(|cell| !cell.is_prose() && !parse_names(cell.text).is_empty());
    let preceding_prose_count =
        sheet.cells[page_start..title.first_index].iter().filter(|cell| cell.is_prose()).count();
    let labels = [
        Term::Abstract,
        Term::Venue,
        Term::NonName,
        Term::Noise,
        Term::Affiliation,
        Term::FunctionWord,
        Term::Conjunction,
    ];
    (first.size / sheet.body_size).min(2.2) * 3.0
        + sum_weights([
            (precedes_byline, 2.0),
            (first.is_bold, 0.5),
            (word_count >= 4, 1.0),
            (word_count == 1, if text.is_uppercase() { -3.0 } else { -2.0 }),
            (word_count > 35 || title.text.starts_with(char::is_lowercase) && word_count > 3, -3.0),
            (
                tokens
                    .find_at([Term::Abstract, Term::Opening], usize::from(tokens.get_digits(0).is_some()))
                    .is_some()
                    && word_count <= 2
                    || tokens.consists_of(labels) && word_count <= 3,
                -4.0,
            ),
            (
                tokens.has(Term::Repository)
                    || tokens.find(Term::Venue).is_some_and(|venue| venue.start <= 2 || tokens.has_number()),
                -3.0,
            ),
            (
                tokens.has(Term::Affiliation) && tokens.get_text(0).starts_with("Univ")
                    || tokens
                        .find_at(Term::Affiliation, word_count.saturating_sub(1))
                        .is_some_and(|last| tokens.get_text(last.start).starts_with("Univ")),
                -3.0,
            ),
            (is_byline(&title.text), -4.0),
            // A displayed formula is also large.
            (
                title.text.contains('=')
                    || title.text.matches(char::is_alphabetic).count() * 2 < title.text.chars().count(),
                -6.0,
            ),
            (
                tokens.get_digits(0).is_some_and(|number| number.len() == 1)
                    && tokens.get_separator(1).contains(' '),
                -3.0,
            ),
            (preceding_prose_count > 6, -1.5),
            (first.page > sheet.cells[0].page, -1.5),
        ])
}

/// Appends the line between the title and the byline, if its font is between theirs.
fn append_subtitle(sheet: &Sheet, title: &mut Title) {
    let Some(index) = sheet.get_below(title.last_index) else { return };
    let (last, subtitle) = (&sheet.cells[title.last_index], &sheet.cells[index]);
    let Some(byline) =
        sheet.cells.get(sheet.get_row(index).end).filter(|byline| !parse_names(byline.text).is_empty())
    else {
        return;
    };
    let tokens = subtitle.tokens();
    let is_subtitle = subtitle.size > byline.size * 1.05
        && subtitle.measure_pitch(last) < 2.0
        && sheet.get_row(index).len() == 1
        && !subtitle.text.starts_with(['(', '['])
        && !tokens.has_number()
        && !tokens.has([Term::Abstract, Term::Venue, Term::Affiliation, Term::AuthorLead])
        && parse_names(subtitle.text).is_empty();
    if is_subtitle {
        let separator = if title.text.ends_with([':', '?', '—', '–'])
            || subtitle.text.starts_with(char::is_lowercase)
        {
            " "
        } else {
            ": "
        };
        title.text = [&title.text, separator, subtitle.text].concat();
        title.last_index = index;
    }
}

fn strip_markers(title: &str) -> String {
    title.replace(['∗', '†', '‡', '⋆'], "").trim_end_matches(['*', ' ']).to_owned()
}
