//! Plain text. Its structure is inferred from blank lines, line lengths and capitalization.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;
use text::BlockKind;

use crate::builder::TextBuilder;
use crate::bytes::split_at_ascii;
use crate::dehyphenation::Dehyphenator;
use crate::heuristics::{
    display_width, ends_sentence, has_word, is_all_uppercase, is_heading_candidate, is_prose,
    starts_list_item, starts_lowercase, strip_section_number,
};
use crate::structure::{SectionLabel, is_affiliation};

/// A non-blank line, without its indentation and `>` quote markers.
struct Line<'a> {
    text: &'a str,
    indent: usize,
    width: usize,
    /// Whether a blank line or a horizontal rule follows.
    precedes_blank: bool,
    is_underlined: bool,
    /// The page number. A form feed starts a new page.
    page: u32,
}

pub fn parse_text(source: &str, builder: &mut TextBuilder) {
    let mut lines = collect_lines(source);
    let dehyphenator = Dehyphenator::from_lines(lines.iter().map(|line| line.text));
    let has_pages = lines.last().is_some_and(|line| line.page > 1);
    let running_headers = take_running_headers(&mut lines);
    let wrap_width = detect_wrap_width(&lines);

    let mut block = String::new();
    let mut start = 0;
    while start < lines.len() {
        let rest = &lines[start..];
        let follows_blank = start == 0 || lines[start - 1].precedes_blank;
        let title_line_count = if start == 0 { count_title_lines(rest, wrap_width) } else { 0 };
        let (kind, line_count) = if title_line_count > 0 {
            (BlockKind::Title, title_line_count)
        } else {
            classify_next_block(rest, follows_blank, wrap_width)
        };
        block.clear();
        for line in &rest[..line_count] {
            dehyphenator.join_line(&mut block, line.text);
        }
        if kind == BlockKind::Row {
            block = block.replace("   ", "\t");
        }
        builder.page = has_pages.then_some(rest[0].page);
        builder.push(kind, &block);
        start += line_count;
    }
    for line in running_headers {
        builder.push(BlockKind::Boilerplate, line);
    }
    builder.page_count = builder.page;
}

/// Splits `source` at LF, CRLF or CR.
pub fn split_lines(source: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = (!source.is_empty()).then(|| split_at_ascii(source.trim_suffix('\n'), b'\n'));
    lines.into_iter().flatten().flat_map(|line| split_at_ascii(line.trim_end_matches('\r'), b'\r'))
}

/// Whether `line` repeats a single punctuation character, as an underline or a separator does.
pub fn is_horizontal_rule(line: &str) -> bool {
    let rule_character = line.chars().next().filter(|&c| "=-_*~#^+\"`".contains(c));
    line.len() >= 3
        && rule_character.is_some_and(|rule_character| line.chars().all(|c| c == rule_character || c == ' '))
}

fn collect_lines(source: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    for (page, source) in (1..).zip(split_at_ascii(source, b'\x0c')) {
        for raw in split_lines(source) {
            let text = raw.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '>' | '\u{feff}'));
            let (indent, text) = (raw.len() - text.len(), text.trim_end());
            if !text.is_empty() && !is_horizontal_rule(text) {
                lines.push(Line {
                    text,
                    indent,
                    width: display_width(text),
                    precedes_blank: false,
                    is_underlined: false,
                    page,
                });
            } else if let Some(last) = lines.last_mut() {
                last.is_underlined |=
                    !last.precedes_blank && text.len().abs_diff(last.width) <= 3 && !text.is_empty();
                last.precedes_blank = true;
            }
        }
    }
    lines
}

/// Removes and returns the running headers: lines that recur once per page with different page numbers.
fn take_running_headers<'a>(lines: &mut Vec<Line<'a>>) -> Vec<&'a str> {
    const MIN_PAGE_LINES: usize = 30;
    let strip_page_number = |line: &'a str| {
        let header_text = line.trim_matches(|c: char| c.is_ascii_digit());
        Some(header_text.trim()).filter(|trimmed| trimmed.len() < header_text.len() && trimmed.len() >= 25)
    };
    let mut occurrences: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, line) in lines.iter().enumerate() {
        if let Some(header_text) = strip_page_number(line.text) {
            occurrences.entry(header_text).or_default().push(index);
        }
    }
    let is_next_page =
        |pair: &[usize]| pair[1] - pair[0] >= MIN_PAGE_LINES && lines[pair[0]].text != lines[pair[1]].text;
    occurrences.retain(|_, indexes| indexes.len() >= 3 && indexes.windows(2).all(is_next_page));
    let headers = lines.extract_if(.., |line| {
        strip_page_number(line.text).is_some_and(|header_text| occurrences.contains_key(header_text))
    });
    headers.map(|line| line.text).collect()
}

/// Returns the median width of lines that end in mid-sentence, or `None` if the text is not hard-wrapped.
fn detect_wrap_width(lines: &[Line]) -> Option<usize> {
    let adjacent_pairs = || lines.windows(2).filter(|pair| !pair[0].precedes_blank && pair[0].width >= 24);
    let is_continuation = |next: &str| next.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
    let wrapped_pairs = adjacent_pairs()
        .filter(|pair| !ends_sentence(pair[0].text) && is_continuation(pair[1].text) && pair[1].width <= 250);
    let mut widths: Vec<usize> = wrapped_pairs.map(|pair| pair[0].width).collect();
    let middle = widths.len() / 2;
    (widths.len() * 8 > adjacent_pairs().count()).then(|| *widths.select_nth_unstable(middle).1)
}

/// Returns the kind and line count of the first block in `lines`.
fn classify_next_block(lines: &[Line], follows_blank: bool, wrap_width: Option<usize>) -> (BlockKind, usize) {
    let first = &lines[0];
    if is_row(first.text) {
        return (BlockKind::Row, 1);
    }
    let is_uppercase_heading = |line: &Line| is_all_uppercase(line.text) && is_heading_candidate(line.text);
    if is_heading(first, lines.get(1), wrap_width) {
        let may_span_two_lines = !first.precedes_blank
            && is_uppercase_heading(first)
            && first.width >= 24
            && SectionLabel::parse(first.text).is_none();
        let second = lines.get(1).filter(|next| {
            may_span_two_lines && is_uppercase_heading(next) && strip_section_number(next.text).is_none()
        });
        return (BlockKind::Heading, 1 + usize::from(second.is_some()));
    }
    let continues = |&index: &usize| {
        continues_paragraph(&lines[index - 1], &lines[index], wrap_width)
            && (!is_heading(&lines[index], lines.get(index + 1), wrap_width)
                || is_mid_sentence(&lines[index - 1], wrap_width))
    };
    let line_count = 1 + (1..lines.len()).take_while(continues).count();
    let precedes_text = lines.get(1).is_some_and(|next| next.width > first.width && next.width >= 40);
    let is_isolated_label = follows_blank
        && first.precedes_blank
        && first.width <= 60
        && precedes_text
        && is_heading_candidate(first.text);
    let is_heading =
        is_isolated_label && first.text.ends_with(char::is_alphanumeric) && !starts_list_item(first.text);
    (if is_heading { BlockKind::Heading } else { BlockKind::Paragraph }, line_count)
}

fn is_row(line: &str) -> bool {
    // The forward search is vectorized. `str::rfind` is not, nor is `str::contains` for this needle.
    static SPACES: LazyLock<Finder> = LazyLock::new(|| Finder::new("   "));
    let find_spaces = || SPACES.find(line.as_bytes()).and_then(|_| line.rfind("   "));
    let gap_offset = memchr::memrchr(b'\t', line.as_bytes()).or_else(find_spaces);
    gap_offset.is_some_and(|offset| line[..offset].trim_end().len() > 4 && !ends_sentence(&line[..offset]))
}

fn is_mid_sentence(line: &Line, wrap_width: Option<usize>) -> bool {
    let last_word = line.text.rsplit(' ').next().unwrap_or_default();
    wrap_width.is_some_and(|wrap_width| line.width * 10 >= wrap_width * 8)
        && last_word.len() <= 3
        && last_word.chars().all(char::is_lowercase)
}

fn is_heading(line: &Line, next: Option<&Line>, wrap_width: Option<usize>) -> bool {
    if line.width > 120 || starts_lowercase(line.text) {
        return false;
    }
    let is_continued = !line.precedes_blank && next.is_some_and(|next| starts_lowercase(next.text));
    let is_short = line.width * 10 < wrap_width.unwrap_or(80) * 9;
    let numbered = strip_section_number(line.text)
        .filter(|name| name.starts_with(char::is_uppercase) && !name.contains([',', ':']));
    // "3. Stir well" between "2." and "4." is a list item.
    let is_section = numbered.is_some()
        && is_short
        && next.is_some_and(|next| next.width > line.width && !starts_list_item(next.text));
    line.is_underlined
        || !is_continued && SectionLabel::parse(line.text).is_some()
        || !is_continued
            && (is_section || is_all_uppercase(line.text) && (is_short || numbered.is_some()))
            && is_heading_candidate(line.text)
}

/// Whether `next` continues the paragraph of `line`.
fn continues_paragraph(line: &Line, next: &Line, wrap_width: Option<usize>) -> bool {
    if is_row(next.text) {
        return false;
    }
    let is_unterminated = !ends_sentence(line.text) && !line.text.ends_with(':');
    let Some(wrap_width) = wrap_width else {
        return !line.precedes_blank
            && is_unterminated
            && line.width >= 40
            && starts_lowercase(next.text)
            && !starts_list_item(next.text);
    };
    let width_with_next_word =
        line.width + 1 + display_width(next.text.split(' ').next().unwrap_or_default()).min(20);
    let reaches_percent =
        |percent: usize| width_with_next_word * 100 >= wrap_width * percent && line.width <= wrap_width * 2;
    if line.precedes_blank || starts_list_item(next.text) {
        // In double-spaced text, only sentence boundaries mark the end of a paragraph.
        is_unterminated && reaches_percent(90) && starts_lowercase(next.text) && !starts_list_item(next.text)
    } else if starts_lowercase(next.text) || next.text.starts_with([',', '.', ')', ';', ':']) {
        reaches_percent(50) || next.width * 2 >= wrap_width || !has_word(line.text)
    } else if is_unterminated {
        reaches_percent(80) || next.width <= 2
    } else {
        reaches_percent(100) && next.indent <= line.indent
    }
}

/// Returns the number of lines in the title, which is zero if there is none.
fn count_title_lines(lines: &[Line], wrap_width: Option<usize>) -> usize {
    let [first, second, ..] = lines else { return 0 };
    let is_sentence = first.text.ends_with(['.', '。'])
        && (first.width > 100 || !first.precedes_blank || second.width < 100);
    if first.width > 200
        || is_sentence
        || first.text.ends_with([',', ';', '!']) && first.width < 30
        || is_row(first.text)
        || starts_list_item(first.text)
    {
        return 0;
    }
    // A paper's title extends to the author line, which directly precedes the first affiliation.
    let lines_with_words = || {
        lines
            .iter()
            .enumerate()
            .take(8)
            .filter(|(_, line)| has_word(line.text) && !line.text.starts_with('['))
    };
    let affiliation = lines_with_words().skip(1).position(|(_, line)| is_affiliation(line.text));
    let author_line_index =
        affiliation.and_then(|position| lines_with_words().nth(position)).map_or(0, |(index, _)| index);
    let continues_title = |&index: &usize| {
        let (line, next) = (&lines[index - 1], &lines[index]);
        let is_name = next.text.contains([',', '[']) || next.text.contains(". ") || !has_word(next.text);
        let is_unterminated = line.text.ends_with([':', '-'])
            || starts_lowercase(line.text.rsplit(' ').next().unwrap_or_default())
                && is_mid_sentence(line, Some(20));
        !line.precedes_blank
            && next.width <= 100
            && (is_unterminated
                || starts_lowercase(next.text)
                || index < author_line_index && !is_name && line.text.ends_with(char::is_alphanumeric))
    };
    let line_count = 1 + (1..lines.len().min(4)).take_while(continues_title).count();
    let (last, Some(next)) = (&lines[line_count - 1], lines.get(line_count)) else { return 0 };
    let starts_paragraph = line_count > 3
        || line_count > 1 && (ends_sentence(last.text) || last.text.ends_with(':'))
        || author_line_index == 0
            && continues_paragraph(last, next, wrap_width)
            && SectionLabel::parse(next.text).is_none()
        || is_prose(first.text) && !first.precedes_blank && next.width < first.width;
    if starts_paragraph || last.text.ends_with(',') || starts_lowercase(first.text) && !last.precedes_blank {
        0
    } else {
        line_count
    }
}
