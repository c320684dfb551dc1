//! Detects headings that are formatted as ordinary paragraphs.

use text::{BlockKind, Text};

use super::get_block_text;
use crate::heuristics::{
    display_width, ends_sentence, is_all_uppercase, is_heading_candidate, is_prose, starts_list_item,
    strip_section_number,
};

/// Marks a short line as a heading if it is between two prose blocks, or starts the text in uppercase.
pub fn mark_headings(text: &mut Text) {
    let has_kind =
        |text: &Text, index: usize, kind| text.blocks.get(index).is_some_and(|block| block.kind == kind);
    let first_index = text.blocks.iter().position(|block| block.kind.is_body()).unwrap_or(0);
    for index in first_index..text.blocks.len().saturating_sub(1) {
        let line = get_block_text(text, index);
        if !has_kind(text, index, BlockKind::Paragraph)
            || line.len() > 200
            || !line.ends_with(char::is_alphanumeric)
        {
            continue;
        }
        let is_leading = index == first_index
            || index == first_index + 1 && has_kind(text, first_index, BlockKind::Heading);
        let follows_prose = || {
            index == first_index
                || !has_kind(text, index - 1, BlockKind::Paragraph)
                || ends_sentence(get_block_text(text, index - 1))
        };
        let precedes_prose =
            || has_kind(text, index + 1, BlockKind::Paragraph) && is_prose(get_block_text(text, index + 1));
        let is_label = is_heading_candidate(line)
            && display_width(line) <= 80
            && (!starts_list_item(line) || strip_section_number(line).is_some());
        if is_label
            && !line.starts_with(['—', '–', '“', '"'])
            && (is_leading && is_all_uppercase(line) || follows_prose() && precedes_prose())
        {
            text.blocks[index].kind = BlockKind::Heading;
        }
    }
}
