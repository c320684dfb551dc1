//! Chinese word segmentation, tagging and frequencies, from jieba's dictionary.

use std::sync::LazyLock;

use hanconv::RawDictionary;
use jieba_rs::Jieba;
use rustc_hash::FxHashMap;

use crate::part_of_speech::PartOfSpeech;

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// Converts `text` to simplified characters, which the dictionary requires. Byte offsets are preserved.
pub(crate) fn to_simplified(text: &str) -> String {
    static SIMPLIFIED_FORMS: LazyLock<FxHashMap<char, char>> = LazyLock::new(|| {
        let pairs = RawDictionary::TSCharacters
            .iter()
            .filter(|(traditional, simple)| traditional.len() == simple.len());
        pairs.filter_map(|(traditional, simple)| traditional.chars().zip(simple.chars()).next()).collect()
    });
    text.chars().map(|c| SIMPLIFIED_FORMS.get(&c).copied().unwrap_or(c)).collect()
}

/// Returns the byte length of each word of `han_text`.
pub(crate) fn segment_words(han_text: &str) -> Vec<usize> {
    JIEBA.cut(&to_simplified(han_text), true).iter().map(|token| token.word.len()).collect()
}

pub(crate) fn tag_word(word: &str) -> PartOfSpeech {
    let word = to_simplified(word);
    let tags = JIEBA.tag(&word, true);
    match tags.last().map_or("", |tag| tag.tag) {
        "nr" | "nrt" | "nrfg" | "ns" | "nt" | "nz" | "n" | "ng" | "vn" | "an" | "j" => PartOfSpeech::Noun,
        "b" => PartOfSpeech::Adjective,
        "m" | "q" | "mq" => PartOfSpeech::Number,
        // Many verbs and idioms are also used as nouns: 发酵, 投资.
        "v" | "l" | "a" if word.chars().count() > 1 => PartOfSpeech::Ambiguous,
        _ => PartOfSpeech::Other,
    }
}

/// Returns the frequency of `word` in the dictionary's corpus of sixty million words.
pub(crate) fn get_frequency(word: &str) -> usize {
    JIEBA.suggest_freq(&to_simplified(word))
}
