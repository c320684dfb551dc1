//! Classifies a paragraph by its font and text.

use text::BlockKind;

use super::{Block, BodyFont, Line, is_same_size};
use crate::heuristics::{
    display_width, ends_sentence, has_word, is_all_uppercase, is_heading_candidate, starts_list_item,
    strip_section_number,
};
use crate::structure::{SectionLabel, is_affiliation, is_valid_title};

pub fn classify_paragraph(lines: &[Line], text: &str, body_font: &BodyFont) -> BlockKind {
    let first = &lines[0];
    let scale = first.size / body_font.size;
    let is_bold = !body_font.is_bold && lines.iter().all(|line| line.is_bold);
    let is_numbered = strip_section_number(text).is_some_and(|name| name.starts_with(char::is_uppercase))
        && !starts_list_item(text);
    let is_plain_heading =
        lines.len() == 1 && (is_numbered || is_all_uppercase(text) || SectionLabel::parse(text).is_some());
    if text.contains('\t') {
        BlockKind::Row
    } else if is_formula(text)
        || !body_font.is_monospaced && scale < 1.15 && lines.iter().all(|line| line.is_monospaced)
    {
        BlockKind::Code
    } else if scale > 1.3 && display_width(text) <= 200 && !ends_sentence(text)
        || lines.len() <= 3
            && (scale > 1.12 || is_bold || is_plain_heading)
            && scale > 0.78
            && is_heading_candidate(text)
            && !is_caption(text)
    {
        BlockKind::Heading
    } else {
        BlockKind::Paragraph
    }
}

fn is_formula(text: &str) -> bool {
    let word_width: usize =
        text.split(|c: char| !c.is_alphabetic()).map(display_width).filter(|&width| width >= 3).sum();
    word_width * 4 < display_width(text) && text.contains(['=', '≤', '≥', '∈', '∑', '→', '+', '−'])
}

pub fn is_caption(text: &str) -> bool {
    let number = ["Figure", "Fig.", "Table", "FIGURE", "FIG.", "TABLE", "Abbildung", "Tabelle"]
        .iter()
        .find_map(|name| text.strip_prefix(name));
    number.is_some_and(|number| number.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

/// Marks the largest heading on the first page with text as the title, if it is larger than the body font.
pub fn mark_title(blocks: &mut Vec<Block>, body_font: &BodyFont) {
    let Some(page) =
        blocks.iter().find(|block| block.kind.is_body() && has_word(&block.text)).map(|block| block.page)
    else {
        return;
    };
    let page_blocks = blocks.iter().enumerate().take_while(|(_, block)| block.page <= page);
    let is_title_candidate = |block: &Block| {
        block.kind == BlockKind::Heading
            && is_valid_title(&block.text)
            && SectionLabel::parse(&block.text).is_none()
    };
    let candidates: Vec<_> = page_blocks
        .filter(|(_, block)| is_title_candidate(block) && block.size > body_font.size * 1.05)
        .collect();
    // A journal name or a logo can be larger than the title, but rarely has more than two words.
    let prominence = |block: &Block| {
        block.size
            * if display_width(&block.text) < 16 && block.text.split(' ').count() <= 2 { 0.7 } else { 1.0 }
    };
    let max_prominence = candidates.iter().map(|(_, block)| prominence(block)).fold(0.0, f32::max);
    let Some(&(index, _)) =
        candidates.iter().find(|(_, block)| is_same_size(prominence(block), max_prominence))
    else {
        return;
    };
    if strip_section_number(&blocks[index].text).is_some() && index > 0 {
        return;
    }

    // Merge adjacent headings of the same size, because a title can have manual line breaks.
    let is_title_part = |block: &Block| {
        block.page == page
            && block.kind == BlockKind::Heading
            && (block.size - blocks[index].size).abs() < block.size * 0.02
            && SectionLabel::parse(&block.text).is_none()
            && !is_affiliation(&block.text)
    };
    let is_large = blocks[index].size > body_font.size * 1.25;
    let start = index
        - blocks[..index].iter().rev().take(2).take_while(|block| is_large && is_title_part(block)).count();
    let end = index
        + 1
        + blocks[index + 1..].iter().take(3).take_while(|block| is_large && is_title_part(block)).count();
    let parts: Vec<String> = blocks.drain(start + 1..end).map(|block| block.text).collect();
    let title = &mut blocks[start];
    for part in &parts {
        title.text.extend(["\n", part]);
    }
    title.kind = BlockKind::Title;
}
