//! reStructuredText. Inline markup is removed, and code becomes separate blocks.

use std::sync::LazyLock;

use regex::Regex;
use text::BlockKind;

use super::plain::split_lines;
use crate::builder::TextBuilder;
use crate::heuristics::starts_list_item;

const CODE_DIRECTIVES: [&str; 8] =
    ["code", "code-block", "sourcecode", "math", "doctest", "testcode", "raw", "parsed-literal"];
const BOILERPLATE_DIRECTIVES: [&str; 8] =
    ["toctree", "contents", "image", "include", "literalinclude", "index", "meta", "highlight"];

pub fn parse_rst(source: &str, builder: &mut TextBuilder) {
    let lines: Vec<&str> = split_lines(source).map(str::trim_end).collect();
    // The indentation of the enclosing directive, and the kind of the blocks inside it.
    let mut enclosing_directive: Option<(usize, BlockKind)> = None;
    for block in lines.split(|line| line.is_empty()).filter(|block| !block.is_empty()) {
        let first_line = block[0].trim_start();
        let indent = block[0].len() - first_line.len();
        enclosing_directive = enclosing_directive.filter(|&(outer_indent, _)| indent > outer_indent);
        if let Some((_, kind)) = enclosing_directive {
            builder.push(kind, &block.join("\n"));
        } else if let Some(markup) =
            first_line.strip_prefix("..").filter(|rest| rest.is_empty() || rest.starts_with(' '))
        {
            enclosing_directive =
                parse_directive(markup.trim(), &block[1..], builder).map(|kind| (indent, kind));
        } else if first_line.starts_with(">>>") {
            builder.push(BlockKind::Code, &block.join("\n"));
        } else {
            parse_text_block(block, builder);
            enclosing_directive = block[block.len() - 1].ends_with("::").then_some((indent, BlockKind::Code));
        }
    }
}

/// Returns the kind of the directive's content, unless that is prose.
fn parse_directive(markup: &str, rest: &[&str], builder: &mut TextBuilder) -> Option<BlockKind> {
    let (kind, argument) = match markup.split_once("::") {
        Some((name, _)) if CODE_DIRECTIVES.contains(&name) => (Some(BlockKind::Code), ""),
        Some((name, argument)) if BOILERPLATE_DIRECTIVES.contains(&name) || name.starts_with('|') => {
            (Some(BlockKind::Boilerplate), argument)
        }
        Some(("figure", _)) => (None, ""),
        Some((_, argument)) => (None, argument),
        None if markup.starts_with('[') => (None, markup.split_once(']').map_or("", |(_, note)| note)),
        // A comment, or the target of a link.
        None => (Some(BlockKind::Boilerplate), markup),
    };
    let is_option = |line: &&str| parse_field(line).is_some();
    let content: Vec<&str> =
        [argument].into_iter().chain(rest.iter().copied().filter(|line| !is_option(line))).collect();
    match kind {
        Some(kind) => builder.push(kind, &content.join("\n")),
        None => parse_text_block(&content, builder),
    }
    kind
}

fn parse_text_block(lines: &[&str], builder: &mut TextBuilder) {
    let is_border = |line: &str| {
        line.contains(['=', '-']) && line.contains([' ', '+']) && line.chars().all(|c| "=-+ ".contains(c))
    };
    let is_table = lines.len() > 1 && is_border(lines[0].trim());
    let mut paragraph = String::new();
    let flush_paragraph = |paragraph: &mut String, kind, builder: &mut TextBuilder| {
        builder.push(kind, &strip_inline_markup(&std::mem::take(paragraph)))
    };
    for line in lines.iter().map(|line| line.trim()) {
        if is_adornment(line) || is_table && is_border(line) {
            flush_paragraph(
                &mut paragraph,
                if builder.text.body().next().is_none() { BlockKind::Title } else { BlockKind::Heading },
                builder,
            );
        } else if is_table {
            builder.push(BlockKind::Row, &strip_inline_markup(&line.replace('|', "\t").replace("  ", "\t")));
        } else if let Some((name, value)) = parse_field(line).filter(|_| paragraph.is_empty()) {
            builder.set_property(if name == "Date" { "date" } else { name }, value);
            builder.push(BlockKind::Boilerplate, &format!("{name}: {value}"));
        } else {
            if starts_list_item(line) || line.starts_with("#. ") {
                flush_paragraph(&mut paragraph, BlockKind::Paragraph, builder);
            }
            let item = ["- ", "* ", "+ ", "#. ", "| "].iter().find_map(|bullet| line.strip_prefix(bullet));
            paragraph.extend([item.unwrap_or(line), "\n"]);
        }
    }
    flush_paragraph(&mut paragraph, BlockKind::Paragraph, builder);
}

fn is_adornment(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte.is_ascii_punctuation() && byte == line.as_bytes()[0])
}

fn parse_field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim_start().strip_prefix(':')?.split_once(':')?;
    (!name.is_empty() && !value.starts_with('`')).then(|| (name, value.trim()))
}

fn strip_inline_markup(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let patterns = [
            r"``([^`]+)``",
            r"(?::[a-z:+-]+:)?`~?([^`<]+?)[ \n]*(?:<[^>`]*>)?`_{0,2}",
            r"\*{1,2}([^* \n][^*]*)\*{1,2}",
            r" ?\[[#*0-9A-Za-z]+\]_",
            r"(:):\n",
        ];
        Regex::new(&patterns.join("|")).expect("the pattern is valid")
    });
    MARKUP.replace_all(text, "$1$2$3$4").into_owned()
}
