//! The supported file formats.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    Pdf,
    Doc,
    Docx,
    Rtf,
    Odt,
    Ppt,
    Pptx,
    Odp,
    Xls,
    Xlsx,
    Ods,
    Csv,
    Epub,
    Html,
    Markdown,
    Text,
    Rst,
    Latex,
    Eml,
    Tiff,
    Png,
    Jpeg,
}

/// Each format with its extensions, in the order of the variants.
const FORMATS: [(Format, &[&str]); 22] = [
    (Format::Pdf, &["pdf"]),
    (Format::Doc, &["doc"]),
    (Format::Docx, &["docx", "docm", "dotx"]),
    (Format::Rtf, &["rtf"]),
    (Format::Odt, &["odt", "ott", "fodt"]),
    (Format::Ppt, &["ppt", "pps"]),
    (Format::Pptx, &["pptx", "pptm", "ppsx"]),
    (Format::Odp, &["odp", "fodp"]),
    (Format::Xls, &["xls"]),
    (Format::Xlsx, &["xlsx", "xlsm"]),
    (Format::Ods, &["ods", "fods"]),
    (Format::Csv, &["csv", "tsv"]),
    (Format::Epub, &["epub"]),
    (Format::Html, &["html", "htm", "xhtml"]),
    (Format::Markdown, &["md", "markdown"]),
    (Format::Text, &["txt", "text"]),
    (Format::Rst, &["rst"]),
    (Format::Latex, &["tex"]),
    (Format::Eml, &["eml", "mht", "mhtml"]),
    (Format::Tiff, &["tiff", "tif"]),
    (Format::Png, &["png"]),
    (Format::Jpeg, &["jpeg", "jpg"]),
];

impl Format {
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|(format, _)| *format)
    }

    /// Returns the format for the extension of `path`, ignoring case. Parsing uses the content instead.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::all().find(|format| {
            format.extensions().iter().any(|candidate| extension.eq_ignore_ascii_case(candidate))
        })
    }

    /// Returns the canonical extension.
    pub fn name(self) -> &'static str {
        self.extensions()[0]
    }

    pub fn extensions(self) -> &'static [&'static str] {
        FORMATS[self as usize].1
    }

    pub fn is_image(self) -> bool {
        matches!(self, Self::Tiff | Self::Png | Self::Jpeg)
    }

    /// Whether the format is text without a signature.
    pub(crate) fn is_text(self) -> bool {
        matches!(
            self,
            Self::Csv | Self::Html | Self::Markdown | Self::Text | Self::Rst | Self::Latex | Self::Eml
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_order_matches_variant_order() {
        assert!(Format::all().enumerate().all(|(index, format)| format as usize == index));
    }

    #[test]
    fn extension_matching_ignores_case() {
        assert_eq!(Format::from_path(Path::new("a/Scan.PDF")), Some(Format::Pdf));
        assert_eq!(Format::from_path(Path::new("report.pdf.part")), None);
    }
}
