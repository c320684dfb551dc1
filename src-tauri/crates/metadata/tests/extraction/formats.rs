//! The sources other than the page: headers, properties, embedded data and the file name. Also boilerplate.

use std::path::Path;

use catchword_metadata::{DateSource, DocumentType, Metadata};
use reader::{EmbeddedInvoice, Format};
use text::BlockKind;

use crate::support::{extract_with_language, load_cases, parse_document};

fn extract_named(name: &str, source: &str) -> Metadata {
    let format = Format::from_path(Path::new(name)).expect("the extension is known");
    let mut metadata = extract_with_language(&mut parse_document(source, format));
    metadata.apply_file_name(Path::new(name));
    metadata
}

#[test]
fn message_has_its_sender_recipients_and_header_date() {
    let source = "From: Ida Holm <ida@example.org>\nTo: tom@example.org, Su Chen <su@example.org>\nSubject: Keys\n\
                  Date: 2020-02-03T23:30:00-05:00\n\nInvoice date: 1 May 2019\nTotal 5.00 EUR\n";
    let metadata = extract_named("2021-01-01.eml", source);
    assert_eq!(metadata.document_type, Some(DocumentType::Mail));
    assert_eq!(metadata.issuer.as_deref(), Some("Ida Holm"));
    assert_eq!(metadata.recipient.as_deref(), Some("tom@example.org, Su Chen"));
    assert_eq!(metadata.date.as_deref(), Some("2020-02-03"));
}

#[test]
fn date_sources_have_an_order_of_priority() {
    let find_date = |source: &str, capture_date: Option<&str>, name: &str| {
        let mut document = parse_document(source, Format::Text);
        document.details.date = Some("2004-04-04".into());
        document.details.capture_date = capture_date.map(String::from);
        let stored = serde_json::to_string(&extract_with_language(&mut document)).unwrap();
        let mut metadata: Metadata = serde_json::from_str(&stored).unwrap();
        metadata.apply_file_name(Path::new(name));
        (metadata.date.unwrap(), metadata.date_source.unwrap())
    };
    let (dated, undated, name) = ("Plan\n1 January 2001\nDig.", "Plan\nDig.", "2003-03-03 plan.txt");
    assert_eq!(find_date(dated, Some("2002-02-02"), name), ("2001-01-01".into(), DateSource::Content));
    assert_eq!(find_date(undated, Some("2002-02-02"), name), ("2002-02-02".into(), DateSource::Properties));
    assert_eq!(find_date(undated, None, name), ("2003-03-03".into(), DateSource::File));
    assert_eq!(find_date(undated, None, "plan.txt"), ("2004-04-04".into(), DateSource::Properties));
}

#[test]
fn embedded_invoice_overrides_the_page_where_it_is_valid() {
    let mut document = parse_document("Old Name Ltd\nInvoice\nDate: 1 May 2019\nTotal £5.00\n", Format::Text);
    document.details.invoice = Some(EmbeddedInvoice {
        seller: Some("New Name Ltd".into()),
        issue_date: Some("2019-02-31".into()),
        total: Some("1234.5000".into()),
        ..EmbeddedInvoice::default()
    });
    let metadata = extract_with_language(&mut document);
    assert_eq!(metadata.issuer.as_deref(), Some("New Name Ltd"));
    assert_eq!(metadata.amount.as_deref(), Some("1234.50"));
    assert_eq!(metadata.date.as_deref(), Some("2019-05-01"));
}

#[test]
fn file_name_overrides_only_a_lower_heading() {
    let cases = [
        ("Shed.md", "Measure first.\n\n## Timber\n\nLarch.", "Shed"),
        ("Shed.md", "## Timber\n\nLarch.\n\n## Roof\n\nFelt.", "Shed"),
        ("Shed.md", "Measure first.\n\n# Timber\n\nLarch.\n\n# Roof\n\nFelt.", "Shed"),
        ("Shed.md", "# Building the shed\n\nMeasure first.", "Building the shed"),
        ("Shed.md", "---\ntitle: Building the shed\n---\n## Timber\n\nLarch.", "Building the shed"),
        ("Untitled 3.md", "## Timber\n\nLarch.", "Timber"),
    ];
    for (name, source, expected) in cases {
        assert_eq!(extract_named(name, source).title.as_deref(), Some(expected), "{source}");
    }
}

#[test]
fn tags_come_from_front_matter_and_text() {
    let body = "Sow in #spring_time and #Garden/beds, not #12, C# or #ff0000. `#code` [#link](a#b)\n\n```\n#include\n```";
    for front_matter in [
        "---\ntags: [garden/beds, \"to do\"]\n---",
        "---\ntags:\n  - '#garden/beds'\n  - to do\naliases:\n  - other\n---",
        "+++\ntags = [\n  \"garden/beds\",\n  \"to do\",\n]\n+++",
    ] {
        let tags = extract_named("note.md", &format!("{front_matter}\n{body}")).tags;
        assert_eq!(tags, ["garden/beds", "to do", "spring_time"], "{front_matter}");
    }
}

#[test]
fn web_page_declares_its_authors_and_doi() {
    let source = r#"<html><head><meta name="citation_author" content="Holm, Ida"><meta name="citation_author" content="Chen, Su">
        <meta name="citation_doi" content="10.5555/77"></head><body><h1>Moss on walls</h1><p>It grows.</p></body></html>"#;
    let metadata = extract_named("page.html", source);
    assert_eq!(metadata.authors, ["Holm, Ida", "Chen, Su"]);
    assert_eq!(metadata.doi.as_deref(), Some("10.5555/77"));
}

#[test]
fn empty_fields_are_not_stored() {
    assert_eq!(serde_json::to_string(&Metadata::default()).unwrap(), "{}");
}

#[test]
fn only_the_subject_and_the_message_of_a_letter_remain_in_the_body() {
    let source = "Fernhill Dental Practice\n\n4 Bridge Street, Derby DE1 3AA\n\nMr Owen Pryce\n\n3 Tanyard Close\n\nLudlow SY8 1NN\n\n\
        Our ref: 4471\n\n2 May 2021\n\nDear Mr Pryce,\n\nYour next check-up\n\nPlease call us on 01332 496000 to arrange a visit to 4 Bridge Street.\n\n\
        Bring your night guard\n\nYours sincerely,\n\nAmy Tan\n\nRegistered in England, company no 0412277\n";
    let mut document = parse_document(source, Format::Text);
    extract_with_language(&mut document);
    let body: Vec<_> = document.text.body().map(|(_, text)| text).collect();
    assert_eq!(
        body,
        [
            "Your next check-up",
            "Please call us on 01332 496000 to arrange a visit to 4 Bridge Street.",
            "Bring your night guard"
        ]
    );
    assert_eq!(document.text.body().next().unwrap().0.kind, BlockKind::Title);
}

#[test]
fn blocks_of_other_documents_keep_their_kinds() {
    for case in load_cases()
        .iter()
        .filter(|case| !case.expected.contains_key("issuer") && !case.expected.contains_key("date"))
    {
        let mut document = parse_document(&case.to_plain_text(), Format::Text);
        let blocks = document.text.blocks.clone();
        extract_with_language(&mut document);
        assert_eq!(document.text.blocks, blocks, "{}", case.name);
    }
}
