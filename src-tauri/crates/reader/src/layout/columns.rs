//! Lines with the same baseline are either the cells of a table row, or columns of prose that were emitted
//! row by row.

use super::Line;
use crate::heuristics::{display_width, ends_sentence, starts_list_item, starts_lowercase};

/// Removes all side-by-side lines: columns are placed in sequence, and cells are joined with tabs.
pub fn linearize_rows(lines: &mut Vec<Line>) {
    if !lines.iter().any(|line| line.continues_row) {
        return;
    }
    let mut start = 0;
    while start < lines.len() {
        start += split_columns(&mut lines[start..]).max(1);
    }
    close_isolated_gaps(lines);
    lines.dedup_by(|cell, row| {
        if cell.continues_row {
            let is_marker = row.text.len() <= 8
                && (starts_list_item(&format!("{} X", row.text))
                    || cell.text.len() > 8 && row.text.contains('.'));
            if is_marker
                || cell.text.starts_with(' ')
                || row.text.chars().count() <= 2 && cell.text.starts_with(char::is_alphabetic)
            {
                if cell.text.len() > row.text.len() {
                    (row.size, row.is_bold, row.baseline) = (cell.size, cell.is_bold, cell.baseline);
                }
                row.text.push(' ');
            } else {
                row.is_bold &= cell.is_bold;
                row.text.push('\t');
            }
            row.text.push_str(cell.text.trim_start());
            (row.left, row.right) = (row.left.min(cell.left), row.right.max(cell.right));
        }
        cell.continues_row
    });
}

/// Treats a gap in a single row as a space. A table has several rows; in prose, a gap is a stretched space
/// or a small image.
fn close_isolated_gaps(lines: &mut [Line]) {
    for index in 1..lines.len() {
        let is_cell = |index: Option<usize>| {
            index.and_then(|index| lines.get(index)).is_some_and(|line| line.continues_row)
        };
        let is_isolated = [index.checked_sub(2), Some(index - 1), Some(index + 1), Some(index + 2)]
            .into_iter()
            .all(|neighbour| !is_cell(neighbour));
        let (previous, line) = (&lines[index - 1], &lines[index]);
        if line.continues_row && is_isolated && (0.0..line.size * 3.0).contains(&(line.left - previous.right))
        {
            lines[index].text.insert(0, ' ');
        }
    }
}

/// If a column of prose starts at the second line, moves it after the column to its left. Returns the number
/// of lines that are in their final position.
fn split_columns(lines: &mut [Line]) -> usize {
    let [first, second, ..] = &*lines else { return 0 };
    if first.continues_row || !second.continues_row || display_width(&first.text) < 12 {
        return 0;
    }
    // Each line can narrow the gutter, and the columns end at a line that crosses it.
    let (mut gutter_left, mut gutter_right, min_gutter_width) = (first.right, second.left, first.size * 0.6);
    let keeps_gutter = |line: &&Line| {
        if line.left < gutter_left {
            gutter_left = gutter_left.max(line.right)
        } else {
            gutter_right = gutter_right.min(line.left)
        }
        gutter_right - gutter_left > min_gutter_width
    };
    let line_count = lines.iter().take_while(keeps_gutter).count();
    let edge = second.left.min(first.right + min_gutter_width);
    let is_left = |line: &Line| line.left < edge;
    let is_prose = |left: bool| {
        let column: Vec<&Line> = lines[..line_count].iter().filter(|line| is_left(line) == left).collect();
        let is_wrapped = |pair: &&[&Line]| {
            display_width(&pair[0].text) >= 20
                && !ends_sentence(&pair[0].text)
                && is_continuation(&pair[1].text)
        };
        column.len() >= 3 && column.windows(2).filter(is_wrapped).count() * 3 >= column.len()
    };
    let has_two_cells = lines[..line_count].iter().filter(|line| line.continues_row).count() >= 3;
    if !(has_two_cells && is_prose(true) && is_prose(false)) {
        return 0;
    }
    // The first cell on the right of each row now starts a line.
    for index in 1..line_count {
        lines[index].continues_row &= is_left(&lines[index - 1]) == is_left(&lines[index]);
    }
    lines[..line_count].sort_by_key(|line| !is_left(line));
    lines[..line_count].iter().filter(|line| is_left(line)).count()
}

fn is_continuation(text: &str) -> bool {
    starts_lowercase(text) || text.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
}
