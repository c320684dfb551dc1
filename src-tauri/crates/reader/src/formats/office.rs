//! Word and PowerPoint, binary and OOXML, through office_oxide's common model. Excel files are opened here
//! too.

use office_oxide::doc::DocError;
use office_oxide::ir::{DocumentIR, Element, InlineContent, List, Section, Table, VerticalAlign};
use office_oxide::ppt::PptError;
use office_oxide::xls::XlsError;
use office_oxide::{Document, DocumentFormat, OfficeError};
use text::BlockKind;

use super::archive::Archive;
use super::excel;
use crate::builder::{LINE_BREAK, Style, TextBuilder};
use crate::heuristics::is_footnote_marker;
use crate::limits::MAX_DECOMPRESSED_BYTES;
use crate::source::Source;
use crate::structure::is_valid_title;
use crate::{Defect, Error, ExceededLimit, Format, Result, UnsupportedKind};

pub fn parse_office(mut source: Source, format: Format, builder: &mut TextBuilder) -> Result<()> {
    if matches!(format, Format::Docx | Format::Pptx | Format::Xlsx) {
        source = Archive::open(source)?.copy_without_media()?.into();
    }
    office_oxide::limits::set_max_part_bytes(MAX_DECOMPRESSED_BYTES);
    let kind = DocumentFormat::from_extension(format.name())
        .expect("office_oxide supports every format passed here");
    let document = Document::from_reader(source, kind).map_err(map_office_error)?;
    if let Some(workbook) = document.as_xlsx() {
        return excel::parse_xlsx(workbook, builder);
    } else if let Some(workbook) = document.as_xls() {
        return excel::parse_xls(workbook, builder);
    } else if has_missing_text(&document) {
        return Err(Defect::MissingText.into());
    }

    let DocumentIR { metadata, sections, .. } = &document.to_ir();
    // Without a title in the metadata, office_oxide substitutes the first heading.
    let is_declared = sections.first().is_none_or(|section| section.title != metadata.title);
    let title = metadata.title.as_deref().filter(|_| is_declared);
    builder.set_properties(title, metadata.author.as_deref(), metadata.created.as_deref());
    for (number, section) in (1..).zip(sections) {
        if matches!(format, Format::Ppt | Format::Pptx) {
            (builder.page, builder.page_count) = (Some(number), Some(number));
        }
        push_elements(&section.elements, builder);
        push_elements(section.speaker_notes.as_deref().unwrap_or_default(), builder);
    }
    push_headers_and_footers(sections, builder);
    Ok(())
}

/// Whether body text is missing. A missing image, style or footer does not count.
fn has_missing_text(document: &Document) -> bool {
    let is_text = |part: &String| {
        part.contains("word/document.xml") && !part.contains(".rels") || part.contains("slides/slide")
    };
    document.as_doc().is_some_and(|doc| !doc.text_complete())
        || document.as_ppt().is_some_and(|ppt| !ppt.text_complete())
        || document.as_docx().is_some_and(|docx| docx.unreadable_parts.iter().any(is_text))
        || document.as_pptx().is_some_and(|pptx| pptx.unreadable_parts.iter().any(|(part, _)| is_text(part)))
}

fn map_office_error(error: OfficeError) -> Error {
    match error {
        OfficeError::Doc(DocError::Encrypted)
        | OfficeError::Ppt(PptError::Encrypted)
        | OfficeError::Xls(XlsError::Encrypted | XlsError::EncryptionNotSupported(_)) => Error::Encrypted,
        OfficeError::Doc(DocError::UnsupportedVersion(_))
        | OfficeError::Xls(XlsError::UnsupportedVersion(_)) => {
            Error::Unsupported(UnsupportedKind::ObsoleteOffice)
        }
        // Each format wraps the package error in a different variant.
        error if error.to_string().contains("limit exceeded") => Error::TooLarge(ExceededLimit::OfficeParser),
        error => Defect::InvalidContent.with_source(error),
    }
}

fn push_headers_and_footers(sections: &[Section], builder: &mut TextBuilder) {
    let first_index = builder.block_count();
    let mut seen = Vec::new();
    for section in sections {
        let Section {
            header,
            footer,
            first_page_header,
            first_page_footer,
            even_page_header,
            even_page_footer,
            ..
        } = section;
        for header_or_footer in
            [header, footer, first_page_header, first_page_footer, even_page_header, even_page_footer]
                .into_iter()
                .flatten()
        {
            if !seen.iter().rev().take(12).any(|previous| *previous == header_or_footer) {
                push_elements(&header_or_footer.content, builder);
                seen.push(header_or_footer);
            }
        }
    }
    builder.mark_boilerplate(first_index);
}

fn push_elements(elements: &[Element], builder: &mut TextBuilder) {
    for element in elements {
        match element {
            Element::Heading(heading) => {
                let is_title = heading.level <= 1 && builder.block_count() == 0
                    || builder.page == Some(1) && heading.level <= 2;
                push_paragraph(if is_title { "title" } else { "heading" }, &heading.content, builder);
            }
            Element::Paragraph(paragraph) => {
                let name = paragraph.placeholder_role.as_ref().or(paragraph.style.as_ref());
                push_paragraph(name.map_or("", String::as_str), &paragraph.content, builder);
            }
            Element::Table(table) => push_table(table, builder),
            Element::List(list) => push_list(list, builder),
            Element::TextBox(text_box) => push_elements(&text_box.content, builder),
            Element::Footnote(note) | Element::Endnote(note) => push_elements(&note.content, builder),
            Element::CodeBlock(code) => builder.push(BlockKind::Code, &code.content),
            Element::Image(image) => {
                let is_authored =
                    |text: &&str| is_valid_title(text) && !text.contains("automatically generated");
                builder.push(
                    BlockKind::Boilerplate,
                    image.alt_text.as_deref().filter(is_authored).unwrap_or_default(),
                );
            }
            _ => {}
        }
    }
}

fn push_table(table: &Table, builder: &mut TextBuilder) {
    builder.push(BlockKind::Paragraph, table.caption.as_deref().unwrap_or_default());
    for row in &table.rows {
        let first_index = builder.block_count();
        for cell in &row.cells {
            push_elements(&cell.content, builder);
        }
        builder.merge_row(first_index);
    }
}

fn push_list(list: &List, builder: &mut TextBuilder) {
    for item in &list.items {
        push_elements(&item.content, builder);
        if let Some(nested) = &item.nested {
            push_list(nested, builder);
        }
    }
}

fn push_paragraph(style: &str, content: &[InlineContent], builder: &mut TextBuilder) {
    let mut style = Style { name: style.to_owned(), is_bold: true, size: 0.0 };
    let mut text = String::new();
    for inline in content {
        match inline {
            InlineContent::Text(span) => {
                if span.vertical_align == Some(VerticalAlign::Superscript)
                    && is_footnote_marker(&text, &span.text)
                {
                    text.push(' ');
                }
                if !span.text.trim().is_empty() {
                    style.is_bold &= span.bold;
                    style.size = style.size.max(span.font_size_half_pt.unwrap_or(0) as f32 / 2.0);
                }
                text.push_str(&span.text);
            }
            InlineContent::LineBreak => text.push(LINE_BREAK),
            _ => {}
        }
    }
    builder.push_styled(&style, &text);
}
