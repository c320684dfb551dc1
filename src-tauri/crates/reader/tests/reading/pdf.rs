//! PDF text extraction in reading order.

use text::BlockKind::*;

use crate::pdf_builder::*;
use crate::support::*;

const LEFT_COLUMN: [&str; 4] = [
    "The channel silts up every winter, and the",
    "fishing boats can no longer reach the quay",
    "at low water. The dredger will need about",
    "six weeks to clear it, unless the weather",
];
const RIGHT_COLUMN: [&str; 4] = [
    "turns, and barges will then carry the spoil",
    "to the salt marsh, where it is meant to raise",
    "the ground on which the wading birds have",
    "nested for years.",
];

fn extract_page_text(page: String) -> String {
    extract_text("a.pdf", build_pdf(&[page])).content
}

#[test]
fn columns_are_extracted_in_sequence() {
    let column_by_column =
        draw_lines(REGULAR_FONT, 70, 100, &LEFT_COLUMN) + &draw_lines(REGULAR_FONT, 300, 100, &RIGHT_COLUMN);
    let row = |row: usize| {
        [(70, LEFT_COLUMN), (300, RIGHT_COLUMN)]
            .map(|(left, column)| draw_lines(REGULAR_FONT, left, 100 + 12 * row as u32, &[column[row]]))
    };
    for page in [column_by_column, (0..4).flat_map(row).collect()] {
        assert_eq!(extract_page_text(page), [LEFT_COLUMN, RIGHT_COLUMN].concat().join(" "));
    }
}

#[test]
fn dehyphenation_keeps_compounds() {
    let page = [
        "The sea-wall was raised after the remark-",
        "able flood, and since that day the old sea-",
        "wall has held, as any sound and evidence-",
        "based survey shows.",
    ];
    assert_eq!(
        extract_page_text(draw_lines(REGULAR_FONT, 70, 100, &page)),
        "The sea-wall was raised after the remarkable flood, and since that day the old sea-wall has held, \
         as any sound and evidence-based survey shows."
    );
}

#[test]
fn ligatures_soft_hyphens_and_accents_are_normalized() {
    let page =
        ["an e1cient dredger needs the full co2operation of the har2", "bour master and of all his crew"];
    assert_eq!(
        extract_page_text(draw_lines(SPECIAL_FONT, 70, 100, &page)),
        "an efficient dredger needs the full cooperation of the harbour master and of all his crew"
    );
    assert_eq!(
        extract_page_text(format!("BT {SPECIAL_FONT} Tf 70 700 Td [(the caf3) 556 (e on the quay)] TJ ET")),
        "the café on the quay"
    );
}

#[test]
fn calibri_ligatures_are_expanded() {
    assert_eq!(
        extract_page_text(draw_lines(SPECIAL_FONT, 70, 100, &["naviga7on is be8er"])),
        "navigation is better"
    );
}

#[test]
fn right_to_left_text_is_in_logical_order() {
    assert_eq!(extract_page_text(draw_lines(SPECIAL_FONT, 70, 100, &["IHG 45 FED CBA"])), "אבג דהו 45 זחט");
}

#[test]
fn vertical_text_is_in_reading_order() {
    let column = |left, glyphs: &[&str]| draw_lines("/Special 12", left, 100, &glyphs.repeat(6));
    let text = extract_page_text(column(300, &["W", "X"]) + &column(282, &["Y", "Z"]));
    assert_eq!(text.split_whitespace().collect::<String>(), "一丁".repeat(6) + &"丂七".repeat(6));
}

#[test]
fn comments_are_extracted() {
    let annotations = "<</Subtype/Text/Rect[9 9 19 19]/Contents(Ask the pilot.)>>";
    let text = extract_text(
        "a.pdf",
        PdfBuilder {
            pages: &[draw_lines(REGULAR_FONT, 70, 100, &LEFT_COLUMN)],
            annotations,
            ..PdfBuilder::default()
        }
        .build(),
    );
    assert_kinds(&text, &[("Ask the pilot.", Paragraph)]);
}

#[test]
fn form_value_is_extracted_without_field_list() {
    let form = read_fixture("form.pdf");
    let offset = form.windows(9).position(|name| name == b"/AcroForm").unwrap();
    for file in [[&form[..offset], b"/Nameless", &form[offset + 9..]].concat(), form] {
        assert_eq!(extract_text("a.pdf", file).content.matches("Sea Swallow").count(), 1);
    }
}

#[test]
fn running_headers_are_boilerplate_and_do_not_split_sentences() {
    let draw_header_and_footer = |number: u32| {
        draw_lines(REGULAR_FONT, 70, 40, &["Minutes of the quay committee"])
            + &draw_lines(REGULAR_FONT, 290, 810, &[&number.to_string()])
    };
    let pages = [
        draw_header_and_footer(1) + &draw_lines(REGULAR_FONT, 70, 700, &LEFT_COLUMN),
        draw_header_and_footer(2) + &draw_lines(REGULAR_FONT, 70, 100, &RIGHT_COLUMN),
    ];
    let text = extract_text("a.pdf", build_pdf(&pages));
    assert_eq!(get_body_texts(&text), [[LEFT_COLUMN, RIGHT_COLUMN].concat().join(" ")]);
    assert_kinds(&text, &[("quay committee", Boilerplate)]);
}

#[test]
fn first_heading_overrides_placeholder_title() {
    let page = draw_lines(REGULAR_FONT, 70, 140, &LEFT_COLUMN)
        + &draw_lines(BOLD_FONT, 70, 220, &["2 The spoil"])
        + &draw_lines(REGULAR_FONT, 70, 240, &LEFT_COLUMN);
    let with_heading = [draw_lines(LARGE_FONT, 70, 100, &["Dredging the channel"]) + &page];
    let title = |title, pages| {
        extract_text("a.pdf", PdfBuilder { pages, title, ..PdfBuilder::default() }.build()).title
    };
    for metadata_title in
        ["Microsoft Word - draft3.doc", "untitled", "paper.dvi", "Slide 1", "C:\\\\scans\\\\0042", ""]
    {
        assert_eq!(
            title(metadata_title, &with_heading).as_deref(),
            Some("Dredging the channel"),
            "{metadata_title}"
        );
        assert_eq!(title(metadata_title, std::slice::from_ref(&page)), None, "{metadata_title}");
    }
    assert_eq!(title("Winter works", std::slice::from_ref(&page)).as_deref(), Some("Winter works"));
}

#[test]
fn garbled_text_layer_needs_ocr() {
    let isolated_letters = ["t  h e c  h a n n  e l s i l  t s u p e v  e r y w i n t  e r a n d t h e b o a t s c a n n o t l a n d";
        3];
    for page in [
        draw_lines(PRIVATE_USE_FONT, 70, 100, &LEFT_COLUMN),
        draw_lines(REGULAR_FONT, 70, 100, &isolated_letters),
    ] {
        let document = parse_bytes("a.pdf", build_pdf(&[page])).unwrap();
        assert_eq!((document.needs_ocr, document.text.content.as_str()), (true, ""));
    }
}

#[test]
fn zero_padded_file_with_blank_page_is_not_truncated() {
    let file = build_pdf(&[draw_lines(REGULAR_FONT, 70, 100, &LEFT_COLUMN), String::new()]);
    assert_eq!(extract_text("a.pdf", [&file[..], &[0; 3000]].concat()), extract_text("a.pdf", file));
}

#[test]
fn page_is_rendered_with_highlights() {
    let file = build_pdf(&[String::new(), draw_lines(REGULAR_FONT, 70, 100, &LEFT_COLUMN)]);
    let words = ["dredger", "boats", "Fishing boats", "boat"].map(String::from);
    let page = with_temporary_file("a.pdf", file, |path| POOL.render_page(path, 2, 595, &words)).unwrap();
    assert_eq!((page.mime_type, page.width, page.height, page.page_count), ("image/png", 595, 842, 2));
    let [[left, top, width, height], _] = page.highlights[..] else { panic!("{:?}", page.highlights) };
    assert!((left * 595.0 - 70.0).abs() < 2.0 && (50.0..65.0).contains(&(width * 595.0)));
    assert!((top..top + height).contains(&(110.0 / 842.0)));
}
