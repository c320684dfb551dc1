//! OCR, with the real Tesseract.

use std::io::Cursor;
use std::process::Command;

use catchword_reader::{Error, ParsedDocument};
use tiff::encoder::{TiffEncoder, colortype::Gray8};

use crate::pdf_builder::*;
use crate::support::*;

const SCANNED_SENTENCE: &str = "The dredger will need six weeks to clear it.";

fn parse_with_ocr(name: &str, content: &[u8]) -> ParsedDocument {
    with_temporary_file(name, content, |path| POOL.read_with_ocr(path, &mut |_, _| true)).unwrap()
}

fn build_half_scanned_pdf() -> Vec<u8> {
    let pages = &[draw_lines(REGULAR_FONT, 70, 100, &["A covering letter."]), DRAW_IMAGE.into()];
    PdfBuilder { pages, image: &read_fixture("scan.jpg"), ..PdfBuilder::default() }.build()
}

#[test]
fn image_is_parsed_only_with_ocr() {
    for name in list_fixtures("scan.") {
        let without_ocr = parse_bytes(&name, read_fixture(&name)).unwrap();
        assert!(without_ocr.needs_ocr && without_ocr.text.content.is_empty());
        let ParsedDocument { text, needs_ocr, .. } = parse_with_ocr(&name, &read_fixture(&name));
        assert!(!needs_ocr && text.content.contains(SCANNED_SENTENCE), "{name}: {}", text.content);
        assert_eq!(text.title.as_deref(), Some("Harbour dredging report"), "{name}");
        assert_eq!(POOL.render_page(&get_fixture_path(&name), 1, 800, &[]).unwrap().page_count, 1);
    }
}

#[test]
fn ocr_covers_only_scanned_pages_and_reports_progress() {
    let without_ocr = parse_bytes("a.pdf", build_half_scanned_pdf()).unwrap();
    assert_eq!((without_ocr.needs_ocr, without_ocr.text.content.as_str()), (true, "A covering letter."));
    let mut progress_reports = Vec::new();
    let mut record_progress = |done, total| {
        progress_reports.push((done, total));
        true
    };
    let text = with_temporary_file("a.pdf", build_half_scanned_pdf(), |path| {
        POOL.read_with_ocr(path, &mut record_progress)
    })
    .unwrap()
    .text;
    progress_reports.dedup();
    assert_eq!(progress_reports, [(0, 1), (1, 1)]);
    assert_eq!(
        ["covering", SCANNED_SENTENCE].map(|phrase| find_block(&text, phrase).page),
        [Some(1), Some(2)]
    );
}

#[test]
fn ocr_covers_every_tiff_page_including_rotated_ones() {
    let mut png = png::Decoder::new(Cursor::new(read_fixture("scan.png"))).read_info().unwrap();
    let mut samples = vec![0; png.output_buffer_size().unwrap()];
    let frame = png.next_frame(&mut samples).unwrap();
    let mut grey: Vec<u8> = samples.into_iter().step_by(frame.color_type.samples()).collect();
    let mut file = Cursor::new(Vec::new());
    let mut tiff = TiffEncoder::new(&mut file).unwrap();
    for _ in 0..2 {
        tiff.write_image::<Gray8>(frame.width, frame.height, &grey).unwrap();
        grey.reverse();
    }
    let document = parse_with_ocr("a.tif", file.get_ref());
    assert_eq!((document.page_count, document.text.content.matches("six weeks").count()), (Some(2), 2));
}

#[test]
fn ocr_detects_the_language() {
    let german = [
        "Die Fahrrinne versandet in jedem Winter, und die Fischer k\\366nnen",
        "bei Ebbe nicht mehr anlegen. F\\374r die n\\344chsten Wochen wird",
        "deshalb ein gro\\337er Bagger \\374ber die Bucht geschleppt.",
    ];
    let page =
        with_temporary_file("a.pdf", build_pdf(&[draw_lines(REGULAR_FONT, 70, 100, &german)]), |path| {
            POOL.render_page(path, 1, 1800, &[])
        });
    let text = parse_with_ocr("a.png", &page.unwrap().image).text;
    assert!(
        ["können", "nächsten", "großer Bagger über"].iter().all(|word| text.content.contains(word)),
        "{text:?}"
    );
}

#[test]
fn ocr_can_be_cancelled() {
    assert_eq!(POOL.read_with_ocr(&get_fixture_path("scan.png"), &mut |_, _| false), Err(Error::Cancelled));
}

#[test]
fn missing_tesseract_reports_install_command_and_keeps_text_pages() {
    let output = with_temporary_file("a.pdf", build_half_scanned_pdf(), |path| {
        let mut command = Command::new(WORKER_PROGRAM);
        command
            .env("CATCHWORD_TESSERACT", "none")
            .arg("--ocr")
            .args([&get_fixture_path("scan.png"), path])
            .output()
    });
    let output = String::from_utf8(output.unwrap().stdout).unwrap();
    for phrase in ["Tesseract is not installed: run `", "pdf, needs OCR", "A covering letter."] {
        assert!(output.contains(phrase), "{output}");
    }
}
