use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use catchword_reader::{Error, ParsedDocument, Pool};
use text::{BlockKind, Text};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub const WORKER_PROGRAM: &str = env!("CARGO_BIN_EXE_catchword-blocks");
pub static POOL: LazyLock<Pool> = LazyLock::new(|| Pool::new(WORKER_PROGRAM.into()));

pub const PROSE: &str = "The channel silts up every winter, and the fishing boats can no longer reach the quay \
    at low water, so the dredger will need some six weeks to clear it.";

pub fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn read_fixture(name: &str) -> Vec<u8> {
    fs::read(get_fixture_path(name)).unwrap()
}

/// Returns the sorted names of the fixtures that start with `prefix`.
pub fn list_fixtures(prefix: &str) -> Vec<String> {
    let names = fs::read_dir(get_fixture_path("")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> =
        names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with(prefix)).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

pub fn with_temporary_file<T>(
    name: impl AsRef<OsStr>,
    content: impl AsRef<[u8]>,
    callback: impl FnOnce(&Path) -> T,
) -> T {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name.as_ref());
    fs::write(&path, content).unwrap();
    callback(&path)
}

pub fn parse_bytes(name: impl AsRef<OsStr>, content: impl AsRef<[u8]>) -> Result<ParsedDocument, Error> {
    with_temporary_file(name, content, |path| POOL.read(path))
}

pub fn extract_text(name: &str, content: impl AsRef<[u8]>) -> Text {
    parse_bytes(name, content).unwrap_or_else(|error| panic!("{name}: {error}")).text
}

pub fn get_block_texts(text: &Text) -> Vec<&str> {
    text.blocks.iter().map(|block| &text.content[block.range.clone()]).collect()
}

pub fn get_body_texts(text: &Text) -> Vec<&str> {
    text.body().map(|(_, block)| block).collect()
}

/// Returns the first block that contains `phrase`.
#[track_caller]
pub fn find_block<'a>(text: &'a Text, phrase: &str) -> &'a text::Block {
    let offset =
        text.content.find(phrase).unwrap_or_else(|| panic!("no {phrase:?} in {:#?}", get_block_texts(text)));
    text.block_at(offset).unwrap()
}

#[track_caller]
pub fn assert_kinds(text: &Text, expected: &[(&str, BlockKind)]) {
    let actual: Vec<_> =
        expected.iter().map(|&(phrase, _)| (phrase, find_block(text, phrase).kind)).collect();
    assert_eq!(actual, expected, "{:#?}", get_block_texts(text));
}

pub type Parts = Vec<(String, Vec<u8>)>;

/// Returns the archive fixture `name`, repacked after `edit` has changed its parts.
pub fn repack_fixture(name: &str, edit: impl FnOnce(&mut Parts)) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(read_fixture(name))).unwrap();
    let indexes = 0..archive.len();
    let extract_part = |index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), bytes)
    };
    let mut parts: Parts = indexes.map(extract_part).collect();
    edit(&mut parts);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        writer.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[track_caller]
pub fn replace_in_part(parts: &mut Parts, name: &str, old: &str, new: &str) {
    let (_, bytes) = parts.iter_mut().find(|(other, _)| other.ends_with(name)).unwrap();
    let source = str::from_utf8(bytes).unwrap();
    assert!(source.contains(old), "no {old} in {source}");
    *bytes = source.replacen(old, new, 1).into_bytes();
}

/// Returns a message with one attachment, which may be any bytes.
pub fn build_mail_with_attachment(name: &str, attachment: &[u8]) -> Vec<u8> {
    let (boundary, hex) = (attachment.len(), attachment.iter().map(|byte| format!("={byte:02X}=\n")));
    let encoded = if attachment.is_ascii() {
        format!("\n{}", str::from_utf8(attachment).unwrap())
    } else {
        format!("Content-Transfer-Encoding: quoted-printable\n\n{}", hex.collect::<String>())
    };
    format!(
        "From: a@harbour.example\nSubject: Enclosed\nContent-Type: multipart/mixed; boundary=b{boundary}b\n\n\
         --b{boundary}b\n\nSee the enclosure.\n--b{boundary}b\nContent-Type: application/octet-stream; name={name}\n\
         {encoded}\n--b{boundary}b--\n"
    )
    .into_bytes()
}
