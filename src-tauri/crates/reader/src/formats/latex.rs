//! LaTeX. Commands are removed and their text is kept; formulas, listings and the bibliography become
//! separate blocks. No macro is expanded and no other file is read.

use text::BlockKind;

use super::plain::split_lines;
use crate::builder::{LINE_BREAK, TextBuilder};
use crate::limits::MAX_NESTING_DEPTH;

pub fn parse_latex(source: &str, builder: &mut TextBuilder) {
    let source: String = split_lines(source).flat_map(strip_comment).collect();
    let is_preamble = source.contains("\\begin{document}");
    let mut parser =
        Parser { builder, paragraph: String::new(), kind: BlockKind::Paragraph, is_preamble, depth: 0 };
    parser.parse_source(&source);
    parser.end_block();
}

/// Returns `line` without its comment, and its line terminator, which a comment also removes.
fn strip_comment(line: &str) -> [&str; 2] {
    let comment = line.match_indices('%').find(|(offset, _)| !line[..*offset].ends_with('\\'));
    comment.map_or([line.trim(), "\n"], |(offset, _)| [line[..offset].trim_start(), ""])
}

struct Parser<'a> {
    builder: &'a mut TextBuilder,
    paragraph: String,
    kind: BlockKind,
    is_preamble: bool,
    depth: u32,
}

impl Parser<'_> {
    fn parse_source(&mut self, mut rest: &str) {
        while let Some(offset) = rest.find(['\\', '{', '}', '$', '~', '&', '\n']) {
            self.paragraph.push_str(&rest[..offset]);
            let special_byte = rest.as_bytes()[offset];
            rest = &rest[offset + 1..];
            match special_byte {
                b'\\' => self.parse_command(&mut rest),
                b'$' if consume_prefix(&mut rest, "$") => {
                    self.push_block(BlockKind::Code, consume_until(&mut rest, "$$"))
                }
                b'$' => self.push_inline_formula(consume_until(&mut rest, "$")),
                b'&' => self.paragraph.push('\t'),
                b'\n' if rest.starts_with('\n') => self.end_block(),
                b'\n' | b'~' => self.paragraph.push(' '),
                _ => {}
            }
        }
        self.paragraph.push_str(rest);
    }

    fn parse_command(&mut self, rest: &mut &str) {
        let letter_count = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let name;
        (name, *rest) = rest.split_at(rest.ceil_char_boundary(letter_count.max(1)));
        if letter_count > 0 {
            consume_prefix(rest, "*");
        }
        match name {
            "begin" => self.begin_environment(consume_argument(rest).trim_end_matches('*'), rest),
            "end" => {
                let environment = consume_argument(rest).trim_end_matches('*');
                self.end_block();
                self.is_preamble |= environment == "document";
                if matches!(environment, "thebibliography" | "tabular" | "tabularx" | "longtable") {
                    self.kind = BlockKind::Paragraph;
                }
            }
            "title" => self.parse_argument_as(BlockKind::Title, rest),
            "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph" | "frametitle"
            | "subtitle" => {
                self.parse_argument_as(BlockKind::Heading, rest);
            }
            "author" | "date" | "thanks" | "affiliation" | "institute" | "address" | "email" => {
                let first_index = self.builder.block_count();
                self.parse_argument_as(BlockKind::Boilerplate, rest);
                let value = self
                    .builder
                    .text
                    .blocks
                    .get(first_index)
                    .map(|block| self.builder.text.content[block.range.clone()].to_owned());
                self.builder.set_property(
                    if name == "author" { "creator" } else { name },
                    &value.unwrap_or_default(),
                );
            }
            "caption" | "keywords" => self.parse_argument_as(BlockKind::Paragraph, rest),
            "footnote" => {
                self.paragraph.push_str(" (");
                self.parse_nested(consume_argument(rest));
                self.paragraph.push(')');
            }
            "item" | "par" | "bibitem" => {
                self.end_block();
                if name == "bibitem" {
                    consume_argument(rest);
                }
            }
            "\\" | "newline" | "and" => {
                skip_optional_arguments(rest);
                if self.kind == BlockKind::Row {
                    self.end_block()
                } else {
                    self.paragraph.push(if name == "and" { ',' } else { LINE_BREAK })
                }
            }
            "[" => self.push_block(BlockKind::Code, consume_until(rest, "\\]")),
            "(" => self.push_inline_formula(consume_until(rest, "\\)")),
            "verb" => {
                let delimiter;
                (delimiter, *rest) = rest.split_at(rest.ceil_char_boundary(1));
                self.paragraph.push_str(consume_until(rest, delimiter));
            }
            "def" => {
                *rest = &rest[rest.find('{').unwrap_or(0)..];
                consume_argument(rest);
            }
            _ => self.parse_symbol_or_markup(name, rest),
        }
    }

    fn parse_symbol_or_markup(&mut self, name: &str, rest: &mut &str) {
        if let Some(accent) = lookup_accent(name) {
            self.paragraph
                .extend(consume_argument(rest).trim_start_matches('\\').chars().take(1).chain([accent]));
        } else if let Some(text) = lookup_symbol(name) {
            self.paragraph.push_str(text);
            if text.starts_with(char::is_lowercase) {
                consume_prefix(rest, " ");
            }
        } else {
            for _ in 0..count_non_text_arguments(name) {
                consume_argument(rest);
            }
            skip_optional_arguments(rest);
        }
    }

    fn begin_environment(&mut self, environment: &str, rest: &mut &str) {
        self.end_block();
        match environment {
            "document" => self.is_preamble = false,
            "abstract" => self.push_block(BlockKind::Heading, "Abstract"),
            "verbatim" | "Verbatim" | "lstlisting" | "minted" | "equation" | "align" | "alignat"
            | "eqnarray" | "gather" | "multline" | "displaymath" | "algorithmic" | "tikzpicture"
            | "comment" | "filecontents" => {
                let content = consume_until(rest, &format!("\\end{{{environment}"));
                consume_until(rest, "}");
                if !matches!(environment, "tikzpicture" | "comment" | "filecontents") {
                    self.push_block(BlockKind::Code, content);
                }
            }
            "thebibliography" | "tabular" | "longtable" | "tabularx" | "minipage" | "multicols"
            | "wrapfigure" | "subfigure" => {
                for _ in 0..1 + u8::from(matches!(environment, "tabularx" | "wrapfigure")) {
                    consume_argument(rest);
                }
                match environment {
                    "thebibliography" => self.kind = BlockKind::Boilerplate,
                    "tabular" | "longtable" | "tabularx" => self.kind = BlockKind::Row,
                    _ => {}
                }
            }
            _ => skip_optional_arguments(rest),
        }
    }

    /// Appends the letters and operators of an inline formula.
    fn push_inline_formula(&mut self, source: &str) {
        for (index, part) in source.split('\\').enumerate() {
            let part =
                if index == 0 { part } else { part.trim_start_matches(|c: char| c.is_ascii_alphabetic()) };
            self.paragraph.extend(part.chars().filter(|c| !"{}^_".contains(*c)));
        }
    }

    fn parse_argument_as(&mut self, kind: BlockKind, rest: &mut &str) {
        self.end_block();
        let outer = (std::mem::replace(&mut self.kind, kind), std::mem::take(&mut self.is_preamble));
        self.parse_nested(consume_argument(rest));
        self.end_block();
        (self.kind, self.is_preamble) = outer;
    }

    fn parse_nested(&mut self, source: &str) {
        self.depth += 1;
        if self.depth > MAX_NESTING_DEPTH {
            self.paragraph.push_str(source)
        } else {
            self.parse_source(source)
        }
        self.depth -= 1;
    }

    fn push_block(&mut self, kind: BlockKind, text: &str) {
        self.end_block();
        if !self.is_preamble {
            self.builder.push(kind, text);
        }
    }

    fn end_block(&mut self) {
        if !self.is_preamble && !self.paragraph.trim().is_empty() {
            let replacements = [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”")];
            self.builder.push(
                self.kind,
                &replacements.iter().fold(self.paragraph.clone(), |text, (from, to)| text.replace(from, to)),
            );
        }
        self.paragraph.clear();
    }
}

fn consume_prefix(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn consume_until<'a>(rest: &mut &'a str, terminator: &str) -> &'a str {
    let content;
    (content, *rest) = rest.split_once(terminator).unwrap_or((rest, ""));
    content
}

fn skip_optional_arguments(rest: &mut &str) {
    while rest.starts_with('[') && rest.bytes().take(500).any(|byte| byte == b']') {
        consume_until(rest, "]");
    }
}

/// Consumes and returns the next brace group, or else the next command or character.
fn consume_argument<'a>(rest: &mut &'a str) -> &'a str {
    skip_optional_arguments(rest);
    *rest = rest.trim_start_matches(' ');
    let (mut depth, mut is_escaped) = (0, false);
    let is_argument_end = |c: char| {
        depth += if is_escaped { 0 } else { i32::from(c == '{') - i32::from(c == '}') };
        is_escaped = c == '\\' && !is_escaped;
        depth <= 0 && !is_escaped
    };
    let argument;
    (argument, *rest) = rest
        .split_at(rest.find(is_argument_end).map_or(rest.len(), |last| rest.ceil_char_boundary(last + 1)));
    argument.strip_prefix('{').map_or(argument, |content| content.trim_suffix('}'))
}

/// Returns the number of arguments of command `name` that are keys, files or lengths, and not text.
fn count_non_text_arguments(name: &str) -> u8 {
    match name {
        "newenvironment" | "renewenvironment" | "definecolor" | "addcontentsline" => 3,
        "newcommand"
        | "renewcommand"
        | "providecommand"
        | "setlength"
        | "addtolength"
        | "setcounter"
        | "multicolumn"
        | "multirow"
        | "rule"
        | "resizebox"
        | "fontsize"
        | "newtheorem"
        | "DeclareMathOperator" => 2,
        "label" | "ref" | "eqref" | "pageref" | "autoref" | "cref" | "Cref" | "includegraphics" | "input"
        | "include" | "href" | "bibliography" | "bibliographystyle" | "usepackage" | "documentclass"
        | "vspace" | "hspace" | "color" | "textcolor" | "index" | "pagestyle" | "thispagestyle" | "cline"
        | "cmidrule" | "hypersetup" | "lstset" | "selectlanguage" | "pagenumbering" | "parbox"
        | "scalebox" | "inst" => 1,
        _ => u8::from(name.contains("cite")),
    }
}

fn lookup_accent(name: &str) -> Option<char> {
    const COMBINING_MARKS: [char; 13] = [
        '\u{300}', '\u{301}', '\u{302}', '\u{303}', '\u{304}', '\u{306}', '\u{307}', '\u{308}', '\u{30a}',
        '\u{30b}', '\u{30c}', '\u{327}', '\u{328}',
    ];
    "`'^~=u.\"rHvck".find(name).filter(|_| name.len() == 1).map(|index| COMBINING_MARKS[index])
}

fn lookup_symbol(name: &str) -> Option<&str> {
    Some(match name {
        "%" | "&" | "$" | "#" | "_" | "{" | "}" | "LaTeX" | "TeX" => name,
        " " | "," | ";" | "\n" | "quad" | "qquad" | "hfill" => " ",
        "ldots" | "dots" => "…",
        "ss" => "ß",
        "ae" => "æ",
        "oe" => "œ",
        "aa" => "å",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "S" => "§",
        "euro" => "€",
        _ => return None,
    })
}
