//! The first and last pages of a document as rows of cells, whatever its format. Every lookup of a neighbour
//! reads a bounded number of rows.

mod cell;
mod cells;

use std::cell::OnceCell;
use std::ops::Range;

pub use cell::Cell;
pub use cells::iter_outer_blocks;
use reader::{Layout, ParsedDocument};

/// A cell that is farther above or below, in font sizes, is not a neighbour.
const MAX_NEIGHBOR_PITCH: f32 = 3.7;
const MAX_NEIGHBOR_CELLS: usize = 40;

pub struct Sheet<'a> {
    pub document: &'a ParsedDocument,
    pub cells: Vec<Cell<'a>>,
    /// The font size of most of the text.
    pub body_size: f32,
    paragraphs: OnceCell<Vec<Cell<'a>>>,
}

impl<'a> Sheet<'a> {
    pub fn new(document: &'a ParsedDocument) -> Self {
        let cells = cells::collect_cells(document);
        let mut sheet = Self { document, cells, body_size: 1.0, paragraphs: OnceCell::new() };
        if sheet.has_geometry() {
            sheet.body_size = compute_median_size(&sheet.cells);
        }
        sheet
    }

    /// Whether coordinates and font sizes are measured.
    pub fn has_geometry(&self) -> bool {
        matches!(self.document.details.layout, Layout::Positioned(_))
    }

    /// Whether a paragraph is broken into several cells.
    pub fn has_lines(&self) -> bool {
        !matches!(self.document.details.layout, Layout::Blocks)
    }

    /// Returns the first and last blocks, whose sentences are not broken into lines.
    pub fn get_paragraphs(&self) -> &[Cell<'a>] {
        let text = &self.document.text;
        self.paragraphs.get_or_init(|| {
            let blocks = iter_outer_blocks(text).map(|index| &text.content[text.blocks[index].range.clone()]);
            blocks.map(|block| Cell::from_text(cells::truncate_text(block))).collect()
        })
    }

    /// Returns the cells of the first page that has any. Their indexes are those of [`Self::cells`].
    pub fn get_first_page(&self) -> &[Cell<'a>] {
        &self.cells[..self.cells.partition_point(|cell| cell.page == self.cells[0].page)]
    }

    /// Returns the indexes of the cells in the row of the cell `index`.
    pub fn get_row(&self, index: usize) -> Range<usize> {
        let Cell { row, cache, .. } = &self.cells[index];
        let find_start = |row: usize| self.cells.partition_point(|cell| cell.row < row);
        cache.row_range.get_or_init(|| find_start(*row)..find_start(row + 1)).clone()
    }

    pub fn get_left(&self, index: usize) -> Option<usize> {
        index.checked_sub(1).filter(|&left| self.cells[left].row == self.cells[index].row)
    }

    pub fn get_right(&self, index: usize) -> Option<usize> {
        (self.cells.get(index + 1)?.row == self.cells[index].row).then_some(index + 1)
    }

    /// Returns the caption of a box that holds the cell `index`: it ends the row above, further to the left.
    pub fn get_caption(&self, index: usize) -> Option<usize> {
        let (cell, candidate) = (&self.cells[index], self.get_row(index).start.checked_sub(1)?);
        let caption = &self.cells[candidate];
        let is_between = self.get_left(index).is_some_and(|left| self.cells[left].right > caption.left);
        (caption.size <= cell.size
            && caption.right < cell.left
            && !is_between
            && self.is_near(index, candidate))
        .then_some(candidate)
    }

    pub fn get_above(&self, index: usize) -> Option<usize> {
        *self.cells[index].cache.above.get_or_init(|| self.find_above(index))
    }

    fn find_above(&self, index: usize) -> Option<usize> {
        let row = self.get_row(index);
        // Columns that tabs or a fixed number of spaces separate are not aligned.
        if !self.has_geometry()
            && row.len() > 1
            && row.start > 0
            && self.get_row(row.start - 1).len() == row.len()
        {
            let above = index - row.len();
            return Some(above).filter(|&above| self.is_near(index, above));
        }
        // Empty cells are lost, but the last value still belongs to the last header.
        if !self.has_lines()
            && row.len() > 1
            && index + 1 == row.end
            && row.start > 0
            && self.get_row(row.start - 1).len() > row.len()
        {
            return Some(row.start - 1);
        }
        self.find_overlapping(index, (0..row.start).rev())
    }

    pub fn get_below(&self, index: usize) -> Option<usize> {
        *self.cells[index]
            .cache
            .below
            .get_or_init(|| self.find_overlapping(index, self.get_row(index).end..self.cells.len()))
    }

    /// Iterates over the cells below the cell `index`, until a gap.
    pub fn iter_below(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.get_below(index), |&index| self.get_below(index))
    }

    /// Whether the cell stands out by its font or, where the format has none, by capitals.
    pub fn is_prominent(&self, cell: &Cell) -> bool {
        cell.size > self.body_size * 1.12 || cell.is_bold || cell.is_uppercase()
    }

    fn is_near(&self, index: usize, other: usize) -> bool {
        let (cell, other) = (&self.cells[index], &self.cells[other]);
        cell.page == other.page && cell.measure_pitch(other).abs() < MAX_NEIGHBOR_PITCH
    }

    /// Returns the cell with the largest overlap in the first row of `indexes` that overlaps the cell `index`.
    fn find_overlapping(&self, index: usize, indexes: impl Iterator<Item = usize>) -> Option<usize> {
        let measure_overlap = |other: usize| self.cells[index].measure_overlap(&self.cells[other]);
        let near_indexes = indexes.take(MAX_NEIGHBOR_CELLS).take_while(|&other| self.is_near(index, other));
        let mut overlapping = near_indexes.filter(|&other| measure_overlap(other) > 0.0).peekable();
        let row = self.cells[*overlapping.peek()?].row;
        overlapping
            .take_while(|&other| self.cells[other].row == row)
            .max_by(|&a, &b| measure_overlap(a).total_cmp(&measure_overlap(b)))
    }
}

/// Returns the median font size, weighted by text length.
fn compute_median_size(cells: &[Cell]) -> f32 {
    let mut sizes: Vec<(f32, usize)> = cells.iter().map(|cell| (cell.size, cell.text.len())).collect();
    sizes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut remaining_bytes = sizes.iter().map(|(_, length)| length).sum::<usize>() / 2;
    for (size, length) in sizes {
        if length >= remaining_bytes {
            return size;
        }
        remaining_bytes -= length;
    }
    1.0
}
