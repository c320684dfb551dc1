//! CSV that a spreadsheet opens correctly.

use std::borrow::Cow;

/// The columns of a catalogue export, which has a row for each file.
pub const CATALOGUE_HEADER: [&str; 17] = [
    "path",
    "title",
    "author",
    "date",
    "format",
    "language",
    "state",
    "topic",
    "tags",
    "keyphrases",
    "type",
    "issuer",
    "amount",
    "currency",
    "due_date",
    "doi",
    "note",
];

/// Returns UTF-8 with the byte order mark that Excel needs, in which no cell is a formula.
pub fn format_csv<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut builder = csv::WriterBuilder::new();
    // Quoted, a semicolon starts no new cell in a locale where it is the separator.
    builder.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::Always);
    let mut writer = builder.from_writer(Vec::from("\u{feff}"));
    for row in [header.map(str::to_owned)].into_iter().chain(rows) {
        writer
            .write_record(row.iter().map(|cell| escape_formula(cell).into_owned()))
            .expect("a Vec accepts any write");
    }
    String::from_utf8(writer.into_inner().expect("a Vec accepts any write")).expect("the cells are UTF-8")
}

fn escape_formula(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    let is_negative_number = cell
        .strip_prefix('-')
        .is_some_and(|rest| !rest.is_empty() && rest.chars().all(|c| c.is_ascii_digit() || c == '.'));
    if is_formula && !is_negative_number { format!("'{cell}").into() } else { cell.into() }
}
