//! Normalizes the names that users type, and the tags that files carry.

use unicode_normalization::UnicodeNormalization;

use crate::decisions::make_subject;
use crate::{Error, Result};

pub const MAX_NAME_CHARS: usize = 200;

pub fn normalize_name(name: &str) -> Result<String> {
    let words: Vec<_> =
        name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    match words.join(" ").nfc().collect::<String>() {
        name if name.is_empty() => Err(Error::BlankName),
        name if name.chars().count() > MAX_NAME_CHARS => Err(Error::NameTooLong),
        name => Ok(name),
    }
}

pub fn normalize_tag_name(name: &str) -> Result<String> {
    let levels: Vec<_> = name.split('/').map(str::trim).filter(|level| !level.is_empty()).collect();
    normalize_name(&levels.join("/"))
}

/// Returns what follows `ancestor` in `name`, if `name` is that tag or one of its descendants.
pub fn strip_ancestor<'a>(name: &'a str, ancestor: &str) -> Option<&'a str> {
    let end =
        name.match_indices('/').nth(ancestor.matches('/').count()).map_or(name.len(), |(slash, _)| slash);
    (make_subject(&name[..end]) == make_subject(ancestor)).then(|| &name[end..])
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn tag_names_are_trimmed_and_composed() {
        assert_eq!(
            normalize_tag_name(" Finance //  re\u{301}sume\u{301}\t2020 /").unwrap(),
            "Finance/résumé 2020"
        );
        assert_matches!(normalize_tag_name(" / "), Err(Error::BlankName));
        assert_matches!(normalize_tag_name(&"x".repeat(MAX_NAME_CHARS + 1)), Err(Error::NameTooLong));
    }

    #[test]
    fn an_ancestor_matches_whole_levels_in_any_case() {
        let suffixes =
            ["Money", "money/Tax", "moneybox", "a/money"].map(|name| strip_ancestor(name, "MONEY"));
        assert_eq!(suffixes, [Some(""), Some("/Tax"), None, None]);
    }
}
