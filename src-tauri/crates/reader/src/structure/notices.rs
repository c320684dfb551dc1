//! Detects licence text, publishers' notices and lines of code by pattern.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use text::{BlockKind, Text};

use super::{get_block_text, mark_boilerplate};

/// A longer block only mentions a licence.
const MAX_NOTICE_BYTES: usize = 1000;
/// Notices occur within this distance of the start or end. Elsewhere the same phrases are content.
const EDGE_BYTES: usize = 12_000;
/// A phrase marks a block as a notice only if it starts before this offset.
const MAX_PHRASE_OFFSET: usize = 180;
const MAX_LEAD_BYTES: usize = 32;

fn compile_pattern(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).case_insensitive(true).build().expect("the pattern is valid")
}

// The patterns avoid large bounded repetitions such as `.{0,60}`, which multiply the automaton's states.
static NOTICE_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(concat!(
        r"^(©|copyright:? *(©|\(c\)|c? ?\d{4})|doi[: ]|isbn[: -]|issn[: ]|arxiv:|retrieved from .?http",
        r"|\W*(corresponding author|correspondence( to)?:|(to )?cite this article|received:? +\d.*accepted)",
        r"|academic editor:|general terms:|full list of author|e-?mail( address(es)?)?:",
        r"|categories and subject descriptors|[a-k]\.\d[.\d]* \[|(ams|acm|mathematics) subject classification",
        r"|sent from my |(to )?unsubscribe",
        r"|\W*this (work|research|material|study) (was|is|has been) (\w+ ){0,4}(supported|funded|sponsored))",
    ))
});
/// Each phrase as a lowercase lead, which matches at most [`MAX_LEAD_BYTES`], and the rest of its pattern.
const PHRASES: [(&str, &str); 7] = [
    ("mail ", r"[^.]*(is|are|may be|may contain) (\w+ )?(\w+ )?confidential"),
    ("permission to ", "(make digital|copy without fee)"),
    ("all rights reserved", r"\W*($|[^a-z])"),
    ("alle rechte vorbehalten", ""),
    ("tous droits réservés", ""),
    ("todos los derechos reservados", ""),
    ("(distributed|licensed|available) under ", "[^.]*creative commons"),
];
static NOTICE_PHRASE: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(&PHRASES.map(|(lead, rest)| [lead, rest].concat()).join("|")));
/// A prefilter for [`NOTICE_PHRASE`]. It is case-sensitive, which makes its literal search much faster.
static PHRASE_LEAD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&PHRASES.map(|(lead, _)| lead).join("|")).expect("the pattern is valid"));
static JOURNAL_LINE: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"doi[: ]+10\.|doi\.org/|vol(ume|\.)? \d+[,|] ?(no|issue|article|\d)"));

pub fn mark_notices_and_code(text: &mut Text) {
    let tail_start = text.content.len().saturating_sub(EDGE_BYTES);
    for block in text.blocks.iter_mut().filter(|block| block.kind.is_body()) {
        let block_text = &text.content[block.range.clone()];
        let is_near_edge = block.range.start < EDGE_BYTES || block.range.end > tail_start;
        if is_near_edge && block_text.len() <= MAX_NOTICE_BYTES && is_notice(block_text) {
            block.kind = BlockKind::Boilerplate;
        } else if block.kind == BlockKind::Paragraph && is_code(block_text) {
            block.kind = BlockKind::Code;
        }
    }
}

/// A notice at the end of a paragraph, as in a pasted abstract, does not make the paragraph a notice.
fn is_notice(block: &str) -> bool {
    let block = block.as_bytes();
    NOTICE_PREFIX.is_match(block)
        || has_early_phrase(block)
        || block.len() < 180 && JOURNAL_LINE.is_match(block)
}

/// Whether one of [`PHRASES`] starts before [`MAX_PHRASE_OFFSET`].
fn has_early_phrase(block: &[u8]) -> bool {
    let prefix = &block[..block.len().min(MAX_PHRASE_OFFSET + MAX_LEAD_BYTES)];
    PHRASE_LEAD.is_match(&prefix.to_ascii_lowercase())
        && NOTICE_PHRASE.find(block).is_some_and(|phrase| phrase.start() < MAX_PHRASE_OFFSET)
}

fn is_code(block: &str) -> bool {
    let is_call =
        || block.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == b'(');
    block.ends_with(" {")
        || block.ends_with(';')
            && block.len() < 120
            && (block.contains(" = ") || block.ends_with(");") && is_call())
        || ["#include ", "#!/", "// "].iter().any(|prefix| block.starts_with(prefix))
}

/// Marks Project Gutenberg's header and licence as boilerplate. Returns whether the header has a title.
pub fn mark_gutenberg(text: &mut Text) -> bool {
    static START_MARKER: LazyLock<Regex> = LazyLock::new(|| {
        compile_pattern(r"\*\*\* ?start of th(e|is) project gutenberg|\*end\*? ?the small print")
    });
    static END_MARKER: LazyLock<Regex> =
        LazyLock::new(|| compile_pattern(r"^[* ]*end of (the |this )?project gutenberg"));
    static CREDIT_LINE: LazyLock<Regex> = LazyLock::new(|| {
        compile_pattern(r"^(produced|e-?text prepared|transcribed) (by|from)|gutenberg|proofreading team")
    });
    const MAX_HEADER_BLOCKS: usize = 400;

    let block_count = text.blocks.len();
    if !(0..block_count.min(10)).any(|index| get_block_text(text, index).contains("Gutenberg")) {
        return false;
    }
    let mut has_title = false;
    let matches_block =
        |pattern: &Regex, text: &Text, index| pattern.is_match(get_block_text(text, index).as_bytes());
    let end = (0..block_count).find(|&index| matches_block(&END_MARKER, text, index));
    // Older books have the full licence before the text, and some have it after.
    if let Some(start) = (0..end.unwrap_or(block_count).min(MAX_HEADER_BLOCKS))
        .rfind(|&index| matches_block(&START_MARKER, text, index))
    {
        let find_field = |name| {
            (0..=start).find_map(|index| {
                get_block_text(text, index)
                    .lines()
                    .find_map(|line| Some(line.strip_prefix(name)?.trim().to_owned()))
            })
        };
        has_title = find_field("Title:").is_some();
        (text.title, text.author) =
            (find_field("Title:").or(text.title.clone()), find_field("Author:").or(text.author.clone()));
        mark_boilerplate(text, 0..start + 1);
        for index in start + 1..block_count.min(start + 8) {
            if matches_block(&CREDIT_LINE, text, index) {
                mark_boilerplate(text, index..index + 1);
            }
        }
    }
    if let Some(end) = end {
        mark_boilerplate(text, end..block_count);
    }
    has_title
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrase_is_a_notice_only_before_the_maximum_offset() {
        for phrase in
            ["Todos los DERECHOS reservados", "Tous droits réservés", "Distributed under a Creative Commons"]
        {
            assert!(is_notice(&format!("{}{phrase}", " ".repeat(MAX_PHRASE_OFFSET - 1))), "{phrase}");
            assert!(!is_notice(&format!("{}{phrase}", " ".repeat(MAX_PHRASE_OFFSET))), "{phrase}");
        }
    }
}
