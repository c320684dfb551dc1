//! The [`Language`] type: codes, names, typological properties and stemming.

use std::fmt;

use frostem::Stemmer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use whatlang::Lang;

/// The ISO 639-1 and ISO 639-3 codes of each detectable language, in entries of [`CODE_ENTRY_BYTES`].
const CODES: &str = "af:afr ak:aka am:amh ar:ara az:aze be:bel bg:bul bn:ben ca:cat cs:ces cy:cym da:dan \
    de:deu el:ell en:eng eo:epo es:spa et:est fa:pes fi:fin fr:fra gu:guj he:heb hi:hin hr:hrv hu:hun hy:hye \
    id:ind it:ita ja:jpn jv:jav ka:kat km:khm kn:kan ko:kor la:lat lt:lit lv:lav mk:mkd ml:mal mr:mar my:mya \
    ne:nep nl:nld no:nob or:ori pa:pan pl:pol pt:por ro:ron ru:rus si:sin sk:slk sl:slv sn:sna sr:srp sv:swe \
    ta:tam te:tel th:tha tk:tuk tl:tgl tr:tur uk:ukr ur:urd uz:uzb vi:vie yi:yid zh:cmn zu:zul";

const CODE_ENTRY_BYTES: usize = "af:afr ".len();

fn iter_codes() -> impl Iterator<Item = (&'static str, &'static str)> {
    (0..CODES.len())
        .step_by(CODE_ENTRY_BYTES)
        .map(|start| (&CODES[start..start + 2], &CODES[start + 3..start + 6]))
}

/// One of seventy languages. Those with a constant also have a lexicon file and a part-of-speech tagger.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Language(&'static str);

impl Language {
    pub const UNKNOWN: Self = Self("und");
    pub const ENGLISH: Self = Self("en");
    pub const GERMAN: Self = Self("de");
    pub const FRENCH: Self = Self("fr");
    pub const SPANISH: Self = Self("es");
    pub const PORTUGUESE: Self = Self("pt");
    pub const ITALIAN: Self = Self("it");
    pub const DUTCH: Self = Self("nl");
    pub const RUSSIAN: Self = Self("ru");
    pub const CHINESE: Self = Self("zh");
    pub const JAPANESE: Self = Self("ja");

    /// The exclusive upper bound of [`Language::index`].
    pub(crate) const INDEX_COUNT: usize = 26 * 26;

    /// A unique index for per-language tables, from the first two letters of the code.
    pub(crate) fn index(self) -> usize {
        let code = self.0.as_bytes();
        usize::from(code[0] - b'a') * 26 + usize::from(code[1] - b'a')
    }

    /// The ISO 639-1 code, or `und`.
    pub fn code(self) -> &'static str {
        self.0
    }

    /// Parses an ISO 639-1 or ISO 639-3 `code`. Returns [`Language::UNKNOWN`] for any other string.
    pub fn from_code(code: &str) -> Self {
        let entry = iter_codes().find(|&(short_code, long_code)| code == short_code || code == long_code);
        entry.map_or(Self::UNKNOWN, |(short_code, _)| Self(short_code))
    }

    /// The name in English.
    pub fn name(self) -> &'static str {
        let lang = iter_codes()
            .find(|&(short_code, _)| short_code == self.0)
            .and_then(|(_, long_code)| Lang::from_code(long_code));
        if self == Self::CHINESE { "Chinese" } else { lang.map_or("Unknown", Lang::eng_name) }
    }

    /// Whether words are delimited by spaces.
    pub fn is_spaced(self) -> bool {
        !matches!(self.0, "zh" | "ja" | "th" | "km" | "my")
    }

    /// Whether a noun precedes its adjectives.
    pub fn is_head_initial(self) -> bool {
        matches!(self, Self::FRENCH | Self::SPANISH | Self::PORTUGUESE | Self::ITALIAN)
    }

    /// Returns the lower-case Snowball stem of `word`, or `word` in lower case if there is no stemmer.
    pub fn stem(self, word: &str) -> String {
        let word = word.to_lowercase();
        match Stemmer::try_from_name(self.0) {
            Ok(stemmer) => stemmer.stem(&word).into_owned(),
            Err(_) => word,
        }
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.0)
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0)
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|code| Self::from_code(&code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_detectable_language_has_a_code_and_a_name() {
        for lang in Lang::all() {
            let language = Language::from_code(lang.code());
            assert_eq!(language.code().len(), 2, "{lang}");
            assert_eq!(Language::from_code(language.code()), language);
            assert_ne!(language.name(), "Unknown");
        }
        assert_eq!(Language::from_code("klingon").code(), "und");
    }

    #[test]
    fn stems_depend_on_the_language() {
        assert_eq!(Language::ENGLISH.stem("Connections"), "connect");
        assert_eq!(Language::GERMAN.stem("Häuser"), "haus");
    }

    #[test]
    fn indices_are_unique() {
        let languages = iter_codes().map(|(code, _)| Language(code)).chain([Language::UNKNOWN]);
        let indices: std::collections::BTreeSet<_> = languages.map(Language::index).collect();
        assert_eq!(indices.len(), iter_codes().count() + 1);
    }
}
