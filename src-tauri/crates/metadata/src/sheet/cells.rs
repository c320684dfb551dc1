//! Converts each kind of [`Layout`] to cells.

use reader::{Layout, ParsedDocument, PositionedLine};
use text::{BlockKind, Text};

use super::Cell;

/// The width of a character and the distance between lines, in font sizes, where a format has no geometry.
const CHARACTER_WIDTH: f32 = 0.5;
const LINE_PITCH: f32 = 1.2;
const TAB_COLUMNS: usize = 8;
const MAX_CELL_BYTES: usize = 1500;
/// The amount of text that is taken from the first and from the last blocks.
const HEAD_BYTES: usize = 6000;
const TAIL_BYTES: usize = 2000;

/// Returns the cells of the first and last pages, ordered by page, row and column.
pub fn collect_cells(document: &ParsedDocument) -> Vec<Cell<'_>> {
    match &document.details.layout {
        Layout::Positioned(lines) => sort_into_rows(lines),
        Layout::Plain(source) => split_plain_text(source),
        Layout::Blocks => split_blocks(&document.text),
    }
}

/// Iterates over the indexes of the first and the last blocks of `text`.
pub fn iter_outer_blocks(text: &Text) -> impl Iterator<Item = usize> + use<> {
    let head_end = text.blocks.partition_point(|block| block.range.start < HEAD_BYTES);
    let tail_start = text.blocks.partition_point(|block| block.range.end + TAIL_BYTES < text.content.len());
    (0..head_end).chain(tail_start.max(head_end)..text.blocks.len())
}

/// Returns at most [`MAX_CELL_BYTES`] of `text`, in whole words.
pub fn truncate_text(text: &str) -> &str {
    if text.len() <= MAX_CELL_BYTES {
        return text;
    }
    let head = &text[..text.floor_char_boundary(MAX_CELL_BYTES)];
    head.rsplit_once(' ').map_or(head, |(words, _)| words)
}

/// Content stream order is not used, because browsers and form printers emit labels and values separately.
fn sort_into_rows(lines: &[PositionedLine]) -> Vec<Cell<'_>> {
    let upright_lines = lines.iter().filter(|line| !line.is_stamp && line.size > 0.0);
    let mut cells: Vec<Cell> = upright_lines
        .map(|&PositionedLine { ref text, page, left, right, baseline, size, is_bold, .. }| Cell {
            page,
            left,
            right,
            baseline,
            size,
            is_bold,
            ..Cell::from_text(truncate_text(text))
        })
        .collect();
    cells.sort_by(|a, b| a.page.cmp(&b.page).then(a.baseline.total_cmp(&b.baseline)));
    let mut row_start = 0;
    for index in 1..cells.len() {
        let (first, cell) = (&cells[row_start], &cells[index]);
        let is_same_row =
            first.page == cell.page && cell.baseline - first.baseline < 0.55 * first.size.min(cell.size);
        cells[index].row = first.row + usize::from(!is_same_row);
        if !is_same_row {
            row_start = index;
        }
    }
    cells.sort_by(|a, b| a.row.cmp(&b.row).then(a.left.total_cmp(&b.left)));
    cells
}

fn split_plain_text(source: &str) -> Vec<Cell<'_>> {
    let mut cells: Vec<Cell> = Vec::new();
    for (page, page_text) in (1..).zip(source.split('\x0c')) {
        for (line_index, line) in page_text.lines().enumerate() {
            let row = cells.last().map_or(0, |cell| cell.row + 1);
            let (mut rest, mut column) = (line.trim_end(), 0);
            while !rest.is_empty() {
                let trimmed = rest.trim_start();
                for c in rest[..rest.len() - trimmed.len()].chars() {
                    column += if c == '\t' { TAB_COLUMNS - column % TAB_COLUMNS } else { 1 };
                }
                let text;
                (text, rest) = trimmed.split_at(find_cell_end(trimmed));
                let left = column as f32 * CHARACTER_WIDTH;
                column += text.chars().count();
                if text.contains(|c: char| c.is_alphanumeric() || "€£$_".contains(c)) {
                    let (right, baseline) = (column as f32 * CHARACTER_WIDTH, line_index as f32 * LINE_PITCH);
                    cells.push(Cell {
                        page,
                        row,
                        left,
                        right,
                        baseline,
                        size: 1.0,
                        ..Cell::from_text(truncate_text(text))
                    });
                }
            }
        }
    }
    cells
}

/// Returns the offset of the first tab or double space. Typists also put two spaces after a sentence.
fn find_cell_end(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends_cell = |&offset: &usize| match bytes[offset..] {
        [b'\t', ..] | [b' ', b' ', b' ', ..] | [b' ', b'\t', ..] => true,
        [b' ', b' ', ..] => !matches!(bytes[..offset], [.., b'a'..=b'z', b'.' | b'?' | b'!']),
        _ => false,
    };
    // The searches are vectorized, and most lines have one cell.
    if !text.contains('\t') && !text.contains("  ") {
        return text.len();
    }
    (0..bytes.len()).find(ends_cell).unwrap_or(bytes.len())
}

fn split_blocks(text: &Text) -> Vec<Cell<'_>> {
    const COLUMN_WIDTH: f32 = 20.0;
    let mut cells = Vec::new();
    for (row, index) in iter_outer_blocks(text).enumerate() {
        let block = &text.blocks[index];
        let size = match block.kind {
            BlockKind::Title => 1.5,
            BlockKind::Heading => 1.2,
            _ => 1.0,
        };
        let page = if block.range.start < HEAD_BYTES { 1 } else { 2 };
        for (column, cell_text) in truncate_text(&text.content[block.range.clone()]).split('\t').enumerate() {
            let (left, baseline) = (column as f32 * COLUMN_WIDTH, row as f32 * LINE_PITCH);
            cells.push(Cell {
                page,
                row,
                left,
                right: left + COLUMN_WIDTH / 2.0,
                baseline,
                size,
                ..Cell::from_text(cell_text.trim())
            });
        }
    }
    cells
}
