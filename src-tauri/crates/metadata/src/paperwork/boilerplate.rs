//! Finds the blocks that give paperwork its form and say nothing about its subject.

use text::{BLOCK_SEPARATOR, Block, BlockKind, Text};

use crate::Metadata;
use crate::classification::{is_closing, is_salutation};
use crate::sheet::{Cell, Sheet, iter_outer_blocks};
use crate::tokens::Tokens;
use crate::values::address::{has_contact, is_address};
use crate::vocabulary::{Term, TermSet};

/// A longer block is content, whatever details it has.
const MAX_BOILERPLATE_BYTES: usize = 400;
const MAX_SIGNATURE_BLOCKS: usize = 3;
const MAX_SIGNATURE_BYTES: usize = 70;

/// Returns the new kind of each block that is the subject line, or is part of a letterhead, an address, a
/// reference block, a salutation, a signature or a legal footer.
pub fn classify_blocks(sheet: &Sheet, metadata: &Metadata) -> Vec<(usize, BlockKind)> {
    let text = &sheet.document.text;
    let parties: Vec<Tokens> =
        metadata.issuer.iter().chain(&metadata.recipient).map(|name| Tokens::new(name)).collect();
    let paragraphs = sheet.get_paragraphs();
    let is_bounded = |paragraph: &Cell| paragraph.text.len() <= MAX_BOILERPLATE_BYTES;
    let title_rank = metadata.title.as_deref().map(Tokens::new).and_then(|title| {
        let find_title = |is_exact| {
            paragraphs.iter().position(|paragraph| {
                is_bounded(paragraph) && paragraph.tokens().contains_tokens(&title, is_exact)
            })
        };
        find_title(true).or_else(|| find_title(false))
    });
    // Everything before the subject line or the salutation is the head, unless the body starts earlier.
    let body_rank = paragraphs.iter().position(|paragraph| {
        paragraph.is_prose() && !is_detail(paragraph)
            || paragraph.text.contains('\t') && paragraph.tokens().has([Term::Total, Term::Partial])
    });
    let head_end = title_rank
        .max(paragraphs.iter().position(|paragraph| is_bounded(paragraph) && is_salutation(paragraph)))
        .unwrap_or(0)
        .min(body_rank.unwrap_or(usize::MAX));
    let closing_rank =
        paragraphs.iter().rposition(|paragraph| is_bounded(paragraph) && is_closing(paragraph));

    let mut kinds = Vec::new();
    for (rank, (index, paragraph)) in iter_outer_blocks(text).zip(paragraphs).enumerate() {
        let is_short = paragraph.text.len() <= MAX_SIGNATURE_BYTES;
        let is_signature = is_short
            && closing_rank.is_some_and(|closing| {
                (closing..=closing + MAX_SIGNATURE_BLOCKS).contains(&rank)
                    && paragraphs[closing + 1..=rank.max(closing)].iter().all(|line| {
                        line.text.len() <= MAX_SIGNATURE_BYTES
                            && !line.text.contains('\t')
                            && !line.is_prose()
                    })
            });
        let is_party =
            is_short && parties.iter().any(|party| paragraph.tokens().contains_tokens(party, true));
        let is_greeting = is_short
            && is_salutation(paragraph)
            && paragraph.tokens().len() <= 10
            && !paragraph.text.ends_with('.');
        let is_formula = closing_rank == Some(rank) && paragraph.text.len() < 160;
        let is_head = rank < head_end && is_bounded(paragraph) && paragraph.amounts().is_empty();
        let is_bank = is_short
            && paragraph.tokens().has([Term::Organization, Term::LegalForm])
            && paragraph.amounts().is_empty()
            && paragraphs.get(rank + 1).is_some_and(|next| next.tokens().starts_with(Term::BankDetail));
        if title_rank == Some(rank) {
            let is_only_title = paragraph.text.len() <= metadata.title.as_ref().map_or(0, String::len) + 12;
            kinds.extend(is_only_title.then_some((index, BlockKind::Title)));
        } else if is_head
            || is_party
            || is_bank
            || is_greeting
            || is_formula
            || is_signature
            || is_detail(paragraph)
        {
            kinds.push((index, BlockKind::Boilerplate));
        } else if text.blocks[index].kind == BlockKind::Title && title_rank.is_some() {
            kinds.push((index, BlockKind::Heading));
        }
    }
    kinds
}

/// Applies the result of [`classify_blocks`], unless no body would remain.
pub fn apply_block_kinds(text: &mut Text, kinds: &[(usize, BlockKind)]) {
    let removed_count =
        kinds.iter().filter(|(index, kind)| text.blocks[*index].kind.is_body() && !kind.is_body()).count();
    if text.body().nth(removed_count).is_some() {
        for &(index, kind) in kinds {
            text.blocks[index].kind = kind;
        }
    }
}

/// Makes a salutation that shares its block with the first paragraph a block of boilerplate.
pub fn split_salutation(text: &mut Text) {
    let find_split = |index: usize| {
        let block = Some(&text.blocks[index]).filter(|block| block.kind == BlockKind::Paragraph)?;
        Some((index, block.range.start + measure_salutation(&text.content[block.range.clone()])?))
    };
    let Some((index, end)) = iter_outer_blocks(text).find_map(find_split) else { return };
    let block = text.blocks[index].clone();
    let body_start = block.range.end - text.content[end..block.range.end].trim_start().len();
    text.content.replace_range(end..body_start, BLOCK_SEPARATOR);
    let shift = |offset: usize| offset + end + BLOCK_SEPARATOR.len() - body_start;
    text.blocks[index].range.start = body_start;
    for later in &mut text.blocks[index..] {
        later.range = shift(later.range.start)..shift(later.range.end);
    }
    let salutation = Block { range: block.range.start..end, kind: BlockKind::Boilerplate, page: block.page };
    text.blocks.insert(index, salutation);
}

/// Returns the length of the salutations, to one person or several, with which a longer `paragraph` starts.
fn measure_salutation(paragraph: &str) -> Option<usize> {
    let mut end = 0;
    loop {
        let rest = &paragraph[end..];
        let length = rest[..rest.floor_char_boundary(MAX_SIGNATURE_BYTES)]
            .find([',', ':', '!'])
            .map(|offset| offset + 1);
        let is_greeting = |clause: &str| {
            if end == 0 {
                is_salutation(&Cell::from_text(clause))
            } else {
                Tokens::new(clause).starts_with(Term::Salutation)
            }
        };
        match length.filter(|&length| is_greeting(&rest[..length])) {
            Some(length) => end += length,
            None => return (end > 0 && rest.starts_with(char::is_whitespace)).then_some(end),
        }
    }
}

/// Whether `paragraph` is an address, a reference, or contact, bank or registration details.
fn is_detail(paragraph: &Cell) -> bool {
    if paragraph.text.len() > MAX_BOILERPLATE_BYTES {
        return false;
    }
    let tokens = paragraph.tokens();
    let detail_count = tokens.find_all([Term::Register, Term::BankDetail]).count();
    if paragraph.is_prose()
        || paragraph.text.ends_with('.') && tokens.has(Term::FunctionWord) && tokens.count_words() > 5
    {
        return tokens.find(Term::Register).is_some_and(|register| register.start < 8) && detail_count >= 2;
    }
    let labels = TermSet::from([
        Term::Reference,
        Term::OwnDate,
        Term::GenericDate,
        Term::BuyerLabel,
        Term::SellerLabel,
        Term::OtherPartyLabel,
        Term::NumberLabel,
    ]);
    let is_reference = tokens.consists_of(labels.union(TermSet::MONTHS).union(Term::DateFiller))
        || tokens.starts_with(labels)
            && tokens.has_number()
            && tokens.count_words() <= 6
            && (paragraph.text.contains([':', '\t']) || tokens.starts_with(Term::Reference));
    let has_details = detail_count > 0 && (tokens.has_number() || paragraph.text.contains(':'));
    has_details && !paragraph.text.contains('\t')
        || paragraph.amounts().is_empty()
            && (has_details || is_reference || is_address(tokens) || has_contact(tokens))
}
