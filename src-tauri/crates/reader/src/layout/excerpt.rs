//! Copies the lines of the first and last pages, for metadata extraction.

use text::BlockKind;

use super::Page;
use crate::PositionedLine;
use crate::normalize::normalize_block;

/// A cover page and a blank page can precede the title page.
const LEADING_PAGE_COUNT: usize = 3;
/// A page of terms can follow the total or the signatures.
const TRAILING_PAGE_COUNT: usize = 2;
/// A page with more lines is a table or a map. Its first and last lines are kept.
const MAX_PAGE_LINES: usize = 500;

pub fn copy_outer_pages(pages: &[Page]) -> Vec<PositionedLine> {
    let mut positioned_lines = Vec::new();
    for (page_index, page) in pages.iter().enumerate() {
        if page_index >= LEADING_PAGE_COUNT && page_index + TRAILING_PAGE_COUNT < pages.len() {
            continue;
        }
        let skipped_range = MAX_PAGE_LINES / 2..page.lines.len().saturating_sub(MAX_PAGE_LINES / 2);
        for (_, line) in page.lines.iter().enumerate().filter(|(index, _)| !skipped_range.contains(index)) {
            let mut left = line.left;
            let gaps = line.gaps.iter().copied().chain([(line.right, line.right)]);
            for (cell, (right, next_left)) in line.text.splitn(line.gaps.len() + 1, '\t').zip(gaps) {
                let mut text = String::with_capacity(cell.len());
                normalize_block(cell, BlockKind::Paragraph, &mut text);
                if !text.is_empty() {
                    append_line(
                        &mut positioned_lines,
                        PositionedLine {
                            text,
                            page: page_index as u32 + 1,
                            left,
                            right,
                            baseline: line.baseline,
                            size: line.size,
                            is_bold: line.is_bold,
                            is_stamp: line.is_boilerplate,
                        },
                    );
                }
                left = next_left;
            }
        }
    }
    positioned_lines
}

/// Appends `line`, or joins it to the previous one if they touch. An accent or a superscript can split a line.
fn append_line(lines: &mut Vec<PositionedLine>, line: PositionedLine) {
    let touches = |previous: &&mut PositionedLine| {
        (previous.page, previous.is_stamp) == (line.page, line.is_stamp)
            && (line.baseline - previous.baseline).abs() < line.size * 0.4
            && (-0.3..0.6).contains(&((line.left - previous.right) / line.size))
    };
    let Some(previous) = lines.last_mut().filter(touches) else { return lines.push(line) };
    if line.text.len() > previous.text.len() {
        (previous.size, previous.is_bold, previous.baseline) = (line.size, line.is_bold, line.baseline);
    }
    previous.text.extend((line.left - previous.right > line.size * 0.15).then_some(' '));
    previous.text.push_str(&line.text);
    previous.right = line.right;
}
