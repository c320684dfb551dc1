//! Builds small PDFs with lines at exact coordinates.

use std::io::Write;

pub const REGULAR_FONT: &str = "/Regular 10";
pub const BOLD_FONT: &str = "/Bold 12";
pub const LARGE_FONT: &str = "/Bold 20";
/// Maps `1` to the ligature ffi, `2` to a soft hyphen, `3` to an acute accent, `7` and `8` to Calibri's ti
/// and tt, `A` to `V` to Hebrew, and `W` to `Z` to Chinese.
pub const SPECIAL_FONT: &str = "/Special 10";
/// Maps its letters to private-use characters.
pub const PRIVATE_USE_FONT: &str = "/Private 10";

/// Returns operators that draw `lines` from (`left`, `top`), measured from the page's top left corner.
pub fn draw_lines(font: &str, left: u32, top: u32, lines: &[&str]) -> String {
    let lines: String = lines.iter().map(|line| format!("({line}) Tj 0 -12 Td ")).collect();
    format!("BT {font} Tf {left} {} Td {lines}ET\n", 842 - top)
}

/// Operators that draw [`PdfBuilder::image`].
pub const DRAW_IMAGE: &str = "q 595 0 0 354 0 488 cm /Picture Do Q\n";

#[derive(Default)]
pub struct PdfBuilder<'a> {
    pub pages: &'a [String],
    pub title: &'a str,
    /// The annotations of every page.
    pub annotations: &'a str,
    /// A JPEG.
    pub image: &'a [u8],
    /// The name and content of an attached file.
    pub attachment: Option<(&'a str, &'a str)>,
}

pub fn build_pdf(pages: &[String]) -> Vec<u8> {
    PdfBuilder { pages, ..PdfBuilder::default() }.build()
}

impl PdfBuilder<'_> {
    pub fn build(&self) -> Vec<u8> {
        let font = |name, extra_entries| {
            format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding{extra_entries}>>")
        };
        let build_unicode_map = |ranges: &str| {
            let count = ranges.split(' ').count() / 3;
            let map = format!(
                "1 begincodespacerange <00> <ff> endcodespacerange {count} beginbfrange {ranges} endbfrange"
            );
            build_stream("", map.as_bytes())
        };
        let size = imagesize::blob_size(self.image).map_or((1, 1), |size| (size.width, size.height));
        let kids: String = (0..self.pages.len()).map(|page| format!("{} 0 R ", 7 + page * 2)).collect();
        let names = self.attachment.map_or_default(|(name, _)| {
            let stream_number = 7 + self.pages.len() * 2;
            format!("/Names<</EmbeddedFiles<</Names[({name})<</F({name})/EF<</F {stream_number} 0 R>>>>]>>>>")
        });
        let mut objects: Vec<Vec<u8>> = vec![
            format!("<</Type/Catalog/Pages 2 0 R{names}>>").into(),
            format!(
                "<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</XObject<</Picture 6 0 R>>\
                 /Font<</Regular{}/Bold{}/Special{}/Private{}>>>>>>",
                self.pages.len(),
                font("Helvetica", ""),
                font("Helvetica-Bold", ""),
                font("Helvetica", "/ToUnicode 4 0 R"),
                font("Helvetica", "/ToUnicode 5 0 R"),
            )
            .into(),
            format!("<</Title({})>>", self.title).into(),
            build_unicode_map("<31> <31> <fb03> <32> <32> <00ad> <33> <33> <00b4> <37> <37> <019f> <38> <38> <01a9> <41> <56> <05d0> <57> <5a> <4e00>"),
            build_unicode_map("<61> <7a> <e061>"),
            build_stream(
                &format!("/Subtype/Image/Width {}/Height {}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode", size.0, size.1),
                self.image,
            ),
        ];
        for content in self.pages {
            objects.push(
                format!(
                    "<</Type/Page/Parent 2 0 R/Contents {} 0 R/Annots[{}]>>",
                    objects.len() + 2,
                    self.annotations
                )
                .into(),
            );
            objects.push(build_stream("", content.as_bytes()));
        }
        objects.extend(self.attachment.map(|(_, content)| build_stream("", content.as_bytes())));

        let (mut file, mut xref_entries) = (b"%PDF-1.4\n".to_vec(), String::new());
        for (number, object) in (1..).zip(&objects) {
            xref_entries += &format!("{:010} 00000 n \n", file.len());
            file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
        }
        let (count, xref_offset) = (objects.len() + 1, file.len());
        write!(file, "xref\n0 {count}\n0000000000 65535 f \n{xref_entries}").unwrap();
        write!(file, "trailer\n<</Size {count}/Root 1 0 R/Info 3 0 R>>\nstartxref\n{xref_offset}\n%%EOF\n")
            .unwrap();
        file
    }
}

fn build_stream(entries: &str, content: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat()
}
