//! Finds dates in a line, in numeric form or with a month's name.

use jiff::civil::Date;

use crate::tokens::Tokens;
use crate::vocabulary::{Term, TermSet};

const YEARS: std::ops::Range<i16> = 1500..2100;
/// A two-digit year below this is in the 21st century.
const CENTURY_PIVOT: i16 = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateValue {
    Certain(Date),
    /// A numeric date that is valid in one order only, which shows the order of the document's other dates.
    Ordered(Date, DateOrder),
    Ambiguous {
        day_first: Date,
        month_first: Date,
    },
}

impl DateValue {
    /// Returns `None` if the date is ambiguous and `order` is unknown.
    pub fn resolve(self, order: Option<DateOrder>) -> Option<Date> {
        match self {
            Self::Certain(date) | Self::Ordered(date, _) => Some(date),
            Self::Ambiguous { day_first, month_first } => {
                order.map(|order| if order == DateOrder::DayFirst { day_first } else { month_first })
            }
        }
    }
}

/// `start` and `end` are token indexes.
#[derive(Debug, Clone, Copy)]
pub struct FoundDate {
    pub start: usize,
    pub end: usize,
    pub value: DateValue,
}

pub fn find_dates(tokens: &Tokens) -> Vec<FoundDate> {
    let (mut dates, mut start) = (Vec::<FoundDate>::new(), 0);
    while start < tokens.len() {
        // A date is not the end of a longer number, but can be the end of a period.
        let continues_number = start > 0
            && tokens.get_digits(start - 1).is_some()
            && matches!(tokens.get_separator(start), "." | "/" | "-" | ":")
            && dates.last().is_none_or(|date| date.end != start);
        let parsed = parse_numeric(tokens, start)
            .or_else(|| parse_day_before_name(tokens, start))
            .or_else(|| parse_name_before_day(tokens, start));
        if let Some((value, end)) = parsed.filter(|_| !continues_number) {
            dates.push(FoundDate { start, end, value });
            start = end;
        } else {
            start += 1;
        }
    }
    dates
}

/// Parses a four-digit year at the token `index`.
pub fn parse_year(tokens: &Tokens, index: usize) -> Option<i16> {
    tokens
        .get_digits(index)
        .filter(|digits| digits.len() == 4)?
        .parse()
        .ok()
        .filter(|year| YEARS.contains(year))
}

/// Finds the first month name that a year follows. Returns the index of the name's token, and `YYYY-MM`.
pub fn find_month_and_year(tokens: &Tokens) -> Option<(usize, String)> {
    tokens.find_all(TermSet::MONTHS).find_map(|month| {
        let year = parse_year(tokens, skip_fillers(tokens, month.end))?;
        Some((month.start, format!("{year}-{:02}", month.terms.get_month()?)))
    })
}

/// Whether a time of day, such as `9:41` or `9h41`, occurs.
pub fn has_time(tokens: &Tokens) -> bool {
    let find_hour = |minutes_index: usize| match tokens.get_separator(minutes_index) {
        ":" => Some(minutes_index - 1),
        "" if tokens.get_text(minutes_index - 1).eq_ignore_ascii_case("h") => minutes_index.checked_sub(2),
        _ => None,
    };
    (1..tokens.len()).any(|index| {
        tokens.get_digits(index).is_some_and(|minutes| minutes.len() == 2)
            && find_hour(index)
                .and_then(|hour_index| parse_day(tokens, hour_index))
                .is_some_and(|hour| hour < 24)
    })
}

fn parse_day(tokens: &Tokens, index: usize) -> Option<i8> {
    tokens.get_digits(index).filter(|digits| digits.len() <= 2)?.parse().ok()
}

fn parse_short_year(tokens: &Tokens, index: usize) -> Option<i16> {
    let year: i16 = tokens.get_digits(index).filter(|digits| digits.len() == 2)?.parse().ok()?;
    Some(year + if year < CENTURY_PIVOT { 2000 } else { 1900 })
}

/// Parses `2021-03-09`, `2021年3月9日`, `9.3.2021` or `03/09/21`.
fn parse_numeric(tokens: &Tokens, start: usize) -> Option<(DateValue, usize)> {
    let first_digits = tokens.get_digits(start)?;
    if tokens.get_text(start + 1) == "年" && tokens.get_text(start + 3) == "月" {
        let date = Date::new(
            parse_year(tokens, start)?,
            parse_day(tokens, start + 2)?,
            parse_day(tokens, start + 4)?,
        );
        return Some((DateValue::Certain(date.ok()?), start + 5));
    }
    let (second, end) = (parse_day(tokens, start + 1)?, start + 3);
    let separators = [start + 1, start + 2].map(|index| tokens.get_separator(index).trim());
    let separator = match separators {
        // OCR reads some full stops as commas.
        [".", "."] | [".", ","] | [",", "."] => ".",
        ["/", "/"] => "/",
        ["-", "-"] | ["–", "–"] => "-",
        _ => return None,
    };
    let is_continued = tokens.get_separator(end) == separator && tokens.get_digits(end).is_some();
    if is_continued && tokens.get_separator(end + 1) != separator {
        return None;
    }
    if let Some(year) = parse_year(tokens, start) {
        return Some((DateValue::Certain(Date::new(year, second, parse_day(tokens, start + 2)?).ok()?), end));
    }
    let first = parse_day(tokens, start)?;
    let is_announced = start > 0
        && end == tokens.len()
        && (tokens.get_separator(start) == ", "
            || tokens
                .find_last([Term::DateFiller, Term::GenericDate, Term::OwnDate, Term::DueDate], 0..start)
                .is_some_and(|label| label.end == start));
    // `1.2.10` is a version or a section, and `12 - 10 - 14` is a list.
    let allows_short_year = !is_continued
        && tokens.get_separator(start + 2) == separator
        && (separator == "/"
            || is_announced
            || first_digits.len() == 2 && tokens.get_text(start + 1).len() == 2);
    let long_year = parse_year(tokens, start + 2);
    let year = long_year.or_else(|| parse_short_year(tokens, start + 2).filter(|_| allows_short_year))?;
    let value = match (Date::new(year, second, first), Date::new(year, first, second)) {
        (Ok(date), _) if separator == "." || first == second => DateValue::Certain(date),
        (Ok(day_first), Ok(month_first)) => DateValue::Ambiguous { day_first, month_first },
        (Ok(date), Err(_)) => DateValue::Ordered(date, DateOrder::DayFirst),
        (Err(_), Ok(date)) if separator != "." || long_year.is_some() => {
            DateValue::Ordered(date, DateOrder::MonthFirst)
        }
        _ => return None,
    };
    Some((value, end))
}

fn skip_fillers(tokens: &Tokens, mut index: usize) -> usize {
    for _ in 0..3 {
        index = tokens.find_at(Term::DateFiller, index).map_or(index, |filler| filler.end);
    }
    index
}

/// Parses `9 March 2021`, `9th day of March, 2021`, `9 de marzo de 2021` or `09-MAR-21`.
fn parse_day_before_name(tokens: &Tokens, start: usize) -> Option<(DateValue, usize)> {
    // In `no. 8, June 1962` the number is an issue's.
    let day = parse_day(tokens, start).filter(|_| {
        !tokens.get_separator((start + 1).min(tokens.len())).contains([',', '(', ')', ';', '|'])
    })?;
    let month = tokens
        .find_at(TermSet::MONTHS, start + 1)
        .or_else(|| tokens.find_at(TermSet::MONTHS, skip_fillers(tokens, start + 1)))?;
    let year_index = skip_fillers(tokens, month.end);
    let allows_short_year = year_index == start + 2
        && tokens.get_separator(start + 1).trim_start_matches('.')
            == tokens.get_separator(year_index).trim_start_matches('.').trim_end_matches(['\'', '’'])
        && !(tokens.get_digits(year_index + 1).is_some()
            && matches!(tokens.get_separator(year_index + 1), ":" | "." | ","))
        && tokens.find_at(TermSet::MONTHS, year_index + 1).is_none();
    let year = parse_year(tokens, year_index)
        .or_else(|| parse_short_year(tokens, year_index).filter(|_| allows_short_year))?;
    Some((DateValue::Certain(Date::new(year, month.terms.get_month()?, day).ok()?), year_index + 1))
}

/// Parses `March 9th, 2021` or `Mar09'21`.
fn parse_name_before_day(tokens: &Tokens, start: usize) -> Option<(DateValue, usize)> {
    let day = parse_day(tokens, start + 1)?;
    let month = tokens.find_at(TermSet::MONTHS, start)?.terms.get_month()?;
    let year_index = skip_fillers(tokens, start + 2);
    let has_apostrophe = tokens.get_separator(year_index).ends_with(['\'', '’']);
    let year = parse_year(tokens, year_index)
        .or_else(|| parse_short_year(tokens, year_index).filter(|_| has_apostrophe))?;
    Some((DateValue::Certain(Date::new(year, month, day).ok()?), year_index + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve_dates(text: &str, order: Option<DateOrder>) -> Vec<Option<String>> {
        find_dates(&Tokens::new(text))
            .iter()
            .map(|date| date.value.resolve(order).map(|date| date.to_string()))
            .collect()
    }

    #[test]
    fn parses_the_forms_of_each_language() {
        let texts = [
            "2021-03-09T10:00",
            "09.03.2021",
            "9. 3. 2021",
            "09.03,2021",
            "09.03.21 14:02",
            "9 March 2021",
            "March 9th, 2021",
            "this 9th day of March, 2021",
            "09-MAR-21",
            "09MAR21",
            "Mar09'21",
            "9. März 2021",
            "le 9 mars 2021",
            "9 de marzo de 2021",
            "9 de março de 2021",
            "9 maart 2021",
            "2021年3月9日",
        ];
        for text in texts {
            assert_eq!(resolve_dates(text, None), [Some("2021-03-09".into())], "{text}");
        }
    }

    #[test]
    fn ambiguous_date_needs_an_order() {
        assert_eq!(resolve_dates("03/04/2021", None), [None]);
        assert_eq!(resolve_dates("03/04/2021", Some(DateOrder::DayFirst)), [Some("2021-04-03".into())]);
        assert_eq!(resolve_dates("03/04/2021", Some(DateOrder::MonthFirst)), [Some("2021-03-04".into())]);
    }

    #[test]
    fn finds_both_dates_of_a_period() {
        assert_eq!(resolve_dates("2021-01-01-2021-12-31", None).len(), 2);
        assert_eq!(resolve_dates("01.01.2021-31.12.2021", None).len(), 2);
    }

    #[test]
    fn other_numbers_are_not_dates() {
        for text in
            ["1.2.10", "01.02.03.04.05", "30.02.2021", "10.11.12.13", "23 Dec 08:00", "1,234.56", "17.45.30"]
        {
            assert_eq!(resolve_dates(text, None), [], "{text}");
        }
    }
}
