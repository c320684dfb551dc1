//! E-mail with its attachments, and web pages saved as one MIME file.

use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Encoding, Mailbox, Message, MessageParser, MessagePart, PartKind};
use rustc_hash::FxHashSet;
use text::{BlockKind, Text};

use super::mail_parts::classify_parts;
use super::plain::{self, split_lines};
use super::{ParseContext, append_attachment, html};
use crate::builder::TextBuilder;
use crate::decode::{decode_text, repair_mojibake};
use crate::heuristics::fold_text;
use crate::{Defect, Error, MailParties, Result};

pub fn parse_mail(bytes: &[u8], builder: &mut TextBuilder, context: &mut ParseContext) -> Result<()> {
    // Mail is ASCII or 8-bit with line feeds, unless a text editor re-saved it.
    let is_unicode =
        encoding_rs::Encoding::for_bom(bytes).is_some() || bytes.iter().take(4).any(|&byte| byte == 0);
    let reencoded = (is_unicode || !bytes.contains(&b'\n'))
        .then(|| split_lines(&decode_text(bytes)).collect::<Vec<_>>().join("\n"));
    let bytes = reencoded.as_ref().map_or(bytes, |text| text.as_bytes()).trim_ascii_start();
    let mut parse_one = |bytes: &[u8]| {
        let message = MessageParser::default().parse(bytes).ok_or(Defect::MissingMailHeaders)?;
        parse_message(&message, builder, context)
    };
    if bytes.starts_with(b"From ") {
        MessageIterator::new(bytes).flatten().try_for_each(|message| parse_one(message.contents()))
    } else {
        parse_one(bytes)
    }
}

fn parse_message(message: &Message, builder: &mut TextBuilder, context: &mut ParseContext) -> Result<()> {
    let subtype = message.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
    let smime = message.content_type().and_then(|kind| kind.attribute("smime-type"));
    if subtype == "encrypted" || subtype.ends_with("pkcs7-mime") && smime != Some("signed-data") {
        return Err(Error::Encrypted);
    }
    let is_saved_page = subtype == "related" && message.to().is_none();
    if !is_saved_page {
        parse_headers(message, builder);
    }
    // The HTML alternative is preferred: it has structure and no expanded URLs.
    let (parts, first_index) = (classify_parts(message), builder.block_count());
    for part in parts.body {
        parse_body(part, is_saved_page, builder);
    }
    let mut alternative = TextBuilder::default();
    for part in parts.plain_alternatives {
        let is_only_body = builder.block_count() == first_index;
        parse_body(part, is_saved_page, if is_only_body { builder } else { &mut alternative });
    }
    push_plain_only_blocks(&alternative.text, first_index, builder);
    if is_saved_page {
        return Ok(());
    }
    for part in parts.attachments {
        let name = part.attachment_name().unwrap_or(match part.kind() {
            PartKind::Message(_) => "message.eml",
            _ if part.is_content_type("text", "plain") => "attachment.txt",
            _ => "",
        });
        // `text` converts a text part from its charset to UTF-8.
        let content =
            part.text().map_or_else(|| part.decoded().into_owned(), |text| text.into_owned().into_bytes());
        append_attachment(name, content, builder, context)?;
    }
    Ok(())
}

fn parse_headers(message: &Message, builder: &mut TextBuilder) {
    let subject = message.subject().unwrap_or_default();
    builder.set_title(subject);
    builder.is_title_trusted = true;
    builder.push(BlockKind::Title, subject);
    if let Some(sender) = message.from().and_then(|senders| senders.first()) {
        builder.set_author(sender.name().or(sender.address()).unwrap_or_default());
    }
    // Some mail programs write ISO 8601 instead of RFC 5322.
    if let Some(header) =
        message.headers().iter().find(|header| header.raw_name().eq_ignore_ascii_case("date"))
    {
        builder.set_date(&String::from_utf8_lossy(header.raw_value()));
    }
    if let Some(date) = message.date() {
        builder.set_date(&date.to_rfc3339());
    }
    let get_name = |mailbox: Mailbox| Some(mailbox.name().or(mailbox.address())?.trim().to_owned());
    builder.details.mail.get_or_insert_with(|| MailParties {
        sender: message.from().and_then(|senders| senders.first()).and_then(get_name),
        recipients: message
            .to()
            .map_or_default(|addresses| addresses.mailboxes().filter_map(get_name).collect()),
    });
    for (label, addresses) in [("From", message.from()), ("To", message.to()), ("Cc", message.cc())] {
        let Some(addresses) = addresses else { continue };
        let format_mailbox = |mailbox: Mailbox| {
            [mailbox.name(), mailbox.address()].into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        builder.push(
            BlockKind::Boilerplate,
            &format!("{label}: {}", addresses.mailboxes().map(format_mailbox).collect::<Vec<_>>().join(", ")),
        );
    }
}

fn parse_body(part: MessagePart, is_saved_page: bool, builder: &mut TextBuilder) {
    let Some(text) = part.text() else { return };
    // Without a declared charset, mail-parser decodes as UTF-8.
    let is_misdecoded = text.contains(char::REPLACEMENT_CHARACTER) && part.encoding() == Encoding::None;
    let text = if is_misdecoded { decode_text(part.raw_body()) } else { repair_mojibake(&text) };
    match part.kind() {
        PartKind::Html if is_saved_page => html::parse_page(&text, builder),
        PartKind::Html => html::parse_fragment(&text, builder),
        _ => {
            let lines: Vec<&str> = split_lines(&text).collect();
            let signature = lines
                .iter()
                .rposition(|line| line.trim_end() == "--")
                .filter(|start| lines.len() - start <= 15);
            let (body, signature) = lines.split_at(signature.unwrap_or(lines.len()));
            plain::parse_text(&body.join("\n"), builder);
            for line in signature.iter().skip(1) {
                builder.push(BlockKind::Boilerplate, line);
            }
        }
    }
}

/// Appends, as boilerplate, the blocks of `plain_text` that the HTML alternative lacks, to make them
/// searchable.
fn push_plain_only_blocks(plain_text: &Text, first_index: usize, builder: &mut TextBuilder) {
    let first_html_block = builder.text.blocks.get(first_index).filter(|_| !plain_text.blocks.is_empty());
    let Some(start) = first_html_block.map(|block| block.range.start) else { return };
    let split_words =
        |text: &str| text.split(|c: char| !c.is_alphanumeric()).map(fold_text).collect::<Vec<_>>();
    let html_words = split_words(&builder.text.content[start..]);
    let pairs: FxHashSet<&[String]> = html_words.windows(2).collect();
    for block in plain_text.blocks.iter().map(|block| &plain_text.content[block.range.clone()]) {
        if !block.contains("://")
            && split_words(block)
                .windows(2)
                .any(|pair| !pair.contains(&String::new()) && !pairs.contains(pair))
        {
            builder.push(BlockKind::Boilerplate, block);
        }
    }
}
