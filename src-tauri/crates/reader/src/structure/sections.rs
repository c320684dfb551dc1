//! Detects reference lists, tables of contents, indexes and acknowledgements. Each starts at its heading and
//! extends only over matching blocks, so that an undetected next heading cannot turn the body into
//! boilerplate.

use text::{BlockKind, Text};

use super::{SectionLabel, get_block_text, mark_boilerplate};
use crate::heuristics::{ends_sentence, is_prose, starts_list_item, strip_section_number};

pub fn mark_sections(text: &mut Text) {
    let mut index = 0;
    while index < text.blocks.len() {
        let block = get_block_text(text, index);
        let kind = text.blocks[index].kind;
        let is_label = matches!(kind, BlockKind::Heading | BlockKind::Paragraph);
        let end = match SectionLabel::parse(block).filter(|_| is_label) {
            Some(SectionLabel::References) => find_references_end(text, index + 1),
            // Unless it is a heading, "Index" or "Contents" may be any cell or label.
            Some(SectionLabel::Listing) if kind == BlockKind::Heading => find_listing_end(text, index + 1),
            Some(SectionLabel::Ancillary) => find_ancillary_end(text, index + 1),
            Some(SectionLabel::ArticleType) if index < 12 => index + 1,
            _ if has_dot_leader(block) => index + 1,
            _ if starts_numbered_citations(text, index) => find_references_end(text, index),
            _ => index,
        };
        mark_boilerplate(text, index..end);
        index = end.max(index + 1);
    }
}

/// Iterates over the blocks from `start` on that are not boilerplate.
fn iter_content_blocks(text: &Text, start: usize) -> impl Iterator<Item = (usize, BlockKind, &str)> {
    let indexes =
        (start..text.blocks.len()).filter(|&index| text.blocks[index].kind != BlockKind::Boilerplate);
    indexes.map(|index| (index, text.blocks[index].kind, get_block_text(text, index)))
}

fn find_references_end(text: &Text, start: usize) -> usize {
    let (mut end, mut non_citation_count, mut prose_count) = (start, 0, 0);
    for (index, kind, block) in iter_content_blocks(text, start) {
        if kind == BlockKind::Heading
            && !iter_content_blocks(text, index + 1).take(2).any(|(.., next)| is_citation(next))
        {
            return if prose_count == 0 && end > start { index } else { end };
        }
        if is_citation(block) {
            (end, non_citation_count, prose_count) = (index + 1, 0, 0);
        } else {
            non_citation_count += 1;
            prose_count += usize::from(is_prose(block));
        }
        if non_citation_count > 12 || prose_count > 1 || prose_count == 1 && end == start {
            return end;
        }
    }
    if prose_count == 0 && end > start { text.blocks.len() } else { end }
}

/// A citation has a year or a locator, and far more punctuation than prose.
fn is_citation(block: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && ("1500".."2100").contains(&digits);
    let has_year = block.split(|c: char| !c.is_ascii_digit()).any(is_year);
    let has_locator = ["http", "www.", "doi:", "ISBN", "pp."].iter().any(|locator| block.contains(locator));
    let punctuation_count = block.bytes().filter(|byte| b".,:;()".contains(byte)).count();
    (has_year || has_locator)
        && punctuation_count * if starts_list_item(block) { 50 } else { 24 } >= block.len()
}

fn starts_numbered_citations(text: &Text, start: usize) -> bool {
    let is_entry = |block: &str| block.starts_with('[') && starts_list_item(block) && is_citation(block);
    is_entry(get_block_text(text, start))
        && iter_content_blocks(text, start).take(3).filter(|(.., block)| is_entry(block)).count() == 3
}

fn find_listing_end(text: &Text, start: usize) -> usize {
    for (index, kind, block) in iter_content_blocks(text, start) {
        let number_count =
            block.split(' ').filter(|word| word.starts_with(|c: char| c.is_ascii_digit())).count();
        let is_entry = has_dot_leader(block)
            || block.ends_with(|c: char| c.is_ascii_digit())
            || number_count * 40 > block.len();
        let mut next = iter_content_blocks(text, index + 1).map(|(_, kind, block)| (kind, block));
        let starts_section = kind == BlockKind::Heading
            && block.len() > 2
            && next.next().is_some_and(|(kind, next)| {
                is_prose(next)
                    || kind != BlockKind::Heading
                        && !next.ends_with(|c: char| c.is_ascii_digit())
                        && !is_entry
            });
        let is_sentence = !is_entry
            && strip_section_number(block).is_none()
            && (is_prose(block) || block.len() > 60 && ends_sentence(block));
        if starts_section || is_sentence {
            return index;
        }
    }
    // A list that spans most of a document is its content.
    if start * 2 < text.blocks.len() { start } else { text.blocks.len() }
}

/// Returns the end of an ancillary section, which has at most a few blocks. In a contract "Conflicts of
/// interest" is a clause, so only sections near the start or end of the document count.
fn find_ancillary_end(text: &Text, start: usize) -> usize {
    const MAX_SECTION_BLOCKS: usize = 4;
    let position = text.blocks[start - 1].range.start as f32 / text.content.len() as f32;
    if (0.15..0.6).contains(&position) {
        return start - 1;
    }
    let mut following = iter_content_blocks(text, start).take(MAX_SECTION_BLOCKS + 1).peekable();
    let first = following.peek().map_or(start, |(index, ..)| index + 1);
    following
        .find(|(_, kind, block)| *kind == BlockKind::Heading || SectionLabel::parse(block).is_some())
        .map_or(first, |(index, ..)| index)
}

/// Whether `block` ends with a dot leader and a page number.
fn has_dot_leader(block: &str) -> bool {
    let entry = block.trim_end_matches(|c: char| c.is_ascii_digit());
    let dots = entry.chars().rev().take_while(|c| matches!(c, '.' | ' ' | '\t' | '…' | '·'));
    entry.len() < block.len() && dots.filter(|c| !c.is_whitespace()).count() >= 4
}
