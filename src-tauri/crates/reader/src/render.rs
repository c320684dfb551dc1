//! Renders pages as images for the preview.

use std::io::Cursor;

use serde::{Deserialize, Serialize};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};

use crate::detect::detect_format;
use crate::formats::{image, pdf};
use crate::source::Source;
use crate::{Defect, Error, Format, Result, UnsupportedKind};

/// The maximum width and height of a rendered page.
pub const MAX_SIDE_PIXELS: u32 = 6000;

#[derive(Debug, Clone)]
pub struct RenderedPage {
    pub image: Vec<u8>,
    pub mime_type: &'static str,
    /// The requested width for a PDF page. An image may keep its own width.
    pub width: u32,
    pub height: u32,
    pub page_count: u32,
    /// The x, y, width and height of each highlighted word, as fractions of the page.
    pub highlights: Vec<[f32; 4]>,
}

/// A [`RenderedPage`] as a worker sends it.
#[derive(Serialize, Deserialize)]
pub struct SerializedPage {
    pub image: Vec<u8>,
    pub size: (u32, u32),
    pub page_count: u32,
    pub highlights: Vec<[f32; 4]>,
}

impl From<SerializedPage> for RenderedPage {
    fn from(SerializedPage { image, size: (width, height), page_count, highlights }: SerializedPage) -> Self {
        let mime_type = if image.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        Self { image, mime_type, width, height, page_count, highlights }
    }
}

/// Renders page `page_number`, which counts from 1 and is clamped to the document's pages.
pub fn render_page(
    mut source: Source,
    extension_format: Option<Format>,
    page_number: u32,
    width: u32,
    highlighted_words: &[String],
) -> Result<SerializedPage> {
    let format = detect_format(&mut source, extension_format)?;
    let (index, width) = (page_number.saturating_sub(1), width.clamp(16, MAX_SIDE_PIXELS));
    if format == Format::Pdf {
        return pdf::render_page(source, index, width, highlighted_words);
    } else if !format.is_image() {
        return Err(Error::Unsupported(UnsupportedKind::NotRenderable));
    }
    let bytes = source.into_bytes()?;
    let sizes = image::read_page_sizes(&bytes, format)?;
    let index = (index as usize).min(sizes.len() - 1);
    let (image, size) =
        if format == Format::Tiff { render_tiff(&bytes, index, width)? } else { (bytes, sizes[0]) };
    Ok(SerializedPage { image, size, page_count: sizes.len() as u32, highlights: Vec::new() })
}

/// Converts a page to PNG, because web views do not display TIFF. Downscales by an integer factor, to at
/// least `min_width`.
pub fn render_tiff(bytes: &[u8], index: usize, min_width: u32) -> Result<(Vec<u8>, (u32, u32))> {
    let decoded = Decoder::new(Cursor::new(bytes)).and_then(|tiff| {
        let mut tiff = tiff.with_limits(Limits::unlimited());
        tiff.seek_to_image(index)?;
        Ok((tiff.dimensions()?, tiff.colortype()?, tiff.read_image()?))
    });
    let ((width, height), colour_type, samples) =
        decoded.map_err(|error| Defect::InvalidImage.with_source(error))?;
    let unsupported_error = || Error::Unsupported(UnsupportedKind::TiffColourType);
    let DecodingResult::U8(samples) = samples else { return Err(unsupported_error()) };
    let stride = samples.len() / height as usize;
    let get_sample = |x: u32, y: u32, channel: usize| {
        let (row, x) = (&samples[y as usize * stride..], x as usize);
        match colour_type {
            ColorType::Gray(1) => Some((row[x / 8] >> (7 - x % 8) & 1) * 255),
            ColorType::Gray(8) => Some(row[x]),
            ColorType::YCbCr(8) => Some(row[x * 3]),
            ColorType::RGB(8) => Some(row[x * 3 + channel]),
            ColorType::RGBA(8) => Some(row[x * 4 + channel]),
            _ => None,
        }
    };
    get_sample(0, 0, 0).ok_or_else(unsupported_error)?;

    let factor = (width / min_width).clamp(1, height);
    let size = (width / factor, height / factor);
    let mut pixels = Vec::new();
    for (x, y) in (0..size.1).flat_map(|y| (0..size.0).map(move |x| (x * factor, y * factor))) {
        let source_pixels = || (y..y + factor).flat_map(|y| (x..x + factor).map(move |x| (x, y)));
        let compute_mean = |channel| {
            source_pixels().filter_map(|(x, y)| get_sample(x, y, channel)).map(u32::from).sum::<u32>()
                / factor.pow(2)
        };
        pixels.extend([0, 1, 2].map(|channel| compute_mean(channel) as u8));
    }
    Ok((encode_png(&pixels, size)?, size))
}

pub fn encode_png(rgb: &[u8], (width, height): (u32, u32)) -> Result<Vec<u8>> {
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(rgb))
        .map_err(|error| Defect::InvalidImage.with_source(error))?;
    Ok(image)
}
