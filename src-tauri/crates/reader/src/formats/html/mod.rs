//! HTML. `parse` splits it into text segments, and `article` separates the main content from the site's
//! boilerplate.

mod article;
mod metadata;
mod parse;
mod roles;

use encoding_rs::Encoding;
use text::BlockKind;

use crate::builder::TextBuilder;
use crate::decode::decode_with_label;
use parse::ParsedHtml;

pub fn parse_file(bytes: &[u8], builder: &mut TextBuilder) -> crate::Result<()> {
    parse_page(&decode_with_label(bytes, || find_declared_encoding(bytes)), builder);
    Ok(())
}

/// Parses a complete web page.
pub fn parse_page(source: &str, builder: &mut TextBuilder) {
    let mut page = parse::parse_html(source);
    for (name, value) in &page.properties {
        builder.set_property(name, value);
    }
    builder.set_date(page.first_time.as_deref().unwrap_or_default());
    article::mark_boilerplate_regions(&mut page);
    article::mark_link_lists(&mut page);
    match article::find_title(&mut page) {
        Some(title) => article::keep_only_article(&mut page, title),
        None => {
            article::keep_only_article(&mut page, 0);
            builder.text.title =
                builder.text.title.take().map(|title| article::strip_site_name(&title).to_owned());
            builder.push(BlockKind::Boilerplate, &builder.text.title.clone().unwrap_or_default());
        }
    }
    push_segments(&page, builder);
}

/// Parses an EPUB chapter, a mail body or converted Markdown.
pub fn parse_fragment(source: &str, builder: &mut TextBuilder) {
    let mut fragment = parse::parse_html(source);
    fragment.regions.retain(|region| region.role == roles::Role::Ancillary);
    for region in &fragment.regions {
        article::mark_boilerplate(&mut fragment.segments[region.segments.clone()]);
    }
    article::mark_link_lists(&mut fragment);
    push_segments(&fragment, builder);
}

fn push_segments(page: &ParsedHtml, builder: &mut TextBuilder) {
    for row in page.segments.chunk_by(|a, b| a.row.is_some() && a.row == b.row) {
        let first_index = builder.block_count();
        for segment in row.iter() {
            builder.push(segment.kind, &page.text[segment.text.clone()]);
        }
        if row.len() > 1 {
            builder.merge_row(first_index);
        }
    }
}

pub fn resolve_entities(source: &str) -> String {
    if source.contains('&') {
        parse::parse_html(&source.replace('<', "&lt;")).text
    } else {
        source.to_owned()
    }
}

/// Returns the encoding that a `<meta>` tag or an XML declaration declares.
pub fn find_declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let header = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    let (_, label) = header.split_once("charset=").or_else(|| header.split_once("encoding="))?;
    let label = label.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '>', '/']).next()?;
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// Whether a browser hides the content between `tag` and its end tag.
pub fn hides_text(tag: &str) -> bool {
    let name =
        tag.trim_start_matches('<').split([' ', '>', '/']).next().unwrap_or_default().to_ascii_lowercase();
    roles::classify_element(name.as_bytes()) == roles::Element::Hidden
        || matches!(name.as_str(), "title" | "textarea" | "plaintext" | "xmp")
}
