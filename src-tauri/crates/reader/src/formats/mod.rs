//! The parsers, one per format.

pub mod archive;
mod csv;
mod electronic_invoice;
mod epub;
mod excel;
mod front_matter;
mod html;
pub mod image;
mod latex;
mod mail;
mod mail_parts;
mod markdown;
mod office;
mod open_document;
pub mod pdf;
pub mod plain;
mod rst;
mod rtf;
mod xml;

use serde::{Deserialize, Serialize};

use crate::builder::TextBuilder;
use crate::decode::decode_text;
use crate::detect::{detect_format, is_binary};
use crate::limits::MAX_NESTING_DEPTH;
use crate::source::Source;
use crate::{Defect, Details, Error, ExceededLimit, Format, Layout, ParsedDocument, Result};

#[derive(Serialize, Deserialize)]
pub enum Progress {
    /// A page, chapter or attachment was parsed.
    Page,
    Ocr {
        done: u32,
        total: u32,
    },
}

/// The options and callbacks for parsing one file.
pub struct ParseContext<'a> {
    pub use_ocr: bool,
    /// The attachment nesting depth; zero for the file itself.
    pub depth: u32,
    pub report_progress: &'a mut dyn FnMut(Progress),
}

pub fn parse_source(
    mut source: Source,
    extension_format: Option<Format>,
    context: &mut ParseContext,
) -> Result<ParsedDocument> {
    let format = detect_format(&mut source, extension_format)?;
    let mut builder = TextBuilder::default();
    parse_format(&mut builder, source, format, context)?;
    builder.check_text_size()?;
    let (page_count, needs_ocr) = (builder.page_count, builder.needs_ocr);
    if builder.text.blocks.is_empty() && !needs_ocr {
        return Err(Error::NoText);
    }
    let details =
        Box::new(Details { title: builder.text.title.clone(), ..std::mem::take(&mut builder.details) });
    Ok(ParsedDocument { text: builder.finish(), format, page_count, needs_ocr, details })
}

fn parse_format(
    builder: &mut TextBuilder,
    mut source: Source,
    format: Format,
    context: &mut ParseContext,
) -> Result<()> {
    let is_flat_xml = matches!(format, Format::Doc | Format::Xls | Format::Odt | Format::Ods | Format::Odp)
        && decode_text(&source.peek(0, 64)?).trim_start().starts_with('<');
    if is_flat_xml {
        return open_document::parse_flat_xml(&decode_text(&source.into_bytes()?), builder);
    }
    let parse_decoded = match format {
        Format::Pdf => return pdf::parse_pdf(source, builder, context),

        Format::Doc | Format::Docx | Format::Ppt | Format::Pptx | Format::Xls | Format::Xlsx => {
            return office::parse_office(source, format, builder);
        }
        Format::Odt | Format::Ods | Format::Odp => return open_document::parse_package(source, builder),
        Format::Epub => return epub::parse_epub(source, builder, context),
        Format::Rtf => return rtf::parse_rtf(&source.into_bytes()?, builder),
        Format::Eml => return mail::parse_mail(&source.into_bytes()?, builder, context),
        Format::Tiff | Format::Png | Format::Jpeg => {
            return image::parse_image(&source.into_bytes()?, format, builder, context);
        }
        Format::Html => return html::parse_file(&source.into_bytes()?, builder),
        Format::Csv => csv::parse_csv,
        Format::Markdown => markdown::parse_markdown,
        Format::Text => plain::parse_text,
        Format::Rst => rst::parse_rst,
        Format::Latex => latex::parse_latex,
    };
    let bytes = source.into_bytes()?;
    let text = decode_text(&bytes);
    if is_binary(&text) {
        return Err(Defect::BinaryData.into());
    }
    parse_decoded(&text, builder);
    if format == Format::Text {
        builder.details.layout = Layout::from_plain_text(&text);
    }
    Ok(())
}

/// Appends the text of an attachment. A corrupted or encrypted one is skipped.
fn append_attachment(
    name: &str,
    content: Vec<u8>,
    builder: &mut TextBuilder,
    context: &mut ParseContext,
) -> Result<()> {
    if context.depth >= MAX_NESTING_DEPTH {
        return Err(Error::TooLarge(ExceededLimit::NestingDepth));
    }
    builder.push(text::BlockKind::Boilerplate, name);
    let extension_format = Format::from_path(std::path::Path::new(name));
    let mut source = Source::from(content);
    // Logos and photographs do not justify OCR, and text with an unknown extension is mostly code or keys.
    let is_document = |format| {
        !matches!(format, Format::Png | Format::Jpeg)
            && (format != Format::Text || extension_format.is_some())
    };
    if detect_format(&mut source, extension_format).is_ok_and(is_document) {
        match parse_source(
            source,
            extension_format,
            &mut ParseContext {
                depth: context.depth + 1,
                use_ocr: context.use_ocr,
                report_progress: context.report_progress,
            },
        ) {
            Ok(attachment) => {
                builder.append(&attachment.text);
                builder.needs_ocr |= attachment.needs_ocr;
            }
            Err(error @ (Error::Setup(_) | Error::TooLarge(_))) => return Err(error),
            Err(_) => {}
        }
    }
    (context.report_progress)(Progress::Page);
    builder.check_text_size()
}
