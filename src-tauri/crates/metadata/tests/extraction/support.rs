//! Parses the files in `tests/layouts`, and converts their pages to documents.
//!
//! A case starts with `=== name`, and has its expected fields, `---`, and its page. A field that is not listed
//! must be empty. On the page, two spaces separate cells, a leading `# `, `* ` or `~ ` makes a cell large, bold
//! or small, and `<page>` starts a page.

use std::collections::BTreeMap;

use catchword_metadata::{Metadata, extract_metadata};
use reader::{Format, Layout, ParsedDocument, PositionedLine};

const LAYOUT_FILES: [&str; 9] = [
    include_str!("../layouts/de.txt"),
    include_str!("../layouts/en.txt"),
    include_str!("../layouts/es.txt"),
    include_str!("../layouts/fr.txt"),
    include_str!("../layouts/it.txt"),
    include_str!("../layouts/nl.txt"),
    include_str!("../layouts/pt.txt"),
    include_str!("../layouts/other.txt"),
    include_str!("../layouts/publications.txt"),
];
/// Each marker with its font size, and whether it is bold.
const FONTS: [(&str, f32, bool); 3] = [("# ", 15.0, true), ("* ", 10.0, true), ("~ ", 8.0, false)];

pub type Fields = BTreeMap<&'static str, String>;

pub struct Case {
    pub name: &'static str,
    pub expected: Fields,
    page: &'static str,
}

pub fn load_cases() -> Vec<Case> {
    let parse_case = |source: &'static str| {
        let (header, page) = source.split_once("\n---\n").expect("a case has a page");
        let (name, fields) = header.split_once('\n').expect("a case has fields");
        let fields = fields.lines().map(|line| line.split_once(": ").expect("a field has a value"));
        Case { name, expected: fields.map(|(field, value)| (field, value.to_owned())).collect(), page }
    };
    LAYOUT_FILES.iter().flat_map(|file| file.split("=== ").skip(1)).map(parse_case).collect()
}

impl Case {
    /// Returns the page without its font markers.
    pub fn to_plain_text(&self) -> String {
        let mut text = String::new();
        for line in self.page.lines() {
            let mut plain_line = String::new();
            for (column, cell) in split_cells(line) {
                plain_line.extend(std::iter::repeat_n(' ', column - plain_line.chars().count()));
                plain_line.push_str(parse_font(cell).0);
            }
            text.extend([&plain_line.replace("<page>", "\x0c"), "\n"]);
        }
        text
    }

    /// Returns the document as from a PDF whose content stream has the lines in random order.
    pub fn to_positioned_document(&self) -> ParsedDocument {
        let mut lines = Vec::new();
        for (page, page_text) in (1..).zip(self.page.split("<page>")) {
            for (row, line) in page_text.lines().enumerate() {
                for (column, cell) in split_cells(line) {
                    let (text, size, is_bold) = parse_font(cell);
                    let (left, baseline) = (column as f32 * 5.0, row as f32 * 13.0);
                    let right = left + text.chars().count() as f32 * 5.0;
                    lines.push(PositionedLine {
                        text: text.into(),
                        page,
                        left,
                        right,
                        baseline,
                        size,
                        is_bold,
                        is_stamp: false,
                    });
                }
            }
        }
        fastrand::Rng::with_seed(1).shuffle(&mut lines);
        let mut document = parse_document(&self.to_plain_text(), Format::Text);
        document.details.layout = Layout::Positioned(lines);
        document
    }
}

/// Iterates over the cells of `line`, each with its column.
fn split_cells(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let cells = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
    cells.map(move |cell| (line[..cell.as_ptr().addr() - line.as_ptr().addr()].chars().count(), cell))
}

fn parse_font(cell: &str) -> (&str, f32, bool) {
    let parse_marked =
        |&(marker, size, is_bold): &(&str, f32, bool)| Some((cell.strip_prefix(marker)?, size, is_bold));
    FONTS.iter().find_map(parse_marked).unwrap_or((cell, 10.0, false))
}

pub fn parse_document(source: &str, format: Format) -> ParsedDocument {
    ParsedDocument::from_bytes(source.into(), format).expect("the source is valid")
}

pub fn extract_with_language(document: &mut ParsedDocument) -> Metadata {
    let language = language::detect_language(&document.text.content);
    extract_metadata(document, language)
}

/// Returns the fields that are set, as a case lists them.
pub fn to_fields(metadata: Metadata) -> Fields {
    let amount = metadata
        .amount
        .map(|amount| metadata.currency.map_or(amount.clone(), |code| format!("{amount} {code}")));
    let fields = [
        ("type", metadata.document_type.map(|document_type| document_type.name().to_owned())),
        ("title", metadata.title),
        ("authors", Some(metadata.authors.join("; ")).filter(|authors| !authors.is_empty())),
        ("date", metadata.date),
        ("issuer", metadata.issuer),
        ("recipient", metadata.recipient),
        ("amount", amount),
        ("due_date", metadata.due_date),
        ("doi", metadata.doi),
    ];
    fields.into_iter().filter_map(|(field, value)| Some((field, value?))).collect()
}
