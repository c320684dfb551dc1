//! Parses the same small report in every format.

use catchword_reader::{Error, Format, has_document_signature};
use text::BlockKind::*;

use crate::support::*;

fn parse_harbour_fixture(extension: &str) -> text::Text {
    let name = format!("harbour.{extension}");
    extract_text(&name, read_fixture(&name))
}

#[test]
fn every_format_has_a_fixture() {
    let names = [list_fixtures("harbour."), list_fixtures("scan.")].concat();
    let covered: Vec<_> =
        names.iter().map(|name| parse_bytes(name, read_fixture(name)).unwrap().format).collect();
    assert_eq!(Format::all().find(|format| !covered.contains(format)), None);
}

#[test]
fn every_format_includes_notes_and_attachments() {
    for name in list_fixtures("harbour.") {
        let text = extract_text(&name, read_fixture(&name));
        for phrase in
            ["the café on the quay", "The pilot lent his launch.", "carry the spoil to the salt marsh"]
        {
            assert!(find_block(&text, phrase).kind.is_body(), "{name}: {phrase}");
        }
    }
}

#[test]
fn title_author_and_date_are_extracted() {
    for name in list_fixtures("harbour.") {
        let text = extract_text(&name, read_fixture(&name));
        let title = Some("Harbour dredging report");
        let expected = match name.trim_start_matches("harbour.") {
            "csv" => [None; 3],
            "txt" => [title, None, None],
            "epub" => [title, Some("Port Office"), None],
            // LibreOffice sets a PDF's date to the day of the export.
            "pdf" => [title, Some("Port Office"), text.date.as_deref().or(Some("a date"))],
            _ => [title, Some("Port Office"), Some("2021-03-09")],
        };
        assert_eq!([&text.title, &text.author, &text.date].map(Option::as_deref), expected, "{name}");
    }
}

#[test]
fn headings_rows_code_and_footers_are_classified() {
    for extension in ["doc", "docx", "rtf", "odt", "fodt", "pdf", "html", "md", "rst", "tex"] {
        let text = parse_harbour_fixture(extension);
        let kinds = ["Tides and soundings", "Soundings were", "North basin\tsoft mud"];
        assert_eq!(
            kinds.map(|phrase| find_block(&text, phrase).kind),
            [Heading, Paragraph, Row],
            "{extension}"
        );
    }
    for extension in ["doc", "docx", "rtf", "odt", "fodt", "pdf", "html", "eml"] {
        assert_eq!(
            find_block(&parse_harbour_fixture(extension), "quay committee").kind,
            Boilerplate,
            "{extension}"
        );
    }
    for extension in ["html", "md", "rst", "tex"] {
        assert_eq!(find_block(&parse_harbour_fixture(extension), "sound(buoy)").kind, Code, "{extension}");
    }
    for extension in ["xls", "xlsx", "ods", "fods", "csv"] {
        assert_eq!(
            find_block(&parse_harbour_fixture(extension), "North basin\tsoft mud").kind,
            Row,
            "{extension}"
        );
    }
}

#[test]
fn comments_and_text_boxes_are_extracted() {
    for extension in ["doc", "docx", "rtf", "odt", "fodt"] {
        let text = parse_harbour_fixture(extension);
        for phrase in ["Ask the warden first.", "Keep off the mudflats."] {
            assert_eq!(text.content.matches(phrase).count(), 1, "{extension}: {phrase}");
        }
    }
}

#[test]
fn xml_and_html_variants_are_parsed() {
    let files = [
        (
            "a.doc",
            "<?xml version='1.0'?><w:wordDocument><w:body><w:p><w:r><w:t>Soft mud</w:t></w:r></w:p></w:body></w:wordDocument>",
        ),
        (
            "a.xls",
            "<?xml version='1.0'?><Workbook><Worksheet><Row><Cell><Data>Soft mud</Data></Cell></Row></Worksheet></Workbook>",
        ),
        ("a.xls", "<table><tr><td>Soft mud</table>"),
        (
            "a.mht",
            "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n<p>Soft mud\n--b--",
        ),
    ];
    for (name, source) in files {
        assert_eq!(extract_text(name, source).content, "Soft mud", "{source}");
    }
}

#[test]
fn pages_and_slides_are_numbered() {
    for name in ["harbour.pdf", "harbour.ppt", "harbour.pptx", "harbour.odp", "harbour.fodp"] {
        let document = parse_bytes(name, read_fixture(name)).unwrap();
        let pages = ["café", "salt marsh"].map(|phrase| find_block(&document.text, phrase).page);
        assert_eq!((document.page_count, pages), (Some(2), [Some(1), Some(2)]), "{name}");
    }
}

#[test]
fn content_overrides_wrong_extension() {
    let detected_by_extension = ["harbour.csv", "harbour.md", "harbour.rst", "harbour.txt"];
    for name in
        list_fixtures("harbour.").iter().filter(|name| !detected_by_extension.contains(&name.as_str()))
    {
        let expected = parse_bytes(name, read_fixture(name));
        for wrong_name in ["a.PDF", "a.doc", "a.xlsx", "a.txt", "a.png", "a"] {
            assert_eq!(parse_bytes(wrong_name, read_fixture(name)), expected, "{name} as {wrong_name}");
        }
    }
    assert_eq!(extract_text("a.docx", read_fixture("harbour.txt")), parse_harbour_fixture("txt"));
    assert_eq!(extract_text("a.xls", read_fixture("harbour.csv")), parse_harbour_fixture("csv"));
}

#[test]
fn document_signatures_are_detected() {
    let has_signature =
        |extension| has_document_signature(&get_fixture_path(&format!("harbour.{extension}")));
    assert!(
        ["pdf", "doc", "docx", "rtf", "odt", "pptx", "xls", "xlsx", "epub"].into_iter().all(has_signature)
    );
    assert!(!["txt", "html", "missing"].into_iter().any(has_signature));
}

#[test]
fn special_characters_in_file_names_are_supported() {
    let directory = tempfile::tempdir().unwrap();
    let portable_names = ["[a] #1 100%.TXT", "-l'été.txt"].map(str::as_bytes);
    for name in portable_names.into_iter().chain([&b"caf\xe9.txt"[..], b"two\n\"lines\".txt"]) {
        let path = directory.path().join(platform::fs::path_from_bytes(name.into()));
        // Some file systems reject invalid UTF-8 and control characters in a name.
        if std::fs::write(&path, read_fixture("harbour.txt")).is_ok() || portable_names.contains(&name) {
            assert_eq!(POOL.read(&path).unwrap().text, parse_harbour_fixture("txt"));
        }
    }
}

#[test]
fn mail_includes_attachments_and_skips_encrypted_ones() {
    for name in ["harbour.pdf", "harbour.docx", "harbour.xls", "harbour.eml"] {
        let text = extract_text("a.eml", build_mail_with_attachment(name, &read_fixture(name)));
        assert_eq!(text.title.as_deref(), Some("Enclosed"));
        assert!(find_block(&text, "salt marsh").kind.is_body(), "{name}");
    }
    let text = extract_text("a.eml", build_mail_with_attachment("locked.pdf", &read_fixture("locked.pdf")));
    assert_eq!(get_body_texts(&text), ["Enclosed", "See the enclosure."]);
}

#[test]
fn inline_mail_parts_are_searchable() {
    let source = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee below.\n\
        --b\nContent-Type: text/plain\nContent-Disposition: inline; filename=fix.patch\n\nRaise the quay.\n\
        --b\nContent-Type: image/png\nContent-Disposition: inline; filename=chart.png\n\nPNG\n--b--\n";
    assert_kinds(
        &extract_text("a.eml", source),
        &[("Raise the quay.", Paragraph), ("chart.png", Boilerplate)],
    );
}

#[test]
fn mail_boundary_inside_a_line_is_text() {
    let source =
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=p\n\n--p\n\nUse --partial here.\n--p--\n";
    assert_eq!(extract_text("a.eml", source).content, "Use --partial here.");
}

#[test]
fn missing_footer_or_malformed_metadata_keeps_the_body() {
    let without_footer =
        repack_fixture("harbour.docx", |parts| parts.retain(|(name, _)| !name.contains("footer")));
    assert_eq!(
        get_body_texts(&extract_text("a.docx", without_footer)),
        get_body_texts(&parse_harbour_fixture("docx"))
    );
    let with_malformed_metadata =
        repack_fixture("harbour.odt", |parts| replace_in_part(parts, "meta.xml", "</dc:title>", "</"));
    assert_eq!(
        get_body_texts(&extract_text("a.odt", with_malformed_metadata)),
        get_body_texts(&parse_harbour_fixture("odt"))
    );
}

#[test]
fn external_references_are_not_resolved() {
    with_temporary_file("secret.txt", "Smugglers", |secret| {
        let secret = secret.display();
        let entity = format!("<!DOCTYPE d [<!ENTITY e SYSTEM \"file://{secret}\">]>");
        let flat = String::from_utf8(read_fixture("harbour.fodt")).unwrap().replacen(
            "?>",
            &format!("?>{entity}"),
            1,
        );
        let docx = repack_fixture("harbour.docx", |parts| {
            replace_in_part(parts, "document.xml", "?>", &format!("?>{entity}"));
            replace_in_part(parts, "document.xml", "silts", "&e;");
        });
        let files = [
            ("a.fodt", flat.replace("silts", "&e;").into_bytes()),
            ("a.docx", docx),
            ("a.tex", format!("{PROSE} \\input{{{secret}}}").into_bytes()),
            ("a.rst", format!("{PROSE}\n\n.. include:: {secret}\n").into_bytes()),
            ("a.html", format!("<p>{PROSE}<iframe src=\"file://{secret}\"></iframe>").into_bytes()),
            // Tesseract would treat this as a list of files to read.
            ("a.tif", format!("{secret}\n").into_bytes()),
        ];
        for (name, content) in files {
            match with_temporary_file(name, content, |path| POOL.read_with_ocr(path, &mut |_, _| true)) {
                Ok(document) => assert!(!document.text.content.contains("Smugglers"), "{name}"),
                Err(error) => assert!(matches!(error, Error::Corrupted { .. }), "{name}: {error}"),
            }
        }
    });
}
