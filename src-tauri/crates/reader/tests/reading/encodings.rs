//! Every encoding of a text gives the same `Text`, which is the only input of keyphrase extraction.

use encoding_rs::*;

use crate::support::*;

fn encode_variants(source: &str) -> Vec<(&'static str, Vec<u8>)> {
    let encode_utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let with_bom = format!("\u{feff}{source}");
    vec![
        ("UTF-8", source.into()),
        ("UTF-8 with BOM", with_bom.clone().into()),
        ("UTF-16 LE with BOM", encode_utf16(&with_bom, u16::to_le_bytes)),
        ("UTF-16 BE with BOM", encode_utf16(&with_bom, u16::to_be_bytes)),
        ("UTF-16 LE", encode_utf16(source, u16::to_le_bytes)),
        ("UTF-16 BE", encode_utf16(source, u16::to_be_bytes)),
        ("UTF-32", with_bom.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("Windows-1252", WINDOWS_1252.encode(source).0.into()),
        ("decomposed accents", source.replace('é', "e\u{301}").into()),
        ("ANSI escapes", source.replace("spoil", "\x1b[1;32mspoil\x1b[0m").into()),
        ("no final newline", source.trim_end().into()),
        ("EOF character", format!("{source}\x1a").into()),
    ]
}

#[test]
fn encoding_and_line_endings_do_not_affect_output() {
    for name in ["txt", "md", "html", "csv", "rst", "tex"].map(|extension| format!("harbour.{extension}")) {
        let source = String::from_utf8(read_fixture(&name)).unwrap();
        let expected = parse_bytes(&name, &source);
        for line_ending in ["\n", "\r\n", "\r"] {
            for (encoding, bytes) in encode_variants(&source.replace('\n', line_ending)) {
                assert_eq!(parse_bytes(&name, bytes), expected, "{name} in {encoding} with {line_ending:?}");
            }
        }
    }
}

#[test]
fn legacy_encodings_are_detected() {
    let samples = [
        (WINDOWS_1250, "Kanał zamula się każdej zimy, a łodzie rybackie nie mogą już dopłynąć do nabrzeża."),
        (WINDOWS_1251, "Каждую зиму канал заносит илом, и рыбацкие лодки не могут подойти к причалу."),
        (WINDOWS_1253, "Κάθε χειμώνα το κανάλι γεμίζει λάσπη και οι βάρκες δεν φτάνουν στην προβλήτα."),
        (SHIFT_JIS, "水路は冬ごとに泥で埋まり、漁船は岸壁に着くことができない。"),
        (GBK, "航道每年冬天都会淤积，渔船在低潮时无法靠近码头。"),
        (EUC_KR, "수로는 겨울마다 진흙으로 막혀서 어선이 부두에 닿을 수 없다."),
    ];
    for (encoding, sample) in samples {
        assert_eq!(extract_text("a.txt", encoding.encode(sample).0).content, sample);
    }
}

#[test]
fn line_endings_do_not_affect_mail() {
    let source = String::from_utf8(read_fixture("harbour.eml")).unwrap();
    for line_ending in ["\r\n", "\r"] {
        assert_eq!(parse_bytes("a.eml", source.replace('\n', line_ending)), parse_bytes("a.eml", &source));
    }
}

#[test]
fn valid_utf8_overrides_declared_encoding() {
    let files = [
        ("a.eml", "Content-Type: text/plain; charset=iso-8859-1\n\ncafé – quay"),
        ("a.rtf", "{\\rtf1\\ansicpg1252 café – quay}"),
        ("a.html", "<meta charset=windows-1252><p>café – quay"),
    ];
    for (name, source) in files {
        assert_eq!(extract_text(name, source).content, "café – quay");
    }
}

#[test]
fn no_break_space_after_markdown_marker_is_a_space() {
    assert_eq!(
        extract_text("a.md", "#\u{a0}Tides\n\n-\u{a0}high\n-\u{a0}low"),
        extract_text("a.md", "# Tides\n\n- high\n- low")
    );
}

#[test]
fn front_matter_is_excluded_from_body() {
    let source = format!("# Dredging\n\n{PROSE}\n");
    for front_matter in ["---\nlayout: post\ntags:\n  - boats\n---\n", "+++\nlayout = \"post\"\n+++\n"] {
        let text = extract_text("a.md", format!("{front_matter}{source}"));
        assert_eq!(
            (text.title.as_deref(), get_body_texts(&text)),
            (Some("Dredging"), vec!["Dredging", PROSE])
        );
    }
}

#[test]
fn every_delimiter_gives_the_same_cells() {
    let table = "place;depth\nNorth basin;\"2,5\"\nOuter bar;\"3,1\"\n";
    let rows = ["place\tdepth", "North basin\t2,5", "Outer bar\t3,1"];
    for delimiter in [",", ";", "\t", "|"] {
        let table = table.replace(';', delimiter);
        assert_eq!(get_block_texts(&extract_text("a.csv", &table)), rows);
        assert_eq!(get_block_texts(&extract_text("a.csv", format!("sep={delimiter}\n{table}"))), rows);
        assert_eq!(
            get_block_texts(&extract_text("a.csv", format!("Soundings, in metres\n\n{table}"))).last_chunk(),
            Some(&rows)
        );
    }
    assert_eq!(get_block_texts(&extract_text("a.csv", table.replace('"', ""))), rows);
}
