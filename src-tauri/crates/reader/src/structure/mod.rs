//! Detects what markup rarely declares, in the blocks of any format: the title, and the boilerplate around
//! the body. Only the blocks' kinds change, never their text.

mod byline;
mod headings;
mod labels;
mod names;
mod notices;
mod sections;
mod title;

use std::ops::Range;

use text::{BlockKind, Text};

pub use byline::is_affiliation;
pub use labels::SectionLabel;
pub use title::is_valid_title;

pub fn detect_structure(text: &mut Text, is_title_trusted: bool) {
    let is_title_trusted = notices::mark_gutenberg(text) || is_title_trusted;
    notices::mark_notices_and_code(text);
    headings::mark_headings(text);
    sections::mark_sections(text);
    title::choose_title(text, is_title_trusted);
    byline::mark_byline(text);
    ensure_body(text);
}

/// If a file consists only of references, links or code, makes those its body.
fn ensure_body(text: &mut Text) {
    let has_text = text.body().any(|(block, _)| matches!(block.kind, BlockKind::Paragraph | BlockKind::Row));
    // A title suffices as the body if the rest is mail headers, and so do the headings of some
    // presentations.
    let heading_bytes: usize = text.body().take(1000).map(|(_, heading)| heading.len()).sum();
    if !has_text && (heading_bytes == 0 || text.content.len() > 400 + heading_bytes * 3) {
        let non_body_blocks = text.blocks.iter_mut().filter(|block| !block.kind.is_body());
        for block in non_body_blocks {
            block.kind = BlockKind::Paragraph;
        }
    }
}

fn get_block_text(text: &Text, index: usize) -> &str {
    &text.content[text.blocks[index].range.clone()]
}

fn mark_boilerplate(text: &mut Text, blocks: Range<usize>) {
    for block in &mut text.blocks[blocks] {
        block.kind = BlockKind::Boilerplate;
    }
}
