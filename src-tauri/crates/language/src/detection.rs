//! Language detection from scripts, stop words and trigrams, cheapest test first.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use whatlang::Script;

use crate::folding::to_lexicon_form;
use crate::language::Language;
use crate::lexicon::Lexicon;
use crate::script::{is_han, is_kana};

const SLICE_COUNT: usize = 12;
const SLICE_BYTES: usize = 300;
/// The slice length of the smaller sample that [`is_clearly_english`] reads.
const FAST_PATH_SLICE_BYTES: usize = 64;
/// An English word is common if its rarity is below this.
const MAX_COMMON_WORD_RARITY: f32 = 0.9;
/// The Latin-script languages that have a lexicon file. On a tie in stop words, the later one is chosen.
const LEXICON_LANGUAGES: [Language; 7] = [
    Language::DUTCH,
    Language::ITALIAN,
    Language::PORTUGUESE,
    Language::SPANISH,
    Language::FRENCH,
    Language::GERMAN,
    Language::ENGLISH,
];

/// Detects the main language of `text` from evenly spaced slices, in time independent of its length.
pub fn detect_language(text: &str) -> Language {
    if is_clearly_english(text) {
        return Language::ENGLISH;
    }
    detect_from_sample(&sample_text(text, SLICE_BYTES))
}

fn sample_text(text: &str, slice_bytes: usize) -> Cow<'_, str> {
    if text.len() <= SLICE_COUNT * slice_bytes {
        return Cow::Borrowed(text);
    }
    let slices: [&str; SLICE_COUNT] = std::array::from_fn(|index| {
        let start = text.len() / SLICE_COUNT * index;
        &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + slice_bytes)]
    });
    Cow::Owned(slices.join(" "))
}

/// The fast path: whether a small sample has many English stop words and almost no evidence of another
/// language. `false` is inconclusive.
fn is_clearly_english(text: &str) -> bool {
    const MIN_STOP_WORD_COUNT: usize = 6;
    /// Whether each stop word, as packed by [`pack_letter`], is English. Words that are stop words both in
    /// English and in another lexicon language are omitted.
    static IS_ENGLISH_BY_WORD: LazyLock<FxHashMap<u64, bool>> = LazyLock::new(|| {
        let mut is_english_by_word = FxHashMap::default();
        for language in LEXICON_LANGUAGES {
            for word in Lexicon::get(language).iter_stop_words() {
                if word.len() <= 8 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
                    let key = word.bytes().fold(0, pack_letter);
                    // English is the last language, so an existing entry is foreign.
                    if is_english_by_word.insert(key, language == Language::ENGLISH).is_some()
                        && language == Language::ENGLISH
                    {
                        is_english_by_word.remove(&key);
                    }
                }
            }
        }
        is_english_by_word
    });

    let sample = sample_text(text, FAST_PATH_SLICE_BYTES);
    // Words are collected without branching at their boundaries, which are unpredictable.
    let mut words = [0; SLICE_COUNT * FAST_PATH_SLICE_BYTES / 2];
    let (mut word_count, mut word) = (0, 0);
    for byte in sample.bytes().chain(*b" ") {
        let is_letter = byte.is_ascii_alphabetic();
        words[word_count] = word;
        word_count += usize::from(!is_letter & (word > 0xff));
        word = pack_letter(word, byte) & u64::from(is_letter).wrapping_neg();
    }
    // UTF-8 lead bytes, except those of the symbol and punctuation blocks.
    let mut foreign_count = sample.bytes().filter(|&byte| byte > 0xc2 && byte != 0xe2).count();
    let mut english_count = 0;
    let is_english_by_word = &*IS_ENGLISH_BY_WORD;
    for word in &words[..word_count] {
        let is_english = is_english_by_word.get(word).copied();
        english_count += usize::from(is_english == Some(true));
        foreign_count += usize::from(is_english == Some(false));
    }
    english_count >= MIN_STOP_WORD_COUNT
        && 5 * english_count >= word_count
        && 8 * foreign_count <= english_count
}

/// Appends the ASCII `letter`, in lower case, to an integer that holds the last eight letters of a word.
fn pack_letter(word: u64, letter: u8) -> u64 {
    word << 8 | u64::from(letter | 0x20)
}

fn detect_from_sample(sample: &str) -> Language {
    let count_characters = |predicate: fn(char) -> bool| sample.chars().filter(|&c| predicate(c)).count();
    let ascii_letter_count = sample.bytes().filter(u8::is_ascii_alphabetic).count();
    let non_ascii_count = sample.bytes().filter(|&byte| byte >= 0xc0).count();
    if ascii_letter_count > 5 * non_ascii_count {
        return detect_latin_language(sample);
    }
    let (han_count, kana_count) = (count_characters(is_han), count_characters(is_kana));
    // One Han or kana character is weighted as four letters.
    if (han_count + kana_count) * 5 > count_characters(char::is_alphabetic) {
        return if kana_count * 10 > han_count { Language::JAPANESE } else { Language::CHINESE };
    }
    match whatlang::detect_script(sample) {
        None => Language::UNKNOWN,
        Some(Script::Latin) => detect_latin_language(sample),
        Some(_) => detect_by_trigrams(sample),
    }
}

/// Stop word counts take precedence over trigrams, which misclassify short texts, names and jargon.
fn detect_latin_language(sample: &str) -> Language {
    let words: Vec<_> = Language::UNKNOWN
        .tokenize(sample)
        .filter(|word| word.text.len() > 1 && word.text.starts_with(char::is_alphabetic))
        .map(|word| to_lexicon_form(word.text))
        .collect();
    let count_words = |predicate: fn(&str) -> bool| words.iter().filter(|word| predicate(word)).count();
    let common_english_count =
        LazyCell::new(|| count_words(|word| Language::ENGLISH.get_rarity(word) < MAX_COMMON_WORD_RARITY));
    if count_words(|word| Language::ENGLISH.is_stop_word(word)) * 5 >= words.len()
        && *common_english_count * 3 >= words.len() * 2
    {
        return Language::ENGLISH;
    }

    let hit_counts = count_stop_words(&words);
    let get_rank =
        |language: Language| (hit_counts.get(&language).copied().unwrap_or(0), language == Language::ENGLISH);
    let is_significant = |hit_count: usize| hit_count > 0 && hit_count * 10 >= words.len();
    let mut best =
        LEXICON_LANGUAGES.into_iter().max_by_key(|&language| get_rank(language)).unwrap_or_default();
    // Trigrams are the most expensive test, so they run only if their result can change the outcome.
    let trigram_language = LazyCell::new(|| detect_by_trigrams(sample));
    let outranks_best = |language: Language| language != best && get_rank(language) >= get_rank(best);
    if hit_counts.iter().any(|(&language, &hit_count)| is_significant(hit_count) && outranks_best(language))
        && outranks_best(*trigram_language)
    {
        best = *trigram_language;
    }

    let (hit_count, _) = get_rank(best);
    let is_foreign = || *common_english_count * 2 < words.len();
    if is_significant(hit_count) && (hit_count >= 3 || LEXICON_LANGUAGES.contains(&best) && is_foreign()) {
        best
    } else if count_words(|word| !word.is_ascii()) * 10 >= words.len() && is_foreign() {
        *trigram_language
    } else {
        Language::ENGLISH
    }
}

/// Counts the stop words among `words` for every Latin-script language, with one lookup per word.
fn count_stop_words(words: &[Cow<str>]) -> FxHashMap<Language, usize> {
    static LANGUAGES: LazyLock<Vec<Language>> =
        LazyLock::new(|| Script::Latin.langs().iter().map(|lang| Language::from_code(lang.code())).collect());
    /// Bit `i` is set if the word is a stop word of `LANGUAGES[i]`.
    static LANGUAGE_MASKS: LazyLock<FxHashMap<&str, u64>> = LazyLock::new(|| {
        let mut masks = FxHashMap::default();
        for (index, &language) in LANGUAGES.iter().enumerate() {
            for word in Lexicon::get(language).iter_stop_words() {
                *masks.entry(word).or_default() |= 1 << index;
            }
        }
        masks
    });

    let mut hit_counts = [0; u64::BITS as usize];
    for word in words {
        let mut mask = LANGUAGE_MASKS.get(&**word).copied().unwrap_or(0);
        while mask != 0 {
            hit_counts[mask.trailing_zeros() as usize] += 1;
            mask &= mask - 1;
        }
    }
    LANGUAGES.iter().copied().zip(hit_counts).collect()
}

fn detect_by_trigrams(sample: &str) -> Language {
    whatlang::detect_lang(sample).map_or(Language::UNKNOWN, |lang| Language::from_code(lang.code()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_the_language_of_short_texts() {
        for (code, text) in [
            ("en", "kubernetes ingress controller tls termination"),
            ("en", "Quantum annealing"),
            ("en", "de novo protein design via diffusion"),
            ("en", "Hummus: chickpeas, tahini, lemon, garlic"),
            ("en", "Los Angeles and La Paz are on the list"),
            ("de", "Die Kündigung muss schriftlich erfolgen."),
            ("fr", "Le musée est fermé le lundi pour des travaux."),
            ("es", "El contrato de alquiler se renueva cada año."),
            ("pt", "O contrato de arrendamento não foi renovado pelo senhorio."),
            ("it", "Il contratto di affitto si rinnova ogni anno."),
            ("nl", "Het huurcontract wordt elk jaar verlengd."),
            ("sv", "Hyresavtalet förlängs varje år och det är inte möjligt att säga upp det."),
            ("ru", "Договор аренды продлевается каждый год, если стороны не возражают."),
            ("zh", "用 Docker 部署数据库很方便。"),
            ("ja", "契約は毎年更新されます。"),
            ("und", "12 + 30 = 42"),
            ("und", ""),
        ] {
            assert_eq!(detect_language(text).code(), code, "{text}");
        }
    }

    #[test]
    fn ignores_a_preface_in_another_language() {
        let preface = "This edition is for the use of anyone who wants it. ".repeat(40);
        let body = "Der Käfer lag auf dem Rücken und konnte sich nicht drehen. ".repeat(400);
        assert_eq!(detect_language(&(preface + &body)), Language::GERMAN);
    }

    #[test]
    fn fast_path_accepts_english_and_rejects_mixed_text() {
        let english = "The tenant shall pay the rent on the first day of each month, and keep it clean. ";
        let german = "Der Mieter zahlt die Miete am ersten Tag des Monats und er macht das Haus sauber. ";
        assert!(is_clearly_english(english));
        assert!(is_clearly_english(&english.repeat(100)));
        assert!(!is_clearly_english(&(english.repeat(70) + &german.repeat(30))));
    }

    #[test]
    fn fast_path_buffer_holds_the_densest_sample() {
        for length in 0..2 * SLICE_COUNT * FAST_PATH_SLICE_BYTES {
            assert!(!is_clearly_english(&"xq ".repeat(length)[..length]));
        }
    }

    #[test]
    fn latin_script_languages_fit_in_a_mask() {
        assert!(Script::Latin.langs().len() <= u64::BITS as usize);
    }
}
