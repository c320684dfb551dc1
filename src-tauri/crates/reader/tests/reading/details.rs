//! The output for metadata extraction, besides the text.

use catchword_reader::{Layout, ParsedDocument, PositionedLine};

use crate::pdf_builder::*;
use crate::support::*;

fn get_lines(document: &ParsedDocument) -> &[PositionedLine] {
    let Layout::Positioned(lines) = &document.details.layout else { panic!("the layout has no positions") };
    lines
}

#[test]
fn pdf_gives_the_positioned_lines_of_its_outer_pages() {
    let draw_page = |number| {
        draw_lines(BOLD_FONT, 70, 100, &["Label"])
            + &draw_lines(REGULAR_FONT, 300, 100, &[&format!("Value {number}")])
    };
    let document = parse_bytes("a.pdf", build_pdf(&(1..=9).map(draw_page).collect::<Vec<_>>())).unwrap();
    let lines = get_lines(&document);
    assert_eq!(lines.iter().step_by(2).map(|line| line.page).collect::<Vec<_>>(), [1, 2, 3, 8, 9]);
    let cells: Vec<_> =
        lines[..2].iter().map(|line| (line.text.as_str(), line.left.round(), line.is_bold)).collect();
    assert_eq!(cells, [("Label", 70.0, true), ("Value 1", 300.0, false)]);
}

#[test]
fn pdf_gives_its_embedded_invoice_and_survives_a_malformed_one() {
    let parse_total = |xml| {
        let pages = &[draw_lines(REGULAR_FONT, 70, 100, &["An invoice."])];
        let pdf =
            PdfBuilder { pages, attachment: Some(("factur-x.xml", xml)), ..PdfBuilder::default() }.build();
        parse_bytes("a.pdf", pdf).unwrap().details.invoice.and_then(|invoice| invoice.total)
    };
    let xml = "<CrossIndustryInvoice><GrandTotalAmount>9.90</GrandTotalAmount></CrossIndustryInvoice>";
    assert_eq!(parse_total(xml).as_deref(), Some("9.90"));
    assert_eq!(parse_total(&xml[..60]), None);
}

#[test]
fn photograph_gives_its_capture_date_without_ocr() {
    let field = exif::Field {
        tag: exif::Tag::DateTimeOriginal,
        ifd_num: exif::In::PRIMARY,
        value: exif::Value::Ascii(vec![b"2019:07:21 18:04:00".to_vec()]),
    };
    let (mut writer, mut tiff) = (exif::experimental::Writer::new(), std::io::Cursor::new(Vec::new()));
    writer.push_field(&field);
    writer.write(&mut tiff, false).unwrap();
    let (jpeg, tiff) = (read_fixture("scan.jpg"), tiff.into_inner());
    let segment_length = (tiff.len() as u16 + 8).to_be_bytes();
    let photograph = [&jpeg[..2], b"\xff\xe1", &segment_length, b"Exif\0\0", &tiff, &jpeg[2..]].concat();
    assert_eq!(parse_bytes("a.jpg", photograph).unwrap().details.capture_date.as_deref(), Some("2019-07-21"));
    assert_eq!(parse_bytes("a.jpg", jpeg).unwrap().details.capture_date, None);
}

#[test]
fn long_plain_text_gives_whole_lines_of_its_start_and_end() {
    let source: String = (0..5000).map(|number| format!("línea {number:04}\n")).collect();
    let Layout::Plain(excerpt) = parse_bytes("a.txt", &source).unwrap().details.layout else {
        panic!("the layout is not plain")
    };
    assert!(excerpt.len() < 9000, "{}", excerpt.len());
    assert!(excerpt.starts_with("línea 0000\n"));
    assert!(excerpt.ends_with("línea 4999"));
    assert_eq!(excerpt.replace('\x0c', "").lines().find(|line| line.chars().count() != 10), None);
}

#[test]
fn salutation_is_a_block_of_its_own() {
    let lines = [
        "Sehr geehrte Frau Adler, sehr geehrter Herr Adler,",
        "wir schreiben Ihnen heute wegen der Hecke an der Grenze zum Weg.",
    ];
    let text = extract_text("a.pdf", build_pdf(&[draw_lines(REGULAR_FONT, 70, 100, &lines)]));
    assert_eq!(get_block_texts(&text), lines);
}
