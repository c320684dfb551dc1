//! Recognizes the lines of a postal address, and contact details.

use crate::tokens::Tokens;
use crate::vocabulary::{Term, TermSet};

/// The format of a postcode, as far as it identifies a country's date order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Postcode {
    /// Digits before the town, as in most of Europe.
    BeforeTown,
    British,
    American,
    /// Canadian or Australian.
    Other,
}

pub fn find_postcode(tokens: &Tokens) -> Option<Postcode> {
    *tokens.postcode.get_or_init(|| (0..tokens.len()).find_map(|index| parse_postcode(tokens, index)))
}

fn parse_postcode(tokens: &Tokens, index: usize) -> Option<Postcode> {
    let digit_count = tokens.get_digits(index)?.len();
    let is_capitals = |index: usize, lengths: &[usize]| {
        let word = tokens.get_text(index);
        lengths.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let is_joined = |index: usize| tokens.get_separator(index).is_empty();
    if digit_count <= 2 {
        // `LS6 4QT`, `EC1V 0HB` or `K1A 0B1`.
        let inward = index + 1 + usize::from(is_capitals(index + 1, &[1]) && is_joined(index + 1));
        let has_outward = index > 0 && is_capitals(index - 1, &[1, 2]) && is_joined(index);
        let has_inward = tokens.get_digits(inward).is_some_and(|digits| digits.len() == 1)
            && tokens.get_separator(inward) == " "
            && is_joined(inward + 1);
        return match tokens.get_text(inward + 1).len() {
            _ if !has_outward || !has_inward || !is_capitals(inward + 1, &[1, 2]) => None,
            2 => Some(Postcode::British),
            _ => Some(Postcode::Other),
        };
    }
    if !matches!(digit_count, 4 | 5) {
        return None;
    }
    let has_extension = tokens.get_separator(index + 1) == "-" && tokens.get_digits(index + 1).is_some();
    let town = index + 1 + usize::from(has_extension);
    let precedes_town = tokens.get_text(town).starts_with(char::is_uppercase)
        && matches!(tokens.get_separator(town), " " | "" | ", " | " - " | " '" | " – ")
        || tokens.get_separator(town) == " '";
    let follows_state = index >= 2
        && tokens.get_separator(index) == " "
        && tokens.get_digits(index - 2).is_none()
        && !tokens.has([Term::Register, Term::BankDetail, Term::NumberLabel]);
    let ends_line = town == tokens.len()
        || tokens.get_separator(town) != " "
        || tokens.find_at(Term::Country, town).is_some();
    if follows_state && ends_line && digit_count == 5 && is_capitals(index - 1, &[2]) {
        return Some(Postcode::American);
    }
    if follows_state
        && digit_count == 4
        && ["NSW", "VIC", "QLD", "WA", "SA", "TAS", "ACT", "NT"].contains(&tokens.get_text(index - 1))
    {
        return Some(Postcode::Other);
    }
    let starts_part = index == 0
        || index == 1 && is_capitals(0, &[1, 2])
        || tokens.get_separator(index).contains([',', '·', '•', '|', '–', '-', '/'])
        || tokens.get_digits(index - 1).is_some() && tokens.get_separator(index) == " ";
    let is_postcode = (digit_count == 5
        || digit_count == 4 && (has_extension || !tokens.has(TermSet::HEADINGS.union(TermSet::MONTHS))))
        && (!has_extension || tokens.get_text(index + 1).len() == 3)
        && (index == 0
            || tokens.get_separator(index) != "/" && tokens.get_separator(index) != "-"
            || is_capitals(index - 1, &[1, 2]));
    // In `1200 Mill Road` the number is the house's.
    let is_house_number = (town + 1..town + 3)
        .any(|next| tokens.find_at(Term::Street, next).is_some() && tokens.get_separator(next) == " ");
    (is_postcode && starts_part && precedes_town && !is_house_number).then_some(Postcode::BeforeTown)
}

pub fn is_street(tokens: &Tokens) -> bool {
    tokens.has(Term::Street) && tokens.has_number() && tokens.count_words() <= 10
}

pub fn is_address(tokens: &Tokens) -> bool {
    is_street(tokens) || find_postcode(tokens).is_some() || tokens.consists_of(Term::Country)
}

/// Whether the line has a telephone number, an e-mail address or a web address.
pub fn has_contact(tokens: &Tokens) -> bool {
    tokens.has(Term::Contact) && tokens.has_number()
        || iter_domains(tokens.text).next().is_some()
        || tokens.text.starts_with('+')
}

/// Iterates over the host names of the e-mail and web addresses in `text`, without `www.`.
pub fn iter_domains(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace()
        .filter(|word| word.len() > 6 && word.as_bytes()[3..word.len() - 2].contains(&b'.'))
        .filter_map(|word| {
            let (_, host) = ["@", "www.", "WWW.", "://"].iter().find_map(|marker| word.split_once(marker))?;
            Some(host).filter(|host| host.contains('.') && host.starts_with(char::is_alphabetic))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognizes_the_postcodes_of_each_country() {
        let cases = [
            ("04109 Leipzig", Some(Postcode::BeforeTown)),
            ("CH-3011 Bern", Some(Postcode::BeforeTown)),
            ("3511 AB Utrecht", Some(Postcode::BeforeTown)),
            ("Rua Nova 3, 4000-123 Porto", Some(Postcode::BeforeTown)),
            ("Bath BA1 2QX", Some(Postcode::British)),
            ("London EC1V 0HB", Some(Postcode::British)),
            ("Dayton, OH 45402-1100", Some(Postcode::American)),
            ("Ottawa ON K1A 0B1", Some(Postcode::Other)),
            ("1200 Mill Road", None),
            ("Invoice 20417", None),
            ("2021 Annual Report", None),
        ];
        for (text, expected) in cases {
            assert_eq!(find_postcode(&Tokens::new(text)), expected, "{text}");
        }
    }
}
