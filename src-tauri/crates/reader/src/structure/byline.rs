//! Detects the authors, affiliations and journal details around a paper's title.

use std::ops::Range;

use text::{BlockKind, Text};

use super::{SectionLabel, get_block_text, mark_boilerplate, names};
use crate::dates;
use crate::heuristics::is_prose;

/// The maximum distance from the title to the abstract. A paper can have many authors.
const MAX_BYLINE_BLOCKS: usize = 80;
/// The maximum byline length if no abstract confirms that the document is a paper.
const MAX_UNCONFIRMED_BYLINE_BLOCKS: usize = 10;

pub fn is_affiliation(line: &str) -> bool {
    const INSTITUTION_KEYWORDS: [&str; 16] = [
        "Universi",
        "Univ.",
        "Department",
        "Dept.",
        "Institut",
        "School of",
        "College",
        "Laborato",
        " Labs",
        "Faculty",
        "Research Cent",
        "Hochschule",
        "École",
        ", Inc",
        "大学",
        "研究所",
    ];
    let has_email_address = line.split_once('@').is_some_and(|(_, host)| host.contains('.'));
    (has_email_address || INSTITUTION_KEYWORDS.iter().any(|keyword| line.contains(keyword)))
        && line.len() < 1500
        && !is_prose(line)
}

pub fn mark_byline(text: &mut Text) {
    let Some(title_index) = text.blocks.iter().position(|block| block.kind == BlockKind::Title) else {
        return;
    };
    let search_range = title_index + 1..text.blocks.len().min(title_index + MAX_BYLINE_BLOCKS);
    let starts_body = |&index: &usize| {
        let block = get_block_text(text, index);
        text.blocks[index].kind.is_body()
            && (is_prose(block)
                || SectionLabel::parse(block).is_some()
                || SectionLabel::starts_abstract(block))
    };
    let Some(body_index) = search_range.clone().find(starts_body) else { return };

    if SectionLabel::starts_abstract(get_block_text(text, body_index)) {
        extract_byline(text, title_index + 1..body_index);
        if !(0..title_index).any(|index| is_prose(get_block_text(text, index))) {
            mark_boilerplate(text, 0..title_index);
        }
        // Journals print affiliations at the bottom of the first page.
        for index in body_index..search_range.end {
            let is_on_title_page =
                text.blocks[index].page.is_some() && text.blocks[index].page == text.blocks[title_index].page;
            let block = get_block_text(text, index);
            if is_on_title_page && (is_affiliation(block) || block.starts_with(['∗', '†', '‡'])) {
                mark_boilerplate(text, index..index + 1);
            }
        }
    } else if body_index - title_index <= MAX_UNCONFIRMED_BYLINE_BLOCKS {
        let is_byline = |&index: &usize| {
            let block = get_block_text(text, index);
            // A contract's first sentence also names firms, and quotes the terms that it defines.
            text.blocks[index].kind != BlockKind::Row && is_affiliation(block) && !block.contains(['“', '"'])
        };
        if let Some(last) = (title_index + 1..body_index).rfind(is_byline) {
            extract_byline(text, title_index + 1..last + 1);
        }
    }
}

/// Extracts the authors and date from `byline`, and marks it as boilerplate. They override the metadata,
/// which records who typed the file and when it was saved.
fn extract_byline(text: &mut Text, byline: Range<usize>) {
    const MAX_AUTHORS: usize = 12;
    let mut authors = Vec::new();
    for index in byline.clone().filter(|&index| get_block_text(text, index).len() < 1000) {
        // A later line of two capitalized words may be a city, unless an affiliation follows it.
        if index == byline.start || index + 1 < byline.end && is_affiliation(get_block_text(text, index + 1))
        {
            authors.extend(names::parse_leading_names(get_block_text(text, index)));
        }
    }
    authors.truncate(MAX_AUTHORS);
    if !authors.is_empty() {
        text.author = Some(authors.join(", "));
    }
    text.date =
        byline.clone().find_map(|index| dates::parse_date(get_block_text(text, index))).or(text.date.take());
    mark_boilerplate(text, byline);
}
