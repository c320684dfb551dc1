//! Detects a file's format from its content. The extension only distinguishes plain-text formats.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use office_oxide::cfb::{CfbHeader, CfbReader};

use crate::bytes::count_bytes;
use crate::decode::decode_text;
use crate::formats::archive::Archive;
use crate::source::Source;
use crate::{Defect, Error, Format, Result, UnsupportedKind};

const HEADER_BYTES: u64 = 2048;
const PDF_SIGNATURE: &[u8] = b"%PDF-";
const RTF_SIGNATURE: &str = "{\\rtf";
const CFB_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// Whether the file has the signature of a PDF, an office document or an EPUB. Nothing is parsed, so no
/// worker is needed.
pub fn has_document_signature(path: &Path) -> bool {
    const FIRST_PART_NAME_OFFSET: usize = 30;
    const FIRST_PART_PREFIXES: [&str; 7] =
        ["mimetype", "[Content_Types]", "_rels/", "docProps/", "word/", "xl/", "ppt/"];
    let mut header_bytes = Vec::with_capacity(64);
    File::open(path).and_then(|file| file.take(64).read_to_end(&mut header_bytes)).ok();
    let first_part = header_bytes.get(FIRST_PART_NAME_OFFSET..).unwrap_or_default();
    [PDF_SIGNATURE, RTF_SIGNATURE.as_bytes(), CFB_SIGNATURE]
        .iter()
        .any(|signature| header_bytes.starts_with(signature))
        || header_bytes.starts_with(ZIP_SIGNATURE)
            && FIRST_PART_PREFIXES.iter().any(|name| first_part.starts_with(name.as_bytes()))
}

/// Detects the format and rewinds `source`.
pub fn detect_format(source: &mut Source, extension_format: Option<Format>) -> Result<Format> {
    let format = detect_by_signature(source, extension_format)?;
    source.rewind()?;
    Ok(format)
}

fn detect_by_signature(source: &mut Source, extension_format: Option<Format>) -> Result<Format> {
    let header_bytes = source.peek(0, HEADER_BYTES)?;
    match header_bytes.as_slice() {
        [] => Err(Error::Empty),
        _ if header_bytes.starts_with(PDF_SIGNATURE) => Ok(Format::Pdf),
        _ if header_bytes.starts_with(ZIP_SIGNATURE) => {
            detect_zip_format(Archive::open(source)?, extension_format)
        }
        _ if header_bytes.starts_with(CFB_SIGNATURE) => {
            detect_cfb_format(source, &header_bytes, extension_format)
        }
        [0x89, b'P', b'N', b'G', ..] => Ok(Format::Png),
        [0xff, 0xd8, 0xff, ..] => Ok(Format::Jpeg),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Format::Tiff),
        [0x09, 0x00 | 0x02 | 0x04 | 0x08, 0x04..=0x10, 0, ..] if extension_format == Some(Format::Xls) => {
            Ok(Format::Xls)
        }
        [0xdb | 0x9b, 0xa5, ..] | [0x31, 0xbe, 0, 0, ..] if extension_format == Some(Format::Doc) => {
            Err(Error::Unsupported(UnsupportedKind::ObsoleteWord))
        }
        [0xff, b'W', b'P', b'C', ..] => Err(Error::Unsupported(UnsupportedKind::WordPerfect)),
        [b'%', b'!', b'P', b'S', ..] => Err(Error::Unsupported(UnsupportedKind::PostScript)),
        // Mail gateways and web servers can prepend lines to a PDF.
        _ if extension_format == Some(Format::Pdf)
            && header_bytes.windows(5).any(|marker| marker == PDF_SIGNATURE) =>
        {
            Ok(Format::Pdf)
        }
        _ if header_bytes.iter().all(|&byte| byte == 0) => Err(Defect::ZeroedHeader.into()),
        _ => detect_text_format(&decode_text(&header_bytes), extension_format),
    }
}

fn detect_zip_format(mut archive: Archive<&mut Source>, extension_format: Option<Format>) -> Result<Format> {
    const MAIN_PARTS: [(&str, Format); 4] = [
        ("word/document", Format::Docx),
        ("ppt/presentation", Format::Pptx),
        ("xl/workbook", Format::Xlsx),
        ("meta-inf/container.xml", Format::Epub),
    ];
    if let Some((_, format)) = MAIN_PARTS.iter().find(|(part, _)| archive.has_part_with_prefix(part)) {
        return Ok(*format);
    }
    if archive.has_part_with_prefix("content.xml") {
        let declared =
            archive.read_text("mimetype").ok().and_then(|mime_type| parse_open_document_type(&mime_type));
        return Ok(declared
            .or(extension_format
                .filter(|extension_format| matches!(extension_format, Format::Ods | Format::Odp)))
            .unwrap_or(Format::Odt));
    }
    let is_document =
        ["[content_types].xml", "mimetype"].iter().any(|part| archive.has_part_with_prefix(part));
    Err(if is_document {
        Defect::MissingMainPart.into()
    } else {
        Error::Unsupported(UnsupportedKind::ZipArchive)
    })
}

fn parse_open_document_type(declaration: &str) -> Option<Format> {
    let kinds = [("spreadsheet", Format::Ods), ("presentation", Format::Odp), ("text", Format::Odt)];
    let kind = declaration.split_once("vnd.oasis.opendocument.")?.1;
    kinds.iter().find(|(name, _)| kind.starts_with(name)).map(|(_, format)| *format)
}

/// Legacy Office files, and encrypted OOXML files, use the Compound File Binary format.
fn detect_cfb_format(
    source: &mut Source,
    header_bytes: &[u8],
    extension_format: Option<Format>,
) -> Result<Format> {
    const STREAMS: [(&str, Format); 4] = [
        ("WordDocument", Format::Doc),
        ("Workbook", Format::Xls),
        ("Book", Format::Xls),
        ("PowerPoint Document", Format::Ppt),
    ];
    let size = source.size();
    let has_directory = |header: CfbHeader| header.sector_offset(header.first_dir_sector) < size;
    let is_complete = size.is_multiple_of(512) && CfbHeader::parse(header_bytes).map_or(true, has_directory);
    let streams = CfbReader::new(source).map_err(|error| {
        if is_complete { Defect::InvalidStreamDirectory.with_source(error) } else { Error::Truncated }
    })?;
    match STREAMS.iter().find(|(name, _)| streams.has_root_entry(name)) {
        Some((name, _))
            if streams.find_entry(name).is_some_and(|index| streams.entries()[index].stream_size > size) =>
        {
            Err(Error::Truncated)
        }
        Some((_, format)) => Ok(*format),
        None if streams.has_root_entry("EncryptedPackage") => Err(Error::Encrypted),
        None if !is_complete => Err(Error::Truncated),
        None if STREAMS.iter().any(|(_, format)| extension_format == Some(*format)) => {
            Err(Defect::MissingMainPart.into())
        }
        None => Err(Error::Unsupported(UnsupportedKind::OtherCompoundFile)),
    }
}

fn detect_text_format(header_text: &str, extension_format: Option<Format>) -> Result<Format> {
    let extension_text_format = extension_format.filter(|extension_format| extension_format.is_text());
    if is_binary(header_text) {
        return Err(match extension_format {
            Some(extension_format) if extension_text_format.is_none() => {
                Defect::MissingSignature(extension_format).into()
            }
            _ => Error::Unsupported(UnsupportedKind::UnknownBinary),
        });
    }
    let lowercase_header = header_text.trim_start().to_ascii_lowercase();
    let contains_any = |markers: &[&str]| markers.iter().any(|marker| lowercase_header.contains(marker));
    let is_markup = lowercase_header.starts_with('<');
    Ok(match extension_text_format {
        _ if lowercase_header.starts_with(RTF_SIGNATURE) => Format::Rtf,
        _ if lowercase_header.starts_with("-----begin pgp message") => return Err(Error::Encrypted),
        _ if is_markup && contains_any(&["<office:document"]) => parse_open_document_type(&lowercase_header)
            .or(extension_format)
            .filter(|format| matches!(format, Format::Ods | Format::Odp))
            .unwrap_or(Format::Odt),
        _ if is_markup
            && contains_any(&["<w:worddocument", "progid=\"word.document\""])
            && !contains_any(&["<html"]) =>
        {
            Format::Doc
        }
        _ if is_markup && contains_any(&["<workbook", "progid=\"excel.sheet\""]) => Format::Xls,
        _ if is_markup && contains_any(&["<!doctype html", "<html"]) => Format::Html,
        None | Some(Format::Text | Format::Eml) if is_mail(&lowercase_header, extension_format) => {
            Format::Eml
        }
        None | Some(Format::Text) if lowercase_header.starts_with("\\documentclass") => Format::Latex,
        None if is_markup => Format::Html,
        None if matches!(extension_format, Some(Format::Xls | Format::Xlsx)) => Format::Csv,
        Some(Format::Html) if !header_text.contains('<') => Format::Text,
        None | Some(Format::Eml) => Format::Text,
        Some(extension_format) => extension_format,
    })
}

/// Whether `text` has more control characters than occasional form feeds or ANSI escapes explain.
pub fn is_binary(text: &str) -> bool {
    let is_unprintable = |byte: u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    let bytes = text.trim_end_matches('\0').as_bytes();
    let max_count = (bytes.len() / 50).max(1);
    // The first count is an upper bound on the second, and is vectorized.
    count_bytes(bytes, |byte| (byte < b' ') & (byte != b'\n')) > max_count
        && count_bytes(bytes, is_unprintable) > max_count
}

/// A memo can also start with "From:" and "Subject:", so without a mail extension a transport header is
/// required.
fn is_mail(lowercase_header: &str, extension_format: Option<Format>) -> bool {
    let is_header = |line: &str| {
        line.split_once(':').is_some_and(|(name, _)| !name.contains(' ')) || line.starts_with("from ")
    };
    let transport_headers =
        ["mime-version:", "message-id:", "return-path:", "delivered-to:", "received: from", "content-type:"];
    lowercase_header.lines().next().is_some_and(is_header)
        && (extension_format == Some(Format::Eml)
            || lowercase_header
                .lines()
                .take_while(|line| !line.is_empty())
                .any(|line| transport_headers.iter().any(|name| line.starts_with(name))))
}
