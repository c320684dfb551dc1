//! The ZIP container of an OpenDocument, Office or EPUB file.

use std::io::{Cursor, Read, Seek};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::decode::decode_with_label;
use crate::error::sanitize_detail;
use crate::limits::MAX_DECOMPRESSED_BYTES;
use crate::{Defect, Error, ExceededLimit, Result};

pub struct Archive<R> {
    zip: ZipArchive<R>,
    decompressed_bytes: u64,
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(source: R) -> Result<Self> {
        // The central directory comes last, so a truncated archive lacks it.
        let zip = ZipArchive::new(source).map_err(|error| match error {
            ZipError::InvalidArchive(message) if message.contains("EOCD") => Error::Truncated,
            error => map_zip_error(error),
        })?;
        Ok(Self { zip, decompressed_bytes: 0 })
    }

    /// Returns the part names in lowercase with forward slashes, because writers differ in both.
    fn list_part_names(&self) -> impl Iterator<Item = String> {
        self.zip.file_names_raw().map(|name| String::from_utf8_lossy(name).to_lowercase().replace('\\', "/"))
    }

    pub fn has_part_with_prefix(&self, prefix: &str) -> bool {
        self.list_part_names().any(|name| name.starts_with(prefix))
    }

    pub fn find_parts_with_suffix(&self, suffix: &str) -> Vec<String> {
        self.list_part_names().filter(|name| name.ends_with(suffix)).collect()
    }

    pub fn read_bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let lowercase_name = name.to_lowercase();
        let index = self
            .zip
            .index_for_name(name)
            .or_else(|| self.list_part_names().position(|other| other == lowercase_name));
        let index = index.ok_or_else(|| Defect::MissingPart(sanitize_detail(name)))?;
        let part = self.zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::Encrypted,
            error => map_zip_error(error),
        })?;
        let size = part.size();
        add_decompressed_bytes(&mut self.decompressed_bytes, size)?;
        // Reading one byte past the declared size reaches the end of the stream, where the checksum is
        // verified.
        let mut bytes = Vec::with_capacity(size as usize);
        part.take(size + 1).read_to_end(&mut bytes).map_err(map_zip_error)?;
        if bytes.len() as u64 > size {
            Err(Defect::OversizedPart(sanitize_detail(name)).into())
        } else {
            Ok(bytes)
        }
    }

    /// Returns a copy whose images, videos and fonts are empty, because office_oxide would decompress them
    /// all.
    pub fn copy_without_media(mut self) -> Result<Vec<u8>> {
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for index in 0..self.zip.len() {
            let part = self.zip.by_index_raw(index).map_err(map_zip_error)?;
            let name = String::from_utf8_lossy(part.name_raw()).into_owned();
            if part.encrypted() {
                return Err(Error::Encrypted);
            } else if name.contains("media/") || name.contains("/fonts/") {
                copy.start_file(name, stored).map_err(map_zip_error)?;
            } else {
                add_decompressed_bytes(&mut self.decompressed_bytes, part.size())?;
                copy.raw_copy_file(part).map_err(map_zip_error)?;
            }
        }
        Ok(copy.finish().map_err(map_zip_error)?.into_inner())
    }

    pub fn read_text(&mut self, name: &str) -> Result<String> {
        let bytes = self.read_bytes(name)?;
        Ok(decode_with_label(&bytes, || super::html::find_declared_encoding(&bytes)).into_owned())
    }
}

fn add_decompressed_bytes(decompressed_bytes: &mut u64, size: u64) -> Result<()> {
    *decompressed_bytes = decompressed_bytes.saturating_add(size);
    if *decompressed_bytes > MAX_DECOMPRESSED_BYTES {
        Err(Error::TooLarge(ExceededLimit::DecompressedSize))
    } else {
        Ok(())
    }
}

fn map_zip_error(error: impl std::error::Error) -> Error {
    Defect::InvalidArchive.with_source(error)
}
