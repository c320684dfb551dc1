//! EPUB: the chapters of the spine, each read as HTML.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::xml::{self, Node};
use super::{ParseContext, Progress, html};
use crate::builder::TextBuilder;
use crate::source::Source;
use crate::{Defect, Error, Result};

pub fn parse_epub(source: Source, builder: &mut TextBuilder, context: &mut ParseContext) -> Result<()> {
    let mut archive = Archive::open(source)?;
    let package_path =
        collect_attribute_values(&archive.read_text("META-INF/container.xml")?, "rootfile", "full-path")?
            .into_iter()
            .next();
    let package_path = package_path.ok_or(Defect::MissingMainPart)?;
    let package = archive.read_text(&package_path)?;
    xml::visit_leaves(&package, |name, value| builder.set_property(name, value))?;
    builder.is_title_trusted = true;

    // Books without DRM also list their obfuscated fonts here.
    let encrypted_parts = archive
        .read_text("META-INF/encryption.xml")
        .and_then(|list| collect_attribute_values(&list, "CipherReference", "URI"));
    let encrypted_parts: Vec<_> =
        encrypted_parts.unwrap_or_default().iter().map(|link| resolve_link("", link)).collect();
    for link in parse_spine(&package)? {
        let chapter = resolve_link(&package_path, &link);
        if encrypted_parts.contains(&chapter) {
            return Err(Error::Encrypted);
        }
        match archive.read_text(&chapter) {
            Ok(chapter) => html::parse_fragment(&chapter, builder),
            // Converters often list a cover page that is not in the archive.
            Err(_) if !archive.has_part_with_prefix(&chapter.to_lowercase()) => {}
            Err(error) => return Err(error),
        }
        (context.report_progress)(Progress::Page);
    }
    Ok(())
}

fn collect_attribute_values(source: &str, element: &str, attribute: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    xml::visit_nodes(source, |node| match node {
        Node::Open(name, tag) if name == element => values.extend(tag.get(attribute).map(String::from)),
        _ => {}
    })?;
    Ok(values)
}

/// Returns the chapters' links in reading order.
fn parse_spine(package: &str) -> Result<Vec<String>> {
    let mut links = FxHashMap::default();
    xml::visit_nodes(package, |node| {
        if let Node::Open("item", tag) = node
            && tag
                .get("media-type")
                .is_none_or(|media_type| !media_type.starts_with("image/") || media_type.contains("svg"))
        {
            links.extend(tag.get("id").map(String::from).zip(tag.get("href").map(String::from)));
        }
    })?;
    Ok(collect_attribute_values(package, "itemref", "idref")?
        .iter()
        .filter_map(|id| links.remove(id))
        .collect())
}

/// Returns the name of the part that `link` refers to, relative to `base_part`.
fn resolve_link(base_part: &str, link: &str) -> String {
    let link = percent_decode_str(link.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut path: Vec<&str> = base_part.split('/').collect();
    path.pop();
    for segment in link.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(path.pop()),
            segment => path.push(segment),
        }
    }
    path.join("/")
}
