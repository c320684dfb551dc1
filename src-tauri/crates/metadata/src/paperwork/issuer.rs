//! Chooses the issuer among the names in the letterhead, the return address, the signature and the footer.

use language::fold_text;

use super::names::{LabelledName, clean_text, find_capitalized_run, get_name, parse_name};
use super::recipient::Recipient;
use crate::classification::{Classification, is_closing};
use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::tokens::Tokens;
use crate::values::address::{find_postcode, has_contact, is_address, iter_domains};
use crate::values::organization::find_legal_form;
use crate::values::person::is_person_name;
use crate::vocabulary::{Term, TermSet};
use crate::{DocumentType, make_issuer_key};

/// The rows at the top of the first page, and at the bottom of a page, in which a name needs no other support.
const MAX_LETTERHEAD_ROWS: usize = 14;
const MAX_FOOTER_ROWS: usize = 7;
/// A shorter key occurs in other names by chance.
const MIN_RELATED_KEY_BYTES: usize = 4;

struct Candidate {
    name: String,
    key: String,
    has_legal_form: bool,
    score: f32,
}

impl Candidate {
    fn new(name: &str, score: f32) -> Self {
        let tokens = Tokens::new(name);
        // French and Belgian names can start with the legal form.
        let has_legal_form = find_legal_form(&tokens).is_some()
            || tokens.starts_with(Term::LegalForm) && tokens.get_text(0).len() > 2;
        let score = score
            + sum_weights([(has_legal_form, 3.0), (!has_legal_form && tokens.has(Term::Organization), 1.5)]);
        Self { name: clean_text(name), key: make_issuer_key(name), has_legal_form, score }
    }

    fn is_related(&self, other: &Self) -> bool {
        self.key.len().min(other.key.len()) >= MIN_RELATED_KEY_BYTES
            && (self.key.contains(&other.key) || other.key.contains(&self.key))
    }
}

pub fn find_issuer(
    sheet: &Sheet,
    classification: Classification,
    labelled_names: &[LabelledName],
    recipient: Option<&Recipient>,
) -> Option<String> {
    let mut excluded_indexes = recipient.map_or_default(|recipient| recipient.cell_indexes.clone());
    excluded_indexes.extend(
        labelled_names.iter().map(|labelled| labelled.cell_index).chain(classification.heading_index),
    );
    let mut candidates = collect_candidates(sheet, &excluded_indexes);
    let sellers = labelled_names.iter().filter(|labelled| labelled.terms.intersects(Term::SellerLabel));
    // On a ticket, `From` labels the station.
    let is_ticket = classification.document_type == Some(DocumentType::Ticket);
    candidates.extend(sellers.filter(|_| !is_ticket).map(|seller| Candidate::new(seller.name, 6.0)));
    if classification.document_type == Some(DocumentType::Contract) {
        // The first line of a contract is more often a stamp or a title than a letterhead.
        candidates.retain(|candidate| candidate.score >= 6.0 || candidate.has_legal_form);
        candidates.extend(find_only_firm(sheet).map(|name| Candidate::new(&name, 2.0)));
    }
    let recipient_key = recipient.map(|recipient| make_issuer_key(recipient.name));
    candidates.retain(|candidate| Some(&candidate.key) != recipient_key.as_ref());

    let domains: Vec<String> =
        sheet.cells.iter().flat_map(|cell| iter_domains(cell.text)).take(20).map(make_issuer_key).collect();
    let scored = candidates.iter().map(|candidate| {
        let words = fold_text(&candidate.name);
        let mut words = words
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.len() >= MIN_RELATED_KEY_BYTES)
            .map(make_issuer_key);
        let score = sum_weights([
            (candidates.iter().filter(|other| candidate.is_related(other)).count() > 1, 1.5),
            (
                !domains.is_empty()
                    && words.any(|word| {
                        domains
                            .iter()
                            .any(|domain| domain.starts_with(&word) || domain.contains(&candidate.key))
                    }),
                1.5,
            ),
        ]);
        (candidate.score + score, candidate)
    });
    let is_letterhead_usual = matches!(
        classification.document_type,
        Some(
            DocumentType::Invoice
                | DocumentType::Receipt
                | DocumentType::Letter
                | DocumentType::Statement
                | DocumentType::Payslip
        )
    );
    let best = select_best(scored, if is_letterhead_usual { 3.0 } else { 4.5 })?;
    // A logo abbreviates the name that the footer gives in full.
    let full_name = candidates.iter().find(|other| {
        !best.has_legal_form
            && other.has_legal_form
            && best.is_related(other)
            && other.key.contains(&best.key)
    });
    Some(full_name.unwrap_or(best).name.clone())
}

fn collect_candidates(sheet: &Sheet, excluded_indexes: &[usize]) -> Vec<Candidate> {
    let (mut candidates, mut letterhead_rank, mut is_after_prose) = (Vec::new(), 0, false);
    let closing_row = sheet.cells.iter().rfind(|cell| is_closing(cell)).map(|closing| closing.row);
    for (index, cell) in sheet.cells.iter().enumerate().filter(|(index, _)| !excluded_indexes.contains(index))
    {
        let tokens = cell.tokens();
        let is_letterhead =
            cell.row < MAX_LETTERHEAD_ROWS && cell.page == sheet.cells[0].page && !is_after_prose;
        is_after_prose |= cell.is_prose() && cell.row > 2;
        if let Some(lead) = tokens.find(Term::IssuerLead) {
            candidates.extend(
                parse_name(tokens.get_suffix(lead.end))
                    .filter(|name| name.starts_with(char::is_uppercase))
                    .map(|name| {
                        Candidate::new(
                            name.trim_end_matches(['!', '.']),
                            3.0 + sum_weights([(is_letterhead, 2.0)]),
                        )
                    }),
            );
            continue;
        }
        let page_end = sheet.cells.partition_point(|other| other.page <= cell.page);
        let is_footer = sheet.cells[page_end - 1].row < cell.row + MAX_FOOTER_ROWS;
        let is_signature = closing_row.is_some_and(|row| (row + 1..row + 3).contains(&cell.row));
        let is_below_greeting = index > 0 && sheet.cells[index - 1].tokens().consists_of(Term::IssuerLead);
        if !(is_letterhead || is_footer || is_signature || is_below_greeting || tokens.has(Term::LegalForm)) {
            continue;
        }
        // A sentence mentions other firms too.
        let continues_sentence =
            sheet.get_above(index).map(|above| &sheet.cells[above]).is_some_and(|above| {
                above.is_prose()
                    && !above.text.ends_with(['.', '!', '?'])
                    && cell.measure_pitch(above) < 1.7
                    && sheet.has_lines()
            });
        if (cell.is_prose() || continues_sentence)
            && !(is_footer && (tokens.has(Term::Register) || find_postcode(tokens).is_some()))
            && !(is_letterhead && find_postcode(tokens).is_some() && !cell.text.ends_with('.'))
        {
            continue;
        }
        let joined_line = join_wrapped_name(sheet, index);
        let Some(name) = joined_line.as_deref().map_or_else(|| get_name(cell), parse_name) else { continue };
        let row = &sheet.cells[sheet.get_row(index)];
        let is_large = cell.size > sheet.body_size * 1.2;
        let is_field_value = sheet.get_left(index).is_some_and(|left| sheet.cells[left].text.ends_with(':'));
        let is_field_label = !is_large
            && row.len() > 1
            && sheet.get_right(index).is_some_and(|right| {
                sheet.cells[right].text.starts_with(|c: char| c == ':' || c.is_ascii_digit())
                    && sheet.cells[right].left - cell.right < cell.size * 8.0
                    && !tokens.has([Term::LegalForm, Term::Organization])
            });
        let is_column_header =
            !is_large && row.len() > 2 && !is_footer && !tokens.has([Term::LegalForm, Term::Organization]);
        if is_field_value
            || is_field_label
            || cell.text.ends_with(':')
            || is_column_header
            || !is_large
                && row.iter().any(|other| !other.amounts().is_empty())
                && !row.iter().any(|other| other.tokens().has(Term::Register))
        {
            continue;
        }
        let score = score_surroundings(sheet, index, is_letterhead && letterhead_rank < 2)
            + sum_weights([
                (is_letterhead && letterhead_rank == 0, 3.0),
                (is_letterhead && letterhead_rank == 1, 1.0),
                (is_letterhead && letterhead_rank < 3 && is_large && sheet.has_geometry(), 2.0),
                (is_footer && tokens.has(Term::Register), 1.0),
                (
                    tokens
                        .find_at(Term::Honorific, 0)
                        .is_some_and(|honorific| tokens.get_prefix(honorific.end).len() > 1)
                        && row.len() > 1
                        && !tokens.has(Term::LegalForm),
                    -1.5,
                ),
                (is_signature, 2.0),
                (is_signature && is_person_name(name), 1.0),
                (is_below_greeting, 2.0),
                (!is_letterhead && !is_footer && !is_signature, -1.5),
            ]);
        letterhead_rank += usize::from(is_letterhead);
        candidates.push(Candidate::new(name, score));
    }
    candidates
}

/// Scores the address and the details in and below the cell `index`.
fn score_surroundings(sheet: &Sheet, index: usize, is_at_top: bool) -> f32 {
    let nearby: Vec<&Tokens> = std::iter::once(index)
        .chain(sheet.iter_below(index).take(4))
        .map(|index| sheet.cells[index].tokens())
        .collect();
    let above = sheet.get_above(index).map(|above| sheet.cells[above].tokens());
    let has_own_address = is_address(nearby[0]);
    let is_beside_account =
        nearby.iter().take(2).copied().chain(above).any(|tokens| tokens.has(Term::BankDetail));
    sum_weights([
        (nearby.iter().take(3).any(|tokens| is_address(tokens)), 1.5),
        (has_own_address, 1.0),
        (nearby.iter().any(|tokens| has_contact(tokens) || tokens.has(Term::Register)), 1.0),
        // The footer also names the issuer's bank.
        (!is_at_top && is_beside_account && !has_own_address && nearby[0].has(Term::Organization), -4.0),
    ])
}

/// Joins the cell `index` with the line below it, if that line only completes the name.
fn join_wrapped_name(sheet: &Sheet, index: usize) -> Option<String> {
    let (cell, next): (&Cell, &Cell) = (&sheet.cells[index], &sheet.cells[sheet.get_below(index)?]);
    let tokens = next.tokens();
    let is_incomplete = cell.text.ends_with('&') || next.text.starts_with('&');
    let is_legal_form = tokens.has(Term::LegalForm)
        && tokens.count_other_words([Term::LegalForm, Term::Organization], 0..tokens.len())
            <= usize::from(next.text.contains('('))
        && !tokens.has(Term::Register);
    let is_large = cell.size > sheet.body_size * 1.3
        && sheet.has_geometry()
        && cell.has_same_font(next)
        && next.measure_pitch(cell) < 1.5
        && tokens.len() <= 3
        && !tokens.has(TermSet::HEADINGS)
        && !tokens.has_number();
    // A logo or a person's name above the full name has another font, or repeats a word of it.
    let is_first_line = index == 0
        && sheet.has_geometry()
        && cell.has_same_font(next)
        && next.measure_pitch(cell) < 1.5
        && find_legal_form(tokens).is_some()
        && !is_person_name(cell.text)
        && !cell.tokens().has(TermSet::HEADINGS)
        && cell
            .tokens()
            .tokens
            .iter()
            .all(|token| tokens.tokens.iter().all(|other| other.hash != token.hash));
    (find_legal_form(cell.tokens()).is_none()
        && (is_incomplete || is_legal_form || is_large || is_first_line))
        .then(|| format!("{} {}", cell.text, next.text))
}

/// Returns the firm that a contract's first paragraphs name, unless they name several.
fn find_only_firm(sheet: &Sheet) -> Option<String> {
    const MAX_OPENING_BYTES: usize = 700;
    let opening: Vec<&str> = sheet
        .get_paragraphs()
        .iter()
        .skip_while(|paragraph| !paragraph.is_prose() && paragraph.text.len() < 100)
        .take(3)
        .map(|paragraph| paragraph.text)
        .collect();
    let opening = opening.join(" ");
    let mut rest = &opening[..opening.floor_char_boundary(MAX_OPENING_BYTES)];
    let mut firms: Vec<&str> = Vec::new();
    loop {
        let tokens = Tokens::new(rest);
        let Some(form) = find_legal_form(&tokens) else { break };
        let words = find_capitalized_run(&tokens, form.start);
        // `a Delaware Corporation` describes a firm.
        let is_description = words.start > 0 && matches!(tokens.get_text(words.start - 1), "a" | "an");
        firms.extend(
            parse_name(tokens.get_suffix(words.start)).filter(|_| !words.is_empty() && !is_description),
        );
        rest = tokens.get_suffix(form.end);
    }
    let first = *firms.first()?;
    firms.iter().all(|firm| make_issuer_key(firm) == make_issuer_key(first)).then(|| first.to_owned())
}
