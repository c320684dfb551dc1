//! Chooses the range of a text that shows it best for a query.

use std::ops::Range;

use text::{Block, BlockKind, Text};

use crate::highlighter::{Highlight, Highlighter};

const SNIPPET_BYTES: usize = 240;
/// How much of a snippet precedes its first highlight.
const LEAD_BYTES: usize = 60;
/// How far past the best window so far a better one is searched for.
const LOOKAHEAD_BYTES: usize = 100_000;
/// How many blocks are searched for the first paragraph of prose.
const MAX_OPENING_BLOCKS: usize = 200;

/// Better windows compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct WindowQuality {
    pub term_count: u32,
    is_body: bool,
    is_paragraph: bool,
}

impl WindowQuality {
    /// The best quality that a window with `term_count` distinct terms can have.
    pub fn best_for(term_count: u32) -> Self {
        Self { term_count, is_body: true, is_paragraph: true }
    }
}

#[derive(Clone, Copy)]
pub struct Window {
    pub quality: WindowQuality,
    /// The start of its first highlight.
    pub start: usize,
}

pub struct Snippet {
    pub range: Range<usize>,
    pub highlights: Vec<Highlight>,
}

impl Highlighter {
    /// Returns the first window among `blocks` with the most terms, in prose if there is a choice.
    pub fn find_best_window<'a>(
        &self,
        text: &Text,
        blocks: impl IntoIterator<Item = &'a Block>,
    ) -> Option<Window> {
        let mut best: Option<Window> = None;
        for block in blocks.into_iter().take_while(|_| self.term_count > 0) {
            let is_final = |best: Window| {
                best.quality == WindowQuality::best_for(self.term_count)
                    || block.range.start > best.start + LOOKAHEAD_BYTES
            };
            if best.is_some_and(is_final) {
                break;
            }
            let highlights = self.find_highlights(text, block);
            for (index, first) in highlights.iter().enumerate() {
                let window_end = first.range.start + SNIPPET_BYTES - LEAD_BYTES;
                let inside = highlights[index..].iter().take_while(|it| it.range.start < window_end);
                let quality = WindowQuality {
                    // The title is shown anyway.
                    term_count: if block.kind == BlockKind::Title {
                        0
                    } else {
                        count_distinct(inside.map(|it| it.index))
                    },
                    is_body: block.kind.is_body(),
                    is_paragraph: block.kind == BlockKind::Paragraph,
                };
                if best.is_none_or(|best| quality > best.quality) {
                    best = Some(Window { quality, start: first.range.start });
                }
            }
        }
        best
    }

    /// Returns the snippet at `window` or, without one, at the text's first prose.
    pub fn create_snippet(&self, text: &Text, window: Option<Window>) -> Snippet {
        self.create_snippet_at(
            text,
            window.map_or_else(|| find_opening(text), |window| find_lead_start(text, window.start)),
        )
    }

    /// Returns the snippet at the best window inside `passage` or, without one, at its start.
    pub fn create_passage_snippet(&self, text: &Text, passage: Range<usize>) -> Snippet {
        let blocks = text
            .blocks
            .iter()
            .filter(|block| block.range.end > passage.start && block.range.start < passage.end);
        match self.find_best_window(text, blocks).filter(|window| passage.contains(&window.start)) {
            None => self.create_snippet_at(text, text.content.floor_char_boundary(passage.start)),
            window => self.create_snippet(text, window),
        }
    }

    fn create_snippet_at(&self, text: &Text, start: usize) -> Snippet {
        let content = &text.content;
        let mut end = content.ceil_char_boundary(start + SNIPPET_BYTES);
        // A highlight that starts in the snippet may end after it.
        let scan_end = content.ceil_char_boundary(end + SNIPPET_BYTES);
        let blocks = text
            .blocks
            .iter()
            .skip_while(|block| block.range.end <= start)
            .take_while(|block| block.range.start < end);
        let clip = |block: &Block| Block {
            range: block.range.start.max(start)..block.range.end.min(scan_end),
            ..block.clone()
        };
        let mut highlights: Vec<_> =
            blocks.clone().flat_map(|block| self.find_highlights(text, &clip(block))).collect();
        highlights.retain(|highlight| highlight.range.start < end);
        // A letter's closing or a page's footer ends the snippet, unless it has what was searched for.
        let shown_end = highlights.last().map_or(start, |last| last.range.start);
        let is_later_boilerplate =
            |block: &&Block| block.kind == BlockKind::Boilerplate && block.range.start > shown_end;
        if let Some(block) = blocks.clone().find(is_later_boilerplate) {
            end = block.range.start;
        } else if end < content.len() {
            let last_space =
                content[start..end].rfind(char::is_whitespace).filter(|&offset| offset > SNIPPET_BYTES / 2);
            end = last_space.map_or(end, |offset| start + offset);
        }
        Snippet { range: start..highlights.last().map_or(end, |last| last.range.end.max(end)), highlights }
    }
}

pub fn count_distinct(term_indices: impl Iterator<Item = u32>) -> u32 {
    term_indices.fold(0_u128, |set, index| set | 1 << (index % 128)).count_ones()
}

fn find_opening(text: &Text) -> usize {
    let is_prose = |block: &&Block| block.kind == BlockKind::Paragraph && block.range.len() > LEAD_BYTES;
    let prose = text.blocks.iter().take(MAX_OPENING_BLOCKS).find(is_prose);
    let untitled = || text.blocks.iter().filter(|block| block.kind != BlockKind::Title);
    prose
        .or_else(|| untitled().find(|block| block.kind.is_body()))
        .or_else(|| untitled().next())
        .map_or(0, |block| block.range.start)
}

/// Returns the start of a block, a sentence or a word shortly before `position`.
fn find_lead_start(text: &Text, position: usize) -> usize {
    let block_start = text.block_at(position).map_or(0, |block| block.range.start);
    let earliest = text.content.floor_char_boundary(position.saturating_sub(LEAD_BYTES));
    let find_after =
        |gap: &str| text.content[earliest..position].find(gap).map(|offset| earliest + offset + gap.len());
    if earliest <= block_start {
        block_start
    } else {
        find_after(". ").or_else(|| find_after(" ")).unwrap_or(earliest)
    }
}
