//! Delimiter-separated values. The delimiter depends on the writer's locale.

use csv::{ReaderBuilder, StringRecord};
use text::BlockKind;

use crate::builder::TextBuilder;

const SAMPLE_ROWS: usize = 50;

pub fn parse_csv(source: &str, builder: &mut TextBuilder) {
    let (delimiter, source) = match source.trim_start_matches('"').as_bytes() {
        // Excel's `sep=` directive.
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] if delimiter.is_ascii() => {
            (*delimiter, source.split_once(['\r', '\n']).map_or("", |(_, rest)| rest))
        }
        _ => (detect_delimiter(source), source),
    };
    let mut row = String::new();
    for record in parse_records(source, delimiter) {
        row.clear();
        for cell in record.iter() {
            row.extend([cell, "\t"]);
        }
        builder.push(BlockKind::Row, &row);
    }
}

fn parse_records(source: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(source.as_bytes());
    reader.into_records().flatten()
}

/// Returns the delimiter for which the most rows have the same cell count as the previous row. Ties go to
/// the delimiter that is rarer in prose.
fn detect_delimiter(source: &str) -> u8 {
    let sample = &source[..source.floor_char_boundary(64 << 10)];
    let score_delimiter = |&delimiter: &u8| {
        let cell_counts: Vec<usize> =
            parse_records(sample, delimiter).take(SAMPLE_ROWS).map(|record| record.len()).collect();
        (
            cell_counts.windows(2).filter(|pair| pair[0] > 1 && pair[0] == pair[1]).count(),
            cell_counts.iter().any(|&count| count > 1),
        )
    };
    b",|;\t"
        .iter()
        .copied()
        .filter(|&delimiter| sample.as_bytes().contains(&delimiter))
        .max_by_key(score_delimiter)
        .unwrap_or(b',')
}
