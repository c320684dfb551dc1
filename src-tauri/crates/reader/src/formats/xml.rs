//! XML as a flat sequence of events, with namespace prefixes removed.

use std::borrow::Cow;

use quick_xml::errors::SyntaxError;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::{Defect, Error, Result};

pub enum Node<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    pub fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.0.attributes();
        let attribute = attributes
            .with_checks(false)
            .flatten()
            .find(|attribute| strip_namespace(attribute.key.0) == name)?;
        attribute.normalized_value(XmlVersion::Implicit1_0).ok()
    }
}

fn strip_namespace(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

/// Calls `visit` for each node. Custom entities are dropped, so none can reference a file or a host.
pub fn visit_nodes(source: &str, mut visit: impl FnMut(Node)) -> Result<()> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().allow_dangling_amp = true;
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(map_xml_error)? {
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Open(strip_namespace(tag.name().0), Tag(&tag)));
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(strip_namespace(tag.name().0)));
            }
            Event::Empty(tag) => {
                visit(Node::Open(strip_namespace(tag.name().0), Tag(&tag)));
                visit(Node::Close(strip_namespace(tag.name().0)));
            }
            Event::Text(text) => visit(Node::Text(&text)),
            Event::CData(text) => visit(Node::Text(&text)),
            Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                Ok(Some(c)) => visit(Node::Text(c.encode_utf8(&mut [0; 4]))),
                _ => visit(Node::Text(resolve_predefined_entity(&entity).unwrap_or_default())),
            },
            Event::Eof if depth > 0 => return Err(Error::Truncated),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Every syntax error except `InvalidBangMarkup` means that a construct is unclosed at the end of the file.
fn map_xml_error(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Syntax(syntax_error) if syntax_error != SyntaxError::InvalidBangMarkup => {
            Error::Truncated
        }
        error => Defect::MalformedXml.with_source(error),
    }
}

/// Calls `visit` with the name and text of each leaf element.
pub fn visit_leaves(source: &str, mut visit: impl FnMut(&str, &str)) -> Result<()> {
    let mut text = String::new();
    visit_nodes(source, |node| match node {
        Node::Open(..) => text.clear(),
        Node::Text(fragment) => text.push_str(fragment),
        Node::Close(name) => visit(name, &std::mem::take(&mut text)),
    })
}
