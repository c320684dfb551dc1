//! Chooses between the title in a file's metadata and the title on its first page.

use std::path::Path;

use text::{BlockKind, Text};

use super::{SectionLabel, get_block_text, names};
use crate::Format;
use crate::heuristics::{
    display_width, fold_text, has_word, is_all_uppercase, is_prose, strip_section_number,
};

/// The number of leading body blocks that are searched for the title.
const TITLE_SEARCH_BLOCKS: usize = 12;

/// Whether `title` is neither a file name nor a program's placeholder.
pub fn is_valid_title(title: &str) -> bool {
    const PLACEHOLDERS: [&str; 32] = [
        "adobephotoshoppdf",
        "camscanner",
        "untitled",
        "untitleddocument",
        "untitledpresentation",
        "untitledspreadsheet",
        "notitle",
        "title",
        "titel",
        "unknown",
        "document",
        "dokument",
        "documento",
        "newdocument",
        "presentation",
        "powerpointpresentation",
        "powerpointpräsentation",
        "présentationpowerpoint",
        "slide",
        "folie",
        "noslidetitle",
        "sheet",
        "book",
        "page",
        "scan",
        "scanneddocument",
        "chapter",
        "unbenannt",
        "sanstitre",
        "sintítulo",
        "无标题",
        "nosubject",
    ];
    const INTERMEDIATE_EXTENSIONS: [&str; 10] =
        [".pages", ".key", ".dvi", ".ps", ".eps", ".indd", ".qxd", ".qxp", ".fm", ".tmp"];
    if title.len() > 750 || display_width(title) > 250 || !has_word(title) {
        return false;
    }
    let lowercase = title.to_lowercase();
    let is_file_name = Format::from_path(Path::new(title)).is_some()
        || INTERMEDIATE_EXTENSIONS.iter().any(|extension| lowercase.ends_with(extension))
        || ["microsoft word - ", "microsoft powerpoint - ", "chapter ", "file:", "/"]
            .iter()
            .any(|prefix| lowercase.starts_with(prefix))
        || lowercase.starts_with("the project gutenberg e")
        || title.contains(":\\")
        || title.contains("://")
        || title.is_ascii()
            && !title.contains(' ')
            && (title.contains('_') || title.matches(char::is_numeric).count() > 3);
    let name = fold_text(title);
    // A scanner's built-in OCR leaves these characters inside words.
    let garbled_words = title.split(' ').filter(|word| {
        word.trim_matches(|c: char| !c.is_alphabetic()).contains(['»', '«', '*', ';', '^', '~'])
    });
    garbled_words.count() < 2
        && !is_file_name
        && !PLACEHOLDERS.contains(&name.trim_end_matches(char::is_numeric))
}

/// Sets the title, and leaves at most one block of that kind.
pub fn choose_title(text: &mut Text, is_title_trusted: bool) {
    let body = (0..text.blocks.len()).filter(|&index| text.blocks[index].kind.is_body());
    let leading_indexes: Vec<usize> = body.take(TITLE_SEARCH_BLOCKS).collect();
    let is_title_candidate = |index: &usize| {
        is_valid_title(get_block_text(text, *index))
            && SectionLabel::parse(get_block_text(text, *index)).is_none()
    };
    let candidates = || leading_indexes.iter().copied().filter(is_title_candidate);

    let metadata_title = text.title.as_deref().map(fold_text);
    let matching_index = metadata_title.as_ref().and_then(|metadata_title| {
        candidates().find(|&index| *metadata_title == fold_text(get_block_text(text, index)))
    });
    // Metadata is often inherited from a template, so a visible title takes precedence.
    let find_visible_title = || {
        leading_indexes
            .iter()
            .copied()
            .find(|index| text.blocks[*index].kind == BlockKind::Title && is_title_candidate(index))
    };
    let find_first_heading = || {
        let before_prose = leading_indexes
            .iter()
            .copied()
            .take(4)
            .take_while(|&index| !is_prose(get_block_text(text, index)));
        let heading = before_prose.into_iter().find(|&index| text.blocks[index].kind == BlockKind::Heading);
        heading.filter(|index| {
            metadata_title.is_none()
                && is_title_candidate(index)
                && strip_section_number(get_block_text(text, *index)).is_none()
        })
    };
    let find_boilerplate_title = || {
        let mut leading_indexes = 0..text.blocks.len().min(TITLE_SEARCH_BLOCKS * 4);
        leading_indexes.find(|&index| text.title.as_deref() == Some(get_block_text(text, index)))
    };
    let title_index = matching_index
        .or_else(find_visible_title)
        .or_else(find_first_heading)
        .or_else(find_boilerplate_title);

    for block in text.blocks.iter_mut().filter(|block| block.kind == BlockKind::Title) {
        block.kind = BlockKind::Heading;
    }
    if let Some(index) = title_index {
        text.blocks[index].kind = BlockKind::Title;
        if matching_index.is_none() && !(is_title_trusted && metadata_title.is_some()) {
            // A trailing colon, as in "Things to pack:", introduces a list.
            text.title = Some(join_title_lines(text, index).trim_end_matches(':').to_owned());
        }
    }
}

/// Returns the title at `index`, joined with the next heading if a manual line break split them.
fn join_title_lines(text: &Text, index: usize) -> String {
    let first =
        get_block_text(text, index).trim_end_matches(['*', '∗', '†', '‡', '⋆', ' ']).replace('\t', " ");
    let headings = (index + 1..text.blocks.len())
        .take(200)
        .filter(|&other| text.blocks[other].kind == BlockKind::Heading);
    let is_only_uppercase_heading =
        || headings.clone().filter(|&other| is_all_uppercase(get_block_text(text, other))).eq([index + 1]);
    let second =
        headings.clone().next().filter(|&next| next == index + 1).map(|next| get_block_text(text, next));
    let is_person = |line: &str| line.contains(". ") && !names::parse_leading_names(line).is_empty();
    let is_fragment = |second| {
        first.split(' ').count() <= 2
            && is_all_uppercase(second)
            && strip_section_number(second).is_none()
            && text.blocks.get(index + 2).is_some_and(|third| third.kind == BlockKind::Heading)
    };
    match second.filter(|second| {
        SectionLabel::parse(second).is_none()
            && !is_person(second)
            && display_width(&first) + display_width(second) <= 100
    }) {
        Some(second)
            if first.ends_with(':')
                || is_all_uppercase(&first) && (is_fragment(second) || is_only_uppercase_heading()) =>
        {
            format!("{first} {second}")
        }
        _ => first,
    }
}
