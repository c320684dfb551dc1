//! Parses dates into `YYYY-MM-DD`. Ambiguous forms such as `03/09/2021` are rejected.

/// The prefixes of month names in English, German, French, Spanish, Portuguese and Italian.
const MONTH_PREFIXES: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aoû", "ago"],
    &["sep", "set"],
    &["oct", "okt", "out", "ott"],
    &["nov"],
    &["dec", "dez", "déc", "dic"],
];

pub fn parse_date(raw: &str) -> Option<String> {
    let (year, month, day) = parse_year_first(raw).or_else(|| parse_with_month_name(raw))?;
    let is_valid = (1700..2100).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_valid.then(|| format!("{year}-{month:02}-{day:02}"))
}

/// Parses exactly `2021`, as in a book's properties.
pub fn parse_year(raw: &str) -> Option<String> {
    raw.trim().parse::<u32>().ok().filter(|year| (1450..2100).contains(year)).map(|year| year.to_string())
}

/// Parses `2021-03-09T10:00`, `2021/3/9`, EXIF's `2021:03:09` or a PDF's `D:20210309`.
fn parse_year_first(raw: &str) -> Option<(u32, u32, u32)> {
    let mut rest = raw.trim_start().trim_start_matches("D:");
    let mut number = |max_digits: usize| {
        let digit_count = rest.bytes().take(max_digits).take_while(u8::is_ascii_digit).count();
        let (number, after) = rest.split_at(digit_count);
        rest = after.trim_prefix(['-', '/', '.', ':']);
        number.parse().ok()
    };
    Some((number(4)?, number(2)?, number(2)?))
}

/// Parses exactly `March 9th, 2021`, `9. März 2021` or `9 de marzo de 2021`.
fn parse_with_month_name(raw: &str) -> Option<(u32, u32, u32)> {
    let raw = raw.get(..raw.len().min(40))?.to_lowercase();
    let words = raw.split([' ', ',', '.']).filter(|word| !matches!(*word, "" | "de" | "of"));
    let [first, second, year] = words.collect::<Vec<_>>()[..] else { return None };
    let (day, month) = if first.starts_with(char::is_numeric) { (first, second) } else { (second, first) };
    let month = MONTH_PREFIXES.iter().position(|names| names.iter().any(|name| month.starts_with(name)))?;
    Some((year.parse().ok()?, month as u32 + 1, day.trim_end_matches(char::is_alphabetic).parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::parse_date;

    #[test]
    fn parses_only_complete_unambiguous_dates() {
        let dates = [
            "2021-03-09T10:00",
            "D:20210309",
            "2021/3/9",
            "March 9th, 2021",
            "9. März 2021",
            "9 de marzo de 2021",
        ];
        for date in dates {
            assert_eq!(parse_date(date).as_deref(), Some("2021-03-09"), "{date}");
        }
        let invalid_dates =
            ["03/09/2021", "2021", "March 2021", "0101-01-01", "2021-13-01", "On 9 March 2021 it rained"];
        for date in invalid_dates {
            assert_eq!(parse_date(date), None, "{date}");
        }
    }
}
