//! Each kind of invalid file gives its own error, and no garbled text.

use std::assert_matches;

use catchword_reader::{Error, Format, UnsupportedKind};

use crate::support::*;

#[test]
fn empty_file_is_reported() {
    for format in Format::all() {
        assert_eq!(parse_bytes(format!("a.{}", format.name()), ""), Err(Error::Empty));
    }
    for (name, content) in
        [("a.txt", " \r\n\t"), ("a.html", "<html><script>go()</script>"), ("a.rtf", "{\\rtf1 }")]
    {
        assert_eq!(parse_bytes(name, content), Err(Error::NoText), "{name}");
    }
}

#[test]
fn encrypted_file_is_reported() {
    let mut files: Vec<_> = list_fixtures("locked.").iter().map(|name| read_fixture(name)).collect();
    let encryption_xml =
        br#"<encryption><CipherReference URI="OEBPS/sections/section0001.xhtml"/></encryption>"#;
    files.push(repack_fixture("harbour.epub", |parts| {
        parts.push(("META-INF/encryption.xml".into(), encryption_xml.into()))
    }));
    files.push(
        b"MIME-Version: 1.0\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG".into(),
    );
    files.push(b"-----BEGIN PGP MESSAGE-----\n\nhQEMA".into());
    for (index, file) in files.iter().enumerate() {
        assert_eq!(parse_bytes("a", file), Err(Error::Encrypted), "file {index}");
    }
}

#[test]
fn truncated_file_is_reported() {
    let extensions =
        ["pdf", "doc", "docx", "rtf", "odt", "fodt", "ppt", "pptx", "odp", "xls", "xlsx", "ods", "epub"];
    for name in
        extensions.map(|extension| format!("harbour.{extension}")).into_iter().chain(list_fixtures("scan."))
    {
        let original = read_fixture(&name);
        // A download can stop at any byte, and a copy at a block boundary.
        for length in [original.len() / 2 + 1, original.len() / 1024 * 512] {
            assert_eq!(parse_bytes(&name, &original[..length]), Err(Error::Truncated), "{name} at {length}");
        }
    }
}

#[test]
fn archive_without_main_part_is_corrupted() {
    let main_parts = [
        ("docx", "word/document.xml"),
        ("pptx", "ppt/presentation.xml"),
        ("pptx", "ppt/slides/slide2.xml"),
        ("xlsx", "xl/workbook.xml"),
        ("xlsx", "xl/worksheets/sheet1.xml"),
        ("odt", "content.xml"),
        ("epub", "OEBPS/content.opf"),
    ];
    for (extension, main_part) in main_parts {
        let name = format!("harbour.{extension}");
        let result =
            parse_bytes(&name, repack_fixture(&name, |parts| parts.retain(|(name, _)| name != main_part)));
        assert_matches!(result, Err(Error::Corrupted { .. }), "{main_part}");
    }
}

#[test]
fn non_document_content_is_rejected() {
    let mut rng = fastrand::Rng::with_seed(5);
    let random_bytes: Vec<u8> = std::iter::repeat_with(|| rng.u8(..)).take(5000).collect();
    let archive = repack_fixture("harbour.odt", |parts| *parts = vec![("notes.txt".into(), PROSE.into())]);
    for format in Format::all() {
        for content in [&random_bytes, &archive, &vec![0; 5000]] {
            let result = parse_bytes(format!("a.{}", format.name()), content);
            assert_matches!(result, Err(Error::Corrupted { .. } | Error::Unsupported(_)), "{format:?}");
        }
    }
    assert_eq!(parse_bytes("a.docx", archive), Err(Error::Unsupported(UnsupportedKind::ZipArchive)));
}

#[test]
fn missing_file_and_directory_are_rejected() {
    assert_matches!(POOL.read(&get_fixture_path("missing.txt")), Err(Error::Unreadable { .. }));
    assert_matches!(POOL.read(&get_fixture_path("")), Err(Error::Unsupported(_)));
}

fn corrupt_bytes(bytes: &mut Vec<u8>, rng: &mut fastrand::Rng) {
    let offset = rng.usize(..bytes.len());
    let range = offset..bytes.len().min(offset + rng.usize(1..600));
    match rng.u8(..6) {
        0 => bytes.truncate(offset),
        1 => bytes[range].fill(0),
        2 => rng.fill(&mut bytes[range]),
        3 => drop(bytes.drain(range)),
        4 => drop(bytes.splice(offset..offset, bytes[range].to_vec())),
        _ => {
            for _ in 0..8 {
                let offset = rng.usize(..bytes.len());
                bytes[offset] ^= 1 << rng.u8(..8);
            }
        }
    }
}

/// `CATCHWORD_CORRUPTIONS` sets the number of mutations per fixture.
#[test]
fn random_corruption_gives_text_or_an_expected_error() {
    let mutation_count =
        std::env::var("CATCHWORD_CORRUPTIONS").map_or(40, |mutation_count| mutation_count.parse().unwrap());
    for name in [list_fixtures("harbour."), list_fixtures("scan.")].concat() {
        let original = read_fixture(&name);
        for seed in 0..mutation_count {
            let (mut bytes, rng) = (original.clone(), &mut fastrand::Rng::with_seed(seed));
            // Mutate inside the archive, because its checksums would hide corruption from the inner parsers.
            if original.starts_with(b"PK") && seed % 2 == 0 {
                bytes = repack_fixture(&name, |parts| {
                    let non_empty_parts: Vec<_> =
                        parts.iter_mut().filter(|(_, part)| !part.is_empty()).collect();
                    corrupt_bytes(&mut rng.choice(non_empty_parts).unwrap().1, rng);
                });
            } else {
                corrupt_bytes(&mut bytes, rng);
            }
            match parse_bytes(&name, bytes) {
                Ok(document) => {
                    let is_control = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
                    assert!(
                        !get_block_texts(&document.text).concat().contains(is_control),
                        "{name}, seed {seed}"
                    );
                }
                Err(error) => {
                    let expected_codes = ["damaged", "empty", "unsupported", "encrypted", "too-large"];
                    assert!(expected_codes.contains(&error.code()), "{name}, seed {seed}: {error}");
                }
            }
        }
    }
}
