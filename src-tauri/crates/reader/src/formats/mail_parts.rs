//! Sorts the MIME parts of a message into its body and its attachments.
//!
//! The algorithm follows `parseStructure` in RFC 8621, section 4.1.4, with two deviations, which rule out
//! mail-parser's own lists. Inline text that has only a disposition file name, such as a patch, stays in the
//! body. An inline image is an attachment, so that its name is searchable.

use mail_parser::{Message, MessagePart, PartKind};

#[derive(Default)]
pub struct MessageParts<'a> {
    /// The parts that a mail client displays, with HTML preferred to plain text.
    pub body: Vec<MessagePart<'a>>,
    /// The plain-text alternatives to HTML parts of `body`.
    pub plain_alternatives: Vec<MessagePart<'a>>,
    pub attachments: Vec<MessagePart<'a>>,
}

/// The state that a multipart passes to its descendants.
#[derive(Clone, Copy)]
struct Scope {
    is_in_alternative: bool,
    accepts_html: bool,
    accepts_plain: bool,
}

pub fn classify_parts<'a>(message: &'a Message) -> MessageParts<'a> {
    let mut parts = MessageParts::default();
    let scope = Scope { is_in_alternative: false, accepts_html: true, accepts_plain: true };
    parts.add_children(vec![message.root_part()], "mixed", scope);
    parts
}

impl<'a> MessageParts<'a> {
    /// Classifies the `children` of a multipart of type `subtype`. mail-parser bounds the recursion depth.
    fn add_children(&mut self, children: Vec<MessagePart<'a>>, subtype: &str, mut scope: Scope) {
        let is_alternative = subtype == "alternative";
        scope.is_in_alternative |= is_alternative;
        let (body_count, alternative_count) = (self.body.len(), self.plain_alternatives.len());
        for (index, part) in children.into_iter().enumerate() {
            let content_type = part.content_type();
            if part.is_multipart() {
                let subtype = content_type.and_then(|content_type| content_type.subtype());
                self.add_children(part.children().collect(), subtype.unwrap_or_default(), scope);
                continue;
            }
            let is_html = matches!(part.kind(), PartKind::Html);
            let is_plain =
                part.is_text() && (content_type.is_none() || part.is_content_type("text", "plain"));
            let has_name = content_type.is_some_and(|content_type| content_type.has_attribute("name"));
            let is_inline = (is_html || is_plain)
                && !part.content_disposition().is_some_and(|disposition| disposition.is_attachment())
                && (index == 0 || subtype != "related" && !has_name);
            let (is_in_html, is_in_plain) = if is_alternative {
                (is_html, is_plain)
            } else if is_inline {
                scope.accepts_html &= !(scope.is_in_alternative && is_plain);
                scope.accepts_plain &= !(scope.is_in_alternative && is_html);
                (scope.accepts_html, scope.accepts_plain)
            } else {
                (false, false)
            };
            if is_in_html {
                self.body.push(part);
            } else if is_in_plain {
                self.plain_alternatives.push(part);
            } else {
                self.attachments.push(part);
            }
        }
        // Without an HTML alternative, the plain text is displayed.
        if is_alternative && scope.accepts_html && scope.accepts_plain && self.body.len() == body_count {
            self.body.extend(self.plain_alternatives.drain(alternative_count..));
        }
    }
}
