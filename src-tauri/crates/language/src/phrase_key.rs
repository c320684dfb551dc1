//! Phrase keys: equal for the spelling variants of one phrase, and for no other phrase.
//!
//! A stemmer would also merge "organ" and "organisation". These rules remove only number and case suffixes.

use crate::folding::{fold_text, normalize_apostrophes};
use crate::language::Language;

/// The suffixes of irregular English plurals, each with the suffix of its singular.
#[rustfmt::skip]
const IRREGULAR_PLURALS: &[(&str, &str)] = &[
    ("children", "child"), ("women", "woman"), ("mice", "mouse"), ("feet", "foot"), ("teeth", "tooth"),
    ("geese", "goose"), ("indices", "index"), ("matrices", "matrix"), ("vertices", "vertex"),
    ("appendices", "appendix"), ("criteria", "criterion"), ("phenomena", "phenomenon"),
    ("bacteria", "bacterium"), ("spectra", "spectrum"), ("equilibria", "equilibrium"), ("fungi", "fungus"),
    ("nuclei", "nucleus"), ("stimuli", "stimulus"), ("larvae", "larva"), ("leaves", "leaf"),
    ("loaves", "loaf"), ("knives", "knife"), ("wives", "wife"), ("wolves", "wolf"), ("shelves", "shelf"),
    ("calves", "calf"), ("halves", "half"), ("thieves", "thief"), ("smen", "sman"), ("rmen", "rman"),
];

/// Returns a key that is equal for phrases that differ only in case, accents, number, hyphens or spaces. It
/// is not suitable for display.
pub fn make_phrase_key(phrase: &str, language: Language) -> String {
    let folded = normalize_apostrophes(fold_text(phrase));
    let is_separator = |c: char| c.is_whitespace() || matches!(c, '-' | '‐' | '–' | '_' | '・');
    let mut words = folded.split(is_separator).filter(|word| !word.is_empty()).peekable();
    let mut key = String::with_capacity(folded.len());
    while let Some(word) = words.next() {
        let is_last = words.peek().is_none();
        if word.ends_with('.') {
            key.extend(word.split('.'));
            continue;
        }
        match language {
            Language::ENGLISH | Language::UNKNOWN => key += &normalize_english(word, is_last),
            Language::GERMAN => key += normalize_german(word, is_last),
            Language::DUTCH => key += &normalize_dutch(word),
            Language::RUSSIAN => key += &language.stem(word),
            Language::JAPANESE => key += word.trim_suffix('ー'),
            _ if language.is_head_initial() => key += &normalize_romance(word, language),
            _ => key += word,
        }
    }
    key
}

/// Returns the irregular plural of the folded English noun `singular`: "children" for "child".
pub fn get_irregular_plural(singular: &str) -> Option<String> {
    let pluralize = |(plural, suffix): &(&str, &str)| Some([singular.strip_suffix(suffix)?, plural].concat());
    if singular == "man" { Some("men".to_owned()) } else { IRREGULAR_PLURALS.iter().find_map(pluralize) }
}

/// Applies the first replacement in `suffixes` that matches `word` and leaves at least `min_root_bytes`.
fn replace_suffix(word: &str, min_root_bytes: usize, suffixes: &[(&str, &str)]) -> Option<String> {
    // Comparing the last byte rejects most suffixes without a call to `memcmp`.
    let last_byte = word.as_bytes().last();
    suffixes.iter().filter(|(old, _)| old.as_bytes().last() == last_byte).find_map(|(old, new)| {
        word.strip_suffix(old).filter(|root| root.len() >= min_root_bytes).map(|root| [root, new].concat())
    })
}

fn strip_first_suffix<'a>(word: &'a str, min_root_bytes: usize, suffixes: &[&str]) -> &'a str {
    suffixes
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix).filter(|root| root.len() >= min_root_bytes))
        .unwrap_or(word)
}

/// The key may be neither the singular nor the plural: "movie" and "movies" both give "movy".
fn normalize_english(word: &str, is_last: bool) -> String {
    const NOT_PLURAL: &[&str] = &[
        "news", "aids", "bias", "gas", "lens", "atlas", "canvas", "alias", "means", "arms", "goods", "mars",
    ];
    let regularized = replace_suffix(word, 0, IRREGULAR_PLURALS);
    let word = if word == "men" { "man" } else { regularized.as_deref().unwrap_or(word) };
    let is_singular = word.ends_with("ss") || NOT_PLURAL.contains(&word);
    let word = if is_singular { word } else { strip_first_suffix(word, 3, &["'s", "s"]) };
    // A non-final word is not rewritten further, so that "house plant" matches "houseplant".
    if !is_last {
        return word.to_owned();
    }
    if let Some(singular) = word.strip_suffix('e').filter(|root| NOT_PLURAL.contains(root)) {
        return singular.to_owned();
    }
    #[rustfmt::skip]
    let suffixes = [
        ("ie", "y"), ("sse", "ss"), ("xe", "x"), ("che", "ch"), ("she", "sh"), ("oe", "o"),
        ("ysi", "yse"), ("esi", "ese"), ("osi", "ose"), ("risi", "rise"),
    ];
    let rewritten = replace_suffix(word, 1, &suffixes).or_else(|| replace_suffix(word, 3, &[("use", "u")]));
    rewritten.unwrap_or_else(|| if word == "buse" { "bus" } else { word }.to_owned())
}

fn normalize_german(word: &str, is_last: bool) -> &str {
    /// The nouns whose plural ends in "-er". For other nouns the suffix derives a new word: Arbeit, Arbeiter.
    const PLURAL_IN_ER: &[&str] = &[
        "kind", "bild", "buch", "haus", "land", "mann", "glied", "feld", "geld", "wald", "blatt", "amt",
        "gut",
    ];
    let root = strip_first_suffix(word, 3, &["ern", "er", "em"]);
    if root != word && (!is_last || PLURAL_IN_ER.iter().any(|noun| root.ends_with(noun))) {
        // The singular "Haus" loses its "s" below, like a genitive.
        return if is_last { strip_first_suffix(root, 3, &["s"]) } else { root };
    }
    let word = if word.ends_with("innen") { strip_first_suffix(word, 5, &["nen"]) } else { word };
    let word = strip_first_suffix(word, 3, &["en", "es", "e"]);
    let word = strip_first_suffix(word, 3, &["ss", "s"]);
    if word.ends_with("ern") || word.ends_with("eln") {
        strip_first_suffix(word, 4, &["n"])
    } else {
        strip_first_suffix(word, 4, &["en"])
    }
}

fn normalize_dutch(word: &str) -> String {
    let word = replace_suffix(word, 3, &[("heden", "heid"), ("zen", "s"), ("ven", "f")])
        .unwrap_or_else(|| word.into());
    let root = strip_first_suffix(&word, 3, &["'s", "en", "es", "e"]);
    let mut letters: Vec<_> = strip_first_suffix(root, 3, &["s"]).chars().collect();
    // The plural doubles a consonant or shortens a double vowel: kat, katten; school, scholen.
    letters.dedup();
    letters.into_iter().collect()
}

fn normalize_romance(word: &str, language: Language) -> String {
    let irregular_suffixes: &[_] = match language {
        Language::FRENCH => &[("eaux", "eau"), ("aux", "al"), ("eux", "eu"), ("oux", "ou")],
        Language::SPANISH => &[("ces", "z"), ("ce", "z"), ("ses", ""), ("se", "")],
        Language::PORTUGUESE => &[
            ("oes", "ao"),
            ("aes", "ao"),
            ("ais", "al"),
            ("eis", "el"),
            ("ois", "ol"),
            ("ns", "m"),
            ("ses", ""),
            ("se", ""),
        ],
        _ => &[("chi", "co"), ("ghi", "go"), ("che", "ca"), ("ghe", "ga")],
    };
    let regularized =
        replace_suffix(word, if language == Language::FRENCH { 0 } else { 2 }, irregular_suffixes);
    let word = regularized.as_deref().unwrap_or(word);
    match language {
        Language::FRENCH => strip_first_suffix(word, 2, &["s"]),
        Language::ITALIAN => strip_first_suffix(word, 3, &["io", "ia", "ie", "a", "e", "i", "o"]),
        _ => strip_first_suffix(word, 3, &["es", "s", "e"]),
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_keys(code: &str, phrases: &str) -> Vec<String> {
        phrases.split('/').map(|phrase| make_phrase_key(phrase, Language::from_code(code))).collect()
    }

    #[test]
    fn spelling_variants_share_a_key() {
        for (code, groups) in [
            (
                "en",
                "Stem Cells/stem-cell,e-mail/email/Emails,data set/datasets,résumé/resume,SVMs/SVM,U.S./US",
            ),
            ("en", "study/studies,movie/movies,cache/caches,box/boxes,virus/viruses,CPU/CPUs,bias/biases"),
            (
                "en",
                "analysis/analyses,process/processes,child/children,tomato/tomatoes,house/houses,bus/buses",
            ),
            (
                "de",
                "Kündigung/Kündigungen,Kind/Kinder/Kindern,Arbeitgeber/Arbeitgebers/Arbeitgebern,Haus/Häuser/Hauses",
            ),
            (
                "de",
                "Krankenhaus/Krankenhäusern,Verhältnis/Verhältnisses,stillende Frau/stillenden Frauen,Unternehmen/Unternehmens",
            ),
            ("fr", "musée national/Musées nationaux,château/châteaux,eau/eaux,jeu vidéo/jeux vidéo"),
            ("es", "colección/colecciones,luz/luces,obra maestra/obras maestras,país/países"),
            ("pt", "eleição/eleições,jornal/jornais,homem/homens"),
            ("it", "banca/banche,contratto/contratti"),
            ("nl", "school/scholen,kat/katten,huis/huizen"),
            ("ru", "договор аренды/договоры аренды"),
            ("ja", "ユーザー/ユーザ"),
        ] {
            for group in groups.split(',') {
                let keys = make_keys(code, group);
                assert!(keys.iter().all(|key| *key == keys[0]), "{group}: {keys:?}");
            }
        }
    }

    #[test]
    fn irregular_plurals_share_the_key_of_their_singular() {
        for (singular, plural) in [("grandchild", "grandchildren"), ("man", "men"), ("mouse", "mice")] {
            assert_eq!(get_irregular_plural(singular).as_deref(), Some(plural));
            assert_eq!(make_keys("en", singular), make_keys("en", plural));
        }
        assert_eq!(["human", "house"].map(get_irregular_plural), [None, None]);
    }

    #[test]
    fn related_words_have_distinct_keys() {
        for (code, pairs) in [
            (
                "en",
                "organ/organisation,university/universe,news/new,C/C++,C#/C++,.NET/net,base/basis,cluster/clustering",
            ),
            ("de", "Arbeit/Arbeiter,Leitung/Leiter"),
            ("es", "puerto/puerta"),
            ("ja", "バス/パス"),
        ] {
            for pair in pairs.split(',') {
                let keys = make_keys(code, pair);
                assert_ne!(keys[0], keys[1], "{pair}");
            }
        }
    }
}
