//! Every field of every case in `tests/layouts`.

use std::collections::BTreeSet;

use reader::{Format, ParsedDocument};

use crate::support::{Case, extract_with_language, load_cases, parse_document, to_fields};

fn assert_expected_fields(cases: &[Case], make_document: impl Fn(&Case) -> ParsedDocument) {
    let mut mismatches = Vec::new();
    for case in cases {
        let actual = to_fields(extract_with_language(&mut make_document(case)));
        for field in case.expected.keys().chain(actual.keys()).collect::<BTreeSet<_>>() {
            let (expected, actual) = (case.expected.get(field), actual.get(field));
            if expected != actual {
                mismatches.push(format!("{}: {field}: expected {expected:?}, got {actual:?}", case.name));
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

/// Only fonts distinguish a paper's title from its masthead.
fn load_cases_without_papers() -> Vec<Case> {
    let mut cases = load_cases();
    cases.retain(|case| case.expected.get("type").is_none_or(|document_type| document_type != "paper"));
    cases
}

#[test]
fn extracts_fields_from_positioned_lines() {
    assert_expected_fields(&load_cases(), Case::to_positioned_document);
}

#[test]
fn extracts_fields_from_plain_text() {
    assert_expected_fields(&load_cases_without_papers(), |case| {
        parse_document(&case.to_plain_text(), Format::Text)
    });
}

#[test]
fn line_endings_and_byte_order_mark_change_nothing() {
    for line_ending in ["\r\n", "\r"] {
        assert_expected_fields(&load_cases_without_papers(), |case| {
            parse_document(
                &format!("\u{feff}{}", case.to_plain_text().replace('\n', line_ending)),
                Format::Text,
            )
        });
    }
}
