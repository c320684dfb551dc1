//! Scans saved as TIFF, PNG or JPEG.

use std::io::Cursor;

use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::{ParseContext, Progress};
use crate::builder::TextBuilder;
use crate::limits::MAX_IMAGE_PIXELS;
use crate::ocr::Ocr;
use crate::{Defect, Error, ExceededLimit, Format, Result, dates, layout, render};

pub fn parse_image(
    bytes: &[u8],
    format: Format,
    builder: &mut TextBuilder,
    context: &mut ParseContext,
) -> Result<()> {
    let total = read_page_sizes(bytes, format)?.len() as u32;
    builder.page_count = Some(total);
    builder.details.capture_date = read_capture_date(bytes);
    let Some(mut ocr) = context.use_ocr.then(|| Ocr::new("")).flatten() else {
        builder.needs_ocr = true;
        return Ok(());
    };
    let is_tiled =
        Decoder::new(Cursor::new(bytes)).is_ok_and(|tiff| tiff.get_chunk_type() == ChunkType::Tile);
    let mut pages = Vec::new();
    for done in 0..total {
        (context.report_progress)(Progress::Ocr { done, total });
        // Tesseract finds no text in a tiled TIFF.
        let lines = if is_tiled {
            ocr.recognize_page(&render::render_tiff(bytes, done as usize, u32::MAX)?.0, 0)?
        } else {
            ocr.recognize_page(bytes, done)?
        };
        pages.push(layout::Page { lines, ..layout::Page::default() });
    }
    (context.report_progress)(Progress::Ocr { done: total, total });
    layout::append_pages(pages, builder);
    Ok(())
}

/// Returns EXIF's date of capture or digitization. Its `DateTime` field is not used: editors update it.
fn read_capture_date(bytes: &[u8]) -> Option<String> {
    let fields = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)).ok()?;
    [exif::Tag::DateTimeOriginal, exif::Tag::DateTimeDigitized].into_iter().find_map(|tag| {
        let exif::Value::Ascii(values) = &fields.get_field(tag, exif::In::PRIMARY)?.value else {
            return None;
        };
        dates::parse_date(str::from_utf8(values.first()?).ok()?)
    })
}

/// Returns the width and height of each page.
pub fn read_page_sizes(bytes: &[u8], format: Format) -> Result<Vec<(u32, u32)>> {
    let sizes = if format == Format::Tiff {
        read_tiff_page_sizes(bytes).map_err(|error| match error {
            TiffError::IoError(_) => Error::Truncated,
            error => Defect::InvalidImage.with_source(error),
        })?
    } else if has_end_marker(bytes, format) {
        let size = imagesize::blob_size(bytes).map_err(|error| Defect::InvalidImage.with_source(error))?;
        vec![(size.width as u32, size.height as u32)]
    } else {
        return Err(Error::Truncated);
    };
    if sizes.iter().any(|&(width, height)| u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS) {
        return Err(Error::TooLarge(ExceededLimit::PixelCount));
    }
    Ok(sizes)
}

fn read_tiff_page_sizes(bytes: &[u8]) -> TiffResult<Vec<(u32, u32)>> {
    let (mut tiff, mut sizes) = (Decoder::new(Cursor::new(bytes))?, Vec::new());
    loop {
        sizes.push(tiff.dimensions()?);
        let mut get_last_value = |tag| tiff.get_tag_u64_vec(tag).unwrap_or_default().pop().unwrap_or(0);
        if get_last_value(Tag::StripOffsets).saturating_add(get_last_value(Tag::StripByteCounts))
            > bytes.len() as u64
        {
            return Err(TiffError::IoError(std::io::ErrorKind::UnexpectedEof.into()));
        } else if !tiff.more_images() {
            return Ok(sizes);
        }
        tiff.next_image()?;
    }
}

/// Whether the image has its end marker. Cameras append data after it, and embed a thumbnail with its own
/// marker in the first segments.
fn has_end_marker(mut bytes: &[u8], format: Format) -> bool {
    if format == Format::Png {
        return bytes.windows(4).rev().any(|window| window == b"IEND");
    }
    bytes = &bytes[2..];
    while let [0xff, 0xe0..=0xef, high, low, ..] = *bytes {
        bytes = bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    bytes.windows(2).rev().any(|window| window == [0xff, 0xd9])
}
