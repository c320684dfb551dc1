//! Extraction runs in the indexer's process, so no text may make it panic or take long.

use std::path::Path;
use std::time::{Duration, Instant};

use catchword_metadata::{make_issuer_key, parse_amount};
use reader::{Format, Layout, ParsedDocument};

use crate::support::{extract_with_language, load_cases, parse_document};

const FRAGMENTS: [&str; 36] = [
    "\n",
    "\n\n",
    "  ",
    "\t",
    "\x0c",
    " ",
    ":",
    ",",
    ".",
    "-",
    "(",
    "€",
    "$",
    "é",
    "ß",
    "İ",
    "º",
    "年",
    "\u{a0}",
    "\u{301}",
    "10.",
    "1",
    "999999999999",
    "1.1.2020",
    "Total",
    "GmbH",
    "Dear",
    "From",
    "Re:",
    "ISBN",
    "arXiv:",
    "@",
    " and ",
    "A B C D E",
    "©",
    "Mr",
];

/// Inserts fragments into `text`, and deletes parts of it.
fn mutate_text(text: &str, rng: &mut fastrand::Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..40) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..3) * rng.usize(..12));
        text.replace_range(start..end, FRAGMENTS[rng.usize(..FRAGMENTS.len())]);
    }
    text
}

/// Set `CATCHWORD_CORRUPTIONS` for more mutations of each case.
#[test]
fn random_mutations_do_not_panic_or_change_a_word() {
    let mutation_count =
        std::env::var("CATCHWORD_CORRUPTIONS").map_or(20, |count| count.parse().expect("it is a number"));
    let mut rng = fastrand::Rng::with_seed(7);
    for case in load_cases() {
        for _ in 0..mutation_count {
            let text = mutate_text(&case.to_plain_text(), &mut rng);
            let mut positioned = case.to_positioned_document();
            if let Layout::Positioned(lines) = &mut positioned.details.layout {
                for line in lines {
                    match rng.usize(..60) {
                        0..8 => line.text = mutate_text(&line.text, &mut rng),
                        8 => line.size = [0.0, f32::NAN, f32::INFINITY, 1e-9][rng.usize(..4)],
                        9 => line.baseline = [f32::NAN, f32::MIN, 0.0][rng.usize(..3)],
                        _ => {}
                    }
                }
            }
            let parsed = [Format::Text, Format::Markdown]
                .map(|format| ParsedDocument::from_bytes(text.clone().into(), format));
            for mut document in parsed.into_iter().flatten().chain([positioned]) {
                let content = document.text.content.clone();
                let mut metadata = extract_with_language(&mut document);
                let blocks =
                    document.text.blocks.iter().map(|block| &document.text.content[block.range.clone()]);
                assert_eq!(
                    blocks.collect::<Vec<_>>().join(text::BLOCK_SEPARATOR),
                    document.text.content,
                    "{}",
                    case.name
                );
                assert!(
                    document.text.content.split_whitespace().eq(content.split_whitespace()),
                    "{}",
                    case.name
                );
                for line in text.lines().take(3) {
                    metadata.apply_file_name(Path::new(line));
                    parse_amount(line);
                    make_issuer_key(line);
                }
            }
        }
    }
}

#[test]
fn time_is_bounded_for_repetitive_text() {
    for fragment in
        ["1.00  ", "Total 1.00\n", "01.01.2020 ", "A GmbH\n12345 Ulm\n", "A ", "From:\n", "Ab Cd, "]
    {
        let source = format!("Invoice\nInvoice date: 1 May 2020\nTotal 5.00\n{}", fragment.repeat(50_000));
        let mut document = parse_document(&source, Format::Text);
        let start = Instant::now();
        extract_with_language(&mut document);
        assert!(start.elapsed() < Duration::from_secs(5), "{fragment:?} took {:?}", start.elapsed());
    }
}
