//! Arabic and Hebrew. PDF writers emit such a line in any order, so the reading order is derived from glyph
//! positions.

use super::glyphs::{Gap, Glyph};
use crate::heuristics::is_rtl_letter;

/// Sorts a row that contains right-to-left letters into logical order, with a break before each cell.
/// Returns whether its base direction is right-to-left.
pub fn reorder_row(row: &mut [Glyph]) -> bool {
    // The letters of a ligature share one bounding box, and PDFium has reversed them with their word.
    row.sort_by(|a, b| (a.left + a.right).total_cmp(&(b.left + b.right)).then(a.index.cmp(&b.index)));
    let is_right_to_left = is_mostly_rtl(row);
    let reverse_if_rtl = |glyphs: &mut [Glyph]| {
        if is_right_to_left {
            glyphs.reverse()
        }
    };
    reverse_if_rtl(row);
    for cell in row.chunk_by_mut(|a, b| (b.left - a.right).max(a.left - b.right) < a.size * 1.5) {
        reverse_if_rtl(cell);
        reorder_cell(cell);
        orient_brackets(cell);
        cell[0].gap = Gap::Break;
    }
    is_right_to_left
}

fn is_mostly_rtl(glyphs: &[Glyph]) -> bool {
    let count_matching =
        |predicate: fn(char) -> bool| glyphs.iter().filter(|glyph| predicate(glyph.character)).count();
    count_matching(is_rtl_letter) * 2 > count_matching(char::is_alphabetic)
}

/// Converts `cell` from visual to logical order.
fn reorder_cell(cell: &mut [Glyph]) {
    // `None` represents a space while runs are reversed.
    let mut spaced: Vec<Option<Glyph>> = Vec::new();
    let mut right_edge = f32::MAX;
    for glyph in cell.iter() {
        spaced.extend((glyph.left - right_edge > glyph.size * 0.12).then_some(None));
        right_edge = if right_edge == f32::MAX { glyph.right } else { right_edge.max(glyph.right) };
        spaced.push(Some(*glyph));
    }
    if is_mostly_rtl(cell) {
        spaced.reverse();
        reverse_runs(&mut spaced, is_ltr_character, is_rtl_letter);
    } else {
        reverse_runs(&mut spaced, is_rtl_letter, is_ltr_character);
    }

    let mut slots = cell.iter_mut();
    for (index, glyph) in spaced.iter().enumerate() {
        if let (Some(glyph), gap) =
            (glyph, if index > 0 && spaced[index - 1].is_none() { Gap::Space } else { Gap::None })
        {
            *slots.next().expect("reordering keeps the glyph count") = Glyph { gap, ..*glyph };
        }
    }
}

/// A bracket may have been mirrored by the writer, by PDFium or by both, so its direction is derived from
/// its neighbours.
fn orient_brackets(cell: &mut [Glyph]) {
    for index in 0..cell.len() {
        let Some(pair) = [['(', ')'], ['[', ']'], ['«', '»']]
            .into_iter()
            .find(|pair| pair.contains(&cell[index].character))
        else {
            continue;
        };
        let is_opening =
            cell.get(index + 1).is_some_and(|next| next.gap == Gap::None && next.character.is_alphanumeric());
        cell[index].character = pair[usize::from(!is_opening)];
    }
}

fn is_ltr_character(c: char) -> bool {
    c.is_numeric() || c.is_alphabetic() && !is_rtl_letter(c)
}

/// Reverses each run from an `is_inner` glyph to the last such glyph before an `is_outer` one.
fn reverse_runs(glyphs: &mut [Option<Glyph>], is_inner: fn(char) -> bool, is_outer: fn(char) -> bool) {
    let matches_class =
        |glyph: &Option<Glyph>, class: fn(char) -> bool| glyph.is_some_and(|glyph| class(glyph.character));
    for run in glyphs.split_mut(|glyph| matches_class(glyph, is_outer)) {
        let first = run.iter().position(|glyph| matches_class(glyph, is_inner));
        if let (Some(first), Some(last)) =
            (first, run.iter().rposition(|glyph| matches_class(glyph, is_inner)))
        {
            run[first..=last].reverse();
        }
    }
}
