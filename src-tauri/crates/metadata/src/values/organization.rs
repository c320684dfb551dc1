//! The names of firms and authorities.

use crate::tokens::{Match, Tokens};
use crate::vocabulary::Term;

/// Returns a key that is equal for spellings of one firm's name. It ignores case, accents, punctuation,
/// spacing, a leading `The`, conjunctions and the legal form.
pub fn make_issuer_key(name: &str) -> String {
    let tokens = Tokens::new(name);
    let name_end = find_trailing_legal_form(&tokens).unwrap_or(tokens.len());
    let is_ignored = |index: usize| {
        index == 0 && name_end > 1 && tokens.get_text(0).eq_ignore_ascii_case("the")
            || index > 0
                && tokens.get_text(index).len() > 1
                && tokens.find_at(Term::Conjunction, index).is_some()
    };
    let words: String =
        (0..name_end).filter(|&index| !is_ignored(index)).map(|index| tokens.get_text(index)).collect();
    // `Müller`, `Mueller` and OCR's `Muller` are one name.
    let mut key = language::fold_text(&words);
    let mut previous = ' ';
    key.retain(|c| !matches!((std::mem::replace(&mut previous, c), c), ('a' | 'o' | 'u', 'e') | (_, ' ')));
    if key.is_empty() { name.trim().to_owned() } else { key }
}

/// Returns the index of the first token of the legal forms at the end, such as `GmbH & Co. KG`.
fn find_trailing_legal_form(tokens: &Tokens) -> Option<usize> {
    let forms = tokens.find_all(Term::LegalForm).filter(|form| form.start > 0);
    forms.map(|form| form.start).find(|&start| {
        tokens.count_other_words([Term::LegalForm, Term::Conjunction], start..tokens.len()) == 0
    })
}

/// Finds the first legal form that follows a name, extended over the forms directly after it.
pub fn find_legal_form(tokens: &Tokens) -> Option<Match> {
    let mut forms = tokens.find_all(Term::LegalForm).filter(|form| {
        let spelling = &tokens.get_prefix(form.end)[tokens.tokens[form.start].start..];
        // Short forms such as `SA` and `AG` are also words and syllables.
        let is_abbreviation = match spelling.len() {
            2 => !spelling.ends_with(char::is_lowercase) || tokens.get_separator(form.end).starts_with('.'),
            3 if spelling.contains(' ') => false,
            _ => spelling.contains(char::is_uppercase) || spelling.contains('.') || spelling == "plc",
        };
        form.start > 0 && is_abbreviation && tokens.get_separator(form.start).ends_with([' ', ',', '(', '.'])
    });
    let mut first = forms.next()?;
    for form in forms {
        if form.start <= first.end {
            first.end = form.end;
        }
    }
    Some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_firm_have_one_key() {
        let groups: [&[&str]; 4] = [
            &["Müller & Söhne GmbH & Co. KG", "MUELLER UND SOEHNE", "Muller + Sohne Gmbh", "Mül ler & Söhne"],
            &["The Tidewater Press Ltd.", "Tidewater Press Limited", "TIDEWATER PRESS"],
            &["Luce Alpina S.p.A.", "LUCE ALPINA SPA", "Luce-Alpina"],
            &["Águas do Vale, Lda.", "AGUAS DO VALE"],
        ];
        for names in groups {
            for name in names {
                assert_eq!(make_issuer_key(name), make_issuer_key(names[0]), "{name}");
            }
        }
    }

    #[test]
    fn different_firms_have_different_keys() {
        let names = [
            "Stadtwerke Aue",
            "Stadtwerke Aalen",
            "AG",
            "SA",
            "The",
            "Studio 21",
            "Studio 22",
            "北京银行",
            "&",
            "+",
        ];
        let keys: std::collections::HashSet<_> = names.iter().map(|name| make_issuer_key(name)).collect();
        assert_eq!(keys.len(), names.len(), "{keys:?}");
    }
}
