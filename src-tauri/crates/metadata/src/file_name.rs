//! The part of extraction that depends on a document's path.

use std::path::Path;

use jiff::civil::Date;

use crate::tokens::Tokens;
use crate::values::date::find_dates;
use crate::vocabulary::Term;
use crate::{DateSource, Metadata};

/// Eight digits outside these years are a serial number.
const COMPACT_DATE_YEARS: std::ops::Range<i16> = 1990..2040;

impl Metadata {
    /// Applies what depends on `path`: a date in the file name overrides the creation date in the properties,
    /// and a note's file name overrides a lower heading.
    pub fn apply_file_name(&mut self, path: &Path) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if (self.date.is_none() || self.has_fallback_date)
            && let Some(date) = parse_file_name_date(&stem)
        {
            (self.date, self.date_source) = (Some(date.to_string()), Some(DateSource::File));
        }
        if self.has_fallback_title
            && !stem.trim().is_empty()
            && !Tokens::new(&stem).consists_of(Term::GenericFileName)
        {
            self.title = Some(stem.trim().to_owned());
        }
    }
}

/// Finds a date such as `2021-03-09`, `9_March_2021` or `IMG_20210309_1015`. An ambiguous one is ignored.
fn parse_file_name_date(stem: &str) -> Option<Date> {
    if stem.bytes().filter(u8::is_ascii_digit).count() < 5 {
        return None;
    }
    let stem = stem.replace('_', "-");
    let tokens = Tokens::new(&stem);
    let parse_at = |index: usize| {
        let digits = tokens.get_digits(index)?;
        let (year, month, day) = match digits.len() {
            4 => (
                digits,
                tokens.get_digits(index + 1).filter(|month| month.len() == 2)?,
                tokens.get_digits(index + 2).filter(|day| day.len() == 2)?,
            ),
            8 | 12 | 14 => (&digits[..4], &digits[4..6], &digits[6..8]),
            _ => return None,
        };
        let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
        (COMPACT_DATE_YEARS.contains(&date.year())
            || digits.len() == 4 && (1800..2100).contains(&date.year()))
        .then_some(date)
    };
    // A two-digit year could come first or last.
    let mut dates = find_dates(&tokens).into_iter().filter(|date| tokens.get_text(date.end - 1).len() == 4);
    (0..tokens.len()).find_map(parse_at).or_else(|| dates.next()?.value.resolve(None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_dates_in_file_names() {
        for stem in [
            "2021-03-19 rent",
            "scan_2021_03_19_0004",
            "IMG_20210319_101500",
            "20210319101500",
            "rent 19.03.2021",
            "19_March_2021",
        ] {
            assert_eq!(parse_file_name_date(stem), Some(jiff::civil::date(2021, 3, 19)), "{stem}");
        }
    }

    #[test]
    fn ignores_serial_numbers_and_ambiguous_dates() {
        for stem in
            ["doc_10003186", "9001447203", "20211340", "03-04-2021", "21-03-19", "v1.10.12", "2103.01901"]
        {
            assert_eq!(parse_file_name_date(stem), None, "{stem}");
        }
    }
}
