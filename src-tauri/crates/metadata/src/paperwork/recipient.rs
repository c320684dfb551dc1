//! Finds the recipient: the name after a label, or in the address that is not the sender's.

use super::names::{LabelledName, clean_text, get_name};
use crate::classification::{is_closing, is_salutation};
use crate::make_issuer_key;
use crate::ranking::{select_best, sum_weights};
use crate::sheet::{Cell, Sheet};
use crate::tokens::Tokens;
use crate::values::address::{find_postcode, has_contact, is_address, is_street};
use crate::values::organization::find_legal_form;
use crate::values::person::is_person_name;
use crate::vocabulary::{Term, TermSet};

const MIN_RECIPIENT_SCORE: f32 = 3.0;
const MAX_ADDRESS_LINES: usize = 6;
/// The lines of one address are at most this far apart, in font sizes.
const MAX_ADDRESS_PITCH: f32 = 1.95;
const MAX_ADDRESS_ROW: usize = 32;
const CONJUNCTIONS: [&str; 6] = ["and", "und", "et", "y", "e", "en"];

pub struct Recipient<'a> {
    pub name: &'a str,
    /// The cells of the name and the address.
    pub cell_indexes: Vec<usize>,
}

pub fn find_recipient<'a>(sheet: &Sheet<'a>, labelled_names: &[LabelledName<'a>]) -> Option<Recipient<'a>> {
    let addresses = find_addresses(sheet);
    let scored_addresses = addresses.iter().enumerate().filter_map(|(rank, lines)| {
        // The last line starts with the town, unless it is the only one.
        let name_lines = &lines[..lines.len().max(2) - 1];
        let (name_index, name) =
            name_lines.iter().find_map(|&index| Some((index, get_name(&sheet.cells[index])?)))?;
        let label = labelled_names.iter().find(|labelled| lines.contains(&labelled.cell_index));
        let label_score =
            label.map_or(0.0, |label| if label.terms.intersects(Term::BuyerLabel) { 8.0 } else { -8.0 });
        // In a firm's address, `Attn:` follows the firm's name.
        let name = label.filter(|label| label.cell_index <= name_index).map_or(name, |label| label.name);
        let score =
            label_score + score_address(sheet, lines, name_index, name) + sum_weights([(rank > 0, 1.5)]);
        Some((score, Recipient { name, cell_indexes: lines.clone() }))
    });
    let buyers = labelled_names.iter().filter(|labelled| labelled.terms.intersects(Term::BuyerLabel));
    let scored_buyers =
        buyers.map(|buyer| (5.0, Recipient { name: buyer.name, cell_indexes: vec![buyer.cell_index] }));
    let recipient = select_best(scored_addresses.chain(scored_buyers), MIN_RECIPIENT_SCORE)?;
    Some(Recipient { name: strip_honorifics(recipient.name), ..recipient })
}

/// Returns the name of `recipient`, with the next line if it ends in "and", as that of a couple does.
pub fn join_names(sheet: &Sheet, recipient: &Recipient) -> String {
    let mut lines = recipient.cell_indexes.iter().map(|&index| sheet.cells[index].text);
    let next = lines.by_ref().find(|line| line.contains(recipient.name)).and_then(|_| lines.next());
    match next.filter(|_| ends_in_conjunction(recipient.name)) {
        Some(next) => clean_text(&format!("{} {}", recipient.name, strip_honorifics(next))),
        None => clean_text(recipient.name),
    }
}

fn ends_in_conjunction(line: &str) -> bool {
    line.rsplit(' ').next().is_some_and(|word| CONJUNCTIONS.contains(&word))
}

/// Returns the cells of each address on the first page, from top to bottom.
fn find_addresses(sheet: &Sheet) -> Vec<Vec<usize>> {
    let is_postal_line =
        |cell: &Cell| !cell.is_prose() && cell.has_digit() && find_postcode(cell.tokens()).is_some();
    let top_cells =
        sheet.get_first_page().iter().enumerate().take_while(|(_, cell)| cell.row < MAX_ADDRESS_ROW);
    let mut addresses: Vec<Vec<usize>> = Vec::new();
    for (last_index, last) in top_cells {
        // Many addresses have no postcode, but an honorific.
        let is_addressed = last.tokens().starts_with(Term::Honorific)
            && !is_salutation(last)
            && sheet.get_below(last_index).is_some_and(|below| is_street(sheet.cells[below].tokens()));
        if is_addressed
            && !sheet.iter_below(last_index).take(4).any(|below| is_postal_line(&sheet.cells[below]))
        {
            addresses.push(std::iter::once(last_index).chain(sheet.get_below(last_index)).collect());
        }
        if !is_postal_line(last) {
            continue;
        }
        let (mut lines, mut has_street) = (vec![last_index], is_street(last.tokens()));
        while let Some(above_index) = sheet.get_above(lines[0]).filter(|_| lines.len() < MAX_ADDRESS_LINES) {
            let (above, top) = (&sheet.cells[above_index], &sheet.cells[lines[0]]);
            let tokens = above.tokens();
            let is_other_line = is_postal_line(above)
                || above.is_prose()
                || has_contact(tokens)
                || !above.dates().is_empty()
                || tokens.has(Term::Register)
                || tokens.starts_with(TermSet::HEADINGS);
            let is_item =
                sheet.cells[sheet.get_row(above_index)].iter().any(|cell| !cell.amounts().is_empty())
                    && !sheet.has_geometry();
            let is_complete =
                has_street && top.tokens().starts_with(Term::Honorific) && !ends_in_conjunction(above.text)
                    || find_legal_form(last.tokens()).is_some();
            if is_other_line
                || is_item
                || is_complete
                || top.measure_pitch(above) > MAX_ADDRESS_PITCH
                || above.size > top.size * 1.4
                || !top.is_aligned_with(above)
            {
                break;
            }
            has_street |= tokens.has_number();
            lines.insert(0, above_index);
        }
        // Without a street above it, a name is a town. A single line is a letterhead or a return address.
        if lines.len() > 1 || last.tokens().starts_with([Term::Honorific, Term::BuyerLabel]) {
            addresses.push(lines);
        }
    }
    addresses
}

/// Returns how much more the address at `lines` resembles a recipient's than a sender's.
fn score_address(sheet: &Sheet, lines: &[usize], name_index: usize, name: &str) -> f32 {
    let (first, last) = (lines[0], lines[lines.len() - 1]);
    let name_cell = &sheet.cells[name_index];
    let key = make_issuer_key(strip_honorifics(name));
    let is_sender_detail = |index: usize| {
        has_contact(sheet.cells[index].tokens()) || sheet.cells[index].tokens().has(Term::Register)
    };
    let next = sheet
        .get_below(last)
        .filter(|&below| sheet.cells[below].measure_pitch(&sheet.cells[last]) < MAX_ADDRESS_PITCH);
    let is_return_address = |above: usize| {
        is_address(sheet.cells[above].tokens()) && sheet.cells[above].size < name_cell.size * 0.9
    };
    let name_hashes: Vec<u64> = lines
        .iter()
        .take(2)
        .flat_map(|&index| &sheet.cells[index].tokens().tokens)
        .filter(|token| token.end - token.start > 2)
        .map(|token| token.hash)
        .collect();
    let is_greeted =
        sheet.get_first_page().iter().find(|cell| is_salutation(cell)).is_some_and(|salutation| {
            let tokens = salutation.tokens();
            (1..tokens.len().min(6)).any(|index| {
                name_hashes.contains(&tokens.tokens[index].hash)
                    && tokens.find_at([Term::Honorific, Term::FunctionWord], index).is_none()
            })
        });
    let closing_index = sheet.cells.iter().rposition(is_closing).unwrap_or(usize::MAX);
    let is_signer =
        sheet.cells.iter().skip(closing_index).take(5).any(|cell| make_issuer_key(cell.text) == key);
    let earlier_keys: Vec<String> =
        sheet.cells[..first].iter().take(20).filter_map(get_name).map(make_issuer_key).collect();
    let has_earlier_name = earlier_keys.iter().any(|other| *other != key);
    let is_repeated_above = earlier_keys.iter().any(|other| key.contains(other) || other.contains(&key));
    sum_weights([
        (
            lines
                .iter()
                .any(|&index| sheet.cells[index].tokens().starts_with([Term::Honorific, Term::BuyerLabel])),
            4.0,
        ),
        (is_greeted, 5.0),
        (has_earlier_name && sheet.cells[first..].iter().any(is_salutation), 1.0),
        (
            sheet.cells[..first]
                .iter()
                .any(|cell| cell.row < name_cell.row && find_postcode(cell.tokens()).is_some()),
            1.0,
        ),
        (find_footer_firm(sheet).is_some_and(|firm| !firm.contains(&key) && !key.contains(&firm)), 3.5),
        // An address below the items is in the footer.
        (sheet.cells[..first].iter().filter(|cell| !cell.amounts().is_empty()).count() > 1, -5.0),
        (
            is_person_name(strip_honorifics(name))
                && !Tokens::new(name).has([Term::Organization, Term::LegalForm]),
            1.0,
        ),
        (has_earlier_name, 2.5),
        (sheet.get_above(first).is_some_and(is_return_address), 3.0),
        (name_cell.row == 0, -1.5),
        (name_cell.size > sheet.body_size * 1.35, -3.0),
        (next.is_some_and(is_sender_detail) || is_sender_detail(last), -2.0),
        (is_signer, -8.0),
        (is_repeated_above, -4.0),
    ])
}

/// Returns the key of the firm whose address or registration is in the last rows of the first page.
fn find_footer_firm(sheet: &Sheet) -> Option<String> {
    const MAX_FOOTER_ROWS: usize = 4;
    let cells = sheet.get_first_page();
    let footer_start = cells.last()?.row.saturating_sub(MAX_FOOTER_ROWS).max(MAX_FOOTER_ROWS + 2);
    cells.iter().enumerate().filter(|(_, cell)| cell.row > footer_start).find_map(|(index, cell)| {
        let mut lines =
            std::iter::once(index).chain(sheet.get_below(index)).map(|index| sheet.cells[index].tokens());
        let name = Some(cell)
            .filter(|cell| cell.tokens().has(Term::LegalForm))
            .and_then(get_name)
            .filter(|name| find_legal_form(&Tokens::new(name)).is_some())?;
        lines
            .any(|tokens| !tokens.has(Term::BankDetail) && (is_address(tokens) || tokens.has(Term::Register)))
            .then(|| make_issuer_key(name))
    })
}

fn strip_honorifics(name: &str) -> &str {
    let tokens = Tokens::new(name);
    let mut index = 0;
    while let Some(honorific) = tokens
        .find_at([Term::Honorific, Term::AcademicTitle], index)
        // `M.` before a surname alone is an initial.
        .filter(|found| {
            let is_initial = tokens.get_prefix(found.end).len() == 1
                && (found.end + 1 >= tokens.len()
                    || tokens.get_text(found.end).starts_with(char::is_lowercase));
            found.end < tokens.len() && !is_initial
        })
    {
        index = honorific.end;
    }
    tokens.get_suffix(index)
}
