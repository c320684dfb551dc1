//! A document's text or pages, with the hits highlighted.

use store::{DocumentId, catalog, texts};
use text::{Block, BlockKind, Text};

use crate::api::{HighlightTarget, HitLocation, Paragraph, ParagraphKind, Preview};
use crate::highlighter::{Highlight, split_spans};
use crate::{Result, Searcher};

/// How much text is shown on each side of the requested paragraph.
pub const PREVIEW_CONTEXT_BYTES: usize = 30_000;
/// A longer paragraph would freeze the window.
const MAX_PARAGRAPH_BYTES: usize = 4 * PREVIEW_CONTEXT_BYTES;
/// How many paragraphs a snippet may extend past its first.
const MAX_SNIPPET_PARAGRAPHS: u32 = 2;
const MAX_HITS: usize = 5_000;

impl Searcher<'_> {
    /// Returns the text around the paragraph with the index `around`, or else around the best hit.
    pub fn get_preview(
        &mut self,
        id: DocumentId,
        target: &HighlightTarget,
        around: Option<u32>,
    ) -> Result<Preview> {
        let row = catalog::get_row(self.db, id)?;
        let (text, highlighter) =
            (texts::get_text(self.db, row.content_id)?, self.create_highlighter(target, row.content_id)?);
        let (mut highlights, mut hits) = (Vec::new(), Vec::new());
        for (paragraph, block) in (0..).zip(&text.blocks) {
            for highlight in highlighter.find_highlights(&text, block).into_iter().take(MAX_HITS - hits.len())
            {
                highlights.push(Highlight { index: hits.len() as u32, ..highlight });
                hits.push(HitLocation { paragraph, page: block.page });
            }
            if hits.len() == MAX_HITS {
                break;
            }
        }
        let best = match around {
            Some(first) => {
                hits.iter().position(|hit| (first..=first + MAX_SNIPPET_PARAGRAPHS).contains(&hit.paragraph))
            }
            None => {
                let start =
                    highlighter.find_best_window(&text, &text.blocks).map_or(0, |window| window.start);
                highlights.iter().position(|it| it.range.start >= start).or(highlights.first().map(|_| 0))
            }
        };
        let centre = around.or_else(|| Some(hits[best?].paragraph)).unwrap_or(0);
        let centre =
            text.blocks.get(centre as usize).or(text.blocks.last()).map_or(0, |block| block.range.start);
        let first = text.blocks.partition_point(|block| block.range.start + PREVIEW_CONTEXT_BYTES < centre);
        let end = text.blocks.partition_point(|block| block.range.start <= centre + PREVIEW_CONTEXT_BYTES);
        Ok(Preview {
            paragraphs: text.blocks[first..end]
                .iter()
                .map(|block| create_paragraph(&text, block, &highlights))
                .collect(),
            first: first as u32,
            length: text.blocks.len() as u32,
            hits,
            best: best.map(|index| index as u32),
            pages: row.page_count.filter(|_| row.format == "pdf" && self.get_path(id).is_ok()),
        })
    }

    /// Lists the distinct strings to highlight on one page.
    pub fn list_page_highlights(
        &mut self,
        id: DocumentId,
        page: u32,
        target: &HighlightTarget,
    ) -> Result<Vec<String>> {
        let content_id = catalog::get_row(self.db, id)?.content_id;
        let (text, highlighter) =
            (texts::get_text(self.db, content_id)?, self.create_highlighter(target, content_id)?);
        // A paragraph that starts on the previous page may end on this one.
        let blocks =
            text.blocks.iter().filter(|block| block.page.is_some_and(|own| own == page || own + 1 == page));
        let highlights = blocks.flat_map(|block| highlighter.find_highlights(&text, block));
        let mut strings: Vec<String> =
            highlights.map(|highlight| text.content[highlight.range].to_owned()).collect();
        strings.sort_unstable();
        strings.dedup();
        Ok(strings)
    }
}

pub fn create_paragraph(text: &Text, block: &Block, highlights: &[Highlight]) -> Paragraph {
    let kind = match block.kind {
        BlockKind::Title => ParagraphKind::Title,
        BlockKind::Heading => ParagraphKind::Heading,
        BlockKind::Paragraph => ParagraphKind::Paragraph,
        BlockKind::Row => ParagraphKind::Row,
        BlockKind::Code => ParagraphKind::Code,
        BlockKind::Boilerplate => ParagraphKind::Boilerplate,
    };
    let end = block.range.end.min(text.content.floor_char_boundary(block.range.start + MAX_PARAGRAPH_BYTES));
    Paragraph {
        kind,
        page: block.page,
        spans: split_spans(&text.content, block.range.start..end, highlights),
    }
}
