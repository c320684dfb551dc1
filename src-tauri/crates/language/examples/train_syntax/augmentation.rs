//! Data augmentation: rewrites annotated sentences into forms that occur in documents but not in the
//! treebank.

use std::ops::Range;

use catchword_language::english::Tag;
use fastrand::Rng;

use crate::corpus::{Sentence, Token};

/// Returns `sentence` with merged tokens, randomly converted to a heading or to another case.
pub fn augment_sentence(sentence: &Sentence, rng: &mut Rng) -> Sentence {
    let mut sentence = merge_tokens(sentence, rng.bool());
    let is_heading = rng.u8(..100) < 15;
    if is_heading && let Some(phrase) = sample_noun_phrase(&sentence, rng) {
        sentence = phrase;
    }
    match (is_heading, rng.u8(..100)) {
        (true, 0..45) | (false, 0..5) => apply_title_case(&mut sentence),
        (true, 45..55) | (false, 5..7) => map_case(&mut sentence, str::to_uppercase),
        (true, 55..80) => map_case(&mut sentence[..1], capitalise_word),
        (false, 7..15) => map_case(&mut sentence, str::to_lowercase),
        _ => {}
    }
    sentence
}

pub fn map_case(tokens: &mut [Token], convert: fn(&str) -> String) {
    for token in tokens {
        token.word = convert(&token.word);
    }
}

pub fn apply_title_case(sentence: &mut Sentence) {
    for (index, token) in sentence.iter_mut().enumerate() {
        let is_minor =
            matches!(token.tag, Tag::Adposition | Tag::Determiner | Tag::Conjunction | Tag::Particle);
        if index == 0 || !is_minor || token.word.len() > 4 {
            token.word = token.word.split_inclusive('-').map(capitalise_word).collect();
        }
    }
}

fn capitalise_word(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Merges the tokens that the treebank and spaCy split: "state-of-the-art", "don't" and, if
/// `with_possessives` is set, "John's".
pub fn merge_tokens(sentence: &Sentence, with_possessives: bool) -> Sentence {
    let is_word = |token: &Token| token.word.starts_with(char::is_alphanumeric);
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    while start < sentence.len() {
        let mut end = start + 1;
        while is_word(&sentence[start]) && sentence[end - 1].is_joined {
            end += match &sentence[end..] {
                [hyphen, next, ..] if hyphen.word == "-" && hyphen.is_joined && is_word(next) => 2,
                [next, ..] if is_word(next) => 1,
                [next, ..] if matches!(&*next.word, "'s" | "’s") && !with_possessives => break,
                [next, ..]
                    if next.word.starts_with(['\'', '’']) && next.word.ends_with(char::is_alphabetic) =>
                {
                    1
                }
                _ => break,
            };
        }
        spans.push(start..end);
        start = end;
    }
    let join = |(index, span): (usize, &Range<usize>)| {
        let pieces = &sentence[span.clone()];
        let head_piece = pieces.iter().find(|piece| piece.head.is_none_or(|head| !span.contains(&head)));
        let mut token = head_piece.unwrap_or(&pieces[0]).clone();
        token.head = token.head.map(|head| spans.partition_point(|span| span.end <= head));
        token.head = token.head.filter(|&head| head != index);
        token.word = pieces.iter().map(|piece| piece.word.as_str()).collect();
        if pieces.len() == 1 { token } else { token.with_tag(get_merged_tag(pieces)) }
    };
    spans.iter().enumerate().map(join).collect()
}

fn get_merged_tag(pieces: &[Token]) -> Tag {
    let Some(hyphen) = pieces.iter().rposition(|piece| piece.word == "-") else { return pieces[0].tag };
    match (pieces[0].tag, pieces[hyphen + 1].tag) {
        (_, last) if last.is_noun() => last,
        (_, Tag::Adjective | Tag::Participle | Tag::Gerund | Tag::Verb) => Tag::Adjective,
        (Tag::Numeral, Tag::Numeral) => Tag::Numeral,
        (first, _) if first.is_noun() => first,
        (Tag::Infinitive, _) => Tag::Noun,
        _ => Tag::Adjective,
    }
}

/// Returns a random span of `sentence` that could be a heading: "methods for the analysis of proteins".
fn sample_noun_phrase(sentence: &Sentence, rng: &mut Rng) -> Option<Sentence> {
    let is_nominal = |tag: Tag| tag.is_noun() || matches!(tag, Tag::Adjective | Tag::Gerund);
    let is_connector =
        |tag: Tag| matches!(tag, Tag::Adposition | Tag::Determiner | Tag::Conjunction | Tag::Participle);
    let starts = (0..sentence.len()).filter(|&index| {
        is_nominal(sentence[index].tag) && (index == 0 || !is_nominal(sentence[index - 1].tag))
    });
    let start = rng.choice(starts.collect::<Vec<_>>())?;
    let run_length =
        sentence[start..].iter().take_while(|token| is_nominal(token.tag) || is_connector(token.tag)).count();
    let end =
        start + 1 + sentence[start..start + run_length].iter().rposition(|token| token.tag.is_noun())?;

    let mut phrase = sentence[start..end].to_vec();
    for token in &mut phrase {
        token.head = token.head.filter(|head| (start..end).contains(head)).map(|head| head - start);
    }
    Some(phrase)
}
