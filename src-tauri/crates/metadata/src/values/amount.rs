//! Finds amounts of money in a line, with any grouping and decimal separator.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A longer integer part is an account number.
const MAX_INTEGER_DIGITS: usize = 12;
const MAX_CURRENCY_BYTES: usize = 5;

/// The ISO 4217 code of each spelling. That of `$` and `kr` is empty.
static CURRENCIES: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../vocabulary/currencies.txt").lines().filter(|line| !line.starts_with('#'));
    let spellings = lines.flat_map(|line| line.split(' ').map(|spelling| (spelling, &line[..3])));
    let mut currencies = FxHashMap::default();
    for (spelling, code) in spellings.chain([("$", ""), ("Kr", ""), ("Kr.", "")]) {
        currencies.insert(spelling.to_owned(), code);
        if spelling.contains(char::is_lowercase) {
            currencies.extend([(spelling.to_lowercase(), code), (spelling.to_uppercase(), code)]);
        }
    }
    currencies
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Amount {
    /// The byte offsets of the digits.
    pub start: usize,
    pub end: usize,
    /// In hundredths of the currency unit.
    pub cents: i64,
    /// The ISO 4217 code; empty if the symbol is ambiguous.
    pub currency: Option<&'static str>,
    pub has_decimals: bool,
}

pub fn format_cents(cents: i64) -> String {
    format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}

/// Parses an amount as people type it, such as `1.249,50`, `-12` or `1,249.50 €`. Returns the decimal with two
/// places, and the ISO 4217 code if `text` names one currency. A single separator before three digits groups
/// thousands. Returns `None` if `text` contains anything else.
pub fn parse_amount(text: &str) -> Option<(String, Option<String>)> {
    let text = text.trim().to_uppercase();
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let amount = parse_number(&text, start, true)?;
    let is_sign_or_currency = |rest: &str| {
        let rest = rest.trim_matches(|c: char| c.is_whitespace() || "+-−–".contains(c));
        rest.is_empty() || parse_currency(rest).is_some()
    };
    let suffix = text[amount.end..].trim_prefix(",-").trim_prefix(".-");
    let currency = amount.currency.filter(|code| !code.is_empty()).map(String::from);
    (is_sign_or_currency(&text[..start]) && is_sign_or_currency(suffix))
        .then(|| (format_cents(amount.cents), currency))
}

/// Finds the numbers in `text` that have two decimal places or a currency.
pub fn find_amounts(text: &str) -> Vec<Amount> {
    let (mut amounts, mut offset) = (Vec::new(), 0);
    while let Some(distance) = text.as_bytes()[offset..].iter().position(u8::is_ascii_digit) {
        let start = offset + distance;
        let amount = parse_number(text, start, false);
        offset = amount.map_or_else(|| start + measure_digit_run(&text[start..]), |amount| amount.end);
        let is_money = |amount: &Amount| {
            let suffix = text[amount.end..].trim_start();
            (amount.has_decimals || amount.currency.is_some())
                && !suffix.starts_with('%')
                && !text[amount.end..].starts_with('/')
        };
        amounts.extend(amount.filter(is_money));
    }
    amounts
}

/// Returns the ISO 4217 code of `word`; an empty one for an ambiguous symbol.
pub fn parse_currency(word: &str) -> Option<&'static str> {
    CURRENCIES.get(Some(word).filter(|word| (1..=MAX_CURRENCY_BYTES).contains(&word.len()))?).copied()
}

/// Returns the length of the leading digits, and of the separators between them.
fn measure_digit_run(text: &str) -> usize {
    let mut end = 0;
    for (offset, c) in text.char_indices() {
        match c {
            '0'..='9' => end = offset + 1,
            '.' | ',' | '\'' | '’' if offset == end => {}
            _ => break,
        }
    }
    end
}

/// Parses the number at `start`, with its sign and currency. In typed input, one decimal place suffices and a
/// space always groups thousands.
fn parse_number(text: &str, start: usize, is_typed: bool) -> Option<Amount> {
    let first_end = start + measure_digit_run(&text[start..]);
    let mut end = first_end;
    // OCR puts a space after the decimal separator.
    if let [b'.' | b',', b' ', b'0'..=b'9', b'0'..=b'9'] = text.as_bytes()[end..] {
        end = text.len();
    }
    while first_end - start <= 3
        && !text[start..end].contains(['.', ','])
        && let Some(rest) = text[end..].strip_prefix([' ', '\u{a0}', '\u{202f}'])
        && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        end = text.len() - rest.len() + measure_digit_run(rest);
    }
    // `2 120.00` is a quantity and a price, since English does not group with spaces.
    if !is_typed
        && text[first_end..end].starts_with(' ')
        && text[first_end..end].contains('.')
        && !text.contains("CHF")
    {
        end = first_end;
    }
    let (cents, has_decimals) = parse_digits(&text[start..end], is_typed)?;
    let (before, after) = (&text[..start], &text[end..]);
    let after_dash = [",-", ".-", ",–", ".–"].iter().find_map(|dash| after.strip_prefix(dash));
    let is_boundary = |c: char| {
        c.is_whitespace()
            || c.is_ascii_digit()
            || matches!(c, '(' | ')' | '-' | '−' | '–' | ':' | '=' | '*' | '/' | ',' | ';')
    };
    let previous_text = before.trim_end_matches(|c: char| c.is_whitespace() || matches!(c, '-' | '−' | '–'));
    let previous_word = previous_text.rsplit(is_boundary).next().unwrap_or_default();
    let next_word = after_dash
        .unwrap_or(after)
        .trim_start_matches([' ', '\u{a0}', '-'])
        .split(is_boundary)
        .next()
        .unwrap_or_default();
    let (leading_currency, trailing_currency) =
        (parse_currency(previous_word), parse_currency(next_word.trim_end_matches('.')));
    // A number directly after a letter is part of a code.
    if before.ends_with(char::is_alphabetic) && leading_currency.is_none() {
        return None;
    }
    let before_currency =
        if leading_currency.is_some() { previous_text.trim_suffix(previous_word) } else { before };
    let is_minus = |text: &str| {
        text.strip_suffix(['-', '−', '–'])
            .is_some_and(|rest| !rest.ends_with(|c: char| c == '-' || c.is_ascii_digit()))
    };
    let is_negative = is_minus(before) || is_minus(before_currency) || after == "-";
    Some(Amount {
        start,
        end,
        cents: if is_negative { -cents } else { cents },
        currency: leading_currency.into_iter().chain(trailing_currency).max(),
        has_decimals: has_decimals || after_dash.is_some(),
    })
}

/// Returns the value of `digits` in hundredths, and whether it has decimal places.
fn parse_digits(digits: &str, allows_one_place: bool) -> Option<(i64, bool)> {
    let decimal_parts =
        digits.rsplit_once(['.', ',']).map(|(integer, fraction)| (integer, fraction.trim_start()));
    let (integer, fraction) =
        decimal_parts.filter(|(_, fraction)| fraction.len() != 3).unwrap_or((digits, ""));
    let fraction_cents = match fraction.len() {
        0 => 0,
        1 if allows_one_place => fraction.parse::<i64>().ok()? * 10,
        2 => fraction.parse().ok()?,
        _ => return None,
    };
    let mut groups = integer.split(|c: char| !c.is_ascii_digit());
    let first = groups.next()?;
    // The Indian system has groups of two digits before the last group.
    let is_grouped = groups.next_back().is_none_or(|last| {
        first.len() <= 3
            && !first.starts_with('0')
            && last.len() == 3
            && groups.all(|group| matches!(group.len(), 2 | 3))
    });
    let digits = || integer.bytes().filter(u8::is_ascii_digit);
    (is_grouped && digits().count() <= MAX_INTEGER_DIGITS).then(|| {
        let units = digits().fold(0, |units, digit| units * 10 + i64::from(digit - b'0'));
        (units * 100 + fraction_cents, !fraction.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_typed_amounts() {
        let cases = [
            ("1.249,50", "1249.50", None),
            ("1,249.50 €", "1249.50", Some("EUR")),
            ("1 249,5 eur", "1249.50", Some("EUR")),
            ("CHF 1’249.-", "1249.00", Some("CHF")),
            ("1.249", "1249.00", None),
            ("100", "100.00", None),
            ("-£0.05", "-0.05", Some("GBP")),
            ("$12", "12.00", None),
            ("R$ 1.000.000,00", "1000000.00", Some("BRL")),
        ];
        for (text, amount, currency) in cases {
            assert_eq!(parse_amount(text), Some((amount.into(), currency.map(String::from))), "{text}");
        }
    }

    #[test]
    fn rejects_typed_text_that_is_not_one_amount() {
        for text in
            ["", "ten", "12 apples", "1.2.3", "1,2345", "0.125", "10 20", "99999999999999999999", ".5"]
        {
            assert_eq!(parse_amount(text), None, "{text}");
        }
    }

    #[test]
    fn finds_only_money_in_a_line() {
        let find_cents = |text| find_amounts(text).iter().map(|amount| amount.cents).collect::<Vec<_>>();
        assert_eq!(find_cents("01.02.2021 VAT 19,00 % of 3 items, art. A12.50: 1 204,10 €"), [120410]);
        assert_eq!(find_cents("2 120.00 RM7.50 12,40-"), [12000, 750, -1240]);
        assert_eq!(find_cents("TOTAL 45, 90"), [4590]);
    }
}
