//! Rich Text Format: nested groups of control words and text, in the code page of each font.

use encoding_rs::{Encoding, WINDOWS_1252};
use rustc_hash::FxHashMap;

use crate::builder::{LINE_BREAK, Style, TextBuilder};
use crate::decode::repair_mojibake;
use crate::{Error, Result};

/// The destination of a group's text.
#[derive(Clone, Copy, PartialEq, Default)]
enum Destination {
    #[default]
    Body,
    /// A footnote, comment or text box, which is emitted after its containing paragraph.
    Note,
    HeaderFooter,
    Fonts,
    Styles,
    Property(&'static str),
    Ignored,
}

#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    font: i32,
    style: i32,
    half_points: i32,
    is_bold: bool,
    is_hidden: bool,
    is_in_table: bool,
    /// The number of fallback characters after each `\u`, minus one.
    extra_fallback_count: i32,
}

#[derive(Default)]
struct Paragraph {
    text: String,
    style: Option<Style>,
}

#[derive(Default)]
struct Parser {
    group: Group,
    group_stack: Vec<Group>,
    code_page: Option<&'static Encoding>,
    fonts: FxHashMap<i32, &'static Encoding>,
    styles: FxHashMap<i32, String>,
    /// Text that has not been decoded yet.
    pending_bytes: Vec<u8>,
    pending_utf16: Vec<u16>,
    skip_count: i32,
    body: Paragraph,
    secondary: Paragraph,
    deferred_paragraphs: Vec<(Destination, Paragraph)>,
    row_start: Option<usize>,
    created: [i32; 3],
}

pub fn parse_rtf(source: &[u8], builder: &mut TextBuilder) -> Result<()> {
    let mut parser = Parser::default();
    let mut rest = &source[source.iter().position(|&byte| byte == b'{').unwrap_or(0)..];
    let mut is_optional = false;
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match (byte, after) {
            (b'{', _) => parser.open_group(),
            (b'}', _) => parser.close_group(builder),
            (b'\r' | b'\n' | 0, _) => {}
            (b'\\', [b'\'', high, low, after @ ..]) => {
                let digit = |digit: &u8| char::from(*digit).to_digit(16).unwrap_or(0) as u8;
                parser.push_byte(digit(high) << 4 | digit(low));
                rest = after;
            }
            (b'\\', [b'*', after @ ..]) => (is_optional, rest) = (true, after),
            (b'\\', [literal @ (b'\\' | b'{' | b'}'), after @ ..]) => {
                parser.push_byte(*literal);
                rest = after;
            }
            (b'\\', [_, ..]) => {
                let (word, number);
                (word, number, rest) = split_control_word(after);
                if word == b"bin" {
                    rest = rest.get(number.unwrap_or(0).max(0) as usize..).unwrap_or_default();
                }
                parser.handle_control_word(word, number, std::mem::take(&mut is_optional), builder);
            }
            _ => parser.push_byte(byte),
        }
    }
    // Some writers emit unbalanced braces, but a complete file always ends with `}`.
    if !parser.group_stack.is_empty() && source.iter().rfind(|byte| byte.is_ascii_graphic()) != Some(&b'}')
        || parser.group_stack.len() > 2
    {
        return Err(Error::Truncated);
    }
    parser.group.destination = Destination::Body;
    parser.end_paragraph(builder);
    builder.set_date(&format!("{}-{}-{}", parser.created[0], parser.created[1], parser.created[2]));
    Ok(())
}

/// Splits the input after a backslash into the control word or symbol, its parameter, and the rest.
fn split_control_word(source: &[u8]) -> (&[u8], Option<i32>, &[u8]) {
    let letter_count = source.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    if letter_count == 0 {
        return (&source[..1], None, &source[1..]);
    }
    let (word, rest) = source.split_at(letter_count);
    let sign = usize::from(matches!(rest, [b'-', b'0'..=b'9', ..]));
    let (number, rest) =
        rest.split_at(sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    (word, str::from_utf8(number).ok().and_then(|number| number.parse().ok()), rest.trim_prefix(b" "))
}

impl Parser {
    fn open_group(&mut self) {
        self.flush_pending_text();
        self.group_stack.push(self.group);
    }

    fn close_group(&mut self, builder: &mut TextBuilder) {
        self.flush_pending_text();
        self.skip_count = 0;
        let outer = self.group_stack.pop().unwrap_or_default();
        match self.group.destination {
            Destination::Styles => {
                let name = std::mem::take(&mut self.secondary).text;
                self.styles.entry(self.group.style).or_insert(name.trim_end_matches(';').trim().to_owned());
            }
            destination if destination == outer.destination => {}
            Destination::Property(name) => {
                builder.set_property(name, &std::mem::take(&mut self.secondary).text)
            }
            Destination::Note | Destination::HeaderFooter => self.end_paragraph(builder),
            _ => {}
        }
        self.group = outer;
    }

    fn handle_control_word(
        &mut self,
        word: &[u8],
        number: Option<i32>,
        is_optional: bool,
        builder: &mut TextBuilder,
    ) {
        if word == b"u" {
            if !self.pending_bytes.is_empty() {
                self.flush_pending_text();
            }
            self.pending_utf16.push(number.unwrap_or(0) as u16);
            self.skip_count = 1 + self.group.extra_fallback_count;
            return;
        }
        self.flush_pending_text();
        self.skip_count = 0;
        let (is_enabled, number) = (number != Some(0), number.unwrap_or(0));
        let is_skipped = self.group.destination == Destination::Ignored;
        match word {
            b"yr" | b"mo" | b"dy" => {
                let part = &mut self.created[usize::from(word != b"yr") + usize::from(word == b"dy")];
                *part = if *part == 0 { number } else { *part };
            }
            b"title" | b"author" => {
                self.group.destination =
                    Destination::Property(if word == b"title" { "title" } else { "creator" })
            }
            _ if is_skipped => {}
            b"par" | b"sect" | b"page" | b"column" | b"cell" | b"nestcell" | b"\n" | b"\r" => {
                self.end_paragraph(builder)
            }
            b"row" => {
                if let Some(first_index) = self.row_start.take() {
                    builder.merge_row(first_index);
                }
            }
            b"pard" => (self.group.style, self.group.is_in_table) = (0, false),
            b"plain" => {
                (self.group.is_bold, self.group.is_hidden, self.group.half_points) = (false, false, 0)
            }
            b"intbl" => self.group.is_in_table = true,
            b"s" => self.group.style = number,
            b"f" | b"deff" => self.group.font = number,
            b"fs" => self.group.half_points = number,
            b"b" => self.group.is_bold = is_enabled,
            b"v" | b"deleted" => self.group.is_hidden = is_enabled,
            b"uc" => self.group.extra_fallback_count = number.clamp(0, 8) - 1,
            b"ansicpg" => self.code_page = codepage::to_encoding(number as u16),
            b"mac" => self.code_page = Some(encoding_rs::MACINTOSH),
            b"fcharset" => {
                self.fonts.extend(lookup_font_encoding(number).map(|encoding| (self.group.font, encoding)))
            }
            b"fonttbl" => self.group.destination = Destination::Fonts,
            b"stylesheet" => self.group.destination = Destination::Styles,
            b"footnote" | b"annotation" | b"shptxt" | b"dptxbxtext" => {
                self.group.destination = Destination::Note
            }
            b"header" | b"headerl" | b"headerr" | b"headerf" | b"footer" | b"footerl" | b"footerr"
            | b"footerf" => {
                self.group.destination = Destination::HeaderFooter;
            }
            b"info" | b"colortbl" | b"pict" | b"pntext" | b"listtext" | b"fldinst" | b"shprslt"
            | b"nonshppict" | b"sp" | b"xe" | b"tc" | b"nonesttables" => {
                self.group.destination = Destination::Ignored
            }
            b"shpinst" => {}
            _ if is_optional => self.group.destination = Destination::Ignored,
            _ => {
                if let Some(symbol) = lookup_symbol(word) {
                    self.write_text(symbol.encode_utf8(&mut [0; 4]));
                }
            }
        }
    }

    fn push_byte(&mut self, byte: u8) {
        if self.skip_count > 0 {
            self.skip_count -= 1;
        } else if self.group.destination != Destination::Ignored {
            if !self.pending_utf16.is_empty() {
                self.flush_pending_text();
            }
            self.pending_bytes.push(byte);
        }
    }

    fn flush_pending_text(&mut self) {
        if !self.pending_bytes.is_empty() || !self.pending_utf16.is_empty() {
            let encoding =
                self.fonts.get(&self.group.font).copied().or(self.code_page).unwrap_or(WINDOWS_1252);
            let text = String::from_utf16_lossy(&self.pending_utf16)
                + &encoding.decode_without_bom_handling(&self.pending_bytes).0;
            self.write_text(&repair_mojibake(&text));
            self.pending_bytes.clear();
            self.pending_utf16.clear();
        }
    }

    fn write_text(&mut self, text: &str) {
        let Group { destination, style, half_points, is_bold, is_hidden, .. } = self.group;
        let paragraph = match destination {
            Destination::Fonts | Destination::Ignored => return,
            _ if is_hidden => return,
            Destination::Body => &mut self.body,
            _ => &mut self.secondary,
        };
        paragraph.text.push_str(text);
        if !text.trim().is_empty() {
            let name = || self.styles.get(&style).cloned().unwrap_or_default();
            paragraph
                .style
                .get_or_insert_with(|| Style { name: name(), is_bold, size: half_points as f32 / 2.0 })
                .is_bold &= is_bold;
        }
    }

    fn end_paragraph(&mut self, builder: &mut TextBuilder) {
        if self.group.destination != Destination::Body {
            return self
                .deferred_paragraphs
                .push((self.group.destination, std::mem::take(&mut self.secondary)));
        }
        self.row_start = self.row_start.or(Some(builder.block_count())).filter(|_| self.group.is_in_table);
        for (destination, paragraph) in [(Destination::Body, std::mem::take(&mut self.body))]
            .into_iter()
            .chain(self.deferred_paragraphs.drain(..))
        {
            let first_index = builder.block_count();
            builder.push_styled(&paragraph.style.unwrap_or_default(), &paragraph.text);
            if destination == Destination::HeaderFooter {
                builder.mark_boilerplate(first_index);
            }
        }
    }
}

fn lookup_symbol(word: &[u8]) -> Option<char> {
    Some(match word {
        b"line" => LINE_BREAK,
        b"tab" => '\t',
        b"~" | b"emspace" | b"enspace" | b"qmspace" => ' ',
        b"_" => '-',
        b"emdash" => '—',
        b"endash" => '–',
        b"bullet" => '•',
        b"lquote" => '‘',
        b"rquote" => '’',
        b"ldblquote" => '“',
        b"rdblquote" => '”',
        b"zwnj" => '\u{200c}',
        _ => return None,
    })
}

/// Returns the encoding of a Windows character set, or `None` if the document's code page applies.
fn lookup_font_encoding(character_set: i32) -> Option<&'static Encoding> {
    codepage::to_encoding(match character_set {
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}
