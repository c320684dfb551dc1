//! Determines the currency of a total.

use crate::sheet::Sheet;
use crate::values::address::{Postcode, find_postcode};
use crate::values::amount::{Amount, parse_currency};

/// Returns the currency beside `total`, or else the only one that the document names. A bare `$` needs a code
/// elsewhere, or an address in the United States.
pub fn find_currency(sheet: &Sheet, total: Amount) -> Option<&'static str> {
    if let Some(code) = total.currency.filter(|code| !code.is_empty()) {
        return Some(code);
    }
    let words = sheet.cells.iter().flat_map(|cell| {
        cell.text.split(|c: char| c.is_whitespace() || c.is_ascii_digit() || "():,./-".contains(c))
    });
    // Codes such as `TRY` and `PEN` are also words on a receipt, so only those beside an amount count.
    let is_unambiguous = |word: &&str| {
        !word.is_ascii()
            || word.contains('$')
            || ["EUR", "Euro", "USD", "GBP", "CHF", "CAD", "AUD", "NZD", "MXN", "RM"].contains(word)
    };
    let amounts = sheet.cells.iter().flat_map(|cell| cell.amounts());
    let mut codes: Vec<&str> = words
        .filter(is_unambiguous)
        .filter_map(parse_currency)
        .chain(amounts.filter_map(|amount| amount.currency))
        .collect();
    codes.sort_unstable();
    codes.dedup();
    let has_american_address =
        || sheet.cells.iter().any(|cell| find_postcode(cell.tokens()) == Some(Postcode::American));
    match codes[..] {
        [""] if has_american_address() => Some("USD"),
        [""] => None,
        [code] => Some(code),
        ["", code] if !["EUR", "GBP", "CHF"].contains(&code) => Some(code),
        _ => None,
    }
}
