//! The values of `year:`, `added:` and `amount:`: one value, a comparison or `first..last`.

use std::ops::Range;

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};
use store::corrections::parse_period_start;

/// Amounts are whole cents, so half of one is a safe margin for a floating-point comparison.
const HALF_CENT: f64 = 0.005;

/// `parse_value` returns the range that one value covers, and `limits` that of all values.
fn parse_range<T: Copy>(
    text: &str,
    limits: Range<T>,
    parse_value: impl Fn(&str) -> Option<Range<T>>,
) -> Option<Range<T>> {
    let parse_or_limits = |text: &str| if text.is_empty() { Some(limits.clone()) } else { parse_value(text) };
    let (operator, value) = text.split_at(text.len() - text.trim_start_matches(['<', '>', '=']).len());
    match (operator, value.split_once("..")) {
        ("", Some((first, last))) => Some(parse_or_limits(first)?.start..parse_or_limits(last)?.end),
        ("" | "=", _) => parse_value(value),
        (">", _) => Some(parse_value(value)?.end..limits.end),
        (">=", _) => Some(parse_value(value)?.start..limits.end),
        ("<", _) => Some(limits.start..parse_value(value)?.start),
        ("<=", _) => Some(limits.start..parse_value(value)?.end),
        _ => None,
    }
}

fn parse_period(text: &str) -> Option<Range<Date>> {
    let (start, length) = match text.to_lowercase().as_str() {
        "today" => (ZonedDateTime::now().date(), 1.day()),
        "yesterday" => (ZonedDateTime::now().date().yesterday().ok()?, 1.day()),
        _ => {
            let part_count = text.split(['-', '/', '.']).filter(|part| !part.is_empty()).count();
            (parse_period_start(text)?, *[1.year(), 1.month(), 1.day()].get(part_count - 1)?)
        }
    };
    Some(start..start.checked_add(length).ok()?)
}

pub fn parse_date_range(text: &str) -> Option<Range<Date>> {
    parse_range(text, Date::constant(1, 1, 1)..Date::constant(9999, 1, 1), parse_period)
}

pub fn parse_amount_range(text: &str) -> Option<Range<f64>> {
    let parse_amount = |text: &str| {
        let amount: f64 = metadata::parse_amount(text)?.0.parse().ok()?;
        Some(amount - HALF_CENT..amount + HALF_CENT)
    };
    parse_range(text, f64::MIN..f64::MAX, parse_amount)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_date_range_includes_the_whole_of_its_last_period() {
        assert_eq!(parse_date_range("2019..2021"), Some(date(2019, 1, 1)..date(2022, 1, 1)));
        assert_eq!(parse_date_range("2020-12"), Some(date(2020, 12, 1)..date(2021, 1, 1)));
        assert_eq!(parse_date_range(">2020-02-29").unwrap().start, date(2020, 3, 1));
        assert_eq!(parse_date_range("..2020").unwrap().end, date(2021, 1, 1));
        assert_eq!(
            ["", ">", "soon", "2020-13", "<>2020"].map(parse_date_range),
            [None, None, None, None, None]
        );
    }

    #[test]
    fn an_amount_range_is_exact_to_the_cent() {
        let list_matches = |text| {
            let range = parse_amount_range(text).unwrap();
            [99.99, 100.0, 100.01, 1249.5].map(|amount| range.contains(&amount))
        };
        assert_eq!(list_matches(">100"), [false, false, true, true]);
        assert_eq!(list_matches("<=100"), [true, true, false, false]);
        assert_eq!(list_matches("100..100,01"), [false, true, true, false]);
        assert_eq!(list_matches("1.249,50€"), [false, false, false, true]);
    }
}
