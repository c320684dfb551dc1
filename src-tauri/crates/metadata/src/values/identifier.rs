//! DOIs, arXiv ids and ISBNs.

/// Finds the first DOI in `text`. A DOI that ends in a hyphen or a slash is cut by a line break, and ignored.
pub fn find_doi(text: &str) -> Option<&str> {
    if !text.contains('/') {
        return None;
    }
    text.match_indices("10.").find_map(|(start, _)| {
        let word = text[start..].split(|c: char| c.is_whitespace() || "\"“”,".contains(c)).next()?;
        let mut doi = word.trim_end_matches(['.', ';', ':', ']']);
        if doi.matches(')').count() > doi.matches('(').count() {
            doi = doi.trim_end_matches(')').trim_end_matches('.');
        }
        let (registrant, suffix) = doi.get(3..)?.split_once('/')?;
        let is_valid = (4..=9).contains(&registrant.len())
            && registrant.bytes().all(|byte| byte.is_ascii_digit())
            && !text[..start].ends_with(|c: char| c.is_ascii_digit())
            && suffix.contains(|c: char| c.is_ascii_digit())
            && !suffix.ends_with(['-', '/']);
        is_valid.then_some(doi)
    })
}

/// Finds an id such as `arXiv:2103.01234v2` or `arXiv:math/0501170`, and returns it without its version.
pub fn find_arxiv_id(text: &str) -> Option<&str> {
    if !text.contains("iv") {
        return None;
    }
    let (_, rest) =
        ["arXiv:", "arxiv:", "arxiv.org/abs/"].iter().find_map(|marker| text.split_once(marker))?;
    let word = rest.split_whitespace().next()?.trim_end_matches(|c: char| !c.is_ascii_digit());
    let id =
        word.rsplit_once('v').filter(|(_, version)| version.parse::<u8>().is_ok()).map_or(word, |(id, _)| id);
    let is_number = |digits: &str, lengths: &[usize]| {
        lengths.contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_valid = id.split_once('/').is_some_and(|(_, number)| is_number(number, &[7]))
        || id
            .split_once('.')
            .is_some_and(|(month, number)| is_number(month, &[4]) && is_number(number, &[4, 5]));
    is_valid.then_some(id)
}

/// Finds the first number after `ISBN` that has a valid check digit.
pub fn find_isbn(text: &str) -> Option<String> {
    let labels = text.match_indices("ISBN").chain(text.match_indices("isbn"));
    labels.into_iter().find_map(|(start, label)| {
        let rest = text[start + label.len()..].trim_prefix("-13").trim_prefix("-10");
        parse_isbn(&rest[rest.bytes().take(20).position(|byte| byte.is_ascii_digit())?..])
    })
}

/// Parses the ISBN at the start of `text`, and returns it without separators.
pub fn parse_isbn(text: &str) -> Option<String> {
    let characters =
        text.chars().filter(|c| !" -–".contains(*c)).take_while(|&c| c.is_ascii_digit() || c == 'X');
    let digits: String = characters.take(13).collect();
    let values = || digits.chars().map(|c| c.to_digit(10).unwrap_or(10));
    let compute_checksum = |weights: &[u32]| {
        values().zip(weights.iter().cycle()).map(|(value, weight)| value * weight).sum::<u32>()
    };
    let is_valid = match digits.len() {
        13 => digits.starts_with("97") && !digits.contains('X') && compute_checksum(&[1, 3]) % 10 == 0,
        10 => compute_checksum(&[10, 9, 8, 7, 6, 5, 4, 3, 2, 1]) % 11 == 0,
        _ => false,
    };
    is_valid.then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doi_excludes_surrounding_punctuation() {
        assert_eq!(find_doi("(https://doi.org/10.5555/a1(02)3-x)."), Some("10.5555/a1(02)3-x"));
        for text in ["10.5555/nnnnnnn.nnnnnnn", "DOI 10.5555/s123-", "110.5555/12", "10.50/12"] {
            assert_eq!(find_doi(text), None, "{text}");
        }
    }

    #[test]
    fn arxiv_id_excludes_the_version() {
        assert_eq!(find_arxiv_id("arXiv:2103.01234v12 [cs.CL] 2 Mar 2021"), Some("2103.01234"));
        assert_eq!(find_arxiv_id("arXiv:solv-int/9901001v1"), Some("solv-int/9901001"));
        assert_eq!(find_arxiv_id("arXiv: a preprint server"), None);
    }

    #[test]
    fn isbn_needs_a_valid_check_digit() {
        assert_eq!(find_isbn("ISBN-13: 978-1-23456-789-7 (pbk)").as_deref(), Some("9781234567897"));
        assert_eq!(find_isbn("urn:isbn:123456789X").as_deref(), Some("123456789X"));
        assert_eq!(find_isbn("ISBN 978-1-23456-789-0"), None);
    }
}
