//! XLS and XLSX, parsed cell by cell, because office_oxide's common model stops at row 10,000 of a sheet.

use office_oxide::xls::XlsDocument;
use office_oxide::xlsx::{CellValue, XlsxDocument};
use text::BlockKind;

use crate::builder::TextBuilder;
use crate::error::sanitize_detail;
use crate::{Defect, Result};

pub fn parse_xlsx(workbook: &XlsxDocument, builder: &mut TextBuilder) -> Result<()> {
    let unreadable = workbook.unreadable_sheets.iter().map(|(name, _)| name);
    let corrupted =
        workbook.worksheets.iter().filter(|sheet| sheet.damage.is_some()).map(|sheet| &sheet.name);
    if let Some(name) = unreadable.chain(corrupted).next() {
        return Err(Defect::InvalidSheet(sanitize_detail(name)).into());
    }
    if let Some(properties) = &workbook.core_properties {
        builder.set_properties(
            properties.title.as_deref(),
            properties.creator.as_deref(),
            properties.created.as_deref(),
        );
    }
    let (date_styles, mut cells) = (workbook.date_style_indices(), String::new());
    for sheet in &workbook.worksheets {
        builder.push(BlockKind::Boilerplate, &sheet.name);
        for row in &sheet.rows {
            cells.clear();
            // A formula without a cached value would be written as its source.
            for cell in row.cells.iter().filter(|cell| !matches!(cell.value, CellValue::Empty)) {
                workbook.write_cell_value_fast(cell, &mut cells, &date_styles);
                cells.push('\t');
            }
            builder.push_row(&cells);
            builder.check_text_size()?;
        }
        let shapes = sheet.text_shapes.iter().map(|shape| &shape.text);
        let comments = sheet.comments.iter().map(|comment| &comment.text);
        push_notes(shapes.chain(comments), builder);
        push_notes(&sheet.chart_text, builder);
        let headers_and_footers = sheet.header_footer.active(&sheet.name);
        for text in headers_and_footers.into_iter().flatten() {
            builder.push(BlockKind::Boilerplate, &text);
        }
    }
    push_notes(&workbook.chart_text, builder);
    Ok(())
}

pub fn parse_xls(workbook: &XlsDocument, builder: &mut TextBuilder) -> Result<()> {
    if workbook.truncated() {
        return Err(Defect::MissingCells.into());
    }
    if let Some(properties) = workbook.summary_properties() {
        builder.set_properties(
            properties.title.as_deref(),
            properties.author.as_deref(),
            properties.created.as_deref(),
        );
    }
    let mut cells = String::new();
    for sheet in &workbook.sheets {
        builder.push(BlockKind::Boilerplate, &sheet.name);
        for (row, values) in sheet.rows.iter().enumerate() {
            cells.clear();
            let displayed_cells = (0..values.len()).filter_map(|column| sheet.display_text(row, column));
            for cell in displayed_cells {
                cells.extend([&*cell, "\t"]);
            }
            builder.push_row(&cells);
        }
        push_notes(sheet.comments.iter().map(|comment| &comment.text).chain(&sheet.chart_text), builder);
    }
    push_notes(workbook.chart_text(), builder);
    Ok(())
}

fn push_notes(notes: impl IntoIterator<Item = impl AsRef<str>>, builder: &mut TextBuilder) {
    for note in notes {
        builder.push(BlockKind::Paragraph, note.as_ref());
    }
}
