//! Large files are parsed completely, and a file that exceeds a limit is rejected with that limit.

use std::fs::File;

use catchword_reader::{Error, Limits, ParsedDocument, Pool};

use crate::pdf_builder::*;
use crate::support::*;

#[track_caller]
fn assert_too_large(result: Result<ParsedDocument, Error>, expected_message: &str) {
    let error = result.map(|document| document.format).unwrap_err();
    assert!(
        matches!(&error, Error::TooLarge(limit) if limit.to_string().contains(expected_message)),
        "{error}"
    );
}

#[test]
fn parses_pdf_of_5000_pages() {
    let page = |number| draw_lines(REGULAR_FONT, 70, 100, &[&format!("Sounding number {number} was taken.")]);
    let document = parse_bytes("a.pdf", build_pdf(&(1..=5000).map(page).collect::<Vec<_>>())).unwrap();
    assert_eq!(
        (document.page_count, find_block(&document.text, "number 5000 was").page),
        (Some(5000), Some(5000))
    );
}

#[test]
fn parses_text_of_100_megabytes() {
    let paragraph = format!("{}\n\n", [PROSE; 6].join(" "));
    let source = paragraph.repeat(100_000_000 / paragraph.len() + 1) + "The end.";
    assert!(extract_text("a.txt", &source).content == source);
}

#[test]
fn parses_every_row_of_a_long_sheet() {
    let row =
        |row| format!(r#"<row r="{row}"><c r="A{row}" t="inlineStr"><is><t>buoy {row}</t></is></c></row>"#);
    let rows = (10..=20_000).map(row).collect::<String>() + "</sheetData>";
    let workbook =
        repack_fixture("harbour.xlsx", |parts| replace_in_part(parts, "sheet1.xml", "</sheetData>", &rows));
    assert!(find_block(&extract_text("a.xlsx", workbook), "buoy 20000").kind.is_body());
}

#[test]
fn oversized_text_file_is_rejected() {
    let result = with_temporary_file("a.txt", PROSE.repeat(20), |path| {
        File::options().write(true).open(path).unwrap().set_len(300 << 20).unwrap();
        POOL.read(path)
    });
    assert_too_large(result, "256 MB");
}

#[test]
fn oversized_archive_is_rejected_before_decompression() {
    for name in ["harbour.odt", "harbour.epub", "harbour.docx", "harbour.xlsx", "harbour.pptx"] {
        let mut archive = repack_fixture(name, |_| ());
        let entries: Vec<_> =
            (0..archive.len()).filter(|&offset| archive[offset..].starts_with(b"PK\x01\x02")).collect();
        // The uncompressed size field of each central directory entry.
        for offset in entries {
            archive[offset + 24..offset + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
        }
        assert_too_large(parse_bytes(name, archive), "1024 MB");
    }
}

#[test]
fn media_parts_are_not_decompressed() {
    let mut archive =
        repack_fixture("harbour.pptx", |parts| parts.push(("ppt/media/film.mp4".into(), vec![0; 9])));
    let last = archive.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    archive[last + 24..last + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    assert_eq!(parse_bytes("a.pptx", archive), parse_bytes("a.pptx", read_fixture("harbour.pptx")));
}

#[test]
fn oversized_image_is_rejected() {
    let mut image = read_fixture("scan.png");
    image[16..24].copy_from_slice(&[20_000_u32.to_be_bytes(); 2].concat());
    assert_too_large(parse_bytes("a.png", image), "million pixels");
}

#[test]
fn attachments_are_parsed_up_to_the_nesting_limit() {
    let nested = |depth| {
        (0..depth).fold(read_fixture("harbour.eml"), |inner, _| build_mail_with_attachment("a.eml", &inner))
    };
    assert!(extract_text("a.eml", nested(15)).content.contains("salt marsh"));
    assert_too_large(parse_bytes("a.eml", nested(16)), "16 deep");
}

#[test]
fn parses_deeply_nested_markup() {
    let nested = |open: &str, close: &str| format!("{}{PROSE}{}", open.repeat(20_000), close.repeat(20_000));
    let files = [
        ("a.html", nested("<div><b>", "</b></div>")),
        ("a.rtf", format!("{{\\rtf1 {}}}", nested("{", "}"))),
        ("a.tex", nested("\\footnote{", "}")),
        ("a.md", nested("> ", "")),
    ];
    for (name, source) in files {
        assert!(extract_text(name, source).content.contains(PROSE), "{name}");
    }
}

#[test]
fn memory_limit_fails_only_the_current_file() {
    let pool =
        Pool::with_limits(WORKER_PROGRAM.into(), Limits { max_memory_bytes: 40 << 20, ..Limits::default() });
    assert_too_large(
        with_temporary_file("a.txt", "Buoy.\n".repeat(8_000_000), |path| pool.read(path)),
        "memory",
    );
    assert!(pool.read(&get_fixture_path("harbour.txt")).is_ok());
}
