//! Generates documents on numbered subjects. Their terms come from generated text, and their embeddings are
//! the subject's direction plus noise.

use std::sync::LazyLock;

use catchword_topics::{Document, Phrase, Tag, Terms, Topic, choose_tags, cluster_documents, name_topics};
use embedder::{DEFAULT_MODEL, Device, Embedder, Model};
use fastrand::Rng;
use language::{Language, make_phrase_key};
use text::{BlockKind, Text};

const DIMENSIONS: usize = 384;

pub static EMBEDDER: LazyLock<Embedder> = LazyLock::new(|| {
    Embedder::load(&Model::find(DEFAULT_MODEL).unwrap(), Device::Cpu, 1, &mut |_, _| {}).unwrap()
});

pub fn with_names(documents: &[Document], mut topics: Vec<Topic>) -> Vec<Topic> {
    name_topics(documents, &mut topics, |texts| EMBEDDER.embed(texts)).unwrap();
    topics
}

pub fn compute_topics(documents: &[Document]) -> Vec<Topic> {
    with_names(documents, cluster_documents(documents))
}

pub fn compute_tags(documents: &[Document]) -> Vec<Tag> {
    choose_tags(documents, |texts| EMBEDDER.embed(texts)).unwrap()
}

pub fn generate_direction(seed: u64) -> Vec<f32> {
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    normalize_vector((0..DIMENSIONS).map(|_| rng.f32() - 0.5).collect())
}

pub fn blend_vectors(parts: &[(f32, u64)]) -> Vec<f32> {
    let mut sum = vec![0.0; DIMENSIONS];
    for &(weight, seed) in parts {
        for (sum, x) in sum.iter_mut().zip(generate_direction(seed)) {
            *sum += weight * x;
        }
    }
    normalize_vector(sum)
}

pub fn normalize_vector(vector: Vec<f32>) -> Vec<f32> {
    let norm = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    vector.iter().map(|x| x / norm).collect()
}

/// A keyphrase may be written "long form=ACRONYM". The text is each keyphrase three times, then `words`.
pub fn build_document(language: Language, vector: Vec<f32>, keyphrases: &[&str], words: &str) -> Document {
    let parse_phrase = |specification: &&str| {
        let (text, acronym) = specification
            .split_once('=')
            .map_or((*specification, None), |(text, acronym)| (text, Some(acronym)));
        Phrase {
            text: text.into(),
            key: make_phrase_key(text, language),
            acronym: acronym.map(Into::into),
            score: 0.5,
        }
    };
    let phrases: Vec<Phrase> = keyphrases.iter().map(parse_phrase).collect();
    let paragraphs = phrases.iter().flat_map(|phrase| [phrase.text.as_str(); 3]).chain([words]);
    let text: Text = paragraphs.map(|paragraph| (BlockKind::Paragraph, paragraph)).collect();
    Document {
        vector,
        terms: Terms::from_text(&text, language),
        phrases: phrases.into_iter().collect(),
        language,
        is_language_supported: language == Language::ENGLISH,
    }
}

/// Returns a word that is unique to `subject`.
pub fn generate_word(subject: u64, number: u64) -> String {
    let syllable = |n: u64| ["ka", "lo", "mi", "nu", "pa", "ro", "ti", "vu", "zo", "da"][(n % 10) as usize];
    [subject / 100, subject / 10, subject, number / 10, number].map(syllable).concat()
}

/// Generates document `number` of `subject`, with `leading_phrases` before the subject's own keyphrases.
pub fn generate_document(subject: u64, number: u64, leading_phrases: &[&str]) -> Document {
    let seed = 1_000_000 + subject * 10_000 + number;
    let mut rng = Rng::with_seed(seed);
    let mut numbers: Vec<_> = (0..8).collect();
    rng.shuffle(&mut numbers);
    let subject_phrases: Vec<_> = numbers[..6].iter().map(|&number| generate_word(subject, number)).collect();
    let keyphrases: Vec<_> =
        leading_phrases.iter().copied().chain(subject_phrases.iter().map(String::as_str)).collect();
    let words: Vec<_> = (0..30).map(|_| generate_word(subject, rng.u64(8..100))).collect();
    build_document(
        Language::ENGLISH,
        blend_vectors(&[(0.6, subject), (0.7, seed), (0.3, 999)]),
        &keyphrases,
        &words.join(", "),
    )
}

/// Generates `sizes[i]` documents on subject `i`, shuffled. Also returns the subject of each.
pub fn generate_library(sizes: &[u64]) -> (Vec<Document>, Vec<u64>) {
    let numbered =
        (0..).zip(sizes).flat_map(|(subject, &size)| (0..size).map(move |number| (subject, number)));
    let mut numbered: Vec<_> = numbered.collect();
    Rng::with_seed(1).shuffle(&mut numbered);
    numbered.into_iter().map(|(subject, number)| (generate_document(subject, number, &[]), subject)).unzip()
}

/// Four legal texts, then four recipes. Their embeddings encode only the language, as an English model's
/// would.
pub fn generate_german_documents() -> Vec<Document> {
    let subjects = [
        ["Arbeitgeber", "Kündigung", "Betriebsrat", "Arbeitszeit", "Tarifvertrag", "Mindestlohn"],
        ["Teig", "Backofen", "Mehl", "Butter", "Zucker", "Hefe"],
    ];
    let generate_one = |number: usize| {
        let mut keyphrases = subjects[number / 4];
        keyphrases.rotate_left(number % 4);
        let words: Vec<_> = (0..20).map(|index| generate_word(500 + number as u64, index)).collect();
        let vector = blend_vectors(&[(0.9, 500), (0.4, 501 + number as u64)]);
        build_document(Language::GERMAN, vector, &keyphrases[..4], &words.join(" und "))
    };
    (0..8).map(generate_one).collect()
}
