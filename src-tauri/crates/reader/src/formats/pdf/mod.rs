//! PDF, through PDFium. This module groups its glyphs into lines, and `layout` groups the lines into blocks.

mod bidi;
mod glyphs;
mod lines;
mod render;
mod scans;

use std::cell::OnceCell;

use pdfium_render::prelude::{PdfDocumentMetadataTagType as Tag, *};
pub use render::render_page;

use super::{ParseContext, Progress, append_attachment, electronic_invoice};
use crate::builder::TextBuilder;
use crate::decode::{decode_text, repair_mojibake};
use crate::layout::{self, Page};
use crate::ocr::Ocr;
use crate::source::Source;
use crate::{Cause, Defect, EmbeddedInvoice, Error, Result, SetupError};

pub fn parse_pdf(mut source: Source, builder: &mut TextBuilder, context: &mut ParseContext) -> Result<()> {
    let is_complete = has_eof_marker(&mut source)?;
    let document = open_document(source)?;
    let (mut pages, mut scanned_indexes, mut failed_page_count) = (Vec::new(), Vec::new(), 0);
    for index in 0..document.pages().len() {
        let (page, is_scan) =
            document.pages().get(index).and_then(|page| parse_page(page)).unwrap_or_else(|_| {
                failed_page_count += 1;
                Default::default()
            });
        // PDFium opens a truncated file, and reports the missing pages as blank.
        if !is_complete && page.lines.is_empty() && !is_scan {
            return Err(Error::Truncated);
        }
        scanned_indexes.extend(is_scan.then_some(index));
        pages.push(page);
        (context.report_progress)(Progress::Page);
    }
    if failed_page_count == pages.len() {
        return Err(Defect::NoLoadablePages.into());
    }
    if !scanned_indexes.is_empty() {
        builder.needs_ocr =
            !(context.use_ocr && recognize_scans(&document, &scanned_indexes, &mut pages, context)?);
    }

    let [title, author, date, subject] = [Tag::Title, Tag::Author, Tag::CreationDate, Tag::Subject]
        .map(|tag| document.metadata().get(tag).map(|tag| repair_mojibake(tag.value()).into_owned()));
    builder.set_properties(title.as_deref(), author.as_deref(), date.as_deref());
    // Publishers put the citation and the DOI in the subject.
    builder.set_property("identifier", &subject.unwrap_or_default());
    builder.details.invoice = find_embedded_invoice(&document);
    layout::append_pages(pages, builder);
    // A portfolio is a cover page with its documents attached.
    for file in
        document.attachments().iter().filter(|file| crate::Format::from_path(file.name().as_ref()).is_some())
    {
        append_attachment(&file.name(), file.save_to_bytes().unwrap_or_default(), builder, context)?;
    }
    Ok(())
}

/// Returns the first XML attachment that is an invoice. Its name differs between the standards' versions.
fn find_embedded_invoice(document: &PdfDocument) -> Option<EmbeddedInvoice> {
    const MAX_INVOICE_BYTES: usize = 16 << 20;
    let attachments = document.attachments().iter();
    attachments
        .filter(|file| file.name().to_ascii_lowercase().ends_with(".xml") && file.len() <= MAX_INVOICE_BYTES)
        .find_map(|file| electronic_invoice::parse_invoice(&decode_text(&file.save_to_bytes().ok()?)))
}

/// Whether the file ends with `%%EOF`, ignoring the zero padding that mail gateways and tape drives add.
fn has_eof_marker(source: &mut Source) -> Result<bool> {
    const TAIL_BYTES: u64 = 64 << 10;
    let tail = source.peek(source.size().saturating_sub(TAIL_BYTES), TAIL_BYTES)?;
    Ok(tail.windows(5).rev().skip_while(|window| window[0] == 0).take(2048).any(|window| window == b"%%EOF"))
}

fn open_document(mut source: Source) -> Result<PdfDocument<'static>> {
    let is_complete = has_eof_marker(&mut source)?;
    let result = match source {
        Source::Memory(bytes) => load_pdfium()?.load_pdf_from_byte_vec(bytes.into_inner(), None),
        source => load_pdfium()?.load_pdf_from_reader(source, None),
    };
    result.map_err(|error| match error {
        PdfiumError::PdfiumLibraryInternalError(
            PdfiumInternalError::PasswordError | PdfiumInternalError::SecurityError,
        ) => Error::Encrypted,
        error if is_complete => Defect::InvalidPageTree.with_source(error),
        _ => Error::Truncated,
    })
}

/// Loads PDFium once. It is not thread-safe, and a worker parses on one thread only.
fn load_pdfium() -> Result<&'static Pdfium> {
    thread_local!(static PDFIUM: OnceCell<Result<&'static Pdfium>> = const { OnceCell::new() });
    let load = || {
        let path = assets::find_native_library("pdfium")
            .map_err(|error| Error::Setup(SetupError::PdfiumUnavailable(Cause(error.to_string()))))?;
        let to_setup_error = |error| {
            Error::Setup(SetupError::PdfiumLoad {
                path: path.display().to_string(),
                cause: Cause(format!("{error:?}")),
            })
        };
        let bindings = Pdfium::bind_to_library(&path).map_err(to_setup_error)?;
        // pdfium-render 0.9.8 initializes PDFium only with its `thread_safe` feature, which locks on every call.
        // SAFETY: this is the first call into the library, and it runs once.
        unsafe { bindings.FPDF_InitLibrary() };
        Ok(&*Box::leak(Box::new(Pdfium::new(bindings))))
    };
    PDFIUM.with(|pdfium| pdfium.get_or_init(load).clone())
}

/// Returns the page's content, and whether it is a scan.
fn parse_page(mut page: PdfPage) -> std::result::Result<(Page, bool), PdfiumError> {
    let notes = collect_notes(&page);
    // Merging or splitting a form can drop its field list. Flattening the page in memory makes the values
    // part of its text.
    let is_orphan_widget = |annotation: PdfPageAnnotation| {
        annotation.as_widget_annotation().is_some_and(|widget| widget.form_field().is_none())
    };
    if page.annotations().iter().any(is_orphan_widget) {
        page.flatten().ok();
    }
    let text = page.text()?;
    let characters = text.chars();
    let mut lines = lines::assemble_lines(glyphs::extract_glyphs(&characters), &characters);
    let is_garbled = scans::is_garbled_text(&lines, || glyphs::are_mostly_unmapped(&characters));
    if is_garbled {
        lines.clear();
    }
    let is_scan = is_garbled || scans::is_scanned_page(&page, &lines);
    Ok((Page { lines, notes }, is_scan))
}

/// Returns the page's comments and form field values.
fn collect_notes(page: &PdfPage) -> Vec<String> {
    let annotations = page.annotations().iter().filter(|annotation| !annotation.is_hidden());
    let get_note_text = |annotation: PdfPageAnnotation| match annotation.as_form_field() {
        Some(PdfFormField::Text(field)) if !field.is_password() => field.value(),
        Some(PdfFormField::ComboBox(field)) => field.value(),
        Some(_) => None,
        None if matches!(
            annotation.annotation_type(),
            PdfPageAnnotationType::Link | PdfPageAnnotationType::Popup
        ) =>
        {
            None
        }
        None => annotation.contents(),
    };
    annotations.filter_map(get_note_text).collect()
}

/// Runs OCR on the pages at `scanned_indexes`. Returns `false` if Tesseract is not installed.
fn recognize_scans(
    document: &PdfDocument,
    scanned_indexes: &[PdfPageIndex],
    pages: &mut [Page],
    context: &mut ParseContext,
) -> Result<bool> {
    let known_lines: Vec<&str> =
        pages.iter().flat_map(|page| &page.lines).take(100).map(|line| line.text.as_str()).collect();
    let Some(mut ocr) = Ocr::new(&known_lines.join(" ")) else { return Ok(false) };
    let total = scanned_indexes.len() as u32;
    for (done, &index) in (0..).zip(scanned_indexes) {
        (context.report_progress)(Progress::Ocr { done, total });
        let lines = ocr.recognize_page(&render::render_for_ocr(document, index)?, 0)?;
        let count_bytes = |lines: &[layout::Line]| lines.iter().map(|line| line.text.len()).sum::<usize>();
        let page = &mut pages[index as usize];
        if count_bytes(&lines) > count_bytes(&page.lines) {
            page.lines = lines;
        }
    }
    (context.report_progress)(Progress::Ocr { done: total, total });
    Ok(true)
}
